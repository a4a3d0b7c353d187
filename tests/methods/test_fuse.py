"""fuse."""

from dataclasses import replace

import numpy as np
from graph_fixtures import with_node
from scipy import sparse

import kgembed
from kgembed.methods.fuse.similarities import all_dot_products
from kgembed.methods.glosses import gloss_mentions
from kgembed.numerics.edges import Edges


def test_definitions_are_read_in_any_inflection_without_function_words(mini_graph):
    defining, in_examples = gloss_mentions(mini_graph)
    row = list(mini_graph.nodes["key"]).index("dog.n.01") - mini_graph.size
    assert [mini_graph.keys[word] for word in defining[[row]].indices] == ["animal", "bark"]
    assert in_examples[[row]].nnz == 0  # the example holds only the synset's own word


def test_definitions_are_read_in_any_unicode_form(mini_graph):
    nodes = mini_graph.nodes.copy()
    nodes.loc[nodes["key"] == "bark", "key"] = "b\N{LATIN SMALL LETTER A WITH DIAERESIS}rk"
    nodes.loc[nodes["key"] == "dog.n.01", "text"] = "a ba\N{COMBINING DIAERESIS}rk"
    row = list(nodes["key"]).index("dog.n.01") - mini_graph.size
    defining, _ = gloss_mentions(replace(mini_graph, nodes=nodes))
    assert defining[[row]].indices.tolist() == [mini_graph.keys.index("bark")]


def test_favour_sets_how_far_antonyms_part(mini_graph):
    cosines = [
        kgembed.train(mini_graph, "fuse", favour=favour).vectors.similarity("happy", "sad")
        for favour in ("similarity", "balanced", "relatedness")
    ]
    assert cosines == sorted(set(cosines))


def test_a_definition_places_a_word_that_has_no_pointer(mini_graph):
    unlinked = replace(mini_graph, edges=Edges.none(), sense_edges=Edges.none())
    model = kgembed.train(unlinked, "fuse", dim=16)
    assert model.vectors.similarity("puppy", "dog") > model.vectors.similarity("puppy", "happy") + 0.3
    assert "puppy" in kgembed.train(unlinked, "mf", dim=16).unplaced
    # The definition of `goose` has no word of the graph, and no other definition has `goose`.
    assert {"goose", "goose.n.01"} <= set(model.unplaced)
    assert "goose.n.01" not in model.spaces["synset"]
    assert "goose" in kgembed.train(with_node(unlinked, "goose.n.01", text="an animal"), "fuse", dim=16).vectors


def test_all_dot_products_are_those_of_a_dense_product():
    profiles = sparse.random_array((40, 25), density=0.2, format="csr", dtype=np.float32, rng=0)
    assert np.allclose(all_dot_products(profiles), (profiles @ profiles.T).toarray(), atol=1e-6)


def test_a_rare_word_moves_towards_its_stem(mini_graph):
    def cosine(spelling):
        return kgembed.train(with_node(mini_graph, "utter", key=spelling), dim=16).vectors.similarity(spelling, "food")

    assert cosine("foodless") > cosine("utter") + 0.01


def test_wanted_words_keep_their_synsets(mini_graph):
    whole = kgembed.train(mini_graph, "fuse", dim=8)
    model = kgembed.train(replace(mini_graph, wanted=("dog", "goose")), "fuse", dim=8)
    synsets = model.spaces["synset"]
    assert synsets.keys == ["dog.n.01", "frank.n.01", "goose.n.01"]
    assert (synsets.matrix == whole.spaces["synset"][synsets.keys]).all()
    assert (model.find("geese"), model.find("dogs"), model.find("cat")) == (1, 0, None)
