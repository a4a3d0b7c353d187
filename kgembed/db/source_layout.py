"""A source as the nodes and relationships that stand for it in the database."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from kgembed.source import Columns, Source

# What kgembed sets on the nodes that a source owns, beside `source`.
PROPERTIES = {
    "Synset": ("id", "name", "pos", "definition", "examples", "ili"),
    "Lemma": ("name", "key", "number", "count", "forms"),
    "Entity": ("name",),
}
# What a source may set on its entities as well. Its record lists those that it does as `details`.
ENTITY_DETAILS = ("title", "synonyms", "text", "features")
# What tells a label's nodes apart. The first is the key, which is checked wherever a node is found by its id.
IDENTITY = {"Word": ("name", "lang"), "Synset": ("id",), "Lemma": ("name", "key"), "Entity": ("name",)}
ASSOCIATION_PROPERTIES = ("count", "strength", "r1", "r2", "r3")
TRIPLE_PROPERTIES = ("weight", "split")


def own_properties(record: Mapping[str, Any], label: str) -> tuple[str, ...]:
    """Return the properties that the source of this record sets on its nodes of a label, beside `source`."""
    return (*PROPERTIES[label], *(record.get("details", ()) if label == "Entity" else ()))


def identity(values: Iterable[Any]) -> str:
    """Return the values that tell a node or a link apart, as one text."""
    return "\t".join(map(str, values))


def take(table: Mapping[str, Sequence[Any]], rows: Sequence[int]) -> Columns:
    """Return these rows of a table."""
    return {name: [column[row] for row in rows] for name, column in table.items()}


@dataclass(eq=False)
class Nodes:
    """The nodes of one label: a table of their properties, and the id of each once it is in the database."""

    label: str
    table: Columns
    ids: list[int | None] = field(init=False)

    def __post_init__(self) -> None:
        self.ids = [None] * len(self.table[self.key])

    @property
    def key(self) -> str:
        """The property that is checked wherever one of the nodes is found by its id."""
        return IDENTITY[self.label][0]

    @cached_property
    def identities(self) -> list[str]:
        """What tells each node from the others."""
        return list(map(identity, zip(*(self.table[name] for name in IDENTITY[self.label]), strict=True)))

    def missing(self) -> list[int]:
        """Return the rows that the database does not have yet."""
        return [row for row, node in enumerate(self.ids) if node is None]

    def references(self, end: str, rows: Sequence[int]) -> Columns:
        """Return the columns `END` and `END_key`, by which a query finds and checks the nodes of these rows."""
        return take({end: self.ids, f"{end}_key": self.table[self.key]}, rows)


@dataclass(eq=False)
class Links:
    """Relationships from one table of nodes to another.

    Attributes:
        query: The query that makes them.
        heads: The nodes at which they start.
        tails: The nodes at which they end.
        head: Each one's row in `heads`.
        tail: Each one's row in `tails`.
        relation: Each one's type, or one type for all.
        properties: A table of their properties.
        present: The rows that the database has already.
    """

    query: str
    heads: Nodes
    tails: Nodes
    head: Sequence[int]
    tail: Sequence[int]
    relation: Sequence[str] | str
    properties: Columns = field(default_factory=dict)
    present: set[int] = field(default_factory=set)

    @property
    def types(self) -> Sequence[str]:
        """Each relationship's type."""
        return [self.relation] * len(self.head) if isinstance(self.relation, str) else self.relation

    def entries(self) -> list[str]:
        """Return each relationship as a ledger lists it."""
        heads, tails = self.heads.identities, self.tails.identities
        ends = zip(self.head, self.types, self.tail, strict=True)
        return [f"{heads[head]}\t{relation}\t{tails[tail]}" for head, relation, tail in ends]


class Layout:
    """All that a source puts into the database.

    Attributes:
        details: Those of `ENTITY_DETAILS` that its entities have.
        vocabulary: The name and language of each word.
        words: Their nodes, which sources share.
        owned: The nodes that belong to the source alone, by label.
        synsets: The synsets that its lemmas are in. For a translation they belong to another source.
        memberships: The relationships from each lemma's word, and to its synset.
        associations: Its relationships between words.
        statements: Its pointers and triples. Nothing on them says whose they are, so a ledger lists them.
    """

    def __init__(self, source: Source) -> None:
        self.vocabulary = source.words()
        self.words = Nodes("Word", {"name": [w for w, _ in self.vocabulary], "lang": [t for _, t in self.vocabulary]})
        self.details = [name for name in ENTITY_DETAILS if any(source.entities.get(name, ()))]
        tables = {"Synset": source.synsets, "Lemma": source.lemmas}
        self.owned = {
            label: Nodes(label, {name: table.get(name, []) for name in PROPERTIES[label]})
            for label, table in tables.items()
        }
        self.owned["Entity"] = Nodes("Entity", self._entities(source))
        self.synsets = self.owned["Synset"]
        if not source.synsets:
            self.synsets = Nodes("Synset", {"id": sorted(set(source.lemmas.get("synset", ())))})
        self.memberships = self._memberships(source.lemmas) if source.lemmas else []
        self.associations = [self._associations(source.associations)] if source.associations else []
        self.statements = [
            Links("ingest/links", nodes, nodes, table["head"], table["tail"], table["relation"])
            for nodes, table in ((self.synsets, source.synset_links), (self.owned["Lemma"], source.lemma_links))
            if table
        ]
        if source.triples:
            self.statements.append(self._triples(source.triples))

    @property
    def links(self) -> list[Links]:
        """All of the source's relationships."""
        return [*self.memberships, *self.associations, *self.statements]

    def ledger_entries(self) -> list[str]:
        """Return the source's pointers and triples as its ledger lists them."""
        return [entry for links in self.statements for entry in links.entries()]

    def _entities(self, source: Source) -> Columns:
        described = source.entities.get("name", [])
        names = sorted({*source.triples.get("head", ()), *source.triples.get("tail", ()), *described})
        table: Columns = {"name": names}
        for detail in self.details:
            table[detail] = list(map(dict(zip(described, source.entities[detail], strict=True)).get, names))
        return table

    def _memberships(self, table: Columns) -> list[Links]:
        lemmas, rows = self.owned["Lemma"], range(len(table["synset"]))
        synsets = _rows_of(table["synset"], self.synsets.table["id"])
        return [
            Links("ingest/links", self.words, lemmas, self._word_rows(table, "word"), rows, "HAS_LEMMA"),
            Links("ingest/links", lemmas, self.synsets, rows, synsets, "IN_SYNSET"),
        ]

    def _associations(self, table: Columns) -> Links:
        cues, responses = self._word_rows(table, "cue"), self._word_rows(table, "response")
        properties = {name: table[name] for name in ASSOCIATION_PROPERTIES}
        return Links("ingest/associations", self.words, self.words, cues, responses, "ASSOCIATES", properties)

    def _triples(self, table: Columns) -> Links:
        entities = self.owned["Entity"]
        heads, tails = (_rows_of(table[end], entities.table["name"]) for end in ("head", "tail"))
        properties = {name: table[name] for name in TRIPLE_PROPERTIES}
        return Links("ingest/triples", entities, entities, heads, tails, table["relation"], properties)

    def _word_rows(self, table: Columns, column: str) -> list[int]:
        return _rows_of(zip(table[column], table["lang"], strict=True), self.vocabulary)


def _rows_of[T](wanted: Iterable[T], keys: Sequence[T]) -> list[int]:
    row_of = {key: row for row, key in enumerate(keys)}
    return [row_of[key] for key in wanted]
