"""Reading running text as the words and phrases of a vocabulary."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from kgembed.text.accents import AccentIndex
from kgembed.text.base_forms import Reading, proposals, readings, stem
from kgembed.text.lexicon import Lexicon
from kgembed.text.stop_words import function_words
from kgembed.text.tokens import is_word

REMEMBERED_FORMS = 1 << 17
_COMMON_WORDS = 15_000


class Vocabulary:
    """The words of one language, which are found from their inflections too.

    Args:
        rows: The row of each word in `commonness` and `lexicon`. Words are in their normal spelling.
        lang: Their language.
        commonness: How common the word in each row is.
        lexicon: The words' parts of speech and irregular forms, if they are known.
        is_literal: Whether the words are a text's own tokens, so that each stands for itself and none is passed over.
    """

    def __init__(
        self,
        rows: Mapping[str, int],
        lang: str,
        commonness: Sequence[float],
        lexicon: Lexicon | None = None,
        *,
        is_literal: bool = False,
    ) -> None:
        self.rows, self.lang, self.lexicon = rows, lang, lexicon
        self._commonness, self._is_literal = commonness, is_literal
        self._function_words = function_words(lang)
        self.readings = lru_cache(REMEMBERED_FORMS)(self._readings)
        self._proposals = lru_cache(REMEMBERED_FORMS)(self._find_proposals)

    def _readings(self, form: str) -> tuple[Reading, ...]:
        """The words that a form may stand for: itself, its base forms, or else its spelling with accents."""
        found = tuple(readings(form, self.lang, self._parts_of_speech, self._irregular(form)))
        if not found and (accented := self._accents.restore(form)):
            return (Reading(accented, ""),)
        if not found and self._is_literal:
            return tuple(Reading(word, "") for word in self._by_stem.get(stem(form, self.lang), ()))
        return found

    def commonness(self, word: str) -> float:
        """Return how common one of the vocabulary's words is."""
        return self._commonness[self.rows[word]]

    def is_common(self, word: str) -> bool:
        """Return whether a word is among the commonest few thousand."""
        return self.commonness(word) >= self._least_common

    @cached_property
    def _least_common(self) -> float:
        return min(heapq.nlargest(_COMMON_WORDS, map(self.commonness, self.rows)), default=0.0)

    def likeliest(self, form: str) -> str | None:
        """Return the word that a form most likely means in running text, or None if it can mean none.

        `eyes` is a word of its own, but a text more likely means `eye`.
        """
        found = self.readings(form)
        if len(found) > 1 and self.lang == "en" and not self._is_literal:
            return max((reading.word for reading in found), key=self.commonness)
        return found[0].word if found else None

    def is_function_word(self, token: str) -> bool:
        """Return whether a token is one of the language's function words."""
        return token in self._function_words

    def is_content(self, token: str) -> bool:
        """Return whether a token is neither a function word nor a punctuation mark."""
        if self._is_literal and token in self.rows:
            return True
        return token not in self._function_words and is_word(token[0])

    def phrases_at(self, tokens: Sequence[str], start: int) -> Iterator[tuple[int, Reading]]:
        """Yield the phrases that begin at a token, each after the position at which it ends.

        The first or the last word of a phrase may be inflected, as in `gave up` and `ice creams`.
        """
        for beginning in self._beginnings(tokens[start]):
            phrase = beginning.word
            for position in range(start + 1, len(tokens)):
                token = tokens[position]
                for ending in self._proposals(token):
                    if f"{phrase} {ending.word}" in self.rows:
                        yield position + 1, Reading(f"{phrase} {ending.word}", beginning.pos or ending.pos)
                        break
                phrase = f"{phrase} {token}"
                if phrase not in self._phrase_starts:
                    break

    def _beginnings(self, token: str) -> list[Reading]:
        return [each for each in self._proposals(token) if each.word in self._phrase_starts]

    def _find_proposals(self, token: str) -> tuple[Reading, ...]:
        """A part of a phrase need not be a word itself."""
        return tuple(proposals(token, self.lang, self._irregular(token)))

    def _irregular(self, form: str) -> Sequence[str]:
        return self.lexicon.irregular.get(form, ()) if self.lexicon and self.lang == "en" else ()

    @cached_property
    def _phrase_starts(self) -> set[str]:
        """All that a phrase can begin with: `ice` and `ice cream` for `ice cream cone`."""
        starts = set()
        for word in self.rows:
            while " " in word:
                word = word.rpartition(" ")[0]
                starts.add(word)
        return starts

    @cached_property
    def _accents(self) -> AccentIndex:
        return AccentIndex(self.rows)

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        """A text's tokens are inflected themselves, so that `sauce` must find `sauces`."""
        index: dict[str, list[str]] = {}
        for word in sorted(self.rows, key=self.commonness, reverse=True):
            index.setdefault(stem(word, self.lang), []).append(word)
        return index

    def _parts_of_speech(self, word: str) -> str | None:
        row = self.rows.get(word)
        if row is None:
            return None
        return self.lexicon.parts_of_speech(row) if self.lexicon else ""
