"""The nodes nearest to one of a model's nodes, from its vector index."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched
from typing import NamedTuple

from kgembed.db import lookup, model_values, spelling
from kgembed.db.connection import Connection, Row
from kgembed.db.lookup import Asked, Found
from kgembed.db.model_targets import Target
from kgembed.db.node_lookup import Nodes
from kgembed.errors import KgembedError, for_caller
from kgembed.text.words import PARTS_OF_SPEECH

MAX_MAP_WORDS = 400

# How many candidates the index is asked for, in turn. It is approximate, so even the first asks for more than are
# shown. Beyond the last, which is near the most that it looks at, the search is exact.
_SEARCH_SIZES = (100, 1000, 8000)
_REORDERED = 1000  # common words are lifted from among this many of the nearest

# Shares of a word's cosine that are added to it, or taken from it, to put common words first.
_LIFT_FOR_PART_OF_SPEECH = 0.2
_LIFT_PER_LOG_USE = 0.13
_MAX_LIFT = 0.56
_PHRASE_PENALTY = 0.1


class _Candidate(NamedTuple):
    word: str
    cosine: float
    uses: list[float] | None
    definition: str | None
    label: str
    name: str | None


@dataclass(frozen=True)
class _Search:
    """One question to a model. `lifted_parts` are the columns of `uses` that count, if common words are to lead."""

    nodes: Nodes
    target: Target
    node: Found
    k: int
    lang: str | None
    pos: list[str] | None
    lifted_parts: list[int] | None

    def run(self) -> list[_Candidate]:
        for size in (size for size in _SEARCH_SIZES if size >= 2 * self.k):
            result = self._query("lookup/search_index", size)
            best = self._best(result["found"])
            if len(best) == self.k and (size >= _REORDERED or self._is_out_of_reach(best[-1], result["reach"])):
                return best
            if size > self.nodes.model["size"]:
                break
        size = max(2 * self.k, _REORDERED if self.lifted_parts else _SEARCH_SIZES[0])
        while True:
            result = self._query("lookup/search_exactly", size)
            best = self._best(result["found"])
            if len(best) == self.k or result["count"] < size:
                return best
            size *= 8  # nodes outside the model took the places

    def _query(self, name: str, size: int) -> Row:
        model = self.nodes.model
        return self.nodes.db.run(
            name,
            {"label": self.target.label},
            index=model["indexes"][model["labels"].index(self.target.label)],
            uses=f"{model['name']}_uses",
            vector=self.node.vector,
            candidates=size,
            lang=self.lang,
            source=self.target.source,
            pos=self.pos,
            **self.nodes.naming,
        )[0]

    def _best(self, found: list[list[object]]) -> list[_Candidate]:
        """The first `k` in order, without the asked node and any whose value the model did not write."""
        asked = (self.node.label, self.node.name) if self.lang == self.node.lang else None
        candidates = [each for each in map(_Candidate._make, found) if each.word is not None]
        candidates = [each for each in candidates if (each.label, each.word) != asked]
        candidates.sort(key=lambda candidate: (-self._score(candidate), candidate.word))
        best: dict[tuple[str, str], _Candidate] = {}
        for batch in batched(candidates, 2 * self.k, strict=False):
            for candidate in self._covered(batch):
                best.setdefault((candidate.label, candidate.word), candidate)
            if len(best) >= self.k:
                break
        return list(best.values())[: self.k]

    def _covered(self, candidates: Sequence[_Candidate]) -> list[_Candidate]:
        suffix, covered = f"@{self.lang}" if self.lang else "", {}
        for label in {each.label for each in candidates}:
            keys = [each.word + suffix for each in candidates if each.label == label]
            covered[label] = model_values.covered(self.nodes.db, self.nodes.model, label, keys)
        return [each for each in candidates if each.word + suffix in covered[each.label]]

    def _score(self, candidate: _Candidate) -> float:
        if self.lifted_parts is None:
            return candidate.cosine
        uses = sum(candidate.uses[part] for part in self.lifted_parts) if candidate.uses else 0
        lift = min(_LIFT_FOR_PART_OF_SPEECH + _LIFT_PER_LOG_USE * math.log(uses), _MAX_LIFT) if uses else 0
        if " " in candidate.word:
            lift -= _PHRASE_PENALTY
        return candidate.cosine + lift * abs(candidate.cosine)

    def _is_out_of_reach(self, last: _Candidate, lowest_cosine: float) -> bool:
        """Whether no lift could put a node that the search has not reached ahead of the last one to be shown."""
        return self.lifted_parts is None or self._score(last) >= lowest_cosine + _MAX_LIFT * abs(lowest_cosine)


def nearest(
    db: Connection,
    model: Row,
    node: Found,
    k: int,
    *,
    to_label: str | None = None,
    to_lang: str | None = None,
    pos: spelling.Names = (),
    raw: bool = False,
) -> list[Row]:
    """Return the `word` and `cosine` of the `k` nearest nodes, and any `label`, `name` or `definition`.

    There are fewer only if the model has no more that pass the filters. The arguments are as in
    `Database.neighbours`.

    Raises:
        KgembedError: If `k` is below 1, or the model lacks the label or the language.
    """
    if k < 1:
        raise KgembedError(f"{for_caller('-k', '`k`')} must be at least 1")
    letters = spelling.pos_letters(pos)
    types = spelling.synset_types(letters)
    if node.vector is None:
        lookup.language_in(model, to_lang or node.lang or "")
        return db.run("lookup/near", word=node.name, lang=node.lang, model=model["name"], pos=types, k=k)
    nodes = Nodes(db, model)
    target = nodes.target(to_label or node.label)
    lang = lookup.language_in(model, to_lang or node.lang or model["langs"][0]) if target.is_words else None
    lifted_parts = _usual_parts(node, letters) if lang and node.lang and model["lexical"] and not raw else None
    rows = []
    for found in _Search(nodes, target, node, k, lang, types, lifted_parts).run():
        row = {"word": found.word, "cosine": found.cosine, "definition": found.definition}
        if nodes.title(target):
            row |= {"label": found.label, "name": found.name or found.word}
        rows.append({field: value for field, value in row.items() if value is not None})
    return rows


def neighbourhoods(
    db: Connection, model: Row, nodes: Sequence[Found], k: int
) -> tuple[dict[str, list[str]], dict[str, list[float]]]:
    """Return the names of each node's `k` neighbours, and the vectors of the nodes and neighbours by name.

    Raises:
        KgembedError: If they are too many for a map, or the model holds no vectors.
    """
    if not 0 < len(nodes) * (k + 1) <= MAX_MAP_WORDS:
        raise KgembedError(
            f"a map has room for 1 to {MAX_MAP_WORDS} words; name fewer, or lower {for_caller('-k', '`k`')}"
        )
    groups: dict[str, list[str]] = {}
    vectors: dict[str, list[float]] = {}
    for node in nodes:
        vectors[node.title or node.name] = lookup.vector_of(model, node)
        group = groups[node.title or node.name] = []
        for row in nearest(db, model, node, k):
            key = Nodes(db, model).full_key(row.get("label", ""), row["word"])
            neighbour = lookup.find(db, model, Asked(key, node.lang))
            if neighbour is None:
                raise KgembedError(f"{key!r} lost its vector just now; ask again")
            group.append(neighbour.title or neighbour.name)
            vectors[group[-1]] = lookup.vector_of(model, neighbour)
    return groups, vectors


def _usual_parts(word: Found, letters: Sequence[str]) -> list[int]:
    """The columns of `uses` for the parts of speech that were asked for, or else for those the word mostly has."""
    if letters:
        return sorted({PARTS_OF_SPEECH.index(letter.replace("s", "a")) for letter in letters})
    uses = word.uses or ()
    return [part for part, count in enumerate(uses) if count == max(uses)]
