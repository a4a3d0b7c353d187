"""The base forms of words in languages other than English, from the dictionaries of simplemma."""

from collections.abc import Callable, Iterator
from functools import cache

from kgembed.text.accents import with_one_accent

# simplemma's names for languages that wordnets name otherwise.
_CODES = {"bs": "hbs", "hr": "hbs", "sr": "hbs", "no": "nb", "fil": "tl"}
_LONGEST_WORD = 40


def lemmas(form: str, lang: str) -> Iterator[str]:
    """Yield the base forms that a word or phrase may have, likeliest first. A language without a dictionary has none.

    Args:
        form: A word or phrase in lower case. A word may lack an accent, where only one base form fits.
        lang: The tag of its language.
    """
    look_up = _dictionary(lang)
    if look_up is None:
        return
    words = form.split(" ")
    bases = [_lemma(word, look_up) for word in words]
    # A phrase may inflect its first word (`estaciones de tren`), its last, or all of them (`osos polares`).
    proposals = ([bases[0], *words[1:]], [*words[:-1], bases[-1]], bases)
    yield from dict.fromkeys(base for base in map(" ".join, proposals) if base != form)
    if len(words) == 1 and (base := _with_accent(form, look_up, besides=bases[0])) != form:
        yield base  # `arboles` is a form of a rare verb, but more likely `árboles`


def is_listed(form: str, lang: str) -> bool:
    """Return whether the language's dictionary has this form, which is then no misspelling."""
    look_up = _dictionary(lang)
    return look_up is not None and look_up(form) is not None


def _lemma(word: str, look_up: Callable[[str], str | None]) -> str:
    return (look_up(word) or _with_accent(word, look_up)).lower() if word else word


def _with_accent(word: str, look_up: Callable[[str], str | None], besides: str = "") -> str:
    if len(word) > _LONGEST_WORD:
        return word
    found = {lemma.lower() for spelling in with_one_accent(word) if (lemma := look_up(spelling))} - {besides}
    return found.pop() if len(found) == 1 else word


@cache
def _dictionary(lang: str) -> Callable[[str], str | None] | None:
    """Only listed forms count. simplemma's rules for other words would lead a name or a typo to a stranger."""
    from simplemma.strategies import DictionaryLookupStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = lang.partition("-")[0]
    code = _CODES.get(code, code)
    if code not in SUPPORTED_LANGUAGES:
        return None
    strategy = DictionaryLookupStrategy()
    return lambda word: strategy.get_lemma(word, code)
