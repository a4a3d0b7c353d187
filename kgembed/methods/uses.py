"""How much a lexical graph uses each word, which is all that it can tell of how common the word is."""

from dataclasses import replace

import numpy as np
import pandas as pd

from kgembed.graph import Graph
from kgembed.methods.glosses import gloss_mentions
from kgembed.methods.sense_counts import is_translation, sense_counts
from kgembed.numerics.arrays import Array, Floats
from kgembed.text.lexicon import commonness


def word_uses(graph: Graph, keys: list[str]) -> Floats | None:
    """Return how common each of these words is as each part of speech, or None if the graph is not lexical.

    The matrix has a row for each key and a column for each of n, v, a and r. It holds `lexicon.commonness`, or 0
    where the word does not have that part of speech.
    """
    if not (graph.is_wordnet or graph.has_source("associations")):
        return None
    lexicon = graph.lexicon
    mentions = graph.word_edges().matrix(len(graph.keys)).count_nonzero(axis=0)
    if graph.is_wordnet:
        mentions = mentions + _mentions_in_glosses(graph)
    uses = commonness(_tags(graph), lexicon.senses, mentions[:, None])
    # Beside a wordnet, a word that it lacks is mostly an inflection or a slip, and gets no part of speech.
    uses = uses * (lexicon.senses > 0) if graph.is_wordnet else uses
    return np.asarray(uses[pd.Index(graph.keys).get_indexer(pd.Index(keys))], np.float32)


def wordnet_commonness(graph: Graph) -> Array:
    """Return how common each word is in all its parts of speech together, by the wordnet alone."""
    lexicon = graph.lexicon
    return commonness(lexicon.tags.sum(axis=1), lexicon.senses.sum(axis=1), _mentions_in_glosses(graph))


def _tags(graph: Graph) -> Array:
    """The lexicon's tags, with those that translations borrow."""
    if not (graph.is_wordnet and is_translation(graph).any()):
        return graph.lexicon.tags
    counts = np.round(sense_counts(graph)).astype(np.int32)
    return replace(graph, senses=replace(graph.senses, count=counts)).lexicon.tags


def _mentions_in_glosses(graph: Graph) -> Array:
    in_definitions, in_examples = gloss_mentions(graph)
    return np.asarray(in_definitions.sum(axis=0) + in_examples.sum(axis=0))
