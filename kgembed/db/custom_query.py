"""Running Cypher that the user wrote. A query that is meant to read changes nothing, and sees nothing half-written."""

import re
from collections.abc import Mapping
from typing import Any

from neo4j import graph as cypher_types

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.plans import Plan, plan_of, statement
from kgembed.db.query_sources import may_read_source, mentions, mentions_model
from kgembed.errors import KgembedError, for_caller
from kgembed.support.progress import note

# Neo4j gives all of its server-level procedures one type. These only report.
_REPORTING_PROCEDURES = {
    "dbms.components",
    "dbms.info",
    "dbms.listCapabilities",
    "dbms.listConfig",
    "dbms.listConnections",
    "dbms.queryJmx",
    "dbms.routing.getRoutingTable",
    "dbms.showCurrentUser",
    "tx.getMetaData",
}
_WRITING_OPERATOR = re.compile(r"Create|Merge|Set|Remove|Delete|Foreach|Drop|Terminate|Transaction(Apply|Foreach)")

type _Records = dict[tuple[str, str], Row]  # by "source" or "model", and name


def run(db: Connection, query: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
    """Return a query's rows, with values that JSON can hold.

    Raises:
        KgembedError: Without `write`, as `read_only_plan` and `read` do.
    """
    if write:  # half-written data is no obstacle, since this may be the user's repair
        db.check_initialised()
        rows = _rows(db, query, parameters, write=True)
    else:
        rows = read(db, query, parameters, read_only_plan(db, query, parameters))
    return [_plain(row) for row in rows]


def read_only_plan(db: Connection, query: str, parameters: Mapping[str, Any]) -> Plan:
    """Return the plan of a query that changes nothing.

    A session's read mode is not enough: it chooses a cluster's member, and lets administration through.

    Raises:
        KgembedError: If the query could change data, the schema, or the server's state.
    """
    plan = plan_of(db, query, parameters)
    if not _only_reads(query, plan):
        way_out = for_caller("`kgembed query --write`", "`db.query(..., write=True)`")
        raise KgembedError(f"this query is run read-only, but could change the database or server; use {way_out}")
    return plan


def read(db: Connection, query: str, parameters: Mapping[str, Any], plan: Plan) -> list[Row]:
    """Return the rows of a query whose plan `read_only_plan` has passed, in the driver's types.

    Raises:
        KgembedError: If the query can read a source or model that is unfinished, or that changed while it ran.
    """
    text = f"{query} {dict(parameters)}"
    before = _records(db)
    whole = {key: record for key, record in before.items() if record["state"] == catalogue.COMPLETE}
    for (what, name), record in before.items():
        if (what, name) not in whole:
            if _may_read(text, plan, what, record, whole):
                raise KgembedError(catalogue.unfinished(what, record))
            note(f"Warning: {catalogue.unfinished(what, record)}")

    rows = _rows(db, query, parameters, write=False)

    after = _records(db)
    unchanged = {key: record for key, record in whole.items() if _version(record) == _version(after.get(key))}
    for (what, name), record in (*before.items(), *after.items()):
        if (what, name) not in unchanged and _may_read(text, plan, what, record, unchanged):
            raise KgembedError(f"the {what} {name} changed while the query ran; run it again")
    return rows


def _version(record: Row | None) -> tuple[Any, ...]:
    """A value that differs once a source has been written to, or a model has been written anew."""
    if record is None:
        return ()
    return catalogue.space_of(record) if "stamp" in record else (record["state"], record.get("written"))


def _only_reads(query: str, plan: Plan) -> bool:
    operators = plan.operators()
    if plan.type == "r":
        return not any(operator.name == "TerminateTransactions" for operator in operators)
    if plan.type != "s":
        return False
    procedures = {operator.details.partition("(")[0] for operator in operators if operator.name == "ProcedureCall"}
    if procedures:
        writes = any(_WRITING_OPERATOR.search(operator.name) for operator in operators)
        return not writes and procedures <= _REPORTING_PROCEDURES
    return re.match(r"(?i)(USE\s+system\s+)?SHOW\s", statement(query)) is not None


def _rows(db: Connection, query: str, parameters: Mapping[str, Any], *, write: bool) -> list[Row]:
    with db.session(write=write) as session:
        return [dict(row) for row in session.run(query, dict(parameters))]


def _records(db: Connection) -> _Records:
    sources = {("source", name): record for name, record in catalogue.sources(db).items()}
    return sources | {("model", name): record for name, record in catalogue.models(db).items()}


def _may_read(text: str, plan: Plan, what: str, record: Row, whole: _Records) -> bool:
    """Whether a query can see a record's data. `whole` holds the sources and models that it may safely keep to."""
    asks_for_records = mentions(text, "KgembedSource", "KgembedModel")
    if what == "model":
        named_models = [
            name for (kind, name), other in whole.items() if kind == "model" and mentions_model(text, other)
        ]
        follows_lists = not record.get("labels") and any("NEAR" in pattern.types for pattern in plan.relationships())
        return (mentions_model(text, record) and not asks_for_records) or (follows_lists and not named_models)
    if mentions(text, record["name"]) and not asks_for_records:
        return True
    named = [other for (_, name), other in whole.items() if mentions(text, name)]
    if any(other.get("kind") == record["kind"] for other in named):
        return False
    # The words that a whole source or model uses stay, whatever else is loaded or removed.
    return may_read_source(plan, record, through_words=not named)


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
