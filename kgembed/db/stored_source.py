"""Reading back what the database holds of a source, and telling it from what users have added."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from kgembed.db import ledger
from kgembed.db.connection import Connection, Row
from kgembed.db.source_layout import (
    ASSOCIATION_PROPERTIES,
    IDENTITY,
    PROPERTIES,
    TRIPLE_PROPERTIES,
    identity,
    own_properties,
)

Ends = tuple[int, str, int]  # a relationship's head, type and tail


@dataclass(slots=True, eq=False)
class StoredNode:
    """A node of a source. `properties` are those that kgembed sets; the others are only named."""

    id: int
    label: str
    identity: str
    properties: dict[str, Any]
    other_properties: list[str]
    other_labels: list[str]


@dataclass(slots=True, eq=False)
class StoredLink:
    """A relationship of a source, or at one of its nodes.

    Attributes:
        id: Its id in the database.
        ends: The id of its head, its type, and the id of its tail.
        properties: All of its properties.
        is_inside: Whether both ends are words, nodes of the source, or synsets that the source attaches to.
        our_properties: The names of the properties that kgembed sets on a relationship in this place.
        is_ours: Whether kgembed made it, and not a user.
    """

    id: int
    ends: Ends
    properties: dict[str, Any]
    is_inside: bool
    our_properties: Collection[str] = ()
    is_ours: bool = False

    @property
    def other_properties(self) -> list[str]:
        """The names of the properties that kgembed did not set."""
        return [name for name in self.properties if name not in self.our_properties]


class StoredSource:
    """The nodes of a source, and every relationship that is the source's or touches one of those nodes.

    Attributes:
        record: The source's record.
        nodes: Its nodes, by id.
        links: The relationships. Pointers and triples count as ours only after `claim`.
        statements: The relationships between two of its nodes that may be its pointers or triples.
    """

    def __init__(self, db: Connection, record: Row) -> None:
        self.record = record
        self.nodes = {node.id: node for label in PROPERTIES for node in _read_nodes(db, record, label)}
        self.links = _links(db.in_parts("ingest/stored_associations", source=record["name"]))
        for link in self.links:
            link.is_ours, link.our_properties = True, ("source", *ASSOCIATION_PROPERTIES)
        self.statements: list[StoredLink] = []
        sources = {"source": record["name"], "base": record.get("base")}
        for label in PROPERTIES:
            for link in _links(db.in_parts("ingest/stored_links", {"label": label}, **sources)):
                self._add(link)

    def entry(self, link: StoredLink) -> str:
        """Return one of the `statements` as a ledger lists it."""
        head, relation, tail = link.ends
        return identity((self.nodes[head].identity, relation, self.nodes[tail].identity))

    def looks_like_ours(self, link: StoredLink) -> bool:
        """Return whether one of the `statements` has a type that the source uses, and the properties that it sets."""
        relation, relations = link.ends[1], self.record["relations"]
        if link.our_properties:
            return relation in relations and all(name in link.properties for name in link.our_properties)
        return relation.isupper() and relation.lower() in relations

    def claim(self, listed: Counter[bytes]) -> None:
        """Mark as ours the pointers and triples that a ledger lists, and any exact copies of them."""
        parallel: defaultdict[bytes, list[StoredLink]] = defaultdict(list)
        for link in self.statements:
            parallel[ledger.digest(self.entry(link))].append(link)
        for digest, links in parallel.items():
            if len(links) > listed[digest]:
                links.sort(key=lambda link: (not self.looks_like_ours(link), len(link.other_properties), link.id))
            ours = [link.properties for link in links[: listed[digest]]]
            for link in links:
                link.is_ours = link.properties in ours

    def _add(self, link: StoredLink) -> None:
        self.links.append(link)
        head_id, relation, tail_id = link.ends
        head, tail = (self.nodes[end].label if end in self.nodes else None for end in (head_id, tail_id))
        if head and head == tail:
            link.our_properties = TRIPLE_PROPERTIES if head == "Entity" else ()
            self.statements.append(link)
        elif (relation, tail) == ("HAS_LEMMA", "Lemma") or (head, relation) == ("Lemma", "IN_SYNSET"):
            link.is_ours = link.is_inside


def _read_nodes(db: Connection, record: Row, label: str) -> list[StoredNode]:
    source, names = record["name"], own_properties(record, label)
    found = db.in_parts("ingest/stored_nodes", {"label": label}, source=source, label=label, properties=list(names))
    nodes = []
    columns = (found[name] for name in ("node", "values", "other_properties", "other_labels"))
    for node, values, other_properties, other_labels in zip(*columns, strict=True):
        properties = dict(zip(names, values, strict=True))
        its_identity = identity(properties[name] for name in IDENTITY[label])
        nodes.append(StoredNode(node, label, its_identity, properties, other_properties, other_labels))
    return nodes


def _links(found: dict[str, list[Any]]) -> list[StoredLink]:
    ends = zip(found["head"], found["type"], found["tail"], strict=True)
    return list(map(StoredLink, found["link"], ends, found["properties"], found["inside"], strict=True))
