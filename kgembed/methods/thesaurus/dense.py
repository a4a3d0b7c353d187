"""Dense thesauri: three reductions of the context counts, and word2vec."""

import numpy as np
from scipy.sparse import csr_array

from kgembed.corpora.corpus import Corpus
from kgembed.errors import KgembedError
from kgembed.methods.resources import check_room
from kgembed.methods.thesaurus.contexts import Entries, window_contexts, window_counts
from kgembed.methods.thesaurus.settings import Settings
from kgembed.methods.thesaurus.weightings import ContextCounts, tfidf
from kgembed.methods.thesaurus.word2vec import word2vec
from kgembed.model import Model
from kgembed.numerics import svd
from kgembed.numerics.arrays import Array
from kgembed.vectors import Vectors

_SVD_ITERATIONS = 3


def dense_thesaurus(corpus: Corpus, entries: Entries, settings: Settings) -> Model:
    """Return a model with a vector for each entry that its contexts can place.

    Raises:
        KgembedError: If fewer than two entries can be placed.
    """
    if settings.weighting == "word2vec":
        matrix = word2vec(corpus, entries, settings)
    else:
        matrix = _reduced_counts(corpus, entries, settings)
    kept = np.flatnonzero(matrix.any(axis=1))  # a zero vector has no cosine
    if len(kept) < 2:
        raise KgembedError("no two entries share a context that tells them from the rest; give more text")
    return Model({"word": Vectors([entries.keys[row] for row in kept], matrix[kept])})


def _reduced_counts(corpus: Corpus, entries: Entries, settings: Settings) -> Array:
    counts = window_counts(entries, window_contexts(corpus, entries, settings.reach))
    shared_contexts = np.flatnonzero(np.bincount(counts.indices) > 1)
    if not len(shared_contexts):
        raise KgembedError("no two entries share a context; give more text")
    check_room(len(shared_contexts), settings.dim)
    reduction = {"lsi": lsi, "lda": lda, "random-projection": random_projection}[settings.weighting]
    return reduction(counts[:, shared_contexts], settings)


def lsi(counts: csr_array, settings: Settings) -> Array:
    """Return U S, where U S V' is the truncated SVD of the TF-IDF rows (Deerwester et al. 1990)."""
    weights, _ = tfidf(ContextCounts(counts), settings)
    vectors = svd.reduce([weights], min(settings.dim, *counts.shape), settings.seed, iterations=_SVD_ITERATIONS)
    vectors[weights.sum(axis=1) == 0] = 0  # rounding would give an empty row a direction
    return vectors


def lda(counts: csr_array, settings: Settings) -> Array:
    """Return each entry's distribution over topics, by online variational Bayes (Hoffman et al. 2010)."""
    from sklearn.decomposition import LatentDirichletAllocation  # takes a second, which the other models are spared

    model = LatentDirichletAllocation(
        n_components=settings.dim,
        learning_method="online",
        max_iter=settings.epochs,
        random_state=settings.seed,
        # gensim's schedule. scikit-learn's own takes steps too small for a few passes over a few thousand entries.
        batch_size=2000,
        learning_offset=1.0,
        learning_decay=0.5,
        max_doc_update_iter=50,
    )
    topics = np.asarray(model.fit_transform(counts))
    topics[counts.sum(axis=1) == 0] = 0  # the prior alone says nothing about an entry
    return topics


def random_projection(counts: csr_array, settings: Settings) -> Array:
    """Return the TF-IDF rows times a matrix of random signs (Achlioptas 2003)."""
    from sklearn.random_projection import SparseRandomProjection

    weights, _ = tfidf(ContextCounts(counts), settings)
    projection = SparseRandomProjection(settings.dim, density=1, dense_output=True, random_state=settings.seed)
    return np.asarray(projection.fit_transform(weights))
