"""Vectors for the nodes that a method could not place."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from kgembed.numerics.arrays import Array, Floats, unit_rows

_OWN_SHARE = 0.3  # keeps the members of an island apart


def fill_missing(vectors: Array, links: sparse.csr_array, seed: int) -> Floats:
    """Unit rows, in which each zero row has become the weighted mean of its neighbours.

    Nodes with no way to a placed one get a random direction, shared with those that they are linked to.
    """
    result = unit_rows(vectors)
    missing = np.flatnonzero(np.einsum("ij,ij->i", vectors, vectors) < 1e-24)
    if not len(missing):
        return result
    result[missing] = 0
    links = sparse.csr_array(links + links.T)
    while len(missing):
        result[missing] = found = unit_rows(links[missing] @ result)
        if not found.any():
            break
        missing = missing[~found.any(axis=1)]
    islands, island = connected_components(links[missing][:, missing], directed=False)
    noise = np.random.default_rng(seed).standard_normal((islands + len(missing), result.shape[1]), np.float32)
    result[missing] = unit_rows(noise[island] + _OWN_SHARE * noise[islands:])
    return result
