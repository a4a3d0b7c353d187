"""A connection to Neo4j that runs our named queries and reports failures in one line."""

import os
import re
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable

from kgembed.db import queries
from kgembed.db.server import USERNAME, Server
from kgembed.errors import KgembedError
from kgembed.support.progress import Advance, note

FORMAT_VERSION = 1
BATCH_ROWS = 20_000
_BATCHES_AT_ONCE = 3

Row = dict[str, Any]
Identifiers = Mapping[str, str]


class Bulk(list[Any]):
    """A long parameter. The driver takes the `repr` of every parameter, even with logging off."""

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


def parallel_map[T](run_batch: Callable[[int], T], starts: Iterable[int]) -> Iterator[T]:
    """Results in order, of batches that lock no node in common. One is packed or read while the server runs another."""
    with ThreadPoolExecutor(_BATCHES_AT_ONCE) as pool:
        yield from pool.map(run_batch, starts)


class Connection:
    def __init__(self, uri: str, username: str, password: str, database: str | None, advice: str) -> None:
        if "@" in uri:
            raise KgembedError("NEO4J_URI must not hold a login; use NEO4J_USERNAME and NEO4J_PASSWORD")
        self.uri, self.username, self.database, self._advice = uri, username, database, advice
        try:
            self.driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(username, password),
                notifications_min_severity="OFF",
                telemetry_disabled=True,
                connection_timeout=10,
            )
        except (DriverError, ValueError) as error:
            raise KgembedError(f"NEO4J_URI is not an address such as bolt://localhost:7687: {uri}") from error
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self._writing = False

    @classmethod
    def to_private(cls, server: Server) -> Connection:
        """Connect to the private server, starting it and preparing its database on first use."""

        def attempt() -> Connection:
            advice = "run the command again to restart it"
            return cls(server.uri, USERNAME, server.password(), "neo4j", advice)

        def answers() -> bool:
            connection = attempt()
            try:
                connection.initialise()
            except KgembedError as error:
                if isinstance(error.__cause__, ServiceUnavailable | neo4j.exceptions.TransientError):
                    return False
                raise
            finally:
                connection.close()
            return True

        if server.process():
            connection = attempt()
            with suppress(KgembedError):  # still starting or stopping, which `start` sorts out
                if connection.format_version():
                    return connection
            connection.close()
        server.start(answers)
        return attempt()

    @classmethod
    def from_environment(cls) -> Connection:
        """Connect to the user's own server."""
        variables = os.environ
        return cls(
            variables["NEO4J_URI"],
            variables.get("NEO4J_USERNAME") or USERNAME,
            variables.get("NEO4J_PASSWORD", ""),
            variables.get("NEO4J_DATABASE") or None,
            "check NEO4J_URI and that the server runs",
        )

    def close(self) -> None:
        self.driver.close()

    @contextmanager
    def session(self, *, write: bool) -> Iterator[neo4j.Session]:
        mode = neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS
        try:
            with self.driver.session(
                database=self.database, default_access_mode=mode, bookmark_manager=self._bookmarks, fetch_size=-1
            ) as session:
                yield session
        except AuthError as error:
            where = "NEO4J_USERNAME and NEO4J_PASSWORD, or the private server's password file"
            raise KgembedError(f"Neo4j at {self.uri} refused the login of {self.username}; check {where}") from error
        except Neo4jError as error:
            if (error.code or "").endswith("AccessMode"):
                raise KgembedError("this query is run read-only; only `kgembed query --write` writes") from error
            raise KgembedError(f"Neo4j says: {(error.message or str(error)).splitlines()[0]}") from error
        except (DriverError, OSError) as error:
            raise KgembedError(f"no answer from Neo4j at {urlsplit(self.uri).netloc}; {self._advice}") from error

    def run(self, name: str, identifiers: Identifiers | None = None, /, **parameters: Any) -> list[Row]:
        """Run a query from `kgembed.cypher`. It may write only inside `writing()`."""
        parameters = {key: Bulk(value) if isinstance(value, list) else value for key, value in parameters.items()}
        with self.session(write=self._writing) as session:
            return [dict(record) for record in session.run(queries.text(name, **identifiers or {}), parameters)]

    def in_batches(
        self,
        name: str,
        table: Mapping[str, Sequence[Any]],
        identifiers: Identifiers | None = None,
        advance: Advance | None = None,
        /,
        **parameters: Any,
    ) -> dict[str, list[Any]]:
        """Run a query on each slice of the table's columns, and join the columns that it returns."""
        joined: dict[str, list[Any]] = {}
        size = len(next(iter(table.values()), ()))

        def run_batch(start: int) -> list[Row]:
            batch = {column: list(values[start : start + BATCH_ROWS]) for column, values in table.items()}
            rows = self.run(name, identifiers, **batch, **parameters)
            if advance:
                advance(min(BATCH_ROWS, size - start))
            return rows

        starts = range(0, max(size, 1), BATCH_ROWS) if table else ()
        for rows in map(run_batch, starts) if self._writing else parallel_map(run_batch, starts):
            for column, values in (item for row in rows for item in row.items()):
                joined.setdefault(column, []).extend(values)
        return joined

    @cached_property
    def version(self) -> tuple[int, int]:
        """The server's major and minor release, such as (5, 26) or (2026, 10)."""
        major, minor = re.findall(r"\d+", self.run("schema/version")[0]["version"])[:2]
        return int(major), int(minor)

    def format_version(self) -> int | None:
        """The version of what kgembed has stored here, or None before `initialise`."""
        version = next((int(row["format"]) for row in self.run("schema/format")), None)
        if version is not None and version > FORMAT_VERSION:
            raise KgembedError(f"this database has format {version}, from a newer kgembed; upgrade to open it")
        return version

    def initialise(self) -> None:
        """Allow kgembed to write to this database. Only nodes and constraints named Kgembed... are added."""
        if self.format_version() is None:
            with self.session(write=True) as session:
                for statement in queries.text("schema/initialise").split(";"):
                    session.run(statement, format=FORMAT_VERSION).consume()

    def check_initialised(self) -> None:
        if self.format_version() is None:
            raise KgembedError(f"kgembed writes nothing to {self.uri} until you run `kgembed db init` on it")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only kgembed that writes. The lock is an open transaction, so it ends with its holder."""
        if self._writing:
            yield
            return
        self.check_initialised()
        with self.session(write=True) as session:
            lock = session.begin_transaction(timeout=0)
            notice = threading.Timer(2, note, ["Waiting for another kgembed command to finish writing"])
            notice.start()
            try:
                lock.run(queries.text("schema/lock")).consume()
            finally:
                notice.cancel()
            self._writing = True
            try:
                yield
            finally:
                self._writing = False
                with suppress(DriverError, Neo4jError):  # a lost server has freed the lock already
                    lock.rollback()
