"""GRAPE's DeepWalk. Usage: GRAPH.npz OUT.npz DIM WALKS_PER_NODE WALK_LENGTH. Prints the training seconds."""

import sys
import time
from pathlib import Path

import numpy as np
from embiggen.embedders.ensmallen_embedders import DeepWalkSkipGramEnsmallen
from ensmallen import Graph

arrays = np.load(sys.argv[1])
edge_list = Path(sys.argv[2]).with_suffix(".tsv")
pairs = np.column_stack([arrays["head"], arrays["tail"]])
np.savetxt(edge_list, pairs[pairs[:, 0] < pairs[:, 1]], fmt="%d", delimiter="\t")
columns = {"sources_column_number": 0, "destinations_column_number": 1}
graph = Graph.from_csv(
    edge_path=str(edge_list), directed=False, edge_list_header=False, edge_list_separator="\t", verbose=False, **columns
)
dim, walks, length = map(int, sys.argv[3:])
method = DeepWalkSkipGramEnsmallen(
    dim, epochs=1, iterations=walks, walk_length=length, number_of_negative_samples=5, learning_rate=0.05, verbose=False
)
started = time.perf_counter()
inputs, outputs = method.fit_transform(graph, return_dataframe=False).get_all_node_embedding()
print(time.perf_counter() - started)
np.savez(sys.argv[2], keys=arrays["keys"][np.array(graph.get_node_names(), int)], vectors=inputs + outputs)
