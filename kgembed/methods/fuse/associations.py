"""The association norms' part of fuse."""

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.labels import WORD
from kgembed.methods.fuse.recipe import Recipe
from kgembed.numerics import svd
from kgembed.numerics.arrays import Floats, Ints, unit_rows
from kgembed.numerics.katz import katz_rows, ppmi, root_profile, rows_to_sum_one

_DECAY = 0.75
_THRESHOLD, _ENTRIES = 5e-6, 3000


def association_space(graph: Graph, recipe: Recipe, dim: int, seed: int) -> Floats:
    """Return a unit vector for each cue, and zeros for other words.

    A cue's profile comes from walks along the PPMI of the associations (De Deyne et al. 2019), which here pass through
    all responses and go both ways. An SVD reduces the profiles.
    """
    words = graph.count(WORD)
    vectors = np.zeros((words, dim), np.float32)
    strengths = rows_to_sum_one(graph.word_edges().matrix(words))
    cues = np.flatnonzero(np.diff(strengths.indptr))
    if len(cues):
        involved = np.union1d(cues, strengths.indices)
        strengths = strengths[involved][:, involved]
        forward = rows_to_sum_one(ppmi(strengths, strengths.sum(axis=0) / len(cues)))
        steps = rows_to_sum_one(sparse.csr_array(forward + recipe.backward_associations * forward.T))
        starts = sparse.eye_array(len(involved), format="csr")[np.searchsorted(involved, cues)]
        rows = katz_rows(steps, starts, decay=_DECAY, threshold=_THRESHOLD, entries=_ENTRIES, finish=root_profile)
        vectors[cues] = unit_rows(svd.reduce(list(rows), dim, seed, iterations=2, centre=len(cues) > dim))
    return vectors


def join(wordnet: Floats, associated: Floats, landmarks: Ints, recipe: Recipe) -> Floats:
    """Return both spaces concatenated, and reduced to the width of one along the landmarks' principal axes."""
    first, second = np.sqrt([1 - recipe.association_share, recipe.association_share], dtype=np.float32)
    dim = wordnet.shape[1]
    axes, _ = svd.principal_axes(np.hstack([first * wordnet[landmarks], second * associated[landmarks]]), dim)
    return unit_rows(wordnet @ (first * axes[:dim]) + associated @ (second * axes[dim:]))
