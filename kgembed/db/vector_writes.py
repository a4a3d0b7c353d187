"""Finding the nodes of a model's vectors, writing its values to them, and indexing those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Self

from neo4j.vector import Vector

from kgembed.db import indexes, words
from kgembed.db.batches import in_slices
from kgembed.db.connection import Connection, Statement, Table
from kgembed.db.model_targets import WORDS, Target, index_names, locate, model_targets
from kgembed.support.progress import progress
from kgembed.text.words import split_key

if TYPE_CHECKING:
    from kgembed.model import Model, NeighbourLists
    from kgembed.numerics.arrays import Floats
    from kgembed.vectors import Vectors

_VALUES_PER_BATCH = 1_500_000
_MODERN = (2026, 10)  # the first release on which binary vectors and wider index searches were tried


@dataclass
class Places:
    """The nodes that are to get a model's values.

    Attributes:
        nodes: For each target, the node of each row of its vectors that is to be written.
        vocabulary: The name and language of each word, if the model has words.
        known_words: The nodes of those that the database has.
    """

    nodes: dict[Target, dict[int, int]]
    vocabulary: list[words.Word] = field(default_factory=list)
    known_words: dict[words.Word, int] = field(default_factory=dict)

    @classmethod
    def of(cls, db: Connection, model: Model) -> Self:
        """Return the places of all of a model's vectors, changing nothing. Words have none until `make_words`.

        Raises:
            KgembedError: If a key has several nodes or none, or a word has a node of the user's own.
        """
        wanted, nodes = model_targets(model), {}
        for space, target in wanted.items():
            if not target.is_words:
                found = locate(db, target, model.spaces[space].keys)
                nodes[target] = {row: node for row, node in enumerate(found) if node is not None}
        on_words = not wanted or WORDS in wanted.values()
        vocabulary = [split_key(key, model.langs) for key in model.keys] if on_words else []
        return cls(nodes, vocabulary, words.existing(db, vocabulary))

    def make_words(self, db: Connection) -> None:
        """Make the words that the database lacks."""
        if self.vocabulary:
            self.nodes[WORDS] = dict(enumerate(words.ensure(db, self.vocabulary, self.known_words)))

    def rows(self, target: Target) -> list[int]:
        """Return a target's rows in the order of their nodes, in which the server writes them fastest."""
        nodes = self.nodes.get(target, {})
        return sorted(nodes, key=nodes.__getitem__)

    def vector_statement(
        self, db: Connection, name: str, target: Target, vectors: Vectors, rows: Sequence[int]
    ) -> Statement:
        """Return the query that sets the property `name` to these rows of a target's vectors."""
        parameters = {
            "model": name,
            "node": [self.nodes[target][row] for row in rows],
            "key": [self.vocabulary[row][0] if target.is_words else vectors.keys[row] for row in rows],
            "vectors": _for_sending(db, vectors.matrix[rows]),
        }
        return Statement("write_back/write_vectors", target.identifiers, parameters)


def write_values(db: Connection, model: Model, places: Places) -> None:
    """Write a model's vectors or neighbour lists, and its words' uses, in batches."""
    if model.neighbour_lists:
        _write_near(db, model.name, model.neighbour_lists, places)
    for space, target in model_targets(model).items():
        _write_vectors(db, model.name, model.spaces[space], target, places)
    write_uses(db, model, places)


def write_uses(db: Connection, model: Model, places: Places) -> None:
    """Write how common each word is, if the model knows."""
    if model.uses is not None and places.vocabulary:
        names = [name for name, _ in places.vocabulary]
        table: Table = {"node": list(places.nodes[WORDS].values()), "key": names, "uses": model.uses.tolist()}
        db.write_batches("write_back/write_uses", table, {"property": f"{model.name}_uses"})


def vector_statements(db: Connection, model: Model, places: Places) -> Iterator[Statement]:
    """Yield the queries that write all of a model's vectors."""
    for space, target in model_targets(model).items():
        vectors, rows = model.spaces[space], places.rows(target)
        step = _VALUES_PER_BATCH // vectors.vector_size
        for first in range(0, len(rows), step):
            yield places.vector_statement(db, model.name, target, vectors, rows[first : first + step])


def build_indexes(db: Connection, model: Model) -> None:
    """Make those of a model's vector indexes that are missing, and return once they all answer."""
    names = index_names(model.name, model_targets(model).values())
    query = "models/create_index" if db.version >= _MODERN else "models/create_index_with_more_links"
    for target, index in names.items():
        identifiers = {"index": index, "label": target.label, "model": model.name}
        db.run(query, identifiers, dimension=model.vectors.vector_size)
    for index in names.values():  # the server builds them side by side
        with progress(f"Building the vector index {index}", 100) as advance:
            indexes.wait_for(db, index, advance)


def _for_sending(db: Connection, matrix: Floats) -> list[Any]:
    """Binary vectors take half the time of lists. The server stores a list of floats either way."""
    if db.version < _MODERN:
        return list(matrix.tolist())
    return [Vector(row.tobytes(), "f32") for row in matrix.astype(">f4")]


def _write_vectors(db: Connection, name: str, vectors: Vectors, target: Target, places: Places) -> None:
    if not (rows := places.rows(target)):
        return
    with progress(f"Writing {len(rows):,} vectors to :{target.label} nodes", len(rows)) as advance:

        def write_batch(part: slice) -> None:
            db.write_together(lambda: [places.vector_statement(db, name, target, vectors, rows[part])])
            advance(len(rows[part]))

        in_slices(write_batch, len(rows), _VALUES_PER_BATCH // vectors.vector_size, parallel=True)


def _write_near(db: Connection, name: str, lists: NeighbourLists, places: Places) -> None:
    heads, ranks = (lists.rows >= 0).nonzero()
    table = {"score": lists.scores[heads, ranks].tolist(), "rank": (ranks + 1).tolist()}
    for end, rows in (("head", heads.tolist()), ("tail", lists.rows[heads, ranks].tolist())):
        table[end] = [places.nodes[WORDS][row] for row in rows]
        table[f"{end}_key"] = [places.vocabulary[row][0] for row in rows]
    with progress(f"Writing {len(heads):,} :NEAR relationships", len(heads)) as advance:
        db.write_batches("write_back/write_near", table, None, advance, model=name)
