"""From relatedness towards similarity: synonyms and hypernyms draw together, and antonyms move apart."""

import numpy as np
from scipy import sparse

from kgembed.arrays import Floats, unit_rows
from kgembed.methods.fuse.network import Network
from kgembed.methods.katz import rows_to_sum_one, scale_rows

_NEAR_SYNONYM = 0.5
_INHERITED_POLARITY = 0.3  # what a synset takes over from its hypernym


def specialise(network: Network, vectors: Floats) -> Floats:
    """`vectors` has a row for each word and then each synset."""
    recipe, words = network.recipe, network.graph.size
    identity = sparse.eye_array(len(vectors) - words, dtype=np.float32, format="csr")
    # A synset's words know more than its own profile does, above all when they are cues.
    centres = unit_rows(rows_to_sum_one(sparse.csr_array(network.senses.T)) @ vectors[:words] + vectors[words:])
    near = rows_to_sum_one(network.pointers("similar_to", "verb_group", "also_see", "eq_synonym"))
    pull = recipe.synonyms * (identity + _NEAR_SYNONYM * near)
    pull += recipe.hypernyms * rows_to_sum_one(network.pointers("hypernym"))
    result = unit_rows(vectors + sparse.vstack([network.senses, identity]) @ pull @ centres)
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
    pos = network.graph.nodes["pos"].to_numpy()[network.graph.size :]
    strength = np.where(pos[pairs.row] == "n", network.recipe.noun_antonyms, 1).astype(np.float32)
    cells = (np.concatenate([pairs.row, pairs.col]), np.tile(np.arange(pairs.nnz), 2))
    direct = sparse.csr_array((np.concatenate([strength, -strength]), cells), shape=(len(pos), pairs.nnz))
    sides = scale_rows(network.pointers("similar_to"), pos == "s") + _NEAR_SYNONYM * network.pointers("verb_group")
    return sparse.csr_array(direct + (sides + _INHERITED_POLARITY * network.pointers("hypernym")) @ direct)
