"""Interactions over real vectors, which score many candidates at once by a matrix product.

Each score is a dot product with a query vector, or a distance to one. The scores equal those of PyKEEN's interactions
of the same names, which take seconds to import and score candidates one by one.
"""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn


def dot(first: Tensor, second: Tensor) -> Tensor:
    """Return dot products along the last axis. Where both operands broadcast, this is a matrix product."""
    if np.broadcast_shapes(first.shape, second.shape) in (first.shape, second.shape):
        return (first * second).sum(-1)
    return torch.einsum("...d,...d->...", first, second)


class Contrast(NamedTuple):
    """The scores of true triples with one end in question, of the negatives, and of the other end in its place."""

    true: Tensor
    false: Tensor
    loop: Tensor | None = None


class Scorer(nn.Module):
    """An interaction of vectors with `dim` real numbers. All arguments broadcast, as in PyKEEN."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.dim = self.relation_width = dim

    def initial_relations(self, noise: Tensor) -> Tensor:
        """Return the relations' first vectors, made from standard normal noise."""
        return noise / math.sqrt(self.dim)

    def query(self, known: Tensor, r: Tensor, wanted: str) -> Tensor:
        """Return the vector that `compare` holds against candidates for the `wanted` end, head or tail."""
        return self.product(known, r if wanted == "tail" else self.inverse(r))

    def product(self, nodes: Tensor, r: Tensor) -> Tensor:
        """Return the nodes' vectors as the relation moves them."""
        raise NotImplementedError

    def inverse(self, r: Tensor) -> Tensor:
        """Return the relation that gives each triple's score with its head and tail swapped."""
        raise NotImplementedError

    def compare(self, queries: Tensor, candidates: Tensor) -> Tensor:
        """Return the candidates' scores, up to a constant for each query."""
        return dot(queries, candidates)

    def forward(self, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
        """Return the score of each head, relation and tail."""
        return self.compare(self.query(h, r, "tail"), t)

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
    """DistMult (Yang et al. 2015), `sum(h * r * t)`. Subclasses change the product, and stay linear in all three."""

    def product(self, nodes: Tensor, r: Tensor) -> Tensor:
        return nodes * r

    def inverse(self, r: Tensor) -> Tensor:
        return r

    def relation_query(self, h: Tensor, t: Tensor) -> Tensor:
        """Return the vector whose dot product with a relation's is the score of these two ends."""
        return self.product(self.inverse(h), t)

    def initial_relations(self, noise: Tensor) -> Tensor:
        """Random signs. All ones would make every node its own best answer, which takes long to unlearn."""
        return noise.sign()


class ComplexScorer(ProductScorer):
    """ComplEx (Trouillon et al. 2016). Each pair of numbers is a complex one. At an odd length, the last is real."""

    def product(self, nodes: Tensor, r: Tensor) -> Tensor:
        return self._real(self._complex(nodes) * self._complex(r))

    def inverse(self, r: Tensor) -> Tensor:
        return r * (1 - 2 * self._is_imaginary(r))

    def initial_relations(self, noise: Tensor) -> Tensor:
        return noise.sign() * (1 - self._is_imaginary(noise))

    def moduli(self, vectors: Tensor) -> Tensor:
        # Multiplying by 1 + i copies each squared modulus to both parts. A complex `abs` is several times slower.
        numbers = self._complex(vectors)
        return self._real(numbers * numbers.conj() * (1 + 1j)).abs_().sqrt_()

    def _is_imaginary(self, like: Tensor) -> Tensor:
        return torch.arange(self.dim, device=like.device, dtype=like.dtype) % 2

    def _complex(self, vectors: Tensor) -> Tensor:
        even = nn.functional.pad(vectors, (0, 1)) if self.dim % 2 else vectors
        return torch.view_as_complex(even.contiguous().unflatten(-1, (-1, 2)))

    def _real(self, numbers: Tensor) -> Tensor:
        vectors = torch.view_as_real(numbers).flatten(-2)
        return vectors[..., :-1] if self.dim % 2 else vectors


class HolographicScorer(ProductScorer):
    """HolE (Nickel et al. 2016), whose product is the circular convolution."""

    def product(self, nodes: Tensor, r: Tensor) -> Tensor:
        convolution: Tensor = torch.fft.irfft(torch.fft.rfft(nodes) * torch.fft.rfft(r), n=self.dim)
        return convolution

    def inverse(self, r: Tensor) -> Tensor:
        return r.flip(-1).roll(1, -1)

    def initial_relations(self, noise: Tensor) -> Tensor:
        return noise / math.sqrt(self.dim)


class DistanceScorer(Scorer):
    """An interaction that is the negative Euclidean distance from a candidate to a point."""

    def inverse(self, r: Tensor) -> Tensor:
        return -r

    def compare(self, queries: Tensor, candidates: Tensor) -> Tensor:
        squares = queries.square().sum(-1) + candidates.square().sum(-1) - 2 * dot(queries, candidates)
        return -squares.clamp_min(1e-12).sqrt()


class TranslationScorer(DistanceScorer):
    """TransE (Bordes et al. 2013), whose score is `-|h + r - t|`."""

    def product(self, nodes: Tensor, r: Tensor) -> Tensor:
        return nodes + r

    def contrasts(self, h: Tensor, r: Tensor, t: Tensor, heads: Tensor, tails: Tensor) -> tuple[Contrast, Contrast]:
        """Without loops: under a symmetric relation, no translation can put a node's partner ahead of the node."""
        for_head, for_tail = super().contrasts(h, r, t, heads, tails)
        return for_head._replace(loop=None), for_tail._replace(loop=None)


class RotationScorer(DistanceScorer):
    """RotatE (Sun et al. 2019), whose score is `-|h * r - t|`. A relation is an angle for each complex number."""

    def __init__(self, dim: int) -> None:
        super().__init__(dim)
        self.relation_width = (dim + 1) // 2
        self._numbers = ComplexScorer(dim)

    def initial_relations(self, noise: Tensor) -> Tensor:
        return 2 * noise

    def product(self, nodes: Tensor, r: Tensor) -> Tensor:
        angles = nn.functional.pad(r[..., :-1], (0, 1)) if self.dim % 2 else r  # a real number cannot turn
        turns = torch.stack([angles.cos(), angles.sin()], -1).flatten(-2)[..., : self.dim]
        return self._numbers.product(nodes, turns)

    def moduli(self, vectors: Tensor) -> Tensor:
        is_angles = vectors.shape[-1] != self.dim
        return torch.zeros_like(vectors) if is_angles else self._numbers.moduli(vectors)


_SCORERS: dict[str, type[Scorer]] = {
    "complex": ComplexScorer,
    "distmult": ProductScorer,
    "hole": HolographicScorer,
    "rotate": RotationScorer,
    "transe": TranslationScorer,
}


def scorer_for(settings: Mapping[str, Any]) -> Scorer:
    """Return an untrained scorer for the settings of an `sme` or a `kge` model."""
    if "interaction" in settings:
        return _SCORERS[settings["interaction"]](settings["dim"])
    from kgembed.methods.neural.sme_scorer import SMEScorer  # it imports PyKEEN

    return SMEScorer(settings["dim"], settings["relation_dim"], bilinear=settings["bilinear"])
