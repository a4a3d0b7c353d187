"""Exact nearest-neighbour search in bounded memory."""

import numpy as np

from kgembed.arrays import Floats, Ints

_BLOCK_SCORES = 1 << 25


def top_k(queries: Floats, candidates: Floats, k: int, exclude: Ints | None = None) -> tuple[Ints, Floats]:
    """For each query, the rows of the `k` candidates with the highest dot product, best first, and the scores.

    `exclude` names one candidate per query to leave out, usually the query itself.
    """
    k = max(0, min(k, len(candidates) - (exclude is not None)))
    rows = np.empty((len(queries), k), np.int32)
    scores = np.empty((len(queries), k), np.float32)
    step = max(1, _BLOCK_SCORES // max(1, len(candidates)))
    for start in range(0, len(queries) if k else 0, step):
        block = slice(start, start + step)
        products = queries[block] @ candidates.T
        if exclude is not None:
            products[np.arange(len(products)), exclude[block]] = -np.inf
        best = np.sort(np.argpartition(products, -k, axis=1)[:, -k:], axis=1)
        order = np.argsort(-np.take_along_axis(products, best, axis=1), axis=1, kind="stable")
        rows[block] = np.take_along_axis(best, order, axis=1)
        scores[block] = np.take_along_axis(products, rows[block], axis=1)
    return rows, scores
