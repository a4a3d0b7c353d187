"""The rotation that brings one set of vectors nearest to another (orthogonal Procrustes, Schönemann 1966)."""

import numpy as np

from kgembed.numerics import lapack
from kgembed.numerics.arrays import Array, Floats


def best_rotation(vectors: Floats, targets: Floats) -> tuple[Array, float]:
    """Return the rotation of `vectors` onto `targets`, and the sum of the rows' dot products once it is applied."""
    left, strengths, right = lapack.svd((vectors.T @ targets).astype(np.float64))
    return left @ right, float(strengths.sum())
