import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from kgembed.numerics import nearest
from kgembed.numerics.nearest_kernels import GROUP, dense_products
from kgembed.numerics.simd import LANES


@given(st.integers(0, 2**32 - 1), st.integers(1, 30), st.integers(0, 200), st.integers(0, 210), st.booleans())
def test_both_searches_equal_a_stable_sort_whatever_the_tiles(seed, queries, candidates, k, excluding):
    random = np.random.default_rng(seed)
    left, right = (random.integers(-2, 3, (size, 4)).astype(np.float32) for size in (queries, candidates))
    exclude = random.integers(candidates, size=queries) if excluding and candidates else None
    products = left @ right.T
    if exclude is not None:
        products[np.arange(queries), exclude] = -np.inf
    expected = np.argsort(-products, axis=1, kind="stable")[:, : min(k, candidates - (exclude is not None))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nearest, "TILE_QUERIES", 12)
        patch.setattr(nearest, "TILE_CANDIDATES", 96)
        found = nearest.top_k(left, right, k, exclude), nearest.sparse_top_k(*map(csr_array, (left, right)), k, exclude)
    for rows, scores in found:
        assert rows.tolist() == expected.tolist()
        assert scores.tolist() == np.take_along_axis(products, expected, axis=1).tolist()


def test_the_avx512_kernel_multiplies_on_any_processor():
    random = np.random.default_rng(0)
    left, right = (random.standard_normal((size, 7), np.float32) for size in (2 * GROUP, 3 * LANES))
    tile = np.empty((len(left), len(right)), np.float32)
    dense_products(left, right, np.empty((7, LANES), np.float32), tile)
    assert tile == pytest.approx(left @ right.T, abs=1e-5)


def test_memory_does_not_grow_with_the_number_of_pairs(monkeypatch):
    monkeypatch.setattr(nearest, "TILE_QUERIES", 32)
    matrix = np.random.default_rng(0).standard_normal((12_000, 4), np.float32)
    nearest.top_k(matrix[:1], matrix, 5)
    tracemalloc.start()
    nearest.top_k(matrix, matrix, 5)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4 * len(matrix) ** 2 / 10
