"""Links from a wordnet's synsets to the senses of the words in their definitions."""

from collections.abc import Set
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
from scipy import sparse

from kgembed.graph import Graph
from kgembed.labels import SYNSET, WORD
from kgembed.numerics.arrays import Array, numbering
from kgembed.numerics.katz import rows_to_sum_one
from kgembed.text.base_forms import readings
from kgembed.text.lexicon import commonness
from kgembed.text.stop_words import GLOSS_STOP_WORDS
from kgembed.text.tokens import LINE_END, words_and_line_ends
from kgembed.text.words import split_key

# Several steps of one training need a graph's mentions, which take seconds to find.
_MENTIONS: WeakKeyDictionary[Graph, tuple[sparse.csr_array, sparse.csr_array]] = WeakKeyDictionary()
_LEAST_LIKELY_SENSE = 0.05


def gloss_language(graph: Graph) -> str:
    """Return the language of a wordnet's definitions and examples, which is English wherever the graph has English."""
    langs = graph.selection.langs
    return "en" if "en" in langs else langs[0]


def gloss_mentions(graph: Graph) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return which words each synset's definition holds, and which its examples hold besides its own words.

    Both matrices have a row for each synset and a column for each word, with a 1 where the word occurs in any
    inflection.
    """
    if graph not in _MENTIONS:
        synsets, senses = graph.nodes_of(SYNSET), graph.senses
        texts = [*synsets["text"], *map(" and ".join, synsets["examples"])]
        found = _mentions(graph, texts)
        own = sense_matrix(graph, np.ones(len(senses))).T > 0
        _MENTIONS[graph] = found[: len(synsets)], sparse.csr_array((found[len(synsets) :] > own).astype(np.float32))
    return _MENTIONS[graph]


def _mentions(graph: Graph, texts: list[str]) -> sparse.csr_array:
    """A row for each text, with a 1 for each word of the wordnet that it holds in any inflection."""
    vocabulary = _Vocabulary(graph)
    terms, texts_by_terms = _terms(texts, vocabulary.stop_words, vocabulary.phrase_starts())
    words = [vocabulary.rows_for(term) for term in terms]
    term_rows = np.repeat(np.arange(len(terms)), [len(rows) for rows in words])
    word_rows = np.fromiter(chain.from_iterable(words), int)
    terms_by_words = _marks(term_rows, word_rows, (len(terms), graph.count(WORD)))
    return sparse.csr_array((texts_by_terms @ terms_by_words).sorted_indices(), dtype=np.float32)


class _Vocabulary:
    """The wordnet's words in the language of its glosses."""

    def __init__(self, graph: Graph) -> None:
        langs = graph.selection.langs
        self._lang = gloss_language(graph)
        self._lexicon = graph.lexicon
        self.stop_words = GLOSS_STOP_WORDS if self._lang == "en" else frozenset()
        senses = self._lexicon.senses.sum(axis=1)
        self._commonness = commonness(self._lexicon.tags.sum(axis=1), senses).tolist()
        self._row_of: dict[str, int] = {}
        for row in np.flatnonzero(senses).tolist():
            name, lang = split_key(graph.keys[row], langs)
            if lang == self._lang:
                self._row_of[name] = row

    def phrase_starts(self) -> set[str]:
        return {name.partition(" ")[0] for name in self._row_of if " " in name}

    def rows_for(self, term: str) -> list[int]:
        """The word that a term means; or, for a compound that the wordnet lacks, the words of its parts."""
        if term in self.stop_words:
            return []
        found = readings(term, self._lang, self._parts_of_speech, self._lexicon.irregular.get(term, ()))
        if rows := [self._row_of[reading.word] for reading in found]:
            # `eyes` is a word of its own, but a definition more likely means `eye`.
            return [max(rows, key=self._commonness.__getitem__)]
        if "-" in term and " " not in term:
            return [row for part in term.split("-") for row in self.rows_for(part)]
        return []

    def _parts_of_speech(self, word: str) -> str | None:
        row = self._row_of.get(word)
        return None if row is None else self._lexicon.parts_of_speech(row)


def _terms(texts: list[str], stop_words: Set[str], phrase_starts: Set[str]) -> tuple[list[str], sparse.csr_array]:
    """The distinct tokens and pairs of tokens, so that each is looked up once; and which texts hold them."""
    number_of = numbering(LINE_END)
    lines = (words_and_line_ends(text.replace(LINE_END, " ") + LINE_END) for text in texts)
    tokens = np.fromiter(map(number_of.__getitem__, chain.from_iterable(lines)), np.int64)
    words = list(number_of)
    ends_text = tokens == number_of[LINE_END]
    text_of_token = np.cumsum(ends_text) - ends_text

    is_content = np.array([word != LINE_END and word not in stop_words for word in words])
    starts_phrase = is_content & [word in phrase_starts for word in words]
    starts = np.flatnonzero(starts_phrase[tokens[:-1]] & is_content[tokens[1:]])
    # A pair is coded as one number, since numpy finds distinct numbers much faster than distinct rows.
    codes, phrase_at_start = np.unique(tokens[starts] * len(words) + tokens[starts + 1], return_inverse=True)
    pairs = (divmod(code, len(words)) for code in codes.tolist())
    terms = words + [f"{words[first]} {words[second]}" for first, second in pairs]

    text_rows = np.append(text_of_token, text_of_token[starts])
    term_columns = np.append(tokens, len(words) + phrase_at_start)
    return terms, _marks(text_rows, term_columns, (len(texts), len(terms)))


def _marks(rows: Array, columns: Array, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)


def sense_matrix(graph: Graph, weights: Array) -> sparse.csr_array:
    """Return a matrix of words by synsets, whose rows sum to 1 in proportion to each sense's weight."""
    ends = (graph.senses.word, graph.senses.synset - graph.rows(SYNSET).start)
    return rows_to_sum_one(sparse.csr_array((weights, ends), shape=(graph.count(WORD), graph.count(SYNSET))))


def likely_senses(graph: Graph) -> sparse.csr_array:
    """Return a matrix of words by synsets that says what each word means when nothing else is known.

    A sense weighs `(tags + 0.3) / number ** 1.5`. Senses with under 5% of a word's weight are left out.
    """
    senses = sense_matrix(graph, (graph.senses.count + 0.3) / graph.senses.number**1.5)
    senses.data[senses.data < _LEAST_LIKELY_SENSE] = 0
    senses.eliminate_zeros()
    return rows_to_sum_one(senses)


def informativeness(mentioned: sparse.csr_array) -> Array:
    """Return each word's inverse document frequency, scaled so that a word in one text alone has 1."""
    texts = mentioned.shape[0] + 1
    return np.asarray(np.log(texts / np.maximum(mentioned.sum(axis=0), 1)) / np.log(texts), np.float32)


def definition_links(graph: Graph) -> sparse.csr_array:
    """Return a matrix of synsets by synsets, from each to the likely senses of its definition's words."""
    mentioned, _ = gloss_mentions(graph)
    return sparse.csr_array(mentioned * informativeness(mentioned) @ likely_senses(graph))
