"""How words, languages and parts of speech are spelled in keys."""

import unicodedata
from collections.abc import Mapping, Sequence

from kgembed.errors import KgembedError

PARTS_OF_SPEECH = "nvar"
_POS_NAMES = {"noun": "n", "verb": "v", "adjective": "a", "adj": "a", "s": "a", "adverb": "r", "adv": "r"}
# Wordnets name one member of a macrolanguage, where users and other data name the language itself.
_USUAL_TAGS = {"cmn": "zh", "cmn-hans": "zh", "als": "sq", "arb": "ar", "zsm": "ms", "pes": "fa", "swh": "sw"}


def normalise(word: str) -> str:
    """Return the name of a word's node: in Unicode's form NFC and lower case, with spaces for underscores."""
    folded = unicodedata.normalize("NFC", word.lower()).strip()
    return folded.replace("_", " ").replace("\N{NO-BREAK SPACE}", " ").strip() or folded


def language_tag(language: str) -> str:
    """Return the short tag of a language, such as `da` for `dan`.

    Raises:
        KgembedError: If this is not a language code.
    """
    if len(language) == 2 and language.isalpha():
        return language.lower()
    if language.lower() in _USUAL_TAGS:
        return _USUAL_TAGS[language.lower()]
    import langcodes

    if not langcodes.tag_is_valid(language):
        raise KgembedError(f"{language!r} is not a language code; use one such as en or da")
    return langcodes.standardize_tag(language)


def part_of_speech(name: str) -> str:
    """Return the letter of a part of speech (n, v, a or r). Adjective satellites count as adjectives.

    Raises:
        KgembedError: If this is neither such a letter nor a name such as `noun` or `adj`.
    """
    letter = _POS_NAMES.get(name.lower(), name.lower())
    if letter not in tuple(PARTS_OF_SPEECH):
        raise KgembedError(f"unknown part of speech {name!r}; choose from n, v, a, r")
    return letter


def word_key(name: str, lang: str, langs: Sequence[str]) -> str:
    """Return a word's key in a graph or model of these languages: `gift`, or `gift@da` among several."""
    return f"{name}@{lang}" if len(langs) > 1 else name


def split_key(key: str, langs: Sequence[str]) -> tuple[str, str]:
    """Return the name and the language in a word's key. A key without a language is in the first of `langs`."""
    name, _, lang = key.rpartition("@")
    return (name, lang) if len(langs) > 1 and lang in langs else (key, langs[0])


def rows_in_language(rows: Mapping[str, int], lang: str, langs: Sequence[str]) -> Mapping[str, int]:
    """Return the row of each word of one language under its plain name, given the row of each key."""
    if len(langs) == 1:
        return rows
    suffix = f"@{lang}"
    return {key.removesuffix(suffix): row for key, row in rows.items() if key.endswith(suffix)}
