"""The database's records of its sources and models. Only a `complete` one may be used.

A record's `written` rises whenever its source or model is written to. So two equal readings of a complete record
show that nothing changed between them. A model's `space` changes only when its indexes are made anew.
"""

from typing import Any

from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError, for_caller
from kgembed.support.provenance import SourceRecord

COMPLETE = "complete"
UNSETTLED = ""  # the stamp of a complete model whose nodes hold old and new vectors of one space


def sources(db: Connection) -> dict[str, Row]:
    """Return the sources' records by name, in the order of their names."""
    return {row["source"]["name"]: row["source"] for row in db.run("ingest/sources")}


def models(db: Connection) -> dict[str, Row]:
    """Return the models' records by name, in the order in which they were written. `unplaced` is left out."""
    records = (dict(row["properties"]) for row in db.run("write_back/models"))
    return {record["name"]: record for record in records}


def is_settled(model: Row) -> bool:
    """Return whether a model is complete, and no write over it is unfinished."""
    return bool(model["state"] == COMPLETE and model["stamp"] != UNSETTLED)


def is_of_words(model: Row) -> bool:
    """Return whether a model's nodes are kgembed's words."""
    return model["labels"][:1] in ([], ["Word"]) and not (model.get("key") or model.get("keys"))


def space_of(model: Row) -> tuple[str, str | None]:
    """Return a value that stays the same for as long as a model answers from one index."""
    return model["state"], model.get("space")


def unplaced(db: Connection, name: str) -> list[str]:
    """Return the keys of the nodes that a model's graph had, but that got no vector."""
    return [key for row in db.run("write_back/unplaced", name=name) for key in row["keys"]]


def complete_source(db: Connection, name: str) -> Row:
    """Return a source's record.

    Raises:
        KgembedError: If there is no such source, or it is only partly there.
    """
    known = sources(db)
    if name not in known:
        loaded = f"loaded: {', '.join(known)}" if known else "none is loaded"
        raise KgembedError(f"there is no source {name!r} ({loaded}); load it with {_command('ingest')}")
    if known[name]["state"] != COMPLETE:
        raise KgembedError(unfinished("source", known[name]))
    return known[name]


def complete_model(db: Connection, name: str | None) -> Row:
    """Return a model's record.

    Raises:
        KgembedError: If there is no such model, or it is only partly there.
    """
    known = models(db)
    if name is None:
        if not known:
            raise KgembedError(f"the database has no model yet; run {_command('train')}")
        name = list(known)[-1]
    if name not in known:
        raise KgembedError(
            f"the database has no model {name!r} (it has: {', '.join(known) or 'none'}); "
            f"train it, or write a saved one with {for_caller('`kgembed models write`', '`db.write()`')}"
        )
    if known[name]["state"] != COMPLETE:
        raise KgembedError(unfinished("model", known[name]))
    return known[name]


def unfinished(what: str, record: Row) -> str:
    """Return a message that says what was interrupted or is still going on, and the way out.

    Args:
        what: `source` or `model`.
        record: Its record.
    """
    name, state = record["name"], record["state"]
    if state == "removing":
        way_out = "remove or replace it again"
    elif what == "source":
        way_out = f"run its {_command('ingest')} again"
    else:
        way_out = "finish it with " + for_caller(f"`kgembed models write {name}`", f"`db.write({name!r})`")
    done = {"loading": "loaded", "writing": "written", "removing": "removed"}.get(state, "made")
    return f"the {what} {name} is only partly {done}; if that work is no longer going on, {way_out}"


def set_source(db: Connection, name: str, **properties: Any) -> None:
    """Make or change a source's record. None removes a property."""
    db.write("ingest/record_source", name=name, properties=properties)


def set_model(db: Connection, name: str, **properties: Any) -> None:
    """Make or change a model's record, which makes it the last one written. None removes a property."""
    db.write("write_back/record_model", name=name, properties=properties)


def provenance(source: Row) -> SourceRecord:
    """Return what graphs and models keep of a source's record."""
    return SourceRecord(*(source[key] for key in ("name", "kind", "checksum", "version", "licence")))


def _command(word: str) -> str:
    return for_caller(f"`kgembed {word}`", f"`db.{word}()`")
