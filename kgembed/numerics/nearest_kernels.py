"""The inner loops of `nearest`. A heap is a row of candidates and a row of scores, with the worst at the root."""

import numpy as np
from llvmlite.binding import get_host_cpu_features

from kgembed.numerics.arrays import Floats, Ints
from kgembed.numerics.jit import kernel
from kgembed.numerics.simd import LANES, broadcast, load, multiply_add, store

# BLAS may keep to AVX2 even so, by its build or its settings, and is then much slower than `dense_products`.
HAS_AVX512 = bool(get_host_cpu_features().get("avx512f"))
GROUP = 6
_RUN = 64


@kernel
def _replace_root(rows: Ints, scores: Floats, size: int, row: int, score: float) -> None:
    at = 0
    while 2 * at + 1 < size:
        child, other = 2 * at + 1, 2 * at + 2
        if other < size and (scores[other], -rows[other]) < (scores[child], -rows[child]):
            child = other
        if (score, -row) <= (scores[child], -rows[child]):
            break
        rows[at], scores[at] = rows[child], scores[child]
        at = child
    rows[at], scores[at] = row, score


@kernel
def keep_best(tile: Floats, first_row: int, exclude: Ints, rows: Ints, scores: Floats) -> None:
    """Offer each query's products to its heap."""
    for query in range(len(tile)):
        heap_rows, heap_scores = rows[query], scores[query]
        for start in range(0, tile.shape[1], _RUN):
            # Few runs hold anything good enough, and this loop finds that out in vector instructions.
            run = tile[query, start : start + _RUN]
            worst = heap_scores[0]
            wanted = False
            for column in range(len(run)):
                wanted |= run[column] > worst
            if not wanted:
                continue
            for column in range(len(run)):
                row = first_row + start + column
                if run[column] > heap_scores[0] and row != exclude[query]:
                    _replace_root(heap_rows, heap_scores, len(heap_rows), row, run[column])


@kernel
def sort_heaps(rows: Ints, scores: Floats) -> None:
    """Put each heap in order, best first."""
    for query in range(len(rows)):
        heap_rows, heap_scores = rows[query], scores[query]
        for last in range(len(heap_rows) - 1, 0, -1):
            worst = heap_rows[0], heap_scores[0]
            _replace_root(heap_rows, heap_scores, last, int(heap_rows[last]), heap_scores[last])
            heap_rows[last], heap_scores[last] = worst


@kernel
def dense_products(queries: Floats, candidates: Floats, panel: Floats, tile: Floats) -> None:
    """`queries @ candidates.T`, for a multiple of GROUP queries and of LANES candidates. `panel` is scratch space."""
    width = len(candidates)
    for first in range(0, width, LANES):
        for lane in range(LANES):
            for axis in range(len(panel)):
                panel[axis, lane] = candidates[first + lane, axis]
        for top in range(0, len(queries), GROUP):
            group = queries[top : top + GROUP]
            a = b = c = d = e = f = broadcast(np.float32(0))
            for axis in range(len(panel)):
                values = load(panel, axis * LANES)
                a = multiply_add(broadcast(group[0, axis]), values, a)
                b = multiply_add(broadcast(group[1, axis]), values, b)
                c = multiply_add(broadcast(group[2, axis]), values, c)
                d = multiply_add(broadcast(group[3, axis]), values, d)
                e = multiply_add(broadcast(group[4, axis]), values, e)
                f = multiply_add(broadcast(group[5, axis]), values, f)
            for row, sums in enumerate((a, b, c, d, e, f)):
                store(tile, (top + row) * width + first, sums)


@kernel
def sparse_products(
    starts: Ints, columns: Ints, weights: Floats, posting_starts: Ints, postings: Ints, values: Floats, tile: Floats
) -> None:
    """Multiply two CSR matrices into a dense tile."""
    for query in range(len(tile)):
        products = tile[query]
        products[:] = 0
        for cell in range(starts[query], starts[query + 1]):
            column, weight = columns[cell], weights[cell]
            for posting in range(np.uint64(posting_starts[column]), np.uint64(posting_starts[column + 1])):
                products[np.uint32(postings[posting])] += weight * values[posting]
