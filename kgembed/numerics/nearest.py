"""Exact nearest-neighbour search in bounded memory.

Products are made one tile at a time, small enough for the processor's cache, and pass through a heap per query.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from kgembed.numerics.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TILE_QUERIES = 768
TILE_CANDIDATES = 2048


def top_k(queries: Floats, candidates: Floats, k: int, exclude: Ints | None = None) -> tuple[Ints, Floats]:
    """For each query, the rows of the `k` candidates with the highest dot product, best first, and the scores.

    `exclude` names one candidate per query to leave out, usually the query itself, or -1 for none. Earlier rows win
    ties. A list that is shorter than the others ends in -1.
    """
    from kgembed.numerics.nearest_kernels import GROUP, HAS_AVX512, dense_products
    from kgembed.numerics.simd import LANES, aligned_zeros

    def fill(tile: Floats, block: slice, start: int) -> None:
        rows = (queries[block], candidates[start : start + TILE_CANDIDATES])
        left, right = (np.ascontiguousarray(each, np.float32) for each in rows)
        if HAS_AVX512 and len(left) % GROUP == 0 and len(right) % LANES == 0:
            dense_products(left, right, aligned_zeros(right.shape[1], LANES), tile)
        else:
            np.matmul(left, right.T, out=tile)

    return _search(fill, len(queries), len(candidates), k, exclude)


def sparse_top_k(queries: csr_array, candidates: csr_array, k: int, exclude: Ints | None = None) -> tuple[Ints, Floats]:
    """`top_k` for the rows of sparse matrices."""
    from kgembed.numerics.nearest_kernels import sparse_products

    starts = range(0, candidates.shape[0], TILE_CANDIDATES)
    postings = {start: candidates[start : start + TILE_CANDIDATES].T.tocsr() for start in starts}

    def fill(tile: Floats, block: slice, start: int) -> None:
        left = (queries.indptr[block.start : block.stop + 1], queries.indices, queries.data)
        sparse_products(*left, postings[start].indptr, postings[start].indices, postings[start].data, tile)

    return _search(fill, queries.shape[0], candidates.shape[0], k, exclude)


def _search(
    fill: Callable[[Floats, slice, int], None], queries: int, candidates: int, k: int, exclude: Ints | None
) -> tuple[Ints, Floats]:
    # Imported here, so that loading a model does not wait for numba.
    import numba
    from threadpoolctl import threadpool_limits

    from kgembed.numerics.nearest_kernels import keep_best, sort_heaps

    left_out = np.full(queries, -1) if exclude is None else np.asarray(exclude, np.int64)
    k = max(0, min(k, candidates - bool((left_out >= 0).all())))
    rows = np.full((queries, k), -1, np.int32)
    scores = np.full((queries, k), -np.inf, np.float32)

    def search_block(first: int) -> None:
        block = slice(first, min(first + TILE_QUERIES, queries))
        height = block.stop - first
        memory = np.empty(height * TILE_CANDIDATES, np.float32)
        for start in range(0, candidates, TILE_CANDIDATES):
            tile = memory[: height * min(TILE_CANDIDATES, candidates - start)].reshape(height, -1)
            fill(tile, block, start)
            keep_best(tile, start, left_out[block], rows[block], scores[block])
        sort_heaps(rows[block], scores[block])

    blocks = range(0, queries if k else 0, TILE_QUERIES)
    if len(blocks) == 1:
        search_block(0)
    elif blocks:
        with ThreadPoolExecutor(numba.get_num_threads()) as pool, threadpool_limits(1, "blas"):
            list(pool.map(search_block, blocks))
    return rows, scores
