"""The triples and negatives of each training step. They follow from the seed and the step's number alone."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from kgembed.methods.neural.settings import TrainerSettings
from kgembed.numerics.arrays import Array, Floats, Ints, ranges
from kgembed.numerics.edges import Edges

_CHUNKS = 8


def loss_weights(triples: Edges, settings: TrainerSettings) -> Floats:
    """Return what each triple counts in the loss. The mean is 1."""
    weights = triples.weight.astype(np.float64) ** settings.weight_power
    return np.asarray(weights / weights.mean(), np.float32)


@dataclass(frozen=True)
class Batch:
    """Chunks of triples that have one relation each, so that a relation is applied once to a whole chunk.

    The arrays broadcast to (chunks, triples, negatives). What pads a chunk has weight 0.
    """

    head: Ints
    relation: Ints
    tail: Ints
    weight: Floats
    false_heads: Ints
    false_tails: Ints

    def split(self, parts: int) -> list[Batch]:
        """Return the chunks in up to this many batches. Each has all of any shared negatives."""
        bounds = np.linspace(0, len(self.head), min(parts, len(self.head)) + 1, dtype=int)
        return [
            Batch(*(array[start:stop] if len(array) > 1 else array for array in vars(self).values()))
            for start, stop in pairwise(bounds)
        ]


class Batches:
    """Cuts the triples of a graph with this many nodes into `per_epoch` batches, and draws their negatives."""

    def __init__(self, triples: Edges, nodes: int, settings: TrainerSettings, negatives: int) -> None:
        self.triples, self.nodes, self.settings = triples, nodes, settings
        self.draws = min(negatives, 2 * nodes)  # drawing more than the graph has would only repeat them
        self.weights = loss_weights(triples, settings)
        self.head_odds, self.tail_odds = (self._cumulative_odds(end) for end in (triples.head, triples.tail))

        counts = np.bincount(triples.relation)
        # No longer than the average relation, so that padding at most doubles the work.
        self.chunk_size = max(1, min(settings.batch_size // _CHUNKS, int(counts[counts > 0].mean())))
        chunks = np.ceil(counts / self.chunk_size).astype(np.int64)
        self.slots = ranges((np.cumsum(chunks) - chunks) * self.chunk_size, counts)
        self.chunks = int(chunks.sum())
        self.per_epoch = math.ceil(self.chunks / (settings.batch_size // self.chunk_size))

    def epoch(self, number: int, start: int = 0) -> Iterator[Batch]:
        """Yield the batches of one epoch from the step `start` on. A whole epoch holds every triple once."""
        random = np.random.default_rng([self.settings.seed, number])
        shuffled = random.permutation(len(self.triples))
        rows = np.full((self.chunks, self.chunk_size, 1), -1)
        rows.flat[self.slots] = shuffled[np.argsort(self.triples.relation[shuffled], kind="stable")]
        chunks_by_step = np.array_split(random.permutation(self.chunks), self.per_epoch)
        for step, chunks in enumerate(chunks_by_step[start:], start):
            yield self._batch(rows[chunks], np.random.default_rng([self.settings.seed, number, step + 1]))

    def _batch(self, rows: Array, random: np.random.Generator) -> Batch:
        is_triple = rows >= 0
        rows = np.where(is_triple, rows, rows[:, :1])
        shape = (1, 1) if self.settings.share_negatives else rows.shape[:2]
        false_heads, false_tails = (
            np.searchsorted(odds, random.random((*shape, self.draws)) * odds[-1])
            for odds in (self.head_odds, self.tail_odds)
        )
        head, relation, tail = self.triples.head[rows], self.triples.relation[rows[:, :1]], self.triples.tail[rows]
        return Batch(head, relation, tail, self.weights[rows] * is_triple, false_heads, false_tails)

    def _cumulative_odds(self, ends: Ints) -> Array:
        degrees = np.bincount(ends, self.weights, self.nodes)
        return np.cumsum(degrees ** (self.settings.negative_power or 0))
