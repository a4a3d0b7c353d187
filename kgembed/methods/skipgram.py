"""Skip-gram with negative sampling (Mikolov et al. 2013), threaded and repeatable.

A walk is a small batch whose words share its negatives. Gradients for a block of walks are computed while the
vectors are only read; then each thread applies, in order, those of the rows that it owns. No update is lost, and
the result does not depend on the number of threads.
"""

from collections.abc import Iterable

import numba
import numpy as np

from kgembed.arrays import Array, Floats
from kgembed.methods.jit import kernel, parallel_kernel, prange
from kgembed.methods.simd import LANES, aligned_zeros, load, multiply_add, padded, prefetch, spread, store, total
from kgembed.methods.walks import Walks
from kgembed.progress import progress

_MAX_BLOCK_WALKS = 48
_REPEATS_IN_A_BLOCK = 4  # of the commonest word; its gradients are summed without seeing each other
_MAX_STEP = 1.0  # the longest move of a vector for one token, which only tiny graphs come near
_LINE = 16  # floats in a cache line


def skipgram(
    chunks: Iterable[Walks],
    walks: int,
    frequencies: Floats,
    *,
    dim: int,
    window: int,
    negatives: int,
    rate: float,
    seed: int,
) -> tuple[Floats, Floats]:
    """Input and output vectors after one pass over `walks` walks, the rate falling linearly to zero."""
    random = np.random.default_rng([seed, 1])
    size = len(frequencies)
    vectors = aligned_zeros(2 * size, padded(dim))  # input rows, then output rows; the padding stays zero
    vectors[:size, :dim] = (random.random((size, dim), np.float32) - np.float32(0.5)) * np.float32(2 / dim)
    noise = frequencies.astype(np.float64) ** 0.75
    table = np.repeat(np.arange(size, dtype=np.int32), np.ceil(noise / noise.sum() * 16 * max(size, 4096)).astype(int))
    done = 0
    with progress(f"Training on {walks:,} walks", walks) as advance:
        for chunk in chunks:
            lengths = np.diff(chunk.offsets)
            repeats = frequencies.max() * max(lengths.mean(), 1)
            block = int(np.clip(_REPEATS_IN_A_BLOCK / repeats, 1, _MAX_BLOCK_WALKS))
            slots = np.add.reduceat(2 * lengths + negatives, np.arange(0, len(chunk), block)).max()
            drawn = table[random.integers(len(table), size=(len(chunk), negatives))]
            rates = (rate * (1 - (done + np.arange(len(chunk))) / walks)).astype(np.float32)
            gradients = aligned_zeros(slots, vectors.shape[1])
            _train(
                vectors, gradients, chunk.tokens, chunk.offsets, drawn, rates, window, block, numba.get_num_threads()
            )
            done += len(chunk)
            advance(len(chunk))
    return vectors[:size, :dim], vectors[size:, :dim]


@parallel_kernel
def _train(
    vectors: Array,
    gradients: Array,
    tokens: Array,
    offsets: Array,
    negatives: Array,
    rates: Array,
    window: int,
    block: int,
    threads: int,
) -> None:
    rows = np.empty(len(gradients), np.int64)  # the row of `vectors` that each gradient is for
    for first in range(0, len(rates), block):
        last = min(first + block, len(rates))
        slots = _list_rows(tokens, offsets, negatives, first, last, len(vectors) // 2, rows)
        for thread in prange(threads):
            _share_of_gradients(vectors, gradients, rows, slots, negatives.shape[1], window, thread, threads)
        for thread in prange(threads):
            _apply(vectors, gradients, rows[: slots[-1]], rates[first], thread, threads)


@kernel
def _list_rows(tokens: Array, offsets: Array, negatives: Array, first: int, last: int, size: int, rows: Array) -> Array:
    """Each walk's input rows, output rows and negatives' output rows. Returns where each walk starts."""
    slots = np.zeros(last - first + 1, np.int64)
    for walk in range(first, last):
        start, length = slots[walk - first], offsets[walk + 1] - offsets[walk]
        for position in range(length):
            rows[start + position] = tokens[offsets[walk] + position]
            rows[start + length + position] = size + tokens[offsets[walk] + position]
        for position in range(negatives.shape[1]):
            rows[start + 2 * length + position] = size + negatives[walk, position]
        slots[walk - first + 1] = start + 2 * length + negatives.shape[1]
    return slots


@kernel
def _share_of_gradients(
    vectors: Array, gradients: Array, rows: Array, slots: Array, negatives: int, window: int, thread: int, threads: int
) -> None:
    # Shares of about equal numbers of rows, since walks differ much in length.
    first = np.searchsorted(slots, slots[-1] * thread // threads)
    last = np.searchsorted(slots, slots[-1] * (thread + 1) // threads)
    for walk in range(first, last):
        mine = slice(slots[walk], slots[walk + 1])
        coming = rows[slots[walk + 1] : slots[min(walk + 2, last)]]
        walk_gradients(vectors, rows[mine], negatives, window, gradients[mine], coming)


@kernel
def walk_gradients(vectors: Array, rows: Array, negatives: int, window: int, gradients: Array, coming: Array) -> None:
    """The gradient of one walk's log-likelihood for each of its `rows`. `coming` rows are fetched meanwhile.

    A pair at distance d weighs (window - d + 1) / window, as word2vec's shrinking window does on average. A word
    meets each negative with the weight of all its pairs, unless the negative is in the walk.
    """
    length, width = (len(rows) - negatives) // 2, vectors.shape[1]
    most = min(2 * window, length) + negatives
    # For every slot: the slots that it was paired with, and each pair's factor.
    partners = np.empty((len(rows), max(most, length)), np.int64)
    factors = np.empty(partners.shape, np.float32)
    counts = np.zeros(len(rows), np.int64)
    usable = np.ones(len(rows), np.bool_)
    for other in range(2 * length, len(rows)):
        for word in range(length, 2 * length):
            usable[other] &= rows[other] != rows[word]

    fetched, per_pair = 0, len(coming) * width // max(length * most * _LINE, 1) + 2
    for word in range(length):
        low, high, all_pairs = max(word - window, 0), min(word + window + 1, length), np.float32(0)
        for turn in range(low, high + negatives):
            is_pair = turn < high
            other = length + turn if is_pair else 2 * length + turn - high
            if other == length + word or not usable[other]:
                continue
            for _ in range(min(per_pair, len(coming) * width // _LINE - fetched)):
                line, row = divmod(fetched, len(coming))
                prefetch(vectors, coming[row] * width + line * _LINE)
                fetched += 1
            weight = np.float32(window - abs(turn - word) + 1) / np.float32(window) if is_pair else all_pairs
            all_pairs += weight * np.float32(is_pair)
            likelihood = np.float32(1) / (np.float32(1) + np.exp(-_dot(vectors, rows[word], rows[other])))
            factor = weight * (np.float32(is_pair) - likelihood)
            partners[word, counts[word]], factors[word, counts[word]] = rows[other] * width, factor
            partners[other, counts[other]], factors[other, counts[other]] = rows[word] * width, factor
            counts[word] += 1
            counts[other] += 1

    for slot in range(len(rows)):
        for column in range(0, width, 2 * LANES):  # two sums at once, so that neither waits for its last addition
            second = min(column + LANES, width - LANES)
            left, right = spread(0), spread(0)
            for pair in range(counts[slot]):
                factor_lanes, start = spread(factors[slot, pair]), partners[slot, pair]
                left = multiply_add(factor_lanes, load(vectors, start + column), left)
                right = multiply_add(factor_lanes, load(vectors, start + second), right)
            store(gradients, slot * width + column, left)
            store(gradients, slot * width + second, right)


@kernel
def _dot(vectors: Array, first: int, second: int) -> np.float32:
    width, products = vectors.shape[1], spread(0)
    for column in range(0, width, LANES):
        products = multiply_add(load(vectors, first * width + column), load(vectors, second * width + column), products)
    return np.float32(total(products))


@kernel
def _apply(vectors: Array, gradients: Array, rows: Array, rate: np.float32, thread: int, threads: int) -> None:
    width = vectors.shape[1]
    for slot in range(len(rows)):
        if rows[slot] % threads == thread:
            step = spread(min(rate, np.float32(_MAX_STEP) / np.sqrt(_dot(gradients, slot, slot) + np.float32(1e-12))))
            for column in range(0, width, LANES):
                at = rows[slot] * width + column
                store(vectors, at, multiply_add(step, load(gradients, slot * width + column), load(vectors, at)))
