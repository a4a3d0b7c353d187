"""The database's records of its sources and models. Only a `complete` one may be used."""

from typing import Any

from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError
from kgembed.support.provenance import SourceRecord

COMPLETE = "complete"


def sources(db: Connection) -> dict[str, Row]:
    return {row["source"]["name"]: row["source"] for row in db.run("ingest/sources")}


def models(db: Connection) -> dict[str, Row]:
    """In the order in which they were written."""
    return {row["model"]["name"]: row["model"] for row in db.run("write_back/models")}


def complete_source(db: Connection, name: str) -> Row:
    known = sources(db)
    if name not in known:
        loaded = f"loaded: {', '.join(known)}" if known else "none is loaded"
        raise KgembedError(f"there is no source {name!r} ({loaded}); load it with `kgembed ingest`")
    if known[name]["state"] != COMPLETE:
        raise KgembedError(unfinished("source", known[name]))
    return known[name]


def complete_model(db: Connection, name: str | None) -> Row:
    """The model of this name, or without a name the last one that was written whole."""
    known = models(db)
    if name is None:
        whole = [key for key, model in known.items() if model["state"] == COMPLETE]
        if not known:
            raise KgembedError("the database has no model yet; run `kgembed train`")
        name = (whole or list(known))[-1]
    if name not in known:
        raise KgembedError(
            f"the database has no model {name!r} (it has: {', '.join(known) or 'none'}); "
            "train it, or write a saved one with `kgembed models write`"
        )
    if known[name]["state"] != COMPLETE:
        raise KgembedError(unfinished("model", known[name]))
    return known[name]


def unfinished(what: str, record: Row) -> str:
    """What was interrupted or is still going on, and the way out."""
    name = record["name"]
    again = "run its `kgembed ingest` again" if what == "source" else f"finish it with `kgembed models write {name}`"
    if record["state"] == "removing":
        again = "run the command that was removing or replacing it again"
    done = {"loading": "loaded", "writing": "written", "removing": "removed"}.get(record["state"], "made")
    return f"the {what} {name} is only partly {done}; {again}"


def set_source(db: Connection, name: str, **properties: Any) -> None:
    db.run("ingest/record_source", name=name, properties=properties)


def set_model(db: Connection, name: str, **properties: Any) -> None:
    db.run("write_back/record_model", name=name, properties=properties)


def provenance(source: Row) -> SourceRecord:
    return SourceRecord(*(source[key] for key in ("name", "kind", "checksum", "version", "licence")))
