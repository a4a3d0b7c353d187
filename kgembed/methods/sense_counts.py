"""How often each sense is used, also in a language whose wordnet only attaches words to English synsets."""

import numpy as np

from kgembed.graph import Graph
from kgembed.labels import WORD
from kgembed.numerics.arrays import Array, Floats


def is_translation(graph: Graph) -> Array:
    """Return a mask of the words whose language neither ranks nor counts senses, where another language does."""
    langs, senses = graph.nodes_of(WORD)["lang"].to_numpy(), graph.senses
    if len(graph.selection.langs) < 2:
        return np.zeros(len(langs), bool)
    ranked = set(langs[senses.word[(senses.number > 1) | (senses.count > 0)]])
    return np.array([bool(ranked) and lang not in ranked for lang in langs], bool)


def sense_counts(graph: Graph) -> Floats:
    """Return how often each sense is tagged. The translations of a synset share the tags of its own words."""
    senses = graph.senses
    counts, is_borrowed = senses.count.astype(np.float32), is_translation(graph)[senses.word]
    if is_borrowed.any():
        tags = np.bincount(senses.synset, counts)
        synsets = senses.synset[is_borrowed]
        counts[is_borrowed] = tags[synsets] / np.bincount(synsets)[synsets]
    return counts
