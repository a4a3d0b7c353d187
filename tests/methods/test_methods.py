"""The contract that every method keeps."""

from dataclasses import fields, replace
from typing import get_type_hints

import numpy as np
import pytest
from graph_fixtures import norms_graph, with_node, wordnet_graph
from link_graphs import named

import kgembed
from kgembed import Graph, KgembedError, store
from kgembed.db.source_layout import take
from kgembed.errors import UnknownWordError
from kgembed.methods import METHODS, Job, method_module, options
from kgembed.source import columns, read_source

QUICK = {"kge": {"epochs": 2, "minutes": 0.01}, "sme": {"epochs": 2, "minutes": 0.01}, "rw": {"walks": 3000}}
AWKWARD = {
    "one edge": [("a", "r", "b")],
    "disconnected": [("a", "r", "b"), ("c", "s", "d"), ("d", "s", "e"), ("lonely", "r", "lonely")],
    "star": [("hub", "r", f"leaf{n}") for n in range(50)],
}
every_method = pytest.mark.parametrize("method", METHODS)
PRESETS = [(name, preset) for name in METHODS for preset in (None, *getattr(method_module(name), "PRESETS", ()))]
every_preset = pytest.mark.parametrize(("method", "preset"), PRESETS)


def train(graph, method, **options):
    return kgembed.train(graph, method, **{"dim": 12, **QUICK.get(method, {}), **options})


def assert_usable(model, graph, dim=12):
    assert model.keys == [key for key in graph.keys if key not in model.unplaced]
    for vectors in model.spaces.values():
        assert (vectors.matrix.dtype, vectors.vector_size) == (np.float32, dim)
        assert np.isfinite(vectors.matrix).all()
        assert vectors.matrix.any(axis=1).all()


@pytest.fixture(scope="module")
def two_camps():
    """Large enough for the randomised and threaded paths."""
    random = np.random.default_rng(0)
    pairs = random.integers(900, size=(2, 5000, 2))
    return Graph.from_triples(
        (f"{camp}{a}", "r", f"{camp}{b}") for camp, ends in zip("xy", pairs, strict=True) for a, b in ends
    )


@every_preset
def test_the_same_seed_gives_the_same_vectors(method, preset, mini_graph, two_camps):
    for graph in (mini_graph, two_camps):
        first, again = (train(graph, method, preset=preset, seed=3) for _ in range(2))
        assert_usable(first, graph)
        assert np.array_equal(first.vectors.matrix, again.vectors.matrix)
    assert not np.array_equal(first.vectors.matrix, train(two_camps, method, preset=preset, seed=4).vectors.matrix)


@every_preset
@pytest.mark.parametrize("triples", AWKWARD.values(), ids=AWKWARD)
def test_awkward_graphs_give_a_result(method, preset, triples):
    graph = Graph.from_triples(triples)
    assert_usable(train(graph, method, preset=preset), graph)


@pytest.mark.parametrize("method", [method for method in METHODS if method != "random"])
@pytest.mark.parametrize("triple", [("a", "r", "a"), ("a", "r", "b", 0.0)])
def test_a_graph_that_links_nothing_is_refused(method, triple):
    with pytest.raises(KgembedError, match="edge"):
        train(Graph.from_triples([triple]), method)


@every_preset
def test_a_node_with_no_training_edge_gets_no_vector(method, preset):
    edgeless = [("loop", "r", "loop"), ("a", "r", "weightless", 0.0), ("tested", "r", "b", 1.0, "test")]
    graph = Graph.from_triples([("a", "r", "b"), ("b", "r", "z"), *edgeless])
    store.save_model(train(graph, method, preset=preset, name="edgeless"))
    model = kgembed.load_model("edgeless")
    store.model_path("edgeless").unlink()
    if method == "random":
        assert (model.keys, model.unplaced) == (graph.keys, ())
        return
    assert (model.keys, model.unplaced) == (["a", "b", "z"], ("loop", "tested", "weightless"))
    assert named(model.keys, model.triples) == {("a", "r", "b"), ("b", "r", "z")}
    assert model.selection.cut_triples == (2, 0, 1)
    for ask in (model.row, model.vectors.most_similar):
        with pytest.raises(UnknownWordError, match="no training edge"):
            ask("loop")


@every_preset
def test_held_out_triples_name_the_models_own_rows(method, preset, mini_graph):
    for graph in (norms_graph(), mini_graph):
        model = train(graph, method, preset=preset, holdout=0.2)
        kept = set(model.keys)
        expected = {(h, r, t) for h, r, t in named(graph.keys, graph.triples()) if h in kept and t in kept}
        assert named(model.keys, model.triples) == expected
        assert len(expected) + sum(model.selection.cut_triples or ()) == len(graph.triples())
        assert len(model.uses) == len(kept)


@every_method
def test_nodes_of_several_labels_may_share_keys(method):
    rows = [(("Product", n), "IN", ("Category", n % 3)) for n in range(9)]
    graph = Graph.from_triples([*rows, (("Category", 8), "IN", ("Category", 8))])
    model = train(graph, method)
    assert_usable(model, graph)
    assert model.spaces["Product"].keys == list("012345678")
    assert model.spaces["Category"].keys == list("0128" if method == "random" else "012")
    assert np.array_equal(model.vectors["Product:1"], model.spaces["Product"]["1"])
    assert not np.array_equal(model.vectors["Product:1"], model.vectors["Category:1"])
    assert named(model.keys, model.triples) >= {(f"Product:{n}", "IN", f"Category:{n % 3}") for n in range(9)}


@every_method
def test_wanted_words_get_what_the_whole_graph_knows_of_them(method, mini_graph):
    wanted = ["cat", "happy", "puppy", "sad"]
    whole, model = train(mini_graph, method), train(replace(mini_graph, wanted=tuple(wanted)), method)
    rows = [whole.find(word) for word in wanted]
    assert model.keys == wanted
    assert np.array_equal(model.vectors.matrix, whole.vectors.matrix[rows])
    assert np.array_equal(model.uses, whole.uses[rows])
    assert np.array_equal(model.lexicon.tags, whole.lexicon.tags[rows])
    assert model.fingerprint != whole.fingerprint
    if model.parameters:
        assert named(model.keys, model.triples) == {("happy", "antonym", "sad"), ("sad", "antonym", "happy")}


def test_fuse_keeps_the_contract_on_a_real_wordnet(data):
    """On WordNet's foods alone. The demo's test trains on all of it."""
    whole = read_source("wordnet", data / "wordnet" / "wordnet-3.0.tar.xz")
    lemma_rows = [row for row, key in enumerate(whole.lemmas["key"]) if "%1:13:" in key]
    foods = {whole.lemmas["synset"][row] for row in lemma_rows}
    synset_rows = [row for row, synset in enumerate(whole.synsets["id"]) if synset in foods]

    def links_among(links, rows):
        new = {row: number for number, row in enumerate(rows)}
        ends = zip(links["head"], links["relation"], links["tail"], strict=True)
        return columns("head relation tail", [(new[a], kind, new[b]) for a, kind, b in ends if a in new and b in new])

    source = replace(
        whole,
        lemmas=take(whole.lemmas, lemma_rows),
        synsets=take(whole.synsets, synset_rows),
        lemma_links=links_among(whole.lemma_links, lemma_rows),
        synset_links=links_among(whole.synset_links, synset_rows),
    )
    graph = wordnet_graph(source, "wordnet")
    model = kgembed.train(graph, "fuse", dim=32)
    assert_usable(model, graph, 32)
    assert graph.size > 3000 and len(model.unplaced) < graph.size / 1000
    assert model.vectors.similarity("espresso", "coffee") > model.vectors.similarity("espresso", "steak") + 0.3


@pytest.mark.parametrize(
    "change",
    [{"text": "a pet"}, {"examples": ("so",)}, {"pos": "v"}, {"forms": ("x",)}, {"name": "x"}, {"aliases": ("x",)}],
    ids=str,
)
def test_a_job_knows_when_any_text_has_changed(mini_graph, change):
    before, after = (Job.of(graph, "fuse") for graph in (mini_graph, with_node(mini_graph, "dog.n.01", **change)))
    assert before.fingerprint == after.fingerprint
    assert before.text_checksum != after.text_checksum


@every_method
def test_the_typed_options_are_the_methods_settings(method):
    typed = get_type_hints(getattr(options, f"{method.title()}Options", options.CommonOptions))
    settings = method_module(method).Settings
    types = get_type_hints(settings)
    expected = {spec.name: types[spec.name] | None for spec in fields(settings)}
    assert typed == expected | {"name": str | None, "preset": str | None, "threads": int | None}
    assert typed.items() <= get_type_hints(options.TrainOptions).items()


@every_method
def test_an_empty_selection_is_refused(method):
    with pytest.raises(KgembedError, match="no nodes"):
        train(Graph.from_triples([]), method)


@every_method
@pytest.mark.parametrize("dim", [2, 300])
def test_any_dimension_fits_a_small_wordnet(method, mini_graph, dim):
    assert_usable(train(mini_graph, method, dim=dim), mini_graph, dim)


@every_method
def test_held_out_splits_do_not_shape_the_vectors(method):
    known = [("a", "r", "b"), ("b", "r", "c"), ("c", "r", "d"), ("d", "r", "e")]
    first, second = (Graph.from_triples([*known, ("a", "r", end, 1.0, "test")]) for end in "de")
    assert np.array_equal(train(first, method).vectors.matrix, train(second, method).vectors.matrix)


@pytest.mark.parametrize("method", ["mf", "rw", "fuse"])
def test_communities_come_apart(method, two_camps):
    vectors = kgembed.train(two_camps, method, dim=16).vectors
    assert all(key[0] == f"{camp}" for camp in "xy" for key, _ in vectors.most_similar(f"{camp}1"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dim": 0}, "`dim` must be from 1 to 4096, not 0"),
        ({"dim": "8"}, "`dim` must be a whole number"),
        ({"walks": 2.5}, "`walks` must be a whole number"),
        ({"walks": 0}, "`walks` must be at least 1"),
        ({"smoothing": float("inf")}, "`smoothing` must be"),
        ({"rate": float("nan")}, "`rate` must be"),
        ({"glosses": "yes"}, "true or false"),
        ({"engine": "x"}, "choose from kgembed, gensim"),
        ({"threads": 0}, "`threads` must be at least 1"),
        ({"walkz": 3}, "walkz"),
        ({"preset": "x"}, "preset"),
    ],
)
def test_bad_settings_are_refused(mini_graph, options, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.train(mini_graph, "rw", **options)
