"""Ingest, export and removal, against a real Neo4j."""

import mini_wordnet
import pytest
from pykeen.triples import TriplesFactory

from kgembed import KgembedError
from kgembed.db import queries

DANISH = "# Made up\tdan\turl\tCC0\n00000300-n\tlemma\thund\n00000500-n\tlemma\tkat\n00001700-a\tlemma\tglad\n"


def snapshot(db):
    nodes = db.query("MATCH (n) RETURN labels(n) AS labels, properties(n) AS properties")
    edges = db.query("MATCH (a)-[r]->(b) RETURN a.name, type(r), properties(r), b.name")
    return sorted(
        repr(sorted((k, sorted(v.items()) if isinstance(v, dict) else v) for k, v in row.items()))
        for row in nodes + edges
    )


def triples_of(graph):
    edges = graph.triples()
    return {(graph.keys[h], edges.relations[r], graph.keys[t]) for h, r, t in zip(*edges.columns[:3], strict=True)}


def written(path, text):
    path.write_text(text)
    return path


def test_the_graph_model(mini):
    rows = mini.query(
        "MATCH (w:Word {name: 'frank'})-[:HAS_LEMMA]->(l)-[:IN_SYNSET]->(s)-[r]->(t) "
        "RETURN w.lang, l.name, l.number, s.name, s.id, type(r), t.name ORDER BY l.number"
    )
    assert [list(row.values()) for row in rows] == [
        ["en", "frank", 1, "frank.n.01", "00000900-n", "HYPERNYM", "food.n.01"],
        ["en", "Frank", 2, "frank.n.02", "00001100-n", "INSTANCE_HYPERNYM", "person.n.01"],
    ]
    assert mini.query("MATCH (w:Word) WHERE 'geese' IN w.forms RETURN w.name AS name") == [{"name": "goose"}]
    for pattern in ("(n:Word {name: 'dog'})", "(n:Synset {name: 'dog.n.01'})"):
        plan = mini.connection.driver.execute_query(f"EXPLAIN MATCH {pattern} RETURN n").summary.plan
        assert "NodeIndexSeek" in repr(plan)


def test_loading_again_changes_nothing_and_other_data_needs_replace(mini, mini_folder, tmp_path):
    before = snapshot(mini)
    mini.ingest("wordnet", mini_folder)
    assert snapshot(mini) == before
    other = written(tmp_path / "t.tsv", "a\tr\tb\n")
    with pytest.raises(KgembedError, match="replace=True"):
        mini.ingest("triples", other, name="wordnet")
    with pytest.raises(KgembedError, match="line 2"):
        mini.ingest("triples", written(tmp_path / "bad.tsv", "a\tr\tb\nc\tr\n"), name="wordnet", replace=True)
    assert snapshot(mini) == before
    mini.ingest("triples", other, name="wordnet", replace=True)
    assert mini.query("MATCH (n:Word|Lemma|Synset) RETURN n") == []


def test_word_triples(mini):
    triples = triples_of(mini.export())
    assert {triple for triple in triples if triple[0] in ("domestic dog", "happy")} == {
        ("domestic dog", "hypernym", "animal"),
        ("domestic dog", "hypernym", "beast"),
        ("domestic dog", "hyponym", "puppy"),
        ("domestic dog", "synonym", "dog"),
        ("happy", "antonym", "sad"),
        ("happy", "derivation", "happiness"),
        ("happy", "similar_to", "glad"),
        ("happy", "similar_to", "cheerful"),
    }
    assert triples_of(mini.export(relations="Antonym,pertainym")) == {
        t for t in triples if t[1] in ("antonym", "pertainym")
    }
    assert triples_of(mini.export(pos="v")) == {("bark", "hypernym", "utter"), ("utter", "hyponym", "bark")}
    assert mini.export(pos="adj").keys == ["cheerful", "glad", "happy", "sad"]
    cut = mini.export(vocab_size=6)
    assert triples_of(cut) == {triple for triple in triples if {triple[0], triple[2]} <= set(cut.keys)}


def test_vocabulary_ranking(mini, tmp_path):
    assert mini.vocabulary(vocab_size=5) == ["animal", "beast", "dog", "entity", "food"]
    pairs = written(tmp_path / "pairs.tsv", "Geese\tcats\t3.5\nunknown\tsad\t1\n")
    assert mini.vocabulary(vocab_size=4, keep=pairs) == ["cat", "goose", "sad", "animal"]
    listed = written(tmp_path / "words.txt", "ice_cream\nDomestic dog\n\nnan\n")
    assert mini.vocabulary(vocab=listed) == ["domestic dog", "ice cream", "nan"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"graph": "nowhere"}, "db.ingest"),
        ({"relations": "hypernim"}, "choose from"),
        ({"pos": "x"}, "part of speech"),
        ({"lang": "da"}, "no da words"),
        ({"responses": "r1"}, "association norms"),
        ({"vocab_size": 0}, "at least 1"),
        ({"vocab_size": 1, "keep": ["dog", "cat"]}, "room"),
    ],
)
def test_bad_selections(mini, options, message):
    with pytest.raises(KgembedError, match=message):
        mini.export(**options)


def test_exports_do_not_depend_on_the_order_of_loading(mini, mini_folder, tmp_path):
    before = mini.export().checksum
    mini.remove_source("wordnet")
    mini.ingest("swow", written(tmp_path / "n.csv", "cue,response,count\nsad,puppy,1\nutter,animal,2\n"))
    mini.ingest("wordnet", mini_folder)
    assert mini.export().checksum == before


def test_awkward_names_stay_text_from_file_to_pykeen(db, cli, tmp_path):
    triples = {("00260881", "is `a`", "nan"), ('"x', "}]->() DETACH DELETE n //", "NA"), ("a b", "\\u0060", "<b>'")}
    rows = "".join(",".join('"' + cell.replace('"', '""') + '"' for cell in triple) + "\n" for triple in triples)
    cli("ingest", "triples", written(tmp_path / "mine.csv", rows), "--name", "mine")
    stored = db.query("MATCH (a:Entity)-[r]->(b) RETURN a.name, type(r), b.name")
    assert {tuple(row.values()) for row in stored} == triples
    cli("export", "triples", "--graph", "mine", "-o", tmp_path / "out.tsv")
    assert set(map(tuple, TriplesFactory.from_path(tmp_path / "out.tsv").triples)) == triples
    db.train("mf", "mine", dim=4)
    assert db.neighbours("00260881", k=1)[0]["word"] == "nan"


def test_export_commands(mini, cli, tmp_path):
    cli("export", "vocabulary", "--vocab-size", 3, "-o", tmp_path / "words.txt")
    assert (tmp_path / "words.txt").read_text() == "animal\nbeast\ndog\n"
    cli("export", "edges", "--vocab", tmp_path / "words.txt", "--relations", "synonym", "-o", tmp_path / "edges.tsv")
    assert (tmp_path / "edges.tsv").read_text() == "animal\tbeast\t1\nbeast\tanimal\t1\n"
    cli("export", "walks", "--walks", 7, "--pos", "v", "-o", tmp_path / "walks.txt")
    walks = (tmp_path / "walks.txt").read_text().splitlines()
    assert (len(walks), {*" ".join(walks).split()}) == (7, {"bark", "utter"})


def test_responses_become_relations(mini, tmp_path):
    mini.ingest("swow", written(tmp_path / "p.csv", "cue,R1,R2,R3\ndog,cat,bone,NA\ndog,bone,leash,cat\n"))
    assert triples_of(mini.export("swow", responses="r1")) == {("dog", "r1", "cat"), ("dog", "r1", "bone")}
    assert mini.export("swow", responses="r123").edges.relations == ("r1", "r2", "r3")
    assert mini.vocabulary("swow", responses="r1") == ["dog", "bone", "cat"]
    assert mini.export("swow", vocab=["dog", "leash"]).keys == ["dog", "leash"]
    compared = mini.query(queries.text("explore/associations_and_taxonomy"), {"word": "dog"})
    assert [(row["response"], row["strength"]) for row in compared] == [("bone", 0.4), ("cat", 0.4), ("leash", 0.2)]
    mini.ingest("swow", written(tmp_path / "s.csv", "cue\tresponse\tR1\tN\ndog\tpuppy\t3\t3\n"), replace=True)
    assert mini.query(queries.text("explore/associations_and_taxonomy"), {"word": "dog"})[0]["in_wordnet"] == [
        "HYPONYM"
    ]
    with pytest.raises(KgembedError, match="first responses only"):
        mini.export("swow", responses="r123")


def test_sources_live_side_by_side_and_take_only_their_own_away(mini, tmp_path):
    before, checksum = snapshot(mini), mini.export().checksum
    newer = mini_wordnet.write(tmp_path / "wn31", version="3.1")
    (newer / "noun.exc").write_text("doggies dog\n")
    mini.ingest("wordnet", newer, name="wn3.1")
    mini.ingest("swow", written(tmp_path / "n.csv", "cue,response,count\ndog,leash,1\n"))
    assert mini.query("MATCH (w:Word {name: 'dog'}) RETURN w.forms AS forms") == [{"forms": ["doggies"]}]
    assert mini.export().checksum == checksum
    assert "doggies" not in {form for forms in mini.export().nodes["forms"] for form in forms}
    mini.remove_source("swow")
    mini.remove_source("wn3.1")
    assert snapshot(mini) == before


def test_a_removed_source_leaves_the_words_of_a_model(mini):
    mini.train("mf", dim=4)
    mini.train("fuse", dim=4)
    expected = mini.neighbours("dog", "mf")
    mini.remove_source("wordnet")
    assert mini.neighbours("dog", "mf") == expected
    assert {model["name"]: model["state"] for model in mini.models()} == {"mf": "outdated", "fuse": "saved"}
    mini.remove_model("mf")
    assert mini.query("MATCH (n) WHERE NOT n:KgembedStore RETURN n") == []


@pytest.mark.parametrize("method", ["mf", "rw", "fuse"])
def test_two_languages_share_one_space(mini, cli, tmp_path, method):
    mini.ingest("wordnet", written(tmp_path / "wn-data-dan.tab", DANISH))
    assert "hund" not in mini.export().keys
    model = mini.train(method, mini.export(lang="en,dan"), dim=16)
    assert {"glad@da", "glad@en"} <= set(model.keys)
    found = cli.json("neighbours", "hund", "--lang", "da", "--to-lang", "en", "-k", 3, "--raw")
    assert {"dog", "domestic dog"} & {row["word"] for row in found}
    assert {row["word"] for row in mini.neighbours("dog", to_lang="da")} == {"hund", "kat", "glad"}
    assert mini.export("wordnet_da").keys == ["glad", "hund", "kat"]
    with pytest.raises(KgembedError, match="wordnet_da"):
        mini.remove_source("wordnet")


def test_a_tab_file_never_attaches_to_the_wrong_synsets(mini, tmp_path):
    mini.ingest("wordnet", mini_wordnet.write(tmp_path / "wn31", version="3.1"), name="newer")
    before = snapshot(mini)
    with pytest.raises(KgembedError, match=r"3\.0"):
        mini.ingest("wordnet", written(tmp_path / "dan.tab", DANISH), attach_to="newer")
    with pytest.raises(KgembedError, match="00000301-n"):
        mini.ingest("wordnet", written(tmp_path / "dan.tab", DANISH + "00000301-n\tlemma\tulv\n"))
    assert snapshot(mini) == before
