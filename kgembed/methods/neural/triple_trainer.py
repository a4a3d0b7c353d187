"""Training each triple against sampled false ones: the way of `sme`, and of the margin loss."""

from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from kgembed.methods.neural.batches import Batch, Batches
from kgembed.methods.neural.losses import contrast_loss
from kgembed.methods.neural.settings import Recipe, TrainerSettings
from kgembed.methods.neural.trainer import Trainer
from kgembed.numerics.edges import Edges


class _Gradients(NamedTuple):
    """The loss of a part of a batch, and its gradients."""

    loss: Tensor
    node_rows: Tensor
    nodes: Tensor
    relations: Tensor
    weights: dict[str, Tensor]


class TripleTrainer(Trainer[Batch]):
    """A run in which one vector of a relation serves both directions. The arguments are those of `Trainer`."""

    batches: Batches

    def __init__(self, triples: Edges, nodes: int, settings: TrainerSettings, recipe: Recipe) -> None:
        super().__init__(triples, nodes, settings, recipe)
        self.batches = Batches(triples, nodes, settings, recipe.negatives)

    def epoch_seconds(self) -> float:
        batches, dim = self.batches, self.settings.dim
        per_negative = dim * (2e-10 if self.settings.share_negatives else 4e-8) + 2e-8
        per_triple = dim * 5e-8 + batches.draws * per_negative
        if matrices := sum(weights.numel() for weights in self.scorer.parameters()):
            per_triple += dim * dim * 2e-10
        return batches.per_epoch * (6e-3 + matrices * 2e-8) + batches.chunks * batches.chunk_size * per_triple

    def _step(self, batch: Batch, done: int) -> None:
        rate, relation_rate, penalty = self._schedule(done, batch.weight.size)
        parts = batch.split(self.threads)
        found: list[_Gradients] = list(self._map(partial(self._gradients, penalty), parts))
        self._check(torch.stack([each.loss for each in found]).sum())
        node_rows, for_nodes = torch.cat([each.node_rows for each in found]), torch.cat([each.nodes for each in found])

        def descend_nodes(part: int) -> None:  # no row is in two parts
            own = (node_rows % len(parts) == part).nonzero().flatten()
            self.tables["nodes"].descend(node_rows[own], for_nodes.index_select(0, own), rate)

        list(self._map(descend_nodes, range(len(parts))))
        relation_rows = self._tensor(batch.relation).long().flatten()
        self.tables["relations"].descend(relation_rows, torch.cat([each.relations for each in found]), relation_rate)
        for name in found[0].weights:
            table, gradient = self.tables[name], torch.stack([each.weights[name] for each in found]).sum(0)
            rows = torch.arange(len(table.values), device=self.device)
            table.apply(table.move(rows, gradient.view_as(table.values), relation_rate))

    @torch.enable_grad()
    def _gradients(self, penalty: float, batch: Batch) -> _Gradients:
        tables, weights = self.tables, dict(self.scorer.named_parameters())
        ends = [self._tensor(end).long() for end in (batch.head, batch.tail, batch.false_heads, batch.false_tails)]
        node_rows = torch.cat([end.flatten() for end in ends])
        relation_rows, counts = self._tensor(batch.relation).long().flatten(), self._tensor(batch.weight)
        nodes, relations = tables["nodes"].take(node_rows), tables["relations"].take(relation_rows)
        loss = (self._losses(ends, nodes, relations[:, None, None]) * counts).sum()
        for_nodes, for_relations, *for_weights = torch.autograd.grad(loss, [nodes, relations, *weights.values()])
        if penalty:
            true_ends, gradient = slice(2 * counts.numel()), self.scorer.penalty_gradient
            for_nodes[true_ends].addcmul_(gradient(nodes[true_ends]), counts.view(-1, 1).repeat(2, 1), value=penalty)
            for_relations = for_relations.addcmul(gradient(relations), counts.sum(1), value=penalty)
        by_name = dict(zip(weights, for_weights, strict=True))
        return _Gradients(loss.detach(), node_rows, for_nodes, for_relations, by_name)

    def _losses(self, ends: list[Tensor], nodes: Tensor, r: Tensor) -> Tensor:
        """`nodes` holds the vectors of all the `ends`, one after another."""
        head, tail, false_heads, false_tails = ends
        pieces = nodes.split([end.numel() for end in ends])
        h, t, heads, tails = (piece.view(*end.shape, -1) for piece, end in zip(pieces, ends, strict=True))
        for_head, for_tail = self.scorer.contrasts(h, r, t, heads, tails)
        shared = (head == tail, self.nodes, self.settings, self.recipe.scale)
        head_loss = contrast_loss(for_head, false_heads == head, *shared)
        tail_loss = contrast_loss(for_tail, false_tails == tail, *shared)
        return head_loss + tail_loss
