"""The synset network that fuse walks on, and the profile that a walk leaves: where it spends its time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.methods.fuse.recipe import Recipe
from kgembed.methods.glosses import gloss_mentions, informativeness, likely_senses, sense_matrix
from kgembed.numerics import svd
from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.edges import Edges
from kgembed.numerics.katz import katz_rows, root_profile, rows_to_sum_one, scale_rows

# Threshold and entries of a walk's push. Landmarks are compared with each other, and need the finer one.
FINE = (1e-5, 2000)
COARSE = (6e-5, 800)
_TYPICAL_DEFINITION_WORDS = 6


@dataclass(frozen=True)
class Network:
    """Matrices here have a row or column for each word or each synset, with synsets counted from zero."""

    graph: Graph
    recipe: Recipe

    @cached_property
    def senses(self) -> sparse.csr_array:
        """Where a word's walk starts."""
        senses = self.graph.senses
        return sense_matrix(self.graph, (senses.count + 1.0) ** 0.7 / np.sqrt(senses.number))

    def commonness(self) -> Array:
        """How often the wordnet itself uses each word: in corpus tags, senses, definitions and examples."""
        own = self.graph.lexicon.tags.sum(axis=1) + self.senses.count_nonzero(axis=1)
        return np.asarray(own + sum(matrix.sum(axis=0) for matrix in gloss_mentions(self.graph)))

    @cached_property
    def steps(self) -> sparse.csr_array:
        recipe, likely = self.recipe, likely_senses(self.graph)
        defining, in_examples = gloss_mentions(self.graph)
        lengths = np.maximum(np.diff(defining.indptr), 1) / _TYPICAL_DEFINITION_WORDS
        words = recipe.definitions * scale_rows(defining, lengths**-0.5) + recipe.examples * in_examples
        glosses = sparse.csr_array(words * informativeness(defining) ** 2) @ likely
        other_senses = recipe.other_senses * rows_to_sum_one(self.senses.T > 0) @ likely
        links = sparse.csr_array(self._weighted_pointers() + glosses + recipe.backwards * glosses.T + other_senses)
        links.eliminate_zeros()
        return rows_to_sum_one(links)

    def pointers(self, *relations: str) -> sparse.csr_array:
        """A 1 for each two synsets that one of these relations joins."""
        edges, words = self._edges, self.graph.size
        links = edges.where(edges.of_type(relations)).matrix(len(self.graph.nodes))[words:, words:]
        return sparse.csr_array((links > 0).astype(np.float32))

    def profiles(self, starts: sparse.csr_array, precision: tuple[float, int]) -> Iterator[sparse.csr_array]:
        threshold, entries = precision
        return katz_rows(
            self.steps, starts, decay=self.recipe.decay, threshold=threshold, entries=entries, finish=root_profile
        )

    def carry(self, maps: list[Floats]) -> list[Floats]:
        """Every node's profile times each map. A word outside the wordnet gets zeros."""
        sense_counts = np.diff(self.senses.indptr)
        ambiguous, plain = np.flatnonzero(sense_counts > 1), np.flatnonzero(sense_counts == 1)
        synsets = self.senses.shape[1]
        starts = sparse.vstack([self.senses[ambiguous], sparse.eye_array(synsets)], format="csr")
        found = svd.project(self.profiles(starts, COARSE), np.hstack(maps))
        # A word with one sense has that synset's profile.
        source = np.zeros(len(self.graph.nodes), np.int64)
        source[ambiguous] = np.arange(len(ambiguous))
        source[plain] = len(ambiguous) + self.senses.indices[self.senses.indptr[plain]]
        source[self.graph.size :] = len(ambiguous) + np.arange(synsets)
        spaces = [part[source] for part in np.split(found, len(maps), axis=1)]
        for space in spaces:
            space[np.flatnonzero(sense_counts == 0)] = 0
        return spaces

    @cached_property
    def _edges(self) -> Edges:
        return self.graph.synset_edges()

    def _weighted_pointers(self) -> sparse.csr_array:
        weights = self.recipe.pointer_weights
        links = self.pointers(*(name for name in self._edges.relations if name not in weights))
        stated = self.pointers(*self._edges.relations)
        for name, weight in weights.items():
            links = links.maximum(weight * self.pointers(name))
        # A pointer that the source states one way only, such as a pertainym, can be walked back as well.
        return sparse.csr_array(links + links.T - links.T * stated)
