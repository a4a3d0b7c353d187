"""Whatever is exported reads back the same, with no option."""

from collections import Counter

import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kgembed import Graph
from kgembed.graph_files import write_edges, write_triples, write_vocabulary
from kgembed.source import read_source
from kgembed.word_lists import read_words

AWKWARD = ["0", "1", "2", "30", "0.5", "1,5", "007", "head", "tail", "source", "type", "word", "term", "nan", "oak"]
AWKWARD += ["#", "# of", "%", '"', '"oak"', "Paris, France", "a;b", "route 66", "oak-n", "{}", "<a>", "a\tb"]
NAMES = st.sampled_from(AWKWARD)
ROWS = st.lists(st.tuples(NAMES, NAMES, NAMES, st.sampled_from([1, 2, 1.125])), min_size=1, max_size=6)
seeded = settings(derandomize=True, max_examples=40, deadline=None)


def read_back(path):
    table = read_source("triples", path).triples
    return dict(zip(zip(table["head"], table["relation"], table["tail"], strict=True), table["weight"], strict=True))


@seeded
@given(ROWS)
@example([("1", "0", "2", 1), ("2", "1", "30", 1)])
@example([("source", "type", "tail", 1)])
@example([("0", "1", "{}", 1)])
def test_triples_read_back(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("triples") / "out.tsv"
    write_triples(Graph.from_triples(rows), path)
    assert set(read_back(path)) == {row[:3] for row in rows}


@seeded
@given(ROWS)
@example([("1", "r", "2", 2), ("2", "r", "30", 1)])
def test_edges_read_back(tmp_path_factory, rows):
    rows = [row for row in rows if row[0] != row[2]] or [("a", "r", "b", 1)]  # a matrix of edges has no loops
    path, expected = tmp_path_factory.mktemp("edges") / "out.tsv", Counter()
    for head, _, tail, weight in rows:
        expected[head, "LINKED_TO", tail] += weight
    write_edges(Graph.from_triples(rows), path)
    assert read_back(path) == expected


@seeded
@given(st.lists(NAMES, min_size=1, max_size=5, unique=True))
@example(["word", "oak"])
def test_a_vocabulary_reads_back(tmp_path_factory, words):
    path = tmp_path_factory.mktemp("words") / "out.txt"
    write_vocabulary(words, path)
    assert read_words(path) == words


def test_numbered_graphs_get_no_header_that_other_tools_would_take_for_an_edge(tmp_path):
    graph, path = Graph.from_triples([("1", "0", "2", 2), ("2", "1", "3", 5)]), tmp_path / "out.tsv"
    write_triples(graph, path)
    assert pd.read_csv(path, sep="\t", header=None).to_numpy().tolist() == [[1, 0, 2], [2, 1, 3]]
    write_edges(graph, path)
    assert path.read_text() == "1\t2\t2.0\n2\t3\t5.0\n"
