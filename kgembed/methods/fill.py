"""Vectors for the nodes that a method did not reach, taken from their neighbours."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kgembed.numerics.arrays import Array, Floats, unit_rows

_OWN_SHARE = 0.3  # keeps the members of an island apart


def fill_missing(vectors: Array, links: sparse.csr_array, seed: int) -> Floats:
    """Return unit rows, in which each zero row has become the weighted mean of its neighbours.

    An island of nodes that are linked only to each other shares one random direction. A zero row with no link at
    all stays zero, which tells `train` that its node is unplaced.

    Args:
        vectors: A row for each node.
        links: The nodes' weighted adjacency matrix. Its direction is ignored.
        seed: Chooses the islands' directions.
    """
    result = unit_rows(vectors)
    missing = np.flatnonzero(np.einsum("ij,ij->i", vectors, vectors) < 1e-24)
    if not len(missing):
        return result
    result[missing] = 0
    links = sparse.csr_array(links + links.T)
    while len(missing):
        found = unit_rows(links[missing] @ result)
        if not found.any():
            break
        result[missing] = found
        missing = missing[~found.any(axis=1)]

    islands, island = connected_components(links[missing][:, missing], directed=False)
    noise = np.random.default_rng(seed).standard_normal((islands + len(missing), result.shape[1]), np.float32)
    shared, own = noise[:islands], noise[islands:]
    result[missing] = unit_rows(shared[island] + _OWN_SHARE * own)
    has_no_link = np.diff(links.indptr)[missing] == 0
    result[missing[has_no_link]] = 0
    return result
