"""The graph value, and making one from rows or a DataFrame."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from link_graphs import named

from kgembed import Graph, KgembedError

ROWS = [("a", "likes", "b", 2.0, "train"), ("b", "knows", "c", 0.5, "test")]
ROLES = ["head", "relation", "tail", "weight", "split"]


def triples_of(rows):
    graph = Graph.from_triples(rows)
    return named(graph.keys, graph.edges)


@given(st.permutations(ROLES))
def test_a_frames_columns_are_found_by_name_in_any_order(order):
    frame = pd.DataFrame(ROWS, columns=ROLES, index=[7, 3])[order]
    assert Graph.from_triples(frame).checksum == Graph.from_triples(ROWS).checksum


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (pd.DataFrame({"source_id": [1], "target_id": [20], "Type": ["r"]}), ("1", "r", "20")),
        (pd.DataFrame({"target": [1], "source": [2], "weight": [0.5]}), ("2", "LINKED_TO", "1")),
        (pd.DataFrame([("a", "r", "b")]), ("a", "r", "b")),
        (pd.DataFrame({"child": ["a"], "parent": ["b"]}), ("a", "LINKED_TO", "b")),
        ([("a", "b")], ("a", "LINKED_TO", "b")),
        ([(1, "r", "b")], ("1", "r", "b")),
        (np.array([[3, 0, 2**60]]), ("3", "0", str(2**60))),
        (np.array([["a", "r", "b"]]), ("a", "r", "b")),
    ],
)
def test_other_shapes_of_triples(rows, expected):
    assert triples_of(rows) == {expected}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.DataFrame({"x": ["a"], "y": ["b"], "z": ["c"]}), "columns x, y, z are in doubt"),
        (pd.DataFrame({"head": ["a"], "tail": ["b"], "wieght": [2]}), "wieght"),
        (pd.DataFrame({"head": ["a"], "source": ["x"], "tail": ["b"]}), "in doubt"),
        (pd.DataFrame({"head": ["a", None], "tail": ["b", "c"]}), "row 2 .* the head must be"),
        ([("a", "r", "b", float("nan"))], "weight must be"),
        ([("a", "r", "b", float("inf"))], "weight must be"),
        ([("a", "r", "b"), ("a", "r", "c", -1)], "row 2 .* weight must be"),
        ([("a", "r", "b", "2")], "weight must be"),
        ([("a", "b", 0.5)], "tail must be"),
        ([("a", "b", 3), ("b", "c", 1)], "head, tail and weight"),
        ([("a", "r", "b", 1, "dev")], "split must be"),
        (["ab"], "a row must be"),
        ([("a",)], "a row must be"),
    ],
)
def test_doubtful_and_wrong_triples_are_refused(rows, message):
    with pytest.raises(KgembedError, match=message):
        Graph.from_triples(rows)


def test_a_label_and_a_key_together_identify_a_node():
    graph = Graph.from_triples([(("Product", 8), "IN", ("Category", 8)), (("Product", 9), "IN", ("Category", 8))])
    assert (graph.labels, graph.kind) == (["Category", "Product"], "entity")
    assert graph.keys == ["Category:8", "Product:8", "Product:9"]
    assert (graph.rows("Product"), graph.keys_of("Product"), graph.count("Shop")) == (slice(1, 3), ["8", "9"], 0)
    with pytest.raises(KgembedError, match="grouped by their label"):
        replace(graph, nodes=graph.nodes.iloc[[1, 0, 2]])


def test_features_are_checked_and_are_part_of_the_content():
    graph = Graph.from_triples(ROWS)
    variants = [graph, *(replace(graph, features={"entity": np.full((3, 2), value)}) for value in (1.0, 2.0))]
    assert len({each.content_checksum for each in variants}) == 3
    for wrong in (np.ones((2, 2)), np.full((3, 2), np.inf)):
        with pytest.raises(KgembedError, match="features of entity"):
            replace(graph, features={"entity": wrong})
