"""Why two words are near: the strongest paths between them, over the edges that the model was trained on.

A path's strength is roughly the chance that a random walk takes it, so short paths through usual senses and
through nodes with few links come first.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from kgembed.db import catalogue
from kgembed.db.connection import Connection, Row
from kgembed.db.lookup import Found
from kgembed.db.node_lookup import Nodes
from kgembed.db.origins import Origin
from kgembed.db.scope import Scope
from kgembed.errors import KgembedError
from kgembed.support.progress import note
from kgembed.support.provenance import Selection
from kgembed.text import tokens
from kgembed.text.base_forms import readings

_DECAY = 0.8
_LEMMA_DEGREE = 3
_NEGLIGIBLE = 1e-3  # beside the strongest path
_DEFINITION_WORDS = 4  # a walk has about this many of a definition's words to choose from
_SENSE_PAIRS = 30

_BOTH_WAYS = ("ANTONYM", "ATTRIBUTE", "DERIVATION", "SIMILAR_TO", "VERB_GROUP", "ALSO_SEE", "EQ_SYNONYM")
# Pointers that only mirror another. Leaving them out finds each way once.
_MIRRORS = {
    "HYPONYM": "HYPERNYM",
    "INSTANCE_HYPONYM": "INSTANCE_HYPERNYM",
    "MEMBER_MERONYM": "MEMBER_HOLONYM",
    "PART_MERONYM": "PART_HOLONYM",
    "SUBSTANCE_MERONYM": "SUBSTANCE_HOLONYM",
    "IN_TOPIC_DOMAIN": "TOPIC_DOMAIN",
}
# Shown unless the model chose its relations. Others, such as a word's region or register, say little of its meaning.
_TELLING_POINTERS = (*_BOTH_WAYS, *_MIRRORS.values(), "ENTAILMENT", "CAUSE", "PERTAINYM", "PARTICIPLE")
_METHODS_OF_EDGES_ALONE = ("mf", "rw", "sme", "kge")  # unless their setting `glosses` is on

type _Path = tuple[float, str]  # its strength and its text


def strongest_paths(db: Connection, model: Row, first: Found, second: Found, k: int) -> list[Row]:
    """Return the `strength` and `path` of up to `k` paths between two of a model's nodes, strongest first.

    Raises:
        KgembedError: If one is a word and the other a synset, or if the model's own edges are no longer known.
    """
    if (first.lang is None) != (second.lang is None):
        raise KgembedError("explain takes two words, or two synsets")
    origin = Origin.of(db, model)
    if origin.is_query or first.label not in ("Word", "Synset"):
        found = _plain_paths(db, model, origin, first, second)
    else:
        found = _LexicalGraph.seen_by(db, model, origin).paths(first, second, k)
    strengths: dict[str, float] = {}
    for strength, text in found:
        strengths[text] = max(strength, strengths.get(text, 0.0))
    ranked = sorted(strengths, key=lambda text: (-strengths[text], text))
    floor = _NEGLIGIBLE * max(strengths.values(), default=0)
    return [{"strength": strengths[text], "path": text} for text in ranked[:k] if strengths[text] >= floor]


def _plain_paths(db: Connection, model: Row, origin: Origin, first: Found, second: Found) -> Iterator[_Path]:
    from kgembed.db.training_edges import shortest_paths  # needs numpy, which a wordnet's paths do without

    keys = [Nodes(db, model).full_key(node.label, node.name) for node in (first, second)]
    for path in shortest_paths(db, model, origin, *keys):
        yield _chance(path["nodes"][:-1]), _text(path, both_ways=())


@dataclass(frozen=True)
class _LexicalGraph:
    """The part of the loaded wordnets and norms that a model saw."""

    db: Connection
    model: str
    scope: Scope
    held_out: list[str] | None
    has_definitions: bool

    @classmethod
    def seen_by(cls, db: Connection, model: Row, origin: Origin) -> _LexicalGraph:
        loaded = [source for source in catalogue.sources(db).values() if source["state"] == catalogue.COMPLETE]
        if not origin.is_export:  # vectors from elsewhere saw no graph, so any may explain them
            return cls(db, model["name"], Scope(loaded, Selection()), None, has_definitions=True)
        settings, held_out = json.loads(model["settings"]), None
        if settings.get("holdout"):
            from kgembed.db.training_edges import held_out_pairs

            held_out = held_out_pairs(db, model, origin)
        reads_text = model["method"] not in _METHODS_OF_EDGES_ALONE or bool(settings.get("glosses"))
        own = [source for source in loaded if catalogue.provenance(source) in origin.sources]
        if len(own) < len(origin.sources):
            changed = next(source.name for source in origin.sources if source not in map(catalogue.provenance, own))
            note(f"{model['name']} was trained on {changed} as it no longer is, so no path through that is shown")
        return cls(db, model["name"], Scope(own, origin.selection), held_out, reads_text and held_out is None)

    def paths(self, first: Found, second: Found, k: int) -> Iterator[_Path]:
        if first.lang is None:
            for source in self.scope.names("wordnet") if first != second else ():
                yield from self._pointer_paths(source, [{"start": first.name, "end": second.name, "rarity": 1}])
            return
        for source in self.scope.names("associations"):
            yield from self._association_paths(source, first, second, k)
        for source in self.scope.names("wordnet"):
            starts, ends = self._senses(source, first), self._senses(source, second)
            pairs = [
                {"start": start["synset"], "end": end["synset"], "rarity": start["number"] * end["number"]}
                for start, end in product(starts, ends)
            ]
            usual_pairs = sorted(pairs, key=lambda pair: pair["rarity"])[:_SENSE_PAIRS]
            for strength, text in self._pointer_paths(source, usual_pairs):
                yield strength, f"{first.name} = {text} = {second.name}"
            if self.has_definitions:
                yield from self._definition_paths(source, first, starts, second, ends)
                yield from self._definition_paths(source, second, ends, first, starts)

    def _run(self, query: str, source: str, **parameters: Any) -> list[Row]:
        scope = self.scope
        seen = {"sources": scope.names("wordnet", "translation"), "pos": scope.pos, "cut": scope.is_cut}
        return self.db.run(query, source=source, model=self.model, **seen, **parameters)

    def _senses(self, source: str, word: Found) -> list[Row]:
        return self._run("lookup/senses", source, word=word.name, lang=word.lang)

    def _association_paths(self, source: str, first: Found, second: Found, k: int) -> Iterator[_Path]:
        ends = {"first": first.name, "first_lang": first.lang, "second": second.name, "second_lang": second.lang}
        seen = {"relations": self.scope.association_relations, "held_out": self.held_out}
        for row in self._run("lookup/association_paths", source, k=k, **ends, **seen):
            yield row["strength"] * _DECAY ** len(row["links"]), _text(row)

    def _pointer_paths(self, source: str, pairs: list[Row]) -> Iterator[_Path]:
        chosen = {name.upper() for name in self.scope.relations or _TELLING_POINTERS}
        types = ["IN_SYNSET", *(name for name in chosen if _MIRRORS.get(name) not in chosen)]
        for row in self._run("lookup/pointer_paths", source, pairs=pairs, types=types, held_out=self.held_out):
            path = _without_lemmas(row)
            yield _chance(path["nodes"][:-1]) / row["rarity"], _text(path)

    def _definition_paths(
        self, source: str, defined: Found, senses: list[Row], used: Found, used_senses: list[Row]
    ) -> Iterator[_Path]:
        """Paths from a sense of `defined` to a definition that holds a form of `used`."""
        parts_of_speech = {used.name: "".join(sense["pos"] for sense in used_senses)}
        irregular = {form: [used.name] for sense in used_senses for form in sense["forms"]}
        stems = [used.name[: max(len(used.name) - 2, 3)], *irregular]
        length = used.name.count(" ") + 1

        def is_form(phrase: str) -> bool:
            return any(readings(phrase, used.lang or "", parts_of_speech.get, irregular.get(phrase, ())))

        for row in self._run(
            "lookup/definition_paths", source, senses=senses, stems=stems, relations=self.scope.relations
        ):
            words = tokens.words(row["definition"])
            if any(is_form(" ".join(words[start : start + length])) for start in range(len(words))):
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


def _text(path: Row, both_ways: Sequence[str] = _BOTH_WAYS) -> str:
    text = str(path["nodes"][0]["name"])
    for link, node in zip(path["links"], path["nodes"][1:], strict=True):
        forward = link["forward"] or link["type"] in both_ways
        text += f" -{link['type']}-> {node['name']}" if forward else f" <-{link['type']}- {node['name']}"
    return text
