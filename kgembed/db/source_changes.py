"""Turning a stored source into a new version of itself, in place, so that what users have added stays.

Nodes and relationships that the new version still has are kept, and their properties are put right. Each step can be
repeated, so a replacement that was interrupted is finished by planning and applying it again.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from kgembed.db import ledger
from kgembed.db.connection import Connection, Row
from kgembed.db.source_layout import IDENTITY, Layout, Links, Nodes
from kgembed.db.stored_source import Ends, StoredLink, StoredNode, StoredSource


class Changes:
    """What must be deleted and corrected. Planning changes nothing, but notes in the layout what is there already.

    Args:
        db: The database.
        record: The stored source's record.
        layout: The new version, with the ids of those words and attached synsets that exist.
        is_repair: Whether the new version is the data that was loaded before.

    Attributes:
        new_ledger: For a source that has no ledger, the entries that it should have had.
    """

    def __init__(self, db: Connection, record: Row, layout: Layout, *, is_repair: bool) -> None:
        self._stored = stored = StoredSource(db, record)
        self._corrected_nodes: list[tuple[StoredNode, Row]] = []
        self._corrected_links: list[tuple[StoredLink, Row]] = []
        self._doubtful_links = 0
        self.new_ledger: list[str] | None = None

        self._gone_nodes = dict(stored.nodes)
        for nodes in layout.owned.values():
            self._keep_nodes(nodes)
        listed = ledger.load(db, record["ledger"]) if "ledger" in record else None
        if listed is None:
            self.new_ledger = layout.ledger_entries() if is_repair else self._infer_ledger(layout)
            listed = Counter(map(ledger.digest, self.new_ledger))
        stored.claim(listed)
        if is_repair:
            self._claim_links_of_renamed_nodes(layout)

        unmatched: defaultdict[Ends, list[StoredLink]] = defaultdict(list)
        for link in stored.links:
            if link.is_ours:
                unmatched[link.ends].append(link)
        for links in layout.links:
            self._keep_links(links, unmatched)
        self._gone_links = [link for links in unmatched.values() for link in links]

    def losses(self, model_values: Collection[tuple[int, str]]) -> list[str]:
        """Return a description of each addition of the user's that the changes would delete.

        Args:
            model_values: The node and property of each value that belongs to a model which goes as well.
        """
        losses = []
        for node in self._gone_nodes.values():
            properties = [name for name in node.other_properties if (node.id, name) not in model_values]
            losses += [f"the property {name} of {self._describe(node.id)}" for name in properties]
            losses += [f"the label {label} of {self._describe(node.id)}" for label in node.other_labels]
        for node, wanted in self._corrected_nodes:
            overwritten = [name for name in node.other_properties if name in wanted]
            losses += [f"the property {name} of {self._describe(node.id)}" for name in overwritten]
        for link in self._gone_links:
            losses += [f"the property {name} of a :{link.ends[1]} relationship" for name in link.other_properties]
        for link in self._stranded_links():
            head, relation, tail = link.ends
            losses.append(f"a :{relation} relationship at {self._describe(head if head in self._gone_nodes else tail)}")
        return losses + ["a relationship of a type that the source uses too"] * self._doubtful_links

    def apply(self, db: Connection) -> None:
        """Delete what the new version lacks, and correct the properties of the rest."""
        db.write_batches("ingest/remove_links", _link_references([*self._gone_links, *self._stranded_links()]))
        corrections = {"properties": [properties for _, properties in self._corrected_links]}
        links = _link_references([link for link, _ in self._corrected_links])
        db.write_batches("ingest/correct_links", links | corrections)
        source = self._stored.record["name"]
        for label, (key, *_) in IDENTITY.items():
            names = {"label": label, "key": key}
            gone = [node for node in self._gone_nodes.values() if node.label == label]
            db.write_batches("ingest/remove_nodes", {"node": [node.id for node in gone]}, names, source=source)
            corrected = [(node, properties) for node, properties in self._corrected_nodes if node.label == label]
            table = {
                "node": [node.id for node, _ in corrected],
                "key": [properties[key] for _, properties in corrected],
                "properties": [properties for _, properties in corrected],
            }
            db.write_batches("ingest/correct_nodes", table, names)

    def _keep_nodes(self, nodes: Nodes) -> None:
        candidates: defaultdict[str, list[StoredNode]] = defaultdict(list)
        degrees = Counter(end for link in self._stored.links for end in link.ends[::2])
        # Of a node and a copy that someone made of it, the one with the relationships stays.
        for node in sorted(self._stored.nodes.values(), key=lambda node: (-degrees[node.id], node.id)):
            if node.label == nodes.label:
                candidates[node.identity].append(node)
        for row, identity in enumerate(nodes.identities):
            if candidates.get(identity):
                node = candidates[identity].pop(0)
                nodes.ids[row] = self._gone_nodes.pop(node.id).id
                wanted = dict.fromkeys(node.properties) | _row(nodes.table, row)
                if wanted != node.properties:
                    self._corrected_nodes.append((node, wanted))

    def _keep_links(self, links: Links, unmatched: dict[Ends, list[StoredLink]]) -> None:
        for row, (head, relation, tail) in enumerate(zip(links.head, links.types, links.tail, strict=True)):
            ends: Any = (links.heads.ids[head], relation, links.tails.ids[tail])
            if candidates := unmatched.get(ends):
                wanted = _row(links.properties, row)
                link = _best_match(candidates, wanted)
                candidates.remove(link)
                links.present.add(row)
                if _differences(link, wanted):
                    self._corrected_links.append((link, wanted))

    def _infer_ledger(self, layout: Layout) -> list[str]:
        """Without a ledger, the record's count of edges shows whether users have added any that look like ours."""
        stored = self._stored
        entries = [stored.entry(link) for link in stored.statements if stored.looks_like_ours(link)]
        surplus = len(entries) - stored.record["edges"]
        if surplus <= 0:
            return entries
        still_stated = Counter(entries) & Counter(layout.ledger_entries())
        if len(entries) - still_stated.total() == surplus:
            return list(still_stated.elements())
        self._doubtful_links = surplus
        return entries

    def _claim_links_of_renamed_nodes(self, layout: Layout) -> None:
        """A ledger knows relationships by their ends' keys, so it misses those of a node whose key was damaged."""
        incomplete = {label for label, nodes in layout.owned.items() if nodes.missing()}
        renamed = {node.id for node in self._gone_nodes.values() if node.label in incomplete}
        for link in self._stored.statements:
            if not renamed.isdisjoint(link.ends[::2]) and self._stored.looks_like_ours(link):
                link.is_ours = True

    def _stranded_links(self) -> list[StoredLink]:
        """The user's relationships at nodes that go."""
        gone = self._gone_nodes.keys()
        return [link for link in self._stored.links if not link.is_ours and not gone.isdisjoint(link.ends[::2])]

    def _describe(self, node_id: int) -> str:
        node = self._stored.nodes[node_id]
        return f"the :{node.label} {node.properties['name']!r}"


def _row(table: dict[str, list[Any]], row: int) -> Row:
    values = {name: column[row] for name, column in table.items()}
    return {name: list(value) if isinstance(value, tuple) else value for name, value in values.items()}


def _differences(link: StoredLink, wanted: Row) -> int:
    return sum(link.properties.get(name) != value for name, value in wanted.items())


def _best_match(links: list[StoredLink], wanted: Row) -> StoredLink:
    return min(links, key=lambda link: (_differences(link, wanted), -len(link.properties)))


def _link_references(links: list[StoredLink]) -> dict[str, list[Any]]:
    return {"link": [link.id for link in links], "ends": [link.ends for link in links]}
