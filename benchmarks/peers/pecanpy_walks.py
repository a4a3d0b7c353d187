"""PecanPy's first-order walks into gensim. Usage: GRAPH.npz OUT.npz DIM WALKS_PER_NODE WALK_LENGTH THREADS.

Prints the training seconds, without compiling.
"""

import sys
import time
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from pecanpy.pecanpy import FirstOrderUnweighted
from scipy import sparse

arrays = np.load(sys.argv[1])
dim, walks, length, threads = map(int, sys.argv[3:])
size = len(arrays["keys"])
links = sparse.csr_matrix((np.ones(len(arrays["head"]), np.float32), (arrays["head"], arrays["tail"])), (size, size))
csr = Path(sys.argv[2]).with_suffix(".csr.npz")
np.savez(csr, IDs=np.arange(size).astype(str), data=links.data, indptr=links.indptr, indices=links.indices)
graph = FirstOrderUnweighted(workers=threads, random_state=0)
graph.read_npz(str(csr), weighted=False)

graph.simulate_walks(1, 1)
started = time.perf_counter()
graph.simulate_walks(1, 1)  # PecanPy compiles part of it anew at each call, so this is taken off
compiling, started = time.perf_counter() - started, time.perf_counter()
# What `graph.embed` does, with the rate that suits one pass, and keeping the output vectors too.
corpus = graph.simulate_walks(walks, length)
model = Word2Vec(corpus, vector_size=dim, window=5, sg=1, min_count=0, workers=threads, epochs=1, alpha=0.05)
print(time.perf_counter() - started - compiling)
np.savez(
    sys.argv[2], keys=arrays["keys"][np.array(model.wv.index_to_key, int)], vectors=model.wv.vectors + model.syn1neg
)
