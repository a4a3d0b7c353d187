"""Users' own Cypher: read-only queries, and those that return a graph."""

import pytest

from kgembed import KgembedError
from kgembed.db import custom_query

SHOP = """
UNWIND range(1, 3) AS id CREATE (:Category {id: id, code: id, name: 'c' + id})
WITH count(*) AS categories UNWIND range(1, 6) AS id
MATCH (c:Category {id: 1 + id % 3}) CREATE (:Product {id: id, category: c.id, name: 'p' + id})-[:IN]->(c)
WITH count(*) AS products MATCH (a:Product) MATCH (b:Product {id: a.id + 1}) CREATE (a)-[:WITH]->(b)
"""
IN = "MATCH (p:Product)-[:IN]->(c:Category) "
PRODUCTS = {"label": "Product", "key": "id"}


@pytest.fixture
def shop(db):
    db.query(SHOP, write=True)
    return db


def test_only_queries_that_change_nothing_pass_as_read_only(db):
    def plan(query):  # which runs nothing
        return custom_query.read_only_plan(db.connection, query, {})

    for query in (
        "CREATE (:Note)",
        "PROFILE CREATE (:Note)",
        "MATCH (n:Absent) SET n.x = 1 RETURN n",
        "CALL db.createLabel('Note')",
        "CALL db.clearQueryCaches()",
        "CALL dbms.components() YIELD name CREATE (:Note)",
        "CREATE INDEX FOR (n:Note) ON n.x",
        "/* SHOW */ DROP USER absent IF EXISTS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    ):
        with pytest.raises(KgembedError, match="read-only"):
            plan(query)
    for query in ("// mine\nshow databases", "SHOW INDEXES", "CALL dbms.components()", "CYPHER 5 PROFILE RETURN 1;"):
        assert db.query(query)
    with pytest.raises(KgembedError, match="line 2, column 8"):
        db.query("MATCH (n)\nRETURN m")


def test_a_query_sees_no_source_that_is_half_loaded(mini):
    mini.query("CREATE (:Person)-[:KNOWS]->(:Person)", write=True)
    mini.query("MATCH (s:KgembedSource) SET s.state = 'loading'", write=True)
    for pattern in ("(n)", "(:Word)", "(:Synset)", "()-->()", "()-[:HYPERNYM]->()", "(:Word {name: 'dog'})--()"):
        with pytest.raises(KgembedError, match="only partly"):
            mini.query(f"MATCH {pattern} RETURN count(*)")
    for pattern in ("(:Person)-->()", "()-[:KNOWS]->()", "(:KgembedSource {name: 'wordnet'})"):
        assert mini.query(f"MATCH {pattern} RETURN count(*) AS n") == [{"n": 1}]


def test_a_query_that_overlaps_a_replacement_gives_no_answer(db, tmp_path, monkeypatch):
    file, rows = tmp_path / "t.tsv", custom_query._rows
    file.write_text("head\trelation\ttail\na\tr\tb\n")
    db.ingest("triples", file, name="t")

    def overlapped(*arguments, **keywords):
        file.write_text(file.read_text() + f"a\tr\tc{len(file.read_text())}\n")
        db.ingest("triples", file, name="t", replace=True)
        return rows(*arguments, **keywords)

    monkeypatch.setattr(custom_query, "_rows", overlapped)
    with pytest.raises(KgembedError, match="changed while"):
        db.query("MATCH (e:Entity) RETURN count(e)")
    assert db.query("MATCH (p:Person) RETURN count(p) AS n") == [{"n": 0}]


def test_overlapping_ids_never_merge(shop):
    for query in (
        IN + "RETURN p.id AS head, c.id AS tail",
        IN + "RETURN DISTINCT toString(p.id) AS head, toString(c.code) AS tail, count(*) AS weight ORDER BY head",
        IN + "WITH p.id AS x, c AS d RETURN x AS head, d.id AS tail",
        IN + "WITH p, collect(c.id) AS ids UNWIND ids AS tail RETURN p.id AS head, tail",
        "MATCH (a)-[:IN]->(b) RETURN a.id AS head, b.id AS tail",
        "MATCH ()-[r]->() RETURN startNode(r).id AS head, endNode(r).id AS tail",
        "MATCH (p:Product) RETURN p.id AS head, p.category AS tail",
        "MATCH (p:Product) CALL (p) { MATCH (p)-[:IN]->(c) RETURN c.id AS tail } RETURN p.id AS head, tail",
        "MATCH (p:Product)-->(c:Product) RETURN p.id AS head, c.id AS tail UNION "
        + IN
        + "RETURN p.id AS head, c.id AS tail",
    ):
        with pytest.raises(KgembedError, match="would merge"):
            shop.export_cypher(query)
        with pytest.raises(KgembedError, match="exactly one :Product"):
            shop.export_cypher(query, **PRODUCTS)
    with pytest.raises(KgembedError, match="would merge"):
        shop.export_cypher(IN + "RETURN p AS head, c AS tail", **PRODUCTS)
    for columns in ("p AS head, c AS tail", "p.id AS head, c.id AS tail"):  # category 1 must not become product 1
        with pytest.raises(KgembedError, match="exactly one :Product"):
            shop.export_cypher(IN + f"WHERE p.id > 3 RETURN {columns}", **PRODUCTS)


def test_ids_that_cannot_be_confused_are_taken(shop):
    for query, options, size in (
        ("MATCH (a)-[:WITH]->(b) RETURN a.id AS head, b.id AS tail", PRODUCTS, 6),
        ("MATCH (a:Product)-->(:Category)<--(b:Product) RETURN a.id AS head, b.id AS tail", PRODUCTS, 6),
        (IN + "RETURN p AS head, c AS tail", {}, 9),
        (IN + "RETURN 'p' + p.id AS head, 'c' + c.id AS tail", {}, 9),
        (IN + "RETURN p.id + 100 AS head, c.id AS tail", {}, 9),
    ):
        assert shop.export_cypher(query, **options).size == size


def test_an_unknown_column_is_refused(shop):
    with pytest.raises(KgembedError, match="'wieght'; did you mean weight"):
        shop.export_cypher(IN + "RETURN p AS head, c AS tail, 2 AS wieght")


def test_a_query_carries_the_licences_of_what_it_reads(mini, tmp_path):
    (tmp_path / "n.csv").write_text("cue,response,count\ndog,cat,3\ncat,goose,1\n")
    for name in ("norms", "others"):
        mini.ingest("swow", tmp_path / "n.csv", name=name)
    mini.query("MATCH (s:KgembedSource) SET s.licence = 'terms'", write=True)
    mini.query("MATCH (a:Word {name: 'dog'}) MATCH (b:Word {name: 'cat'}) CREATE (a)-[:MINE]->(b)", write=True)
    mini.query(SHOP, write=True)
    for pattern, expected in (
        ("(a)-[:ASSOCIATES]->(b)", ["norms", "others"]),
        ("(a:Word)-[r]->(b:Word)", ["norms", "others"]),
        ("(a)-[:ASSOCIATES {source: 'norms'}]->(b)", ["norms"]),
        ("(a:Synset)-[:HYPERNYM]->(b)", ["wordnet"]),
        ("(a:Word)-[:MINE]->(b)", []),
        ("(a:Product)-[r]->(b)", []),
    ):
        graph = mini.export_cypher(f"MATCH {pattern} RETURN '#' + a.name AS head, '#' + b.name AS tail")
        assert [source.name for source in graph.sources if source.licence] == expected, pattern
