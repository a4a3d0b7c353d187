"""From relatedness towards similarity: words draw towards their relatives, and antonyms move apart."""

import numpy as np
from scipy import sparse

from kgembed.labels import SYNSET, WORD
from kgembed.methods.fuse.network import Network
from kgembed.methods.glosses import gloss_mentions, informativeness
from kgembed.methods.uses import wordnet_commonness
from kgembed.numerics.arrays import Floats, Ints, unit_rows
from kgembed.numerics.katz import rows_to_sum_one, rows_to_unit_length, scale_rows
from kgembed.semantics.embedder import rarity
from kgembed.text.guesses import stems
from kgembed.text.words import rows_in_language

# How much of its polarity a synset takes over from its verb group, and from its hypernym.
_FROM_GROUP, _FROM_HYPERNYM = 0.5, 0.3
_RARE = 5


def specialise(network: Network, vectors: Floats) -> Floats:
    """Return the vectors of all nodes, each moved towards its relatives and away from its antonyms."""
    centres = _centres(network, vectors)
    result = vectors + _to_nodes(network.senses, _relatives(network) @ centres)
    if network.recipe.mentions:
        kinds = _mentions(network) @ _parents(network) @ centres
        result[network.graph.rows(WORD)] += network.recipe.mentions * unit_rows(kinds)
    derived, stem = _stems(network, vectors)
    result[derived] += network.recipe.stems * result[stem]
    return unit_rows(result + _antonym_shift(network, centres))


def part_antonyms(network: Network, vectors: Floats, strength: float) -> Floats:
    """Return the vectors of all nodes, moved away from their antonyms by this share of what `specialise` does."""
    return unit_rows(vectors + np.float32(strength) * _antonym_shift(network, _centres(network, vectors)))


def with_definitions(network: Network, vectors: Floats) -> Floats:
    """Add the words of its definition and examples to each synset, in place, so that a text can find it."""
    graph, recipe = network.graph, network.recipe
    words, synsets = vectors[graph.rows(WORD)], vectors[graph.rows(SYNSET)]
    weights = rarity(wordnet_commonness(graph))
    for share, mentioned in zip((recipe.synset_definition, recipe.synset_examples), gloss_mentions(graph), strict=True):
        synsets += np.float32(share) * unit_rows(sparse.csr_array(mentioned * weights) @ words)
    synsets[:] = unit_rows(synsets)
    return vectors


def _centres(network: Network, vectors: Floats) -> Floats:
    """A synset's words know more than its own profile does, above all when they are cues."""
    words, synsets = vectors[network.graph.rows(WORD)], vectors[network.graph.rows(SYNSET)]
    return unit_rows(rows_to_sum_one(sparse.csr_array(network.senses.T)) @ words + synsets)


def _to_nodes(senses: sparse.csr_array, of_synsets: Floats) -> Floats:
    return np.vstack([senses @ of_synsets, of_synsets])


def _parents(network: Network) -> sparse.csr_array:
    """Adjectives have no hypernyms; a satellite's head plays that part."""
    return rows_to_sum_one(network.pointers("hypernym", "similar_to", "eq_synonym"))


def _relatives(network: Network) -> sparse.csr_array:
    """Synsets by synsets: how far each moves towards each other."""
    recipe = network.recipe
    pulls = recipe.hyponyms * rows_to_sum_one(network.pointers("hyponym"))
    pulls += recipe.derivations * rows_to_sum_one(network.pointers("derivation", "pertainym"))
    ancestors = parents = _parents(network)
    for weight in recipe.hypernyms:
        pulls, ancestors = pulls + weight * ancestors, ancestors @ parents
    return sparse.csr_array(pulls, dtype=np.float32)


def _mentions(network: Network) -> sparse.csr_array:
    """Words by synsets: the word's part in that synset's definition."""
    defining, _ = gloss_mentions(network.graph)
    return sparse.csr_array(rows_to_unit_length(sparse.csr_array(defining * informativeness(defining))).T)


def _stems(network: Network, words: Floats) -> tuple[Ints, Ints]:
    """The rows of rare English words such as `unflagging`, and of the word that each is spelled from.

    A wordnet says little about such a word. Two that point away from each other only look alike.
    """
    graph, commonness = network.graph, wordnet_commonness(network.graph)
    if "en" not in graph.selection.langs:
        return np.zeros(0, int), np.zeros(0, int)
    rows = rows_in_language({key: row for row, key in enumerate(graph.keys)}, "en", graph.selection.langs)
    is_rare = ((commonness < _RARE) & (np.diff(network.senses.indptr) > 0)).tolist()
    pairs = []
    for word, row in rows.items():
        if is_rare[row] and word.isalpha() and (known := [stem for stem in stems(word) if stem in rows]):
            pairs.append((row, rows[max(known, key=len)]))
    derived, stem = np.array(pairs, np.int64).reshape(-1, 2).T
    is_related = np.einsum("ij,ij->i", words[derived], words[stem]) > 0
    return derived[is_related], stem[is_related]


def _antonym_shift(network: Network, centres: Floats) -> Floats:
    shift = _to_nodes(network.senses.sqrt(), _poles(network) @ _contrasts(network, centres))
    shift *= (network.recipe.antonyms / np.sqrt(np.maximum(np.einsum("ij,ij->i", shift, shift), 1)))[:, None]
    return shift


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
