"""Why two words are near: the strongest paths between them.

A path's strength is roughly the chance that a random walk takes it, so short paths through usual senses and
through nodes with few links come first.
"""

import math
import re
from collections.abc import Iterator

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.lookup import Found
from kgembed.errors import KgembedError
from kgembed.text.words import readings

_DECAY = 0.8
_LEMMA_DEGREE = 3
_NEGLIGIBLE = 1e-3  # beside the strongest path
_DEFINITION_WORDS = 4  # a walk has about this many of a definition's words to choose from
_BOTH_WAYS = ("ANTONYM", "ATTRIBUTE", "DERIVATION", "SIMILAR_TO", "VERB_GROUP", "ALSO_SEE", "EQ_SYNONYM")

Path = tuple[float, str]


def strongest_paths(db: Connection, model: Row, first: Found, second: Found, k: int) -> list[Row]:
    if (first.lang is None) != (second.lang is None):
        raise KgembedError("explain takes two words, or two synsets")
    found = _word_paths(db, model, first, second, k) if first.lang else _node_paths(db, model, first, second)
    strengths: dict[str, float] = {}
    for strength, text in found:
        strengths[text] = max(strength, strengths.get(text, 0.0))
    ranked = sorted(strengths, key=lambda text: (-strengths[text], text))
    floor = _NEGLIGIBLE * max(strengths.values(), default=0)
    return [{"strength": strengths[text], "path": text} for text in ranked[:k] if strengths[text] >= floor]


def _node_paths(db: Connection, model: Row, first: Found, second: Found) -> Iterator[Path]:
    for row in db.run("models/entity_paths", first=first.node, second=second.node, key=model.get("key") or "name"):
        yield _chance(row["nodes"][:-1]), _text(row)


def _word_paths(db: Connection, model: Row, first: Found, second: Found, k: int) -> Iterator[Path]:
    """Through the model's own sources; through every loaded one for imported vectors."""
    loaded = [source for source in catalogue.sources(db).values() if source["state"] == catalogue.COMPLETE]
    ends = {"first": first.name, "first_lang": first.lang, "second": second.name, "second_lang": second.lang}
    for source in [source for source in loaded if source["name"] in model["sources"]] or loaded:
        if source["kind"] == "associations":
            for row in db.run("models/association_paths", **ends, source=source["name"], k=k):
                yield row["strength"] * _DECAY ** len(row["links"]), _text(row)
        elif source["kind"] == "wordnet":
            for row in db.run("models/pointer_paths", **ends, source=source["name"]):
                path = _without_lemmas(row)
                yield _chance(path["nodes"][:-1]) / row["rarity"], f"{first.name} = {_text(path)} = {second.name}"
            yield from _definitions(db, source["name"], first, second)
            yield from _definitions(db, source["name"], second, first)


def _definitions(db: Connection, source: str, defined: Found, used: Found) -> Iterator[Path]:
    stem = used.name[: max(len(used.name) - 2, 3)]
    for row in db.run("models/definition_paths", first=defined.name, first_lang=defined.lang, stem=stem, source=source):
        tokens = re.findall(r"[\w'-]+", row["definition"].lower())
        phrases = (" ".join(tokens[start : start + used.name.count(" ") + 1]) for start in range(len(tokens)))
        if any(base == used.name for phrase in phrases for base, _ in readings(phrase, used.lang or "")):
            *before, last = row["nodes"]
            strength = _chance([*before, {"degree": last["degree"] + _DEFINITION_WORDS}]) / row["rarity"]
            yield strength, f'{defined.name} = {_text(row)}, defined as "{row["definition"]}"'


def _chance(left: list[Row]) -> float:
    """Of taking one given link out of each of these nodes."""
    return math.prod(_DECAY / max(node["degree"], 1) for node in left)


def _without_lemmas(path: Row) -> Row:
    """A lemma beside its synset is left out, so that its pointer joins the synsets."""
    nodes, links = path["nodes"][:1], []
    for link, node in zip(path["links"], path["nodes"][1:], strict=True):
        if link["type"] != "IN_SYNSET":
            links.append(link)
            nodes.append(node if node["synset"] else node | {"degree": _LEMMA_DEGREE})
        elif node["synset"]:
            nodes[-1] = node
    return {"nodes": nodes, "links": links}


def _text(path: Row) -> str:
    text = str(path["nodes"][0]["name"])
    for link, node in zip(path["links"], path["nodes"][1:], strict=True):
        forward = link["forward"] or link["type"] in _BOTH_WAYS
        text += f" -{link['type']}-> {node['name']}" if forward else f" <-{link['type']}- {node['name']}"
    return text
