"""Dense thesauri, through gensim: reductions of the context counts, and word2vec."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numba
import numpy as np
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaModel, RpModel, Word2Vec
from gensim.models.lsimodel import stochastic_svd
from gensim.models.word2vec import MAX_WORDS_IN_BATCH
from gensim.utils import FakeDict
from scipy.sparse import csc_matrix, csr_array

from kgembed.corpora.corpus import BOUNDARY, Corpus
from kgembed.errors import KgembedError
from kgembed.methods.resources import check_room
from kgembed.methods.thesaurus.contexts import Entries, window_contexts, window_counts
from kgembed.methods.thesaurus.settings import Settings
from kgembed.methods.thesaurus.weightings import Bags, tfidf
from kgembed.model import Model
from kgembed.numerics.arrays import Array
from kgembed.vectors import Vectors


def dense_thesaurus(corpus: Corpus, entries: Entries, settings: Settings) -> Model:
    if settings.weighting == "word2vec":
        matrix = word2vec(corpus, entries, settings)
    else:
        counts = window_counts(entries, window_contexts(corpus, entries, settings.reach))
        counts = counts[:, np.flatnonzero(np.bincount(counts.indices) > 1)]
        if not counts.nnz:
            raise KgembedError("no two entries share a context; give more text")
        check_room(counts.shape[1], settings.dim)
        matrix = {"lsi": lsi, "lda": lda, "random-projection": random_projection}[settings.weighting](counts, settings)
        matrix[np.diff(counts.indptr) == 0] = 0
    kept = np.flatnonzero(matrix.any(axis=1))  # a zero vector has no cosine
    if len(kept) < 2:
        raise KgembedError("no two entries share a context that tells them from the rest; give more text")
    return Model({"word": Vectors([entries.keys[row] for row in kept], matrix[kept])})


def lsi(counts: csr_array, settings: Settings) -> Array:
    """The truncated SVD of TF-IDF rows."""
    weights, _ = tfidf(Bags(counts), settings)
    rank = min(settings.dim, *counts.shape)
    left, singular = stochastic_svd(
        csc_matrix(weights), rank, counts.shape[0], power_iters=2, extra_dims=100, random_seed=settings.seed
    )
    return np.asarray(left * singular)


def lda(counts: csr_array, settings: Settings) -> Array:
    """Each entry's distribution over topics."""
    documents = Sparse2Corpus(counts, documents_columns=False)
    options = {"passes": settings.epochs, "random_state": settings.seed, "eval_every": None}
    topics, _ = LdaModel(documents, settings.dim, FakeDict(counts.shape[1]), **options).inference(documents)
    return np.asarray(topics / topics.sum(axis=1, keepdims=True))


def random_projection(counts: csr_array, settings: Settings) -> Array:
    """TF-IDF rows times a matrix of random signs."""
    # RpModel takes no seed, and draws from numpy's global generator.
    state = np.random.get_state()
    np.random.seed(settings.seed)
    try:
        projection = RpModel([], dict.fromkeys(range(counts.shape[1])), settings.dim).projection
    finally:
        np.random.set_state(state)
    weights, _ = tfidf(Bags(counts), settings)
    return np.asarray(weights @ projection.T)


def word2vec(corpus: Corpus, entries: Entries, settings: Settings) -> Array:
    """Skip-gram over all words. gensim's threads race, so only one thread gives the same vectors twice."""
    model = Word2Vec(
        _Sentences(corpus),
        vector_size=settings.dim,
        window=settings.reach,
        min_count=settings.min_count,
        sg=1,
        epochs=settings.epochs,
        seed=settings.seed,
        workers=numba.get_num_threads(),
    )
    return np.asarray(model.wv[entries.keys])


@dataclass(frozen=True)
class _Sentences:
    """gensim passes over these several times, and would cut a long one short."""

    corpus: Corpus

    def __iter__(self) -> Iterator[list[str]]:
        words, tokens = np.array(self.corpus.words, object), self.corpus.tokens
        for before, end in pairwise(np.flatnonzero(tokens == BOUNDARY).tolist()):
            for start in range(before + 1, end, MAX_WORDS_IN_BATCH):
                yield words[tokens[start : min(start + MAX_WORDS_IN_BATCH, end)]].tolist()
