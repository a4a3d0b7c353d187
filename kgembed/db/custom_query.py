"""Cypher that the user wrote: plain queries, and those that return a graph to train on."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from neo4j import graph as cypher_types

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError
from kgembed.support.limits import MAX_AMOUNT
from kgembed.support.progress import note
from kgembed.support.provenance import Selection, SourceRecord

if TYPE_CHECKING:
    from kgembed.graph import Graph

# The labels and relationship types that a kind of source fills.
_LABELS = {
    "wordnet": ("Synset", "Lemma", "HAS_LEMMA", "IN_SYNSET"),
    "associations": ("ASSOCIATES",),
    "triples": ("Entity",),
}


def run(db: Connection, text: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
    if write:
        db.check_initialised()
    else:  # a write may be the user's repair
        _refuse_unfinished(db, f"{text} {dict(parameters)}")
    with db.session(write=write) as session:
        return [_plain(dict(row)) for row in session.run(text, dict(parameters))]


def _refuse_unfinished(db: Connection, query: str) -> None:
    """A query that names a half-written source or model gets no answer.

    Nor does one that uses such a source's labels, unless it names a whole source of that kind.
    """

    def uses(*names: str) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", query) for name in names)

    sources = catalogue.sources(db).values()
    for what, records in (("source", sources), ("model", catalogue.models(db).values())):
        for record in (record for record in records if record["state"] != catalogue.COMPLETE):
            name, kind = record["name"], record.get("kind")
            whole = [
                other["name"] for other in sources if other["kind"] == kind and other["state"] == catalogue.COMPLETE
            ]
            by_label = uses(*_LABELS.get(kind or "", ())) and not uses(*whole)
            if (by_label or uses(name, f"{name}_synset", f"{name}_uses")) and not uses("KgembedSource", "KgembedModel"):
                raise KgembedError(catalogue.unfinished(what, record))
            note(f"Warning: {catalogue.unfinished(what, record)}")


def _plain(value: Any) -> Any:
    """A value as JSON holds it: nodes and relationships become their properties, and paths lists of those."""
    if isinstance(value, cypher_types.Path):
        steps = [part for pair in zip(value.nodes, value.relationships, strict=False) for part in pair]
        return _plain([*steps, value.end_node])
    if isinstance(value, cypher_types.Relationship):
        return {"type": value.type, **_plain(dict(value))}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, str | int | float) else str(value)


def export(db: Connection, text: str, *, label: str | None, key: str | None, lang: str) -> Graph:
    """The graph of a read-only query's `head`, `tail` and optional `relation` and `weight` columns."""
    from kgembed.graph import Graph

    if (label is None) != (key is None):
        raise KgembedError("--label and --key go together: they say which nodes the query's values stand for")
    _refuse_unfinished(db, text)
    with db.session(write=False) as session:
        result = session.run(text)
        if not {"head", "tail"} <= set(result.keys()):
            raise KgembedError("the query must return head, relation and tail, and may return weight")
        rows = [_triple(row, key or "name") for row in result]
    graph = Graph.from_triples(rows)
    sources = [SourceRecord("cypher", "query", graph.checksum)]
    if label is None:
        found = db.run("export/find_words", names=graph.keys, lang=lang, model=None, sources=None)
        if len(found) == graph.size:
            graph = replace(graph, nodes=graph.nodes.assign(kind="word", lang=lang))
    # A query can read any source, so the model carries the terms of each one whose edges it may name.
    for source in catalogue.sources(db).values():
        if graph.kind == "word" and source["licence"]:
            sources.append(replace(catalogue.provenance(source), kind="query"))
    return replace(graph, sources=tuple(sources), selection=Selection(langs=(lang,), label=label, key=key))


def _triple(row: Mapping[str, Any], key: str) -> tuple[str, str, str, float]:
    head, tail = (end.get(key) if isinstance(end, cypher_types.Node) else end for end in (row["head"], row["tail"]))
    if not (isinstance(head, str | int) and isinstance(tail, str | int)):
        raise KgembedError("the query returned a head or tail that is not text or a whole number; filter nulls out")
    relation, weight = row.get("relation"), row.get("weight")
    if weight is not None and not (isinstance(weight, int | float) and 0 <= weight <= MAX_AMOUNT):
        raise KgembedError(f"the query returned the weight {weight!r}; weights are numbers from 0 to {MAX_AMOUNT:.0e}")
    name = relation.type if isinstance(relation, cypher_types.Relationship) else relation
    return str(head), "LINKED_TO" if name is None else str(name), str(tail), 1.0 if weight is None else weight
