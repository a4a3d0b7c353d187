"""From what a user typed to what the database holds: the names of words, and parts of speech."""

import unicodedata
from collections.abc import Iterable, Sequence

from kgembed.db import model_values
from kgembed.db.connection import Connection, Row
from kgembed.text.accents import AccentIndex
from kgembed.text.base_forms import find_word, words_to_check
from kgembed.text.sense_names import SenseName
from kgembed.text.words import normalise, part_of_speech

Names = str | Sequence[str]
"""One or more names. Each string may hold several, with commas between them."""


def listed(names: Names | None) -> list[str]:
    """Return the distinct names, in their order."""
    items = [names] if isinstance(names, str) else names or []
    return list(dict.fromkeys(name.strip() for item in items for name in item.split(",") if name.strip()))


def pos_letters(names: Names | None) -> tuple[str, ...]:
    """Return the sorted letters of some parts of speech: n, v, a, r, or s for adjective satellites.

    Raises:
        KgembedError: If a name is not that of a part of speech.
    """
    letters = {"s" if name.lower() in ("s", "satellite") else part_of_speech(name) for name in listed(names)}
    return tuple(sorted(letters))


def synset_types(letters: Sequence[str] | None) -> list[str] | None:
    """Return the values of `Synset.pos` that these letters select, or None for all. Satellites are adjectives too."""
    if not letters:
        return None
    return [*letters, "s"] if "a" in letters else list(letters)


def resolve(
    db: Connection, typed: Iterable[str], lang: str, *, model: Row | None = None, sources: list[str] | None = None
) -> dict[str, str]:
    """Return the name of the word that each typed one means: itself, its base form, or its spelling with accents.

    Args:
        db: The database.
        typed: Words in any case or inflection. Unknown ones are left out of the result.
        lang: Their language.
        model: The record of a model, to find only its words.
        sources: The names of sources, to find only their words.
    """

    def parts_of_speech(names: Iterable[str]) -> dict[str, str]:
        among = {"model": model["name"] if model else None, "sources": sources}
        rows = db.run("lookup/find_words", names=sorted(set(names)), lang=lang, **among)
        if model and rows:
            covered = model_values.covered(db, model, "Word", [f"{row['name']}@{lang}" for row in rows])
            rows = [row for row in rows if f"{row['name']}@{lang}" in covered]
        return {row["name"]: "".join(row["pos"]) for row in rows}

    forms = {word: normalise(word) for word in typed}
    parts, irregular = parts_of_speech(forms.values()), {}
    if unknown := [form for form in forms.values() if form not in parts]:
        irregular = {row["form"]: row["bases"] for row in db.run("lookup/irregular_bases", forms=unknown, lang=lang)}
        parts |= parts_of_speech(
            base for form in unknown for base in words_to_check(form, lang, irregular.get(form, ()))
        )
    found = {word: find_word(form, lang, parts.get, irregular.get(form, ())) for word, form in forms.items()}
    if lang != "en" and (lacking := {word: forms[word] for word, name in found.items() if name is None}):
        initials = sorted({unicodedata.normalize("NFD", form)[:1] for form in lacking.values()})
        accented = AccentIndex(db.run("lookup/accented_words", lang=lang, initials=initials)[0]["names"])
        known = AccentIndex(parts_of_speech(name for form in lacking.values() for name in accented.alike(form)))
        found |= {word: known.restore(form) for word, form in lacking.items()}
    return {word: name for word, name in found.items() if name is not None}


def synset_named(db: Connection, sense: SenseName, model: Row, lang: str) -> str | None:
    """Return the name of the synset of a model's wordnet that a numbered sense, a sense key or an id means."""
    if not sense.word:
        rows = db.run("lookup/synset_by_id", ids=list(sense.aliases), source=model["host"])
        return rows[0]["synset"] if rows else None
    about = {"word": sense.word, "source": model["host"], "sources": model["sources"], "pos": None}
    for language in dict.fromkeys([lang, "en"]):  # sense keys are English in every language's wordnet
        rows = db.run("lookup/senses", lang=language, **about)
        keyed = next((row["synset"] for row in rows if row["key"] in sense.aliases), None)
        if found := keyed or sense.among([(row["synset"], row["pos"], row["number"]) for row in rows]):
            return str(found)
    return None
