"""An embedding, paths and popularity, weighed together into the probability of each answer."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from kgembed.methods.links import budget
from kgembed.methods.links.evidence import FEATURES, SHORTLIST, Evidence
from kgembed.methods.links.ranker import Examples, Ranker, fit_ranker, untrained_ranker
from kgembed.methods.links.ranks import ENDS, Block, TrueAnswers, blocks, filtered_ranks
from kgembed.methods.links.validation import Validation
from kgembed.methods.neural.torch_threads import torch_workers
from kgembed.numerics.arrays import Array, Floats, Ints, with_prefix, without_prefix
from kgembed.numerics.edges import Edges, End
from kgembed.numerics.threads import thread_count

_MOST_ASKED = 12_000
_FEWEST_UPDATES, _MOST_UPDATES = 30, 800
# Leads over popularity, in standard errors. They are flattered, as the embedding was chosen on the same edges.
_CLEAR_LEAD = 3.0  # on all relations together
_SOME_LEAD = 1.5  # on one relation
_ENOUGH_TO_JUDGE = 50  # triples; on fewer, even a large lead is not clear


class Weighing(NamedTuple):
    """How the evidence is weighed.

    Attributes:
        ranker: Turns a candidate's features into its logit.
        by_popularity: Marks the relations on which it was no better than popularity, which is then used in its place.
    """

    ranker: Ranker
    by_popularity: Array

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Weighing:
        """Return what `to_arrays` gave these arrays for."""
        return cls(Ranker(without_prefix("ranker", arrays)), arrays["by_popularity"])

    def to_arrays(self) -> dict[str, Array]:
        """Return the named arrays that a model saves."""
        return with_prefix("ranker", self.ranker.arrays) | {"by_popularity": self.by_popularity}


def combined_scores(evidence: Evidence, weighing: Weighing, given: Ints, relation: str, wanted: End) -> Floats:
    """Return the log-probability of each node to be a missing `wanted` end, with a row for each given node.

    The answers that the model was trained on get a positive score, which orders them as the embedding does.
    """
    shortlist = evidence(given, relation, wanted)
    if weighing.by_popularity[evidence.embedding.relations[relation]]:
        scores = evidence.popularity(given, relation, wanted)
    else:
        chances = weighing.ranker(evidence.step(relation, wanted), shortlist.features, shortlist.is_new)
        # The other nodes share the chance that the answer is not on the shortlist, as the embedding would have it.
        scores = shortlist.log_shares
        listed = np.exp(np.take_along_axis(scores, shortlist.nodes, axis=1)).sum(axis=1, keepdims=True)
        scores += chances[:, -1:] - np.log(np.maximum(1 - listed, 1e-3))
        np.put_along_axis(scores, shortlist.nodes, chances[:, :-1], axis=1)
    scores[shortlist.known] = 1 + shortlist.known_shares
    return scores


def fit_weighing(evidence: Evidence, validation: Validation, seconds: float, seed: int) -> tuple[Weighing, str]:
    """Return how best to weigh the evidence, by the validation edges, and a sentence on how well that does.

    Args:
        evidence: From the validation's training edges.
        validation: The edges. Without any to ask about, embedding and paths count the same.
        seconds: The work that fitting may take.
        seed: With the other arguments, it decides the result.
    """
    relations = len(validation.training.relations)
    if not len(validation.asked):
        return Weighing(untrained_ranker(2 * relations, FEATURES), np.zeros(relations, bool)), ""
    per_triple = budget.evidence_seconds(evidence.nodes, evidence.embedding.scorer.dim)
    asked, known = validation.sample(min(_MOST_ASKED, 0.6 * seconds / per_triple)), validation.known()
    examples = _examples(evidence, asked, known)
    updates = (seconds - len(asked) * per_triple) / budget.RANKER_UPDATE_SECONDS
    triple_numbers = np.tile(np.arange(len(asked)), 2)
    ranker, ours = fit_ranker(
        examples, triple_numbers, 2 * relations, int(np.clip(updates, _FEWEST_UPDATES, _MOST_UPDATES)), seed
    )

    ours = ours.reshape(2, -1).mean(axis=0)
    popular_ranks = filtered_ranks(evidence.popularity, asked, known, evidence.nodes)
    leads = ours - np.mean((popular_ranks <= SHORTLIST) / popular_ranks, axis=1)  # ours end with the shortlist too
    by_popularity = np.full(relations, len(asked) >= _ENOUGH_TO_JUDGE and not _is_ahead(leads, _CLEAR_LEAD))
    for code in np.flatnonzero(np.bincount(asked.relation) >= _ENOUGH_TO_JUDGE):
        margin = _CLEAR_LEAD if by_popularity[code] else _SOME_LEAD
        by_popularity[code] = not _is_ahead(leads[asked.relation == code], margin)
    summary = f"With paths {ours.mean():.3f}, by popularity {np.mean(1 / popular_ranks):.3f}"
    return Weighing(ranker, by_popularity), f"{summary} (MRR on {len(asked):,} validation edges)"


def _is_ahead(leads: Array, standard_errors: float) -> bool:
    return bool(leads.mean() > standard_errors * leads.std(ddof=1) / np.sqrt(len(leads)))


def _examples(evidence: Evidence, asked: Edges, known: Edges) -> Examples:
    """The questions for the asked triples' heads, and then those for their tails."""
    shape, true_answers = (2 * len(asked), min(SHORTLIST, evidence.nodes)), TrueAnswers(known)
    step, answer = np.empty((2, shape[0]), np.int64)
    examples = Examples(step, np.empty((*shape, FEATURES), np.float32), np.empty(shape, bool), answer)

    def describe(block: Block) -> None:
        question, rows = (block.given, block.relation, block.wanted), block.rows + len(asked) * ENDS.index(block.wanted)
        shortlist, is_true = evidence(*question), np.zeros((len(rows), evidence.nodes), bool)
        is_true[true_answers(*question)] = True
        is_answer = shortlist.nodes == block.answer[:, None]
        examples.step[rows] = evidence.step(block.relation, block.wanted)
        examples.features[rows] = shortlist.features
        examples.is_open[rows] = is_answer | ~np.take_along_axis(is_true, shortlist.nodes, axis=1)
        examples.answer[rows] = np.where(is_answer.any(axis=1), is_answer.argmax(axis=1), shape[1])

    with torch_workers(thread_count()) as each:
        list(each(describe, blocks(asked, evidence.nodes)))
    return examples
