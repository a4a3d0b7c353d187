"""What a model remembers of its wordnet's words, so that it can look them up without the database."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgembed.text.words import PARTS_OF_SPEECH

type Ints = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """`senses` and `tags` count each word's senses and corpus tags, in a column per part of speech (n v a r).

    `irregular` leads from an irregular English form to the names of its base words.
    """

    senses: Ints
    tags: Ints
    irregular: dict[str, list[str]]

    def has(self, row: int, pos: str) -> bool:
        return bool(self.senses[row, PARTS_OF_SPEECH.index(pos)])

    def take(self, rows: Ints | list[int]) -> Lexicon:
        return Lexicon(self.senses[rows], self.tags[rows], self.irregular)
