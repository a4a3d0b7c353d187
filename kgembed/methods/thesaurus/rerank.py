"""Our reading of Ferret (2013): a neighbour is bad if its occurrences could not pass for the entry's."""

import numpy as np
from scipy.sparse import csr_array

from kgembed.methods.thesaurus.contexts import Entries
from kgembed.methods.thesaurus.weightings import ContextCounts
from kgembed.numerics.arrays import Floats, Ints

_SAMPLE = 50


def demoted(scores: Floats, accepted: Floats) -> Floats:
    """Return the scores, halved for each neighbour that is accepted under half as often as the entry's median one."""
    listed = (shares[found > 0] for shares, found in zip(accepted, scores, strict=True))
    usual = np.array([[np.median(shares) if len(shares) else 0] for shares in listed])
    return np.where(accepted < usual / 2, scores / 2, scores).astype(np.float32)


def acceptance(entries: Entries, contexts: Ints, counts: csr_array, neighbours: Ints, seed: int) -> Floats:
    """Return, for each entry's neighbours, the share of their occurrences that the entry's own classifier accepts.

    The classifier is naive Bayes: the entry's contexts against those of all entries, with Witten-Bell smoothing.
    """
    statistics = ContextCounts(counts)
    occurrences = np.bincount(entries.rows)
    first = np.cumsum(occurrences) - occurrences
    picks = np.random.default_rng(seed).integers(occurrences[:, None], size=(statistics.size, _SAMPLE))
    samples = contexts[np.argsort(entries.rows, kind="stable")[first[:, None] + picks]]

    variety = np.maximum(np.diff(counts.indptr), 1)
    evidence = np.log1p(statistics.tf / (statistics.for_cells(variety) * statistics.probability))
    cost = np.log1p(statistics.lengths / variety)
    sizes = (samples >= 0).sum(axis=2)
    weights = np.zeros(counts.shape[1] + 1, np.float32)  # the last stays 0, for slots with no context
    accepted = np.empty(neighbours.shape, np.float32)
    for entry, others in enumerate(neighbours):
        cells = slice(*counts.indptr[entry : entry + 2])
        weights[counts.indices[cells]] = evidence[cells]
        log_odds = weights[samples[others]].sum(axis=2)
        accepted[entry] = np.count_nonzero(log_odds > cost[entry] * sizes[others], axis=1)
        weights[counts.indices[cells]] = 0
    return accepted / np.float32(_SAMPLE)
