"""Finding the model that a question is put to, and the nodes that it is about."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from kgembed.db import catalogue, spelling
from kgembed.db.connection import Connection, Row
from kgembed.db.model_targets import Target
from kgembed.db.node_lookup import Nodes
from kgembed.errors import KgembedError, UnknownWordError, for_caller, option
from kgembed.support.progress import note
from kgembed.text.sense_names import sense_name
from kgembed.text.words import language_tag, normalise, split_key, word_key

_MODELS_TO_SUGGEST_FROM = 3  # each takes a scan of its nodes


class Asked(NamedTuple):
    """A word, synset name or key as it was typed, and its language if that was given."""

    text: str
    lang: str | None = None


@dataclass(frozen=True)
class Found:
    """A word, synset or other node of a model.

    Attributes:
        label: The node's label.
        name: Its key, without any language.
        lang: A word's language, and None for any other node.
        vector: Its vector, or None in a model of neighbour lists.
        uses: How common a word is as a noun, verb, adjective and adverb, where the model knows.
        title: The name to show, if the node has one.
    """

    label: str
    name: str
    lang: str | None
    vector: list[float] | None
    uses: list[float] | None = None
    title: str | None = None


@contextmanager
def using(
    db: Connection, name: str | None, asked: Sequence[Asked], *, needs_vectors: bool = False
) -> Iterator[tuple[Row, list[Found]]]:
    """Give a block the record of a complete model, and the nodes of it that were asked about.

    Args:
        db: The database.
        name: The model's name. Without one, it is the last written model that has all that was asked about.
        asked: The words, synsets or keys.
        needs_vectors: Whether to pass over models of neighbour lists, if there are others.

    Raises:
        KgembedError: If the model is unfinished or lacks a node, or if it changed before the block ended.
    """
    tried: list[Row] = []
    try:
        for model in candidates(db, name, needs_vectors):
            tried.append(model)
            nodes = _find_all(db, model, asked)
            if len(nodes) == len(asked):
                break
            refuse_if_changed(db, model)  # or its successor may have the word
        else:
            raise _why_not(db, tried, asked)
        if name is None:
            note(f"Using the model {model['name']}")
        for item, node in zip(asked, nodes, strict=True):
            if node.lang and node.name != normalise(split_key(item.text, model["langs"])[0]):
                note(f"Reading {item.text!r} as {node.name!r}")
            elif _reading(model, item)[0] == "Synset" and node.name != item.text:
                note(f"Reading {item.text!r} as {node.name}")
        yield model, nodes
    finally:
        if tried:
            refuse_if_changed(db, tried[-1])


def find(db: Connection, model: Row, asked: Asked) -> Found | None:
    """Return the node of a model that a typed word, synset name or key means, or None if it has none."""
    label, text, lang = _reading(model, asked)
    if lang is None:
        node = Nodes(db, model).find(text, label)
        if node is None and label == "Synset" and (sense := sense_name(asked.text)):
            name = spelling.synset_named(db, sense, model, language_tag(asked.lang or model["langs"][0]))
            node = Nodes(db, model).find(name, label) if name else None
        return Found(node.label, node.key, None, node.vector, title=node.name) if node and node.vector else None
    name = spelling.resolve(db, [text], lang, model=model).get(text) if lang in model["langs"] else None
    # A word that the model could not place must not pass for an inflection of another.
    if name is None or (name != text and word_key(text, lang, model["langs"]) in _unplaced(db, model)):
        return None
    return Found("Word", name, lang, **db.run("lookup/word_vector", word=name, lang=lang, model=model["name"])[0])


def cosine(model: Row, first: Found, second: Found) -> float:
    """Return the cosine of two nodes' vectors.

    Raises:
        KgembedError: If the model holds neighbour lists.
    """
    one, other = vector_of(model, first), vector_of(model, second)
    return math.sumprod(one, other) / (math.hypot(*one) * math.hypot(*other))


def vector_of(model: Row, found: Found) -> list[float]:
    """Return a node's vector.

    Raises:
        KgembedError: If the model holds neighbour lists.
    """
    if found.vector is None:
        raise KgembedError(f"{model['name']} holds neighbour lists, not vectors; ask for `neighbours`")
    return found.vector


def language_in(model: Row, lang: str) -> str:
    """Return a language's tag.

    Raises:
        KgembedError: If the model has no words of that language.
    """
    tag = language_tag(lang)
    if tag not in model["langs"]:
        raise KgembedError(f"{model['name']} has no {tag} words; it has {', '.join(model['langs'])}")
    return tag


def candidates(db: Connection, name: str | None, needs_vectors: bool) -> Iterator[Row]:
    """Yield the named model, or else all, newest first. None is tried past one that is being replaced.

    Raises:
        KgembedError: If there is no such model, or the next one is unfinished.
    """
    if name is not None:
        yield catalogue.complete_model(db, name)
        return
    newest_first = list(catalogue.models(db).values())[::-1]
    if not newest_first:
        raise KgembedError(f"the database has no model yet; run {for_caller('`kgembed train`', '`db.train()`')}")
    in_use = [model for model in newest_first if model["state"] == catalogue.COMPLETE or _is_being_replaced(model)]
    suitable = [model for model in in_use if model.get("labels") or not needs_vectors]
    for model in suitable or in_use or newest_first:
        if model["state"] != catalogue.COMPLETE:
            raise KgembedError(catalogue.unfinished("model", model))
        yield model


def _is_being_replaced(model: Row) -> bool:
    return bool(model.get("replacing", model["state"] == "writing"))


def refuse_if_changed(db: Connection, model: Row) -> None:
    """Raise `KgembedError` if a model has been written again since this record of it was read."""
    if catalogue.space_of(catalogue.complete_model(db, model["name"])) != catalogue.space_of(model):
        raise KgembedError(f"the model {model['name']} was written again just now; ask again")


def _find_all(db: Connection, model: Row, asked: Sequence[Asked]) -> list[Found]:
    """The nodes, up to the first that the model lacks."""
    nodes = []
    for item in asked:
        if (node := find(db, model, item)) is None:
            break
        nodes.append(node)
    return nodes


def _reading(model: Row, asked: Asked) -> tuple[str | None, str, str | None]:
    """The label, if only one fits, and the spelling and language under which a model would hold what was typed."""
    labels = model["labels"] or ["Word"]
    if not catalogue.is_of_words(model):
        return None, asked.text, None
    if "Synset" in labels and (sense := sense_name(asked.text)):
        return "Synset", sense.name or asked.text, None
    word, lang = split_key(asked.text, model["langs"])
    return "Word", normalise(word), language_tag(asked.lang) if asked.lang else lang


def _unplaced(db: Connection, model: Row) -> set[str]:
    return set(catalogue.unplaced(db, model["name"]))


def _why_not(db: Connection, models: Sequence[Row], asked: Sequence[Asked]) -> KgembedError:
    """Why none of these models, which are newest first, can answer."""
    lacking = [item for item in asked if not any(find(db, model, item) for model in models)]
    if not lacking:
        words = " and ".join(repr(item.text) for item in asked)
        return KgembedError(f"no one model has {words}; {option('model')} shows which of them a model lacks")
    item = lacking[0]
    for model in models:
        if _is_unplaced(db, model, item):
            return KgembedError(
                f"{item.text!r} has no edge in the graph that {model['name']} was trained on, so it has no vector"
            )
    for model in models:
        if _reading(model, item)[0] is None and Nodes(db, model).find(item.text):
            update = for_caller(f"`kgembed update {model['name']}`", f"`db.update({model['name']!r})`")
            return KgembedError(f"{item.text!r} is not in the model {model['name']}; if it is a new node, run {update}")
    in_language = [model for model in models if _reading(model, item)[2] in (None, *model["langs"])]
    if not in_language and item.lang:
        language_in(models[0], item.lang)
    where = f"the model {models[0]['name']}" if len(models) == 1 else "any model"
    if " " in item.text.strip() and any(catalogue.is_of_words(model) and model["labels"] for model in in_language):
        where += f" ({for_caller('`kgembed search`', '`db.search`')} takes any text)"
    for model in in_language[:_MODELS_TO_SUGGEST_FROM]:
        error = UnknownWordError(item.text, _similar_spellings(db, model, item), where)
        if error.suggestions:
            return error
    return UnknownWordError(item.text, (), where)


def _similar_spellings(db: Connection, model: Row, asked: Asked) -> set[str]:
    label, text, lang = _reading(model, asked)
    nodes, found = Nodes(db, model), set()
    for target in [Target(label)] if label else nodes.targets:
        for property in {target.key, nodes.title(target) or target.key}:
            about = {"key": property, "typed": text.lower(), "lang": lang, "model": model["name"]}
            found.update(db.run("lookup/similar_spellings", {"label": target.label}, **about)[0]["keys"])
    return found - {text}


def _is_unplaced(db: Connection, model: Row, asked: Asked) -> bool:
    label, text, lang = _reading(model, asked)
    unplaced = _unplaced(db, model)
    if not unplaced:
        return False
    if lang is None:
        nodes = Nodes(db, model)
        node = nodes.find(text, label)
        return text in unplaced or (node is not None and nodes.full_key(node.label, node.key) in unplaced)
    name = spelling.resolve(db, [text], lang).get(text, text)
    return lang in model["langs"] and word_key(name, lang, model["langs"]) in unplaced
