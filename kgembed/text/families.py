"""Words with the same stem, such as `rápidamente` and `rápido`, in the languages that Snowball has a stemmer for."""

from collections.abc import Callable, Iterable
from functools import cached_property

from kgembed.text.accents import without_accents

_SHORTEST_STEM = 4
_SNOWBALL_NAMES = """
    ar:arabic da:danish de:german es:spanish fi:finnish fr:french hu:hungarian it:italian nb:norwegian nl:dutch
    no:norwegian pt:portuguese ro:romanian ru:russian sv:swedish
"""
_STEMMERS = dict(pair.split(":") for pair in _SNOWBALL_NAMES.split())


class Families:
    """Finds the words of a vocabulary that share a form's stem."""

    def __init__(self, words: Iterable[str], lang: str) -> None:
        self._words, self._language = words, _STEMMERS.get(lang.partition("-")[0])

    def relatives(self, form: str) -> list[str]:
        """Return the words with the stem of this form. A short stem has none, as it is shared by chance."""
        if self._language is None or len(stem := self._stem(form)) < _SHORTEST_STEM:
            return []
        words = self._by_beginning.get(stem[:_SHORTEST_STEM], ())
        # Snowball may cut more from the shorter word: `rápidamente` gives `rapid`, but `rápido` gives `rap`.
        return [word for word in words if stem in (self._stem(word), without_accents(word)[:-1])]

    @cached_property
    def _stem(self) -> Callable[[str], str]:
        from nltk.stem.snowball import SnowballStemmer

        stemmer = SnowballStemmer(self._language)
        return lambda word: without_accents(stemmer.stem(word))

    @cached_property
    def _by_beginning(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for word in filter(str.isalpha, self._words):
            index.setdefault(without_accents(word)[:_SHORTEST_STEM], []).append(word)
        return index
