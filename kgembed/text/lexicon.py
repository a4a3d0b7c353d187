"""What a model remembers of its wordnet's words, so that it can look them up without the database."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kgembed.text.words import PARTS_OF_SPEECH

type Ints = NDArray[np.integer[Any]]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """Counts for each word of a vocabulary, with a row for each word and a column for each part of speech (n v a r).

    Attributes:
        senses: How many senses the word has. A word outside the wordnet has none.
        tags: How often those senses were tagged in the wordnet's corpus.
        irregular: The base words of each irregular English form, such as `goose` for `geese`.
    """

    senses: Ints
    tags: Ints
    irregular: dict[str, list[str]]

    def has(self, row: int, pos: str) -> bool:
        """Return whether the word in this row has a sense with this part of speech."""
        return bool(self.senses[row, PARTS_OF_SPEECH.index(pos)])

    def parts_of_speech(self, row: int) -> str:
        """Return the letters of the parts of speech that the word in this row has, such as `nv`."""
        counts = self.senses[row].tolist()
        return "".join([pos for pos, count in zip(PARTS_OF_SPEECH, counts, strict=True) if count])

    def take(self, rows: Ints | list[int]) -> Lexicon:
        """Return the lexicon of the words in these rows."""
        return Lexicon(self.senses[rows], self.tags[rows], self.irregular)

    def padded(self, words: int) -> Lexicon:
        """Return the lexicon with rows for this many more words, of which nothing is known."""
        senses, tags = (np.pad(counts, ((0, words), (0, 0))) for counts in (self.senses, self.tags))
        return Lexicon(senses, tags, self.irregular)


def commonness(tags: Ints, senses: Ints, mentions: NDArray[Any] | int = 0) -> NDArray[np.float64]:
    """Return how common each word is, as far as a lexical graph can tell: `1 + tags + (senses - 1 + mentions) / 2`.

    Args:
        tags: How often each word was tagged in the wordnet's corpus.
        senses: How many senses it has. A word with none counts as a word with one.
        mentions: How many definitions, examples and associations lead to it.
    """
    further_senses = np.maximum(senses - 1, 0)
    return np.asarray(1 + tags + (further_senses + mentions) / 2, np.float64)
