"""The graph that methods train on: plain arrays, with no tie to the database."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from kgembed.numerics.arrays import Array, Ints, ranges
from kgembed.numerics.edges import SPLITS, Edges
from kgembed.support.provenance import Selection, SourceRecord, checksum_of
from kgembed.text.lexicon import Lexicon
from kgembed.text.words import PARTS_OF_SPEECH

SYNONYM = "synonym"
# The lemma relations among the thesis' 26 word-level types.
WORD_LEVEL_LEMMA_RELATIONS = ("antonym", "derivation", "pertainym")
_NODE_DEFAULTS: dict[str, Any] = {"lang": "", "pos": "", "definition": "", "examples": (), "forms": ()}


def _no_rows() -> Ints:
    return np.zeros(0, np.int32)


@dataclass(frozen=True, eq=False)
class Senses:
    """One row per lemma: its word's and synset's node, its sense number and its tag count."""

    word: Ints = field(default_factory=_no_rows)
    synset: Ints = field(default_factory=_no_rows)
    number: Ints = field(default_factory=_no_rows)
    count: Ints = field(default_factory=_no_rows)

    def __len__(self) -> int:
        return len(self.word)


def node_table(keys: Sequence[str], kind: str, **columns: Sequence[Any]) -> pd.DataFrame:
    filled = {name: columns.get(name, [default] * len(keys)) for name, default in _NODE_DEFAULTS.items()}
    return pd.DataFrame({"key": keys, "kind": [kind] * len(keys), **filled}, dtype=object)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Nodes, typed and weighted edges and, for a wordnet, the senses that tie words to synsets.

    `nodes` has the columns key, kind, lang, pos, definition, examples and forms. The words (or entities)
    come first, in key order, and synsets follow. `edges` join rows of `nodes`; `sense_edges`, a wordnet's
    lemma pointers, join rows of `senses`. `wanted` holds the keys that a model of this graph is to keep, if not all.
    """

    nodes: pd.DataFrame
    edges: Edges
    senses: Senses = field(default_factory=Senses)
    sense_edges: Edges = field(default_factory=Edges.none)
    sources: tuple[SourceRecord, ...] = ()
    selection: Selection = field(default_factory=Selection)
    wanted: tuple[str, ...] | None = None

    @classmethod
    def from_triples(cls, rows: Iterable[Sequence[Any]], kind: str = "entity") -> Graph:
        """A plain graph from `(head, relation, tail[, weight[, split]])` rows, in any order."""
        full = [(*row, *(1.0, "train")[len(row) - 3 :]) for row in rows]
        heads, relations, tails, weights, splits = zip(*full, strict=True) if full else ((),) * 5
        keys = sorted({*heads, *tails})
        row_of = {key: row for row, key in enumerate(keys)}
        head_rows, tail_rows = [row_of[key] for key in heads], [row_of[key] for key in tails]
        edges = Edges.named(head_rows, relations, tail_rows, weights, [SPLITS.index(s) for s in splits])
        return cls(node_table(keys, kind), edges.merged())

    def __repr__(self) -> str:
        names = "+".join(source.name for source in self.sources)
        edges = len(self.edges) + len(self.sense_edges)
        return f"<Graph {names}: {self.size:,} {self.kind} nodes of {len(self.nodes):,}, {edges:,} edges>"

    @cached_property
    def size(self) -> int:
        """The number of words or entities."""
        return int((self.nodes["kind"] != "synset").sum())

    @property
    def kind(self) -> str:
        """What the nodes before the synsets are: `word` or `entity`."""
        return str(self.nodes["kind"].iloc[0]) if len(self.nodes) else "word"

    @cached_property
    def keys(self) -> list[str]:
        """The keys of the words or entities."""
        return list(self.nodes["key"].iloc[: self.size])

    @property
    def is_wordnet(self) -> bool:
        return len(self.senses) > 0

    @cached_property
    def lexicon(self) -> Lexicon:
        letters = self.nodes["pos"].to_numpy()[self.senses.synset]
        columns = np.array([PARTS_OF_SPEECH.find(pos.replace("s", "a") or "?") for pos in letters], np.int64)
        known = columns >= 0
        cells = (self.senses.word[known], columns[known])
        senses, tags = np.zeros((2, self.size, len(PARTS_OF_SPEECH)), np.int32)
        np.add.at(senses, cells, 1)
        np.add.at(tags, cells, self.senses.count[known])

        irregular: dict[str, list[str]] = {}
        words = self.nodes.iloc[: self.size]
        for key, lang, forms in zip(words["key"], words["lang"], words["forms"], strict=True):
            for form in forms if lang == "en" else ():
                irregular.setdefault(form, []).append(key.removesuffix("@en"))
        return Lexicon(senses, tags, irregular)

    def has_source(self, kind: str) -> bool:
        return any(source.kind == kind for source in self.sources)

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256(checksum_of(list(self.nodes["key"])).encode())
        for edges in (self.edges, self.sense_edges):
            digest.update(checksum_of(edges.relations).encode())
        for array in (*self.edges.columns, *self.sense_edges.columns, *vars(self.senses).values()):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def training(self) -> Graph:
        """The graph without its validation and test edges. Every node stays."""
        return replace(self, edges=self.edges.where(self.edges.split == 0)) if self.edges.split.any() else self

    def word_edges(self) -> Edges:
        """The edges that join words or entities directly."""
        return self.edges.where(self.edges.head < self.size)

    def synset_edges(self, without: Collection[str] = ()) -> Edges:
        """Pointers between synsets, with each lemma pointer lifted to its lemmas' synsets."""
        lifted = self.sense_edges.between(self.senses.synset)
        edges = Edges.joined([self.edges.where(self.edges.head >= self.size), lifted])
        return edges.where(~edges.of_type(without))

    def triples(self) -> Edges:
        """Distinct edges between words or entities, in key order.

        A wordnet's pointers become all pairs of their synsets' words, and synonymy is spelled out. Such a
        triple weighs the number of pointers behind it.
        """
        return self._word_triples if self.is_wordnet else self.edges

    @cached_property
    def _word_triples(self) -> Edges:
        lemma_edges = self.sense_edges.where(self.sense_edges.of_type(WORD_LEVEL_LEMMA_RELATIONS))
        pointers = [self.edges.where(self.edges.head >= self.size)]
        if self.selection.relations is None or SYNONYM in self.selection.relations:
            synsets = np.arange(self.size, len(self.nodes))
            pointers.append(Edges.named(synsets, [SYNONYM] * len(synsets), synsets))
        expanded = self._to_word_pairs(Edges.joined(pointers))
        edges = Edges.joined([expanded, lemma_edges.between(self.senses.word), self.word_edges()])
        return edges.where(edges.head != edges.tail).merged()

    def _to_word_pairs(self, edges: Edges) -> Edges:
        pairs = np.unique(self.senses.synset.astype(np.int64) * self.size + self.senses.word)
        synsets, words = np.divmod(pairs, self.size)
        sizes = np.bincount(synsets, minlength=len(self.nodes))
        starts = np.cumsum(sizes) - sizes

        def spread(edges: Edges, end: str) -> Edges:
            ends: Array = getattr(edges, end)
            repeated = edges.where(np.repeat(np.arange(len(edges)), sizes[ends]))
            members: dict[str, Any] = {end: words[ranges(starts[ends], sizes[ends])].astype(np.int32)}
            return replace(repeated, **members)

        return spread(spread(edges, "head"), "tail")
