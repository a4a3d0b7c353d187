"""Vectors, look-up, vector files and saved models."""

import gzip
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kgembed
from kgembed import KgembedError, Vectors, store
from kgembed.text import words
from kgembed.vector_files import read_vectors, write_vectors

KEYS = ["dog", "ice cream", "nan", "café", '"', "007"]


@pytest.fixture
def vectors():
    return Vectors(KEYS, np.random.default_rng(0).standard_normal((len(KEYS), 5)))


@pytest.mark.parametrize("suffix", [".txt", ".bin", ".npz", ".parquet"])
def test_files_round_trip(vectors, tmp_path, suffix):
    write_vectors(vectors, tmp_path / f"v{suffix}")
    again = read_vectors(tmp_path / f"v{suffix}").vectors
    assert again.keys == KEYS
    assert np.array_equal(again.matrix, vectors.matrix)


def test_keys_that_word2vec_would_merge_are_refused_and_nothing_is_lost(tmp_path):
    (tmp_path / "v.txt").write_text("earlier")
    with pytest.raises(KgembedError, match="npz"):
        write_vectors(Vectors(["a b", "a_b"], np.eye(2)), tmp_path / "v.txt")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("v.txt", "earlier")]


def test_glove_with_cases_spaced_keys_and_zero_vectors(tmp_path):
    text = ", 1 2\r\nApple 1 0\r\n. . . 0.5 -1e-3\r\napple 0 1\r\n\r\nzero 0 0\r\nParis 2 2\r\n"
    (tmp_path / "g.txt.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(tmp_path / "g.zip", "w") as archive:
        archive.writestr("glove.txt", text)
    for file in ("g.txt.gz", "g.zip"):
        found = read_vectors(tmp_path / file).vectors
        assert found.keys == [",", ". . .", "apple", "paris"]
        assert found["apple"].tolist() == [0, 1]
    assert len(read_vectors(tmp_path / "g.zip", limit=2).vectors) == 2


def test_numberbatch_languages(tmp_path):
    (tmp_path / "n.txt").write_text("3 2\n/c/da/gift 1 0\n/c/en/gift 0 1\n/c/en/ice_cream 1 1\n")
    assert read_vectors(tmp_path / "n.txt").keys == ["gift", "ice cream"]
    both = read_vectors(tmp_path / "n.txt", lang="en,dan")
    assert both.keys == ["gift@da", "gift@en", "ice cream@en"]
    assert (both.find("Gift", "da"), both.find("gifts")) == (0, 1)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"a 1 2\nb 1\n", "line 2"),
        ("v.txt", b"a 1 2\nb 1 2 3\n", "line 2"),
        ("v.txt", b"a 1 2\nb 1 x\n", "line 2"),
        ("v.txt", b"3 2\na 1 2\n", "promises 3"),
        ("v.txt", b"a 1 2\nb nan 2\n", "'b'"),
        ("v.txt", b"no numbers here\n", "line 1"),
        ("v.bin", b"2000 2\na 12345678\n", "cut short"),
        ("v.npz", b"\x80\x04not an archive", "plain arrays"),
    ],
)
def test_bad_vector_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(KgembedError, match=message):
        read_vectors(tmp_path / name)


def test_pickled_arrays_are_refused(tmp_path):
    np.savez(tmp_path / "v.npz", keys=np.array(["a"], object), vectors=np.eye(1))
    with pytest.raises(KgembedError, match="plain arrays"):
        read_vectors(tmp_path / "v.npz")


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
