"""Sparse thesauri: lists of neighbours, found among weighted contexts with no reduction."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from kgembed.corpora.corpus import Corpus
from kgembed.errors import KgembedError
from kgembed.methods.thesaurus.contexts import Entries, dependency_counts, window_contexts, window_counts
from kgembed.methods.thesaurus.rerank import acceptance, demoted
from kgembed.methods.thesaurus.settings import Settings
from kgembed.methods.thesaurus.weightings import WEIGHTINGS, ContextCounts
from kgembed.model import Model, NeighbourLists
from kgembed.numerics.nearest import sparse_top_k

_ROLES = ("queries", "documents")
_PARTS = {"data": np.float32, "indices": np.int32, "indptr": np.int32}


def sparse_thesaurus(corpus: Corpus, entries: Entries, settings: Settings) -> Model:
    """Return a model with each entry's best neighbours, and with the weighted contexts that score any pair.

    Raises:
        KgembedError: If no entry has a neighbour.
    """
    contexts = window_contexts(corpus, entries, settings.reach)
    if settings.weighting == "synt" and corpus.parse:
        counts = dependency_counts(corpus, corpus.parse, entries)
    else:
        counts = window_counts(entries, contexts)
    queries, documents = WEIGHTINGS[settings.weighting](ContextCounts(counts), settings)
    # An entry scores 1 with itself, so that scores compare between entries as cosines do.
    own = (queries * documents).sum(axis=1)
    queries = diags_array(1 / np.where(own > 0, own, 1)) @ queries
    shared = np.flatnonzero(np.bincount(documents.indices) > 1)
    queries, documents = (csr_array(matrix[:, shared], dtype=np.float32) for matrix in (queries, documents))

    rows, scores = sparse_top_k(queries, documents, settings.neighbours, np.arange(len(entries.keys)))
    if settings.weighting == "rerank":
        scores = demoted(scores, acceptance(entries, contexts, counts, rows, settings.seed))
    order = np.argsort(-scores, axis=1, kind="stable")
    rows, scores = np.take_along_axis(rows, order, axis=1), np.take_along_axis(scores, order, axis=1)
    rows[scores == 0] = -1
    if (rows < 0).all():
        raise KgembedError("no two entries share a context that tells them from the rest; give more text")
    weights = {
        f"{role}/{part}": getattr(matrix, part).astype(dtype)
        for role, matrix in zip(_ROLES, (queries, documents), strict=True)
        for part, dtype in _PARTS.items()
    }
    return Model(neighbour_lists=NeighbourLists(entries.keys, rows, scores, weights))
