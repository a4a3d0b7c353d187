"""PyKEEN interactions over real vectors, scoring many candidates at once by a matrix product.

No score is written out again here. Each of these interactions is either affine in a candidate c, as q . c plus a
constant, or the distance -|q - c|. So the query q is the gradient of the interaction itself at c = 0.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from pykeen.nn import modules
from torch import Tensor, nn

from kgembed.methods.neural.pykeen_sme import SMEInteraction, dot, initial_relations


class Contrast(NamedTuple):
    """The scores of true triples with one end in question, of the negatives, and of the other end in its place."""

    true: Tensor
    false: Tensor
    loop: Tensor | None = None


class Scorer(nn.Module):
    """An interaction that is affine in the head and in the tail. All arguments broadcast, as in PyKEEN."""

    def __init__(self, interaction: nn.Module, dim: int) -> None:
        super().__init__()
        self.interaction, self.dim = interaction, dim
        self.relation_width = dim

    def initial_relations(self, noise: Tensor) -> Tensor:
        """Return the relations' first vectors, made from standard normal noise."""
        return noise / math.sqrt(self.dim)

    def entity(self, vectors: Tensor) -> Tensor:
        """Return real vectors in the form that the interaction takes."""
        return vectors

    def relation(self, vectors: Tensor) -> Tensor:
        """Return the relations' real vectors in the form that the interaction takes."""
        return self.entity(vectors)

    def forward(self, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
        """Return the interaction's score for each head, relation and tail."""
        scores: Tensor = self.interaction(self.entity(h), self.relation(r), self.entity(t))
        return scores

    def query(self, known: Tensor, r: Tensor, wanted: str) -> Tensor:
        """Return the vector that `compare` holds against candidates for the `wanted` end, head or tail."""
        training = torch.is_grad_enabled()
        with torch.enable_grad():
            origin = torch.zeros_like(known, requires_grad=True)
            scores = self(known, r, origin) if wanted == "tail" else self(origin, r, known)
            return torch.autograd.grad(self.potential(scores).sum(), origin, create_graph=training)[0]

    def potential(self, scores: Tensor) -> Tensor:
        """Return the function of the score whose gradient at the origin is the query."""
        return scores

    def compare(self, queries: Tensor, candidates: Tensor) -> Tensor:
        """Return the candidates' scores, up to a constant for each query."""
        return dot(queries, candidates)

    def contrasts(self, h: Tensor, r: Tensor, t: Tensor, heads: Tensor, tails: Tensor) -> tuple[Contrast, Contrast]:
        """Return the scores of the triples against false `heads`, and against false `tails`."""
        for_head, for_tail = self.query(t, r, "head"), self.query(h, r, "tail")
        return (
            Contrast(*(self.compare(for_head, candidates) for candidates in (h, heads, t))),
            Contrast(*(self.compare(for_tail, candidates) for candidates in (t, tails, h))),
        )

    @torch.no_grad()
    def penalty_gradient(self, vectors: Tensor) -> Tensor:
        """Return the gradient of N3 (Lacroix, Usunier and Obozinski, 2018), the sum of the cubed moduli."""
        return self.moduli(vectors).mul_(vectors).mul_(3)

    def moduli(self, vectors: Tensor) -> Tensor:
        """Return, for each real number, the modulus of the number that it is, or is part of."""
        return vectors.abs()


class ProductScorer(Scorer):
    """A query is the known end times a factor for each number, so only the factors need differentiating."""

    def query(self, known: Tensor, r: Tensor, wanted: str) -> Tensor:
        factors = super().query(self.one(r).expand(*r.shape[:-1], -1), r, wanted)
        return self.real(self.entity(known) * self.entity(factors))

    def one(self, like: Tensor) -> Tensor:
        """Return the vector that leaves another unchanged in a product."""
        return like.new_ones(self.dim)

    def real(self, entities: Tensor) -> Tensor:
        """Return the inverse of `entity`."""
        return entities

    def initial_relations(self, noise: Tensor) -> Tensor:
        """Random signs. All ones would make every node its own best answer, which takes long to unlearn."""
        return self.one(noise).copysign(noise)


class ComplexScorer(ProductScorer):
    """Each pair of numbers is a complex one. At an odd length, the last is real."""

    def entity(self, vectors: Tensor) -> Tensor:
        even = nn.functional.pad(vectors, (0, 1)) if self.dim % 2 else vectors
        return torch.view_as_complex(even.contiguous().unflatten(-1, (-1, 2)))

    def real(self, entities: Tensor) -> Tensor:
        vectors = torch.view_as_real(entities).flatten(-2)
        return vectors[..., :-1] if self.dim % 2 else vectors

    def one(self, like: Tensor) -> Tensor:
        return 1 - torch.arange(self.dim).to(like) % 2

    def moduli(self, vectors: Tensor) -> Tensor:
        # Multiplying by 1 + i copies each squared modulus to both parts. A complex `abs` is several times slower.
        numbers = self.entity(vectors)
        return self.real(numbers * numbers.conj() * (1 + 1j)).sqrt_()


class DistanceScorer(Scorer):
    """An interaction that is the negative Euclidean distance from a candidate to a point."""

    def potential(self, scores: Tensor) -> Tensor:
        return -scores.square() / 2

    def compare(self, queries: Tensor, candidates: Tensor) -> Tensor:
        squares = queries.square().sum(-1) + candidates.square().sum(-1) - 2 * dot(queries, candidates)
        return -squares.clamp_min(1e-12).sqrt()


class TranslationScorer(DistanceScorer):
    """TransE (Bordes et al. 2013), whose score is `-|h + r - t|`."""

    def contrasts(self, h: Tensor, r: Tensor, t: Tensor, heads: Tensor, tails: Tensor) -> tuple[Contrast, Contrast]:
        """Without loops: under a symmetric relation, no translation can put a node's partner ahead of the node."""
        for_head, for_tail = super().contrasts(h, r, t, heads, tails)
        return for_head._replace(loop=None), for_tail._replace(loop=None)


class RotationScorer(DistanceScorer, ComplexScorer):
    """A relation is an angle for each complex number."""

    def __init__(self, interaction: nn.Module, dim: int) -> None:
        super().__init__(interaction, dim)
        self.relation_width = (dim + 1) // 2

    def initial_relations(self, noise: Tensor) -> Tensor:
        return 2 * noise

    def relation(self, vectors: Tensor) -> Tensor:
        angles = nn.functional.pad(vectors[..., :-1], (0, 1)) if self.dim % 2 else vectors  # a real cannot turn
        return torch.polar(torch.ones_like(angles), angles)


class SMEScorer(Scorer):
    """Semantic Matching Energy, whose interaction has weights of its own."""

    def __init__(self, interaction: SMEInteraction, dim: int) -> None:
        super().__init__(interaction, dim)
        self.relation_width = interaction.relation_dim

    def initial_relations(self, noise: Tensor) -> Tensor:
        return initial_relations(noise)

    def contrasts(self, h: Tensor, r: Tensor, t: Tensor, heads: Tensor, tails: Tensor) -> tuple[Contrast, Contrast]:
        """Each side is computed once and serves both ends, for half the work of two queries."""
        sme: Any = self.interaction
        left, right = sme.left(h, r), sme.right(t, r)
        true = dot(left, right)
        return Contrast(true, dot(right, sme.left(heads, r))), Contrast(true, dot(left, sme.right(tails, r)))


_INTERACTIONS: dict[str, tuple[type[Scorer], nn.Module]] = {
    "complex": (ComplexScorer, modules.ComplExInteraction()),
    "distmult": (ProductScorer, modules.DistMultInteraction()),
    "hole": (Scorer, modules.HolEInteraction()),
    "rotate": (RotationScorer, modules.RotatEInteraction()),
    "transe": (TranslationScorer, modules.TransEInteraction(p=2)),
}


def scorer_for(settings: Mapping[str, Any]) -> Scorer:
    """Return an untrained scorer for the settings of an `sme` or a `kge` model."""
    dim = settings["dim"]
    if "interaction" not in settings:
        return SMEScorer(SMEInteraction(dim, settings["relation_dim"], bilinear=settings["bilinear"]), dim)
    scorer, interaction = _INTERACTIONS[settings["interaction"]]
    return scorer(interaction, dim)
