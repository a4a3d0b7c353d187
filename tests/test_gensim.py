"""Checks against the real gensim. They are skipped without it, unless KGEMBED_REQUIRE_GENSIM is set."""

import os
from importlib import import_module

import numpy as np
import pytest

import kgembed
from kgembed import Vectors
from kgembed.numerics.nearest import top_k
from kgembed.vector_files import read_vectors, write_vectors

KEYS = ["dog", "ice cream", "nan", "café", '"', "007"]


@pytest.fixture(scope="module", autouse=True)
def gensim():
    load = import_module if os.environ.get("KGEMBED_REQUIRE_GENSIM") else pytest.importorskip
    return load("gensim.models")


@pytest.fixture
def vectors():
    return Vectors(KEYS, np.random.default_rng(0).standard_normal((len(KEYS), 5)))


@pytest.mark.parametrize("suffix", [".txt", ".bin"])
def test_gensim_reads_our_files_and_we_read_its(gensim, vectors, tmp_path, suffix):
    ours, theirs = tmp_path / f"ours{suffix}", tmp_path / f"theirs{suffix}"
    write_vectors(vectors, ours)
    loaded = gensim.KeyedVectors.load_word2vec_format(ours, binary=suffix == ".bin")
    assert loaded.index_to_key == [key.replace(" ", "_") for key in KEYS]
    assert np.array_equal(loaded.vectors, vectors.matrix)
    loaded.save_word2vec_format(theirs, binary=suffix == ".bin")
    again = read_vectors(theirs).vectors
    assert again.keys == KEYS
    assert np.array_equal(again.matrix, vectors.matrix)


def test_to_gensim_is_a_copy_with_the_same_keys(vectors):
    theirs = vectors.to_gensim()
    assert theirs.index_to_key == KEYS
    assert np.array_equal(theirs.vectors, vectors.matrix)
    assert not np.shares_memory(theirs.vectors, vectors.matrix)
    assert vectors.similarity("dog", "nan") == pytest.approx(theirs.similarity("dog", "nan"), abs=1e-6)


def test_most_similar_answers_as_gensims_does(vectors):
    theirs, vector = vectors.to_gensim(), 3 * vectors["café"]
    questions = [
        ("dog", None),
        (["dog", "nan"], ["ice cream"]),
        (None, "dog"),
        (vector, None),
        ([vector, "dog"], "nan"),
        (vectors[["dog", "007"]], None),
        ([("dog", 0.2), (vector, 2)], [("nan", 0.5), "007"]),
    ]
    for positive, negative in questions:
        for topn in (0, 2, 100):
            expected = theirs.most_similar(positive, negative, topn=topn)
            found = vectors.most_similar(positive, negative, topn=topn)
            assert found == [(key, pytest.approx(cosine, abs=1e-6)) for key, cosine in expected]
        expected = theirs.most_similar(positive, negative, topn=None)
        assert vectors.most_similar(positive, negative, topn=None) == pytest.approx(expected, abs=1e-6)


def test_neighbours_in_bulk_are_gensims():
    vectors = Vectors(list(map(str, range(5000))), np.random.default_rng(0).standard_normal((5000, 20)))
    theirs = vectors.to_gensim()
    rows, scores = top_k(vectors.unit[:20], vectors.unit, 10, np.arange(20))
    for query in range(20):
        words, cosines = zip(*theirs.most_similar(str(query)), strict=True)
        assert list(map(int, words)) == rows[query].tolist()
        assert scores[query] == pytest.approx(cosines, abs=1e-5)


def test_the_gensim_engine_learns_from_pointers_and_definitions(mini_graph):
    plain, glossed = (
        kgembed.train(mini_graph, "rw", dim=24, glosses=on, engine="gensim").vectors for on in (False, True)
    )
    assert plain.similarity("dog", "puppy") > plain.similarity("dog", "sad")
    assert glossed.similarity("bark", "dog") > plain.similarity("bark", "dog") + 0.1
