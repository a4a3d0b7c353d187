"""The graph that a user's own query returns."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import chain
from operator import itemgetter

from neo4j.graph import Node, Relationship

from kgembed.db import custom_query
from kgembed.db.connection import Connection, Row
from kgembed.db.plans import Plan
from kgembed.db.projection import check_distinct, described
from kgembed.db.projection_choice import ProjectionOptions, choose, unique_properties
from kgembed.db.query_keys import check_keys
from kgembed.db.query_sources import sources_read
from kgembed.db.spelling import listed
from kgembed.errors import KgembedError, option
from kgembed.graph import Graph
from kgembed.labels import WORD
from kgembed.numerics.edges import Edges
from kgembed.support.limits import MAX_AMOUNT
from kgembed.support.progress import progress
from kgembed.support.provenance import Selection, SourceRecord
from kgembed.triples import DEFAULT_RELATION

_COLUMNS = ("head", "relation", "tail", "weight")


def export(db: Connection, query: str, options: ProjectionOptions, lang: str) -> Graph:
    """Return the graph of a read-only query's columns `head` and `tail`, and optionally `relation` and `weight`.

    The arguments are those of `Database.export_cypher`. The graph carries the licences of the sources that were read.

    Raises:
        KgembedError: If the query writes or has other columns, or if a value is unusable or stands for two nodes.
    """
    plan, rows = _run(db, query)
    labels, keys = listed(options.get("label")), listed(options.get("key"))
    is_described = bool(options.get("text") or options.get("features"))
    if nodes := _returned_nodes(rows):
        is_plain = len(labels) == len(keys) == 1 and "." not in keys[0] and not is_described
        labels = labels or _labels_with_keys(db, nodes, keys)
        if labels and not is_plain:
            selection = choose(db, options | {"label": labels})
            return _finished(db, plan, _graph_of_nodes(rows, nodes, replace(selection, query=query)))
    if len(labels) > 1 or is_described:
        raise KgembedError("for several labels, text or features, the query must return nodes that have keys")
    if keys and not labels:
        raise KgembedError(f"{option('key')} needs {option('label')}, which says what nodes the query's values name")
    label, key = (labels[0], (choose(db, options).keys or ())[0]) if labels else (None, None)
    return _graph_of_values(db, plan, rows, Selection(langs=(lang,), label=label, key=key, query=query))


def repeat(db: Connection, selection: Selection) -> Graph:
    """Return the graph that an earlier export's query gives now. The errors are those of `export`."""
    plan, rows = _run(db, selection.query or "")
    if selection.labels:
        return _finished(db, plan, _graph_of_nodes(rows, _returned_nodes(rows), selection))
    return _graph_of_values(db, plan, rows, replace(selection, cut_triples=None))


def _run(db: Connection, query: str) -> tuple[Plan, list[Row]]:
    with progress("Running the query"):
        plan = custom_query.read_only_plan(db, query, {})
        _check_columns(plan.columns)
        rows = custom_query.read(db, query, {}, plan)
    if not rows:
        raise KgembedError("the query returned no rows")
    return plan, rows


def _finished(db: Connection, plan: Plan, graph: Graph) -> Graph:
    read = sources_read(db, graph.selection.query or "", plan)
    return replace(graph, sources=(SourceRecord("cypher", "query", graph.checksum), *read))


def _graph_of_values(db: Connection, plan: Plan, rows: list[Row], selection: Selection) -> Graph:
    key, lang = selection.key or "name", selection.langs[0]
    triples = [(_key(row["head"], key), _relation(row), _key(row["tail"], key), _weight(row)) for row in rows]
    check_keys(db, plan, rows, selection.label, key)
    graph = Graph.from_triples(triples)
    if selection.label is None and _are_words(db, graph.keys, lang):
        graph = replace(graph, nodes=graph.nodes.assign(label=WORD, lang=lang))
    return _finished(db, plan, replace(graph, selection=selection))


def _returned_nodes(rows: list[Row]) -> set[Node]:
    """The heads and tails, if they are all nodes."""
    ends = [row[column] for row in rows for column in ("head", "tail")]
    return set(ends) if all(isinstance(end, Node) for end in ends) else set()


def _labels_with_keys(db: Connection, nodes: set[Node], keys: list[str]) -> list[str]:
    """Labels that cover the nodes and have a known key. Without any, the nodes go by their `name`."""
    known = {*unique_properties(db), *(key.partition(".")[0] for key in keys if "." in key)}
    has_common_key = any("." not in key for key in keys)
    chosen = set()
    for labels in {node.labels for node in nodes}:
        with_key = labels & known or (labels if has_common_key else frozenset())
        if not with_key:
            return []
        chosen.add(min(with_key))
    return sorted(chosen)


def _graph_of_nodes(rows: list[Row], nodes: set[Node], selection: Selection) -> Graph:
    if not nodes:
        raise KgembedError("the query returned a head or tail that is not a node; filter nulls out")
    key_of = dict(zip(selection.labels or (), selection.keys or (), strict=True))
    members: dict[str, list[tuple[str, Node]]] = {label: [] for label in key_of}
    for node in nodes:
        label = next((label for label in key_of if label in node.labels), None)
        if label is None:
            found = "".join(f":{name}" for name in sorted(node.labels)) or "unlabelled"
            raise KgembedError(f"the query returned a {found} node; add its label to {option('label')}")
        members[label].append((_key(node, key_of[label]), node))
    members = {label: sorted(found, key=itemgetter(0)) for label, found in members.items() if found}
    keys = {label: [key for key, _ in found] for label, found in members.items()}
    for label, own in keys.items():
        check_distinct(label, key_of[label], own)
    row_of = {node: row for row, (_, node) in enumerate(chain.from_iterable(members.values()))}
    heads, tails = ([row_of[row[column]] for row in rows] for column in ("head", "tail"))
    edges = Edges.named(heads, list(map(_relation, rows)), tails, list(map(_weight, rows))).merged()
    return described(selection, keys, edges, lambda label, name: [node.get(name) for _, node in members[label]])


def _check_columns(columns: Sequence[str]) -> None:
    rule = "the query must return head, relation and tail, and may return weight"
    if not {"head", "tail"} <= set(columns):
        raise KgembedError(f"{rule}; name its columns with AS")
    for column in columns:
        if column not in _COLUMNS:
            similar = get_close_matches(column.lower(), _COLUMNS, n=1)
            way_out = f"did you mean {similar[0]}?" if similar else "leave that column out"
            raise KgembedError(f"{rule}, but it also returns {column!r}; {way_out}")


def _relation(row: Row) -> str:
    relation = row.get("relation")
    if isinstance(relation, Relationship):
        return relation.type
    return DEFAULT_RELATION if relation is None else str(relation)


def _weight(row: Row) -> float:
    weight = row.get("weight")
    if weight is not None and not (isinstance(weight, int | float) and 0 <= weight <= MAX_AMOUNT):
        raise KgembedError(f"the query returned the weight {weight!r}; weights are numbers from 0 to {MAX_AMOUNT:.0e}")
    return 1.0 if weight is None else float(weight)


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
