import numpy as np
import pytest
from graph_fixtures import with_node
from hypothesis import given
from hypothesis import strategies as st

import kgembed
from kgembed import Graph, KgembedError, store


@pytest.fixture(scope="module")
def model(mini_graph):
    return kgembed.train(mini_graph, dim=16, name="embedding")


@pytest.fixture(scope="module")
def shop():
    graph = Graph.from_triples([(("Product", number), "IN", ("Category", number % 2)) for number in range(2, 8)])
    for key, text in [("2", "Hot pepper sauces, 500 ml"), ("4", "mild curry sauces"), ("3", "a red bicycle")]:
        graph = with_node(graph, key, text=text)
    return kgembed.train(graph, "mf", dim=6, name="shop")


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Dogs", "dog"),
        ("geese", "goose"),
        ("the geese!", "goose"),
        ("a dog's", "dog"),
        ("some ice creams", "ice cream"),
        ("ICE_CREAM", "ice cream"),
        ("ice-cream", "ice cream"),
        ("icecream", "ice cream"),
        ("cheerfull", "cheerful"),
        ("aminal", None),
        ("anmial", "animal"),
        ("hapiness", "happiness"),
        ("anmials", "animal"),
        ("foodie", "food"),
        ("unhappy", "happy"),
        ("ánimal", "animal"),
    ],
)
def test_a_text_is_read_as_the_word_behind_it(model, text, word):
    vector = model.embed(text, strict=False)
    if word is None:
        assert not vector.any()
    else:
        assert vector == pytest.approx(model.vectors.unit[model.row(word)], abs=1e-5)


def test_a_compound_lies_between_its_parts(model):
    assert model.embed("catfood") @ model.embed("cat food") > 0.9
    assert model.texts().guesses("catfood for a puppy") == {"catfood": ["cat", "food"]}


@pytest.mark.parametrize("text", ["", "  ", "?!", "of the", "xqzzv qwrtp", "12345", "x" * 100_000])
def test_nothing_known_is_an_error_or_zeros(model, text):
    with pytest.raises(KgembedError, match="knows no word") as caught:
        model.embed(["dog", text])
    assert caught.value.position == 1
    assert len(str(caught.value)) < 200
    assert model.embed(["dog", text], strict=False).any(axis=1).tolist() == [True, False]


@given(st.lists(st.text(max_size=20) | st.sampled_from(["a happy dog", "cats", "frozen geese"]), max_size=5))
def test_a_batch_gives_what_its_texts_give_alone(model, texts):
    vectors = model.embed(texts, strict=False)
    assert vectors.shape == (len(texts), 16)
    for text, vector in zip(texts, vectors, strict=True):
        assert np.allclose(vector, model.embed(text, strict=False), atol=1e-6)
        assert np.linalg.norm(vector) == pytest.approx(1 if vector.any() else 0, abs=1e-5)


def test_what_is_not_text_is_refused(model):
    with pytest.raises(KgembedError, match="only text can be embedded, not None"):
        model.embed(["dog", None])


def test_the_text_of_any_graph_is_embedded_from_the_saved_model(shop):
    loaded = kgembed.load_model(store.save_model(shop))
    for text, key in [("pepper sauce", "Product:2"), ("500", "Product:2"), ("bicycles", "Product:3")]:
        assert loaded.embed(text) @ loaded.vectors.unit[loaded.row(key)] > 0.95
    assert not loaded.embed(["501", "3", "a unicorn"], strict=False).any()


def test_names_are_enough_text():
    graph = Graph.from_triples([("green_alga", "plant"), ("red_alga", "plant"), ("wolf", "animal"), ("fox", "animal")])
    model = kgembed.train(graph, "mf", dim=4)
    assert model.embed("something green") == pytest.approx(model.vectors.unit[model.row("green_alga")], abs=1e-5)


def test_a_rotation_takes_text_along(shop):
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((6, 6)))[0]
    rotated = shop.rotated(rotation)
    assert rotated.embed("red sauce") == pytest.approx(shop.embed("red sauce") @ rotation, abs=1e-5)
    assert rotated.vectors.matrix == pytest.approx(shop.vectors.matrix @ rotation, abs=1e-5)
