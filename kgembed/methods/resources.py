"""The threads and memory that training may use."""

from collections.abc import Iterator
from contextlib import contextmanager

import numba
import psutil
from threadpoolctl import threadpool_limits

from kgembed.errors import KgembedError

_COPIES = 3  # the vectors, and the least that any method keeps beside them


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Hold numba, BLAS and OpenMP to this many threads. Methods read it from `numba.get_num_threads()`."""
    before = numba.get_num_threads()
    limit = min(threads or before, numba.config.NUMBA_NUM_THREADS)
    numba.set_num_threads(limit)
    try:
        with threadpool_limits(limit):
            yield
    finally:
        numba.set_num_threads(before)


def check_memory(nodes: int, dim: int) -> None:
    needed, total = _COPIES * 4 * nodes * dim, psutil.virtual_memory().total
    if needed > total:
        raise KgembedError(
            f"{nodes:,} nodes at {dim} dimensions need over {needed / 2**30:.0f} GB, and this machine has "
            f"{total / 2**30:.0f}; lower --dim or --vocab-size"
        )
