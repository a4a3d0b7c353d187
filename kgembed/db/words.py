"""The `:Word` nodes, which sources and models share."""

from collections.abc import Iterable, Mapping, Sequence

from kgembed.db import indexes
from kgembed.db.connection import Connection
from kgembed.errors import KgembedError

Word = tuple[str, str]  # name and language


def existing(db: Connection, words: Sequence[Word]) -> dict[Word, int]:
    """Return the node of each word of these words' languages that the database has.

    Raises:
        KgembedError: If one of the words has a node of the user's own, which is never taken over.
    """
    if not words:
        return {}
    found = db.in_parts("ingest/existing_words", langs=sorted({lang for _, lang in words}))
    keys = list(zip(found["name"], found["lang"], strict=True))
    foreign = {key for key, ours in zip(keys, found["ours"], strict=True) if not ours}
    if clash := next((word for word in words if word in foreign), None):
        raise KgembedError(
            f"the database has a :Word node for {clash[0]!r} that kgembed did not make and will not change; "
            "use a database without it"
        )
    return dict(zip(keys, found["node"], strict=True))


def ensure(db: Connection, words: Sequence[Word], known: Mapping[Word, int]) -> list[int]:
    """Return the node of each word, having made those that are not `known`. The write lock keeps words unique."""
    nodes = dict(known)
    if missing := [word for word in words if word not in nodes]:
        names, langs = zip(*missing, strict=True)
        made = db.write_batches("ingest/words", {"name": names, "lang": langs})["node"]
        nodes.update(zip(missing, made, strict=True))
    indexes.ensure_lookup(db, "Word", "name")
    return [nodes[word] for word in words]


def update_forms(db: Connection, nodes: Iterable[int]) -> None:
    """Set `forms` anew from the lemmas, on these words."""
    db.write_batches("ingest/forms", {"node": sorted(set(nodes))})


def remove_unused(db: Connection) -> None:
    """Delete the words on which no source, no model and no user has anything."""
    db.write_batches("ingest/remove_unused_words", db.in_parts("ingest/unused_words"))
