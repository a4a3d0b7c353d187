"""The sparse Katz factorisation, held to the dense formulas."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import kgembed
from kgembed import Graph
from kgembed.numerics import svd
from kgembed.numerics.arrays import unit_rows
from kgembed.numerics.katz import katz_rows, katz_sum, rows_to_sum_one
from kgembed.support.provenance import SourceRecord


def to_sum_one(matrix):
    return matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1e-30)


def dense_ppmi(matrix):
    return np.log2(np.maximum(matrix / matrix.mean(axis=0), 1))


def dense_katz(steps):
    return np.linalg.inv(np.eye(len(steps)) - 0.75 * steps)


def pca_cosines(rows, dim):
    left, strengths, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    vectors = unit_rows((left * strengths)[:, :dim])
    return vectors @ vectors.T


@given(st.integers(2, 40), st.floats(0.02, 0.5), st.integers(0, 1000))
def test_push_finds_the_exact_inverse(size, density, seed):
    steps = rows_to_sum_one(sparse.random_array((size, size), density=density, rng=seed, format="csr"))
    exact = dense_katz(steps.toarray().astype(float))
    identity = sparse.eye_array(size, format="csr")
    (rows,) = katz_rows(steps, identity, decay=0.75, threshold=1e-8, entries=size, finish=lambda block: block)
    assert rows.toarray() == pytest.approx(exact, abs=1e-4)
    assert katz_sum(steps, np.full(size, 1 / size), 0.75) == pytest.approx(exact.mean(axis=0), abs=1e-5)


def test_a_row_keeps_its_largest_entries():
    steps = rows_to_sum_one(sparse.random_array((60, 60), density=0.2, rng=0, format="csr"))
    starts = sparse.eye_array(60, format="csr")
    (rows,) = katz_rows(steps, starts, decay=0.75, threshold=1e-8, entries=5, finish=lambda block: block)
    best = np.argsort(-dense_katz(steps.toarray()), axis=1)[:, :5]
    assert all(set(rows[[row]].indices) <= set(best[row]) for row in range(60))
    assert rows.nnz >= 0.98 * best.size


def test_wordnet_vectors_match_the_dense_recipe(mini_graph):
    steps = to_sum_one(mini_graph.triples().matrix(mini_graph.size).toarray().astype(float))
    expected = pca_cosines(unit_rows(dense_ppmi(dense_katz(steps))), 300)
    found = kgembed.train(mini_graph, "mf", preset="thesis").vectors.unit
    assert found @ found.T == pytest.approx(expected, abs=1e-3)


def test_association_vectors_match_the_dense_recipe():
    counts = np.random.default_rng(1).poisson(0.6, (40, 40)) * (1 - np.eye(40))
    triples = [(f"w{a:02}", "r1", f"w{b:02}", counts[a, b]) for a, b in zip(*counts.nonzero(), strict=True)]
    graph = Graph.from_triples([*triples, ("w00", "r1", "not a cue", 5.0)], kind="word")
    graph = replace(graph, sources=(SourceRecord("swow", "associations", ""),))
    expected = pca_cosines(to_sum_one(dense_ppmi(dense_katz(to_sum_one(dense_ppmi(to_sum_one(counts)))))), 10)
    model = kgembed.train(graph, "mf", preset="thesis", dim=10)
    assert (model.name, len(model.keys)) == ("mf_swow", 40)
    assert model.vectors.unit @ model.vectors.unit.T == pytest.approx(expected, abs=1e-2)
    assert kgembed.train(graph, "mf", dim=10).vectors.most_similar("not a cue")[0][0] == "w00"


def test_randomised_pca_finds_the_exact_directions():
    random = np.random.default_rng(0)
    dense = (random.standard_normal((2000, 8)) @ random.standard_normal((8, 120)) + 3).astype(np.float32)
    blocks = [sparse.csr_array(part) for part in np.split(dense, [700])]
    found = unit_rows(svd.reduce(blocks, 8, 0, iterations=1, centre=True))
    assert np.abs(found @ found.T - pca_cosines(dense, 8)).max() < 1e-3


@given(st.integers(1, 70), st.integers(1, 50), st.integers(0, 1000))
def test_sparse_products_match_scipys(rows, columns, seed):
    matrix = sparse.random_array((rows, columns), density=0.3, rng=seed, format="csr", dtype=np.float32)
    random = np.random.default_rng(seed)
    left, right = random.random((rows, 5), np.float32), random.random((columns, 64), np.float32)
    assert np.allclose(svd.gram(matrix), (matrix @ matrix.T).toarray(), atol=1e-4)
    assert np.allclose(svd.project([matrix], right), matrix @ right, atol=1e-4)
    assert np.allclose(svd.transposed_product([matrix], left)[:, :5], matrix.T @ left, atol=1e-4)


def test_islands_are_not_each_others_neighbours():
    graph = Graph.from_triples([("a", "b"), ("b", "c"), ("w", "x"), ("y", "z")])
    vectors = kgembed.train(graph, "mf").vectors
    assert abs(vectors.similarity("x", "y")) < 0.3
