"""Skip-gram with negative sampling (Mikolov et al. 2013), threaded and repeatable.

A walk is a small batch whose words share its negatives. The columns of the vectors are cut into a share for each
thread. For a block of walks, the threads work out each share's part of the dot products, add these up, and then update
each share in order. So no update is lost, and little but the dot products passes between cores.

In the kernels, a walk's `rows` are its words' input rows, their output rows, and its negatives' output rows.
`products` has a row for each token: one value for each place in the window around it, then one for each negative.
"""

import math
from collections.abc import Iterable
from functools import partial

import numpy as np

from kgembed.methods.walks import Walks
from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel
from kgembed.numerics.phases import NO_TASK, Phases, begin_task, end_task, offer_to_pause, run_in_phases
from kgembed.numerics.simd import LANES, aligned_zeros, broadcast, load, multiply_add, padded, prefetch, store, total
from kgembed.numerics.threads import thread_count
from kgembed.support.progress import progress

_MAX_BLOCK_WALKS = 24
_REPEATS_IN_A_BLOCK = 4  # of the commonest word, whose dot products do not see the block's updates
_MAX_STEP = 1.0  # the longest move of a vector for one walk; a negative that all its words push would overshoot
_START_RANGE = 20  # ten times word2vec's range of starting values, which spares the slow first part of training
_CACHE_LINE_FLOATS = 16
_WALKS_BETWEEN_OFFERS = 8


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
    """Train for one pass over some walks or sentences.

    It raises the sum of log s(u . v) over the pairs in a window and of log s(-u . n) over their negatives, where s is
    the logistic function, u a word's input vector, and v and n output vectors.

    Args:
        chunks: The walks, a part at a time.
        walks: How many they are in all.
        frequencies: Each word's share of the tokens. Negatives are drawn in proportion to its power 0.75.
        dim: The length of a vector.
        window: How far apart the words of a pair may be.
        negatives: How many noise words each walk has.
        noise_weight: What a noise word counts, beside a true pair.
        rate: The learning rate at the start. It falls linearly to zero.
        seed: With the number of threads, it decides the result.

    Returns:
        The input vectors and the output vectors. A word that never occurred keeps its random input vector.
    """
    random, size = np.random.default_rng([seed, 1]), len(frequencies)
    shares = _starting_shares(size, dim, random)
    table = _noise_table(frequencies)
    done = 0
    with progress(f"Training on {walks:,} walks", walks) as advance:
        for chunk in chunks:
            repeats_in_a_walk = frequencies.max() * max(len(chunk.tokens) / len(chunk), 1)
            block = int(np.clip(_REPEATS_IN_A_BLOCK / repeats_in_a_walk, 1, _MAX_BLOCK_WALKS))
            drawn = table[random.integers(len(table), size=(len(chunk), negatives))]
            rates = (rate * (1 - (done + np.arange(len(chunk))) / walks)).astype(np.float32)
            train_on(shares, chunk, drawn, rates, window, noise_weight, block)
            done += len(chunk)
            advance(len(chunk))
    vectors = np.hstack(list(shares))[:, :dim]
    return vectors[:size], vectors[size:]


def _starting_shares(size: int, dim: int, random: np.random.Generator) -> Floats:
    """For each thread, its columns of the random input rows and then of the zero output rows. Padding stays zero."""
    narrowest = min(padded(dim), 2 * LANES)  # a thread with less would spend its time meeting the others
    width = max(padded(math.ceil(dim / thread_count())), narrowest)
    shares = aligned_zeros(math.ceil(dim / width), 2 * size, width)
    for number, share in enumerate(shares):
        columns = min(width, dim - number * width)
        centred = random.random((size, columns), np.float32) - np.float32(0.5)
        share[:size, :columns] = centred * np.float32(_START_RANGE / dim)
    return shares


def _noise_table(frequencies: Floats) -> Array:
    """Words, each repeated so often that a uniform draw from the table follows the noise distribution."""
    noise = frequencies.astype(np.float64) ** 0.75
    repeats = np.ceil(noise / noise.sum() * 16 * max(len(noise), 4096)).astype(int)
    return np.repeat(np.arange(len(noise), dtype=np.int32), repeats)


def train_on(
    shares: Floats, walks: Walks, negatives: Array, rates: Floats, window: int, noise_weight: float, block: int
) -> None:
    """Take one step up the log-likelihood of each walk, `block` walks at a time.

    A pair at distance d weighs (window - d + 1) / window, as word2vec's shrinking window does on average. A word
    meets each negative with `noise_weight` times the weight of all its pairs, unless the negative is in the walk.
    """
    block_bounds = np.append(np.arange(0, len(walks), block), len(walks))
    most_tokens = np.diff(walks.offsets[block_bounds]).max()
    most_rows = 2 * np.diff(walks.offsets).max() + negatives.shape[1]
    products = np.zeros((2, len(shares), most_tokens, 2 * window + 1 + negatives.shape[1]), np.float32)
    gradients = aligned_zeros(len(shares), most_rows, shares.shape[2])
    rows = _list_rows(walks.tokens, walks.offsets, negatives, shares.shape[1] // 2)
    train_share = partial(
        _train_shares, shares, rows, walks.offsets, rates, products, gradients, window, np.float32(noise_weight), block
    )
    run_in_phases(train_share, tasks=len(shares), phases=len(block_bounds))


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


@kernel
def _train_shares(
    shares: Array,
    rows: Array,
    offsets: Array,
    rates: Array,
    products: Array,
    gradients: Array,
    window: int,
    noise_weight: np.float32,
    block: int,
    thread: int,
    state: Phases,
) -> None:
    """In each phase, a share takes in one block's gradients and works out its part of the next block's products."""
    walks_since_offer = 0
    while True:
        number, phase = begin_task(state, thread)
        if number == NO_TASK:
            return
        # Blocks take the halves of `products` in turn, so one share may write the next while others read this one.
        share, first = shares[number], phase * block
        if phase > 0:
            walks, parts = (first - block, min(first, len(rates))), products[(phase - 1) % 2]
            _update(share, rows, offsets, walks, parts, gradients[thread], rates, window, noise_weight)
        _multiply(share, rows, offsets, (first, min(first + block, len(rates))), products[phase % 2, number], window)
        end_task(state, number, phase)
        walks_since_offer += block
        if walks_since_offer >= _WALKS_BETWEEN_OFFERS:
            offer_to_pause()
            walks_since_offer = 0


@kernel
def _multiply(share: Array, rows: Array, offsets: Array, walks: tuple[int, int], products: Array, window: int) -> None:
    """Work out this share's part of the dot products, for the walks from `walks[0]` up to `walks[1]`."""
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
    """Move this share of the rows of a block's walks along their gradients, one walk after another.

    A slot is a position in a walk's `rows`. A slot's gradient is the sum of its partners' rows times their factors.
    """
    width, negatives = share.shape[1], products.shape[2] - 2 * window - 1
    tokens = offsets[walks[1]] - offsets[walks[0]]
    rows_in_block = 2 * tokens + negatives * (walks[1] - walks[0])
    likelihoods = _likelihoods(products, tokens)
    most_slots = len(gradients)
    partners = np.empty((most_slots, max(products.shape[2], most_slots // 2)), np.int64)  # positions in `share`
    factors = np.empty(partners.shape, np.float32)
    counts = np.empty(most_slots, np.int64)
    noise_weights = np.empty(most_slots, np.float32)
    steps = np.empty(most_slots, np.float32)
    closeness = np.float32(1 / window)
    for walk in range(walks[0], walks[1]):
        start, length = 2 * offsets[walk] + walk * negatives, offsets[walk + 1] - offsets[walk]
        slots = 2 * length + negatives
        for slot in range(slots):
            counts[slot] = 0

        # A negative that is one of the walk's words does not count.
        for slot in range(2 * length, slots):
            noise_weights[slot] = noise_weight
            for other in range(length, 2 * length):
                noise_weights[slot] *= np.float32(rows[start + slot] != rows[start + other])

        # Pair each word with those in its window, and then with the negatives.
        for word in range(length):
            token = offsets[walk] - offsets[walks[0]] + word
            own = rows[start + word] * width
            all_pairs = np.float32(0)
            low, high = max(word - window, 0), min(word + window + 1, length)
            for turn in range(low, high + negatives):
                if turn < high:
                    other = length + turn
                    weight = np.float32((window + 1 - abs(turn - word)) * (turn != word)) * closeness
                    factor = weight * (np.float32(1) - likelihoods[token, turn - word + window])
                    all_pairs += weight
                else:
                    other = 2 * length + turn - high
                    factor = -all_pairs * noise_weights[other] * likelihoods[token, 2 * window + 1 + turn - high]
                partners[word, turn - low], factors[word, turn - low] = rows[start + other] * width, factor
                partners[other, counts[other]], factors[other, counts[other]] = own, factor
                counts[other] += 1
            counts[word] = high + negatives - low

        # Sum each slot's gradient, the negatives' first, and fetch the next block's rows meanwhile.
        for slot in range(slots - 1, -1, -1):
            coming = rows[min(start + slot + rows_in_block, len(rows) - 1)] * width
            for line in range(0, width, _CACHE_LINE_FLOATS):
                prefetch(share, coming + line)
            squares = broadcast(0)
            for column in range(0, width, LANES):
                gradient = broadcast(0)
                for pair in range(np.uint64(counts[slot])):
                    partner = load(share, partners[slot, pair] + column)
                    gradient = multiply_add(broadcast(factors[slot, pair]), partner, gradient)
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
                moved = multiply_add(step, load(gradients, slot * width + column), load(share, own + column))
                store(share, own + column, moved)
