"""Links from a wordnet's synsets to the senses of the words in their definitions."""

import re
import unicodedata
from collections.abc import Set
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.numerics.arrays import Array, numbering
from kgembed.numerics.katz import rows_to_sum_one
from kgembed.text.words import readings, split_key

_MENTIONS: WeakKeyDictionary[Graph, tuple[sparse.csr_array, sparse.csr_array]] = WeakKeyDictionary()
_END = "\n"
_TOKEN = re.compile(rf"\w+(?:['-]\w+)*|{_END}")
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


def _mentions(graph: Graph, texts: list[str]) -> sparse.csr_array:
    """A row for each text, with a 1 for each word of the graph that it holds in any inflection."""
    langs, lexicon = graph.selection.langs, graph.lexicon
    lang = "en" if "en" in langs else langs[0]
    skipped = (_FUNCTION_WORDS if lang == "en" else frozenset()) | {_END}
    in_wordnet = (lexicon.senses.sum(axis=1) > 0).tolist()
    names = (split_key(key, langs) for key in graph.keys)
    row_of = {name: row for row, (name, its_lang) in enumerate(names) if in_wordnet[row] and its_lang == lang}
    uses = (lexicon.tags.sum(axis=1) + lexicon.senses.sum(axis=1)).tolist()

    def words_in(term: str) -> list[int]:
        options = () if term in skipped else readings(term, lang, lexicon.irregular.get(term, ()))
        rows = [row_of[base] for base, pos in options if base in row_of and (not pos or lexicon.has(row_of[base], pos))]
        if rows:  # `eyes` is a word of its own, but a definition more likely means `eye`
            return [max(rows, key=uses.__getitem__)]
        return [row for part in term.split("-") for row in words_in(part)] if "-" in term and " " not in term else []

    terms, in_texts = _terms(texts, skipped, {name.partition(" ")[0] for name in row_of if " " in name})
    words = list(map(words_in, terms))
    cells = (np.repeat(np.arange(len(terms)), list(map(len, words))), np.fromiter(chain.from_iterable(words), int))
    found = in_texts @ sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=(len(terms), graph.size))
    return sparse.csr_array(found.sorted_indices(), dtype=np.float32)


def _terms(texts: list[str], skipped: Set[str], phrase_starts: Set[str]) -> tuple[list[str], sparse.csr_array]:
    """The distinct tokens and pairs of tokens, so that each is looked up once; and which texts hold them."""
    number_of = numbering(_END)
    lines = (unicodedata.normalize("NFC", text.lower()).replace(_END, " ") + _END for text in texts)
    tokens = np.fromiter(map(number_of.__getitem__, chain.from_iterable(map(_TOKEN.findall, lines))), np.int64)
    terms, text = list(number_of), np.cumsum(tokens == 0) - (tokens == 0)
    is_content = np.array([term not in skipped for term in terms])
    starts_phrase = is_content & [term in phrase_starts for term in terms]
    starts = np.flatnonzero(starts_phrase[tokens[:-1]] & is_content[tokens[1:]])
    pairs, pair = np.unique(tokens[starts] * len(terms) + tokens[starts + 1], return_inverse=True)
    cells = (np.append(text, text[starts]), np.append(tokens, len(terms) + pair))
    terms += [
        f"{terms[first]} {terms[second]}" for first, second in np.column_stack(divmod(pairs, len(terms))).tolist()
    ]
    return terms, sparse.csr_array((np.ones(len(cells[0]), bool), cells), shape=(len(texts), len(terms)))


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
