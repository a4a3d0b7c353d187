"""A connection to Neo4j that runs our named queries and reports failures in one line."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from kgembed.db import batches, failures, queries
from kgembed.db.server import USERNAME
from kgembed.db.write_lock import WriteLock
from kgembed.errors import KgembedError, for_caller
from kgembed.support.progress import Advance

FORMAT_VERSION = 1
BATCH_ROWS = 20_000
_RETRY_SECONDS = 30.0
_FIRST_RETRY_SECONDS = 0.5

Row = dict[str, Any]
Identifiers = Mapping[str, str]
Table = Mapping[str, Sequence[Any]]


class Statement(NamedTuple):
    """A query's name, the identifiers that fill its placeholders, and its parameters."""

    name: str
    identifiers: Identifiers | None
    parameters: Row


class Bulk(list[Any]):
    """A long parameter. The driver takes the `repr` of every parameter, even with logging off."""

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


class Connection:
    """Runs the queries of `kgembed.cypher`, trying again after a dropped connection or a deadlock.

    Threads may share it. Its methods take a query's name, the identifiers that fill the query's `{{placeholders}}`,
    and its parameters; they raise `KgembedError` for whatever goes wrong on the server or on the way there.
    """

    def __init__(self, uri: str, username: str, password: str, database: str | None, *, private: bool = False) -> None:
        if "@" in uri:
            raise KgembedError("NEO4J_URI must not hold a login; use NEO4J_USERNAME and NEO4J_PASSWORD")
        self.uri, self.username, self.database, self.is_private = uri, username, database, private
        self._password = password
        self._driver: neo4j.Driver | None = None
        self._opening = threading.Lock()
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._has_answered = False
        self._writing_thread = threading.RLock()
        self._lock: WriteLock | None = None

    @classmethod
    def from_environment(cls) -> Connection:
        """Connect to the user's own server, which the NEO4J_ variables name."""
        variables = os.environ
        return cls(
            variables["NEO4J_URI"],
            variables.get("NEO4J_USERNAME") or USERNAME,
            variables.get("NEO4J_PASSWORD", ""),
            variables.get("NEO4J_DATABASE") or None,
        )

    @property
    def driver(self) -> neo4j.Driver:
        """Neo4j's driver, which is opened on first use."""
        with self._opening:
            self._driver = self._driver or self._open_driver()
            return self._driver

    def close(self) -> None:
        """Close the connection. The server keeps running."""
        with self._opening:
            if self._driver:
                self._driver.close()
            self._driver, self._bookmarks = None, neo4j.GraphDatabase.bookmark_manager()

    @contextmanager
    def session(self, *, write: bool) -> Iterator[neo4j.Session]:
        """Yield a session of the driver, whose errors become ours. Nothing in it is tried again."""
        with self._reporting(), self._open_session(write=write) as session:
            yield session

    def retried[T](self, work: Callable[[neo4j.Session], T], *, write: bool = False) -> T:
        """Return what `work` makes of a session. It may be called more than once, so it must be safe to repeat."""

        def attempt() -> T:
            with self._open_session(write=write) as session:
                return work(session)

        return self._retried(attempt)

    def run(self, name: str, identifiers: Identifiers | None = None, /, **parameters: Any) -> list[Row]:
        """Return the rows of a query that reads or, inside `writing()`, makes or drops an index."""
        lock = self._lock
        is_writer = lock is not None and lock.thread is threading.current_thread()
        if lock and is_writer:
            self._retried(lock.check)
        return self.retried(lambda session: _rows(session, name, identifiers, parameters), write=is_writer)

    def in_batches(
        self,
        name: str,
        table: Table,
        identifiers: Identifiers | None = None,
        advance: Advance | None = None,
        /,
        **parameters: Any,
    ) -> dict[str, list[Any]]:
        """Run a query that reads on each slice of the table's columns, and join the lists that it returns."""
        return _sliced(lambda batch: self.run(name, identifiers, **batch, **parameters), table, advance, parallel=True)

    def in_parts(self, name: str, identifiers: Identifiers | None = None, /, **parameters: Any) -> dict[str, list[Any]]:
        """Return the lists that a scan collects, in parts if the server lacks the memory for all of them at once.

        The query must keep to the nodes or relationships `WHERE id(n) % $parts = $part`.
        """
        return batches.joined_columns(
            batches.in_parts(lambda part, parts: self.run(name, identifiers, part=part, parts=parts, **parameters))
        )

    def write(self, name: str, identifiers: Identifiers | None = None, /, **parameters: Any) -> list[Row]:
        """Commit a query exactly once, inside `writing()`, and return its rows.

        Neo4j reuses the ids of deleted nodes. So a query that finds nodes by id checks their keys too, and returns
        the number that it did not find as `missed`. If there are any, nothing is committed.
        """
        return self.write_together(lambda: [Statement(name, identifiers, parameters)])

    def write_together(self, statements: Callable[[], Iterable[Statement]]) -> list[Row]:
        """Do as `write` does with several queries in one transaction, and return the last one's rows."""

        def work(transaction: neo4j.Transaction) -> list[Row]:
            rows: list[Row] = []
            for statement in statements():
                rows = _rows(transaction, *statement)
                if rows and rows[0].pop("missed", 0):
                    raise KgembedError("someone deleted or changed nodes while kgembed was writing to them; try again")
            return rows

        assert self._lock, "writes need the lock"
        with self._lock.exactly_once(work) as attempt:
            return self._retried(attempt)

    def write_batches(
        self,
        name: str,
        table: Table,
        identifiers: Identifiers | None = None,
        advance: Advance | None = None,
        /,
        **parameters: Any,
    ) -> dict[str, list[Any]]:
        """Do as `write` does with each slice of the table's columns in turn, and join the lists that it returns."""
        if not any(table.values()):
            return {}
        return _sliced(lambda batch: self.write(name, identifiers, **batch, **parameters), table, advance)

    @cached_property
    def version(self) -> tuple[int, int]:
        """The server's major and minor release, such as (5, 26) or (2026, 10)."""
        major, minor = re.findall(r"\d+", self.run("schema/version")[0]["version"])[:2]
        return int(major), int(minor)

    def format_version(self) -> int | None:
        """Return the version of what kgembed has stored here, or None before `initialise`."""
        version = next((int(row["format"]) for row in self.run("schema/format")), None)
        if version is not None and version > FORMAT_VERSION:
            raise KgembedError(f"this database has format {version}, from a newer kgembed; upgrade to open it")
        return version

    def initialise(self) -> None:
        """Allow kgembed to write to this database. Only nodes and constraints named Kgembed... are added."""

        def work(session: neo4j.Session) -> None:
            for statement in queries.text("schema/initialise").split(";"):
                session.run(statement, format=FORMAT_VERSION).consume()

        if self.format_version() is None:
            self.retried(work, write=True)

    def check_initialised(self) -> None:
        """Raise `KgembedError` unless the user has allowed kgembed to write here."""
        if self.format_version() is None:
            init = for_caller("`kgembed db init`", "`db.init()`")
            raise KgembedError(f"kgembed writes nothing to {self.uri} until you run {init} on it")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only thread of any kgembed that writes to this database. Such blocks may be nested."""
        with self._writing_thread:
            if self._lock:
                yield
                return
            self.check_initialised()
            lock = WriteLock(lambda: self._open_session(write=True))
            try:
                self._retried(lock.acquire)
                self._lock = lock
                yield
            finally:
                self._lock = None
                lock.release()

    def _open_driver(self) -> neo4j.Driver:
        try:
            return neo4j.GraphDatabase.driver(
                self.uri,
                auth=(self.username, self._password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
            )
        except (DriverError, ValueError) as error:
            raise KgembedError(f"NEO4J_URI is not an address such as bolt://localhost:7687: {self.uri}") from error

    def _open_session(self, *, write: bool) -> neo4j.Session:
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        return self.driver.session(
            database=self.database, default_access_mode=mode, bookmark_manager=self._bookmarks, fetch_size=-1
        )

    def _retried[T](self, attempt: Callable[[], T]) -> T:
        with self._reporting():
            result = failures.retried(attempt, self._patience)
        self._has_answered = True
        return result

    def _patience(self, error: Exception) -> float:
        if self.is_private and (failures.is_dropped_connection(error) or not self._has_answered):
            return 0  # it has stopped or is starting, and `PrivateConnection` sees to both
        return _RETRY_SECONDS if self._has_answered else _FIRST_RETRY_SECONDS

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except AuthError as error:
            where = "its password file" if self.is_private else "NEO4J_USERNAME and NEO4J_PASSWORD"
            raise KgembedError(f"Neo4j at {self.uri} refused the login of {self.username}; check {where}") from error
        except Neo4jError as error:
            if (error.code or "").endswith("AccessMode"):
                writer = for_caller("`kgembed query --write`", "`db.query(..., write=True)`")
                raise KgembedError(f"this query is run read-only; only {writer} writes") from error
            kind = failures.TransactionTooLargeError if failures.is_too_large(error) else KgembedError
            raise kind(f"Neo4j says: {(error.message or str(error)).splitlines()[0]}") from error
        except (DriverError, OSError) as error:
            restart = for_caller("run the command again to restart it", "call `kgembed.connect()` to restart it")
            advice = restart if self.is_private else "check NEO4J_URI and that the server runs"
            raise KgembedError(f"no answer from Neo4j at {urlsplit(self.uri).netloc}; {advice}") from error


def _rows(
    runner: neo4j.Session | neo4j.Transaction, name: str, identifiers: Identifiers | None, parameters: Row
) -> list[Row]:
    parameters = {key: Bulk(value) if isinstance(value, list) else value for key, value in parameters.items()}
    return [dict(record) for record in runner.run(queries.text(name, **identifiers or {}), parameters)]


def _sliced(
    run_batch: Callable[[Row], list[Row]], table: Table, advance: Advance | None, *, parallel: bool = False
) -> dict[str, list[Any]]:
    def run_slice(rows: slice) -> list[Row]:
        result = run_batch({column: list(values[rows]) for column, values in table.items()})
        if advance:
            advance(rows.stop - rows.start)
        return result

    if not table:
        return {}
    size = len(next(iter(table.values())))
    return batches.joined_columns(batches.in_slices(run_slice, size, BATCH_ROWS, parallel=parallel))
