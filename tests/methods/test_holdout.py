"""`train --holdout`."""

import numpy as np
import pytest
from graph_fixtures import with_node
from hypothesis import given
from hypothesis import strategies as st
from link_graphs import clubs, clubs_without_splits, named

import kgembed
from kgembed import Graph, KgembedError
from kgembed.methods.holdout import hold_out

NODES = st.sampled_from("abcdefg")


def pairs(triples):
    return {frozenset((head, tail)) for head, _, tail in triples}


@given(st.lists(st.tuples(NODES, st.sampled_from("rs"), NODES)), st.floats(0.01, 0.9), st.integers(0, 99))
def test_a_held_out_pair_keeps_no_edge_and_no_edge_is_lost(rows, share, seed):
    graph = Graph.from_triples([*rows, ("x", "t", "y"), ("y", "t", "z")])
    training, triples = hold_out(graph, share, seed)
    kept, held = named(graph.keys, training.edges), named(graph.keys, triples.where(triples.split == 2))
    assert kept | held == named(graph.keys, graph.edges)
    assert kept
    assert not pairs(kept) & pairs(held)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=4), st.floats(0.01, 0.9), st.integers(0, 99))
def test_each_relation_gives_its_share_however_rare(sizes, share, seed):
    sizes = [*sizes, 2]
    rows = [(f"{code}.{n}", f"r{code}", "hub") for code, size in enumerate(sizes) for n in range(size)]
    inverses = [(tail, f"z{relation}", head) for head, relation, tail in rows]
    _, triples = hold_out(Graph.from_triples(rows + inverses), share, seed)
    held = np.bincount(triples.relation[triples.split == 2], minlength=2 * len(sizes))
    assert held.tolist() == [min(max(1, round(share * size)), size - 1) for size in sizes] * 2


@pytest.mark.parametrize(("method", "options"), [("fuse", {}), ("rw", {"glosses": True, "walks": 2000})])
def test_definitions_give_no_held_out_link_away(mini_graph, method, options):
    edited = with_node(mini_graph, "puppy.n.01", text="happy food", examples=("a sad goose",))

    def vectors(graph, **more):
        return kgembed.train(graph, method, dim=8, **options, **more).vectors.matrix

    assert not np.array_equal(vectors(mini_graph), vectors(edited))
    assert np.array_equal(vectors(mini_graph, holdout=0.3), vectors(edited, holdout=0.3))


def test_a_node_that_loses_its_only_edge_is_unplaced_and_its_triple_is_counted():
    model = kgembed.train(Graph.from_triples([("hub", leaf) for leaf in range(10)]), "mf", dim=4, holdout=0.3)
    assert (len(model.unplaced), len(model.keys), len(model.triples)) == (3, 8, 7)
    assert model.selection.cut_triples == (0, 0, 3)


@pytest.mark.parametrize("seed", range(12))
def test_a_wordnet_does_not_leak(mini_graph, seed):
    training, triples = hold_out(mini_graph, 0.4, seed)
    held, kept = named(mini_graph.keys, triples.where(triples.split == 2)), named(training.keys, training.triples())
    assert not pairs(held) & pairs(kept)
    assert kept <= named(mini_graph.keys, triples.where(triples.split == 0))
    assert {(t, h) for h, r, t in held if r == "hypernym"} == {(h, t) for h, r, t in held if r == "hyponym"}

    # Walks follow pointers between synsets, lemma pointers too.
    pointers, senses = training.synset_edges(), training.senses
    for head, tail in zip(pointers.head, pointers.tail, strict=True):
        heads, tails = (senses.word[senses.synset == synset] for synset in (head, tail))
        assert not pairs((training.keys[h], "", training.keys[t]) for h in heads for t in tails) & pairs(held)


def test_a_pointer_is_not_unseen_while_other_senses_link_its_words(mini_graph):
    # "frank" and "dog" are synonyms, so a pointer between their other senses tells nothing new of the pair.
    row = {key: row for row, key in enumerate(mini_graph.nodes["key"])}
    heads, tails = [row["frank.n.02"], row["null.n.01"]], [row["dog.n.01"], row["goose.n.01"]]
    extra = type(mini_graph.edges).named(heads, ["also_see"] * 2, tails)
    graph = Graph(mini_graph.nodes, extra.joined([mini_graph.edges, extra]), mini_graph.senses)
    outcomes = [hold_out(graph, 0.8, seed)[1] for seed in range(8)]
    held = set().union(*(named(graph.keys, triples.where(triples.split == 2)) for triples in outcomes))
    assert ("frank", "also_see", "domestic dog") in held
    assert ("frank", "also_see", "dog") not in held


def test_methods_with_the_same_seed_are_scored_on_the_same_edges():
    graph = clubs_without_splits()
    sme = kgembed.train(graph, "sme", holdout=0.2, dim=16)
    same, other = (kgembed.train(graph, "random", holdout=0.2, seed=seed) for seed in (0, 1))
    assert np.array_equal(sme.triples.split, same.triples.split)
    assert not np.array_equal(sme.triples.split, other.triples.split)
    assert kgembed.evaluate.links(sme)[0].low > kgembed.evaluate.links(same)[0].high


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (clubs(), "a test split of its own"),
        (Graph.from_triples([("a", "r", "b"), ("b", "s", "a")]), "too few links"),
        (Graph.from_triples([("a", "r", "a")]), "too few links"),
    ],
)
def test_what_cannot_be_held_out(graph, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.train(graph, "random", holdout=0.5)
