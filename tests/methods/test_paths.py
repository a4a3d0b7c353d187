"""Rules: following them, learning them, and the reasons that they give."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kgembed import Graph
from kgembed.methods.links.adjacency import by_step
from kgembed.methods.links.paths import MEASURES, MOST_BRANCHES, Rules, path_evidence, strongest_path
from kgembed.methods.links.popularity import expected_counts
from kgembed.methods.links.rule_learning import learn_rules
from kgembed.numerics.threads import thread_limit


def every_rule(steps, longest):
    """All sequences of steps, each with a confidence of its own, as rules and as tuples."""
    sequences = [sequence for length in range(longest + 1) for sequence in product(range(steps), repeat=length)]
    parent = np.array([sequences.index(sequence[:-1]) for sequence in sequences], np.int32)
    last = np.array([sequence[-1] if sequence else -1 for sequence in sequences], np.int32)
    confidence = np.random.default_rng(0).random(len(sequences), np.float32) * (last >= 0)
    return Rules(parent, last, np.zeros((len(sequences), MEASURES), np.float32), confidence), sequences


@given(st.lists(st.tuples(st.sampled_from("abcde"), st.sampled_from("rs"), st.sampled_from("abcde")), min_size=1))
def test_rules_reach_the_ends_of_simple_paths(rows):
    graph = Graph.from_triples(rows)
    rules, sequences = every_rule(2 * len(graph.edges.relations), 3)
    edges = list(zip(*(column.tolist() for column in graph.edges.both_ways()), strict=True))
    expected = np.zeros(graph.size)
    for sequence, confidence in zip(sequences, rules.confidence, strict=True):
        paths = [[0]]
        for step in sequence:
            paths = [[*path, t] for path in paths for h, r, t in edges if (h, r) == (path[-1], step) and t not in path]
        expected[list({path[-1] for path in paths})] += confidence
    found = path_evidence(by_step(graph.edges, graph.size), rules, np.array([0]))[3, 0]
    assert found == pytest.approx(expected, rel=1e-4)


def test_a_path_through_a_hub_is_dropped():
    graph = Graph.from_triples((f"leaf{number}", "r", "hub") for number in range(MOST_BRANCHES + 2))
    reached = path_evidence(by_step(graph.edges, graph.size), every_rule(2, 2)[0], np.array([1]))[3, 0]
    assert np.flatnonzero(reached).tolist() == [graph.keys.index("hub")]


def test_an_edge_is_no_reason_for_itself():
    graph = Graph.from_triples([("a", "r", "b"), ("b", "r", "c"), ("a", "r", "c"), ("c", "r", "d")])
    edges, (rules, _) = by_step(graph.edges, graph.size), every_rule(2, 3)
    assert strongest_path(edges, rules, 0, 0, 2) == [(0, 1), (0, 2)]
    assert strongest_path(edges, rules, 0, 2, 3) == []


@pytest.fixture(scope="module")
def family():
    random = np.random.default_rng(0)
    rows = [(child, "parent", child // 2) for child in range(2, 300)]
    rows += [(child, "grandparent", child // 4) for child in range(4, 280)]
    return Graph.from_triples(rows + [(int(h), "likes", int(t)) for h, t in random.integers(1, 300, (300, 2))])


def test_the_rule_that_made_a_relation_is_learnt(family):
    grandparent, parent = (family.edges.relations.index(name) for name in ("grandparent", "parent"))
    edges, rules = by_step(family.edges, family.size), learn_rules(family.edges, family.size, 1e7, seed=0)[grandparent]
    row = {int(key): row for row, key in enumerate(family.keys)}
    children = range(280, 300)
    direct, longer, *_ = path_evidence(edges, rules, np.array([row[child] for child in children]))
    assert (direct + longer).argmax(axis=1).tolist() == [row[child // 4] for child in children]
    assert strongest_path(edges, rules, grandparent, row[290], row[72]) == [(parent, row[145]), (parent, row[72])]


def test_the_rules_do_not_depend_on_the_threads(family):
    with thread_limit(1):
        alone = learn_rules(family.edges, family.size, 1e5, seed=0).arrays
    together = learn_rules(family.edges, family.size, 1e5, seed=0).arrays
    assert all(np.array_equal(alone[name], together[name]) for name in alone)


def test_a_node_that_has_its_one_parent_expects_no_other():
    expected = expected_counts(np.array([0] * 100 + [1] * 900))
    assert expected[0] > 100 * expected[1]
