"""Tuning on validation edges, and weighing an embedding with paths and popularity."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from link_graphs import clubs, clubs_without_splits, named

import kgembed
from kgembed import Graph, store
from kgembed.methods.links.validation import validation_for
from kgembed.numerics.edges import Edges

SMALL = {"dim": 8, "minutes": 0.02, "device": "cpu"}


def metrics(model):
    return {score.metric: score.value for score in kgembed.evaluate.links(model)}


def same(first, second):
    arrays = [(first.vectors.matrix, second.vectors.matrix)]
    arrays += [(values, second.parameters[name]) for name, values in first.parameters.items()]
    return first.settings == second.settings and all(np.array_equal(*pair) for pair in arrays)


@given(st.lists(st.tuples(st.integers(0, 25), st.sampled_from("rs"), st.integers(0, 25)), min_size=100), st.booleans())
def test_setting_edges_aside_loses_none_and_strands_no_node(rows, whole_pairs):
    graph = Graph.from_triples(rows)
    validation = validation_for(graph.edges, Edges.none(), graph.size, 0, whole_pairs=whole_pairs)
    kept, asked = named(graph.keys, validation.training), named(graph.keys, validation.asked)
    assert kept | asked == named(graph.keys, graph.edges)
    assert not kept & asked
    assert {end for h, _, t in asked for end in (h, t)} <= {end for h, _, t in kept if h != t for end in (h, t)}
    if whole_pairs:
        assert not {frozenset((h, t)) for h, _, t in asked} & {frozenset((h, t)) for h, _, t in kept}


@pytest.mark.parametrize(
    "options", [{"method": "kge"}, {"method": "kge", "interaction": "rotate"}, {"method": "sme"}], ids=str
)
def test_what_is_not_given_is_chosen_and_reported(options, capsys):
    model = kgembed.train(clubs(), negatives=7, **SMALL | options)
    report = next(line for line in capsys.readouterr().err.splitlines() if line.startswith("Chose"))
    assert f" rate={model.settings['rate']}," in report
    assert f" epochs={model.settings['epochs']} " in report
    assert "negatives" not in report
    assert model.settings["negatives"] == 7
    assert metrics(model)["mrr"] > 0.9


def test_the_search_leaves_a_bad_start():
    # The starting values do not suit unit vectors and frozen relations.
    options = SMALL | {"paths": False, "minutes": 0.05, "relation_rate": 1e-6, "unit_length": True, "epochs": 3}
    tuned, untuned = (kgembed.train(clubs(), "kge", tune=tune, **options) for tune in (True, False))
    valid = [kgembed.evaluate.links(model, split="valid")[0].value for model in (tuned, untuned)]
    assert valid[0] > valid[1] + 0.02


def test_the_model_depends_on_neither_threads_nor_test_edges():
    rows = [(n, f"plus{step}", (n + step) % 100) for n in range(100) for step in (1, 2, 3)]  # enough for three shards
    first, second = (Graph.from_triples([*rows, (0, "plus1", end, 1.0, "test")]) for end in (7, 8))
    assert same(kgembed.train(first, "kge", threads=1, **SMALL), kgembed.train(second, "kge", **SMALL))


def test_edges_that_were_set_aside_are_taken_back(capsys):
    fixed = SMALL | {"epochs": 5, "penalty": 0.01, "negatives": 9, "rate": 0.2, "relation_loss": 0.0}
    tuned, plain = (kgembed.train(clubs_without_splits(), "kge", tune=tune, **fixed) for tune in (True, False))
    assert "Taking back" in capsys.readouterr().err
    assert np.array_equal(tuned.vectors.matrix, plain.vectors.matrix)
    assert not tuned.triples.split.any()


def test_more_minutes_train_for_longer():
    short, long = (kgembed.train(clubs(), "kge", tune=False, dim=512, minutes=each) for each in (0.01, 1))
    assert short.settings["epochs"] < long.settings["epochs"]


def test_sme_on_words_is_tuned_only_on_request(mini_graph):
    assert kgembed.train(mini_graph, "sme", **SMALL).settings["tune"] is False
    assert "by_popularity" in kgembed.train(mini_graph, "sme", tune=True, **SMALL).parameters
    assert kgembed.train(clubs(), "sme", preset="thesis", **SMALL).settings["paths"] is False


def test_paths_find_what_the_vectors_miss_and_survive_saving():
    random = np.random.default_rng(0)
    mother, father = random.integers(600, size=(2, 600)).tolist()
    rows = [(n, "mother", mother[n]) for n in range(600)] + [(n, "father", father[n]) for n in range(600)]
    rows += [(n, "grandfather", father[mother[n]], 1.0, "test" if n < 60 else "train") for n in range(600)]
    with_paths, without = (kgembed.train(Graph.from_triples(rows), "kge", paths=p, **SMALL) for p in (True, False))
    assert metrics(with_paths)["mrr"] > 0.9 > 0.5 > metrics(without)["mrr"]
    (best,) = kgembed.predict("0", "grandfather", with_paths, k=1)
    assert best["reason"] == f"0 -mother-> {mother[0]} -father-> {father[mother[0]]}"
    path = store.save_model(with_paths)
    assert kgembed.predict("0", "grandfather", path, k=1) == [best]
    path.unlink()


def test_a_few_validation_edges_are_not_enough_to_prefer_popularity():
    rows = [(n, "next", (n + step) % 50) for n in range(50) for step in (1, 7)]
    assert not kgembed.train(Graph.from_triples(rows), "kge", **SMALL).parameters["by_popularity"].any()


def test_where_nothing_beats_popularity_it_is_used_and_said(capsys):
    random = np.random.default_rng(0)
    odds = 0.6 / np.sqrt(np.arange(1, 61))
    rows = [(f"c{n}", "bought", f"p{p}") for n in range(120) for p in np.flatnonzero(random.random(60) < odds)]
    scores = metrics(kgembed.train(Graph.from_triples(rows), "kge", holdout=0.1, **SMALL | {"minutes": 0.04}))
    assert "Nothing clearly beat popularity for bought" in capsys.readouterr().err
    assert scores["mrr"] == scores["mrr_popularity"]
