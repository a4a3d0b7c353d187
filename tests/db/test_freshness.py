"""`models` shows what is out of date."""

from kgembed.db.origins import Origin


def states(db):
    return {model["name"]: model["state"] for model in db.models()}


def test_an_edit_outdates_the_models_that_saw_it(mini, monkeypatch):
    mini.train("random", dim=4, name="whole", vocab=["dog", "cat"])
    mini.train("random", dim=4, name="cut", vocab_size=4, keep=["goose"])
    mini.train("random", dim=4, name="verbs", pos="v")
    assert set(states(mini).values()) == {"complete"}
    with monkeypatch.context() as patch:
        patch.delattr(Origin, "export")  # nothing is exported while nothing changes
        assert set(states(mini).values()) == {"complete"}

    mini.query("MATCH (s:Synset {name: 'sad.a.01'}) SET s.definition = s.definition + '!'", write=True)
    assert states(mini) == {"whole": "outdated", "cut": "complete", "verbs": "complete"}
    mini.query("MATCH (s:Synset {name: 'sad.a.01'}) SET s.definition = 'feeling sorrow'", write=True)
    mini.query("MATCH (:Synset {name: 'bark.v.01'})-[r:HYPERNYM]->() DELETE r", write=True)
    assert states(mini) == {"whole": "outdated", "cut": "complete", "verbs": "outdated"}
    mini.train("random", dim=4, name="verbs", pos="v", replace=True)
    assert states(mini)["verbs"] == "complete"


def test_replaced_norms_outdate_a_model(db, tmp_path):
    for count in (1, 2):
        (tmp_path / "n.csv").write_text(f"cue,response,count\ndog,cat,3\ncat,goose,{count}\n")
        db.ingest("swow", tmp_path / "n.csv", replace=True)
        db.train("random", "swow", dim=4, name=f"m{count}")
    assert [(model["state"], model.get("reason")) for model in db.models()] == [
        ("outdated", "the source swow was replaced"),
        ("complete", None),
    ]


def test_a_querys_model_follows_its_rows(db):
    db.query("CREATE (:P {id: 1})-[:KNOWS {w: 1}]->(:P {id: 2})", write=True)
    query = "MATCH (a)-[r:KNOWS]->(b) RETURN a.id AS head, b.id AS tail, r.w AS weight"
    db.train("random", db.export_cypher(query, label="P", key="id"), dim=2, name="m")
    db.query("CREATE (:P {id: 3})", write=True)
    assert states(db) == {"m": "complete"}
    db.query("MATCH ()-[r:KNOWS]->() SET r.w = 2", write=True)
    assert states(db) == {"m": "outdated"}
