"""Products of a sparse square matrix with many vectors, and its leading eigenvectors."""

import math
from itertools import pairwise

import numpy as np
from scipy import sparse

from kgembed.numerics import lapack
from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel
from kgembed.numerics.noise import noise
from kgembed.numerics.simd import LANES, aligned_zeros, broadcast, load, multiply_add, padded, store
from kgembed.numerics.threads import parallel_map, thread_count

_MOST_GAIN = 300  # between the directions of one basis; float32 loses the weaker ones beyond this
_LANCZOS_STEPS = 12


def in_lanes(vectors: Array) -> Floats:
    """Return a copy of the vectors in the layout that `combine` needs, with zeros in the added columns."""
    copy = aligned_zeros(len(vectors), padded(vectors.shape[1]))
    copy[:, : vectors.shape[1]] = vectors
    return copy


def combine(matrix: sparse.csr_array, vectors: Floats, other: Floats, factors: tuple[float, ...], out: Floats) -> None:
    """Set `out` to `a * matrix @ vectors + b * vectors + c * other`, for the `factors` a, b and c.

    One pass over memory does it all, several times as fast as scipy. `out` may be `other`, but not `vectors`.
    """
    threads = thread_count()
    bounds = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, threads + 1)[1:-1]).tolist()
    arrays = (matrix.indptr, matrix.indices, matrix.data, vectors, other, np.array(factors, np.float32), out)
    parallel_map(lambda rows: _combine_rows(*arrays, *rows), pairwise([0, *bounds, len(out)]))


def leading_eigenvectors(matrix: sparse.csr_array, count: int, products: int, seeds: Array) -> tuple[Floats, Floats]:
    """Return about the `count` largest eigenvalues of a symmetric matrix, and their eigenvectors as columns.

    This is Chebyshev-filtered subspace iteration (Zhou, Saad, Tiago and Chelikowsky 2006). Where many eigenvalues lie
    close together, as in a large sparse graph, the vectors are random mixtures of them all, so none is cut off.

    Args:
        matrix: The matrix, whose eigenvalues lie between -1 and 1.
        count: How many to find.
        products: How often to multiply the matrix with the vectors.
        seeds: The `key_seeds` of the rows, which choose the random start.
    """
    size, width = matrix.shape[0], padded(count + LANES // 2)
    if size <= 2 * width:
        values, vectors = lapack.eigh(matrix.toarray())
        return values[::-1][:count].astype(np.float32), vectors[:, ::-1][:, :count].astype(np.float32)

    basis, spare = noise(seeds, width, stream=0), aligned_zeros(size, width)
    lowest, highest = _extremes(matrix, basis[:, 0].copy())
    cut = 0.0
    while True:
        centre, radius = (cut + lowest) / 2, (cut - lowest) / 2
        degree = int(math.acosh(_MOST_GAIN) / math.acosh(max((highest - centre) / radius, 1.001)))
        degree = max(1, min(degree, products - 1))
        combine(matrix, basis, basis, (1 / radius, -centre / radius, 0), spare)
        for _ in range(degree - 1):
            combine(matrix, spare, basis, (2 / radius, -2 * centre / radius, -1), basis)
            basis, spare = spare, basis
        combine(matrix, spare, spare, (1, 0, 0), basis)
        values, axes = _ritz_pairs(spare, basis)
        np.matmul(spare, axes, out=basis)
        products -= degree + 1
        if products < 2:
            return values[:count], basis[:, :count]
        cut = max(float(values[-1]), 0.0)


def _ritz_pairs(basis: Floats, image: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues within the span of `basis`, largest first, and the mixtures of its columns that have them."""
    strengths, axes = lapack.eigh((basis.T @ basis).astype(np.float64))
    reliable = strengths > 1e-7 * strengths[-1]
    whitening = axes * reliable / np.sqrt(np.maximum(strengths, 1e-30))
    values, turn = lapack.eigh(whitening.T @ (basis.T @ image) @ whitening)
    return values[::-1].astype(np.float32), np.ascontiguousarray(whitening @ turn[:, ::-1], np.float32)


def _extremes(matrix: sparse.csr_array, vector: Floats) -> tuple[float, float]:
    """Close bounds on the lowest and highest eigenvalue, from a few steps of Lanczos' method."""
    previous = np.zeros_like(vector)
    vector /= np.linalg.norm(vector)
    diagonal, beside = list[float](), [0.0]
    while len(diagonal) < _LANCZOS_STEPS and (not diagonal or beside[-1] > 1e-4):
        image = matrix @ vector
        diagonal.append(float(image @ vector))
        image -= diagonal[-1] * vector + beside[-1] * previous
        beside.append(float(np.linalg.norm(image)))
        previous, vector = vector, image / max(beside[-1], 1e-30)
    values = np.linalg.eigvalsh(np.diag(diagonal) + np.diag(beside[1:-1], -1))
    return min(float(values[0]), 0) * 1.05 - 0.01, float(values[-1]) * 1.05


@kernel
def _combine_rows(
    offsets: Array,
    columns: Array,
    values: Array,
    vectors: Array,
    other: Array,
    factors: Array,
    out: Array,
    first: int,
    last: int,
) -> None:
    width = vectors.shape[1]
    for row in range(first, last):
        # A few neighbours at a time, so that their rows stay in the nearest cache from one strip to the next.
        for strip in range(0, width, LANES):
            here = row * width + strip
            own = multiply_add(broadcast(factors[1]), load(vectors, here), broadcast(0))
            store(out, here, multiply_add(broadcast(factors[2]), load(other, here), own))
        for start in range(offsets[row], offsets[row + 1], 16):
            for strip in range(0, width, LANES):
                total = broadcast(0)
                for at in range(np.uint64(start), np.uint64(min(start + 16, offsets[row + 1]))):
                    neighbour = load(vectors, np.int64(columns[at]) * width + strip)
                    total = multiply_add(broadcast(values[at]), neighbour, total)
                here = row * width + strip
                store(out, here, multiply_add(broadcast(factors[0]), total, load(out, here)))
