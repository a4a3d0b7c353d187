"""ProNE (nodevectors) on a weighted adjacency matrix. Usage: GRAPH.npz OUT.npz DIM. Prints the training seconds."""

import sys
import time

import numpy as np
from nodevectors import ProNE
from scipy import sparse

graph = np.load(sys.argv[1])
size = len(graph["keys"])
links = sparse.csr_matrix((graph["weight"], (graph["head"], graph["tail"])), shape=(size, size))
ProNE(n_components=4, verbose=False).fit_transform(links[:500, :500] + sparse.eye(500, format="csr"))  # compiles it
started = time.perf_counter()
vectors = ProNE(n_components=int(sys.argv[3]), verbose=False).fit_transform(links)
print(time.perf_counter() - started)
np.savez(sys.argv[2], keys=graph["keys"], vectors=np.nan_to_num(vectors))
