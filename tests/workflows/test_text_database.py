"""Text through the database and the command line: search, embed, spellings, other languages, and RAG libraries."""

import json

import numpy as np
import pytest
from mini_wordnet import OFFSETS

import kgembed
from kgembed import KgembedError, store


@pytest.fixture
def trained(mini):
    mini.train("fuse", dim=16)
    return mini


def test_search_finds_words_and_senses_as_the_database_has_them(trained, cli):
    first, *_ = rows = cli.json("search", "an anmial that barks", "-k", 3)
    assert (first["word"], first["label"], first["definition"]) == ("dog", "Word", "an animal that can bark")
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert trained.search("in a happy way", k=1, to_label="synset", pos="r")[0]["word"] == "happily.r.01"
    assert trained.senses("the geese")[0]["synset"] == "goose.n.01"

    trained.query("MATCH (s:Synset {name: 'dog.n.01'}) DETACH DELETE s", write=True)
    found = [row["synset"] for row in trained.search("an animal that barks", k=3)]
    assert len(found) == 3
    assert "dog.n.01" not in found
    for options, message in [({"text": "xqzzv"}, "knows no word"), ({"text": "dog", "to_label": "Movie"}, "no label")]:
        with pytest.raises(KgembedError, match=message):
            trained.search(**options)


def test_search_uses_the_index_of_other_models_and_needs_their_file(mini):
    mini.train("mf", dim=8)
    assert {"word": "goose", "score": pytest.approx(1, abs=0.02), "label": "Word"} in mini.search("the geese", k=3)
    store.model_path("mf").unlink()
    with kgembed.connect() as other, pytest.raises(KgembedError, match="comes from the saved file"):
        other.search("the geese")


def test_search_finds_own_nodes_and_chooses_a_model_that_knows_the_text(trained):
    trained.query(
        """CREATE (a:Film {title: 'Alien', plot: 'a monster on a spaceship'}), (p:Crew {name: 'Ripley'}),
        (b:Film {title: 'Jaws', plot: 'a shark near a beach'}), (q:Crew {name: 'Brody'}),
        (p)-[:IN]->(a), (q)-[:IN]->(b)""",
        write=True,
    )
    trained.train(label="Film,Crew", key="Film.title,Crew.name", text="title,plot", name="films", dim=4)
    (found,) = trained.search("sharks", k=1, to_label="Film")
    assert (found["word"], found["label"], found["name"]) == ("Jaws", "Film", "Jaws")
    assert {row["word"] for row in trained.search("spaceships", k=2)} == {"Alien", "Ripley"}
    assert trained.search("an animal that barks", k=1)[0]["word"] == "dog"


def test_a_sense_is_found_by_any_spelling(trained):
    for spelling in ("dog.n.02", "dog#n#2", "dog%1:05:01::", f"{OFFSETS['hot_dog']}-n", "Frank.n.1"):
        assert trained.similarity(spelling, "frank.n.01") == pytest.approx(1)
    with pytest.raises(KgembedError, match=r"'dog.n.03' is not in"):
        trained.neighbours("dog.n.03")


def test_embed_and_senses_at_the_command_line(trained, cli, tmp_path):
    expected = kgembed.load_model("fuse").embed(["a happy dog", "cats"])
    rows = cli.json("embed", "a happy dog", "cats")
    assert [row["text"] for row in rows] == ["a happy dog", "cats"]
    assert np.array([row["vector"] for row in rows]) == pytest.approx(expected)
    assert "knows no word of 'xqzzv'" in cli.error("embed", "xqzzv")

    texts = tmp_path / "texts.txt"
    texts.write_bytes(b"\xef\xbb\xbfa happy dog\r\n\r\nxqzzv\r\ncats\r\n")
    assert "line 3" in cli.error("embed", "--file", texts, "-o", tmp_path / "out.npy")
    assert not (tmp_path / "out.npy").exists()
    for name in ("out.npy", "out.jsonl", "out.parquet"):
        cli("embed", "--file", texts, "-o", tmp_path / name, "--skip-unknown")
    assert np.load(tmp_path / "out.npy") == pytest.approx(expected)
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[1])["text"] == "cats"
    assert kgembed.load_model(tmp_path / "out.parquet").vectors["a happy dog"] == pytest.approx(expected[0])

    (sense,) = cli.json("senses", "The dogs barked", "--word", "dog")
    assert (sense["word"], sense["synset"], sense["definition"]) == ("dogs", "dog.n.01", "an animal that can bark")


def test_a_language_of_lemmas_learns_from_english_and_its_norms(mini, tmp_path):
    words = {"dog": "perro", "puppy": "cachorro", "cat": "gato", "food": "alimentación", "happiness": "dicha"}
    rows = "".join(f"{OFFSETS[name]}-n\tspa:lemma\t{word}\n" for name, word in words.items())
    (tmp_path / "spa.tab").write_text(rows, encoding="utf-8")
    mini.ingest("wordnet", tmp_path / "spa.tab")
    alone = mini.train(lang="es", dim=16, name="alone")
    assert (alone.langs, alone.keys) == (("es",), sorted(words.values()))
    assert alone.senses("Los perros")[0]["definition"] == "an animal that can bark"
    assert mini.neighbours("perros", "alone", raw=True)[-1]["word"] == "dicha"
    assert mini.similarity("alimentacion", "alimentación") == pytest.approx(1)
    assert mini.explain("perro", "cachorro")["paths"]
    assert mini.train(lang="es", vocab=["perros", "gato"], dim=8, name="few").keys == ["gato", "perro"]

    cues = [
        ("happiness", "food"),
        ("food", "happiness"),
        ("dog", "cat"),
        ("cat", "dog"),
        ("happy", "sad"),
        ("sad", "happy"),
    ]
    (tmp_path / "norms.csv").write_text("cue,response,count\n" + "".join(f"{a},{b},5\n" for a, b in cues))
    mini.ingest("swow", tmp_path / "norms.csv")
    helped = mini.train(lang="es", dim=16, name="helped")
    assert [source.name for source in helped.sources] == ["wordnet", "swow", "wordnet_es"]
    assert helped.vectors.similarity("dicha", "alimentación") > alone.vectors.similarity("dicha", "alimentación") + 0.1
    assert {model["state"] for model in mini.models()} == {"complete"}


def test_neo4j_graphrag_searches_our_index(trained):
    retrievers = pytest.importorskip("neo4j_graphrag.retrievers")
    retriever = retrievers.VectorRetriever(trained.connection.driver, "fuse", kgembed.load_model("fuse"), ["name"])
    (found,) = retriever.get_search_results(query_text="some ice creams", top_k=1).records
    assert found["node"]["name"] == "ice cream"


def test_langchain_searches_our_index(trained, password):
    vectors = pytest.importorskip("langchain_neo4j").Neo4jVector.from_existing_index(
        kgembed.load_model("fuse"),
        "fuse_synset",
        url=trained.connection.uri,
        username="neo4j",
        password=password,
        text_node_property="definition",
    )
    assert vectors.similarity_search("feeling very sad", k=1)[0].page_content == "feeling sorrow"
