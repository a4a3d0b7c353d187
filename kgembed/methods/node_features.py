"""The numeric features of all of a graph's nodes, on one scale."""

import numpy as np

from kgembed.graph import Graph
from kgembed.numerics.arrays import Floats

_FARTHEST = 3  # standard deviations


def scaled_features(graph: Graph) -> Floats:
    """Return a row of centred features for each main node, whose mean square length is 1. Missing values are 0.

    Labels whose matrices are equally wide share their columns. A column of zeros and ones keeps its scale, so that
    a rare flag does not drown the others, and any other is standardised.
    """
    widths = sorted({matrix.shape[1] for matrix in graph.features.values()})
    values = np.full((graph.size, sum(widths)), np.nan, np.float32)
    for label, matrix in graph.features.items():
        first = sum(widths[: widths.index(matrix.shape[1])])
        values[graph.rows(label), first : first + matrix.shape[1]] = matrix
    is_missing = np.isnan(values)
    values[is_missing] = 0
    is_flag = ((values == 0) | (values == 1)).all(axis=0)
    counts = np.maximum((~is_missing).sum(axis=0), 1)
    values -= (values.sum(axis=0, dtype=np.float64) / counts).astype(np.float32)
    values[is_missing] = 0
    deviations = np.sqrt(np.einsum("ij,ij->j", values, values, dtype=np.float64) / counts)
    values /= np.where(is_flag | (deviations == 0), 0.5, deviations).astype(np.float32)
    np.clip(values, -_FARTHEST, _FARTHEST, out=values)
    squares = np.einsum("ij,ij->i", values, values)
    return values / np.sqrt(squares[squares > 0].mean()) if squares.any() else values
