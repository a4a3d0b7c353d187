"""What a partner makes of each node of a graph."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.labels import SYNSET, WORD
from kgembed.methods.glosses import gloss_language, sense_matrix
from kgembed.methods.joining.partners import Encoder, Partner
from kgembed.methods.node_texts import node_texts
from kgembed.methods.sense_counts import sense_counts
from kgembed.numerics import lapack
from kgembed.numerics.arrays import Array, Floats, Ints, unit_rows
from kgembed.support.progress import note
from kgembed.text.words import split_key

# A sentence encoder is slow, and knows little of rare words, so it reads only this many of the commonest.
MOST_WORDS, MOST_SYNSETS = 80_000, 35_000
_PHRASE_DISCOUNT = 3
_WORDS_IN_A_DEFINITION = 3
_DEFINITIONS_WEIGHT = 0.75  # against 1 for the word itself
_RIDGE = 1.0
_MEAN_SHRINKAGE = 10  # the mean of a few texts is mostly their meaning


@dataclass(frozen=True)
class View:
    """A partner's vectors for a graph.

    Attributes:
        vectors: A row for each node, about the `mean`. One that was not encoded is predicted, and shorter than 1.
        encoded: The rows of the nodes that were encoded, commonest first.
        mean: What was taken from each of the partner's own vectors.
    """

    vectors: Floats
    encoded: Ints
    mean: Floats


def view_of(graph: Graph, own: Floats, uses: Floats | None, partner: Partner) -> View:
    """Return a partner's view of a graph.

    Args:
        graph: The graph.
        own: The method's unit vector for each of its nodes.
        uses: How common each word is, if that is known.
        partner: The encoder or the vectors.

    Raises:
        KgembedError: If the nodes have no text that the partner knows.
    """
    if graph.kind != WORD:
        texts = node_texts(graph)
        rows = np.flatnonzero(_is_wanted(graph) & np.array([bool(text) for text in texts]))
        if not len(rows):
            way_out = f"name the properties that hold it in {option('text')}" if graph.selection.labels else "load some"
            raise KgembedError(f"{option('with_')} needs nodes that have text or names; {way_out}")
        return _view(own, [(graph.size, rows, partner.encode([texts[row] for row in rows]))], partner)

    is_limited = isinstance(partner, Encoder)
    commonness = (np.ones(graph.size) if uses is None else np.maximum(uses.max(axis=1), 1)) * _is_wanted(graph)
    names = [split_key(key, graph.selection.langs)[0] for key in graph.keys]
    spaces = np.array([name.count(" ") for name in names])
    words = _commonest(
        commonness / (1 + _PHRASE_DISCOUNT * spaces), MOST_WORDS if is_limited and uses is not None else None
    )
    parts = [(graph.size, words, partner.encode_words([names[row] for row in words]))]
    if not graph.is_wordnet:
        return _view(own, parts, partner)

    senses = sense_matrix(graph, (sense_counts(graph) + 1.0) ** 0.7 / np.sqrt(graph.senses.number))
    synsets = _commonest(senses.T @ commonness, MOST_SYNSETS if is_limited else None)
    if len(synsets) == MOST_SYNSETS:
        note(f"The encoder reads the commonest {len(words):,} words and {len(synsets):,} definitions")
    parts.append((graph.count(SYNSET), synsets, partner.encode(_definitions(graph, names, synsets))))
    view = _view(own, parts, partner)
    of_words = view.vectors[: graph.size]
    of_words[:] = unit_rows(of_words + _DEFINITIONS_WEIGHT * unit_rows(senses @ view.vectors[graph.size :]))
    return view


def _is_wanted(graph: Graph) -> Array:
    return np.ones(graph.size, bool) if graph.wanted is None else pd.Index(graph.keys).isin(graph.wanted)


def _commonest(commonness: Array, most: int | None) -> Ints:
    order = np.argsort(-commonness, kind="stable")
    return order[commonness[order] > 0][:most]


def _definitions(graph: Graph, names: Sequence[str], synsets: Ints) -> list[str]:
    """Such as `car, auto, automobile: a motor vehicle with four wheels`."""
    senses, langs = graph.senses, graph.nodes["lang"].to_numpy()
    order = np.lexsort((senses.word, senses.number, -senses.count))
    order = order[langs[senses.word[order]] == gloss_language(graph)]
    members: dict[int, dict[str, None]] = {synset: {} for synset in synsets.tolist()}
    for synset, word in zip((senses.synset[order] - graph.size).tolist(), senses.word[order].tolist(), strict=True):
        if synset in members:
            members[synset][names[word]] = None
    texts = graph.nodes_of(SYNSET)["text"].tolist()
    return [f"{', '.join(list(words)[:_WORDS_IN_A_DEFINITION])}: {texts[synset]}" for synset, words in members.items()]


def _view(own: Floats, parts: list[tuple[int, Ints, Floats]], partner: Partner) -> View:
    """Each part is a number of nodes, the rows of some of them, and those nodes' encodings.

    A ridge regression from the method's vectors predicts the encodings of the others.
    """
    blocks, encoded, first = [], [], 0
    for size, rows, vectors in parts:
        is_known = vectors.any(axis=1)
        rows, vectors = rows[is_known], vectors[is_known]
        mean = vectors.sum(axis=0) / np.float32(len(rows) + _MEAN_SHRINKAGE)
        vectors, inputs = unit_rows(vectors - mean), own[first : first + size]
        products = inputs[rows].T @ inputs[rows] + _RIDGE * np.eye(own.shape[1], dtype=np.float32)
        block = inputs @ lapack.solve(products, inputs[rows].T @ vectors)
        block[rows] = vectors
        blocks.append(block)
        encoded.append(first + rows)
        first += size
    if not len(encoded[0]):
        raise KgembedError(f"{partner.record.name} knows none of the graph's words; choose one for their language")
    # Words and synsets alternate, so that the first rows hold the commonest of both.
    ranks = np.concatenate([np.arange(len(rows)) for rows in encoded])
    return View(np.vstack(blocks), np.concatenate(encoded)[np.argsort(ranks, kind="stable")], mean)
