"""The neighbours of many words at once, from vectors or from a sparse thesaurus, in plain order of score."""

import numpy as np

from kgembed.model import Model
from kgembed.numerics.arrays import Floats, Ints, unit_rows
from kgembed.numerics.nearest import top_k


def neighbour_rows(model: Model, rows: Ints, k: int, among: Ints | None = None) -> tuple[Ints, Floats]:
    """Return the rows of each word's nearest others, best first, and their scores.

    Args:
        model: A model with vectors or with neighbour lists.
        rows: The words to find neighbours for.
        k: How many to find. Where there are fewer, rows are padded with -1 and scores with 0.
        among: The rows that may be neighbours. By default all may.
    """
    position = np.full(len(model.keys) + 1, -1)  # with a last one for the padding to find
    among = np.arange(len(model.keys)) if among is None else among
    position[among] = np.arange(len(among))
    if lists := model.neighbour_lists:
        allowed = position[lists.rows[rows]] >= 0
        order = np.argsort(~allowed, axis=1, kind="stable")[:, :k]
        found = np.take_along_axis(np.where(allowed, lists.rows[rows], -1), order, axis=1)
        scores = np.take_along_axis(lists.scores[rows], order, axis=1)
    else:
        matrix = model.vectors.matrix
        found, scores = top_k(unit_rows(matrix[rows]), unit_rows(matrix[among]), k, position[rows])
        found = np.append(among, -1)[found]
    padding = ((0, 0), (0, k - found.shape[1]))
    return np.pad(found, padding, constant_values=-1), np.pad(np.where(found >= 0, scores, np.float32(0)), padding)
