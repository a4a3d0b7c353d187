"""An order of a graph's nodes that keeps neighbours together, so that work on a row finds its data in the cache."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import reverse_cuthill_mckee

from kgembed.numerics.arrays import Array, Ints
from kgembed.numerics.jit import kernel

_SWEEPS = 4
_LARGEST_CLUSTER = 128
_FEWEST_TO_CLUSTER = 512


def local_order(matrix: sparse.csr_array) -> Ints:
    """Return the nodes in such an order.

    Label propagation finds small clusters, and then clusters of those, and each stays together. A breadth-first order
    alone would follow the few edges that lead far away, and scatter every community.
    """
    links = sparse.csr_array(matrix + matrix.T, dtype=np.float32)
    size = links.shape[0]
    if size >= _FEWEST_TO_CLUSTER:
        found = _clusters(links.indptr.astype(np.int64), links.indices.astype(np.int32), links.data)
        names, cluster = np.unique(found, return_inverse=True)
        if 2 * len(names) <= size:
            members = sparse.csr_array((np.ones(size, np.float32), (np.arange(size), cluster)))
            places = np.argsort(local_order(sparse.csr_array(members.T @ links @ members)))
            return np.argsort(places[cluster], kind="stable")
    return np.asarray(reverse_cuthill_mckee(links, symmetric_mode=True))


@kernel
def _clusters(offsets: Array, neighbours: Array, weights: Array) -> Array:
    """Each node in turn joins the cluster to which it has most weight, unless that one is full."""
    size = len(offsets) - 1
    cluster, sizes, pull = np.arange(size, dtype=np.int32), np.ones(size, np.int32), np.zeros(size, np.float32)
    for _ in range(_SWEEPS):
        for node in range(size):
            sizes[cluster[node]] -= 1
            best = cluster[node]
            for edge in range(offsets[node], offsets[node + 1]):
                other = cluster[neighbours[edge]]
                if neighbours[edge] != node and sizes[other] < _LARGEST_CLUSTER:
                    pull[other] += weights[edge]
                    if pull[other] > pull[best]:
                        best = other
            for edge in range(offsets[node], offsets[node + 1]):
                pull[cluster[neighbours[edge]]] = 0
            cluster[node] = best
            sizes[best] += 1
    return cluster
