"""The word and part of speech that each token of a sentence stands for.

This is a naive Bayes classifier. It weighs how common each reading is, and how often the tokens on either side stand
beside that part of speech in the wordnet's own example sentences.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kgembed.text.base_forms import Reading
from kgembed.text.vocabulary import REMEMBERED_FORMS, Vocabulary
from kgembed.text.words import PARTS_OF_SPEECH

type Odds = Mapping[str, Sequence[float]]
"""For each clue, the logarithm of how well it fits each part of speech."""

EDGE = "."  # what stands before and after a sentence
_COMMONNESS_WEIGHT = 0.8
_NO_ODDS = (0.0,) * len(PARTS_OF_SPEECH)
_SMOOTHING = 4.0
SENTENCE_ENDS = frozenset(".!?;")
_PLACES = """
    above across against along around before behind below between beyond down inside near off outside over past
    through under up within
"""
_ARTICLES = "a an the this that these those my your his her its our their"
_ALSO_PREPOSITIONS, _DETERMINERS = frozenset(_PLACES.split()), frozenset(_ARTICLES.split())


class Tagged(NamedTuple):
    """The tokens from `start` up to `end`, read as the word in a `row` with the part of speech in column `pos`."""

    start: int
    end: int
    row: int
    pos: int


class _Option(NamedTuple):
    score: float
    row: int
    pos: int


def learn_odds(cases: Iterable[tuple[str, int]]) -> dict[str, list[float]]:
    """Return `log(P(pos | clue) / P(pos))` from pairs of a clue and a part of speech. Rare clues stay near zero."""
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(PARTS_OF_SPEECH))
    for clue, pos in cases:
        counts[clue][pos] += 1
    totals = [sum(row[pos] for row in counts.values()) + 1 for pos in range(len(PARTS_OF_SPEECH))]
    shares = [total / sum(totals) for total in totals]
    return {
        clue: [
            round(math.log((count / share + _SMOOTHING) / (sum(row) + _SMOOTHING)), 3)
            for count, share in zip(row, shares, strict=True)
        ]
        for clue, row in counts.items()
        if sum(row) > 1
    }


class Tagger:
    """Finds the content words and phrases of a wordnet in running text.

    Args:
        vocabulary: The wordnet's words.
        uses: How common each word is as each part of speech, or 0 where it has no such sense.
        odds: What `learn_odds` gave for the `clues` around words whose part of speech is known.
    """

    def __init__(self, vocabulary: Vocabulary, uses: NDArray[np.float32], odds: Odds) -> None:
        self._vocabulary, self._uses, self._odds = vocabulary, uses, odds
        self._options_of = lru_cache(REMEMBERED_FORMS)(lambda token: self._options(vocabulary.readings(token)))
        self._kind = lru_cache(REMEMBERED_FORMS)(self._find_kind)

    def tag(self, tokens: Sequence[str], also: str = "") -> Iterator[Tagged]:
        """Yield the content words in order, and any function word that is a form of the word `also`."""
        vocabulary, end, previous = self._vocabulary, 0, ""
        for start, token in enumerate(tokens):
            if start < end or not (self._is_content(tokens, start) or (also and self.is_form(token, also))):
                continue
            before, _ = self.clues(tokens, start, start + 1)
            before = f"{previous} _" if previous and end == start else before
            end, options = start + 1, self._options_of(token)
            for phrase_end, phrase in vocabulary.phrases_at(tokens, start):
                if phrase_end > end and (found := self._phrase_options(phrase, tokens[phrase_end - 1])):
                    end, options = phrase_end, found
            previous = ""
            if options:
                best = self._best(options, before, self.clues(tokens, start, end)[1])
                previous = self._kind_of(token, best) if end == start + 1 else f"<{PARTS_OF_SPEECH[best.pos]}>"
                yield Tagged(start, end, best.row, best.pos)

    def _is_content(self, tokens: Sequence[str], position: int) -> bool:
        """A wordnet has `near` as a verb and an adjective, but in `near the river` it is a preposition."""
        is_preposition = tokens[position] in _ALSO_PREPOSITIONS and not _DETERMINERS.isdisjoint(
            tokens[position + 1 : position + 2]
        )
        return self._vocabulary.is_content(tokens[position]) and not is_preposition

    def is_form(self, token: str, word: str) -> bool:
        """Return whether a token is this word, or an inflection of it."""
        return token == word or any(reading.word == word for reading in self._vocabulary.readings(token))

    def clues(self, tokens: Sequence[str], start: int, end: int) -> tuple[str, str]:
        """Return what stands before and after some tokens: a function word, a mark, or a kind of content word."""
        before = self._kind(tokens[start - 1]) if start else EDGE
        after = self._kind(tokens[end]) if end < len(tokens) else EDGE
        return f"{before} _", f"_ {after}"

    def _best(self, options: Sequence[_Option], before: str, after: str) -> _Option:
        left, right = self._odds.get(before, _NO_ODDS), self._odds.get(after, _NO_ODDS)
        return max(options, key=lambda option: option.score + left[option.pos] + right[option.pos])

    def _phrase_options(self, phrase: Reading, last_token: str) -> list[_Option]:
        """`lives in` is seldom the phrasal verb, so one that ends in a function word must be known to be used."""
        lexicon, row = self._vocabulary.lexicon, self._vocabulary.rows[phrase.word]
        is_likely = self._vocabulary.is_content(last_token) or (lexicon and lexicon.tags[row].sum() > 1)
        return self._options([phrase]) if is_likely else []

    def _options(self, readings: Iterable[Reading]) -> list[_Option]:
        options = []
        for reading in readings:
            row = self._vocabulary.rows[reading.word]
            for pos, uses in enumerate(self._uses[row].tolist() if row < len(self._uses) else ()):
                if uses and reading.pos in ("", PARTS_OF_SPEECH[pos]):
                    options.append(_Option(_COMMONNESS_WEIGHT * math.log(uses), row, pos))
        return sorted(options, key=lambda option: -option.score)

    def _find_kind(self, token: str) -> str:
        if token in _ALSO_PREPOSITIONS or not self._vocabulary.is_content(token):
            return EDGE if token in SENTENCE_ENDS else token
        options = self._options_of(token)
        if not options:
            return "<number>" if token[0].isdigit() else "<name>"
        return self._kind_of(token, options[0])

    def _kind_of(self, token: str, option: _Option) -> str:
        is_inflected = self._vocabulary.rows.get(token) != option.row
        return f"<{PARTS_OF_SPEECH[option.pos]}{token[-1] if is_inflected else ''}>"
