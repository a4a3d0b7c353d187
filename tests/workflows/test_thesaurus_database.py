from dataclasses import replace

import pytest
from evaluation_fixtures import twin_text

from kgembed import KgembedError

NEAR = "MATCH (a)-[r:NEAR {model: $model}]->(b) RETURN a.name AS a, r.rank AS rank, b.name AS b, r.score AS score"


@pytest.fixture
def corpus(db, request, tmp_path):
    """Asked for once the server runs, since the server's own files are in the real cache."""
    request.getfixturevalue("own_data")
    return twin_text(tmp_path)


def written(db, name):
    return {(row["a"], row["rank"]): (row["b"], row["score"]) for row in db.query(NEAR, {"model": name})}


def listed(model):
    lists = model.neighbour_lists
    return {
        (lists.keys[entry], rank + 1): (lists.keys[lists.rows[entry, rank]], float(lists.scores[entry, rank]))
        for entry, rank in zip(*(lists.rows >= 0).nonzero(), strict=True)
    }


def test_lists_become_scored_relationships_and_answer_neighbours(mini, corpus):
    model = mini.train_thesaurus(corpus, weighting="hiemstra", neighbours=3)
    assert model.name == "hiemstra_made_up"
    assert written(mini, model.name) == listed(model)
    expected = [listed(model)["goose", rank] for rank in (1, 2)]
    assert [(row["word"], row["cosine"]) for row in mini.neighbours("Geese", k=2)] == expected
    assert mini.neighbours("dog", pos="v") == []
    with pytest.raises(KgembedError, match="did you mean goose"):
        mini.neighbours("gooze")
    with pytest.raises(KgembedError, match="neighbour lists"):
        mini.similarity("dog", "cat")


def test_replacing_and_removing_leave_nothing_behind(db, corpus, capsys):
    other = db.train_thesaurus(corpus, name="other")
    db.train_thesaurus(corpus, name="near", weighting="hiemstra")
    db.train_thesaurus(corpus, name="near", weighting="hiemstra")
    assert "trained already" in capsys.readouterr().err
    with pytest.raises(KgembedError, match="replace=True"):
        db.train_thesaurus(corpus, name="near")
    model = db.train_thesaurus(corpus, name="near", replace=True)
    assert written(db, "near") == listed(model)
    halved = replace(model, neighbour_lists=replace(model.neighbour_lists, scores=model.neighbour_lists.scores / 2))
    db.write(halved, replace=True)
    assert written(db, "near") == listed(halved)
    db.train_thesaurus(corpus, name="near", weighting="lsi", dim=5, replace=True)
    assert (written(db, "near"), db.neighbours("dog", "near", 1)[0]["word"]) == ({}, "cat")
    assert written(db, "other") == listed(other)
    for name in ("near", "other"):
        db.remove_model(name)
    assert db.query("MATCH (w:Word) RETURN w") == []


def test_an_interrupted_write_is_finished_without_doubles(db, corpus):
    model = db.train_thesaurus(corpus, name="near", weighting="hiemstra")
    db.query("MATCH (m:KgembedModel) SET m.state = 'writing'", write=True)
    db.query("MATCH ()-[r:NEAR]->() WHERE r.rank > 2 DELETE r", write=True)
    db.train_thesaurus(corpus, name="near", weighting="hiemstra")
    assert len(db.query(NEAR, {"model": "near"})) == len(listed(model))


def test_command(corpus, cli):
    (row,) = cli.json("train", "thesaurus", corpus, "--weighting", "base", "--window", "1", "--name", "base")
    assert (row["method"], row["size"], row["dimension"]) == ("thesaurus", 10, None)
    assert [row["word"] for row in cli.json("neighbours", "dogs")] == ["cat"]
    assert "does not exist" in cli.error("train", "thesaurus", "no-such-corpus.txt")
