"""Semantic Matching Energy in the form that the trainer takes."""

import torch
from torch import Tensor

from kgembed.methods.neural.pykeen_sme import SMEInteraction, initial_relations
from kgembed.methods.neural.scorers import Contrast, Scorer, dot


class SMEScorer(Scorer):
    """An interaction with weights of its own. The arguments are those of `SMEInteraction`."""

    def __init__(self, dim: int, relation_dim: int | None, *, bilinear: bool) -> None:
        super().__init__(dim)
        self.interaction = SMEInteraction(dim, relation_dim, bilinear=bilinear)
        self.relation_width = self.interaction.relation_dim

    def initial_relations(self, noise: Tensor) -> Tensor:
        return initial_relations(noise)

    def forward(self, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
        scores: Tensor = self.interaction(h, r, t)
        return scores

    def query(self, known: Tensor, r: Tensor, wanted: str) -> Tensor:
        """The score is affine in the candidate, so the query is its gradient. Training does not use this."""
        with torch.enable_grad():
            origin = torch.zeros_like(known, requires_grad=True)
            scores = self(known, r, origin) if wanted == "tail" else self(origin, r, known)
            return torch.autograd.grad(scores.sum(), origin)[0]

    def contrasts(self, h: Tensor, r: Tensor, t: Tensor, heads: Tensor, tails: Tensor) -> tuple[Contrast, Contrast]:
        """Each side is computed once and serves both ends, for half the work of two queries."""
        sme = self.interaction
        left, right = sme.left(h, r), sme.right(t, r)
        true = dot(left, right)
        return Contrast(true, dot(right, sme.left(heads, r))), Contrast(true, dot(left, sme.right(tails, r)))
