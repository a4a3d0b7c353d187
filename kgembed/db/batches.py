"""Cutting work into batches that fit the server's limits on a transaction."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from kgembed.db.failures import TransactionTooLargeError

BATCHES_AT_ONCE = 3
_MOST_PARTS = 4096


def parallel_map[T](run_batch: Callable[[int], T], starts: Iterable[int]) -> Iterator[T]:
    """Yield each batch's result in order. One batch is packed or read while the server runs another."""
    with ThreadPoolExecutor(BATCHES_AT_ONCE) as pool:
        yield from pool.map(run_batch, starts)


def in_slices[T](run_slice: Callable[[slice], T], size: int, step: int, *, parallel: bool = False) -> list[T]:
    """Return the results of `run_slice` on consecutive slices of `range(size)`. A size of 0 gives one empty slice.

    A slice that is too large for the server is halved, and later slices keep to the smaller length.

    Args:
        run_slice: Runs one transaction on these rows.
        size: The number of rows.
        step: The length of slice to start with.
        parallel: Whether slices run side by side, which suits those that lock no node in common.

    Raises:
        TransactionTooLargeError: If a single row is too much for the server.
    """
    length = step

    def run_batch(start: int) -> list[T]:
        nonlocal length
        results: list[T] = []
        batch_end = min(start + step, size)
        while start < batch_end or not results:
            end = min(start + length, batch_end)
            try:
                results.append(run_slice(slice(start, end)))
                start = end
            except TransactionTooLargeError:
                if end - start <= 1:
                    raise
                length = min(length, (end - start) // 2)
        return results

    starts = range(0, max(size, 1), step)
    batches = parallel_map(run_batch, starts) if parallel else map(run_batch, starts)
    return [result for batch in batches for result in batch]


def in_parts[T](run_part: Callable[[int, int], T]) -> list[T]:
    """Return `run_part(part, parts)` for each part of a scan, which has as few parts as the server has room for.

    Raises:
        TransactionTooLargeError: If even the smallest parts are too much for the server.
    """
    parts = 1
    while True:
        try:
            return [run_part(part, parts) for part in range(parts)]
        except TransactionTooLargeError:
            if parts >= _MOST_PARTS:
                raise
            parts = 2 * parts + 1  # odd, as ids often come in even steps


def joined_columns(results: Iterable[list[dict[str, Any]]]) -> dict[str, list[Any]]:
    """Return the lists that the batches of a query collected, joined column by column."""
    joined: dict[str, list[Any]] = {}
    for rows in results:
        for row in rows:
            for column, values in row.items():
                joined.setdefault(column, []).extend(values)
    return joined
