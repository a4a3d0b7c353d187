"""The filtered rank of a triple's head, and of its tail, among all nodes (Bordes and others 2013)."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from kgembed.numerics.arrays import Array, Floats, Ints, ranges
from kgembed.numerics.edges import Edges, End, other_end
from kgembed.numerics.threads import Map
from kgembed.support.progress import Advance

ENDS: tuple[End, End] = ("head", "tail")
MISSED = np.inf  # the rank of an answer that the model cannot give
NO_CANDIDATE = -np.inf  # the score of a node that cannot be the answer

_BLOCK_SCORES = 1 << 21
_FEWEST_IN_A_BLOCK = 8  # every block reads all the vectors
_ROUNDING = 1e-6  # equal vectors can score this far apart, relatively, within one matrix product

# Returns a score for every node as the wanted end of a relation, with a row for each of the given other ends.
type ScoreAll = Callable[[Ints, str, End], Floats]


class Block(NamedTuple):
    """Triples of one relation, at these `rows` of some edges, that are asked for the same end."""

    rows: Ints
    given: Ints
    relation: str
    wanted: End
    answer: Ints


def filtered_ranks(
    scorer: ScoreAll, asked: Edges, known: Edges, nodes: int, each: Map = map, advance: Advance = lambda count: None
) -> Array:
    """Return a row for each asked triple, with the rank of its head and the rank of its tail.

    Args:
        scorer: Scores all nodes as the missing end.
        asked: The triples to rank.
        known: All true triples, with the asked ones and the same relation codes. No true answer outranks another.
        nodes: The number of nodes.
        each: Applies a function to each block of questions, perhaps on several threads.
        advance: Called with the number of ranks that have just been found.
    """
    ranks, true_answers = np.empty((len(asked), 2)), TrueAnswers(known)

    def rank(block: Block) -> None:
        scores = scorer(block.given, block.relation, block.wanted)
        answer_scores = scores[np.arange(len(scores)), block.answer]
        scores[true_answers(block.given, block.relation, block.wanted)] = NO_CANDIDATE
        ranks[block.rows, ENDS.index(block.wanted)] = _realistic_ranks(answer_scores, scores)
        advance(len(scores))

    list(each(rank, blocks(asked, nodes)))
    return ranks


def blocks(asked: Edges, nodes: int) -> Iterator[Block]:
    """Yield each triple twice, once for each end, in blocks whose scores of this many nodes take little memory."""
    for wanted in ENDS:
        given, answer = getattr(asked, other_end(wanted)), getattr(asked, wanted)
        for code in np.unique(asked.relation):
            for rows in in_blocks(np.flatnonzero(asked.relation == code), nodes):
                yield Block(rows, given[rows], asked.relations[code], wanted, answer[rows])


def in_blocks(questions: Array, nodes: int) -> list[Array]:
    """Return the questions in parts whose scores of this many nodes take little memory."""
    size = max(_FEWEST_IN_A_BLOCK, _BLOCK_SCORES // max(nodes, 4096))
    return [questions[start : start + size] for start in range(0, len(questions), size)]


def is_among(asked: Edges, known: Edges) -> Array:
    """Return a mask of the asked triples that are known. Both must have the same relation codes."""
    both = Edges.joined([known, asked])
    # Head and relation are numbered together first, so that a whole triple fits in one integer.
    _, question_numbers = np.unique(_questions(both.relation, both.head), return_inverse=True)
    numbers = question_numbers.astype(np.int64) << 32 | both.tail
    return np.isin(numbers[len(known) :], numbers[: len(known)])


class TrueAnswers:
    """The known triples, sorted by the questions that they answer."""

    def __init__(self, known: Edges) -> None:
        self._codes = {name: code for code, name in enumerate(known.relations)}
        self._sorted = {}
        for wanted in ENDS:
            questions = _questions(known.relation, getattr(known, other_end(wanted)))
            order = np.argsort(questions)
            self._sorted[wanted] = questions[order], getattr(known, wanted)[order]

    def __call__(self, given: Ints, relation: str, wanted: End) -> tuple[Array, Array]:
        """Return where the true answers lie in a matrix with a row for each given node and a column for each node."""
        (questions, answers), asked = self._sorted[wanted], _questions(np.array(self._codes[relation]), given)
        starts = np.searchsorted(questions, asked, side="left")
        counts = np.searchsorted(questions, asked, side="right") - starts
        return np.repeat(np.arange(len(given)), counts), answers[ranges(starts, counts)]


def _questions(relation: Array, given: Array) -> Array:
    return np.asarray(relation.astype(np.int64) << 32 | given)


def _realistic_ranks(answer_scores: Floats, rival_scores: Floats) -> Array:
    """The mean of the rank if the answer wins all its ties and if it loses them, so that ties gain nothing."""
    is_candidate = answer_scores != NO_CANDIDATE
    answers = np.where(is_candidate, answer_scores, 0)[:, None]
    tolerance = _ROUNDING * np.abs(answers)
    # Counted from the bottom, so that an answer whose score is not a number ranks last.
    last = 1 + rival_scores.shape[1]
    optimistic = last - (rival_scores <= answers + tolerance).sum(axis=1)
    pessimistic = last - (rival_scores < answers - tolerance).sum(axis=1)
    return np.where(is_candidate, (optimistic + pessimistic) / 2, MISSED)
