"""Building indexes and waiting for them."""

import time

from kgembed.db.connection import Connection
from kgembed.errors import KgembedError
from kgembed.support.progress import Advance


def ensure_lookup(db: Connection, label: str, property: str) -> None:
    """Index a property that queries start from. Doing so after a first load is faster than during it."""
    name = f"kgembed_{label.lower()}_{property}"
    db.run("schema/index", {"index": name, "label": label, "property": property})
    wait_for(db, name)


def wait_for(db: Connection, name: str, advance: Advance | None = None) -> None:
    """Return once the index is online. `advance` counts per cent."""
    done, pause = 0.0, 0.02
    while index := next((row for row in db.run("schema/indexes") if row["name"] == name), None):
        if index["state"] == "FAILED":
            raise KgembedError(f"Neo4j could not build the index {name}: {index['failureMessage'].splitlines()[0]}")
        if index["state"] == "ONLINE":
            return
        if advance:
            advance(index["populationPercent"] - done)
        done, pause = index["populationPercent"], min(pause * 1.5, 1.0)
        time.sleep(pause)
