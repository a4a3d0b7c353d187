"""Reading ontologies, and tables of nodes."""

import gzip
import math

import pyoxigraph as rdf
import pytest
from ontologies import OBO, SKOS, TURTLE

from kgembed import KgembedError
from kgembed.source import read_source


def written_as(syntax):
    return rdf.serialize(rdf.parse(TURTLE, rdf.RdfFormat.TURTLE), format=syntax).decode()


def load(tmp_path, name, text, **options):
    content = text.encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return read_source("ontology", tmp_path / name, options)


def triples(source):
    return list(zip(*(source.triples[part] for part in ("head", "relation", "tail")), strict=True))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("zoo.obo", OBO),
        ("zoo.txt.gz", "\ufeff" + OBO.replace("\n", "\r\n")),
        ("zoo.owl", TURTLE),
        ("zoo.nt", written_as(rdf.RdfFormat.N_TRIPLES)),
        ("zoo.owl.gz", written_as(rdf.RdfFormat.RDF_XML)),
    ],
    ids=lambda value: value[:10],
)
def test_every_format_gives_the_same_source(tmp_path, name, text):
    source = load(tmp_path, name, text)
    assert source.entities == {
        "name": ["ZOO:1", "ZOO:2", "ZOO:3", "ZOO:5"],
        "title": ["animal", "dog", "tail", "Hound"],
        "synonyms": [None, ["hound"], None, None],
        "text": [None, "A tame animal that barks.", None, None],
    }
    assert triples(source) == [
        ("ZOO:2", "is_a", "ZOO:1"),
        ("ZOO:3", "part_of", "ZOO:2"),
        ("ZOO:5", "is_a", "ZOO:1"),
        ("ZOO:5", "part_of", "ZOO:9"),
    ]
    assert (source.version, source.report["left out: obsolete terms"]) == ("2027-01", 1)


def test_skos_in_two_languages(tmp_path):
    source = load(tmp_path, "food.ttl", SKOS)
    assert source.entities["title"] == ["Red Cherry", "Apple", "Fruit"]
    assert source.entities["synonyms"] == [None, ["Apfel", "Pome"], ["Obst"]]
    assert [tuple(part.rpartition("#")[2] for part in row) for row in triples(source)] == [
        ("RedCherry", "broader", "fruit"),
        ("apple", "broader", "fruit"),
        ("apple", "related", "RedCherry"),
    ]
    assert load(tmp_path, "food.ttl", SKOS, lang="de").entities["title"][1:] == ["Apfel", "Obst"]


XML = '<?xml version="1.0"?>\n{}\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n{}\n</rdf:RDF>'
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.obo", OBO.replace('def: "A', "def: A"), "line 12: syntax"),
        ("a.ttl", TURTLE.replace('"tail" ;', '"tail" ; ?'), "line 10: syntax"),
        ("a.rdf", XML.format("", "<a></b>"), "line 4: syntax"),
        ("a.rdf", XML.format("", '\n<rdf:Description rdf:about="no iri"/>'), "line 5: syntax"),
        ("a.rdf", XML.format("", "")[:-10], "syntax error"),
        ("a.rdf", XML.format(f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>', "&e9;"), "entities"),
        ("a.rdf", XML.format(f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]>', ""), "entities"),
        ("a.owl", '<?xml version="1.0"?>\n<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
        ("a.owl", "Prefix(:=<http://example.org/>)", "not read"),
        ("a.nt", "<a:b> <a:c> <a:d> .", "defines no term"),
    ],
    ids=lambda value: value[:10],
)
def test_a_bad_file_is_named(tmp_path, name, text, message):
    with pytest.raises(KgembedError, match=message):
        load(tmp_path, name, text)


def nodes(tmp_path, text, **options):
    (tmp_path / "edges.csv").write_text("head,tail\n1,2\n2,3\n")
    (tmp_path / "nodes.csv").write_text(text)
    return read_source("triples", tmp_path / "edges.csv", {"nodes": tmp_path / "nodes.csv", **options}).entities


@pytest.mark.parametrize(
    "text",
    [
        "id,name,text,x,y\n1,Tea,a hot drink,0.5,2\n2,Jam,,1.5,3\n",
        'Description;Class;Title;ID;Vector\na hot drink;7;Tea;1;"[0.5, 2]"\n;8;Jam;2;"[1.5, 3]"\n',
        "productID,supplierID,productName,summary,features\n1,9,Tea,a hot drink,0.5 2\n2,9,Jam,,1.5 3\n",
        "1\tTea\ta hot drink\t0.5\t2\n2\tJam\t\t1.5\t3\n",
    ],
)
def test_a_table_of_nodes(tmp_path, text):
    assert nodes(tmp_path, text) == {
        "name": ["1", "2"],
        "title": ["Tea", "Jam"],
        "text": ["a hot drink", None],
        "features": [[0.5, 2], [1.5, 3]],
    }


def test_gaps_and_faults_in_a_table_of_nodes(tmp_path):
    first, second = nodes(tmp_path, "id,x,y\n1,NA,2\n2,,\n3,1,1\n")["features"][:2]
    assert (math.isnan(first[0]), first[1], second) == (True, 2, None)
    for text, message in [
        ("id,name\n1,Tea\n1,Jam\n", "line 3: repeats an id"),
        ("id,vector\n1,1 2 3\n2,1 2\n", "line 3: column 2 has 2 numbers"),
        ("id,name\n7,Tea\n8,Jam\n", "no id in"),
        ("id,colour\n1,red\n2,blue\n", "node_columns"),
    ]:
        with pytest.raises(KgembedError, match=message):
            nodes(tmp_path, text)
    assert nodes(tmp_path, "id,colour\n1,red\n2,blue\n", node_columns="id,text")["text"] == ["red", "blue"]
