"""Words that are typed without their accents."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

# The accents of Latin, Greek and Cyrillic letters, and the optional vowel points of Hebrew and Arabic. The combining
# marks of other scripts, such as Devanagari's vowels, are letters in their own right.
ACCENT = r"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u0652]"
_ACCENTS = re.compile(ACCENT)
_ACCENTED_LETTERS = {"a": "áàâäãå", "c": "ç", "e": "éèêë", "i": "íîï", "n": "ñ", "o": "óòôöõ", "u": "úùûü"}


def without_accents(word: str) -> str:
    """Return a word with its accents taken off, such as `cancion` for `canción`."""
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


def accented_spelling(typed: str, words: Iterable[str]) -> str | None:
    """Return the one word among these that is `typed` with accents added, or None if none is, or several are.

    An accent that was typed is never taken away, because it may be what tells two words apart: `año` is not `ano`.
    """
    letters = unicodedata.normalize("NFD", typed)
    pattern = re.compile("".join(f"{re.escape(letter)}{ACCENT}*" for letter in letters))
    found = {word for word in words if pattern.fullmatch(unicodedata.normalize("NFD", word))}
    return found.pop() if len(found) == 1 else None


def with_one_accent(word: str) -> Iterator[str]:
    """Yield each spelling of a word that has one more of the common Latin accents."""
    for position, letter in enumerate(word):
        for accented in _ACCENTED_LETTERS.get(letter, ""):
            yield word[:position] + accented + word[position + 1 :]


class AccentIndex:
    """Finds the words of a vocabulary from their spelling without accents."""

    def __init__(self, words: Iterable[str]) -> None:
        self._spellings: dict[str, list[str]] = {}
        for word in words:
            if (plain := without_accents(word)) != word:
                self._spellings.setdefault(plain, []).append(word)

    def alike(self, typed: str) -> list[str]:
        """Return the words with accents that differ from this one in accents alone."""
        return self._spellings.get(without_accents(typed), [])

    def restore(self, typed: str) -> str | None:
        """Return what `accented_spelling` does among the vocabulary's words."""
        words = self.alike(typed)
        return accented_spelling(typed, words) if words else None
