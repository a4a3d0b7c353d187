"""What a model was trained on, and how to export that graph again."""

import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.scope import Scope
from kgembed.errors import KgembedError
from kgembed.support.provenance import Selection, SourceRecord, checksum_of

if TYPE_CHECKING:
    from kgembed.graph import Graph

LOADED_KINDS = ("wordnet", "translation", "associations", "triples")

# The modules that need numpy are imported where they are used, because `explain` mostly does without them.


@dataclass(frozen=True)
class Origin:
    """A model's sources and selection, and the checksum of its graph, which models of release 0.2.0 lack."""

    sources: tuple[SourceRecord, ...]
    selection: Selection
    graph_checksum: str

    @classmethod
    def of(cls, db: Connection, model: Row) -> Origin:
        """Return the origin in a model's record, or else in its saved file, or else what the sources' names imply."""
        record = json.loads(model["origin"]) if model.get("origin") else saved_record(model)
        if record:
            sources = tuple(SourceRecord(**source) for source in record["sources"])
            return cls(sources, Selection.from_record(record["selection"]), record.get("graph_checksum", ""))
        names, loaded = model.get("sources", []), catalogue.sources(db)
        if names[:1] == ["cypher"] and "cypher" not in loaded:
            sources = (SourceRecord("cypher", "query", ""),)
        else:
            sources = tuple(catalogue.provenance(loaded[name]) for name in names if name in loaded)
        return cls(sources, Selection(tuple(model.get("langs", ("en",)))), "")

    @property
    def is_query(self) -> bool:
        """Whether the graph came from the user's own query or labels."""
        return any(source.kind == "query" for source in self.sources)

    @property
    def is_export(self) -> bool:
        """Whether the graph came from loaded sources."""
        return bool(self.sources) and all(source.kind in LOADED_KINDS for source in self.sources)

    @property
    def request(self) -> str:
        """A key that is the same for origins whose `export` asks the database for the same thing."""
        selection = asdict(self.selection) | {"cut_triples": None}
        return checksum_of([[source.name for source in self.sources], selection])

    def export(self, db: Connection) -> Graph:
        """Return the graph that these sources and this selection give now.

        Raises:
            KgembedError: If a source is gone, or the query fails or was not recorded.
        """
        from kgembed.db import export, projection, query_graph

        selection = self.selection
        if selection.query:
            return query_graph.repeat(db, selection)
        if selection.labels:
            return projection.export(db, selection)
        if not self.is_export:
            raise KgembedError("the model does not record how its graph was selected; train it again")
        return export.export(db, Scope.repeating(db, self.sources, selection))


def saved_record(model: Row) -> dict[str, Any] | None:
    """Return the record in a model's saved file, if this home has a sound one of the same data and settings."""
    from kgembed import store

    if model["name"] not in store.saved_names():
        return None
    try:
        record = store.read_record(model["name"])
    except KgembedError:
        return None
    return record if record["fingerprint"] == model.get("fingerprint") else None
