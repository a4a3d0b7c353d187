"""The commonest words, which fix the space that all others are placed in.

Their profiles are few enough to compare all with all. Vectors that keep those similarities come from an
eigendecomposition, and a ridge regression from profile to vector extends them to every word and synset.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from kgembed.arrays import Array, Floats, Ints, unit_rows
from kgembed.methods import svd
from kgembed.methods.fuse.network import FINE, Network
from kgembed.methods.fuse.recipe import Recipe
from kgembed.progress import progress


@dataclass(frozen=True)
class Landmarks:
    words: Ints
    profiles: sparse.csr_array
    similarities: Floats
    recipe: Recipe

    @classmethod
    def choose(cls, network: Network, preferred: Array) -> "Landmarks":
        in_wordnet = np.flatnonzero(np.diff(network.senses.indptr))
        ranked = np.lexsort((-network.commonness()[in_wordnet], ~preferred[in_wordnet]))
        words = in_wordnet[ranked[: network.recipe.landmarks]]
        profiles = sparse.vstack(list(network.profiles(network.senses[words], FINE)), format="csr")
        with progress(f"Comparing the {len(words):,} commonest words"):
            return cls(words, profiles, svd.gram(profiles), network.recipe)

    def coordinates(self, dim: int, seed: int) -> Floats:
        # The root spends the few dimensions on the many weak similarities, and not on the few strong ones.
        kernel = self.similarities ** np.float32(self.recipe.kernel_power)
        return unit_rows(svd.factor_symmetric(svd.double_centred(kernel) if len(kernel) > 2 else kernel, dim, seed))

    def map_to(self, targets: Floats) -> Floats:
        """The matrix that takes a landmark's profile close to its target. Zero targets are left out."""
        known = np.flatnonzero(targets.any(axis=1))
        weights = np.zeros_like(targets)
        if len(known):
            system = self.similarities[np.ix_(known, known)]
            system[np.diag_indices(len(known))] += self.recipe.ridge
            factor = linalg.cho_factor(system.T, overwrite_a=True, check_finite=False)
            weights[known] = linalg.cho_solve(factor, targets[known], check_finite=False)
        return svd.transposed_product([self.profiles], weights)
