"""Exact nearest-neighbour search in bounded memory.

Products are made one tile at a time, small enough for the processor's cache, and pass through a heap per query.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.nearest_kernels import GROUP, HAS_AVX512, dense_products, keep_best, sort_heaps, sparse_products
from kgembed.numerics.simd import LANES, aligned_zeros
from kgembed.numerics.threads import parallel_map

TILE_QUERIES = 768
TILE_CANDIDATES = 2048


def top_k(queries: Floats, candidates: Floats, k: int, exclude: Ints | None = None) -> tuple[Ints, Floats]:
    """Find, for each query, the `k` candidates with the highest dot product. Earlier rows win ties.

    Args:
        queries: A row for each query.
        candidates: A row for each candidate.
        k: How many to find.
        exclude: For each query, one candidate to leave out (usually the query itself), or -1 for none.

    Returns:
        The candidates' rows, best first, and their scores. A list that is shorter than the others ends in -1.
    """

    def fill(tile: Floats, block: slice, start: int) -> None:
        rows = (queries[block], candidates[start : start + TILE_CANDIDATES])
        left, right = (np.ascontiguousarray(each, np.float32) for each in rows)
        if HAS_AVX512 and len(left) % GROUP == 0 and len(right) % LANES == 0:
            dense_products(left, right, aligned_zeros(right.shape[1], LANES), tile)
        else:
            np.matmul(left, right.T, out=tile)

    return _search(fill, len(queries), len(candidates), k, exclude)


def sparse_top_k(queries: csr_array, candidates: csr_array, k: int, exclude: Ints | None = None) -> tuple[Ints, Floats]:
    """Return what `top_k` does, for the rows of sparse matrices."""
    starts = range(0, candidates.shape[0], TILE_CANDIDATES)
    postings = {start: candidates[start : start + TILE_CANDIDATES].T.tocsr() for start in starts}

    def fill(tile: Floats, block: slice, start: int) -> None:
        left = (queries.indptr[block.start : block.stop + 1], queries.indices, queries.data)
        sparse_products(*left, postings[start].indptr, postings[start].indices, postings[start].data, tile)

    return _search(fill, queries.shape[0], candidates.shape[0], k, exclude)


def _search(
    fill: Callable[[Floats, slice, int], None], queries: int, candidates: int, k: int, exclude: Ints | None
) -> tuple[Ints, Floats]:
    left_out = np.full(queries, -1) if exclude is None else np.asarray(exclude, np.int64)
    longest_list = candidates - 1 if (left_out >= 0).all() else candidates
    k = max(0, min(k, longest_list))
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

    if not k:
        return rows, scores
    blocks = range(0, queries, TILE_QUERIES)
    if len(blocks) == 1:
        search_block(0)
    else:
        with threadpool_limits(1, "blas"):  # each of our threads has a core's worth of work already
            parallel_map(search_block, blocks)
    return rows, scores
