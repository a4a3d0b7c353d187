"""Retrieval models, applied to words: an entry's bag of contexts is both a query and a document.

Each model gives weights for both roles, such that a query's row times a document's row is the pair's score.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from kgembed.methods.thesaurus.settings import Settings
from kgembed.numerics.arrays import Array

Weights = tuple[csr_array, csr_array]


class ContextCounts:
    """A matrix of entries by contexts, with the statistics that retrieval models take from it.

    Attributes:
        size: The number of entries, N.
        lengths: Each entry's count of contexts.
        tf: For each filled cell, its count.
        length: For each filled cell, the length of its entry.
        df: For each filled cell, the number of entries that have its context.
        probability: For each filled cell, its context's share of all counts.
    """

    def __init__(self, counts: csr_array) -> None:
        self._counts = counts
        self.size: int = counts.shape[0]
        self.tf: Array = counts.data.astype(np.float64)
        self.lengths: Array = counts.sum(axis=1, dtype=np.float64)
        self.length: Array = self.for_cells(self.lengths)
        self.df: Array = np.bincount(counts.indices)[counts.indices]
        self.probability: Array = (np.bincount(counts.indices, self.tf) / self.tf.sum())[counts.indices]

    def for_cells(self, by_row: Array) -> Array:
        """Return each entry's value once for each of its filled cells."""
        return np.repeat(by_row, np.diff(self._counts.indptr))

    def matrix(self, cells: Array) -> csr_array:
        """Return the matrix that has these values in its filled cells."""
        return csr_array((cells.astype(np.float32), self._counts.indices, self._counts.indptr), self._counts.shape)

    def cosine(self, cells: Array) -> Weights:
        """Return the weights whose products are the cosines between rows of these values."""
        norms = np.sqrt(self.matrix(cells**2).sum(axis=1))
        unit = self.matrix(cells / self.for_cells(np.maximum(norms, 1e-30)))
        return unit, unit


def tfidf(counts: ContextCounts, _: Settings) -> Weights:
    """Return weights for the cosine of tf * log(N / df)."""
    return counts.cosine(counts.tf * np.log(counts.size / counts.df))


def adjusted_tfidf(counts: ContextCounts, _: Settings) -> Weights:
    """Return weights for the cosine of log(1 + tf) * log(N / df)^2, which favours rare contexts."""
    return counts.cosine(np.log1p(counts.tf) * np.log(counts.size / counts.df) ** 2)


def okapi(counts: ContextCounts, settings: Settings) -> Weights:
    """Return weights for BM25 (Robertson et al. 1998).

    A shared context adds qtf (k3 + 1) / (k3 + qtf) * tf (k1 + 1) / (tf + k1 (1 - b + b length / mean length)) * idf,
    where qtf is its count in the query, and idf = max(0, log((N - df + 0.5) / (df + 0.5))).
    """
    return _okapi(counts, settings, b=0.75, idf_power=1)


def adjusted_okapi(counts: ContextCounts, settings: Settings) -> Weights:
    """Return weights for BM25 with the IDF squared and full length normalisation."""
    return _okapi(counts, settings, b=1.0, idf_power=2)


def _okapi(counts: ContextCounts, settings: Settings, *, b: float, idf_power: int) -> Weights:
    k1, k3, tf = settings.k1, settings.k3, counts.tf
    b = b if settings.b is None else settings.b
    idf = np.maximum(np.log((counts.size - counts.df + 0.5) / (counts.df + 0.5)), 0)
    document = tf * (k1 + 1) / (tf + k1 * (1 - b + b * counts.length / counts.lengths.mean()))
    return counts.matrix(tf * (k3 + 1) / (k3 + tf) * idf**idf_power), counts.matrix(document)


def dirichlet(counts: ContextCounts, settings: Settings) -> Weights:
    """Return weights for log((tf + mu * p) / (length + mu) / p) over shared contexts, clipped at 0 as in Lucene.

    Counting the contexts that are not shared would make the rarest entries everyone's neighbours.
    """
    smoothed = (counts.tf + settings.mu * counts.probability) / (counts.length + settings.mu)
    return counts.matrix(counts.tf), counts.matrix(np.maximum(np.log(smoothed / counts.probability), 0))


def hiemstra(counts: ContextCounts, settings: Settings) -> Weights:
    """Return weights for the query's log-likelihood under (1 - lambda) * tf / length + lambda * p (Hiemstra 2001).

    A term that depends on the query alone is left out.
    """
    odds = (1 - settings.smoothing) / settings.smoothing
    return counts.matrix(counts.tf), counts.matrix(np.log1p(odds * counts.tf / (counts.length * counts.probability)))


def mutual_information(counts: ContextCounts, _: Settings) -> Weights:
    """Return weights for the cosine of positive pointwise mutual information (Ferret 2013)."""
    return counts.cosine(np.maximum(np.log(counts.tf / (counts.length * counts.probability)), 0))


WEIGHTINGS: dict[str, Callable[[ContextCounts, Settings], Weights]] = {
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
