"""The dot products of all pairs of sparse profiles."""

import numpy as np
from scipy import sparse

from kgembed.numerics.arrays import Array, Floats
from kgembed.numerics.jit import kernel
from kgembed.numerics.threads import parallel_map, thread_count


def all_dot_products(profiles: sparse.csr_array) -> Floats:
    """Return the dot product of every two rows.

    Two profiles share few of their columns, so this goes through the rows that each column has, as a search engine
    goes through its postings.
    """
    postings = sparse.csc_array(profiles)
    rows = (profiles.indptr.astype(np.uint64), profiles.indices.astype(np.uint32), profiles.data)
    columns = (postings.indptr.astype(np.uint64), postings.indices.astype(np.uint32), postings.data)
    lower, threads = np.zeros((profiles.shape[0], profiles.shape[0]), np.float32), thread_count()
    parallel_map(lambda thread: _lower_triangle(rows, columns, lower, thread, threads), range(threads))
    return np.asarray(lower + np.tril(lower, -1).T)


type _Compressed = tuple[Array, Array, Array]


@kernel
def _lower_triangle(rows: _Compressed, columns: _Compressed, lower: Array, thread: int, threads: int) -> None:
    (row_offsets, row_columns, row_values), (offsets, others, values) = rows, columns
    ends = offsets[:-1].copy()  # for each column, where its rows after the current one begin
    for row in range(len(lower)):
        products = lower[row]
        for entry in range(row_offsets[row], row_offsets[row + 1]):
            column, value = row_columns[entry], row_values[entry]
            ends[column] += np.uint64(1)
            if row % threads == thread:
                for at in range(offsets[column], ends[column]):
                    products[others[at]] += value * values[at]
