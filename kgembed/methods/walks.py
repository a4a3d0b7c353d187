"""Random walks that emit words (Goikoetxea et al. 2015), generated as they are needed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.labels import SYNSET
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.jit import kernel
from kgembed.numerics.katz import katz_sum, rows_to_sum_one
from kgembed.numerics.threads import parallel_map, thread_count

_CHUNK_WALKS = 100_000

_Choices = tuple[Array, Array, Array]  # a CSR matrix whose values are each row's running sum


@dataclass(frozen=True)
class Walks:
    """Walk `i` is `tokens[offsets[i]:offsets[i + 1]]`, as rows of the graph's words."""

    tokens: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def keeping(self, kept: Array) -> Walks:
        """Return the same walks with only the tokens that this mask marks."""
        return Walks(self.tokens[kept], np.append(0, np.cumsum(kept))[self.offsets])


@dataclass(frozen=True)
class Walker:
    """`steps` leads from node to node, and `emissions` from a node to a word. Their rows sum to 1, or are empty."""

    steps: sparse.csr_array
    emissions: sparse.csr_array
    continuation: float

    @classmethod
    def on(cls, graph: Graph, continuation: float, more_links: sparse.csr_array | None = None) -> Walker:
        """Return a walker over a wordnet's synsets, or over the weighted edges of any other graph.

        Edges are followed both ways. A synset emits each of its words in proportion to the sense's tag count plus
        one, and any other node emits itself.

        Args:
            graph: The graph to walk on.
            continuation: The chance that a walk goes on after each step.
            more_links: Weighted links between synsets, to follow beside the pointers.
        """
        if not graph.is_wordnet:
            links = graph.edges.matrix(graph.size)
            return cls(rows_to_sum_one(links + links.T), sparse.eye_array(graph.size, format="csr"), continuation)
        synsets = graph.rows(SYNSET)
        links = graph.synset_edges().matrix(len(graph.nodes))[synsets, synsets]
        links = (links + links.T > 0).astype(np.float32)
        if more_links is not None:
            links = links + more_links + more_links.T
        senses = graph.senses
        emissions = sparse.csr_array(
            (senses.count + 1.0, (senses.synset - synsets.start, senses.word)), shape=(links.shape[0], graph.size)
        )
        return cls(rows_to_sum_one(links), rows_to_sum_one(emissions), continuation)

    @property
    def starts(self) -> Ints:
        """The nodes at which a walk can start, which are those with an edge."""
        return np.flatnonzero(np.diff(self.steps.indptr))

    def frequencies(self) -> Floats:
        """Return each word's expected share of the tokens."""
        start = np.bincount(self.starts, minlength=self.steps.shape[0]).astype(np.float64)
        visits = start + katz_sum(self.steps, start @ self.steps, self.continuation)
        emitted = visits @ self.emissions
        return np.asarray(emitted / max(emitted.sum(), 1e-30), np.float32)

    def walks(self, count: int, seed: int) -> Iterator[Walks]:
        """Yield `count` walks, in chunks. The same seed gives the same walks, on any number of threads."""
        starts, steps, emissions = self.starts, _choices(self.steps), _choices(self.emissions)
        random = np.random.default_rng(seed)
        for done in range(0, count if len(starts) else 0, _CHUNK_WALKS):
            size = min(_CHUNK_WALKS, count - done)
            # The thesis drops walks of one word, which comes to always taking the first step.
            offsets = np.append(0, np.cumsum(1 + random.geometric(1 - self.continuation, size)))
            draws = random.random((offsets[-1], 2), np.float32)
            tokens = _walk(random.choice(starts, size), offsets, draws, steps, emissions)
            yield Walks(tokens, offsets).keeping(tokens >= 0)  # a synset may have no word in the chosen language


def _choices(matrix: sparse.csr_array) -> _Choices:
    running = np.cumsum(matrix.data, dtype=np.float64)
    before = np.repeat(np.append(0, running)[matrix.indptr[:-1]], np.diff(matrix.indptr))
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), (running - before).astype(np.float32)


def _walk(starts: Array, offsets: Array, draws: Array, steps: _Choices, emissions: _Choices) -> Array:
    tokens = np.empty(offsets[-1], np.int32)

    def walk_part(bounds: tuple[int, int]) -> None:
        first, end = bounds
        _fill_tokens(starts[first:end], offsets[first : end + 1], draws, steps, emissions, tokens)

    parallel_map(walk_part, pairwise(np.linspace(0, len(starts), thread_count() + 1, dtype=int).tolist()))
    return tokens


@kernel
def _fill_tokens(
    starts: Array, offsets: Array, draws: Array, steps: _Choices, emissions: _Choices, tokens: Array
) -> None:
    for walk in range(len(starts)):
        node = starts[walk]
        for position in range(offsets[walk], offsets[walk + 1]):
            tokens[position] = _choose(emissions, node, draws[position, 0])
            node = _choose(steps, node, draws[position, 1])


@kernel
def _choose(choices: _Choices, row: int, draw: float) -> int:
    """The column that a draw from [0, 1) picks in this row, by bisection, or -1 if the row is empty."""
    offsets, columns, running = choices
    low, high = offsets[row], offsets[row + 1] - 1
    if high < low:
        return -1
    while low < high:
        middle = (low + high) // 2
        if draw < running[middle]:
            high = middle
        else:
            low = middle + 1
    return int(columns[low])
