"""A graph's edges in both directions, sorted so that kernels find a node's neighbours by bisection.

A *step* is a relation in one direction, numbered as `Edges.both_ways` does.
"""

from typing import NamedTuple

import numpy as np

from kgembed.numerics.arrays import Array, Ints, ranges
from kgembed.numerics.edges import Edges
from kgembed.numerics.jit import inner_kernel


class Adjacency(NamedTuple):
    """For each node, distinct pairs of a key and a value in sorted order. A node's pairs start at its offset."""

    offsets: Array
    key: Array
    value: Array


def by_step(triples: Edges, nodes: int) -> Adjacency:
    """Return the edges with steps as the keys, and the nodes that they lead to as the values."""
    start, step, end = triples.both_ways()
    return _sorted(start, step, end, nodes)


def by_neighbour(triples: Edges, nodes: int) -> Adjacency:
    """Return the edges with neighbours as the keys, and the steps that lead to them as the values."""
    start, step, end = triples.both_ways()
    return _sorted(start, end, step, nodes)


@inner_kernel
def span(edges: Adjacency, node: int, key: int) -> tuple[int, int]:
    """Return where the pairs of this node and key start and stop."""
    first, last = edges.offsets[node], edges.offsets[node + 1]
    start = _first_at_least(edges.key, key, first, last)
    if start == last or edges.key[start] != key:
        return start, start
    return start, _first_at_least(edges.key, key + 1, start + 1, last)


def pairs_of(edges: Adjacency, nodes: Ints) -> tuple[Ints, Array, Array]:
    """Return, for each pair of these nodes, its node's position in `nodes`, its key and its value."""
    sizes = edges.offsets[nodes + 1] - edges.offsets[nodes]
    rows = ranges(edges.offsets[nodes], sizes)
    return np.repeat(np.arange(len(nodes)), sizes), edges.key[rows], edges.value[rows]


@inner_kernel
def _first_at_least(keys: Array, key: int, low: int, high: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


def _sorted(node: Ints, key: Ints, value: Ints, nodes: int) -> Adjacency:
    node_and_key = node * (int(key.max(initial=0)) + 1) + key
    order = np.lexsort((value, node_and_key))
    is_new = (np.diff(node_and_key[order], prepend=-1) != 0) | (np.diff(value[order], prepend=-1) != 0)
    order = order[is_new]
    offsets = np.searchsorted(node[order], np.arange(nodes + 1))
    return Adjacency(offsets, key[order].astype(np.int32), value[order].astype(np.int32))
