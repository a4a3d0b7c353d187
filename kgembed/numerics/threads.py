"""How many threads the work may use, and running kernels on them.

Kernels release the interpreter's lock, so plain threads run them side by side. numba's own `parallel=True` is not
used, because it loads an OpenMP library. A process shares one copy of that with torch, whichever comes first decides
which copy, and its threads spin while they wait, on cores that other programs need.
"""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numba
from threadpoolctl import threadpool_limits

type Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]  # `map`, or one that runs on threads

_AVAILABLE: int = numba.config.NUMBA_NUM_THREADS  # the cores that this process may use, unless the user set it
_limit = ContextVar("thread_limit", default=_AVAILABLE)


def thread_count() -> int:
    """Return the number of threads that the current work may use."""
    return _limit.get()


@contextmanager
def thread_limit(threads: int | None) -> Iterator[None]:
    """Hold our kernels, BLAS and OpenMP to this many threads. None keeps the current limit."""
    with _limit.set(min(threads or thread_count(), _AVAILABLE)), threadpool_limits(thread_count()):
        yield


def parallel_map[Item, Result](function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Return the function's result for each item, in order, worked out on up to `thread_count()` threads."""
    items = list(items)
    threads = min(thread_count(), len(items))
    if threads < 2:
        return list(map(function, items))
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(function, items))
