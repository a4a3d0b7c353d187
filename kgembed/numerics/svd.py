"""Principal directions of a large sparse matrix, by randomised subspace iteration (Halko et al. 2011).

The matrix comes as blocks of rows. A dense factor is cut into strips of columns: a strip stays in cache and
belongs to one thread, so the result does not depend on their number.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from scipy import sparse

from kgembed.numerics import lapack
from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel
from kgembed.numerics.noise import noise
from kgembed.numerics.simd import LANES, aligned_zeros, broadcast, load, multiply_add, padded, store
from kgembed.numerics.threads import parallel_map, thread_count
from kgembed.support.progress import progress

_OVERSAMPLING = 10
EXACT_ROWS = 1500

RowBlocks = Sequence[sparse.csr_array]


def reduce(
    blocks: RowBlocks,
    dim: int,
    seed: int,
    *,
    iterations: int,
    centre: bool = False,
    row_seeds: Array | None = None,
    more: Iterable[sparse.csr_array] = (),
) -> Floats:
    """Return the rows' coordinates along their principal directions, strongest first.

    Args:
        blocks: The rows that set the directions.
        dim: The number of directions.
        seed: Chooses the random start.
        iterations: Power iterations. With few, weaker directions are mixed in at random and not cut off.
        centre: Whether to take the mean row away first, as PCA does.
        row_seeds: The `key_seeds` of the rows, if the random start is to follow their keys.
        more: Rows that follow in the result. They are only projected, a block at a time, so need not fit in memory.
    """
    rows = sum(block.shape[0] for block in blocks)
    if rows <= EXACT_ROWS:
        products = gram(sparse.vstack([*blocks, *more], format="csr"))
        return factor_symmetric(_double_centred(products) if centre else products, dim, seed)
    width = padded(dim + _OVERSAMPLING)
    if row_seeds is None:
        start = np.random.default_rng(seed).random((rows, width), np.float32) - np.float32(0.5)
    else:
        start = noise(row_seeds, width, stream=1)
    basis = _row_basis(blocks, start, iterations, centre=centre)
    del start
    coordinates = project(chain(blocks, more), basis)
    del basis
    if centre:
        coordinates -= coordinates[:rows].mean(axis=0)
    return np.asarray(coordinates @ principal_axes(coordinates[:rows], dim)[0], np.float32)


def _double_centred(products: Floats) -> Floats:
    """In place: the dot products that the same points have about their mean."""
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    return products


def factor_symmetric(products: Floats, dim: int, seed: int) -> Floats:
    """Return points in `dim` dimensions whose dot products come closest to these."""
    if len(products) <= max(EXACT_ROWS, 2 * dim):
        basis = np.eye(len(products), dtype=np.float32)
    else:
        basis = np.random.default_rng(seed).standard_normal((len(products), dim + 4 * _OVERSAMPLING), np.float32)
        for _ in range(3):
            basis = lapack.qr(products @ basis)[0]
    strengths, directions = lapack.eigh((basis.T @ (products @ basis)).astype(np.float64))
    weakest_first = basis @ (directions * np.sqrt(np.maximum(strengths, 0)))
    return _widened(weakest_first[:, ::-1][:, :dim], dim)


def _row_basis(blocks: RowBlocks, coordinates: Floats, iterations: int, *, centre: bool) -> Floats:
    """Orthonormal columns that span what the rows have most in common, from random coordinates for the rows."""
    with progress("Finding the principal directions", iterations + 1) as advance:
        for iteration in range(iterations + 1):
            if centre:
                coordinates -= coordinates.mean(axis=0)
            basis = _orthonormal(transposed_product(blocks, coordinates))
            if iteration < iterations:
                coordinates[:] = project(blocks, basis)
            advance(1)
    return basis


def principal_axes(matrix: Floats, dim: int) -> tuple[Floats, Floats]:
    """Return the `dim` strongest right singular vectors as columns, and their singular values."""
    strengths, axes = lapack.eigh((matrix.T @ matrix).astype(np.float64))
    strongest = np.sqrt(np.maximum(strengths[::-1][:dim], 0))
    return _widened(axes[:, ::-1][:, :dim], dim), _widened(strongest[None], dim)[0]


def project(blocks: Iterable[sparse.csr_array], basis: Floats) -> Floats:
    """Return the rows times a basis whose width is a multiple of `LANES`."""
    strips = aligned_zeros(basis.shape[1] // LANES, len(basis), LANES)
    strips[:] = basis.reshape(len(basis), -1, LANES).swapaxes(0, 1)
    return np.concatenate([_gather(block.indptr, block.indices, block.data, strips) for block in blocks])


def gram(matrix: sparse.csr_array) -> Floats:
    """Return the dot product of every two rows."""
    strips = aligned_zeros(thread_count(), matrix.shape[1], LANES)
    lower = np.tril(_lower_gram(matrix.indptr, matrix.indices, matrix.data, strips)[:, : matrix.shape[0]])
    return np.asarray(lower + np.tril(lower, -1).T)


def transposed_product(blocks: RowBlocks, dense: Floats) -> Floats:
    """Return the transposed matrix times a dense one, which is padded with zeros to whole strips."""
    dense = _widened(dense, padded(dense.shape[1]))
    strips = aligned_zeros(dense.shape[1] // LANES, blocks[0].shape[1], LANES)
    first = 0
    for block in blocks:
        _scatter(block.indptr, block.indices, block.data, dense[first : first + block.shape[0]], strips)
        first += block.shape[0]
    return strips.swapaxes(0, 1).reshape(strips.shape[1], -1)


def _orthonormal(matrix: Floats) -> Floats:
    axes, strengths = principal_axes(matrix, matrix.shape[1])
    reliable = strengths > 1e-3 * strengths[0]  # the rest is float32's rounding
    return np.asarray(matrix @ (axes * reliable / np.maximum(strengths, 1e-30)), np.float32)


def _widened(matrix: Array, width: int) -> Floats:
    if matrix.shape[1] < width:
        matrix = np.pad(matrix, ((0, 0), (0, width - matrix.shape[1])))
    return np.ascontiguousarray(matrix, np.float32)


def _gather(offsets: Array, columns: Array, values: Array, strips: Array) -> Array:
    result = np.empty((len(offsets) - 1, len(strips) * LANES), np.float32)
    parallel_map(lambda at: _gather_strip(offsets, columns, values, result, strips[at], at), range(len(strips)))
    return result


@kernel
def _gather_strip(offsets: Array, columns: Array, values: Array, dense: Array, strip: Array, number: int) -> None:
    for row in range(len(offsets) - 1):
        even, odd = broadcast(0), broadcast(0)  # two sums, so that an addition need not wait for the last one
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            even, odd = odd, multiply_add(broadcast(values[at]), load(strip, np.int64(columns[at]) * LANES), even)
        store(dense, row * dense.shape[1] + np.int64(number) * LANES, multiply_add(broadcast(1), even, odd))


def _scatter(offsets: Array, columns: Array, values: Array, dense: Array, strips: Array) -> None:
    parallel_map(lambda at: _scatter_strip(offsets, columns, values, dense, strips[at], at), range(len(strips)))


@kernel
def _scatter_strip(offsets: Array, columns: Array, values: Array, dense: Array, strip: Array, number: int) -> None:
    for row in range(len(offsets) - 1):
        lanes = load(dense, row * dense.shape[1] + np.int64(number) * LANES)
        for at in range(np.uint64(offsets[row]), np.uint64(offsets[row + 1])):
            target = np.int64(columns[at]) * LANES
            store(strip, target, multiply_add(broadcast(values[at]), lanes, load(strip, target)))


def _lower_gram(offsets: Array, columns: Array, values: Array, strips: Array) -> Array:
    rows = len(offsets) - 1
    result = np.zeros((rows, padded(rows)), np.float32)
    parallel_map(lambda thread: _gram_share(offsets, columns, values, result, strips, thread), range(len(strips)))
    return result


@kernel
def _gram_share(offsets: Array, columns: Array, values: Array, result: Array, strips: Array, thread: int) -> None:
    strip = strips[thread]
    for number in range(thread, result.shape[1] // LANES, len(strips)):
        first, last = number * LANES, min(number * LANES + LANES, len(result))
        for row in range(first, last):
            for at in range(offsets[row], offsets[row + 1]):
                strip[columns[at], row - first] = values[at]
        _gather_strip(offsets[first:], columns, values, result[first:], strip, number)
        for at in range(offsets[first], offsets[last]):
            strip[columns[at]] = 0
