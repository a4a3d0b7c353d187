"""Retrieval models, applied to words: an entry's bag of contexts is both a query and a document.

Each model gives weights for both roles, such that a query's row times a document's row is the pair's score.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from kgembed.methods.thesaurus.settings import Settings
from kgembed.numerics.arrays import Array

Weights = tuple[csr_array, csr_array]


class Bags:
    """The statistics of a count matrix. All but `lengths` have one value for each of its filled cells."""

    def __init__(self, counts: csr_array) -> None:
        self.counts = counts
        self.size: int = counts.shape[0]
        self.tf: Array = counts.data.astype(np.float64)
        self.lengths: Array = counts.sum(axis=1, dtype=np.float64)
        self.length: Array = self.for_cells(self.lengths)
        self.df: Array = np.bincount(counts.indices)[counts.indices]
        self.probability: Array = (np.bincount(counts.indices, self.tf) / self.tf.sum())[counts.indices]

    def for_cells(self, by_row: Array) -> Array:
        return np.repeat(by_row, np.diff(self.counts.indptr))

    def matrix(self, cells: Array) -> csr_array:
        return csr_array((cells.astype(np.float32), self.counts.indices, self.counts.indptr), self.counts.shape)

    def cosine(self, cells: Array) -> Weights:
        norms = np.sqrt(self.matrix(cells**2).sum(axis=1))
        unit = self.matrix(cells / self.for_cells(np.maximum(norms, 1e-30)))
        return unit, unit


def tfidf(bags: Bags, _: Settings) -> Weights:
    """The cosine of tf * log(N / df)."""
    return bags.cosine(bags.tf * np.log(bags.size / bags.df))


def adjusted_tfidf(bags: Bags, _: Settings) -> Weights:
    """The cosine of log(1 + tf) * log(N / df)^2, which favours rare contexts as adjusted Okapi does."""
    return bags.cosine(np.log1p(bags.tf) * np.log(bags.size / bags.df) ** 2)


def okapi(bags: Bags, settings: Settings) -> Weights:
    """BM25 (Robertson et al. 1998), with its IDF clipped at 0."""
    return _okapi(bags, settings, b=0.75, idf_power=1)


def adjusted_okapi(bags: Bags, settings: Settings) -> Weights:
    """BM25 with the IDF squared and full length normalisation."""
    return _okapi(bags, settings, b=1.0, idf_power=2)


def _okapi(bags: Bags, settings: Settings, *, b: float, idf_power: int) -> Weights:
    k1, k3, tf = settings.k1, settings.k3, bags.tf
    b = b if settings.b is None else settings.b
    idf = np.maximum(np.log((bags.size - bags.df + 0.5) / (bags.df + 0.5)), 0)
    document = tf * (k1 + 1) / (tf + k1 * (1 - b + b * bags.length / bags.lengths.mean()))
    return bags.matrix(tf * (k3 + 1) / (k3 + tf) * idf**idf_power), bags.matrix(document)


def dirichlet(bags: Bags, settings: Settings) -> Weights:
    """log((tf + mu * p) / (length + mu) / p) over shared contexts, clipped at 0 as in Lucene.

    Counting the contexts that are not shared would make the rarest entries everyone's neighbours.
    """
    smoothed = (bags.tf + settings.mu * bags.probability) / (bags.length + settings.mu)
    return bags.counts, bags.matrix(np.maximum(np.log(smoothed / bags.probability), 0))


def hiemstra(bags: Bags, settings: Settings) -> Weights:
    """The query's log-likelihood under (1 - lambda) * tf / length + lambda * p, less a constant of the query."""
    odds = (1 - settings.smoothing) / settings.smoothing
    return bags.counts, bags.matrix(np.log1p(odds * bags.tf / (bags.length * bags.probability)))


def mutual_information(bags: Bags, _: Settings) -> Weights:
    """The cosine of positive pointwise mutual information (Ferret 2013)."""
    return bags.cosine(np.maximum(np.log(bags.tf / (bags.length * bags.probability)), 0))


WEIGHTINGS: dict[str, Callable[[Bags, Settings], Weights]] = {
    "tfidf": tfidf,
    "adjusted-tfidf": adjusted_tfidf,
    "okapi": okapi,
    "adjusted-okapi": adjusted_okapi,
    "dirichlet": dirichlet,
    "hiemstra": hiemstra,
    "base": mutual_information,
    "rerank": mutual_information,
    "synt": mutual_information,
}
