"""The threads and memory that training may use."""

from collections.abc import Iterator
from contextlib import contextmanager

import numba
from threadpoolctl import threadpool_limits

from kgembed.numerics.jit import thread_count
from kgembed.support.limits import check_memory

_COPIES = 4  # the vectors, and what a method keeps beside them
_BYTES_PER_EDGE = 100


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Hold numba, BLAS and OpenMP to this many threads. Methods read it from `numba.get_num_threads()`."""
    before = thread_count()
    limit = min(threads or before, numba.config.NUMBA_NUM_THREADS)
    numba.set_num_threads(limit)
    try:
        with threadpool_limits(limit):
            yield
    finally:
        numba.set_num_threads(before)


def check_room(vectors: int, dim: int, edges: int = 0, more: int = 0) -> None:
    """Refuse a run that cannot fit. `more` is the bytes that the method's own settings ask for."""
    needed = _COPIES * 4 * vectors * dim + _BYTES_PER_EDGE * edges
    way_out = "select less, or lower --dim" if needed > more else "lower --entries, --negatives or the like"
    check_memory(needed + more, f"training {vectors:,} vectors of {dim} dimensions", way_out)
