"""The questions and candidates of each training step. They follow from the seed and the step's number alone.

A question is a node and a relation, and its answers are the other ends of their triples. Each triple answers two
questions, of which the one for its head uses the reciprocal relation (Lacroix et al. 2018).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kgembed.methods.neural.batches import loss_weights
from kgembed.methods.neural.settings import TrainerSettings
from kgembed.numerics.arrays import Floats, Ints, ranges
from kgembed.numerics.edges import Edges

SHARD_QUESTIONS = 256
MOST_ANSWERS = 8  # a question with more is asked several times, so that no one step holds all that it teaches


@dataclass(frozen=True)
class Shard:
    """Questions that share their candidates, which are all the nodes that they name and some random ones.

    Attributes:
        candidates: Distinct nodes.
        log_odds: For each candidate, the logarithm of the number of nodes that it stands for.
        given: For each question, its node's position in `candidates`.
        relation: For each question, its relation. The reciprocals are numbered after the relations themselves.
        one_answer: For each question, the position in `answer` of one of its answers.
        question: For each answer, its question.
        answer: For each answer, its position in `candidates`.
        weight: For each answer, what it counts in the loss.
    """

    candidates: Ints
    log_odds: Floats
    given: Ints
    relation: Ints
    one_answer: Ints
    question: Ints
    answer: Ints
    weight: Floats


type ShardPlan = tuple[Ints, list[int]]  # a shard's questions, and the seed of its random choices


class Questions:
    """Cuts the questions of a graph with this many nodes into `per_epoch` batches of shards."""

    def __init__(self, triples: Edges, nodes: int, settings: TrainerSettings, negatives: int) -> None:
        self.seed, self.nodes, self.negatives = settings.seed, nodes, negatives
        given, relation, answer = triples.both_ways()
        keys = relation * nodes + given
        shuffled = np.random.default_rng(settings.seed).permutation(len(keys))
        order = shuffled[np.argsort(keys[shuffled], kind="stable")]
        _, counts = np.unique(keys, return_counts=True)
        self.starts = np.flatnonzero(ranges(np.zeros_like(counts), counts) % MOST_ANSWERS == 0)
        self.sizes = np.diff(self.starts, append=len(order))
        self.given, self.relation = given[order[self.starts]], relation[order[self.starts]]
        self.answer, self.weight = answer[order], np.tile(loss_weights(triples, settings), 2)[order]

        self.per_epoch = math.ceil(len(self.starts) / settings.batch_size)
        self.shards = math.ceil(len(self.starts) / self.per_epoch / SHARD_QUESTIONS)
        odds = np.bincount(self.answer, self.weight, nodes) ** (settings.negative_power or 0)
        self.cumulative_odds = np.cumsum(odds)
        mentions = np.bincount(np.append(self.given, self.answer), minlength=nodes) / (self.per_epoch * self.shards)
        # The chance that a node is among a shard's candidates.
        self.chances = -np.expm1(-mentions - negatives * odds / odds.sum()) if negatives < nodes else np.ones(nodes)

    def epoch(self, number: int, start: int = 0) -> Iterator[list[ShardPlan]]:
        """Yield the batches of one epoch from the step `start` on. A whole epoch holds every answer once."""
        shuffled = np.random.default_rng([self.seed, number]).permutation(len(self.starts))
        for step, batch in enumerate(np.array_split(shuffled, self.per_epoch)[start:], start):
            parts = enumerate(np.array_split(batch, self.shards))
            yield [(questions, [self.seed, number, step + 1, part]) for part, questions in parts]

    def shard(self, questions: Ints, seed: list[int]) -> Shard:
        """Return these questions with their candidates."""
        random, sizes = np.random.default_rng(seed), self.sizes[questions]
        rows = ranges(self.starts[questions], sizes)
        if self.negatives < self.nodes:
            drawn = np.searchsorted(self.cumulative_odds, random.random(self.negatives) * self.cumulative_odds[-1])
        else:
            drawn = np.arange(self.nodes)
        named = np.concatenate([self.given[questions], self.answer[rows], drawn])
        candidates, positions = np.unique(named, return_inverse=True)
        given, answer, _ = np.split(positions, [len(questions), len(questions) + len(rows)])
        return Shard(
            candidates=candidates,
            log_odds=-np.log(self.chances[candidates], dtype=np.float32),
            given=given,
            relation=self.relation[questions],
            one_answer=np.cumsum(sizes) - sizes + random.integers(sizes),
            question=np.repeat(np.arange(len(questions)), sizes),
            answer=answer,
            weight=self.weight[rows],
        )
