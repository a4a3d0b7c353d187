"""Ways to put a thesaurus' words into queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice

import numpy as np

from kgembed.corpora.english import english
from kgembed.evaluate.common.neighbours import neighbour_rows
from kgembed.evaluate.query_expansion.search_index import Index, Pool, Query, best_documents
from kgembed.model import Model
from kgembed.numerics.arrays import Ints

# For each word that a thesaurus has, its neighbours and their scores, best first.
Related = Mapping[str, Sequence[tuple[str, float]]]


def from_model(model: Model, words: Sequence[str], count: int, within: Index | None = None) -> Related:
    """Return the nearest words of each of these words that the model has.

    Args:
        model: The thesaurus.
        words: The words of the queries.
        count: How many neighbours each gets.
        within: If given, neighbours are words of this index, one for each term and none with the word's own term.
    """
    rows = {word: row for word in words if (row := model.find(word)) is not None}
    if within is None:
        spelled = dict(enumerate(model.keys))
    else:
        shortest_last = sorted(within.row_of_word, key=len, reverse=True)
        spelled = {row: word for word in shortest_last if (row := model.find(word)) is not None}
    asked = np.array(list(rows.values()), np.int64)
    # Twice as many, since some will share a stem.
    found, scores = neighbour_rows(model, asked, 2 * count, np.array(sorted(spelled), np.int64))

    def term(word: str) -> int | str | None:
        return word if within is None else within.row(word)

    related = {}
    for word, its_rows, its_scores in zip(rows, found.tolist(), scores.tolist(), strict=True):
        best_of_term: dict[int | str | None, tuple[str, float]] = {}
        for row, score in zip(its_rows, its_scores, strict=True):
            if row >= 0:
                best_of_term.setdefault(term(spelled[row]), (spelled[row], score))
        best_of_term.pop(term(word), None)
        related[word] = list(best_of_term.values())[:count]
    return related


def at_random(index: Index, words: Sequence[str], count: int) -> Related:
    """Return random terms of the index for each word, with the score 0: a baseline that needs no thesaurus."""
    word_of_term = {row: word for word, row in index.row_of_word.items()}
    terms, random = list(word_of_term.values()), np.random.default_rng(0)
    picks = (random.choice(len(terms), min(count, len(terms)), replace=False) for _ in words)
    return {word: [(terms[pick], 0.0) for pick in picked] for word, picked in zip(words, picks, strict=True)}


def from_wordnet(words: Sequence[str]) -> Related:
    """Return the synonyms of each word's likeliest reading in WordNet, all with the score 1."""
    wordnet = english()
    related = {}
    for word in words:
        base, pos = wordnet.reading(word)
        if pos:
            related[word] = [(synonym, 1.0) for synonym in wordnet.synonyms(base, pos)]
    return related


def unexpanded(index: Index, queries: Sequence[Sequence[str]]) -> list[Query]:
    """Return the queries with a term for each of their words that the index has."""
    return [[Pool({row: 1}) for row in map(index.row, words) if row is not None] for words in queries]


class Synonyms:
    """Claveau and Kijak's expansion: a noun's counts are pooled with its neighbours', singular and plural.

    Outside English, where nothing tells nouns or plurals, every word is pooled as it is spelled.
    """

    NEIGHBOURS = 10

    def __init__(self, index: Index, queries: Sequence[Sequence[str]]) -> None:
        self._index, self._queries = index, queries
        words = sorted({word for query in queries for word in query})
        self._base: dict[str, str] = {} if index.is_english else {word: word for word in words}
        self._forms = defaultdict(list)
        if index.is_english:
            wordnet = english()
            for word in {*index.row_of_word, *words}:
                base, pos = wordnet.reading(word)
                if pos == "n":
                    self._base[word] = base
                    self._forms[base].append(word)
        self.asked = [word for word in words if word in self._base]

    def queries(self, related: Related) -> list[Query]:
        """Return the queries, expanded with these related words."""
        pools = {word: self._pool(word, related.get(word, ())) for query in self._queries for word in query}
        return [[pools[word] for word in query] for query in self._queries]

    def _pool(self, word: str, neighbours: Sequence[tuple[str, float]]) -> Pool:
        members = [word, *(other for other, _ in neighbours)]
        forms = []
        for member in members:
            base = self._base.get(member, member)
            forms += [member, *self._forms.get(base, ())]
        return Pool({row: 1 for row in map(self._index.row, forms) if row is not None})


class Weighted:
    """The default expansion: the thesaurus proposes words, and the query's best documents say which of them fit.

    A word's nearest few are first pooled with it, at a small share. Of all its neighbours, those that weigh most in
    the best documents then join the query as terms of their own. The constants were set on Vaswani and Cranfield.
    """

    NEIGHBOURS = 100
    POOLED = 10  # the nearest neighbours, which are pooled with the word
    SHARE = 0.1  # of an occurrence, for a pooled neighbour with a cosine of 1
    DOCUMENTS = 10  # the best documents, which choose among the neighbours
    SHARPNESS = 4  # a document's say is its score to this power
    TERMS = 20  # the neighbours that join the query

    def __init__(self, index: Index, queries: Sequence[Sequence[str]]) -> None:
        self._index, self._queries = index, queries
        self._by_document = index.counts.T.tocsr()
        self._by_document.data = index.saturated(self._by_document.data, self._by_document.tocoo().row)
        self.asked = sorted({word for query in queries for word in query})

    def queries(self, related: Related) -> list[Query]:
        """Return the queries, expanded with these related words."""
        row_of = self._index.row
        found = {word: [(row_of(other), score) for other, score in related.get(word, ())] for word in self.asked}
        neighbours = {word: {row: score for row, score in pairs if row is not None} for word, pairs in found.items()}
        pools = {word: self._pool(word, neighbours[word]) for word in self.asked}
        queries: list[Query] = []
        for words in self._queries:
            proposed = {row for word in words for row in neighbours[word]}.difference(map(row_of, words))
            pooled = [pools[word] for word in words]
            queries.append(pooled + self._supported(pooled, np.array(sorted(proposed), np.int64)))
        return queries

    def _pool(self, word: str, neighbours: Mapping[int, float]) -> Pool:
        nearest = islice(neighbours.items(), self.POOLED)
        shares = {row: self.SHARE * min(score, 1) ** 2 for row, score in nearest if score > 0}
        own = self._index.row(word)
        return Pool(shares if own is None else shares | {own: 1})

    def _supported(self, query: Query, proposed: Ints) -> list[Pool]:
        scores = self._index.bm25(query)
        best = best_documents(scores, self.DOCUMENTS)
        if not len(best):
            return []
        support = scores[best] ** self.SHARPNESS @ self._by_document[best] * self._index.idf(self._index.df)
        # Were the best-supported terms of all proposed, together they would weigh as much as the query.
        weights = len(query) * support[proposed] / np.sort(support)[-self.TERMS :].sum()
        chosen = np.argsort(-weights, kind="stable")[: self.TERMS]
        return [Pool({int(proposed[place]): 1}, weights[place]) for place in chosen if weights[place]]


EXPANSIONS: dict[str, type[Weighted | Synonyms]] = {"weighted": Weighted, "syn": Synonyms}
