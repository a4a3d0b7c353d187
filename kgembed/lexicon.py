"""What a model remembers of its wordnet's words, so that it can look them up without the database."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from kgembed.arrays import Ints
from kgembed.words import PARTS_OF_SPEECH

if TYPE_CHECKING:
    from kgembed.graph import Graph


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`senses` and `tags` count each word's senses and corpus tags, in a column per part of speech (n v a r).

    `irregular` leads from an irregular English form to the names of its base words.
    """

    senses: Ints
    tags: Ints
    irregular: dict[str, list[str]]

    @classmethod
    def of(cls, graph: Graph) -> Lexicon:
        letters = graph.nodes["pos"].to_numpy()[graph.senses.synset]
        columns = np.array([PARTS_OF_SPEECH.find(pos.replace("s", "a") or "?") for pos in letters], np.int64)
        known = columns >= 0
        cells = (graph.senses.word[known], columns[known])
        senses, tags = np.zeros((2, graph.size, len(PARTS_OF_SPEECH)), np.int32)
        np.add.at(senses, cells, 1)
        np.add.at(tags, cells, graph.senses.count[known])

        irregular: dict[str, list[str]] = {}
        words = graph.nodes.iloc[: graph.size]
        for key, lang, forms in zip(words["key"], words["lang"], words["forms"], strict=True):
            for form in forms if lang == "en" else ():
                irregular.setdefault(form, []).append(key.removesuffix("@en"))
        return cls(senses, tags, irregular)

    def has(self, row: int, pos: str) -> bool:
        return bool(self.senses[row, PARTS_OF_SPEECH.index(pos)])

    def take(self, rows: Ints | list[int]) -> Lexicon:
        return Lexicon(self.senses[rows], self.tags[rows], self.irregular)
