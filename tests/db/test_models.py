"""Write-back and questions, against a real Neo4j."""

import re
from pathlib import Path

import numpy as np
import py2neo
import pytest

import kgembed
from kgembed import KgembedError, store
from kgembed.db import connection, queries, write_back
from kgembed.db.connection import Connection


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
    expected = model.vectors.most_similar("dog", topn=3)
    found = cli.json("neighbors", "Dogs", "-k", 3, "--raw")
    assert [(row["word"], pytest.approx(row["cosine"], abs=1e-5)) for row in found] == expected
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
    with pytest.raises(KgembedError, match="--replace"):
        mini.write(second)
    assert_written(mini, first)
    mini.write(second, name="other")
    assert mini.similarity("dog", "cat") == pytest.approx(second.vectors.similarity("dog", "cat"), abs=1e-5)


def test_a_saved_model_does_not_replace_someone_elses_in_the_database(mini):
    theirs = mini.train("random", dim=4, seed=1)
    store.save_model(kgembed.train(mini.export(), "random", dim=4, seed=2))
    for attempt in (lambda: mini.train("random", dim=4, seed=2), lambda: mini.write("random")):
        with pytest.raises(KgembedError, match="--replace"):
            attempt()
    assert_written(mini, theirs)


@pytest.mark.parametrize("step", ["drop_index", "remove_vectors", "write_vectors", "write_uses", "create_index"])
def test_an_interrupted_write_answers_nothing_and_resumes_without_training(mini, monkeypatch, step):
    old = mini.train("random", dim=4, seed=1)
    run = Connection.run

    def interrupted(self, name, /, *arguments, **parameters):
        rows = run(self, name, *arguments, **parameters)
        if name == f"models/{step}":
            raise KeyboardInterrupt
        return rows

    with monkeypatch.context() as patch:
        patch.setattr(write_back, "_VALUES_PER_BATCH", 20)
        patch.setattr(Connection, "run", interrupted)
        with pytest.raises(KeyboardInterrupt):
            mini.train("random", dim=4, seed=2, replace=True)
    with pytest.raises(KgembedError, match=r"partly (written|removed)"):
        mini.neighbours("dog", "random")
    assert len({np.allclose(vector, old.vectors[key]) for key, vector in stored(mini, "random").items()}) <= 1
    saved_at = store.model_path("random").stat().st_mtime_ns
    new = mini.train("random", dim=4, seed=2, replace=True)
    assert store.model_path("random").stat().st_mtime_ns == saved_at
    assert_written(mini, new)
    assert len(mini.neighbours("dog")) == 10


def test_many_batches_parallel_map_give_what_one_does(mini, monkeypatch):
    whole = mini.export().checksum
    monkeypatch.setattr(connection, "BATCH_ROWS", 2)
    monkeypatch.setattr(write_back, "_VALUES_PER_BATCH", 4)
    assert mini.export().checksum == whole
    assert_written(mini, mini.train("random", dim=4))


def test_imported_vectors_answer_like_ours(mini, cli, tmp_path):
    (tmp_path / "glove.txt").write_text("dog 1 0\nhound 1 0.1\ncat 1 0.2\nthe 0 1\n")
    cli("import", tmp_path / "glove.txt", "--name", "glove")
    assert [row["word"] for row in mini.neighbours("dogs")] == ["hound", "cat", "the"]
    mini.remove_model("glove")
    assert mini.query("MATCH (w:Word) WHERE w.name IN ['hound', 'cat'] RETURN w.name AS n") == [{"n": "cat"}]


@pytest.mark.private_server
def test_py2neo_reads_the_graph_and_neighbours(mini):
    model = mini.train("mf", dim=8)
    graph = py2neo.Graph(mini.server.uri, auth=("neo4j", mini.server.password()))
    assert graph.nodes.match("Synset", name="dog.n.01").first()["definition"] == "an animal that can bark"
    rows = graph.run(queries.text("explore/nearest_neighbours"), word="puppy", model="mf").data()
    assert rows[0]["word"] == model.vectors.most_similar("puppy")[0][0]


def test_every_saved_query_and_every_recipe_in_the_docs_runs(mini):
    mini.train(dim=8)
    answered = 0
    for name in queries.names("explore"):
        text = queries.text(name)
        (row,) = mini.query(f"RETURN {re.search(r':params (.*)', text)[1]} AS parameters")
        answered += bool(mini.query(text, row["parameters"]))
    assert answered >= 4
    recipes = re.findall(
        r"```cypher\n(.*?)```", (Path(__file__).parents[2] / "docs/reference/cypher.md").read_text(), re.S
    )
    assert sum(bool(mini.query(recipe)) for recipe in recipes) >= 4
