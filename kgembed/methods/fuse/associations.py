"""The association norms' part of fuse."""

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.methods.fuse.recipe import Recipe
from kgembed.numerics import svd
from kgembed.numerics.arrays import Floats, Ints, unit_rows
from kgembed.numerics.katz import katz_rows, ppmi, root_profile, rows_to_sum_one
from kgembed.text.words import readings, split_key, word_key

_DECAY = 0.75
_THRESHOLD, _ENTRIES = 5e-6, 3000
_INFLECTION_WEIGHT = 1000.0  # beside it, an inflected form's few associations hardly count


def association_space(graph: Graph, recipe: Recipe, dim: int, seed: int) -> Floats:
    """A unit vector for each cue, and zeros for other words. Walks pass through all responses, both ways."""
    vectors = np.zeros((graph.size, dim), np.float32)
    strengths = rows_to_sum_one(graph.word_edges().matrix(graph.size))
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


def word_links(graph: Graph) -> sparse.csr_array:
    """What places a node that a space lacks: its senses, its associations, and the word that it inflects."""
    size, langs, lexicon = len(graph.nodes), graph.selection.langs, graph.lexicon
    row_of = {key: row for row, key in enumerate(graph.keys)}
    forms, bases = [], []
    for row in np.setdiff1d(np.arange(graph.size), graph.senses.word).tolist():
        name, lang = split_key(graph.keys[row], langs)
        for base, pos in list(readings(name, lang, lexicon.irregular.get(name, ())))[1:]:
            base_row = row_of.get(word_key(base, lang, langs))
            if base_row is not None and (not pos or lexicon.has(base_row, pos)):
                forms.append(row)
                bases.append(base_row)
                break
    heads = np.concatenate([np.array(forms, np.int32), graph.senses.word])
    tails = np.concatenate([np.array(bases, np.int32), graph.senses.synset])
    weights = np.repeat(np.array([_INFLECTION_WEIGHT, 1], np.float32), [len(forms), len(graph.senses)])
    return sparse.csr_array(sparse.csr_array((weights, (heads, tails)), (size, size)) + graph.word_edges().matrix(size))


def join(wordnet: Floats, associated: Floats, landmarks: Ints, recipe: Recipe) -> Floats:
    """Both spaces side by side, reduced to the width of one along the landmarks' principal axes."""
    first, second = np.sqrt([1 - recipe.association_share, recipe.association_share], dtype=np.float32)
    dim = wordnet.shape[1]
    axes, _ = svd.principal_axes(np.hstack([first * wordnet[landmarks], second * associated[landmarks]]), dim)
    return unit_rows(wordnet @ (first * axes[:dim]) + associated @ (second * axes[dim:]))
