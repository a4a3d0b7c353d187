"""Synonyms files, as Lucene's own parser reads them."""

import shutil
import subprocess
from itertools import permutations
from pathlib import Path

import pytest

import kgembed
from kgembed import store
from kgembed.db.server import jars
from kgembed.synonym_files import solr_rule


def lucene_pairs(path):
    if not shutil.which("javac"):
        pytest.skip("needs a JDK")
    jars.download()  # Neo4j's jars include Lucene's
    program = Path(__file__).parent / "fixtures" / "ReadSynonyms.java"
    command = ["java", "-Dstdout.encoding=UTF-8", "-cp", jars.libraries() / "*", program, path]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
    return {tuple(line.split("\t")) for line in printed.splitlines()}


def test_lucene_reads_the_exported_file_and_awkward_terms(mini_graph, cli, tmp_path):
    store.save_model(kgembed.train(mini_graph, dim=16, name="synonyms"))
    words, output = tmp_path / "words.txt", tmp_path / "synonyms.txt"
    words.write_text("Dogs\npuppy\nglad\nunicorn\n")
    cli("export", "synonyms", "--vocab", words, "-o", output)
    assert "WordNet" in output.read_text().splitlines()[0]

    awkward = ["#1", "1,000", "a => b", "back\\slash", "café au lait"]
    with output.open("a", encoding="utf-8") as stream:
        stream.write(solr_rule(awkward) + "\n")
    groups = [["dogs", "dog", "domestic dog"], ["glad", "cheerful"], awkward]
    assert lucene_pairs(output) == {pair for group in groups for pair in permutations(group, 2)}
