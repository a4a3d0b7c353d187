"""Holding torch to a number of threads."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import torch

from kgembed.numerics.threads import Map, thread_count


@contextmanager
def torch_threads(threads: int) -> Iterator[None]:
    """Let each of torch's operations use this many threads."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def torch_workers(most: int) -> Iterator[Map]:
    """Give a `map` that runs on up to `most` threads, on each of which torch uses one.

    torch's own threads meet after every operation, and so crawl when other programs share the cores. These meet once
    for each `map`, and their results do not depend on how many they are.
    """
    threads = min(most, thread_count())
    with torch_threads(1), ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        yield pool.map if threads > 1 else map
