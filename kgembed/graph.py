"""The graph that methods train on: plain arrays, with no tie to the database."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from kgembed.errors import KgembedError
from kgembed.labels import ENTITY, SYNSET, WORD, common_kind, main_labels, qualified_keys
from kgembed.numerics.arrays import Floats, Ints, ranges
from kgembed.numerics.edges import Edges
from kgembed.support.provenance import Selection, SourceRecord, checksum_of
from kgembed.text.lexicon import Lexicon
from kgembed.text.words import PARTS_OF_SPEECH
from kgembed.triples import read_triples

SYNONYM = "synonym"
# The lemma relations among the thesis' 26 word-level types.
WORD_LEVEL_LEMMA_RELATIONS = ("antonym", "derivation", "pertainym")
# What a node may have beside its label and key, and what stands there if it has not.
_OPTIONAL_COLUMNS: dict[str, Any] = {
    "name": "",
    "aliases": (),
    "text": "",
    "examples": (),
    "lang": "",
    "pos": "",
    "forms": (),
}


def _no_rows() -> Ints:
    return np.zeros(0, np.int32)


@dataclass(frozen=True, eq=False)
class Senses:
    """The senses that tie a wordnet's words to its synsets, with one row for each lemma.

    Attributes:
        word: The word's row among the graph's nodes.
        synset: The synset's row among the graph's nodes.
        number: The sense's rank among those of its word, from 1.
        count: How often the sense is tagged in a corpus.
    """

    word: Ints = field(default_factory=_no_rows)
    synset: Ints = field(default_factory=_no_rows)
    number: Ints = field(default_factory=_no_rows)
    count: Ints = field(default_factory=_no_rows)

    def __len__(self) -> int:
        return len(self.word)


def node_table(keys: Sequence[str], label: str, **columns: Sequence[Any]) -> pd.DataFrame:
    """Return the rows of `Graph.nodes` for the nodes of one label.

    Args:
        keys: The nodes' keys.
        label: Their label.
        **columns: A value for each node, under any of the optional columns that `Graph` lists.

    Raises:
        KgembedError: If a column is not one of those.
    """
    if unknown := columns.keys() - _OPTIONAL_COLUMNS.keys():
        raise KgembedError(f"nodes have no column {min(unknown)!r}; choose from {', '.join(_OPTIONAL_COLUMNS)}")
    filled = {name: columns.get(name, [default] * len(keys)) for name, default in _OPTIONAL_COLUMNS.items()}
    return pd.DataFrame({"label": [label] * len(keys), "key": keys, **filled}, dtype=object)


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Labelled nodes, and typed and weighted edges between them.

    A label and a key together identify a node, so `Product` 8 and `Category` 8 are two nodes. A wordnet is a graph
    with the labels `word` and `synset`, and with senses between them. All nodes but synsets are the *main nodes*:
    those that `triples` joins and that every method gives vectors to.

    Attributes:
        nodes: A row for each node. The rows of a label lie together, and synsets come last. The columns are `label`
            and `key`; `name` (to show), `aliases` (other names), `text` (such as a definition) and `examples`; and,
            in a wordnet, `lang`, `pos` and `forms` (irregular inflections). All but the first two may be empty.
        edges: Edges between rows of `nodes`.
        senses: A wordnet's senses.
        sense_edges: A wordnet's lemma pointers, between rows of `senses`.
        sources: The sources that the graph was exported from.
        selection: The part of them that was selected.
        wanted: The `keys` that a model of this graph is to keep, if not all. Training still sees the whole graph.
        features: For each label that has numeric features, a matrix with a row for each of its nodes. NaN stands for
            a missing value.
    """

    nodes: pd.DataFrame
    edges: Edges
    senses: Senses = field(default_factory=Senses)
    sense_edges: Edges = field(default_factory=Edges.none)
    sources: tuple[SourceRecord, ...] = ()
    selection: Selection = field(default_factory=Selection)
    wanted: tuple[str, ...] | None = None
    features: Mapping[str, Floats] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if SYNSET in self.labels[:-1]:
            raise KgembedError("a graph's synsets must come after its other nodes")
        for label, matrix in self.features.items():
            if matrix.ndim != 2 or len(matrix) != self.count(label) or np.isinf(matrix).any():
                raise KgembedError(f"the features of {label} must be finite numbers, with one row for each node")

    @classmethod
    def from_triples(cls, rows: Iterable[Sequence[Any]] | pd.DataFrame, kind: str = ENTITY) -> Graph:
        """Return the graph of some triples. Their order does not matter, and repeats add up their weights.

        Args:
            rows: Rows of `(head, tail)` or of `(head, relation, tail[, weight[, split]])`, or a DataFrame whose
                columns have such names. A head or tail is text, a whole number, or a `(label, key)` pair.
            kind: The label of the nodes that are given without one.

        Raises:
            KgembedError: If the columns' roles are in doubt, a value is missing, or a weight is negative or not
                finite. The message names the row.
        """
        keys_by_label, edges = read_triples(rows, kind)
        tables = [node_table(keys, label) for label, keys in keys_by_label.items()]
        return cls(pd.concat(tables, ignore_index=True), edges.merged())

    def __repr__(self) -> str:
        names = "+".join(source.name for source in self.sources)
        counts = ", ".join(f"{self.count(label):,} {label}" for label in self.labels) or "no"
        return f"<Graph {names}: {counts} nodes, {len(self.edges) + len(self.sense_edges):,} edges>"

    @property
    def labels(self) -> list[str]:
        """The labels of the nodes, in the order of their rows."""
        return list(self._rows_by_label)

    def rows(self, label: str) -> slice:
        """Return the rows of `nodes` that have this label. The slice is empty if none has."""
        return self._rows_by_label.get(label, slice(len(self.nodes), len(self.nodes)))

    def count(self, label: str) -> int:
        """Return the number of nodes with this label."""
        rows = self.rows(label)
        return int(rows.stop - rows.start)

    def nodes_of(self, label: str) -> pd.DataFrame:
        """Return the part of `nodes` that has this label."""
        return self.nodes.iloc[self.rows(label)]

    def keys_of(self, label: str) -> list[str]:
        """Return the keys of the nodes with this label."""
        return self.nodes_of(label)["key"].tolist()

    @cached_property
    def _rows_by_label(self) -> dict[str, slice]:
        codes, labels = pd.factorize(self.nodes["label"])
        if (np.diff(codes) < 0).any():
            raise KgembedError("a graph's nodes must be grouped by their label")
        bounds = np.searchsorted(codes, np.arange(len(labels) + 1)).tolist()
        return {label: slice(bounds[code], bounds[code + 1]) for code, label in enumerate(labels)}

    @property
    def size(self) -> int:
        """The number of main nodes."""
        return len(self.nodes) - self.count(SYNSET)

    @property
    def kind(self) -> str:
        """The label of the main nodes, such as `word`, or `entity` if they have several."""
        return common_kind(self.labels)

    @cached_property
    def keys(self) -> list[str]:
        """The keys of the main nodes. Where these have several labels, each is spelled `Label:key`."""
        return qualified_keys({label: self.keys_of(label) for label in main_labels(self.labels)})

    @property
    def is_wordnet(self) -> bool:
        """Whether senses tie words to synsets."""
        return len(self.senses) > 0

    @cached_property
    def lexicon(self) -> Lexicon:
        """The words' counts of senses and tags by part of speech, and their irregular forms."""
        letters = self.nodes["pos"].to_numpy()[self.senses.synset]
        columns = np.array([PARTS_OF_SPEECH.find(pos.replace("s", "a") or "?") for pos in letters], np.int64)
        known = columns >= 0
        cells = (self.senses.word[known], columns[known])
        senses, tags = np.zeros((2, self.size, len(PARTS_OF_SPEECH)), np.int32)
        np.add.at(senses, cells, 1)
        np.add.at(tags, cells, self.senses.count[known])

        irregular: dict[str, list[str]] = {}
        words = self.nodes_of(WORD)
        english = words[words["lang"] == "en"]
        for key, forms in zip(english["key"], english["forms"], strict=True):
            for form in forms:
                irregular.setdefault(form, []).append(key.removesuffix("@en"))
        return Lexicon(senses, tags, irregular)

    @property
    def names(self) -> dict[str, str]:
        """The name to show for each of `keys` that has one."""
        return {key: name for key, name in zip(self.keys, self.nodes["name"].tolist(), strict=False) if name}

    @cached_property
    def documents(self) -> list[str]:
        """All that is written about each node. A projection's names are only for show, so there it is the `text`."""
        if self.selection.labels:
            return self.nodes["text"].tolist()
        rows = zip(*(self.nodes[column].tolist() for column in ("name", "aliases", "text")), strict=True)
        return ["\n".join(filter(None, (name, *aliases, text))) for name, aliases, text in rows]

    def has_source(self, kind: str) -> bool:
        """Return whether one of the graph's sources is of this kind, such as `associations`."""
        return any(source.kind == kind for source in self.sources)

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of the structure: keys, edges and senses. Saved models hold it, so its recipe is fixed."""
        digest = hashlib.sha256(checksum_of([*self.keys, *self.keys_of(SYNSET)]).encode())
        for edges in (self.edges, self.sense_edges):
            digest.update(checksum_of(edges.relations).encode())
        for array in (*self.edges.columns, *self.sense_edges.columns, *vars(self.senses).values()):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def text_checksum(self) -> str:
        """SHA-256 of all that `checksum` leaves out: labels, names, text, parts of speech, forms and features."""
        content: dict[str, Any] = {"labels": {label: self.count(label) for label in self.labels}}
        for column in _OPTIONAL_COLUMNS:
            values = self.nodes[column].tolist()
            if any(values):
                content[column] = values
        for label, matrix in self.features.items():
            numbers = np.ascontiguousarray(matrix, np.float32)
            content[f"features/{label}"] = hashlib.sha256(numbers.data).hexdigest()
        return checksum_of(content)

    @property
    def content_checksum(self) -> str:
        """SHA-256 of structure and text together, whatever the `sources`, `selection` and `wanted`."""
        return checksum_of([self.checksum, self.text_checksum])

    def training(self) -> Graph:
        """Return the graph without its validation and test edges. Every node stays."""
        if not self.edges.split.any():
            return self
        return replace(self, edges=self.edges.where(self.edges.split == 0))

    def without_text(self) -> Graph:
        """Return the graph without its nodes' `text` and `examples`."""
        nodes = self.nodes.copy()
        for column in ("text", "examples"):
            nodes[column] = pd.Series([_OPTIONAL_COLUMNS[column]] * len(nodes), nodes.index, dtype=object)
        return replace(self, nodes=nodes)

    def word_edges(self) -> Edges:
        """Return the edges that join main nodes directly, such as associations between words."""
        return self.edges.where(self.edges.head < self.rows(SYNSET).start)

    def synset_edges(self, without: Collection[str] = ()) -> Edges:
        """Return the pointers between synsets, with each lemma pointer lifted to its lemmas' synsets.

        Args:
            without: Relations to leave out.
        """
        edges = Edges.joined([self._synset_pointers(), self.sense_edges.between(self.senses.synset)])
        return edges.where(~edges.of_type(without))

    def triples(self) -> Edges:
        """Return the distinct edges between main nodes, whose ends are positions in `keys`.

        A wordnet's pointers become all pairs of their synsets' words, and synonymy is spelled out. Such a
        triple weighs the number of pointers behind it.
        """
        return self._word_triples if self.is_wordnet else self.edges

    def _synset_pointers(self) -> Edges:
        return self.edges.where(self.edges.head >= self.rows(SYNSET).start)

    @cached_property
    def _word_triples(self) -> Edges:
        lemma_edges = self.sense_edges.where(self.sense_edges.of_type(WORD_LEVEL_LEMMA_RELATIONS))
        pointers = [self._synset_pointers()]
        if self.selection.relations is None or SYNONYM in self.selection.relations:
            synsets = np.arange(len(self.nodes))[self.rows(SYNSET)]
            pointers.append(Edges.named(synsets, [SYNONYM] * len(synsets), synsets))
        expanded = self._to_word_pairs(Edges.joined(pointers))
        edges = Edges.joined([expanded, lemma_edges.between(self.senses.word), self.word_edges()])
        return edges.where(edges.head != edges.tail).merged()

    def _to_word_pairs(self, pointers: Edges) -> Edges:
        """Repeat each pointer for every word of its head and every word of its tail."""
        memberships = np.unique(self.senses.synset.astype(np.int64) * self.size + self.senses.word)
        synsets, words = np.divmod(memberships, self.size)
        sizes = np.bincount(synsets, minlength=len(self.nodes))
        starts = np.cumsum(sizes) - sizes

        def members(ends: Ints) -> tuple[Ints, Ints]:
            """For each word of each of these synsets, its synset's position in `ends`, and the word."""
            positions = np.repeat(np.arange(len(ends)), sizes[ends])
            return positions, words[ranges(starts[ends], sizes[ends])].astype(np.int32)

        positions, heads = members(pointers.head)
        from_words = replace(pointers.where(positions), head=heads)
        positions, tails = members(from_words.tail)
        return replace(from_words.where(positions), tail=tails)
