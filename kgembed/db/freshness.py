"""Finding the models whose data has changed since they were trained.

Any client can edit the database, so the only sure test is to export a model's graph again and compare checksums.
They are remembered until the database next commits a transaction.
"""

import json
from collections.abc import Sequence
from contextlib import suppress

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.origins import LOADED_KINDS, Origin
from kgembed.errors import KgembedError
from kgembed.support import folders
from kgembed.support.files import replacing

OUTDATED = "outdated"
SAVED = "saved"


def with_verdicts(db: Connection, models: Sequence[Row]) -> list[Row]:
    """Return the records, with a `reason` on each one that is out of date.

    The `state` of such a model changes from `complete` to `outdated`. One that is only saved stays `saved`.
    """
    checksums, loaded = _GraphChecksums(db), catalogue.sources(db)
    judged = []
    for model in models:
        is_written = model["state"] == catalogue.COMPLETE
        reason = None
        if is_written and not catalogue.is_settled(model):
            reason = "it holds old and new vectors; if no command is writing it, run the last one again"
        elif is_written or model["state"] == SAVED:
            reason = _what_changed(Origin.of(db, model), loaded, checksums)
        if reason is None:
            judged.append(model)
        elif is_written:
            judged.append(model | {"state": OUTDATED, "reason": reason})
        else:
            judged.append(model | {"reason": f"{OUTDATED}: {reason}"})
    return judged


class _GraphChecksums:
    """The checksums of the graphs that the database gives now, kept in a file for as long as it is unchanged."""

    def __init__(self, db: Connection) -> None:
        self._db, self._path = db, folders.home() / "graph-checksums.json"
        self._transaction = _last_transaction(db)
        self._known: dict[str, str] = {}
        with suppress(OSError, ValueError, KeyError):  # without the file it only takes longer
            remembered = json.loads(self._path.read_bytes())
            if self._transaction and remembered["transaction"] == self._transaction:
                self._known = remembered["checksums"]

    def of(self, origin: Origin) -> str:
        if origin.request not in self._known:
            self._known[origin.request] = origin.export(self._db).content_checksum
            with suppress(OSError), replacing(self._path) as stream:
                stream.write(json.dumps({"transaction": self._transaction, "checksums": self._known}).encode())
        return self._known[origin.request]


def _what_changed(origin: Origin, loaded: dict[str, Row], checksums: _GraphChecksums) -> str | None:
    for source in origin.sources[1:] if origin.is_query else origin.sources:  # a query's own record comes first
        now = loaded.get(source.name)
        if now is None:
            if source.kind in LOADED_KINDS:
                return f"the source {source.name} is no longer loaded"
        elif source.kind in (*LOADED_KINDS, "query"):
            if now["state"] != catalogue.COMPLETE:
                return f"the source {source.name} is only partly loaded"
            if now["checksum"] != source.checksum:
                return f"the source {source.name} was replaced"
    if not origin.graph_checksum or not (origin.is_export or origin.selection.query or origin.selection.labels):
        return None
    try:
        if checksums.of(origin) == origin.graph_checksum:
            return None
    except KgembedError as error:
        return f"its graph can no longer be exported: {error}"
    return (
        "its query returns other rows" if origin.selection.query else "its graph differs from the one in the database"
    )


def _last_transaction(db: Connection) -> list[str]:
    """A bookmark names a database and its last committed transaction. Community's `SHOW DATABASES` does not."""
    with db.session(write=False) as session:
        session.run("RETURN 1").consume()
        return sorted(session.last_bookmarks().raw_values)
