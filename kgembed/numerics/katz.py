"""Rows of the Katz index G = (I - decay P)^-1, found by forward push without any inverse.

Pushing from a start vector settles mass on nodes and passes `decay` of it on. It stops at a node whose unsettled
mass is under `threshold` times its degree, so a row costs the same however large the graph is.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel
from kgembed.numerics.threads import parallel_map, thread_count
from kgembed.support.progress import progress

_BLOCK_ENTRIES = 1 << 22


def scale_rows(matrix: sparse.csr_array, factors: Array) -> sparse.csr_array:
    """Return the matrix with each row multiplied by its factor."""
    matrix = sparse.csr_array(matrix)
    data = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return sparse.csr_array((data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape)


def rows_to_sum_one(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return the matrix with each row scaled to sum to 1. Empty rows stay empty."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-30))


def rows_to_unit_length(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return the matrix with each row scaled to length 1. Empty rows stay empty."""
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    return scale_rows(matrix, 1 / np.maximum(np.sqrt(squares.sum(axis=1)), 1e-30))


def ppmi(matrix: sparse.csr_array, column_means: Array) -> sparse.csr_array:
    """Return the positive pointwise mutual information: `max(0, log2(entry / its column's mean))`."""
    result = matrix.copy()
    result.data = np.log2(np.maximum(matrix.data / column_means[matrix.indices], 1)).astype(np.float32)
    result.eliminate_zeros()
    return result


def root_profile(matrix: sparse.csr_array) -> sparse.csr_array:
    """Return square roots, in rows of length 1. The dot product of two is their Bhattacharyya coefficient."""
    profile = rows_to_sum_one(matrix)
    np.sqrt(profile.data, out=profile.data)
    return profile


def katz_sum(steps: sparse.csr_array, start: Array, decay: float) -> Floats:
    """Return `start` times G, by summing its power series. A uniform start gives the means of G's columns."""
    total = term = start.astype(np.float64)
    backwards = sparse.csr_array(steps.T)
    for _ in range(int(np.log(1e-6) / np.log(decay)) + 1):
        term = decay * (backwards @ term)
        total = total + term
    return total.astype(np.float32)


def katz_rows(
    steps: sparse.csr_array,
    starts: sparse.csr_array,
    *,
    decay: float,
    threshold: float,
    entries: int,
    finish: Callable[[sparse.csr_array], sparse.csr_array],
    scale: Array | float = 1.0,
) -> Iterator[sparse.csr_array]:
    """Yield blocks of the rows of `starts` times G, by forward push (Andersen, Chung and Lang 2006).

    Args:
        steps: The matrix P, whose rows sum to 1.
        starts: A row for each walk, with its first mass on each node.
        decay: The share of its mass that a node passes on.
        threshold: The unsettled mass, for each of a node's edges, below which it passes on no more.
        entries: How many values a row keeps.
        finish: What is done to each block before it is yielded.
        scale: A factor for each column. A row keeps the values that are largest once multiplied by it.
    """
    size = steps.shape[0]
    entries = min(entries, size)
    limits = (threshold * np.maximum(np.diff(steps.indptr), 1)).astype(np.float32)
    graph = (steps.indptr.astype(np.int64), steps.indices.astype(np.uint32), steps.data.astype(np.float32))
    step = max(_BLOCK_ENTRIES // entries, 1)
    with progress("Spreading over the graph", starts.shape[0]) as advance:
        for first in range(0, starts.shape[0], step):
            block = starts[first : first + step]
            seeds = (block.indptr.astype(np.int64), block.indices.astype(np.uint32), block.data.astype(np.float32))
            columns, values, counts = _push_rows(
                graph, seeds, limits, np.full(size, scale, np.float32), np.float32(decay), entries, thread_count()
            )
            filled = np.arange(entries) < counts[:, None]
            offsets = np.append(0, np.cumsum(counts)).astype(np.int32)
            yield finish(sparse.csr_array((values[filled], columns[filled], offsets), shape=(len(counts), size)))
            advance(len(counts))


_Csr = tuple[Array, Array, Array]


def _push_rows(
    graph: _Csr, seeds: _Csr, limits: Array, scale: Array, decay: np.float32, entries: int, threads: int
) -> tuple[Array, Array, Array]:
    rows, size = len(seeds[0]) - 1, len(limits)
    columns, values = np.empty((rows, entries), np.int32), np.empty((rows, entries), np.float32)
    counts = np.empty(rows, np.int64)

    def push(thread: int) -> None:
        _push_share(graph, seeds, limits, scale, decay, thread, threads, size, columns, values, counts)

    parallel_map(push, range(threads))
    return columns, values, counts


@kernel
def _push_share(
    graph: _Csr,
    seeds: _Csr,
    limits: Array,
    scale: Array,
    decay: np.float32,
    thread: int,
    threads: int,
    size: int,
    columns: Array,
    values: Array,
    counts: Array,
) -> None:
    offsets, targets, weights = graph
    # Per node: all the mass that has reached it, and the amount at which it is next due to pass some on.
    state = np.zeros((size, 2), np.float32)
    state[:, 1] = limits
    passed = np.zeros(size, np.float32)
    touched, due, next_due = np.empty((3, size + 1), np.uint32)
    ranking = np.empty(size, np.float32)
    for row in range(thread, len(counts), threads):
        seen = waiting = 0
        for position in range(seeds[0][row], seeds[0][row + 1]):
            node = seeds[1][position]
            state[node, 0], state[node, 1] = max(seeds[2][position], np.float32(1e-30)), np.inf
            touched[seen] = due[waiting] = node
            seen, waiting = seen + 1, waiting + 1
        while waiting:
            queued = 0
            for node in due[:waiting]:
                amount = decay * (state[node, 0] - passed[node])
                passed[node] = state[node, 0]
                state[node, 1] = state[node, 0] * np.float32(1 + 1e-6) + limits[node]
                for edge in range(np.uint64(offsets[node]), np.uint64(offsets[node + 1])):
                    target = targets[edge]
                    before, limit = state[target, 0], state[target, 1]
                    mass = before + amount * weights[edge] + np.float32(1e-30)
                    # Written without branches, which the processor could not predict.
                    touched[seen] = next_due[queued] = target
                    seen += before == 0
                    queued += mass > limit
                    state[target, 0] = mass
                    state[target, 1] = np.float32(np.inf) if mass > limit else limit
            due, next_due, waiting = next_due, due, queued

        for position in range(seen):
            ranking[position] = state[touched[position], 0] * scale[touched[position]]
        cut = _cut(ranking[:seen], columns.shape[1])
        kept = 0
        for position in range(seen):
            node = touched[position]
            if ranking[position] >= cut and kept < columns.shape[1]:
                columns[row, kept], values[row, kept] = node, state[node, 0]
                kept += 1
            state[node, 0], state[node, 1], passed[node] = 0, limits[node], 0
        counts[row] = kept


@kernel
def _cut(values: Array, most: int) -> np.float32:
    """The lowest bound that at most `most` of these positive values reach, or their maximum if more share it."""
    if len(values) <= most:
        return np.float32(0)
    low, high = np.float32(1e-20), values.max()
    for _ in range(16):  # bisection counts in SIMD, which beats a selection algorithm
        middle = np.sqrt(low) * np.sqrt(high)
        above = 0
        for position in range(len(values)):
            above += values[position] >= middle
        low, high = (middle, high) if above > most else (low, middle)
    return np.float32(high)
