"""Finding out, before long work starts, whether the server will let it finish.

Only some editions of Neo4j can list a user's privileges. So each kind of change is tried, and rolled back.
"""

from collections.abc import Iterable

import neo4j
from neo4j.exceptions import Neo4jError

from kgembed.db import failures, queries
from kgembed.db.connection import Connection
from kgembed.errors import KgembedError


def check_loading(db: Connection, labels: Iterable[str]) -> None:
    """Raise `KgembedError` unless the user may make, link, index and delete nodes with these labels."""
    for label in labels:
        _try(db, f"make and delete :{label} nodes and their relationships", "schema/probe_nodes", label=label)
    _check_indexes(db)


def check_vectors(db: Connection, labels: Iterable[str], property: str) -> None:
    """Raise `KgembedError` unless the user may record a model, and write and index its vectors on these labels."""
    _try(db, "make and delete :KgembedModel nodes", "schema/probe_nodes", label="KgembedModel")
    for label in labels:
        _try(db, f"set the property {property} of :{label} nodes", "schema/probe_vector", label=label, name=property)
    _check_indexes(db)


def _check_indexes(db: Connection) -> None:
    names = {"index": "kgembed_probe", "label": "KgembedProbe", "property": "name"}
    _try(db, "list indexes", "schema/indexes")
    _try(db, "make and drop indexes", "schema/index", "write_back/drop_index", **names)


def _try(db: Connection, action: str, *names: str, **identifiers: str) -> None:
    def work(session: neo4j.Session) -> None:
        try:
            transaction = session.begin_transaction()
            for name in names:
                transaction.run(queries.text(name, **identifiers), dict(identifiers)).consume()
            transaction.rollback()
        except Neo4jError as error:
            if failures.is_passing(error):
                raise
            reason = (error.message or str(error)).splitlines()[0]
            raise KgembedError(
                f"{db.username} cannot {action} at {db.uri}, so nothing was started; "
                f"use a login and a database that allow it (Neo4j says: {reason})"
            ) from error

    if not db.is_private:
        db.retried(work, write=True)
