import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgembed.text.base_forms import find_word, readings, words_to_check

LEXICON = {
    **dict.fromkeys(["tim", "doe", "u", "as", "ga", "hi", "goose", "woman", "wolf", "serf", "city", "menu"], "n"),
    **dict.fromkeys(["ice cream", "push-up", "mass", "masse", "physic", "cat", "belief"], "n"),
    **dict.fromkeys(["dog", "time", "bark", "hop", "win", "box", "sing", "singe", "see", "do", "go", "carry"], "nv"),
    **dict.fromkeys(["tall", "numb", "own", "new", "cut"], "a"),
    "large": "s",
}


@pytest.mark.parametrize(
    "pair",
    [
        "dogs:dog",
        "boxes:box",
        "cities:city",
        "wolves:wolf",
        "women:woman",
        "masses:mass",
        "menus:menu",
        "barking:bark",
        "timed:time",
        "carries:carry",
        "taller:tall",
        "largest:large",
        "does:do",
        "going:go",
        "singing:sing",
        "singed:singe",
        "push-ups:push-up",
    ],
)
def test_an_inflection_leads_to_its_base(pair):
    form, base = pair.split(":")
    assert find_word(form, "en", LEXICON.get) == base


@pytest.mark.parametrize(
    "form",
    [
        "timer",
        "us",
        "ass",
        "gas",
        "his",
        "news",
        "physics",
        "number",
        "owner",
        "seed",
        "hoped",
        "wines",
        "cuter",
        "catting",
        "serves",
        "believes",
    ],
)
def test_a_word_that_only_looks_inflected_has_no_base(form):
    assert find_word(form, "en", LEXICON.get) is None


def test_phrases_irregular_forms_and_other_languages():
    assert find_word("ice creams", "en", LEXICON.get) == "ice cream"
    assert find_word("geese", "en", LEXICON.get, ["goose"]) == "goose"
    assert find_word("dogs", "da", LEXICON.get) is None
    assert find_word("dogs", "en", (LEXICON | {"dogs": "n"}).get) == "dogs"


def test_without_a_lexicon_only_a_regular_plural_has_a_base():
    bare = dict.fromkeys(["tim", "as", "sinn", "doe", "u", "new", "len", "viru", "herr", "corn", "dog", "city"], "")
    unknown = ["timer", "ass", "sinner", "does", "us", "news", "lens", "virus", "herring", "corner", "corned"]
    assert [find_word(form, "en", bare.get) for form in unknown] == [None] * len(unknown)
    assert [find_word(form, "en", bare.get) for form in ("dogs", "cities")] == ["dog", "city"]


@settings(derandomize=True)
@given(st.text("abdeos -", max_size=6), st.sampled_from(["", "s", "es", "ies", "ed", "ing", "er", "men"]))
def test_the_words_to_check_are_all_that_is_asked_about(stem, ending):
    asked = []
    list(readings(stem + ending, "en", asked.append))
    assert set(asked) == set(words_to_check(stem + ending, "en"))


def test_looking_up_a_word_imports_nothing_slow():
    code = "import sys, kgembed.text.base_forms, kgembed.text.tokens; print({'numpy', 'nltk'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
