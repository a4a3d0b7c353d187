"""`train --with`: sentence encoders and imported vectors."""

import json
import shutil

import numpy as np
import pytest
from graph_fixtures import with_node

import kgembed
from kgembed import Graph, KgembedError, store
from kgembed.methods import Job
from kgembed.methods.joining import encoding_cache
from kgembed.semantics.sentence_encoder import SentenceEncoder

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KGEMBED_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def minilm():
    pytest.importorskip("sentence_transformers")
    try:
        return SentenceEncoder.open(MINILM)
    except KgembedError as error:
        pytest.skip(str(error))


@pytest.fixture
def folder(minilm, tmp_path):
    return shutil.copytree(minilm.folder, tmp_path / "my encoder")


def nearest(model, text):
    return model.vectors.most_similar(model.embed(text), topn=1)[0][0]


def test_an_encoder_gives_a_wordnet_the_words_that_it_lacks(mini_graph, minilm):
    trained = kgembed.train(mini_graph, dim=48, name="joined", with_=MINILM)
    model = kgembed.load_model(store.save_model(trained))
    assert (model.encoder.name, model.vectors.vector_size) == (MINILM, 48)
    assert f"{MINILM}: apache-2.0" in model.licence
    assert [nearest(model, text) for text in ("kitten", "gelato")] == ["cat", "ice cream"]
    assert model.embed(["?!", "ꙮꙮ", "dog"], strict=False).any(axis=1).tolist() == [False, False, True]
    assert model.wordnet().search("it meows", 1, synsets=False, to_lang="en", pos="n")[0]["word"] == "cat"
    rows = model.senses("Hello. He put mustard on a frank! Then the dogs barked")
    assert [row["synset"] for row in rows] == ["frank.n.01", "dog.n.01", "bark.v.01"]
    assert trained.fingerprint != Job.of(mini_graph, "fuse", dim=48).fingerprint

    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((48, 48)))[0]
    assert model.rotated(rotation).embed("a kitten") == pytest.approx(model.embed("a kitten") @ rotation, abs=1e-4)


@pytest.mark.parametrize("method", ["fuse", "mf"])
def test_an_encoder_joins_the_text_of_any_graph(minilm, method):
    graph = Graph.from_triples([(1, 2), (2, 3), (3, 1), (4, 4)])
    for key, text in enumerate(["espresso machine", "mountain bicycle", "wool sweater", "violin"], 1):
        graph = with_node(graph, str(key), text=text)
    model = kgembed.train(graph, method, dim=8, with_=MINILM)
    assert [nearest(model, text) for text in ("coffee maker", "bike", "jumper to wear", "fiddle")] == [
        "1",
        "2",
        "3",
        "4",
    ]


def test_no_text_is_encoded_twice(minilm, monkeypatch, cache):
    texts, batches, encode = [f"text {number}" for number in range(6)], [], minilm.encode

    def stopping(batch):
        if len(batches) == 2:
            batches.append([])
            raise KeyboardInterrupt
        batches.append(batch)
        return encode(batch)

    monkeypatch.setattr(encoding_cache, "_TEXTS_PER_FILE", 2)
    monkeypatch.setattr(minilm, "encode", stopping)
    with pytest.raises(KeyboardInterrupt):
        encoding_cache.encode_cached(minilm, texts)
    resumed = encoding_cache.encode_cached(minilm, texts)
    assert np.array_equal(encoding_cache.encode_cached(minilm, texts[::-1]), resumed[::-1])
    assert [text for batch in batches for text in batch] == texts

    next(cache.rglob("*.npz")).write_bytes(b"damaged")
    assert encoding_cache.encode_cached(minilm, texts) == pytest.approx(resumed, abs=1e-3)


def test_a_changed_or_missing_folder_is_noticed(mini_graph, folder):
    model = kgembed.train(mini_graph, dim=8, with_=folder)
    (folder / "vocab.txt").write_text("other")
    with pytest.raises(KgembedError, match="has changed since"):
        model.embed("a kitten")
    shutil.rmtree(folder)
    with pytest.raises(KgembedError, match="which is gone"):
        model.embed("a kitten")
    assert model.embed("cat").any()


def test_code_and_pickles_that_come_with_an_encoder_are_not_run(mini_graph, folder):
    (folder / "custom.py").write_text(f"open({str(folder / 'ran')!r}, 'w')\nclass Pooling: ...\n")
    modules = json.loads((folder / "modules.json").read_text())
    modules[1]["type"] = "custom.Pooling"
    (folder / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(KgembedError, match="code of its own"):
        kgembed.train(mini_graph, dim=8, with_=folder)
    assert not (folder / "ran").exists()
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")
    with pytest.raises(KgembedError, match="safetensors"):
        kgembed.train(mini_graph, dim=8, with_=folder)


def test_imported_vectors_are_joined_and_then_not_needed(mini_graph, tmp_path):
    vectors = dict(zip(["cat", "dog", "food", "happy", "sad", "person"], np.eye(6), strict=True))
    vectors |= {"kitten": vectors["cat"] + 0.1, "snack": vectors["food"] + 0.1}
    path = tmp_path / "glove.txt"
    path.write_text("".join(f"{word} {' '.join(map(str, vector))}\n" for word, vector in vectors.items()))
    saved = store.save_model(kgembed.train(mini_graph, dim=16, name="imported", with_=path))
    path.unlink()
    model = kgembed.load_model(saved)
    assert "kitten" not in model.vectors
    assert model.embed("kittens") @ model.embed("cat") > model.embed("kittens") @ model.embed("sad") + 0.3
    assert [row["word"] for row in model.senses("a kitten and a dog")] == ["dog"]
    assert "glove.txt" in model.licence


@pytest.mark.parametrize(
    ("method", "partner", "message"),
    [("kge", "anything", "takes no `with_`"), ("fuse", "missing.txt", "does not exist"), ("mf", "", "does not exist")],
)
def test_a_wrong_partner_is_refused(mini_graph, method, partner, message):
    with pytest.raises(KgembedError, match=message):
        kgembed.train(mini_graph, method, with_=partner)


def test_a_graph_without_text_is_refused(mini_graph):
    words = kgembed.train(mini_graph, "random", dim=4)
    with pytest.raises(KgembedError, match="needs nodes that have text"):
        kgembed.train(Graph.from_triples([(1, 2), (2, 3)]), "mf", dim=2, with_=words)
