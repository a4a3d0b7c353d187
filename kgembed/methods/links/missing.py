"""The likeliest missing edges of a whole graph, found a block of questions at a time.

A model says which answer is likeliest if a question has one missing, and not whether it has. Nearly every node would
have a likely gender. So an edge scores the geometric mean of its tail's probability and its head's.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from kgembed.methods.links.hierarchy import Hierarchies
from kgembed.methods.links.ranks import ENDS, NO_CANDIDATE, TrueAnswers, in_blocks
from kgembed.methods.links.scoring import LinkScorer
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.edges import End, other_end
from kgembed.numerics.threads import Map
from kgembed.support.progress import Advance, progress

_POOL_PER_EDGE, _SMALLEST_POOL = 10, 500  # the best by one end's probability, which are then asked for the other's
_COSINE_SCALE = 20
_BLOCKS_AT_ONCE = 32
_LOWEST = -1e4


class Proposal(NamedTuple):
    """An edge that the graph lacks, with a score from 0 to 1."""

    score: float
    head: int
    relation: str
    tail: int


def missing_edges(scorer: LinkScorer, relations: Sequence[str], k: int) -> list[Proposal]:
    """Return the `k` likeliest new edges of these relations, best first. Together they close no cycle in a hierarchy.

    The questions are those of every node that has an edge of the relation, and the answers may be any nodes.
    """
    triples, nodes = scorer.triples, len(scorer.label_of)
    asked = {}
    for relation in relations:
        edges = triples.where(triples.of_type([relation]))
        # In a relation from one kind of node to another, no head is asked for its heads.
        is_one_kind = np.isin(edges.tail, edges.head).any()
        for wanted in ENDS:
            ends = np.append(edges.head, edges.tail) if is_one_kind else getattr(edges, other_end(wanted))
            asked[relation, wanted] = np.unique(ends)

    best: list[Proposal] = []
    pool = max(_SMALLEST_POOL, _POOL_PER_EDGE * k)
    with scorer.workers() as each, progress("Searching", sum(map(len, asked.values()))) as advance:
        search = _Search(scorer, each, advance)
        for relation in relations:
            pairs = np.vstack([search.best_pairs(asked[relation, end], relation, end, pool) for end in ENDS])
            found = search.proposals(np.unique(pairs, axis=0), relation)
            if hierarchy := scorer.hierarchies.of(relation):
                found = [edge for edge in found if not hierarchy.would_close_cycle(edge.head, edge.tail)]
            best = sorted([*best, *found], key=lambda edge: -edge.score)[:pool]
    return list(islice(_without_joint_cycles(best, Hierarchies(triples, nodes)), k))


def _without_joint_cycles(proposals: Iterable[Proposal], hierarchies: Hierarchies) -> Iterator[Proposal]:
    """Each proposal that is yielded is added to its hierarchy."""
    for edge in proposals:
        if hierarchy := hierarchies.of(edge.relation):
            if hierarchy.would_close_cycle(edge.head, edge.tail):
                continue
            hierarchy.add(edge.head, edge.tail)
        yield edge


class _Search:
    def __init__(self, scorer: LinkScorer, each: Map, advance: Advance) -> None:
        self.scorer, self.each, self.advance = scorer, each, advance
        self.true_answers, self.nodes = TrueAnswers(scorer.triples), len(scorer.label_of)

    def best_pairs(self, given: Ints, relation: str, wanted: End, size: int) -> Ints:
        """Rows of head and tail for the likeliest new answers to these questions."""

        def best_in(block: Ints) -> tuple[Array, Array]:
            scores = self._log_probabilities(block, relation, wanted).ravel()
            cells = _highest(scores, size)
            self.advance(len(block))
            return scores[cells], np.stack([block[cells // self.nodes], cells % self.nodes], axis=1)

        scores, pairs, blocks = np.zeros(0), np.zeros((0, 2), np.int64), in_blocks(given, self.nodes)
        for first in range(0, len(blocks), _BLOCKS_AT_ONCE):
            found = [(scores, pairs), *self.each(best_in, blocks[first : first + _BLOCKS_AT_ONCE])]
            scores, pairs = (np.concatenate(column) for column in zip(*found, strict=True))
            kept = _highest(scores, size)
            scores, pairs = scores[kept], pairs[kept]
        return pairs if wanted == "tail" else pairs[:, ::-1]

    def proposals(self, pairs: Ints, relation: str) -> list[Proposal]:
        """These rows of head and tail, scored from both ends."""
        heads, tails = pairs.T
        logs = self._of_answers(heads, relation, "tail", tails) + self._of_answers(tails, relation, "head", heads)
        rows = zip(np.exp(logs / 2).tolist(), heads.tolist(), tails.tolist(), strict=True)
        return [Proposal(score, head, relation, tail) for score, head, tail in rows]

    def _of_answers(self, given: Ints, relation: str, wanted: End, answers: Ints) -> Array:
        logs = np.empty(len(given))

        def look_up(block: Ints) -> None:
            rows = np.flatnonzero(np.isin(given, block))
            scores = self._log_probabilities(block, relation, wanted)
            logs[rows] = scores[np.searchsorted(block, given[rows]), answers[rows]]

        list(self.each(look_up, in_blocks(np.unique(given), self.nodes)))
        return logs

    def _log_probabilities(self, given: Ints, relation: str, wanted: End) -> Floats:
        scorer = self.scorer
        scores = scorer(given, relation, wanted)
        scores[self.true_answers(given, relation, wanted)] = NO_CANDIDATE
        scores[np.arange(len(given)), given] = NO_CANDIDATE
        if scorer.gives_probabilities(relation):
            return scores
        scale = scorer.model.settings["scale"] if scorer.has_learnt(relation) else _COSINE_SCALE
        logs: Floats = log_softmax(np.maximum(scale * scores, _LOWEST), axis=1)
        logs[scores == NO_CANDIDATE] = NO_CANDIDATE
        return logs


def _highest(scores: Array, size: int) -> Array:
    """The positions of up to `size` of the highest scores that belong to candidates."""
    positions = np.argpartition(scores, -size)[-size:] if len(scores) > size else np.arange(len(scores))
    return np.asarray(positions[scores[positions] != NO_CANDIDATE])
