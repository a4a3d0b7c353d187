"""Cypher that the user wrote: plain queries, and those that return a graph to train on."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from neo4j import graph as cypher_types

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError
from kgembed.progress import note
from kgembed.provenance import Selection, SourceRecord

if TYPE_CHECKING:
    from kgembed.graph import Graph


def run(db: Connection, text: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
    if write:
        db.check_initialised()
    for what, records in (("source", catalogue.sources(db)), ("model", catalogue.models(db))):
        for name, record in records.items():
            if record["state"] != catalogue.COMPLETE:
                note(f"Warning: the {what} {name} is incomplete ({record['state']})")
    with db.session(write=write) as session:
        return [_plain(dict(row)) for row in session.run(text, dict(parameters))]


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


def export(db: Connection, text: str, *, label: str | None, key: str | None, lang: str) -> "Graph":
    """The graph of a read-only query's `head`, `tail` and optional `relation` and `weight` columns."""
    from kgembed.graph import Graph

    if (label is None) != (key is None):
        raise KgembedError("--label and --key go together: they say which nodes the query's values stand for")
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
    if weight is not None and not (isinstance(weight, int | float) and 0 <= weight < math.inf):
        raise KgembedError(f"the query returned the weight {weight!r}; weights are numbers of zero or more")
    name = relation.type if isinstance(relation, cypher_types.Relationship) else relation
    return str(head), "LINKED_TO" if name is None else str(name), str(tail), 1.0 if weight is None else weight
