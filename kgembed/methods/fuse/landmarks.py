"""The commonest words, which fix the space that all others are placed in.

Their profiles are few enough to compare all with all. Vectors that keep those similarities come from an
eigendecomposition and a few gradient steps; a ridge regression from profile to vector extends them to
every word and synset.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from kgembed.methods.fuse.network import FINE, Network
from kgembed.methods.fuse.recipe import Recipe
from kgembed.methods.fuse.similarities import all_dot_products
from kgembed.methods.sense_counts import is_translation
from kgembed.methods.uses import wordnet_commonness
from kgembed.numerics import svd
from kgembed.numerics.arrays import Array, Floats, Ints, unit_rows
from kgembed.support.progress import progress

_STRONG = 0.1  # pairs above this similarity all weigh the same
_FIRST_STEP = 0.25
_BLOCK_ROWS = 500


@dataclass(frozen=True)
class Landmarks:
    """The landmark words' rows, their profiles, and the dot products of all pairs of those profiles."""

    words: Ints
    profiles: sparse.csr_array
    similarities: Floats
    recipe: Recipe

    @classmethod
    def choose(cls, network: Network, preferred: Array) -> Landmarks:
        """Return the commonest words of the wordnet, with those that the mask `preferred` marks first."""
        in_wordnet = np.flatnonzero((np.diff(network.senses.indptr) > 0) & ~is_translation(network.graph))
        ranked = np.lexsort((-wordnet_commonness(network.graph)[in_wordnet], ~preferred[in_wordnet]))
        words = in_wordnet[ranked[: network.recipe.landmarks]]
        profiles = sparse.vstack(list(network.profiles(network.senses[words], FINE)), format="csr")
        with progress(f"Comparing the {len(words):,} commonest words"):
            return cls(words, profiles, all_dot_products(profiles), network.recipe)

    def coordinates(self, dim: int, seed: int) -> Floats:
        """Return unit vectors whose cosines follow the logarithm of the similarities.

        The logarithm spends the few dimensions on the many weak similarities, not on the few strong ones.
        """
        targets = np.log1p(self.similarities / np.float32(self.recipe.weak_similarity))
        if len(targets) > 2:
            targets -= targets.mean()
        targets /= max(targets.max(), 1e-9)
        vectors = unit_rows(svd.factor_symmetric(targets, dim, seed))
        if len(targets) <= dim:
            return vectors
        # An eigendecomposition weighs all pairs alike, though nearly all are of unrelated words.
        weights = (np.minimum(self.similarities, np.float32(_STRONG)) + np.float32(_STRONG / 20)) ** np.float32(1.5)
        return _refined(vectors, targets, weights, self.recipe.refinements)

    def map_to(self, targets: Floats) -> Floats:
        """Return the matrix that takes a landmark's profile close to its target. Zero targets are left out.

        This is ridge regression in its dual form: `X.T @ inverse(X @ X.T + ridge * I) @ targets` for the profiles X.
        """
        known = np.flatnonzero(targets.any(axis=1))
        weights = np.zeros_like(targets)
        if len(known):
            system = self.similarities[np.ix_(known, known)]
            system[np.diag_indices(len(known))] += self.recipe.ridge
            factor = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
            weights[known] = linalg.cho_solve(factor, targets[known], check_finite=False)
        return svd.transposed_product([self.profiles], weights)


def _refined(vectors: Floats, targets: Floats, weights: Floats, steps: int) -> Floats:
    """Weighted least squares between cosines and targets, by Adam with one scale for each vector."""
    momentum, scale = np.zeros_like(vectors), np.zeros((len(vectors), 1), np.float32)
    gradient = np.empty_like(vectors)
    with progress("Fitting vectors to their similarities", steps) as advance:
        for step in range(steps):
            for first in range(0, len(vectors), _BLOCK_ROWS):
                # The errors are symmetric, so those left of the diagonal serve twice.
                block, so_far = slice(first, first + _BLOCK_ROWS), slice(first + _BLOCK_ROWS)
                errors = vectors[block] @ vectors[so_far].T
                errors -= targets[block, so_far]
                errors *= weights[block, so_far]
                gradient[block] = errors @ vectors[so_far]
                gradient[:first] += errors[:, :first].T @ vectors[block]
            gradient -= np.sum(gradient * vectors, axis=1, keepdims=True) * vectors  # stay on the sphere
            momentum += 0.3 * (gradient - momentum)
            scale += 0.2 * (np.sum(gradient**2, axis=1, keepdims=True) - scale)
            vectors = unit_rows(vectors - _FIRST_STEP * (1 - step / steps) * momentum / (np.sqrt(scale) + 1e-12))
            advance(1)
    return vectors
