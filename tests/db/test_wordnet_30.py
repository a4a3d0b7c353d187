"""All of WordNet 3.0, loaded by a command that is killed half-way and run again, then compared with NLTK."""

import shutil
import time
import warnings
from collections import Counter
from pathlib import Path

import nltk
import pytest
from nltk.corpus.reader.wordnet import WordNetCorpusReader

import kgembed
from kgembed.db.server import Server
from kgembed.loaders.wordnet import find_wordnet
from kgembed.support.files import files_in

pytestmark = [pytest.mark.private_server, pytest.mark.timeout(1200)]

SYNSET_RELATIONS = """hypernym instance_hypernym hyponym instance_hyponym member_holonym substance_holonym part_holonym
member_meronym substance_meronym part_meronym topic_domain in_topic_domain region_domain in_region_domain
usage_domain in_usage_domain attribute entailment cause also_see verb_group similar_to"""
LEMMA_RELATIONS = {"ANTONYM": "antonyms", "DERIVATION": "derivationally_related_forms", "PERTAINYM": "pertainyms"}
LEMMA_RELATIONS |= {name.upper(): f"{name}s" for name in SYNSET_RELATIONS.split()}


class Reader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """NLTK would map the synsets to those of a copy in its own data folder."""


@pytest.fixture(scope="module")
def full(home, cli, tmp_path_factory):
    """A database of its own, since emptying one this large is slow."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KGEMBED_HOME", str(tmp_path_factory.mktemp("full")))
        patch.delenv("JAVA_TOOL_OPTIONS")
        try:
            command = cli.start("ingest", "wordnet")
            while not Server.private().process():  # the importer, which lives on
                assert command.poll() is None, command.communicate()
                time.sleep(0.1)
            command.kill()
            command.communicate()
            cli("ingest", "wordnet")
            with kgembed.connect() as db:
                yield db
        finally:
            Server.private().stop()


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nltk") / "wordnet"
    folder.mkdir(mode=0o755)
    with files_in(find_wordnet()) as files:
        for file in files:
            with file.open("rb") as source, (folder / file.name).open("wb") as copy:
                shutil.copyfileobj(source, copy)
    nltk.data.path.append(str(folder.parent))
    with warnings.catch_warnings(action="ignore"):
        return Reader(str(folder), None)


def counted(db, pattern, *values):
    (row,) = db.query(f"MATCH {pattern} RETURN collect([{', '.join(values)}]) AS rows")
    return Counter(tuple(tuple(v) if isinstance(v, list) else v for v in found) for found in row["rows"])


def test_synsets_and_lemmas_are_nltks(full, reference):
    synsets = list(reference.all_synsets())
    assert counted(full, "(s:Synset)", "s.name", "s.id", "s.pos", "s.definition", "s.examples") == Counter(
        (s.name(), f"{s.offset():08}-{s.pos()}", s.pos(), s.definition(), tuple(s.examples())) for s in synsets
    )
    lemmas = counted(
        full, "(w:Word)-[:HAS_LEMMA]->(l)-[:IN_SYNSET]->(s)", "w.name", "l.name", "l.key", "l.count", "s.name"
    )
    assert lemmas == Counter(
        (m.name().lower().replace("_", " "), m.name(), m.key(), m.count(), s.name())
        for s in synsets
        for m in s.lemmas()
    )
    assert (len(synsets), lemmas.total(), len(counted(full, "(w:Word)", "w.name"))) == (117_659, 206_978, 147_306)
    senses = full.query(
        "MATCH (:Word {name: 'bank'})-->(l)-->(s:Synset {pos: 'n'}) RETURN s.name AS n ORDER BY l.number"
    )
    assert [row["n"] for row in senses] == [synset.name() for synset in reference.synsets("bank", "n")]


def test_irregular_forms_are_nltks(full, reference):
    known = set(reference.all_lemma_names())
    expected = {
        (base.replace("_", " "), form.replace("_", " "))
        for forms in reference._exception_map.values()
        for form, bases in forms.items()
        for base in bases
        if base in known and base != form
    }
    found = set(counted(full, "(w:Word) UNWIND w.forms AS form", "w.name", "form"))
    assert found >= expected
    assert len(found - expected) < 10  # NLTK keeps only the last line of a form that is listed twice


def test_every_relation_is_nltks(full, reference):
    synsets = list(reference.all_synsets())
    expected = Counter(
        (synset.name(), name.upper(), other.name())
        for synset in synsets
        for name in SYNSET_RELATIONS.split()
        for other in getattr(synset, f"{name}s")()
    )
    assert counted(full, "(a:Synset)-[r]->(b:Synset)", "a.name", "type(r)", "b.name") == expected
    assert expected.total() == 285_348
    expected = Counter(
        (lemma.key(), lemma.name(), name, other.key())
        for synset in synsets
        for lemma in synset.lemmas()
        for name, method in LEMMA_RELATIONS.items()
        for other in getattr(lemma, method)()
    )
    found = counted(full, "(a:Lemma)-[r:!PARTICIPLE]->(b:Lemma)", "a.key", "a.name", "type(r)", "b.key")
    assert found == expected
    assert counted(full, "(:Lemma)-[r:PARTICIPLE]->()", "1").total() == 73  # NLTK has no method for these


def test_the_thesis_triples(full):
    triples = full.export().triples()
    assert (len(triples), len(triples.relations)) == (1_394_535, 26)


def test_the_demo(full, cli):
    output = cli("demo", env={"NEO4J_URI": "bolt://127.0.0.1:1"})
    assert full.server.browser_address() in output
    (score,) = kgembed.evaluate.similarity("fuse", "simlex999")
    assert score.value >= 0.66
    assert f"{score.value:.3f}" in output
    neighbours = [row["word"] for row in full.neighbours("happy")]
    assert {"glad", "cheerful"} <= set(neighbours)
    assert "gladsomeness" not in neighbours
    assert full.query("MATCH (n:Word|Synset) WHERE n.fuse IS NULL RETURN count(n) AS n") == [{"n": 0}]


def test_danish_attaches_to_the_real_synsets(full, data):
    full.ingest("wordnet", Path(data, "wordnet/omw/dan/wn-data-dan.tab"))
    senses = full.query("MATCH (:Word {name: 'hund', lang: 'da'})-->()-->(s:Synset) RETURN s.name AS name")
    assert {"name": "dog.n.01"} in senses
