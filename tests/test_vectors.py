"""Vectors, look-up and saved models."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgembed
from kgembed import KgembedError, Vectors, store
from kgembed.text import words

KEYS = ["dog", "ice cream", "nan", "café", '"', "007"]


@pytest.fixture
def vectors():
    return Vectors(KEYS, np.random.default_rng(0).standard_normal((len(KEYS), 5)))


def test_an_unknown_key_is_a_key_error_with_suggestions(vectors):
    with pytest.raises(KeyError, match="did you mean dog"):
        vectors["dogg"]


@given(st.text(min_size=1))
def test_normalising_twice_changes_nothing(word):
    assert words.normalise(words.normalise(word)) == words.normalise(word)


def test_a_saved_model_opens_whole_and_finds_inflected_words(mini_graph):
    model = kgembed.train(mini_graph, "fuse", dim=8, name="kept")
    store.save_model(model)
    again = kgembed.load_model("kept")
    for kind, space in model.spaces.items():
        assert again.spaces[kind].keys == space.keys
        assert np.array_equal(again.spaces[kind].matrix, space.matrix)
    assert np.array_equal(again.uses, model.uses)
    assert (again.settings, again.sources, again.selection) == (model.settings, model.sources, model.selection)
    found = [again.find(word) for word in ("Dogs", "geese", "ice_cream", "barking", "catting")]
    assert [row and again.keys[row] for row in found] == ["dog", "goose", "ice cream", "bark", None]


@pytest.mark.parametrize("damage", [lambda data: data[:-100], lambda data: data[:9000] + b"xx" + data[9002:]])
def test_a_damaged_model_is_named(mini_graph, damage):
    path = store.save_model(replace(kgembed.train(mini_graph, "random"), name="hurt"))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(KgembedError, match=r"hurt\.npz is damaged"):
        kgembed.load_model("hurt")


def test_most_similar_takes_keys_vectors_and_weights():
    vectors = Vectors(
        ["east", "north", "northeast", "west", "also east"], np.array([[2, 0], [0, 1], [1, 1], [-1, 0], [1, 0]])
    )
    assert vectors.most_similar(["east", "north"], topn=1) == [("northeast", pytest.approx(1))]
    assert vectors.most_similar(np.array([5, 0]), topn=2) == [("east", 1), ("also east", 1)]
    assert vectors.most_similar(negative="east", topn=1) == [("west", 1)]
    weighted = vectors.most_similar([("east", 3), (np.array([0, 2]), 2)], topn=None)
    assert weighted == pytest.approx([0.6, 0.8, 1.4 / 2**0.5, -0.6, 0.6])
    for nonsense in ([], np.ones(3), np.array([np.nan, 1])):
        with pytest.raises(KgembedError):
            vectors.most_similar(nonsense)


def test_one_query_loads_no_compiler():
    program = "import sys, kgembed; kgembed.Vectors('ab', [[1], [2]]).most_similar('a'); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_what_needs_gensim_says_where_to_get_it(vectors, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(KgembedError, match=r"to_gensim.*conda-forge"):
        vectors.to_gensim()
    with pytest.raises(KgembedError, match=r"engine.*conda-forge"):
        kgembed.train(kgembed.Graph.from_triples([("a", "r", "b")]), "rw", engine="gensim")
