"""An ontology in the database: finding its terms, its duplicates, and its next release."""

import pytest
from ontologies import OBO, SKOS

import kgembed
from kgembed import KgembedError


def test_a_curators_job(db, cli, tmp_path):
    file = tmp_path / "zoo.obo"
    file.write_text(OBO.replace("name: tail", 'name: tail\nsynonym: "scut" EXACT []'))
    assert "obsolete terms" in cli("ingest", "ontology", file, "--name", "zoo")
    db.train("fuse", "zoo", dim=8)
    by_id = db.neighbours("ZOO:3")
    assert by_id == db.neighbours("Tail") == db.neighbours("SCUT")
    assert {row["name"] for row in by_id} == {"animal", "dog", "Hound", "ZOO:9"}
    assert db.similarity("hound", "ZOO:5") == pytest.approx(1)  # a label comes before a synonym
    best = cli.json("duplicates")[0]
    assert (best["first"], best["second"], best["second_name"]) == ("ZOO:2", "ZOO:5", "Hound")

    old = kgembed.load_model("fuse_zoo")
    file.write_text(file.read_text() + "\n[Term]\nid: ZOO:6\nname: tame dog\n")
    db.ingest("ontology", file, name="zoo", replace=True)
    assert db.models()[0]["state"] == "outdated"
    assert db.update("fuse_zoo")["new"] == 1
    assert db.neighbours("tame dog")[0]["name"] == "dog"
    assert (kgembed.load_model("fuse_zoo").vectors[old.keys] == old.vectors.matrix).all()


def test_a_term_is_found_by_the_end_of_its_iri(db, tmp_path):
    (tmp_path / "food.ttl").write_text(SKOS)
    db.ingest("ontology", tmp_path / "food.ttl")
    db.train("fuse", "ontology", dim=4)
    assert db.neighbours("food:RedCherry") == db.neighbours("http://example.org/food#RedCherry")


def test_a_table_of_nodes_never_overwrites_the_users_own_values(db, tmp_path):
    edges, nodes = tmp_path / "edges.csv", tmp_path / "nodes.csv"
    edges.write_text("head,tail\na,b\nb,c\n")
    nodes.write_text("id,name,text,size\na,Ant,small,1\nd,Dog,,2\n")
    db.ingest("triples", edges)
    db.query("MATCH (e {name: 'a'}) SET e.text = 'mine'", write=True)
    with pytest.raises(KgembedError, match="the property text of the :Entity 'a'"):
        db.ingest("triples", edges, nodes=nodes, replace=True)
    db.ingest("triples", edges, nodes=nodes, replace=True, discard_additions=True)
    graph = db.export("triples")
    assert (graph.documents, graph.features["entity"][3]) == (["Ant\nsmall", "", "", "Dog"], [2])
    db.ingest("triples", edges, replace=True)
    assert db.query("MATCH (e:Entity) UNWIND keys(e) AS k RETURN DISTINCT k ORDER BY k") == [
        {"k": "name"},
        {"k": "source"},
    ]
