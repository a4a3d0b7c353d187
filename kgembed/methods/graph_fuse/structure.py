"""Views of a node's place among the edges: its community, its own neighbours, its relations and its degree."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from kgembed.methods.graph_fuse.recipe import Recipe
from kgembed.numerics import svd
from kgembed.numerics.arrays import Array, Floats, unit_rows
from kgembed.numerics.edges import Edges
from kgembed.numerics.katz import rows_to_sum_one, rows_to_unit_length, scale_rows
from kgembed.numerics.noise import noise
from kgembed.numerics.simd import padded
from kgembed.numerics.spectrum import combine, in_lanes, leading_eigenvectors

_FEWEST_COLUMNS = 1 << 16
_WEAKEST_EIGENVALUE = 0.02  # as a share of the largest; in a tiny graph, the others still tell nodes apart


class Structure:
    """A graph's edges, without their direction and with large weights damped.

    Args:
        edges: The edges.
        seeds: The nodes' `key_seeds`.
        recipe: The constants.

    Attributes:
        links: The symmetric adjacency matrix.
        is_linked: Whether each node has an edge.
        has_types: Whether there are several relations.
    """

    def __init__(self, edges: Edges, seeds: Array, recipe: Recipe) -> None:
        size, self._seeds = len(seeds), seeds
        edges = edges.links()
        if len(edges):
            edges = replace(edges, weight=np.log2(1 + edges.weight / np.median(edges.weight), dtype=np.float32))
        self._edges, self._recipe = edges, recipe
        one_way = edges.matrix(size)
        self.links = sparse.csr_array(one_way.maximum(one_way.T))
        self._degrees = self.links.sum(axis=1)
        self.is_linked: Array = self._degrees > 0
        self.has_types = len(np.unique(edges.relation)) > 1
        self._steps = _normalised(self.links + sparse.eye_array(size), self._degrees + 1)

    def communities(self, dim: int) -> tuple[Floats, float]:
        """Return unit rows from the leading eigenvectors of the regularised adjacency matrix (Qin and Rohe 2013).

        With them comes the last eigenvalue as a share of the second. It is near 1 if the graph has many more
        communities than there are dimensions, so that the eigenvectors cannot tell them all apart.
        """
        matrix = _normalised(self.links, self._degrees + self._recipe.regularisation * self._degrees.mean())
        values, vectors = leading_eigenvectors(matrix, dim, self._recipe.products, self._seeds)
        # The first eigenvector says little but the degree, so it may not outweigh the second.
        floor = _WEAKEST_EIGENVALUE * values[0]
        strengths = np.clip(values, floor, max(values[:2].min(), floor))
        vectors *= strengths
        vectors = centred(unit_rows(vectors), self.is_linked)
        return self.smoothed(vectors), max(float(values[-1]), 0) / float(strengths[0])

    def surroundings(self, dim: int) -> Floats:
        """Return unit rows that are alike for nodes a few steps apart: random vectors, averaged along the edges."""
        current = noise(self._seeds, padded(dim), stream=2)
        following = in_lanes(current)
        for _ in range(self._recipe.surrounding_steps):
            combine(self._steps, current, current, (1, 0, 0), following)
            current, following = following, current
        return centred(unit_rows(current[:, :dim]), self.is_linked)

    def neighbourhoods(self, dim: int) -> Floats:
        """Return unit rows that are alike for nodes with the same neighbours by the same relations."""
        contexts = self._typed_contexts() if self.has_types else self.links
        shares, commonness = rows_to_sum_one(contexts), contexts.sum(axis=0) ** 0.75
        shares.data = np.log1p(shares.data * commonness.sum() / commonness[shares.indices], dtype=np.float32)
        return principal_rows(rows_to_unit_length(shares), dim, self._seeds, iterations=1)

    def relations(self, dim: int) -> Floats:
        """Return unit rows that are alike for nodes with the same mix of relations, each in the same direction."""
        nodes, kinds, _, weights = self._both_ways()
        counts = sparse.csr_array((weights, (nodes, kinds)), (len(self._degrees), kinds.max() + 1))
        counts.data = np.log1p(counts.data)
        shares = rows_to_unit_length(counts[:, np.argsort(-counts.sum(axis=0), kind="stable")[:dim]])
        return centred(shares.toarray(), self.is_linked)

    def log_degrees(self) -> Floats:
        """Return one column with each linked node's standardised logarithm of its degree."""
        logs = np.log1p(self._degrees)[:, None]
        linked = logs[self.is_linked]
        return np.asarray((logs - linked.mean()) / max(linked.std(), 0.1) * self.is_linked[:, None], np.float32)

    def smoothed(self, vectors: Floats) -> Floats:
        """Return unit rows that mix each vector with those around it, by personalised PageRank."""
        start = in_lanes(vectors)
        current, following = in_lanes(vectors), in_lanes(vectors)
        for _ in range(self._recipe.steps):
            combine(self._steps, current, start, (self._recipe.decay, 0, 1 - self._recipe.decay), following)
            current, following = following, current
        del start, following
        return unit_rows(current[:, : vectors.shape[1]])

    def _typed_contexts(self) -> sparse.csr_array:
        """A column for each of the commonest pairs of a neighbour and a kind of edge."""
        nodes, kinds, neighbours, weights = self._both_ways()
        size = len(self._degrees)
        pairs, _ = pd.factorize(kinds.astype(np.int64) * size + neighbours)
        by_pair = sparse.csr_array((weights, (nodes, pairs.astype(np.int32))), (size, pairs.max() + 1))
        commonest = np.argsort(-np.bincount(pairs), kind="stable")[: max(size, _FEWEST_COLUMNS)]
        return sparse.csr_array(by_pair[:, np.sort(commonest)])

    def _both_ways(self) -> tuple[Array, Array, Array, Array]:
        """Each edge as both of its ends see it: the node, the relation and direction, the neighbour, the weight."""
        edges = self._edges
        kinds = np.append(2 * edges.relation, 2 * edges.relation + 1)
        return np.append(edges.head, edges.tail), kinds, np.append(edges.tail, edges.head), np.tile(edges.weight, 2)


def _normalised(matrix: sparse.csr_array, degrees: Array) -> sparse.csr_array:
    """Each entry divided by the root of both ends' degrees."""
    scale = (degrees**-0.5).astype(np.float32)
    scaled = scale_rows(matrix, scale)
    scaled.data *= scale[scaled.indices]
    return scaled


def principal_rows(matrix: sparse.csr_array, dim: int, seeds: Array, iterations: int) -> Floats:
    """Return unit rows along a sparse matrix's principal directions. An empty row stays zero."""
    rows = np.flatnonzero(np.diff(matrix.indptr))
    result = np.zeros((matrix.shape[0], dim), np.float32)
    coordinates = svd.reduce([matrix[rows]], dim, 0, iterations=iterations, row_seeds=seeds[rows])
    result[rows] = centred(unit_rows(coordinates), np.ones(len(rows), bool))
    return result


def centred(vectors: Floats, is_present: Array) -> Floats:
    """Return the present rows as unit ones about their mean, and the others as zeros.

    A little of the mean stays, so that a node which is like all others keeps a direction.
    """
    vectors[~is_present] = 0
    vectors -= vectors.sum(axis=0, dtype=np.float64) / (is_present.sum() + 1)
    vectors[~is_present] = 0
    return unit_rows(vectors)
