"""Links from a wordnet's synsets to the senses of the words in their definitions."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from kgembed.arrays import Array
from kgembed.graph import Graph
from kgembed.methods.katz import rows_to_sum_one
from kgembed.words import readings, word_key

_MENTIONS: WeakKeyDictionary[Graph, tuple[sparse.csr_array, sparse.csr_array]] = WeakKeyDictionary()
_TOKEN = re.compile(r"\w+(?:['-]\w+)*")
# English function words. Many are in WordNet by accident: `a` as a vitamin, `who` as an organisation.
_FUNCTION_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also an and any are as at be been being but by can could do does e especially etc for
        from g had has have having he her him his i if in into is it its may me my no not of often on one or other
        our she so some someone something such than that the their them then there these they this those to typically
        us used usually very was we were what when where which who whose will with would you your""",
    )
)


def gloss_mentions(graph: Graph) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Synsets by words: those of each synset's definition, and those of its examples other than its own."""
    if graph not in _MENTIONS:
        synsets, senses = graph.nodes.iloc[graph.size :], graph.senses
        texts = [*synsets["definition"], *map(" and ".join, synsets["examples"])]
        found = _mentions(graph, texts)
        own = sense_matrix(graph, np.ones(len(senses))).T > 0
        _MENTIONS[graph] = found[: len(synsets)], sparse.csr_array((found[len(synsets) :] > own).astype(np.float32))
    return _MENTIONS[graph]


def _mentions(graph: Graph, texts: Iterable[str]) -> sparse.csr_array:
    """A row for each text, with a 1 for each word of the graph that it holds in any inflection."""
    langs, lexicon = graph.selection.langs, graph.lexicon
    lang = "en" if "en" in langs else langs[0]
    in_wordnet = (lexicon.senses.sum(axis=1) > 0).tolist()
    row_of = {key: row for row, key in enumerate(graph.keys) if in_wordnet[row]}
    uses = (lexicon.tags.sum(axis=1) + lexicon.senses.sum(axis=1)).tolist()

    @cache
    def word_of(name: str) -> int | None:
        options = readings(name, lang, lexicon.irregular.get(name, ()))
        rows = [(row_of.get(word_key(base, lang, langs)), pos) for base, pos in options]
        fitting = [row for row, pos in rows if row is not None and (not pos or lexicon.has(row, pos))]
        # `eyes` is a word of its own, but a definition more likely means `eye`.
        return max(fitting, key=uses.__getitem__, default=None)

    phrase_starts = {key.partition(" ")[0] for key in row_of if " " in key}
    columns: list[int] = []
    offsets = [0]
    for text in texts:
        tokens = _TOKEN.findall(unicodedata.normalize("NFC", text.lower()))
        found = set()
        for position, token in enumerate(tokens):
            if lang == "en" and token in _FUNCTION_WORDS:
                continue
            found.add(word := word_of(token))
            if word is None and "-" in token:
                found.update(word_of(part) for part in token.split("-") if part not in _FUNCTION_WORDS)
            if token in phrase_starts and position + 1 < len(tokens) and tokens[position + 1] not in _FUNCTION_WORDS:
                found.add(word_of(f"{token} {tokens[position + 1]}"))
        columns += sorted(word for word in found if word is not None)
        offsets.append(len(columns))
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, offsets), shape=(len(offsets) - 1, graph.size))


def sense_matrix(graph: Graph, weights: Array) -> sparse.csr_array:
    """Words by synsets, each word's row sharing 1 among its senses in proportion to `weights`."""
    ends = (graph.senses.word, graph.senses.synset - graph.size)
    return rows_to_sum_one(sparse.csr_array((weights, ends), shape=(graph.size, len(graph.nodes) - graph.size)))


def likely_senses(graph: Graph) -> sparse.csr_array:
    """What each word means when nothing else is known, without the senses that are too unlikely to matter."""
    senses = sense_matrix(graph, (graph.senses.count + 0.3) / graph.senses.number**1.5)
    senses.data[senses.data < 0.05] = 0
    senses.eliminate_zeros()
    return rows_to_sum_one(senses)


def informativeness(mentioned: sparse.csr_array) -> Array:
    """Each word's inverse document frequency, scaled so that a word in one text alone has 1."""
    texts = mentioned.shape[0] + 1
    return np.asarray(np.log(texts / np.maximum(mentioned.sum(axis=0), 1)) / np.log(texts), np.float32)


def definition_links(graph: Graph) -> sparse.csr_array:
    """Synsets by synsets, from each to the likely senses of its definition's words."""
    mentioned, _ = gloss_mentions(graph)
    return sparse.csr_array(mentioned * informativeness(mentioned) @ likely_senses(graph))
