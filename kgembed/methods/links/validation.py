"""The edges on which settings are chosen: the graph's own validation split, or some that are set aside."""

from dataclasses import dataclass

import numpy as np

from kgembed.methods.holdout import draw_pairs, pair_numbers
from kgembed.methods.links.ranks import is_among
from kgembed.numerics.arrays import Array
from kgembed.numerics.edges import Edges

_SHARE = 0.1
_MOST = 10_000
_FEWEST = 8
_ENOUGH = 100  # a split of the graph's own is used if it has this many edges, or a third of `_SHARE`


@dataclass(frozen=True)
class Validation:
    """Edges to train on, and others to score the result on.

    Attributes:
        training: The edges to train on.
        asked: The others, in random order. There are none if the graph is too small to spare any.
        is_set_aside: Whether they were taken from the training edges, and so must be taken back.
    """

    training: Edges
    asked: Edges
    is_set_aside: bool

    def known(self) -> Edges:
        """Return both kinds of edges."""
        return Edges.joined([self.training, self.asked])

    def sample(self, size: float) -> Edges:
        """Return about this many of the asked edges, and enough to go by."""
        return self.asked.where(np.arange(min(len(self.asked), max(int(size), _ENOUGH))))


def no_validation(training: Edges) -> Validation:
    """Return all the edges to train on."""
    return Validation(training, training.where(np.zeros(0, int)), is_set_aside=False)


def validation_for(training: Edges, own: Edges, nodes: int, seed: int, *, whole_pairs: bool) -> Validation:
    """Return the validation edges of a graph.

    Args:
        training: The graph's training edges.
        own: Its validation split, which may be empty.
        nodes: The number of its nodes.
        seed: Chooses the edges.
        whole_pairs: Whether an edge that is set aside always takes the others between its two nodes with it.
    """
    random = np.random.default_rng([seed, 1])
    own = own.coded_by(training.relations)
    own = own.where((own.relation >= 0) & _joins_placed_nodes(own, training, nodes))
    own = own.where(~is_among(own, training))
    if len(own) >= max(_FEWEST, min(_ENOUGH, len(training) * _SHARE / 3)):
        return Validation(training, own.where(random.permutation(len(own))), is_set_aside=False)

    pairs = pair_numbers(training)
    is_aside = np.isin(pairs, draw_pairs(training.links(), min(_SHARE, _MOST / len(training)), seed + 1))
    if not whole_pairs:
        # A missing edge may or may not have left its inverse behind, so half of the pairs lose only one edge.
        rows = random.permutation(np.flatnonzero(is_aside))
        _, first, pair = np.unique(pairs[rows], return_index=True, return_inverse=True)
        is_aside[rows] = (random.random(len(first)) < 0.5)[pair]
        is_aside[rows[first]] = True
    is_aside &= _joins_placed_nodes(training, training.where(~is_aside), nodes)
    if is_aside.sum() < _FEWEST:
        return no_validation(training)
    asked = training.where(random.permutation(np.flatnonzero(is_aside)))
    return Validation(training.where(~is_aside), asked, is_set_aside=True)


def _joins_placed_nodes(edges: Edges, training: Edges, nodes: int) -> Array:
    links = training.links()
    is_placed = np.bincount(np.append(links.head, links.tail), minlength=nodes) > 0
    return np.asarray(is_placed[edges.head] & is_placed[edges.tail])
