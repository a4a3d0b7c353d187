"""How often each node is the answer to a relation, whatever the other end."""

import numpy as np
from scipy import sparse

from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.edges import Edges, End, step_towards

_TRUST_IN_THE_COUNT = 5  # in nodes: an estimate from fewer than these leans on the count itself
_UNSEEN_COUNT = 0.02


class Popularity:
    """The number of a graph's edges of each relation that have each node as their head, and as their tail."""

    def __init__(self, triples: Edges, nodes: int) -> None:
        self._codes = {name: code for code, name in enumerate(triples.relations)}
        _, step, end = triples.both_ways()
        shape = (2 * len(triples.relations), nodes)
        self._counts = sparse.csr_array((np.ones(len(step), np.int32), (step, end)), shape=shape)

    def counts(self, relation: str, wanted: End) -> Array:
        """Return how often each node is this end of the relation."""
        step = step_towards(wanted, self._codes[relation], len(self._codes))
        return np.asarray(self._counts[step : step + 1].toarray()[0])

    def __call__(self, given: Ints, relation: str, wanted: End) -> Floats:
        """Return the logarithm of each node's share of those counts, in a row for each given node."""
        counts = self.counts(relation, wanted) + _UNSEEN_COUNT
        return np.tile(np.log(counts / counts.sum()).astype(np.float32), (len(given), 1))


def expected_counts(counts: Array) -> Floats:
    """Return, for each count from 0 up, how likely a node with that count is to get the next edge, up to a factor.

    This is Good's (1953) estimate `(c + 1) N[c + 1] / N[c]`, where `N[c]` nodes have the count `c`. So a node that has
    one parent is unlikely to get another, if few nodes have two.
    """
    nodes = np.append(np.bincount(counts), 0)
    count = np.arange(len(nodes) - 1)
    total = (count + 1) * nodes[1:] + _TRUST_IN_THE_COUNT * (count + _UNSEEN_COUNT)
    return np.asarray(total / (nodes[:-1] + _TRUST_IN_THE_COUNT), np.float32)
