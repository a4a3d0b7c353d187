"""Vectors for a language that has only lemmas, from the words that share their synsets."""

import numpy as np
from scipy import sparse

from kgembed.labels import SYNSET, WORD
from kgembed.methods.fuse.network import Network
from kgembed.methods.sense_counts import is_translation
from kgembed.methods.uses import wordnet_commonness
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.numerics.katz import rows_to_sum_one, scale_rows


def place_translations(network: Network, vectors: Floats) -> Floats:
    """Move each translation to the mean of its synsets and their own words, in place, and return the vectors.

    Those words have what a bare lemma lacks: ranked senses, antonyms, and perhaps associations. A synset counts more
    if its own words are common, and less if it has many translations. A word with associations keeps half its vector.
    """
    graph = network.graph
    is_translated = is_translation(graph)
    if not is_translated.any():
        return vectors
    words, synsets = vectors[graph.rows(WORD)], vectors[graph.rows(SYNSET)]
    own_senses = scale_rows(network.senses, ~is_translated)
    meanings = rows_to_sum_one(sparse.csr_array(own_senses.T)) @ words + network.recipe.translated_synset * synsets

    rows = np.flatnonzero(is_translated & (np.diff(network.senses.indptr) > 0))
    senses = sparse.csr_array(network.senses[rows] > 0, dtype=np.float32)
    weights = np.sqrt((1 + own_senses.T @ wordnet_commonness(graph)) / np.maximum(senses.sum(axis=0), 1))
    is_cue = np.isin(rows, graph.word_edges().head)[:, None]
    words[rows] = unit_rows(
        unit_rows(sparse.csr_array(senses * weights, dtype=np.float32) @ meanings) + is_cue * words[rows]
    )
    return vectors
