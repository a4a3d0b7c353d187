"""What users add to kgembed's nodes stays, and what they damage is repaired by `replace`."""

import mini_wordnet
import pytest

import kgembed
from kgembed import KgembedError, store
from kgembed.db import catalogue, model_values

NODES = "MATCH (n) WHERE NOT labels(n)[0] STARTS WITH 'Kgembed' RETURN labels(n) AS labels, properties(n) AS properties"
LINKS = "MATCH (a)-[r]->(b) RETURN a.name AS head, type(r) AS type, properties(r) AS properties, b.name AS tail"
DOG, CAT, FOOD = (f"(:Synset {{name: '{name}.n.01'}})" for name in ("dog", "cat", "food"))


def rows(db, query):
    with db.connection.session(write=False) as session:
        return session.run(query).data()


def data(db):
    found = rows(db, NODES) + rows(db, LINKS)
    return sorted(repr(row | {"properties": sorted(row["properties"].items())}) for row in found)


def change(db, *statements):
    for statement in statements:
        db.query(statement, write=True)


def load(db, path, text, loader="triples", **options):
    path.write_text(text)
    return db.ingest(loader, path, name="mine", **options)


def forget_ledgers(db):
    """As a release without ledgers left the database."""
    change(db, "MATCH (n:KgembedLedger) DELETE n", "MATCH (n:KgembedSource|KgembedModel) REMOVE n.ledger")


@pytest.fixture
def edited(tmp_path, monkeypatch):
    """The made-up wordnet with another definition, and a puppy that is no longer a kind of dog."""
    monkeypatch.setitem(mini_wordnet.SYNSETS, "puppy", ("n", "puppy", [], "a small dog"))
    return mini_wordnet.write(tmp_path / "edited")


def test_a_replaced_wordnet_is_the_new_file_with_the_users_additions(mini, edited):
    additions = (
        "MATCH (s:Synset {name: 'puppy.n.01'})<-[r:IN_SYNSET]-(l) SET s:Cute, s.note = 1, l.note = 2, r.note = 3",
        f"MATCH {DOG}-[r:HYPERNYM]->() SET r.checked = true",
        "MATCH (a:Synset {name: 'cat.n.01'}), (b:Synset {name: 'food.n.01'}) "
        "CREATE (a)-[:HYPERNYM]->(b), (a)-[:LIKES]->(b), (:Note {name: 'n'})-[:ABOUT]->(a)",
    )
    change(mini, *additions)
    mini.ingest("wordnet", edited, replace=True)
    replaced = data(mini)
    change(mini, "MATCH (n:!KgembedStore) DETACH DELETE n")
    mini.ingest("wordnet", edited)
    change(mini, *additions)
    assert replaced == data(mini)


def test_replaced_triples_and_norms_keep_additions(db, tmp_path):
    load(db, tmp_path / "t.csv", "head,relation,tail,weight\na,r,b,1\nb,r,c,1\n")
    change(db, "MATCH (a {name: 'a'})-[r]->(b) SET r.seen = true CREATE (b)-[:r {weight: 7, split: 'train'}]->(a)")
    load(db, tmp_path / "t.csv", "head,relation,tail,weight\na,r,b,2\nb,r,d,1\n", replace=True)
    links = sorted(rows(db, LINKS), key=lambda row: (row["head"], row["tail"]))
    assert [tuple(row.values()) for row in links] == [
        ("a", "r", {"weight": 2, "split": "train", "seen": True}, "b"),
        ("b", "r", {"weight": 7, "split": "train"}, "a"),
        ("b", "r", {"weight": 1, "split": "train"}, "d"),
    ]

    load(db, tmp_path / "n.csv", "cue,response,count\nx,y,1\nx,z,1\n", "swow", replace=True, discard_additions=True)
    change(db, "MATCH ()-[r]->({name: 'y'}) SET r.seen = true")
    load(db, tmp_path / "n.csv", "cue,response,count\nx,y,3\n", "swow", replace=True)
    assert [row["properties"] for row in rows(db, LINKS)] == [
        {"source": "mine", "count": 3, "strength": 1, "seen": True}
    ]


@pytest.mark.parametrize(
    "addition",
    [
        "MATCH (c {name: 'c'}) SET c.note = 1",
        "MATCH (c {name: 'c'}) SET c:Mine",
        "MATCH (c {name: 'c'}) CREATE (c)<-[:ABOUT]-(:Note)",
        "MATCH (c {name: 'c'}), (a {name: 'a'}) CREATE (c)-[:r]->(a)",
        "MATCH ({name: 'c'})<-[r]-() SET r.note = 1",
    ],
)
def test_additions_are_never_deleted_unasked(db, tmp_path, addition):
    load(db, tmp_path / "t.csv", "head,relation,tail\na,r,b\nb,r,c\n")
    db.train("random", "mine", dim=2)
    change(db, addition)
    before = data(db), catalogue.sources(db.connection), catalogue.models(db.connection)
    with pytest.raises(KgembedError, match="discard_additions=True"):
        load(db, tmp_path / "t.csv", "head,relation,tail\na,r,b\n", replace=True)
    with pytest.raises(KgembedError, match="discard_additions=True"):
        db.remove_source("mine")
    assert (data(db), catalogue.sources(db.connection), catalogue.models(db.connection)) == before
    db.remove_source("mine", discard_additions=True)
    assert rows(db, "MATCH (n:!KgembedStore&!Note) RETURN n") == []


def test_a_source_without_a_ledger_loses_no_pointer_of_the_users(mini, edited, mini_folder):
    forget_ledgers(mini)
    change(mini, "MATCH (a:Synset {name: 'cat.n.01'}), (b:Synset {name: 'food.n.01'}) CREATE (a)-[:HYPERNYM]->(b)")
    with pytest.raises(KgembedError, match="discard_additions"):
        mini.ingest("wordnet", edited, replace=True)
    mini.ingest("wordnet", mini_folder, replace=True)
    mini.ingest("wordnet", edited, replace=True)
    assert len(rows(mini, f"MATCH {CAT}-[r:HYPERNYM]->{FOOD} RETURN r")) == 1


@pytest.mark.parametrize(
    "damage",
    [
        "MATCH (s:Synset {name: 'dog.n.01'}) DETACH DELETE s",
        "MATCH (w:Word {name: 'goose'}) DETACH DELETE w",
        "MATCH (s:Synset {name: 'dog.n.01'}) SET s.id = 'broken'",
        "MATCH (s:Synset), (w:Word {name: 'goose'}) SET s.definition = 'x' REMOVE s.pos, w.forms",
        "MATCH ()-[r:HYPERNYM|IN_SYNSET]->() DELETE r",
        "MATCH (a)-[:HYPERNYM]->(b) CREATE (a)-[:HYPERNYM]->(b)",
    ],
)
def test_replace_repairs_a_source(mini, mini_folder, damage):
    whole, written = data(mini), mini.sources()[0]["written"]
    change(mini, damage)
    assert mini.ingest("wordnet", mini_folder, replace=True)["written"] > written
    assert data(mini) == whole


def test_replace_repairs_vectors_and_indexes(mini, mini_folder):
    mini.train("random", dim=4)
    whole, neighbours = data(mini), mini.neighbours("dog")
    repairs = (lambda: mini.train("random", dim=4, replace=True), lambda: mini.write("random", replace=True))
    for repair in repairs:
        change(mini, "DROP INDEX random", "MATCH (w:Word) SET w.random = CASE w.name WHEN 'dog' THEN 'x' END")
        repair()
        assert (data(mini), mini.neighbours("dog")) == (whole, neighbours)


@pytest.mark.parametrize("has_ledger", [True, False])
def test_a_model_touches_only_its_own_values(mini, has_ledger):
    few = mini.export(vocab_size=5)
    mini.train("random", few, dim=2, name="m")
    if not has_ledger:
        forget_ledgers(mini)
    change(mini, "MATCH (w:Word {name: 'sad'}) SET w.m = [1.0, 2.0], w.m_uses = 'mine'")
    users = [{"name": "sad", "m": [1.0, 2.0], "uses": "mine"}]
    holders = "MATCH (w:Word) WHERE w.m IS NOT NULL RETURN w.name AS name, w.m AS m, w.m_uses AS uses"

    before = data(mini), store.model_path("m").read_bytes()
    with pytest.raises(KgembedError, match="'sad' has a value of your own"):
        mini.train("random", dim=2, name="m", replace=True)
    assert (data(mini), store.model_path("m").read_bytes()) == before

    smaller = mini.train("random", mini.export(vocab_size=2), dim=2, name="m", replace=True)
    assert {row["name"] for row in rows(mini, holders)} == {*smaller.keys, "sad"}
    record = catalogue.models(mini.connection)["m"]
    assert model_values.covered(mini.connection, record, "Word", ["animal@en", "sad@en"]) == {"animal@en"}
    store.model_path("m").unlink()
    mini.remove_model("m")
    assert rows(mini, holders) == users


def test_a_model_of_edited_text_is_not_trained_already(mini):
    first = mini.train(dim=4)
    change(mini, "MATCH (s:Synset {name: 'cat.n.01'}) SET s.definition = 'frozen food'")
    with pytest.raises(KgembedError, match="out of date"):
        mini.train(dim=4)
    mini.train(dim=4, replace=True)
    assert kgembed.load_model("fuse").text_checksum != first.text_checksum
