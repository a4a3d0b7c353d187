"""Which model answers, with which nodes, and by which paths."""

import re
import subprocess
import sys

import numpy as np
import pytest

from kgembed import KgembedError
from kgembed.db import neighbours


def load_triples(db, tmp_path, pairs, name="t"):
    (tmp_path / "t.tsv").write_text("head\trelation\ttail\n" + "".join(f"{a}\tr\t{b}\n" for a, b in pairs))
    db.ingest("triples", tmp_path / "t.tsv", name=name)


def words(rows):
    return [row["word"] for row in rows]


def paths(db, first, second, model=None):
    return [row["path"] for row in db.explain(first, second, model, k=50)["paths"]]


def test_the_last_model_that_has_the_words_answers(mini, tmp_path):
    old = mini.train("random", dim=4, name="old")
    new = mini.train("random", dim=4, name="new", seed=1, vocab=["dog", "cat"])
    load_triples(mini, tmp_path, ["ab", "bc"])
    mini.train("random", "t", dim=4)
    assert words(mini.neighbours("dogs")) == ["cat"]
    assert sorted(words(mini.neighbours("a"))) == ["b", "c"]
    assert mini.similarity("dog", "cat") == pytest.approx(new.vectors.similarity("dog", "cat"), abs=1e-5)
    assert mini.similarity("dog", "sad") == pytest.approx(old.vectors.similarity("dog", "sad"), abs=1e-5)
    with pytest.raises(KgembedError, match="did you mean puppy"):
        mini.neighbours("pupy")
    with pytest.raises(KgembedError, match="no one model"):
        mini.similarity("dog", "a")

    mini.query("MATCH (m:KgembedModel {name: 'new'}) SET m.state = 'writing', m.replacing = true", write=True)
    with pytest.raises(KgembedError, match="new is only partly"):
        mini.neighbours("dog")


def test_a_node_with_no_edge_is_explained_and_never_offered(mini):
    mini.train("mf", dim=4, relations="hypernym")
    with pytest.raises(KgembedError, match="no edge"):
        mini.neighbours("Happily")
    assert "happily" not in words(mini.neighbours("dog", k=50))


def test_nodes_outside_the_model_are_never_offered(mini):
    mini.train("random", dim=4, vocab=["dog", "cat", "goose"])
    mini.query("MATCH (d:Word {name: 'dog'}) MATCH (w:Word {name: 'sad'}) SET w.random = d.random", write=True)
    mini.query("MATCH (w:Word {name: 'glad'}) SET w.random = 'mine'", write=True)
    assert sorted(words(mini.neighbours("dog"))) == ["cat", "goose"]
    with pytest.raises(KgembedError, match="is not in"):
        mini.neighbours("sad")


def test_a_filter_beyond_the_reach_of_the_index_still_gives_k_rows(mini, monkeypatch):
    model = mini.train("random", dim=4)
    monkeypatch.setattr(neighbours, "_SEARCH_SIZES", (4,))
    for word in ("dog", "food", "utter"):
        expected = sorted(["cheerful", "glad"], key=lambda other: -model.vectors.similarity(word, other))
        assert words(mini.neighbours(word, k=2, pos="s", raw=True)) == expected


def test_stopping_early_changes_no_answer(mini, monkeypatch):
    model = mini.train("fuse", dim=8)
    whole = {word: words(mini.neighbours(word, k=2)) for word in model.keys[:8]}
    monkeypatch.setattr(neighbours, "_SEARCH_SIZES", (8, 1000))
    assert {word: words(mini.neighbours(word, k=2)) for word in whole} == whole


def test_a_look_up_needs_neither_numpy_nor_pandas(mini):
    mini.train("random", dim=4)
    script = "import sys; from kgembed.cli.common import database; database().neighbours('dogs'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas"} & set(loaded)


def test_explain_keeps_to_the_edges_of_a_query(db):
    db.query("CREATE (a:P {id: 1})-[:KNOWS]->(:P {id: 2})-[:KNOWS]->(c:P {id: 3}), (a)-[:OWES]->(c)", write=True)
    query = "MATCH (a)-[r:KNOWS]->(b) RETURN a.id AS head, r AS relation, b.id AS tail"
    db.train("random", db.export_cypher(query, label="P", key="id"), dim=2)
    db.query("MATCH (a {id: 1}) MATCH (c {id: 3}) CREATE (a)-[:KNOWS]->(c)", write=True)
    assert paths(db, "3", "1") == ["3 <-KNOWS- 2 <-KNOWS- 1"]


def test_explain_keeps_to_the_chosen_relations_and_words(mini):
    mini.train("mf", dim=4, relations="hyponym,similar_to")
    assert paths(mini, "puppy", "animal") == ["puppy = puppy.n.01 <-HYPONYM- dog.n.01 <-HYPONYM- animal.n.01 = animal"]
    mini.train("random", mini.export(vocab=["puppy", "animal", "cat"]), dim=4)
    assert paths(mini, "puppy", "cat") == []
    assert paths(mini, "cat", "animal")


def test_explain_shows_no_link_that_was_held_out(mini, tmp_path):
    pairs = {(f"n{a}", f"n{b}") for a, b in np.random.default_rng(0).integers(12, size=(40, 2)) if a < b}
    load_triples(mini, tmp_path, sorted(pairs))
    for source in ("t", "wordnet"):
        model = mini.train("random", source, dim=4, holdout=0.3)
        held_out = model.triples.where(model.triples.split == 2)
        assert len(held_out)
        for head, tail in list(zip(held_out.head, held_out.tail, strict=True))[:4]:
            for path in paths(mini, model.keys[head], model.keys[tail]):
                assert len(re.findall(r"->|<-", path)) > 1
