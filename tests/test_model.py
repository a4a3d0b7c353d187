"""Looking nodes up in a model, and saving it."""

import numpy as np
import pytest

import kgembed
from kgembed import Graph, KgembedError, Model, Vectors, store
from kgembed.errors import UnknownWordError
from kgembed.methods import Job


def test_a_model_of_several_labels_is_saved_whole_and_finds_keys_that_are_unique(tmp_path, monkeypatch):
    monkeypatch.setenv("KGEMBED_HOME", str(tmp_path))
    rows = [(("Product", n), "IN", ("Category", 1)) for n in (1, 2, 3)] + [(("Category", 3), "IN", ("Category", 3))]
    graph = Graph.from_triples(rows)
    model = kgembed.load_model(store.save_model(kgembed.train(graph, "mf", dim=4)))
    assert (model.text_checksum, model.graph_checksum) == (graph.text_checksum, graph.content_checksum)
    assert model.keys == ["Category:1", "Product:1", "Product:2", "Product:3"]
    assert [model.find(key) for key in ("Product:1", "2", "1", "3")] == [1, 2, None, None]
    with pytest.raises(KgembedError, match="ask for Category:1 or Product:1"):
        model.row("1")
    with pytest.raises(UnknownWordError, match="no training edge"):
        model.spaces["Category"]["3"]


def test_an_unplaced_word_is_not_taken_for_its_base_form():
    model = Model({"word": Vectors(["glass", "tim", "arm"], np.eye(3))}).with_unplaced(["arms", "leg"])
    assert [model.find(word) for word in ("Glasses", "timer", "Arms")] == [0, None, None]
    for word in ("Arms", "legs"):
        with pytest.raises(UnknownWordError, match="no training edge"):
            model.row(word)


def test_a_fingerprint_is_the_one_that_release_0_2_gave():
    graph = kgembed.Graph.from_triples([("a", "r", "b"), ("b", "s", "c")])
    released = "729bbc91d18c7bc86f5b8ca3573055d07502a79a92d7ab3545ee04561e2aee16"
    assert Job.of(graph, "random", dim=2).fingerprint == released
