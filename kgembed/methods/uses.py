"""How much a lexical graph uses each word, which is all that it can tell of how common the word is."""

import numpy as np
import pandas as pd

from kgembed.graph import Graph
from kgembed.methods.glosses import gloss_mentions
from kgembed.numerics.arrays import Floats


def word_uses(graph: Graph, keys: list[str]) -> Floats | None:
    """These words by parts of speech (n v a r): 0 where a word is not one, or else 1 and more.

    A corpus tag counts 1. A further sense, a gloss that holds the word and a cue that leads to it count a half.
    """
    if not (graph.is_wordnet or graph.has_source("associations")):
        return None
    lexicon = graph.lexicon
    elsewhere = graph.word_edges().matrix(graph.size).count_nonzero(axis=0)
    if graph.is_wordnet:
        elsewhere = elsewhere + sum(mentions.sum(axis=0) for mentions in gloss_mentions(graph))
    uses = 1 + lexicon.tags + (np.maximum(lexicon.senses - 1, 0) + elsewhere[:, None]) / 2
    # Beside a wordnet, a word that it lacks is mostly an inflection or a slip, and gets no part of speech.
    uses = uses * (lexicon.senses > 0) if graph.is_wordnet else uses
    return np.asarray(uses[pd.Index(graph.keys).get_indexer(pd.Index(keys))], np.float32)
