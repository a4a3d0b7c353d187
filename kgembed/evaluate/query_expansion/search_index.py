"""A small search engine whose query terms can pool the counts of several words, like Indri's `#syn`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import coo_array, csr_array

from kgembed.numerics.arrays import Array, Ints, ranges
from kgembed.text.stop_words import STOP_WORDS
from kgembed.text.tokens import word_parts

K1 = 1.2  # how slowly BM25 saturates with a term's frequency
B = 0.75  # how far BM25 corrects for a document's length
MU = 2500  # the weight of the collection in Dirichlet smoothing, in words


@dataclass(frozen=True)
class Pool:
    """One term of a query. It occurs as often as these rows of the index do together, each counted by its share."""

    shares: Mapping[int, float]
    weight: float = 1.0


Query = Sequence[Pool]


class Index:
    """An inverted index of documents.

    Attributes:
        counts: Term frequencies, with a row for each term and a column for each document.
        df: The number of documents that hold each term.
        lengths: The number of words in each document.
        row_of_word: The row of the term for every word that occurs. With stemming, several words share a row.
    """

    def __init__(self, documents: Iterable[str], *, stem: bool, is_english: bool = True) -> None:
        self.is_english = is_english
        self._stop_words = STOP_WORDS if is_english else frozenset()
        self._stem = _stemmer() if stem and is_english else str
        self._row_of_term: dict[str, int] = {}
        self.row_of_word: dict[str, int] = {}
        texts = [np.fromiter(map(self._add, self.words(text)), np.int32) for text in documents]
        self.lengths = np.array([len(text) for text in texts])
        cells = (np.concatenate(texts), np.repeat(np.arange(len(texts)), self.lengths))
        self.counts: csr_array = coo_array(
            (np.ones(len(cells[0])), cells), (len(self._row_of_term), len(texts))
        ).tocsr()
        self.df: Ints = np.diff(self.counts.indptr)
        self._half_saturation = K1 * (1 - B + B * self.lengths / (self.lengths.mean() or 1))

    def words(self, text: str) -> list[str]:
        """Return the words of a text that are not stop words."""
        return [word for word in word_parts(text) if word not in self._stop_words]

    def row(self, word: str) -> int | None:
        """Return the row of a word's term, or None if no document holds it."""
        return self._row_of_term.get(self._stem(word))

    def bm25(self, query: Query) -> Array:
        """Return each document's BM25 score, `sum(weight * idf * saturated(tf))`, or -inf where nothing matches."""
        scores = np.zeros(len(self.lengths))
        for pool in query:
            documents, tf = self._pooled(pool.shares)
            # Words that count only in part do not make the query's own word less rare.
            df = len(self._pooled({row: 1 for row, share in pool.shares.items() if share == 1})[0]) or len(documents)
            scores[documents] += pool.weight * self.idf(df) * self.saturated(tf, documents)
        return np.where(scores > 0, scores, -np.inf)

    def dirichlet(self, query: Query) -> Array:
        """Return each document's query log-likelihood less a constant, or -inf where nothing matches.

        A term's probability is `(tf + MU * p) / (length + MU)`, where `p` is its share of the whole collection.
        """
        scores, length = np.zeros(len(self.lengths)), 0.0
        for pool in query:
            documents, tf = self._pooled(pool.shares)
            if len(documents):
                scores[documents] += pool.weight * np.log1p(tf * self.lengths.sum() / (MU * tf.sum()))
                length += pool.weight
        return np.where(scores > 0, scores - length * np.log(self.lengths + MU), -np.inf)

    def idf(self, df: Array | int) -> Array:
        """Return Lucene's inverse document frequency, `log(1 + (documents - df + 0.5) / (df + 0.5))`."""
        return np.asarray(np.log1p((len(self.lengths) - df + 0.5) / (df + 0.5)))

    def saturated(self, tf: Array, documents: Ints) -> Array:
        """Return BM25's `tf / (tf + K1 * (1 - B + B * length / mean length))` in these documents."""
        return np.asarray(tf / (tf + self._half_saturation[documents]))

    def _pooled(self, shares: Mapping[int, float]) -> tuple[Ints, Array]:
        """The documents that hold any of the rows, and their pooled counts."""
        rows = np.fromiter(shares, np.int64)
        cells = ranges(self.counts.indptr[rows], self.df[rows])
        documents, places = np.unique(self.counts.indices[cells], return_inverse=True)
        counts = self.counts.data[cells] * np.repeat(list(shares.values()), self.df[rows])
        return documents, np.bincount(places, counts)

    def _add(self, word: str) -> int:
        if word not in self.row_of_word:
            self.row_of_word[word] = self._row_of_term.setdefault(self._stem(word), len(self._row_of_term))
        return self.row_of_word[word]


def best_documents(scores: Array, count: int) -> Ints:
    """Return up to `count` documents that match a query, best first."""
    matched = np.flatnonzero(scores > -np.inf)
    return matched[np.argsort(-scores[matched], kind="stable")[:count]]


def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer

    return cache(EnglishStemmer().stem)
