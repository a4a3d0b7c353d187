"""How a graph differs from the one that a model was last fitted to."""

import zlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kgembed.graph import Graph
from kgembed.labels import WORD
from kgembed.model import Model
from kgembed.numerics.arrays import Array, Ints
from kgembed.numerics.edges import Edges


def can_be_updated(graph: Graph) -> bool:
    """Return whether a model of this graph is to have every node that is added later, and is not one of words."""
    is_cut = graph.wanted is not None or graph.selection.vocab is not None or graph.selection.vocab_size is not None
    return graph.kind != WORD and not is_cut


def content_hashes(graph: Graph) -> Array:
    """Return a hash of each main node's text and features."""
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, graph.documents)), np.uint32, graph.size)
    for label, matrix in graph.features.items():
        numbers = np.ascontiguousarray(matrix, np.float32)
        hashes[graph.rows(label)] ^= np.fromiter((zlib.crc32(row.data) for row in numbers), np.uint32, len(numbers))
    return hashes


@dataclass(frozen=True)
class Changes:
    """What has changed, with one position in each array for each node of the present graph.

    Attributes:
        old_rows: The node's row in the model, or -1 if it has none.
        contents: The hash of its text and features.
        shares: How much of it is new, from 0 to 1. That is 1 if it has no vector or other text or features, and
            otherwise the share of its edges to nodes of the model that have come or gone.
        drift: The larger of two shares: of the edges that have come or gone, and of the nodes.
    """

    old_rows: Ints
    contents: Array
    shares: Array
    drift: float

    @classmethod
    def between(cls, model: Model, graph: Graph) -> Changes:
        """Return the changes from a model, which must have its `triples` and `contents`, to a graph."""
        assert model.triples is not None and model.contents is not None
        old_rows = np.array([model.key_to_index.get(key, -1) for key in graph.keys], np.int64)
        is_known = old_rows >= 0
        new_rows = np.full(len(model.keys), -1)
        new_rows[old_rows[is_known]] = np.flatnonzero(is_known)

        before = model.triples.where(model.triples.split == 0).links().between(new_rows)
        after = graph.training().edges.links()
        # An edge to a node that is itself new or gone says nothing new about its other end.
        old = before.where((before.head >= 0) & (before.tail >= 0))
        new = after.where(is_known[after.head] & is_known[after.tail])
        old_hashes, new_hashes = _edge_hashes(old, graph.size), _edge_hashes(new, graph.size)
        gone, added = old.where(~old_hashes.isin(new_hashes)), new.where(~new_hashes.isin(old_hashes))
        changed = _degrees(gone, graph.size) + _degrees(added, graph.size)
        shares = changed / np.maximum(_degrees(old, graph.size) + _degrees(added, graph.size), 1)

        contents = content_hashes(graph)
        is_rewritten = is_known & (contents != model.contents[old_rows])
        has_lost_all = (_degrees(after, graph.size) == 0) & (changed > 0)
        shares[~is_known | is_rewritten | has_lost_all] = 1

        unplaced = set(model.unplaced)
        new_nodes = sum(graph.keys[row] not in unplaced for row in np.flatnonzero(~is_known))
        changed_nodes = new_nodes + is_rewritten.sum() + (new_rows < 0).sum()
        changed_edges = len(gone) + len(added) + len(before) - len(old) + len(after) - len(new)
        drift = max(changed_nodes / len(model.keys), changed_edges / max(len(before), 1))
        return cls(old_rows, contents, shares, float(drift))


def _edge_hashes(edges: Edges, size: int) -> pd.Index:
    relations = np.array([zlib.crc32(name.encode()) for name in edges.relations], np.uint64)
    details = relations[edges.relation] << np.uint64(32) | edges.weight.view(np.uint32)
    hashes: pd.Index = pd.Index(pd.util.hash_array(edges.head.astype(np.int64) * size + edges.tail) + details)
    return hashes


def _degrees(edges: Edges, size: int) -> Array:
    return np.bincount(edges.head, minlength=size) + np.bincount(edges.tail, minlength=size)
