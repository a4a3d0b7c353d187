"""The graph that a user's own query returns."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from neo4j.graph import Node, Relationship

from kgembed.db import custom_query
from kgembed.db.connection import Connection, Row
from kgembed.db.query_keys import check_keys
from kgembed.db.query_sources import sources_read
from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.labels import WORD
from kgembed.support.limits import MAX_AMOUNT
from kgembed.support.progress import progress
from kgembed.support.provenance import Selection, SourceRecord

_COLUMNS = ("head", "relation", "tail", "weight")


def export(db: Connection, query: str, *, label: str | None, key: str | None, lang: str) -> Graph:
    """Return the graph of a read-only query's columns `head` and `tail`, and optionally `relation` and `weight`.

    The arguments are those of `Database.export_cypher`. The graph carries the licences of the sources that were read.

    Raises:
        KgembedError: If the query writes or has other columns, or if a value is unusable or stands for two nodes.
    """
    if (label is None) != (key is None):
        raise KgembedError(
            f"{option('label')} and {option('key')} go together: they say which nodes the query's values stand for"
        )
    with progress("Running the query"):
        plan = custom_query.read_only_plan(db, query, {})
        _check_columns(plan.columns)
        rows = custom_query.read(db, query, {}, plan)
        if not rows:
            raise KgembedError("the query returned no rows")
        triples = [_triple(row, key or "name") for row in rows]
        check_keys(db, plan, rows, label, key or "name")
        graph = Graph.from_triples(triples)
        if label is None and _are_words(db, graph.keys, lang):
            graph = replace(graph, nodes=graph.nodes.assign(label=WORD, lang=lang))
        sources = (SourceRecord("cypher", "query", graph.checksum), *sources_read(db, query, plan))
    return replace(graph, sources=sources, selection=Selection(langs=(lang,), label=label, key=key, query=query))


def _check_columns(columns: Sequence[str]) -> None:
    rule = "the query must return head, relation and tail, and may return weight"
    if not {"head", "tail"} <= set(columns):
        raise KgembedError(f"{rule}; name its columns with AS")
    for column in columns:
        if column not in _COLUMNS:
            similar = get_close_matches(column.lower(), _COLUMNS, n=1)
            way_out = f"did you mean {similar[0]}?" if similar else "leave that column out"
            raise KgembedError(f"{rule}, but it also returns {column!r}; {way_out}")


def _triple(row: Row, key: str) -> tuple[str, str, str, float]:
    relation, weight = row.get("relation"), row.get("weight")
    if isinstance(relation, Relationship):
        relation = relation.type
    if weight is not None and not (isinstance(weight, int | float) and 0 <= weight <= MAX_AMOUNT):
        raise KgembedError(f"the query returned the weight {weight!r}; weights are numbers from 0 to {MAX_AMOUNT:.0e}")
    name = "LINKED_TO" if relation is None else str(relation)
    return _key(row["head"], key), name, _key(row["tail"], key), 1.0 if weight is None else float(weight)


def _key(end: object, key: str) -> str:
    if isinstance(end, Node):
        if key not in end:
            raise KgembedError(f"the query returned a node with no {key}; return the property that identifies it")
        end = end[key]
    if not isinstance(end, str | int):
        raise KgembedError("the query returned a head or tail that is not text or a whole number; filter nulls out")
    return str(end)


def _are_words(db: Connection, keys: list[str], lang: str) -> bool:
    return len(db.run("lookup/find_words", names=keys, lang=lang, model=None, sources=None)) == len(keys)
