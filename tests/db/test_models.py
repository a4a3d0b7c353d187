"""Write-back and questions, against a real Neo4j."""

import numpy as np
import py2neo
import pytest

import kgembed
from kgembed import KgembedError, store
from kgembed.db import queries


def stored(db, name):
    with db.connection.session(write=False) as session:
        return dict(session.run("MATCH (w:Word) WHERE w[$n] IS NOT NULL RETURN w.name, w[$n]", n=name).values())


def assert_written(db, model):
    found = stored(db, model.name)
    assert sorted(found) == model.keys
    assert np.array_equal(np.array([found[key] for key in model.keys]), model.vectors.matrix)


def test_the_commands_from_training_to_removal(mini, cli, tmp_path):
    assert cli.json("train", "mf", "--dim", 8)[0]["size"] == 22
    model = kgembed.load_model("mf")
    assert_written(mini, model)
    expected = [cosine for _, cosine in model.vectors.most_similar("dog", topn=3)]
    found = cli.json("neighbors", "Dogs", "-k", 3, "--raw")
    # Words with equal cosines may come in either order.
    assert [row["cosine"] for row in found] == pytest.approx(expected, abs=1e-5)
    assert [model.vectors.similarity("dog", row["word"]) for row in found] == pytest.approx(expected, abs=1e-5)
    cosine = cli.json("similarity", "geese", "ice_cream")[0]["cosine"]
    assert cosine == pytest.approx(model.vectors.similarity("goose", "ice cream"), abs=1e-5)
    assert "did you mean puppy" in cli.error("neighbours", "pupy")
    assert "--replace" in cli.error("train", "mf", "--dim", 9)
    assert [(row["name"], row["state"], row["dimension"]) for row in cli.json("models")] == [("mf", "complete", 8)]
    cli("export", "vectors", "mf", "-o", tmp_path / "mf.bin")
    assert kgembed.load_model(tmp_path / "mf.bin").keys == model.keys
    cli("models", "remove", "mf")
    assert (mini.models(), stored(mini, "mf"), stored(mini, "mf_uses")) == ([], {}, {})
    assert "kgembed train" in cli.error("neighbours", "dog")


def test_queries_are_read_only_unless_asked(mini, cli):
    assert "--write" in cli.error("query", "MATCH (w:Word) DETACH DELETE w")
    assert "Invalid input" in cli.error("query", "MATCH (")
    rows = cli.json(
        "query", "MATCH (w:Word {name: $w}) RETURN w.name AS n, $k + 1 AS k", "--param", "w=null", "--param", "k=1"
    )
    assert rows == [{"n": "null", "k": 2}]
    assert cli.json("query", "CREATE (n:Note {on: date('2020-01-02')}) RETURN n", "--write") == [
        {"n": {"on": "2020-01-02"}}
    ]


@pytest.mark.parametrize(
    "name", ["name", "lang", "forms", "definition", "kgembed_word_name", "x_synset", "mine", "a`b", "../x"]
)
def test_a_name_that_would_overwrite_other_data_is_refused(mini, name):
    mini.query("MATCH (w:Word {name: 'dog'}) SET w.mine = 1", write=True)
    with pytest.raises(KgembedError, match="name"):
        mini.train("random", name=name, replace=True)
    assert mini.models() == []


def test_replacing_leaves_no_stale_vector(mini):
    mini.train("random", dim=8)
    smaller = mini.train("random", mini.export(vocab_size=5), dim=3, replace=True)
    assert_written(mini, smaller)
    assert len(mini.neighbours("dog")) == 4
    mini.train("random", dim=4, replace=True, write=False)
    assert (stored(mini, "random"), mini.models()[0]["state"]) == ({}, "saved")
    mini.write("random")
    assert len(stored(mini, "random")["dog"]) == 4


def test_the_api_writes_only_over_its_own_name_on_request(mini):
    first, second = (kgembed.train(mini.export(), "random", dim=4, seed=seed) for seed in (1, 2))
    mini.write(first)
    with pytest.raises(KgembedError, match="replace"):
        mini.write(second)
    assert_written(mini, first)
    mini.write(second, name="other")
    assert mini.similarity("dog", "cat") == pytest.approx(second.vectors.similarity("dog", "cat"), abs=1e-5)


def test_a_saved_model_does_not_replace_someone_elses_in_the_database(mini):
    theirs = mini.train("random", dim=4, seed=1)
    store.save_model(kgembed.train(mini.export(), "random", dim=4, seed=2))
    for attempt in (lambda: mini.train("random", dim=4, seed=2), lambda: mini.write("random")):
        with pytest.raises(KgembedError, match="replace"):
            attempt()
    assert_written(mini, theirs)


def test_imported_vectors_answer_like_ours(mini, cli, tmp_path):
    (tmp_path / "glove.txt").write_text("dog 1 0\nhound 1 0.1\ncat 1 0.2\nthe 0 1\n")
    cli("import", tmp_path / "glove.txt", "--name", "glove")
    assert [row["word"] for row in mini.neighbours("dogs")] == ["hound", "cat", "the"]
    mini.remove_model("glove")
    assert mini.query("MATCH (w:Word) WHERE w.name IN ['hound', 'cat'] RETURN w.name AS n") == [{"n": "cat"}]


@pytest.mark.private_server
def test_py2neo_reads_the_graph_and_neighbours(mini):
    model = mini.train("mf", dim=8, name="fuse")
    graph = py2neo.Graph(mini.server.uri, auth=("neo4j", mini.server.password()))
    assert graph.nodes.match("Synset", name="dog.n.01").first()["definition"] == "an animal that can bark"
    rows = graph.run(queries.text("explore/nearest_neighbours").replace("'dog'", "'puppy'")).data()
    assert rows[0]["neighbour"] == model.vectors.most_similar("puppy")[0][0]
