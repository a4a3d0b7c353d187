"""Inflections and accents outside English."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgembed import Model, Vectors
from kgembed.support.provenance import Selection
from kgembed.text.accents import accented_spelling, without_accents


def model_of(words, lang):
    return Model({"word": Vectors(words, np.eye(len(words)))}, selection=Selection(langs=(lang,)))


SPANISH = model_of(["perro", "canción", "árbol", "ano", "oso polar", "rápido", "comer", "cásó", "casó", "muerto"], "es")


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("Perros", "perro"),
        ("cancion", "canción"),
        ("canciones", "canción"),
        ("arboles", "árbol"),
        ("comió", "comer"),
        ("osos polares", "oso polar"),
        ("año", None),
        ("caso", None),
    ],
)
def test_a_spanish_word_is_found(typed, word):
    row = SPANISH.find(typed)
    assert (None if row is None else SPANISH.keys[row]) == word


def test_a_real_word_is_no_misspelling():
    assert SPANISH.texts().guesses("rápidamente el perrro en el muelto del huerto") == {
        "rápidamente": ["rápido"],
        "perrro": ["perro"],
        "muelto": ["muerto"],
    }


def test_a_language_without_a_dictionary_still_finds_accents():
    assert model_of(["nước", "किताब"], "vi").find("nuoc") == 0
    assert without_accents("किताब") == "किताब"


@given(st.text("aáeéñnç.*(", min_size=1, max_size=8))
def test_a_word_is_found_without_its_accents(word):
    assert accented_spelling(without_accents(word), [word, word + "x"]) == word
