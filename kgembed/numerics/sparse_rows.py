"""Rows of varying length, for the look-ups that must not wait for scipy to be imported."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from kgembed.numerics.arrays import Array, Floats, Ints, ranges


@dataclass(frozen=True, eq=False)
class SparseRows:
    """A matrix in compressed sparse rows: row `i` has the `columns` and `values` from `offsets[i]` to the next."""

    offsets: Ints
    columns: Ints
    values: Floats

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """Return the rows of one of scipy's CSR arrays."""
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data.astype(np.float32))

    def entries(self, rows: Ints) -> tuple[Ints, Ints, Floats]:
        """Return, for each entry of these rows, the position of its row in `rows`, its column and its value."""
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        at = ranges(self.offsets[rows], lengths)
        return np.repeat(np.arange(len(rows)), lengths), self.columns[at], self.values[at]

    def take(self, rows: Ints, new_column: Ints | None = None) -> Self:
        """Return only these rows. `new_column` renumbers the columns, and drops those for which it has -1."""
        positions, columns, values = self.entries(rows)
        if new_column is not None:
            columns = new_column[columns].astype(np.int32)
            is_kept = columns >= 0
            positions, columns, values = positions[is_kept], columns[is_kept], values[is_kept]
        return type(self)(np.searchsorted(positions, np.arange(len(rows) + 1)), columns, values)

    def to_arrays(self) -> dict[str, Array]:
        """Return the three arrays by name, for saving."""
        return dict(vars(self))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """Return the rows that `to_arrays` was called on."""
        return cls(**arrays)
