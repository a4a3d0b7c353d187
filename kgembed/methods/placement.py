"""Placing new and changed nodes in the space of a trained model, whatever its method.

A ridge regression learns, from nodes that have not changed, how a vector follows from the neighbours' vectors, the
node's text and its features. It is then applied to the others.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.methods.changes import Changes
from kgembed.methods.fill import fill_missing
from kgembed.methods.node_features import scaled_features
from kgembed.model import Model
from kgembed.numerics import lapack
from kgembed.numerics.arrays import Array, Floats, Ints, unit_rows
from kgembed.support.provenance import checksum_of
from kgembed.vectors import Vectors

_EXAMPLES = 4000
_RIDGE = 1.0
_HUB_DISCOUNT = 0.25  # a neighbour's vote is divided by this power of its degree


@dataclass(frozen=True)
class Placement:
    """An updated model, and the `keys` whose vectors are `new`, have `moved` or are `removed`."""

    model: Model
    new: list[str]
    moved: list[str]
    removed: list[str]


def place(model: Model, graph: Graph) -> Placement:
    """Return the model fitted to a changed graph. The vectors of nodes that have not changed stay as they are.

    Args:
        model: A model that has its `contents`.
        graph: The graph as it is now.

    Raises:
        KgembedError: If the graph has nothing left in common with the model.
    """
    changes = Changes.between(model, graph)
    is_known, has_changed = changes.old_rows >= 0, changes.shares > 0
    if not is_known.any():
        raise KgembedError(f"no node of {model.name} is left in its graph; train it with {option('replace', True)}")
    vectors = model.vectors.matrix[changes.old_rows]
    vectors[~is_known] = 0
    if has_changed.any():
        rows = np.flatnonzero(has_changed)
        shares = changes.shares[rows, None]
        predicted = _Predictor(model, graph, vectors, is_known, has_changed).predict(rows)
        length = np.median(np.linalg.norm(model.vectors.matrix[:_EXAMPLES], axis=1))
        vectors[rows] = length * unit_rows((1 - shares) * unit_rows(vectors[rows]) + shares * predicted)

    is_placed = is_known & ~has_changed
    is_placed[has_changed] = vectors[has_changed].any(axis=1)
    keys = np.array(graph.keys, object)
    updated = replace(
        model,
        spaces={label: Vectors(graph.keys_of(label), vectors[graph.rows(label)]) for label in graph.labels},
        triples=graph.triples(),
        names=graph.names,
        contents=changes.contents,
        unplaced=(),
        sources=graph.sources,
        selection=graph.selection,
        fingerprint=checksum_of([model.fingerprint, graph.content_checksum]),
        text_checksum=graph.text_checksum,
        graph_checksum=graph.content_checksum,
        drift=model.drift + changes.drift,
    )
    if not is_placed.all():
        updated = updated.with_vectors_of(keys[is_placed].tolist()).with_unplaced(keys[~is_placed].tolist())
    is_kept = np.zeros(len(model.keys), bool)
    is_kept[changes.old_rows[is_known & is_placed]] = True
    return Placement(
        updated,
        new=keys[is_placed & ~is_known].tolist(),
        moved=keys[is_placed & is_known & has_changed].tolist(),
        removed=[model.keys[row] for row in np.flatnonzero(~is_kept)],
    )


class _Predictor:
    def __init__(self, model: Model, graph: Graph, vectors: Floats, is_known: Array, has_changed: Array) -> None:
        self._model, self._graph, self._vectors = model, graph, vectors
        one_way = graph.training().edges.matrix(graph.size)
        self._links = sparse.csr_array(one_way + one_way.T)
        self._degrees = np.diff(self._links.indptr).astype(np.float32)
        self._is_example = is_known & ~has_changed
        # A hub says less about each of its neighbours than a node with few does.
        self._votes = is_known * np.maximum(self._degrees, 1) ** -_HUB_DISCOUNT
        cast_votes = self._votes * self._degrees
        self._usual_neighbour = cast_votes @ vectors / max(cast_votes.sum(), 1)
        # The other methods never saw text or features, so those do not place a node in their spaces.
        self._has_text = (model.method == "fuse" or model.encoder is not None) and any(graph.documents)
        self._features = scaled_features(graph) if model.method == "fuse" and graph.features else None

    def predict(self, rows: Ints) -> Floats:
        """Return a unit vector for each of these nodes, or zeros for one that nothing places."""
        predicted = np.zeros((len(rows), self._vectors.shape[1]), np.float32)
        for label in self._graph.labels:
            span = self._graph.rows(label)
            if (is_own := (rows >= span.start) & (rows < span.stop)).any():
                examples = span.start + np.flatnonzero(self._is_example[span])
                examples = np.random.default_rng(0).permutation(examples)[:_EXAMPLES]
                predicted[is_own] = self._regress(examples, rows[is_own])
        is_left = ~predicted.any(axis=1) & (self._degrees[rows] > 0)
        if is_left.any():  # they are linked only to other new nodes
            among = sparse.csr_array(self._links[rows][:, rows])
            predicted = fill_missing(predicted, among, seed=self._graph.size)
        return predicted

    def _regress(self, examples: Ints, rows: Ints) -> Floats:
        """One regression for each mix of clues that the nodes have. It corrects the plain sum of their guesses."""
        known, asked = self._clues(examples), self._clues(rows)
        targets = unit_rows(self._vectors[examples])
        has_clue = np.column_stack([clue.inputs.any(axis=1) for clue in asked])
        predicted = np.zeros((len(rows), targets.shape[1]), np.float32)
        for mix in np.unique(has_clue[has_clue.any(axis=1)], axis=0):
            inputs, guesses = _joined(compress(known, mix))
            products = inputs.T @ inputs + _RIDGE * np.eye(inputs.shape[1])
            weights = lapack.solve(products, inputs.T @ (targets - guesses))
            inputs, guesses = _joined(compress(asked, mix))
            is_alike = (has_clue == mix).all(axis=1)
            predicted[is_alike] = unit_rows(guesses[is_alike] + inputs[is_alike] @ weights)
        return predicted

    def _clues(self, rows: Ints) -> list[_Clue]:
        votes = sparse.csr_array(self._links[rows] * self._votes, dtype=np.float32)
        sums, totals = votes @ self._vectors, votes.sum(axis=1)[:, None]
        distinctive = unit_rows(sums - totals * self._usual_neighbour)
        sizes = np.column_stack([np.ones(len(rows)), np.log1p(self._degrees[rows])]) * (totals > 0)
        clues = [_Clue(np.hstack([distinctive, unit_rows(sums), sizes], dtype=np.float32), unit_rows(sums))]
        if self._has_text:
            embedded = self._model.embed([self._graph.documents[row] for row in rows], strict=False)
            clues.append(_Clue(embedded, embedded))
        if self._features is not None:
            clues.append(_Clue(self._features[rows], np.zeros_like(sums)))
        return clues


class _Clue(NamedTuple):
    """One kind of evidence about some nodes: as the regression's inputs, and as a first guess at their vectors."""

    inputs: Floats
    guess: Floats


def _joined(clues: Iterable[_Clue]) -> _Clue:
    inputs, guesses = zip(*clues, strict=True)
    return _Clue(np.hstack(inputs), unit_rows(np.sum(guesses, axis=0)))
