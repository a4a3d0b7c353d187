"""The one look-up of base forms: which word of a vocabulary an inflected form stands for.

Other languages have a dictionary of forms (see `lemmatiser`). In English, cutting off an ending only proposes a base
form. The proposal stands if English spells that word's inflection this way, and if the lexicon gives the word a part
of speech that takes the ending. So `taller` is `tall`, but `timer` is neither `tim` nor `time`. Where no lexicon
describes a word, only its regular plural leads to it.

The endings are those of WordNet's `morphy`. NLTK has them too, but takes longer to import than `neighbours` may run.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from kgembed.text.accents import without_accents
from kgembed.text.lemmatiser import lemmas
from kgembed.text.stop_words import STOP_WORDS

type PartsOfSpeech = Callable[[str], str | None]
"""Says what a vocabulary knows of a word: None if it lacks the word, or else the letters of its parts of speech
(n, v, a or s, r). The letters are an empty string for a word that no lexicon describes."""


class Reading(NamedTuple):
    """A word that a form may stand for, and the part of speech that it must then have, or "" if any will do."""

    word: str
    pos: str


class _Rule(NamedTuple):
    """`ending` gives way to `replacement` in a word whose remaining stem matches the pattern `stem`."""

    pos: str
    ending: str
    replacement: str
    stem: str


_HAS_VOWEL = r".*[aeiouy].*"
_TAKES_ES = r".*(?:[sxz]|[cs]h)"
# `hop` doubles its consonant in `hopped`, so `hoped` cannot come from it.
_NEVER_DOUBLES = rf"(?![^aeiou]*[aeiou][^aeiouwxy]$){_HAS_VOWEL}"

# Likeliest first.
_RULES = (
    _Rule("n", "sses", "ss", r".+"),
    _Rule("n", "s", "", r".*[^s]"),
    _Rule("n", "es", "", _TAKES_ES),
    _Rule("n", "ves", "f", r".*(?:l|ea)"),
    _Rule("n", "men", "man", r"|wo|.{3,}"),
    _Rule("n", "ies", "y", r".*[^aeiou]"),
    _Rule("v", "s", "", r".*[^s]"),
    _Rule("v", "ies", "y", r".*[^aeiou]"),
    _Rule("v", "es", "", rf"{_TAKES_ES}|.*o"),
    _Rule("v", "ed", "e", _HAS_VOWEL),
    _Rule("v", "ed", "", _NEVER_DOUBLES),
    _Rule("v", "ing", "e", _HAS_VOWEL),
    _Rule("v", "ing", "", _NEVER_DOUBLES),
    _Rule("a", "er", "", _NEVER_DOUBLES),
    _Rule("a", "est", "", _NEVER_DOUBLES),
    _Rule("a", "er", "e", _HAS_VOWEL),
    _Rule("a", "est", "e", _HAS_VOWEL),
)
_ENDINGS = tuple({rule.ending for rule in _RULES})

# Shorter words are mostly letters, symbols and abbreviations: `us` is not the plural of `u`, nor `gas` of `ga`.
_SHORTEST_BASE = 3

# Forms that the rules miss or misread, and that WordNet does not list as irregular.
_EXCEPTIONS = {
    "ads": Reading("ad", "n"),
    "being": Reading("be", "v"),
    "cds": Reading("cd", "n"),
    "does": Reading("do", "v"),
    "doing": Reading("do", "v"),
    "goes": Reading("go", "v"),
    "going": Reading("go", "v"),
    "having": Reading("have", "v"),
    "pcs": Reading("pc", "n"),
    "singing": Reading("sing", "v"),
    "swinging": Reading("swing", "v"),
    "tvs": Reading("tv", "n"),
}

# Everyday words that only look inflected. A vocabulary that lacks one must not answer with its apparent stem.
_FALSE_PLURALS = """
    alas alias always athens atlas besides bias canvas chaos charles christmas corps cosmos diabetes ethos genus herpes
    james kansas laos lens mars measles mechanics news odds pathos perhaps physics rabies series sometimes species
    summons texas thomas wales whereas
"""
_FALSE_PARTICIPLES = "earring evening feed herring inning morning need seed weed wicked"
_FALSE_COMPARATIVES = """
    archer backer bother broker buffer buster butcher customer downer earnest easter foreigner forest founder hinder
    homer insider layer liter liver matter modest muster number offer oliver opener outer outsider owner porter
    presenter primer teenager tender
"""
_UNINFLECTED = STOP_WORDS.union(*map(str.split, (_FALSE_PLURALS, _FALSE_PARTICIPLES, _FALSE_COMPARATIVES)))
# `virus`, `tennis` and `physics` are singular. It takes a lexicon to tell them from `menus`, `skis` and `topics`.
_DOUBTFUL_PLURAL_ENDINGS = ("us", "is", "ics")


def find_word(form: str, lang: str, parts_of_speech: PartsOfSpeech, irregular: Sequence[str] = ()) -> str | None:
    """Return the form itself if the vocabulary has it, or else its likeliest base form there, or else None.

    The arguments are those of `readings`.
    """
    return next((reading.word for reading in readings(form, lang, parts_of_speech, irregular)), None)


def readings(form: str, lang: str, parts_of_speech: PartsOfSpeech, irregular: Sequence[str] = ()) -> Iterator[Reading]:
    """Yield the words of a vocabulary that a form may stand for: itself, and then its base forms, likeliest first.

    Args:
        form: A word or phrase in its normal spelling (see `words.normalise`).
        lang: Its language.
        parts_of_speech: What the vocabulary knows of each word.
        irregular: The words for which the lexicon lists this form as irregular, such as `goose` for `geese`.
    """
    for reading in proposals(form, lang, irregular):
        parts = parts_of_speech(reading.word)
        if parts is not None and _is_supported(form, reading, parts):
            yield reading


def words_to_check(form: str, lang: str, irregular: Sequence[str] = ()) -> list[str]:
    """Return every word that `readings` may ask about, so that a database can fetch them all in one query."""
    return list(dict.fromkeys(reading.word for reading in proposals(form, lang, irregular)))


def stem(form: str, lang: str) -> str:
    """Return what the inflections of a word have in common, without a lexicon: `sauc` for `sauce` and `sauces`."""
    if lang != "en":
        return next(lemmas(form, lang), form)
    return next(_without_ending(form, is_alone=True), Reading(form, "")).word.removesuffix("e")


def _is_supported(form: str, reading: Reading, parts: str) -> bool:
    if not reading.pos:
        return True
    if parts:
        return reading.pos in parts.replace("s", "a")
    return reading.pos == "n" and not form.endswith(_DOUBTFUL_PLURAL_ENDINGS)


def proposals(form: str, lang: str, irregular: Sequence[str]) -> Iterator[Reading]:
    """Yield a form and then each base form that it could have, whether or not a vocabulary has that word."""
    yield Reading(form, "")
    for base in irregular:
        yield Reading(base, "")
    if lang != "en":
        yield from (Reading(base, "") for base in lemmas(form, lang))
        return
    if (plain := without_accents(form)) != form:  # English dictionaries mostly write `cafe` and `naive`
        yield from proposals(plain, lang, ())
    if not form.endswith(_ENDINGS):
        return
    # In a phrase or a compound, it is the last word that inflects.
    start = max(form.rfind(" "), form.rfind("-")) + 1
    for base, pos in _without_ending(form[start:], is_alone=start == 0):
        yield Reading(form[:start] + base, pos)


def _without_ending(word: str, *, is_alone: bool) -> Iterator[Reading]:
    if word in _EXCEPTIONS:
        yield _EXCEPTIONS[word]
    elif word not in _UNINFLECTED:
        for rule in _RULES:
            stem = word.removesuffix(rule.ending)
            base = stem + rule.replacement
            is_long_enough = len(base) >= _SHORTEST_BASE or not is_alone  # `push-ups`
            if stem != word and is_long_enough and re.fullmatch(rule.stem, stem):
                yield Reading(base, rule.pos)
