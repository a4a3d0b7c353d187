"""`predict`: heads, labels, names, new edges, hierarchies and the whole graph."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from link_graphs import QUICK, club_rows, clubs, named
from scipy.sparse.csgraph import connected_components

import kgembed
from kgembed import Graph, KgembedError, predict
from kgembed.methods.links import missing, ranks


@pytest.fixture(scope="module")
def shop():
    """Customers buy within their own category, and customer 0 has yet to buy product 3. Keys repeat across labels."""
    rows = [(("Product", n), "IN", ("Category", n % 3)) for n in range(18)]
    rows += [
        (("Customer", n), "BOUGHT", ("Product", product))
        for n in range(24)
        for product in range(n % 3, 18, 3)
        if (n, product) != (0, 3)
    ]
    graph = Graph.from_triples(rows)
    graph.nodes["name"] = [f"{label.lower()} number {key}" for label, key in graph.nodes[["label", "key"]].to_numpy()]
    return kgembed.train(graph, "kge", dim=8, minutes=0.03, device="cpu")


def test_answers_have_the_label_that_the_relation_joins_and_their_names(shop):
    rows = predict("0", "bought", shop, k=100)
    assert [row["label"] for row in rows] == ["Product"] * 18
    assert [row["known"] for row in rows] == [True] * 5 + [False] * 13
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert rows == predict("Customer Number 0", "bought", shop, k=100)
    best, *others = predict("Customer:0", "bought", shop, k=100, new=True)
    assert [best, *others] == rows[5:]
    assert (best["tail"], best["name"]) == ("Product:3", "product number 3")
    assert best["reason"].startswith("customer number 0 -BOUGHT-> product number ")
    assert best["reason"].endswith(" product number 3")
    assert 0.5 < sum(row["score"] for row in (best, *others)) <= 1


def test_heads(shop):
    rows = predict(tail="3", relation="bought", model=shop, k=100, new=True)
    assert (rows[0]["head"], {row["label"] for row in rows}) == ("Customer:0", {"Customer"})
    assert rows[0]["reason"].startswith("customer number 0 -BOUGHT->")


def test_the_whole_graphs_missing_edge(shop):
    best = predict(model=shop, all=True)[0]
    assert (best["head"], best["relation"], best["tail"]) == ("Customer:0", "BOUGHT", "Product:3")
    assert (best["head_name"], best["tail_name"]) == ("customer number 0", "product number 3")
    assert {row["relation"] for row in predict(relation="in", model=shop, all=True)} == {"IN"}


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ({"head": "Product:3", "relation": "bought"}, "heads of BOUGHT have Customer; .* ask with tail='Product:3'"),
        ({"head": "0", "tail": "3", "relation": "bought"}, "either `head` or `tail`"),
        ({"head": "0", "all": True}, "either `head` or `tail`"),
        ({"head": "0"}, "give a `relation`"),
    ],
)
def test_mistakes(shop, question, message):
    with pytest.raises(KgembedError, match=message):
        predict(model=shop, **question)


@pytest.mark.parametrize("method", ["kge", "mf"])
def test_small_blocks_and_pools_find_the_same_missing_edges(method, monkeypatch):
    gone = [("0a", "knows", "0b"), ("3c", "knows", "3f")]
    graph = Graph.from_triples(row[:3] for row in club_rows() if row[:3] not in gone)
    model = kgembed.train(graph, method, **QUICK if method == "kge" else {"dim": 16})
    whole = predict(relation="knows", model=model, k=4, all=True)
    found = [(row["head"], row["relation"], row["tail"]) for row in whole]
    assert not set(found) & named(model.keys, model.triples)
    if method == "kge":
        assert set(found[:2]) == set(gone)
    monkeypatch.setattr(ranks, "_BLOCK_SCORES", 1)
    monkeypatch.setattr(missing, "_BLOCKS_AT_ONCE", 2)
    scores = [row["score"] for row in predict(relation="knows", model=model, k=4, all=True)]
    assert scores == pytest.approx([row["score"] for row in whole], rel=1e-4)


def has_cycle(triples):
    graph = Graph.from_triples(triples)
    return connected_components(graph.edges.matrix(graph.size), connection="strong")[0] < graph.size


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 9), st.sampled_from(["is_a", "part_of"]), st.integers(1, 9)), max_size=12))
def test_no_proposal_closes_a_cycle_in_a_hierarchy(rows):
    rows = [(max(h, t) + 1, relation, min(h, t)) for h, relation, t in rows]
    rows += [(node, relation, node - 1) for node in (2, 3) for relation in ("is_a", "part_of")]
    model = kgembed.train(Graph.from_triples(rows), "random", dim=4)
    for node in model.keys:
        tails = {row["tail"] for row in predict(node, "is_a", model, k=100)}
        assert tails == {key for key in model.keys if key != node and not has_cycle([*rows, (node, "is_a", key)])}
        heads = [row["head"] for row in predict(tail=node, relation="is_a", model=model, k=100)]
        assert not has_cycle([*rows, *((head, "is_a", node) for head in heads)])
    proposed = [(row["head"], row["relation"], row["tail"]) for row in predict(model=model, k=100, all=True)]
    assert proposed
    assert not has_cycle(rows + proposed)


def test_a_relation_with_a_cycle_is_no_hierarchy():
    model = kgembed.train(clubs(), "random", dim=4)
    assert len(predict("0a", "knows", model, k=100)) == len(model.keys) - 1


def test_a_node_that_has_lost_its_vector_is_not_on_any_path(shop):
    smaller = replace(shop.with_vectors_of(set(shop.keys) - {"Product:0"}), name="smaller")
    rows = predict("0", "bought", smaller, k=100)
    assert len(rows) == 17
    assert np.isfinite([row["score"] for row in rows]).all()
    assert not any("product number 0" in (row["reason"] or "") for row in rows)
