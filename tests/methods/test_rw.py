"""Walk statistics, and the skip-gram kernel against autograd."""

from itertools import pairwise

import numpy as np
import pytest
import torch

import kgembed
from kgembed import Graph, KgembedError
from kgembed.methods.rw import write_walks
from kgembed.methods.skipgram import train_on
from kgembed.methods.walks import Walker, Walks


def sample(graph, count=100_000):
    (walks,) = Walker.on(graph, 0.85).walks(count, seed=0)
    return walks


def test_walks_have_the_thesis_mean_length(mini_graph):
    lengths = np.diff(sample(mini_graph).offsets)
    assert lengths.min() == 2
    assert lengths.mean() == pytest.approx(2 + 0.85 / 0.15, abs=0.06)


def test_a_synset_emits_words_by_tag_count_plus_one(mini_graph):
    counts = dict(zip(mini_graph.keys, np.bincount(sample(mini_graph).tokens), strict=True))
    assert counts["animal"] / counts["beast"] == pytest.approx(1, abs=0.03)
    # `dog` has 42 tags beside `domestic dog`, and none beside `frank`, which is also all of one more synset.
    expected = Walker.on(mini_graph, 0.85).frequencies()
    assert np.array(list(counts.values())) / sum(counts.values()) == pytest.approx(expected, abs=0.004)
    emissions = Walker.on(mini_graph, 0.85).emissions
    dog = list(mini_graph.nodes["key"]).index("dog.n.01") - mini_graph.rows("synset").start
    assert sorted(emissions[[dog]].data) == pytest.approx([1 / 44, 43 / 44])


def test_steps_follow_the_weights_both_ways():
    walks = sample(Graph.from_triples([("a", "r", "b", 3.0), ("c", "r", "a", 1.0)]))
    inside = np.ones(len(walks.tokens) - 1, bool)
    inside[walks.offsets[1:-1] - 1] = False
    steps = np.bincount((3 * walks.tokens[:-1] + walks.tokens[1:])[inside], minlength=9).reshape(3, 3)
    expected = np.array([[0, 0.75, 0.25], [1, 0, 0], [1, 0, 0]])
    assert steps / steps.sum(axis=1, keepdims=True) == pytest.approx(expected, abs=0.005)
    assert np.bincount(walks.tokens[walks.offsets[:-1]]) / len(walks) == pytest.approx([1 / 3] * 3, abs=0.01)


@pytest.mark.parametrize(("length", "width", "threads"), [(2, 32, 1), (6, 96, 3), (17, 128, 2)])
def test_kernel_gradient_matches_autograd(length, width, threads):
    random, size, window = np.random.default_rng(length), 30, 3
    vectors = random.normal(0, 0.3, (2 * size, width)).astype(np.float32)
    walk = random.integers(20, size=length)
    negatives = np.array([25, 26, walk[0], 29])
    shares, rate = np.stack(np.split(vectors, threads, axis=1)), np.array([0.01], np.float32)
    train_on(shares, Walks(walk, np.array([0, length])), negatives[None], rate, window, 0.5, block=1)

    table = torch.tensor(vectors, requires_grad=True)
    likelihood = 0
    for i, j in np.ndindex(length, length):
        if 0 < abs(i - j) <= window:
            noise = table[size + negatives[[0, 1, 3]]] @ table[walk[i]]
            terms = torch.cat([(table[walk[i]] @ table[size + walk[j]])[None], -noise])
            likelihood += (
                (window - abs(i - j) + 1)
                / window
                * torch.nn.functional.logsigmoid(terms)
                @ torch.tensor([1, 0.5, 0.5, 0.5])
            )
    likelihood.backward()
    assert np.allclose((np.hstack(list(shares)) - vectors) / rate, table.grad.numpy(), atol=1e-3)


def test_long_training_does_not_turn_all_vectors_one_way():
    tree = Graph.from_triples([(f"n{child}", "r", f"n{child // 3}") for child in range(1, 1000)])
    short, long = (
        np.linalg.norm(kgembed.train(tree, "rw", preset="thesis", walks=walks, dim=64).vectors.unit.mean(axis=0))
        for walks in (20_000, 300_000)
    )
    assert long == pytest.approx(short, abs=0.05)
    assert long < 0.65


def test_exported_walks_are_those_that_training_uses(mini_graph, tmp_path):
    assert write_walks(mini_graph, tmp_path / "walks.txt", walks=500) == 500
    walks = sample(mini_graph, 500)
    words = [mini_graph.keys[token].replace(" ", "_") for token in walks.tokens]
    expected = [words[start:end] for start, end in pairwise(walks.offsets)]
    assert [line.split() for line in (tmp_path / "walks.txt").read_text().splitlines()] == expected


def test_definitions_join_what_pointers_do_not(mini_graph):
    plain, glossed = (kgembed.train(mini_graph, "rw", dim=24, glosses=on).vectors for on in (False, True))
    assert plain.similarity("dog", "puppy") > plain.similarity("dog", "sad")
    assert glossed.similarity("bark", "dog") > plain.similarity("bark", "dog") + 0.1


def test_the_thesis_preset_scales(mini_graph):
    settings = kgembed.train(mini_graph, "rw", preset="thesis", walks=100, dim=4).settings
    assert (settings["walks"], settings["epochs"], settings["add_outputs"]) == (100, 3, False)
    with pytest.raises(KgembedError, match="leave out `glosses`"):
        kgembed.train(Graph.from_triples([("a", "r", "b")]), "rw", glosses=True)
