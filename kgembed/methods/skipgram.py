"""Skip-gram with negative sampling (Mikolov et al. 2013), threaded and repeatable.

A walk is a small batch whose words share its negatives. Each thread owns some of the columns of every vector. For a
block of walks, the threads work out their parts of the dot products, meet to add them up, and then update their own
columns in order. So no update is lost, and little but the dot products passes between cores.

In the kernels, a walk's `rows` are its words' input rows, their output rows, and its negatives' output rows.
`products` has a row for each token: one value for each place in the window around it, then one for each negative.
"""

from collections.abc import Iterable

import numba
import numpy as np

from kgembed.methods.walks import Walks
from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel, parallel_kernel, prange
from kgembed.numerics.simd import LANES, aligned_zeros, broadcast, load, multiply_add, padded, prefetch, store, total
from kgembed.support.progress import progress

_MAX_BLOCK_WALKS = 24
_REPEATS_IN_A_BLOCK = 4  # of the commonest word, whose dot products do not see the block's updates
_MAX_STEP = 1.0  # the longest move of a vector for one walk; a negative that all its words push would overshoot
_START = 20  # ten times word2vec's broadcast, which spares the slow first part of training
_LINE = 16  # floats in a cache line


def skipgram(
    chunks: Iterable[Walks],
    walks: int,
    frequencies: Floats,
    *,
    dim: int,
    window: int,
    negatives: int,
    noise_weight: float,
    rate: float,
    seed: int,
) -> tuple[Floats, Floats]:
    """Input and output vectors after one pass over `walks` walks, the rate falling linearly to zero."""
    random, size = np.random.default_rng([seed, 1]), len(frequencies)
    width = max(padded(-(-dim // numba.get_num_threads())), min(padded(dim), 2 * LANES))
    shares = aligned_zeros(-(-dim // width), 2 * size, width)  # input rows, then output rows; padding stays zero
    for number, share in enumerate(shares):
        columns = min(width, dim - number * width)
        share[:size, :columns] = (random.random((size, columns), np.float32) - np.float32(0.5)) * np.float32(
            _START / dim
        )
    noise = frequencies.astype(np.float64) ** 0.75
    table = np.repeat(np.arange(size, dtype=np.int32), np.ceil(noise / noise.sum() * 16 * max(size, 4096)).astype(int))
    done = 0
    with progress(f"Training on {walks:,} walks", walks) as advance:
        for chunk in chunks:
            repeats = frequencies.max() * max(len(chunk.tokens) / len(chunk), 1)
            block = int(np.clip(_REPEATS_IN_A_BLOCK / repeats, 1, _MAX_BLOCK_WALKS))
            drawn = table[random.integers(len(table), size=(len(chunk), negatives))]
            rates = (rate * (1 - (done + np.arange(len(chunk))) / walks)).astype(np.float32)
            train_on(shares, chunk, drawn, rates, window, noise_weight, block)
            done += len(chunk)
            advance(len(chunk))
    vectors = np.hstack(list(shares))[:, :dim]
    return vectors[:size], vectors[size:]


def train_on(
    shares: Floats, walks: Walks, negatives: Array, rates: Floats, window: int, noise_weight: float, block: int
) -> None:
    """One step up the log-likelihood of each walk, `block` walks at a time.

    A pair at distance d weighs (window - d + 1) / window, as word2vec's shrinking window does on average. A word
    meets each negative with `noise_weight` times the weight of all its pairs, unless the negative is in the walk.
    """
    tokens = np.diff(walks.offsets[np.append(np.arange(0, len(walks), block), len(walks))]).max()
    products = np.zeros((2, len(shares), tokens, 2 * window + 1 + negatives.shape[1]), np.float32)
    rows = _list_rows(walks.tokens, walks.offsets, negatives, shares.shape[1] // 2)
    gradients = aligned_zeros(len(shares), 2 * np.diff(walks.offsets).max() + negatives.shape[1], shares.shape[2])
    _train(shares, rows, walks.offsets, rates, products, gradients, window, np.float32(noise_weight), block)


@kernel
def _list_rows(tokens: Array, offsets: Array, negatives: Array, size: int) -> Array:
    rows = np.empty(2 * len(tokens) + negatives.size, np.int64)
    for walk in range(len(negatives)):
        start, length = 2 * offsets[walk] + walk * negatives.shape[1], offsets[walk + 1] - offsets[walk]
        for position in range(length):
            rows[start + position] = tokens[offsets[walk] + position]
            rows[start + length + position] = size + tokens[offsets[walk] + position]
        for position in range(negatives.shape[1]):
            rows[start + 2 * length + position] = size + negatives[walk, position]
    return rows


@parallel_kernel
def _train(
    shares: Array,
    rows: Array,
    offsets: Array,
    rates: Array,
    products: Array,
    gradients: Array,
    window: int,
    noise_weight: np.float32,
    block: int,
) -> None:
    walks = len(rates)
    for first in range(0, walks + block, block):
        turn = first // block % 2  # one half of `products` is read while the other is written
        for thread in prange(len(shares)):
            if first:
                behind = (first - block, min(first, walks))
                _update(
                    shares[thread],
                    rows,
                    offsets,
                    behind,
                    products[1 - turn],
                    gradients[thread],
                    rates,
                    window,
                    noise_weight,
                )
            _multiply(shares[thread], rows, offsets, (first, min(first + block, walks)), products[turn, thread], window)


@kernel
def _multiply(share: Array, rows: Array, offsets: Array, walks: tuple[int, int], products: Array, window: int) -> None:
    width, negatives = share.shape[1], products.shape[1] - 2 * window - 1
    for walk in range(walks[0], walks[1]):
        start, length = 2 * offsets[walk] + walk * negatives, offsets[walk + 1] - offsets[walk]
        for word in range(length):
            token, own = offsets[walk] - offsets[walks[0]] + word, rows[start + word] * width
            for other in range(max(word - window, 0), min(word + window + 1, length)):
                products[token, other - word + window] = _dot(share, own, rows[start + length + other] * width)
            for noise in range(negatives):
                products[token, 2 * window + 1 + noise] = _dot(share, own, rows[start + 2 * length + noise] * width)


@kernel
def _dot(share: Array, first: int, second: int) -> np.float32:
    lanes = broadcast(0)
    for column in range(0, share.shape[1], LANES):
        lanes = multiply_add(load(share, first + column), load(share, second + column), lanes)
    return np.float32(total(lanes))


@kernel
def _likelihoods(parts: Array, tokens: int) -> Array:
    """The logistic function of the summed parts, through a Pade form of tanh, which runs in SIMD unlike exp."""
    flat = parts.reshape(len(parts), -1)
    result = np.zeros(tokens * parts.shape[2], np.float32)
    for part in range(len(flat)):
        for at in range(len(result)):
            result[at] += flat[part, at]
    for at in range(len(result)):
        half = min(max(result[at] * np.float32(0.5), np.float32(-4.97)), np.float32(4.97))
        square = half * half
        above = half * (np.float32(135135) + square * (np.float32(17325) + square * (np.float32(378) + square)))
        below = np.float32(135135) + square * (
            np.float32(62370) + square * (np.float32(3150) + np.float32(28) * square)
        )
        result[at] = np.float32(0.5) + np.float32(0.5) * above / below
    return result.reshape(tokens, parts.shape[2])


@kernel
def _update(
    share: Array,
    rows: Array,
    offsets: Array,
    walks: tuple[int, int],
    products: Array,
    gradients: Array,
    rates: Array,
    window: int,
    noise_weight: np.float32,
) -> None:
    width, negatives = share.shape[1], products.shape[2] - 2 * window - 1
    tokens = offsets[walks[1]] - offsets[walks[0]]
    likelihoods, next_block = _likelihoods(products, tokens), 2 * tokens + negatives * (walks[1] - walks[0])
    # For every row of a walk: where the rows that it is paired with start, and each pair's factor.
    partners = np.empty((len(gradients), max(products.shape[2], len(gradients) // 2)), np.int64)
    factors, counts = np.empty(partners.shape, np.float32), np.empty(len(gradients), np.int64)
    steps, closeness = np.empty(len(gradients), np.float32), np.float32(1 / window)
    for walk in range(walks[0], walks[1]):
        start, length = 2 * offsets[walk] + walk * negatives, offsets[walk + 1] - offsets[walk]
        slots = 2 * length + negatives
        for slot in range(slots):
            counts[slot], steps[slot] = 0, noise_weight  # `steps` holds the negatives' weights for now
        for slot in range(2 * length, slots):
            for other in range(length, 2 * length):
                steps[slot] *= np.float32(rows[start + slot] != rows[start + other])

        for word in range(length):
            token, own, all_pairs = offsets[walk] - offsets[walks[0]] + word, rows[start + word] * width, np.float32(0)
            low, high = max(word - window, 0), min(word + window + 1, length)
            for turn in range(low, high + negatives):
                if turn < high:
                    weight = np.float32((window + 1 - abs(turn - word)) * (turn != word)) * closeness
                    other, factor = length + turn, weight * (np.float32(1) - likelihoods[token, turn - word + window])
                    all_pairs += weight
                else:
                    other = 2 * length + turn - high
                    factor = -all_pairs * steps[other] * likelihoods[token, 2 * window + 1 + turn - high]
                partners[word, turn - low], factors[word, turn - low] = rows[start + other] * width, factor
                partners[other, counts[other]], factors[other, counts[other]] = own, factor
                counts[other] += 1
            counts[word] = high + negatives - low

        for slot in range(slots - 1, -1, -1):  # negatives first
            coming = rows[min(start + slot + next_block, len(rows) - 1)] * width
            for line in range(0, width, _LINE):
                prefetch(share, coming + line)
            squares = broadcast(0)
            for column in range(0, width, LANES):
                gradient = broadcast(0)
                for pair in range(np.uint64(counts[slot])):
                    gradient = multiply_add(
                        broadcast(factors[slot, pair]), load(share, partners[slot, pair] + column), gradient
                    )
                store(gradients, slot * width + column, gradient)
                squares = multiply_add(gradient, gradient, squares)
            steps[slot] = min(rates[walk], np.float32(_MAX_STEP) / np.sqrt(total(squares) + np.float32(1e-12)))
            if slot >= 2 * length and steps[slot] < rates[walk]:
                # The words' side of the push shrinks alike, or over a long run they would all drift one way.
                for word in range(length):
                    factors[word, counts[word] - (slots - slot)] *= steps[slot] / rates[walk]

        for slot in range(slots):
            step, own = broadcast(steps[slot]), rows[start + slot] * width
            for column in range(0, width, LANES):
                store(
                    share,
                    own + column,
                    multiply_add(step, load(gradients, slot * width + column), load(share, own + column)),
                )
