"""Questions to a written model: neighbours and similarity."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from kgembed.db import catalogue, words
from kgembed.db.connection import Connection, Row
from kgembed.errors import KgembedError, UnknownWordError
from kgembed.support.progress import note
from kgembed.text.words import language_tag, normalise, part_of_speech, split_key

MAX_MAP_WORDS = 400
# The index is approximate, so more are fetched than shown; and the prior reaches past many obscure words.
_CANDIDATES, _CANDIDATES_WITH_PRIOR = 100, 1000


@dataclass(frozen=True)
class Found:
    """A word, synset or other node of a model."""

    label: str
    name: str
    lang: str | None
    node: int
    vector: list[float] | None


@contextmanager
def using(db: Connection, name: str | None) -> Iterator[Row]:
    """A complete model's record. Whatever was read is thrown away if the model changed meanwhile."""
    model = catalogue.complete_model(db, name)
    if name is None:
        note(f"Using the model {model['name']}")
    try:
        yield model
    finally:
        if catalogue.complete_model(db, model["name"])["stamp"] != model["stamp"]:
            raise KgembedError(f"the model {model['name']} was replaced just now; ask again")


def find(db: Connection, model: Row, typed: str, lang: str | None) -> Found:
    """The node that a typed word, synset name or key means."""
    name, labels = model["name"], model["labels"] or ["Word"]
    if model.get("key") or labels[0] != "Word":
        return _find_node(db, model, labels[0], typed)
    if "Synset" in labels and re.fullmatch(r".+\.[a-z]\.\d+", typed.lower()):
        return _find_node(db, model, "Synset", typed.lower().replace(" ", "_"))
    word, tag = split_key(typed, model["langs"])
    tag = _language(model, lang or tag)
    known = words.resolve(db, [word], tag, model=name).get(word)
    if known is None:
        raise _unknown(db, model, "Word", normalise(word), tag)
    if known != normalise(word):
        note(f"Reading {word!r} as {known!r}")
    return Found("Word", known, tag, **db.run("models/word_vector", word=known, lang=tag, model=name)[0])


def neighbours(
    db: Connection, model: Row, found: Found, k: int, *, to_lang: str | None, pos: Sequence[str], raw: bool
) -> list[Row]:
    if k < 1:
        raise KgembedError("-k must be at least 1")
    parameters: dict[str, Any] = {"model": model["name"], "k": k, "pos": list(map(part_of_speech, pos)) or None}
    prior = bool(found.lang and model["lexical"] and not raw)
    if found.lang:
        query = "explore/common_neighbours" if found.vector else "models/near"
        parameters |= {"word": found.name, "lang": found.lang, "to_lang": _language(model, to_lang or found.lang)}
    else:
        query = "models/nearest_nodes"
        parameters |= {"node": found.node, "vector": found.vector, "key": model.get("key") or "name"}
        parameters["index"] = model["indexes"][model["labels"].index(found.label)]
    candidates = max(_CANDIDATES_WITH_PRIOR if prior else _CANDIDATES, 2 * k)
    while True:
        rows = db.run(query, **parameters, prior=int(prior), candidates=candidates)
        # A filter on language or part of speech may leave too few.
        if len(rows) == k or candidates > model["size"] or not found.vector:
            return [{column: value for column, value in row.items() if value is not None} for row in rows]
        candidates *= 8


def neighbourhoods(
    db: Connection, model: Row, typed: Sequence[str], k: int, lang: str | None
) -> tuple[dict[str, list[str]], dict[str, list[float]]]:
    """Each word's neighbours, and the vectors of them all."""
    if not 0 < len(typed) * (k + 1) <= MAX_MAP_WORDS:
        raise KgembedError(f"a map has room for 1 to {MAX_MAP_WORDS} words; name fewer, or lower -k")
    groups, vectors = {}, {}
    for found in (find(db, model, word, lang) for word in typed):
        vectors[found.name] = _vector(model, found)
        groups[found.name] = [row["word"] for row in neighbours(db, model, found, k, to_lang=None, pos=(), raw=False)]
        vectors |= {word: _vector(model, find(db, model, word, found.lang)) for word in groups[found.name]}
    return groups, vectors


def cosine(model: Row, first: Found, second: Found) -> float:
    one, other = _vector(model, first), _vector(model, second)
    return math.fsum(a * b for a, b in zip(one, other, strict=True)) / (math.hypot(*one) * math.hypot(*other))


def _vector(model: Row, found: Found) -> list[float]:
    if found.vector is None:
        raise KgembedError(f"{model['name']} holds neighbour lists, not vectors; ask for `neighbours`")
    return found.vector


def _language(model: Row, lang: str) -> str:
    tag = language_tag(lang)
    if tag not in model["langs"]:
        raise KgembedError(f"{model['name']} has no {tag} words; it has {', '.join(model['langs'])}")
    return tag


def _find_node(db: Connection, model: Row, label: str, typed: str) -> Found:
    numeric = [int(typed)] if re.fullmatch(r"0|-?[1-9]\d{0,17}", typed, re.ASCII) else []
    names = {"label": label, "key": model.get("key") or "name"}
    for row in db.run("models/find_node", names, spellings=[typed, *numeric], model=model["name"]):
        return Found(label, typed, None, **row)
    raise _unknown(db, model, label, typed, None)


def _unknown(db: Connection, model: Row, label: str, typed: str, lang: str | None) -> UnknownWordError:
    key = model.get("key") or "name"
    (found,) = db.run(
        "models/similar_spellings", {"label": label}, key=key, typed=typed, lang=lang, model=model["name"]
    )
    return UnknownWordError(typed, found["keys"], f"the model {model['name']}")
