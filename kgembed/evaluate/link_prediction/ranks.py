"""The filtered rank of a triple's head, and of its tail, among all nodes (Bordes and others 2013)."""

from collections.abc import Callable

import numpy as np

from kgembed.methods.prediction import NO_CANDIDATE, End
from kgembed.numerics.arrays import Array, Floats, Ints, ranges
from kgembed.numerics.edges import Edges
from kgembed.support.progress import progress

MISSED = np.inf  # the rank of an answer that the model cannot give

_BLOCK_SCORES = 1 << 23
_ROUNDING = 1e-6  # equal vectors can score this far apart, relatively, within one matrix product
_WANTED_AND_GIVEN: tuple[tuple[End, End], ...] = (("head", "tail"), ("tail", "head"))


def filtered_ranks(scorer: Callable[[Ints, str, End], Floats], asked: Edges, known: Edges, nodes: int) -> Array:
    """Return a row for each asked triple, with the rank of its head and the rank of its tail.

    Args:
        scorer: Scores all nodes as the missing end, as a `LinkScorer` does.
        asked: The triples to rank.
        known: All true triples, with the asked ones and the same relation codes. No true answer outranks another.
        nodes: The number of nodes.
    """
    ranks = np.empty((len(asked), 2))
    block_size = max(1, _BLOCK_SCORES // nodes)
    with progress("Ranking", ranks.size) as advance:
        for column, (wanted, given) in enumerate(_WANTED_AND_GIVEN):
            true_answers = _TrueAnswers(known, given, wanted)
            for code in np.unique(asked.relation):
                related = np.flatnonzero(asked.relation == code)
                for start in range(0, len(related), block_size):
                    rows = related[start : start + block_size]
                    block = asked.where(rows)
                    scores = scorer(getattr(block, given), asked.relations[code], wanted)
                    answer_scores = scores[np.arange(len(rows)), getattr(block, wanted)]
                    scores[true_answers.cells(block)] = NO_CANDIDATE
                    ranks[rows, column] = _realistic_ranks(answer_scores, scores)
                    advance(len(rows))
    return ranks


def questions(edges: Edges, given: End) -> Array:
    """Return one number for each edge, which is the same for all edges with the same relation and `given` end."""
    return np.asarray(edges.relation.astype(np.int64) << 32 | getattr(edges, given))


class _TrueAnswers:
    """The known triples, sorted by the question that each answers."""

    def __init__(self, known: Edges, given: End, wanted: End) -> None:
        self._given = given
        unsorted = questions(known, given)
        order = np.argsort(unsorted)
        self._questions, self._answers = unsorted[order], getattr(known, wanted)[order]

    def cells(self, asked: Edges) -> tuple[Array, Array]:
        """Where the true answers lie in a matrix with a row for each asked triple and a column for each node."""
        asked_questions = questions(asked, self._given)
        starts = np.searchsorted(self._questions, asked_questions, side="left")
        counts = np.searchsorted(self._questions, asked_questions, side="right") - starts
        return np.repeat(np.arange(len(asked)), counts), self._answers[ranges(starts, counts)]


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
