"""Random numbers that belong to a key, and not to its position.

A randomised method that starts from them gives nearly the same vectors after some nodes have come or gone.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel
from kgembed.numerics.simd import aligned_zeros


def key_seeds(keys: Sequence[str], seed: int) -> Array:
    """Return a number for each key, which depends on nothing but that key and the seed."""
    checksums = np.fromiter(map(zlib.crc32, map(str.encode, keys)), np.uint64, len(keys))
    return checksums | np.uint64(seed) << np.uint64(32)


def noise(seeds: Array, width: int, stream: int) -> Floats:
    """Return a row of numbers from -0.5 to 0.5 for each of `key_seeds`. Different streams are independent."""
    rows = aligned_zeros(len(seeds), width)
    _fill(seeds, np.uint64(stream), rows)
    return rows


@kernel
def _fill(seeds: Array, stream: np.uint64, rows: Array) -> None:
    for row in range(len(seeds)):
        start = _mixed(_mixed(seeds[row]) + stream)
        for column in range(rows.shape[1]):
            rows[row, column] = np.float32(_mixed(start + np.uint64(column)) >> np.uint64(40)) / 2**24 - 0.5


@kernel
def _mixed(value: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014)."""
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))
