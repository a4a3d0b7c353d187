"""Array types, and the array helpers that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]


def unit_rows(matrix: Array) -> Floats:
    """Rows scaled to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return np.asarray(matrix / np.maximum(lengths, 1e-30), dtype=np.float32)


def ranges(starts: Array, lengths: Array) -> Ints:
    """`arange(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths)
    return np.asarray(np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + lengths, lengths))
