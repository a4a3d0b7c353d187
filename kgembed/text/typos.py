"""The words that a misspelling may have been meant as."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property

_LETTERS_TRIED = 40
_SAMPLE_STEP = 50_000  # about this many words are enough to find the alphabet
_VOWELS = str.maketrans("eiouy", "aaaaa")
_REPEATS = re.compile(r"(.)\1+")


def outline(word: str) -> str:
    """Return what the usual slips leave unchanged: all vowels but a first letter count as one, and doubles as single.

    So `acomodate` has the outline of `accommodate`, and `definately` that of `definitely`.
    """
    return _REPEATS.sub(r"\1", word[:1] + word[1:].translate(_VOWELS))


def swaps(word: str) -> Iterator[str]:
    """Yield the word with each two neighbouring letters exchanged."""
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))


def edit_distance(first: str, second: str) -> int:
    """Return how many letters must be added, dropped or changed to turn one word into another (Levenshtein 1966)."""
    previous = list(range(len(second) + 1))
    for row, letter in enumerate(first, 1):
        current = [row]
        for column, other in enumerate(second):
            current.append(min(previous[column] + (letter != other), previous[column + 1] + 1, current[-1] + 1))
        previous = current
    return previous[-1]


class Typos:
    """Finds the words of a vocabulary that are spelled almost like a given one."""

    def __init__(self, words: Collection[str]) -> None:
        self._words = words

    def slips(self, typed: str, most_edits: int) -> list[str]:
        """Return the nearest words that differ by an exchange of two letters, or only in vowels and double letters."""
        distances = {word: edit_distance(typed, word) for word in self._by_outline.get(outline(typed), ())}
        distances |= {word: 1 for word in swaps(typed) if word in self._words}
        nearest = min([most_edits, *distances.values()])
        return [word for word, distance in distances.items() if distance == nearest]

    def one_edit_away(self, typed: str) -> list[str]:
        """Return the words with one letter more, fewer or changed. A first letter is taken to be right."""
        spellings = []
        for at in range(1, len(typed) + 1):
            before, rest, after = typed[:at], typed[at:], typed[at + 1 :]
            spellings.append(before + after)
            spellings += [before + letter + ending for letter in self._alphabet for ending in (rest, after)]
        return [word for word in spellings if word in self._words]

    @cached_property
    def _by_outline(self) -> dict[str, list[str]]:
        words = [word for word in self._words if word.isalpha()]
        index: dict[str, list[str]] = {}
        for word in words:
            index.setdefault(outline(word), []).append(word)
        return index

    @cached_property
    def _alphabet(self) -> list[str]:
        words = list(self._words)
        counts = Counter("".join(words[:: 1 + len(words) // _SAMPLE_STEP]))
        return [letter for letter, _ in counts.most_common() if letter.isalpha()][:_LETTERS_TRIED]
