"""NEO4J_URI: the test's own server plays the user's, reached through the environment from another home."""

import pytest
from study_fixtures import STUDY, write_study

import kgembed
from kgembed import KgembedError

PEOPLE = """
UNWIND range(0, 11) AS i CREATE (p:`Odd ``Person` {id: i, name: 'p' + i})
WITH collect(p) AS people UNWIND people AS a UNWIND people AS b
WITH a, b WHERE a.id < b.id AND a.id / 6 = b.id / 6 CREATE (a)-[:KNOWS]->(b)
"""
EDGES = "MATCH (a)-[r:KNOWS]->(b) RETURN a.id AS head, type(r) AS relation, b.id AS tail"
LABEL = "Odd `Person"


@pytest.fixture
def own(db, password, tmp_path):
    db.query(PEOPLE, write=True)
    (tmp_path / "edges.cypher").write_text(EDGES)
    return {"NEO4J_URI": db.connection.uri, "NEO4J_PASSWORD": password, "KGEMBED_HOME": str(tmp_path / "home")}


def everything(db):
    indexes = db.query("SHOW INDEXES YIELD name, type WHERE type = 'VECTOR'")
    return indexes, db.query("MATCH (n) RETURN labels(n), properties(n) ORDER BY elementId(n)")


def test_vectors_go_onto_the_users_nodes_and_come_off_again(db, own, cli, tmp_path):
    before = everything(db)
    cli("train", "rw", "--cypher", tmp_path / "edges.cypher", "--label", LABEL, "--key", "id", "--dim", 8, env=own)
    assert {row["word"] for row in cli.json("neighbours", 7, "-k", 5, env=own)} == {"6", "8", "9", "10", "11"}
    assert db.query("MATCH (p {id: 7}) RETURN size(p.rw_cypher) AS size") == [{"size": 8}]
    cli("models", "remove", "rw_cypher", env=own)
    assert everything(db) == before
    assert not (tmp_path / "home" / "neo4j").exists()


def test_nothing_is_written_before_init(db, own, cli, mini_folder):
    db.query("MATCH (store:KgembedStore) DELETE store", write=True)
    try:
        before = everything(db)
        assert "kgembed db init" in cli.error("ingest", "wordnet", mini_folder, env=own)
        assert "kgembed db init" in cli.error("query", "CREATE ()", "--write", env=own)
        assert cli.json("db", "status", env=own)[0]["initialised"] is False
        assert everything(db) == before
    finally:
        cli("db", "init", env=own)
    cli("ingest", "wordnet", mini_folder, env=own)
    assert [source["name"] for source in db.sources()] == ["wordnet"]


def test_a_wrong_password_is_named_and_never_shown(own, cli):
    message = cli.error("sources", env=own | {"NEO4J_PASSWORD": "hunter2-secret"})
    assert "NEO4J_PASSWORD" in message
    assert "hunter2" not in message
    assert "hunter2" not in cli.error("sources", env=own | {"NEO4J_URI": "bolt://neo4j:hunter2@127.0.0.1:1"})


def test_no_password_reaches_a_model_a_report_or_a_log(mini, own, password, cli, tmp_path):
    study = write_study(tmp_path, STUDY.replace("rw = []", "").replace("[49.9],", "[]").replace("[0, 1]", "[0]"))
    printed = []
    for command in (("train", "random"), ("study", study, "-o", tmp_path / "out"), ("db", "status"), ("models",)):
        printed += cli.start(*command, env=own).communicate()
    refused = cli.start("study", study, "-o", tmp_path / "refused", env=own | {"NEO4J_PASSWORD": f"{password}x"})
    printed += refused.communicate()
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert {"random.npz", "report.html"} <= {file.name for file in files}
    assert "refused the login" in (tmp_path / "refused" / "report.html").read_text()
    assert not [file for file in files if password.encode() in file.read_bytes()]
    assert password not in "".join(printed)


@pytest.mark.parametrize(
    ("query", "options", "message"),
    [
        ("MATCH (a)-[r:KNOWS]->(b) DELETE r RETURN a.id AS head, b.id AS tail", {}, "read-only"),
        ("MATCH (a)-->(b) RETURN a.id, b.id", {}, "head, relation and tail"),
        ("MATCH (a)-->(b) RETURN a.id AS head, b.missing AS tail", {}, "nulls"),
        ("MATCH (a)-->(b) RETURN a.id AS head, b.id AS tail, -1 AS weight", {}, "weight"),
        (EDGES, {"label": None, "key": None}, "label"),
        (EDGES, {"key": "name"}, "exactly one"),
        (EDGES, {"name": "id"}, "`name`"),
    ],
)
def test_mistakes_are_refused_before_anything_changes(db, own, query, options, message):
    before = everything(db)
    target = {"label": LABEL, "key": "id"} | options
    with pytest.raises(KgembedError, match=message):
        graph = db.export_cypher(query, label=target["label"], key=target["key"])
        db.train("mf", graph, name=options.get("name"))
    assert (everything(db), db.models()) == (before, [])


def test_the_users_own_words_and_entities_are_left_alone(db, mini_folder, tmp_path):
    db.query("CREATE (:Word {name: 'dog', lang: 'en'}), (:Entity {name: 'a', source: 'crm'})", write=True)
    before = everything(db)
    (tmp_path / "t.tsv").write_text("a\tr\tb\n")
    with pytest.raises(KgembedError, match="did not make"):
        db.ingest("wordnet", mini_folder)
    with pytest.raises(KgembedError, match="did not make"):
        db.ingest("triples", tmp_path / "t.tsv", name="crm")
    db.ingest("triples", tmp_path / "t.tsv", name="mine")
    db.train("mf", "mine", dim=2)
    db.remove_model("mf_mine")
    db.remove_source("mine")
    assert everything(db) == before


def test_a_query_over_words_trains_a_model_of_words(mini):
    graph = mini.export_cypher(
        "MATCH (a:Word)-->()-->(:Synset)-[r:HYPERNYM]->()<--()<--(b:Word) RETURN a AS head, r AS relation, b AS tail"
    )
    assert graph.edges.relations == ("HYPERNYM",)
    mini.train("mf", graph, dim=4)
    assert len(mini.neighbours("Dogs")) == 10


def test_a_newer_format_is_refused(db):
    db.query("MATCH (store:KgembedStore) SET store.format = 99", write=True)
    try:
        with pytest.raises(KgembedError, match="newer kgembed"):
            kgembed.connect()
    finally:
        db.connection.driver.execute_query("MATCH (store:KgembedStore) SET store.format = 1")
