"""Pairs of nodes that may be the same thing, judged by their names, their vectors and their neighbours."""

import re
from collections import defaultdict
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from kgembed.graph import Graph
from kgembed.model import Model
from kgembed.numerics.arrays import Array, Floats, Ints
from kgembed.numerics.nearest import top_k
from kgembed.text.tokens import word_parts

_NAME_SHARE, _COSINE_SHARE, _NEIGHBOUR_SHARE = 0.5, 0.3, 0.2
_NEAR_MISS = 0.8  # of a name's similarity, unless the names are equal
_BY_SYNONYMS_ALONE = 0.85  # of it, if neither node has the name as its own
_LINKED = 0.8  # of the score, for two nodes that the graph relates and so tells apart
_NEAREST = 5
_MOST_NAMESAKES = 30
_BLOCK_ROWS, _PARTITIONS = 20_000, 3
_FEWEST_FINALISTS = 20_000


def likely_duplicates(model: Model, graph: Graph, k: int) -> list[dict[str, Any]]:
    """Return the `k` likeliest pairs of nodes of one label, as `Database.duplicates` does.

    A pair scores `0.5 name + 0.3 cosine + 0.2 neighbours`. `name` is the similarity of the two nodes' closest names
    or synonyms, and `neighbours` the share that the node with fewer of them has in common with the other.
    """
    model_rows = np.array([model.key_to_index.get(key, -1) for key in graph.keys])
    vectors = model.vectors.unit[model_rows] * (model_rows >= 0)[:, None]
    names = _names(graph)
    near, namesakes = [], []
    for label in graph.labels:
        rows = np.arange(graph.size)[graph.rows(label)]
        near += _near_pairs(vectors, rows[model_rows[rows] >= 0])
        namesakes += _namesakes(names, rows)
    near_pairs, namesake_pairs = _distinct(near), _distinct(namesakes)
    # Comparing names is the slow part, so only the nearest pairs go on to it.
    finalists = np.argsort(-_dots(vectors, near_pairs), kind="stable")[: max(_FEWEST_FINALISTS, 5 * k)]
    pairs = _distinct([near_pairs[finalists], namesake_pairs])
    if not len(pairs):
        return []

    one_way = graph.training().edges.matrix(graph.size)
    links = sparse.csr_array(one_way + one_way.T > 0, dtype=np.float32)
    first, second = pairs.T
    degrees = np.diff(links.indptr)
    shared = (links[first] * links[second]).sum(axis=1) / np.maximum(np.minimum(degrees[first], degrees[second]), 1)
    scores = _COSINE_SHARE * np.maximum(_dots(vectors, pairs), 0) + _NEIGHBOUR_SHARE * shared
    scores = scores + _NAME_SHARE * _name_similarities(names, pairs) if any(names) else scores / (1 - _NAME_SHARE)
    scores[links[first, second] > 0] *= _LINKED
    best = np.argsort(-scores, kind="stable")[:k]
    return [_row(graph, first[pair], second[pair], float(scores[pair])) for pair in best]


def _names(graph: Graph) -> list[list[str]]:
    """Each node's name and then its synonyms, as sorted words without a plural's `s`.

    A key that is not a code serves for a missing name.
    """
    names = []
    for key, name, aliases in zip(*(graph.nodes[part].tolist() for part in ("key", "name", "aliases")), strict=True):
        own = name if name and name != key else ("" if re.search(r"\d", key) and " " not in key else key)
        spellings = (
            " ".join(sorted(word.removesuffix("s") or word for word in word_parts(text))) for text in (own, *aliases)
        )
        names.append(list(dict.fromkeys(filter(None, spellings))))
    return names


def _namesakes(names: list[list[str]], rows: Ints) -> list[Array]:
    bearers = defaultdict(list)
    for row in rows.tolist():
        for name in names[row]:
            bearers[name].append(row)
    return [np.array(list(combinations(group, 2))) for group in bearers.values() if 1 < len(group) <= _MOST_NAMESAKES]


def _near_pairs(vectors: Floats, rows: Ints) -> list[Array]:
    """Each node with its nearest. Many nodes are halved along random directions, and searched within the parts."""
    random, pairs = np.random.default_rng(0), []
    parts = [rows] * (1 if len(rows) <= _BLOCK_ROWS else _PARTITIONS)
    while parts:
        part = parts.pop()
        if len(part) > _BLOCK_ROWS:
            direction = random.standard_normal(vectors.shape[1], np.float32)
            parts += np.array_split(part[np.argsort(vectors[part] @ direction)], 2)
        elif len(part) > 1:
            nearest, _ = top_k(vectors[part], vectors[part], _NEAREST, exclude=np.arange(len(part)))
            pairs.append(np.column_stack([np.repeat(part, nearest.shape[1]), part[nearest.ravel()]]))
    return pairs


def _distinct(parts: list[Array]) -> Array:
    pairs = np.sort(np.vstack([np.zeros((0, 2), np.int64), *parts]), axis=1)
    return np.column_stack(np.divmod(np.unique(pairs[:, 0] << 32 | pairs[:, 1]), 1 << 32))


def _dots(vectors: Floats, pairs: Array) -> Array:
    blocks = np.array_split(pairs, len(pairs) // _BLOCK_ROWS + 1)
    return np.concatenate([np.einsum("ij,ij->i", vectors[block[:, 0]], vectors[block[:, 1]]) for block in blocks])


def _name_similarities(names: list[list[str]], pairs: Array) -> Array:
    """For each pair, the best cosine of two of its names' letter trigrams. Names with other numbers count half."""
    spellings = sorted({name for row in np.unique(pairs).tolist() for name in names[row]})
    row_of = {name: row for row, name in enumerate(spellings)}
    numbers = [re.findall(r"\d+|\b[ivx]+\b", name) for name in spellings]
    compared, factors = [], []
    for pair, (first, second) in enumerate(pairs.tolist()):
        for one, other in product(names[first], names[second]):
            left, right = row_of[one], row_of[other]
            factor = 1.0 if one == other else _NEAR_MISS / (1 if numbers[left] == numbers[right] else 2)
            is_own = one == names[first][0] or other == names[second][0]
            compared.append((pair, left, right))
            factors.append(factor if is_own else factor * _BY_SYNONYMS_ALONE)
    best = np.zeros(len(pairs))
    if compared:
        trigrams = sparse.csr_array(TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit_transform(spellings))
        owners, lefts, rights = np.array(compared).T
        np.maximum.at(best, owners, (trigrams[lefts] * trigrams[rights]).sum(axis=1) * factors)
    return best


def _row(graph: Graph, first: int, second: int, score: float) -> dict[str, Any]:
    one, other = graph.nodes.iloc[first], graph.nodes.iloc[second]
    row = {"first": one["key"], "second": other["key"], "score": min(score, 1.0)}
    if graph.selection.labels:
        row["label"] = one["label"]
    if one["name"] or other["name"]:
        row |= {"first_name": one["name"] or one["key"], "second_name": other["name"] or other["key"]}
    return row
