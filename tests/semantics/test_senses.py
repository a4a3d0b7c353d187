"""Senses, their spellings, search by description and synonyms, on the made-up wordnet."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from graph_fixtures import with_node
from hypothesis import given
from hypothesis import strategies as st
from mini_wordnet import OFFSETS

import kgembed
from kgembed import KgembedError, Vectors, store
from kgembed.text.sense_names import sense_name


@pytest.fixture(scope="module")
def model(mini_graph):
    """The two senses of `dog` are equally common here, so that the context decides."""
    senses = replace(mini_graph.senses, count=np.zeros_like(mini_graph.senses.count))
    return kgembed.load_model(
        store.save_model(kgembed.train(replace(mini_graph, senses=senses), dim=16, name="senses"))
    )


def best(model, text, k=1, **options):
    options = {"synsets": False, "to_lang": "en", "pos": ""} | options
    return [row["word"] for row in model.wordnet().search(text, k, **options)]


def test_the_context_chooses_the_sense(model):
    (eaten,) = model.senses("We had dogs and ice creams for food.", "dog")
    (barking,) = model.senses("The dog's puppy barked.", "Dog")
    assert (eaten["word"], eaten["synset"], eaten["definition"]) == ("dogs", "frank.n.01", "a sausage eaten as food")
    assert (barking["word"], barking["synset"]) == ("dog", "dog.n.01")
    assert 0.5 < eaten["score"] < 1


def test_each_content_word_gets_a_sense_and_a_phrase_gets_one(model):
    rows = model.senses("The Geese barked happily at some ice creams, of course.")
    assert [(row["word"], row["synset"]) for row in rows] == [
        ("Geese", "goose.n.01"),
        ("barked", "bark.v.01"),
        ("happily", "happily.r.01"),
        ("ice creams", "ice_cream.n.01"),
    ]
    assert model.senses("of the") == []
    with pytest.raises(KgembedError, match="'cat' is not in the text"):
        model.senses("a dog", "cat")
    with pytest.raises(KgembedError, match="'unicorn' has no sense"):
        model.senses("a unicorn", "unicorn")


WORDS = st.sampled_from(["dog", "Dogs", "ice", "cream", "the", ".", "İ", "dog’s", "\n", "l'eau", "geese", "_"])  # noqa: RUF001


@given(st.lists(WORDS | st.text("aé1-' ", max_size=4), max_size=12).map(" ".join))
def test_every_sense_is_of_a_word_of_the_text(model, text):
    rows = model.senses(text)
    assert [row["start"] for row in rows] == sorted({row["start"] for row in rows})
    for row in rows:
        assert text[row["start"] :].startswith(row["word"])
        assert 0 < row["score"] <= 1


def test_a_long_text_is_read_to_its_end(model):
    assert len(model.senses("The dog barked. " * 400)) == 800


@pytest.mark.parametrize(
    "spelling",
    [
        "frank.n.01",
        "dog.n.02",
        "Dog.N.2",
        "dog#n#2",
        "frank.n.01.dog",
        "Synset('dog.n.02')",
        "dog%1:05:01::",
        f"{OFFSETS['hot_dog']}-n",
        f"n{OFFSETS['hot_dog']}",
        f"wn:{OFFSETS['hot_dog']}n",
    ],
)
def test_the_spellings_of_a_sense(model, spelling):
    assert model.find_synset(spelling) == "frank.n.01"
    assert model.embed(spelling) == pytest.approx(model.spaces["synset"]["frank.n.01"], abs=1e-6)


def test_satellites_and_what_is_no_sense(model):
    for spelling in ("cheerful.a.01", "cheerful.s.01", f"{OFFSETS['glad']}-a"):
        assert model.find_synset(spelling) == "glad.s.01"
    for spelling in ("dog", "dog.n.03", "dog.v.01", "dog.n.00", "dog%1:99:00::", "99999999-n"):
        assert model.find_synset(spelling) is None
    assert sense_name("st._louis.n.01").word == "st. louis"


def test_a_description_finds_its_word_but_not_its_own_words(model):
    assert best(model, "an animal that barks") == ["dog"]
    assert best(model, "make the sound of a dog", synsets=True) == ["bark.v.01"]
    everything = best(model, "a happy dog", 100)
    assert len(everything) == len(set(everything)) == len(model.keys) - 2
    assert "puppy" in best(model, "puppies", 100)
    assert set(best(model, "an animal", 5, pos="v")) == {"bark", "utter"}


def test_the_rest_of_the_list_chooses_the_synonyms(model):
    foods = {"food", "ice cream", "frank", "food.n.01", "ice_cream.n.01", "frank.n.01"}
    by_topic = {  # the made-up wordnet is too small for training to tell its topics well apart
        label: Vectors(space.keys, np.eye(2)[[int(key in foods) for key in space]])
        for label, space in model.spaces.items()
    }
    model = replace(model, spaces=by_topic)
    assert model.synonyms(["Dogs", "puppy", "bark", "cat", "unicorn"]) == [["dogs", "dog", "domestic dog"]]
    assert model.synonyms(["dog", "ice cream", "food"]) == [["dog", "frank"]]
    assert model.synonyms(["beast", "animal", "glad"], only_listed=True) == [["animal", "beast"]]
    with pytest.raises(KgembedError, match="no sense for any of the words"):
        model.synonyms(["unicorn"])


def test_a_model_of_some_words_keeps_their_senses(mini_graph):
    model = kgembed.train(replace(mini_graph, wanted=("dog", "puppy", "sad")), dim=8)
    assert [row["synset"] for row in model.senses("a sad cat and a puppy")] == ["sad.a.01", "puppy.n.01"]
    assert model.find_synset("dog%1:05:01::") == "frank.n.01"


def test_a_model_without_senses_says_what_to_do(mini_graph):
    released = kgembed.load_model(Path(__file__).parents[1] / "released" / "format1" / "fuse.npz")
    assert released.embed("a happy dog").any()
    with pytest.raises(KgembedError, match=r"an earlier kgembed saved it.*replace=True"):
        released.senses("a happy dog")
    with pytest.raises(KgembedError, match="train one on a wordnet"):
        kgembed.train(mini_graph, "random", dim=4).synonyms(["dog"])


def test_a_preposition_before_its_article_gets_no_sense(mini_graph):
    model = kgembed.train(with_node(mini_graph, "utter", key="near"), dim=8)
    assert [row["word"] for row in model.senses("A cat is near the dog.")] == ["cat", "dog"]
    assert [row["word"] for row in model.senses("Cats near.")] == ["Cats", "near"]
