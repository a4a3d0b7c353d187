"""Semantic Matching Energy (Bordes, Glorot, Weston and Bengio, 2014) as a PyKEEN interaction and model."""

from collections.abc import Mapping
from typing import Any, ClassVar

import torch
from pykeen.models import ERModel
from pykeen.nn.modules import Interaction
from torch import Tensor, nn

from kgembed.methods.neural.scorers import dot

# The tensor has dim x dim numbers for each dimension of a relation, and every step updates them all.
_BILINEAR_RELATION_DIM = 8


class LinearSide(nn.Module):
    """g(e, r) = e W1 + r W2 + b"""

    def __init__(self, dim: int, relation_dim: int) -> None:
        super().__init__()
        self.entity_weight = nn.Parameter(torch.empty(dim, dim))
        self.relation_weight = nn.Parameter(torch.empty(relation_dim, dim))
        self.bias = nn.Parameter(torch.empty(dim))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Start as g(e, r) = e, so that linked nodes are drawn together from the first step."""
        nn.init.eye_(self.entity_weight)
        nn.init.zeros_(self.relation_weight)
        nn.init.zeros_(self.bias)

    def forward(self, e: Tensor, r: Tensor) -> Tensor:
        return e @ self.entity_weight + (r @ self.relation_weight + self.bias)


class BilinearSide(nn.Module):
    """g(e, r) = e (W x r) + b, where W x r is the three-way tensor contracted with r: a matrix."""

    def __init__(self, dim: int, relation_dim: int) -> None:
        super().__init__()
        self.tensor = nn.Parameter(torch.empty(relation_dim, dim, dim))
        self.bias = nn.Parameter(torch.empty(dim))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """Start as g(e, r) = e for the unit vector r whose entries are all equal."""
        relation_dim, dim, _ = self.tensor.shape
        with torch.no_grad():
            self.tensor.copy_(torch.eye(dim) / relation_dim**0.5)
        nn.init.zeros_(self.bias)

    def forward(self, e: Tensor, r: Tensor) -> Tensor:
        return torch.einsum("...i,...ij->...j", e, torch.tensordot(r, self.tensor, dims=1)) + self.bias


class SMEInteraction(Interaction):  # type: ignore[misc]
    """score(h, r, t) = g_left(h, r) . g_right(t, r), the negative of the paper's energy.

    `h` and `t` have the shape (..., dim) and `r` (..., relation_dim). The leading axes broadcast.

    Args:
        dim: The length of an entity's vector.
        relation_dim: The length of a relation's. By default it is `dim`, or at most 8 in the bilinear form.
        bilinear: Whether a relation gives each side a matrix, in place of an offset.
    """

    relation_shape = ("e",)

    def __init__(self, dim: int, relation_dim: int | None = None, *, bilinear: bool = False) -> None:
        super().__init__()
        self.relation_dim = relation_dim or (min(dim, _BILINEAR_RELATION_DIM) if bilinear else dim)
        side = BilinearSide if bilinear else LinearSide
        self.left, self.right = side(dim, self.relation_dim), side(dim, self.relation_dim)

    def forward(self, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
        """Return the score of each head, relation and tail."""
        return dot(self.left(h, r), self.right(t, r))


def initial_relations(noise: Tensor) -> Tensor:
    """Return unit vectors that differ, all near the one for which a bilinear side starts as the identity."""
    return nn.functional.normalize(1 + noise, dim=-1)


class SME(ERModel):  # type: ignore[misc]
    """SME for `pykeen.pipeline.pipeline(model=SME, model_kwargs={"bilinear": True})`, with entities of length 1.

    Args:
        embedding_dim: The length of an entity's vector.
        relation_dim: The length of a relation's, as in `SMEInteraction`.
        bilinear: Whether a relation gives each side a matrix, in place of an offset.
        **kwargs: The arguments of PyKEEN's `ERModel`.
    """

    hpo_default: ClassVar[Mapping[str, Any]] = {"embedding_dim": {"type": int, "low": 16, "high": 256, "q": 16}}

    def __init__(
        self, *, embedding_dim: int = 50, relation_dim: int | None = None, bilinear: bool = False, **kwargs: Any
    ) -> None:
        interaction = SMEInteraction(embedding_dim, relation_dim, bilinear=bilinear)
        super().__init__(
            interaction=interaction,
            entity_representations_kwargs={"shape": embedding_dim, "constrainer": "normalize"},
            relation_representations_kwargs={
                "shape": interaction.relation_dim,
                "initializer": lambda empty: initial_relations(torch.randn_like(empty)),
            },
            **kwargs,
        )
