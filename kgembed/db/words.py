"""The `:Word` nodes, which sources and models share."""

from collections.abc import Iterable, Sequence

from kgembed.db import indexes
from kgembed.db.connection import Connection
from kgembed.errors import KgembedError
from kgembed.text.words import normalise, readings

Word = tuple[str, str]  # name and language


def existing(db: Connection, words: Sequence[Word]) -> dict[Word, int]:
    """The nodes of those words that are there already. A user's own `:Word` node is never taken over."""
    (found,) = db.run("ingest/existing_words", langs=sorted({lang for _, lang in words}))
    keys = list(zip(found["name"], found["lang"], strict=True))
    foreign = {key for key, ours in zip(keys, found["ours"], strict=True) if not ours}
    if clash := next((word for word in words if word in foreign), None):
        raise KgembedError(
            f"the database has a :Word node for {clash[0]!r} that kgembed did not make and will not change; "
            "use a database without it"
        )
    return dict(zip(keys, found["node"], strict=True))


def ensure(db: Connection, words: Sequence[Word]) -> dict[Word, int]:
    """The node of each word, made if need be. The writers' lock keeps words unique."""
    nodes = existing(db, words)
    if missing := [word for word in words if word not in nodes]:
        names, langs = zip(*missing, strict=True)
        nodes.update(zip(missing, db.in_batches("ingest/words", {"name": names, "lang": langs})["node"], strict=True))
    indexes.ensure_lookup(db, "Word", "name")
    return nodes


def resolve(
    db: Connection, typed: Iterable[str], lang: str, *, model: str | None = None, sources: list[str] | None = None
) -> dict[str, str]:
    """The name of the word that each typed one means, in a model or in sources. Unknown ones are left out."""

    def first_known(options: dict[str, list[tuple[str, str]]]) -> dict[str, str]:
        names = sorted({base for found in options.values() for base, _ in found})
        rows = db.run("export/find_words", names=names, lang=lang, model=model, sources=sources)
        # A word outside every wordnet may be of any part of speech.
        parts = {row["name"]: "".join(row["pos"]).replace("s", "a") or "nvar" for row in rows}
        fitting = {word: [b for b, pos in found if b in parts and pos in parts[b]] for word, found in options.items()}
        return {word: bases[0] for word, bases in fitting.items() if bases}

    names = {word: normalise(word) for word in typed}
    known = first_known({word: [(name, "")] for word, name in names.items()})
    if rest := {word: name for word, name in names.items() if word not in known}:
        rows = db.run("export/irregular_bases", forms=list(rest.values()), lang=lang)
        irregular = {row["form"]: row["bases"] for row in rows}
        known |= first_known({w: list(readings(name, lang, irregular.get(name, ()))) for w, name in rest.items()})
    return known
