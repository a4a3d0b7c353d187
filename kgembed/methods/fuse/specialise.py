"""From relatedness towards similarity: words draw towards their hypernyms, and antonyms move apart."""

import numpy as np
from scipy import sparse

from kgembed.labels import SYNSET, WORD
from kgembed.methods.fuse.network import Network
from kgembed.numerics.arrays import Floats, unit_rows
from kgembed.numerics.katz import rows_to_sum_one, scale_rows

# How much of its polarity a synset takes over from its verb group, and from its hypernym.
_FROM_GROUP, _FROM_HYPERNYM = 0.5, 0.3


def specialise(network: Network, vectors: Floats) -> Floats:
    """Return the vectors of all nodes, each moved towards its hypernyms and away from its antonyms."""
    recipe, graph = network.recipe, network.graph
    words, synsets = vectors[graph.rows(WORD)], vectors[graph.rows(SYNSET)]
    identity = sparse.eye_array(len(synsets), dtype=np.float32, format="csr")
    # A synset's words know more than its own profile does, above all when they are cues.
    centres = unit_rows(rows_to_sum_one(sparse.csr_array(network.senses.T)) @ words + synsets)
    # Adjectives have no hypernyms; a satellite's head plays that part.
    closest = rows_to_sum_one(network.pointers("hypernym", "similar_to", "eq_synonym"))
    result = unit_rows(vectors + recipe.hypernyms * sparse.vstack([network.senses, identity]) @ closest @ centres)
    if recipe.antonyms:
        shift = sparse.vstack([network.senses.sqrt(), identity]) @ _poles(network) @ _contrasts(network, centres)
        shift *= recipe.antonyms / np.maximum(np.linalg.norm(shift, axis=1, keepdims=True), 1)
        result += shift
    return result


def _antonym_pairs(network: Network) -> sparse.coo_array:
    antonyms = network.pointers("antonym")
    return sparse.coo_array(sparse.triu(antonyms + antonyms.T))


def _contrasts(network: Network, centres: Floats) -> Floats:
    """For each pair of antonyms, the direction from the second to the first."""
    pairs = _antonym_pairs(network)
    return unit_rows(centres[pairs.row] - centres[pairs.col])


def _poles(network: Network) -> sparse.csr_array:
    """Synsets by pairs of antonyms: positive on the first one's side, negative on the other's.

    A side takes in its satellites, its verb group and, more weakly, its hyponyms.
    """
    pairs = _antonym_pairs(network)
    pos = network.graph.nodes_of(SYNSET)["pos"].to_numpy()
    cells = (np.concatenate([pairs.row, pairs.col]), np.tile(np.arange(pairs.nnz), 2))
    direct = sparse.csr_array((np.repeat(np.array([1, -1], np.float32), pairs.nnz), cells), shape=(len(pos), pairs.nnz))
    sides = scale_rows(network.pointers("similar_to"), pos == "s") + _FROM_GROUP * network.pointers("verb_group")
    return sparse.csr_array(direct + (sides + _FROM_HYPERNYM * network.pointers("hypernym")) @ direct)
