"""Training by a softmax over each question's candidates: the way of `kge`.

The loss of a triple is `-log softmax(scale * scores)[answer]` over all nodes, once for each end. It is estimated from a
shard's candidates, each weighted by the inverse of its chance to be one (Horvitz and Thompson 1952). To it are added
the N3 penalty (Lacroix et al. 2018) and the same loss for the relation between the two ends (Chen et al. 2021).
"""

from functools import partial

import numpy as np
import torch
from torch import Tensor

from kgembed.methods.neural.embedding_tables import Move
from kgembed.methods.neural.questions import Questions, Shard, ShardPlan
from kgembed.methods.neural.scorers import DistanceScorer, ProductScorer, TranslationScorer
from kgembed.methods.neural.settings import Recipe, TrainerSettings
from kgembed.methods.neural.trainer import Trainer
from kgembed.numerics.arrays import Floats
from kgembed.numerics.edges import Edges

# Smaller shares of a softmax lead to denormal numbers, on which a CPU is many times slower.
_LEAST_SHARE = 1e-15
_FIRST_SIZE = 0.3  # the noise that larger vectors start with takes long to unlearn


class QuestionTrainer(Trainer[list[ShardPlan]]):
    """A run in which each relation has a reciprocal. The arguments are those of `Trainer`."""

    batches: Questions
    relation_tables = ("relations", "reciprocals")

    def __init__(self, triples: Edges, nodes: int, settings: TrainerSettings, recipe: Recipe) -> None:
        super().__init__(triples, nodes, settings, recipe)
        self.batches = Questions(triples, nodes, settings, recipe.negatives)
        self.threads = min(self.threads, self.batches.shards)

    def epoch_seconds(self) -> float:
        batches, dim = self.batches, self.settings.dim
        shards = batches.per_epoch * batches.shards
        questions, candidates = len(batches.starts) / shards, float(batches.chances.sum())
        if self.recipe.relation_loss:
            candidates += 2 * len(self.triples.relations)
        products = (
            questions * candidates * (dim * 1.8e-10 + (2e-8 if isinstance(self.scorer, DistanceScorer) else 5e-9))
        )
        on_one_core = (questions * 3.7e-8 + candidates * 2.3e-8) * dim + products
        return shards * (2.3e-3 + on_one_core / min(batches.shards, 1.7))

    def _first_values(self, nodes: Floats, relations: Tensor) -> tuple[Floats, Tensor]:
        """A reciprocal starts as its relation's inverse, so that the two questions of a triple teach the same."""
        size = np.float32(1 if self.settings.unit_length else _FIRST_SIZE)
        return size * nodes, float(size) * torch.cat([relations, self.scorer.inverse(relations)])

    def _step(self, batch: list[ShardPlan], done: int) -> None:
        # Every shard sees the same vectors, so all moves are worked out before any is made.
        moves = list(self._map(partial(self._moves, done), batch))
        for for_nodes, for_relations in moves:
            self.tables["nodes"].apply(for_nodes)
            self.tables["relations"].apply(for_relations)
        self._check(for_relations.squares.sum())

    @torch.enable_grad()
    def _moves(self, done: int, plan: ShardPlan) -> tuple[Move, Move]:
        shard, node_table, relation_table = self.batches.shard(*plan), self.tables["nodes"], self.tables["relations"]
        if self.recipe.relation_loss:
            used, relation = np.arange(len(relation_table.values)), shard.relation
        else:
            used, relation = np.unique(shard.relation, return_inverse=True)
        node_rows, relation_rows = self._tensor(shard.candidates), self._tensor(used)
        nodes, relations = node_table.take(node_rows), relation_table.take(relation_rows)
        weights = np.bincount(shard.question, shard.weight).astype(np.float32)

        given = nodes.index_select(0, self._tensor(shard.given))
        queries = self.scorer.query(given, relations.index_select(0, self._tensor(relation)), "tail")
        scores = [self.scorer.compare(queries[:, None], nodes[None]).view(len(queries), -1)]
        slopes = [self._answer_slopes(scores[0].detach(), shard, self._tensor(weights))]
        if self.recipe.relation_loss and isinstance(self.scorer, ProductScorer):
            answers = nodes.index_select(0, self._tensor(shard.answer[shard.one_answer]))
            scores.append(self.scorer.relation_query(given, answers) @ relations.T)
            slopes.append(self._relation_slopes(scores[1].detach(), self._tensor(relation), self._tensor(weights)))
        for_nodes, for_relations = torch.autograd.grad(scores, [nodes, relations], slopes)

        rate, relation_rate, penalty = self._schedule(done, len(shard.answer))
        if penalty:
            ends = np.append(shard.given[shard.question], shard.answer)
            node_uses = np.bincount(ends, np.tile(shard.weight, 2), len(nodes))
            relation_uses = np.bincount(relation, weights, len(relations))
            for gradient, vectors, uses in ((for_nodes, nodes, node_uses), (for_relations, relations, relation_uses)):
                column = self._tensor(uses.astype(np.float32))[:, None]
                gradient.addcmul_(self.scorer.penalty_gradient(vectors), column, value=penalty)
        return node_table.move(node_rows, for_nodes, rate), relation_table.move(
            relation_rows, for_relations, relation_rate
        )

    def _answer_slopes(self, scores: Tensor, shard: Shard, weights: Tensor) -> Tensor:
        """The loss' derivative by each score. Autograd would pass over this large matrix several times more."""
        scale, answers = self.recipe.scale, (self._tensor(shard.question), self._tensor(shard.answer))
        loops = (torch.arange(len(scores), device=self.device), self._tensor(shard.given))
        logits = torch.add(self._tensor(shard.log_odds), scores, alpha=scale)
        # A question's own node and answers are always candidates, so they stand only for themselves.
        # Under a symmetric relation no translation can put a node's partner ahead of the node, so that is not asked.
        logits[loops] = -torch.inf if isinstance(self.scorer, TranslationScorer) else scale * scores[loops]
        logits[answers] = scale * scores[answers]
        slopes = logits.softmax(1).clamp_min_(_LEAST_SHARE).mul_(scale * weights[:, None])
        slopes[answers] -= scale * self._tensor(shard.weight)
        return slopes

    def _relation_slopes(self, scores: Tensor, relation: Tensor, weights: Tensor) -> Tensor:
        slopes = scores.softmax(1).clamp_min_(_LEAST_SHARE)
        slopes[torch.arange(len(scores), device=self.device), relation] -= 1
        return slopes.mul_(self.recipe.relation_loss * weights[:, None])
