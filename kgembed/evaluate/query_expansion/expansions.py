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
    """Each word's `count` nearest: of all the model's words, or of those that are other terms `within` an index."""
    rows = {word: row for word in words if (row := model.find(word)) is not None}
    if within is None:
        spelled = dict(enumerate(model.keys))
    else:
        shortest_last = sorted(within.row_of_word, key=len, reverse=True)
        spelled = {row: word for word in shortest_last if (row := model.find(word)) is not None}
    asked, among = (np.array(list(each), np.int64) for each in (rows.values(), sorted(spelled)))
    # Twice as many, since some will share a stem.
    found, scores = neighbour_rows(model, asked, 2 * count, among)
    term, related = within.row if within else str, {}
    for word, others, values in zip(rows, found.tolist(), scores.tolist(), strict=True):
        by_term = {term(word): (word, 1.0)}
        for row, score in zip(others, values, strict=True):
            if row >= 0:
                by_term.setdefault(term(spelled[row]), (spelled[row], score))
        related[word] = list(by_term.values())[1 : 1 + count]
    return related


def at_random(index: Index, words: Sequence[str], count: int) -> Related:
    """Any of the index's terms, with the score 0: what an expansion gains without a thesaurus."""
    terms, random = list({row: word for word, row in index.row_of_word.items()}.values()), np.random.default_rng(0)
    picks = (random.choice(len(terms), min(count, len(terms)), replace=False) for _ in words)
    return {word: [(terms[pick], 0.0) for pick in picked] for word, picked in zip(words, picks, strict=True)}


def from_wordnet(words: Sequence[str]) -> Related:
    """The synonyms of each word's likeliest reading, all with the score 1."""
    wordnet = english()
    readings = {word: wordnet.reading(word) for word in words}
    return {word: [(other, 1.0) for other in wordnet.synonyms(*found)] for word, found in readings.items() if found[1]}


def unexpanded(index: Index, queries: Sequence[Sequence[str]]) -> list[Query]:
    return [[Pool({row: 1}) for row in map(index.row, words) if row is not None] for words in queries]


class Synonyms:
    """The paper's: a noun's counts are pooled with those of its neighbours, singular and plural, all in full.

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
        pools = {word: self._pool(word, related.get(word, ())) for query in self._queries for word in query}
        return [[pools[word] for word in query] for query in self._queries]

    def _pool(self, word: str, neighbours: Sequence[tuple[str, float]]) -> Pool:
        members = [word, *(other for other, _ in neighbours)]
        forms = [form for member in members for form in (member, *self._forms.get(self._base.get(member, member), ()))]
        return Pool({row: 1 for row in map(self._index.row, forms) if row is not None})


class Weighted:
    """Ours. The thesaurus proposes words, and the documents that the query finds best say which of them fit.

    A word's nearest few are first pooled with it, at a small share. Of all its neighbours, those that weigh most in
    the best documents then join the query as terms of their own. The constants were set on Vaswani and Cranfield.
    """

    NEIGHBOURS, POOLED, SHARE = 100, 10, 0.1
    DOCUMENTS, SHARPNESS, TERMS = 10, 4, 20

    def __init__(self, index: Index, queries: Sequence[Sequence[str]]) -> None:
        self._index, self._queries = index, queries
        self._by_document = index.counts.T.tocsr()
        self._by_document.data = index.saturated(self._by_document.data, self._by_document.tocoo().row)
        self.asked = sorted({word for query in queries for word in query})

    def queries(self, related: Related) -> list[Query]:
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
