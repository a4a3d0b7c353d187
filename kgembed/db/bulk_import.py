"""Loading a large source into an empty private database with Neo4j's own importer.

The importer writes the database's files directly, several times as fast as Cypher can, but the server must stop for it.
It works on a new data folder, which takes the old one's place only when it is whole.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from kgembed.db.connection import Connection, Row
from kgembed.db.private_connection import PrivateConnection
from kgembed.db.server import DATABASE, Server, processes
from kgembed.db.server.java import find_java
from kgembed.db.source_layout import Layout
from kgembed.errors import KgembedError
from kgembed.support.progress import progress

# Below these, Cypher is as quick. A home that has a database already needs its server restarted as well.
FEWEST_LINKS, FEWEST_LINKS_FOR_A_RESTART = 400_000, 1_500_000
_LIST_SEPARATOR = "\x1f"
_TYPES = {pa.string(): "string", pa.int64(): "long", pa.float64(): "double", pa.bool_(): "boolean"}
# The importer is over before Java's optimising compiler could pay for itself, unless there are many millions of rows.
_SHORT_RUN = ("-XX:TieredStopAtLevel=1",)
_LONG_RUN_LINKS = 3_000_000


class _UnsuitableError(Exception):
    """A value that the importer's CSV would not carry unchanged."""


def load_if_empty(db: PrivateConnection, layout: Layout, record: Row) -> bool:
    """Import a source if that is quicker than Cypher and the database holds nothing, and return whether it did.

    The server is left stopped, and the layout knows the id of each node.

    Args:
        db: The private database. It is not opened in a home that has none yet.
        layout: The source's nodes and relationships.
        record: The properties of the source's record, which is imported with them.

    Raises:
        KgembedError: The importer failed. The database is then as empty as before.
    """
    server, links = db.server, sum(len(links.head) for links in layout.links)
    is_new_home = not server.data.has_databases()
    if links < (FEWEST_LINKS if is_new_home else FEWEST_LINKS_FOR_A_RESTART) or not (is_new_home or _is_empty(db)):
        return False
    with server.locked():
        commits = _log_sizes(server)
        is_still_empty = not server.data.has_databases() if is_new_home else _is_empty(db)
        if not is_still_empty:
            return False
        try:
            tables = list(_tables(layout, record))
        except _UnsuitableError:
            return False
        with progress(f"Importing {record['name']}"):
            db.close()
            server.halt()
            if _log_sizes(server) != commits:  # another client wrote at the last moment
                return False
            server.set_up()
            try:
                _import(server, tables, _SHORT_RUN if links < _LONG_RUN_LINKS else ())
                server.data.copy_to_staging(without_database=DATABASE)
            except BaseException:
                server.halt()
                server.data.tidy()
                raise
            server.data.adopt_staging()
    _mark_present(layout)
    return True


def restore_empty_lists(db: Connection, layout: Layout) -> None:
    """Set the properties that hold an empty list, such as most synsets' `examples`. The importer drops those."""
    for nodes in layout.owned.values():
        for property, values in nodes.table.items():
            if rows := [row for row, value in enumerate(values) if value in ((), [])]:
                names = {"label": nodes.label, "key": nodes.key, "property": property}
                db.write_batches("ingest/empty_lists", nodes.references("node", rows), names)


def _is_empty(db: Connection) -> bool:
    """Whether there is no node, index or constraint but those that kgembed makes again."""
    if db.run("ingest/node_count")[0]["nodes"] > 1 or db.run("ingest/other_constraints"):
        return False
    return all(not index["properties"] or index["name"].startswith("kgembed_") for index in db.run("schema/indexes"))


def _log_sizes(server: Server) -> dict[str, int]:
    """Every commit makes the transaction log longer."""
    logs = (server.data.current / "transactions" / DATABASE).glob("neostore.transaction.db.*")
    return {log.name: log.stat().st_size for log in logs}


def _first_ids(layout: Layout) -> dict[str, int]:
    """The id of each label's first node. The source's record has the id 0."""
    first_ids, next_id = {}, 1
    for nodes in (layout.words, *layout.owned.values()):
        first_ids[nodes.label] = next_id
        next_id += len(nodes.ids)
    return first_ids


def _tables(layout: Layout, record: Row) -> Iterator[tuple[str, pa.Table]]:
    """Each table for the importer, after the start of the option that names its file."""
    first_ids, name = _first_ids(layout), record["name"]
    yield "--nodes=KgembedSource=", _table({":ID": [0]}, {key: [value] for key, value in record.items()})
    for nodes in (layout.words, *layout.owned.values()):
        if count := len(nodes.ids):
            mark = {"kgembed": [True] * count} if nodes is layout.words else {"source": [name] * count}
            ids = {":ID": first_ids[nodes.label] + np.arange(count)}
            yield f"--nodes={nodes.label}=", _table(ids, nodes.table | mark)
    for links in layout.links:
        ends = {
            ":START_ID": first_ids[links.heads.label] + np.array(links.head),
            ":END_ID": first_ids[links.tails.label] + np.array(links.tail),
            ":TYPE": _checked(pa.array(links.types)),
        }
        mark = {"source": [name] * len(links.head)} if links in layout.associations else {}
        yield "--relationships=", _table(ends, links.properties | mark)


def _table(fields: Mapping[str, Any], properties: Mapping[str, Sequence[Any]]) -> pa.Table:
    columns = dict(fields)
    for name, values in properties.items():
        try:
            column = pa.array(values)
        except (pa.ArrowException, OverflowError) as error:
            raise _UnsuitableError from error
        if pa.types.is_list(column.type):
            if pa.types.is_floating(column.type.value_type):
                raise _UnsuitableError
            texts = column.cast(pa.list_(pa.string()))
            if pc.any(pc.equal(_checked(texts.flatten()), "")).as_py():
                raise _UnsuitableError
            columns[f"{name}:string[]"] = pc.binary_join(texts, _LIST_SEPARATOR)
        elif not pa.types.is_null(column.type):
            columns[f"{name}:{_TYPES[column.type]}"] = _checked(column)
    return pa.table(columns)


def _checked(column: pa.Array) -> pa.Array:
    if column.type == pa.string() and pc.any(pc.match_substring_regex(column, r"[\x00-\x1f]")).as_py():
        raise _UnsuitableError
    return column


def _import(server: Server, tables: list[tuple[str, pa.Table]], java_flags: Sequence[str]) -> None:
    inputs = server.data.staging / "input"
    inputs.mkdir(parents=True)
    files = []
    for number, (option, table) in enumerate(tables):
        csv.write_csv(table, inputs / f"{number}.csv")
        files.append(f"{option}{Path(server.data.staging.name, inputs.name, f'{number}.csv')}")
    options = [
        "--id-type=actual",
        f"--array-delimiter=U+{ord(_LIST_SEPARATOR):04X}",
        "--input-encoding=UTF-8",
        "--path-pattern-style=none",
        "--normalize-types=false",
        f"--threads={os.process_cpu_count()}",
    ]
    server.configure(server.data.staging)
    java = find_java()
    command = [processes.ADMIN_TOOL, "database", "import", "full", DATABASE, *options, *files]
    if java.run(server.folder, [*java_flags, *java.use_class_cache(), *command], "import.log").wait():
        raise KgembedError(f"Neo4j's importer failed; see {server.folder / 'logs' / 'import.log'}")
    for file in inputs.iterdir():
        file.unlink()
    inputs.rmdir()


def _mark_present(layout: Layout) -> None:
    first_ids = _first_ids(layout)
    for nodes in (layout.words, *layout.owned.values()):
        nodes.ids = [*range(first_ids[nodes.label], first_ids[nodes.label] + len(nodes.ids))]
    for links in layout.links:
        links.present = set(range(len(links.head)))
