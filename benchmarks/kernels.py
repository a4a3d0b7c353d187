"""Each hand-written kernel beside the plain way to do its job. A kernel stays only while it wins here.

The comparisons are in processor seconds on one thread, on random data. Nothing here needs the database.
"""

import time
from unittest.mock import patch

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_info

from benchmarks.harness import Bench
from kgembed.numerics import nearest, svd
from kgembed.numerics.arrays import unit_rows
from kgembed.numerics.threads import thread_limit


def run(bench: Bench) -> None:
    with thread_limit(1):
        dense_search(bench)
        sparse_search(bench)
        sparse_times_dense(bench)


def processor_seconds(function) -> float:
    """The least of three runs, of which the first may compile."""
    seconds = []
    for _ in range(3):
        started = time.process_time()
        function()
        seconds.append(time.process_time() - started)
    return min(seconds)


def compare(bench: Bench, what: str, ours: float, plain: float) -> None:
    bench.report(what, f"{ours:.2f} s against {plain:.2f} s: {plain / ours:.1f}x", "> 1x")


def sorted_best(products, k: int):
    best = np.argpartition(products, -k, axis=1)[:, -k:]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(products, best, axis=1), axis=1), axis=1)


def dense_search(bench: Bench, k: int = 100) -> None:
    candidates = unit_rows(np.random.default_rng(0).standard_normal((60_000, 300), np.float32))
    queries = candidates[: nearest.TILE_QUERIES]
    with patch.object(nearest, "HAS_AVX512", False):
        heaps = processor_seconds(lambda: nearest.top_k(queries, candidates, k))
    plain = processor_seconds(lambda: sorted_best(queries @ candidates.T, k))
    compare(bench, "dense neighbours: tiles and heaps against argpartition", heaps, plain)
    if nearest.HAS_AVX512:
        ours = processor_seconds(lambda: nearest.top_k(queries, candidates, k))
        blas = {
            pool.get("architecture", pool["internal_api"]) for pool in threadpool_info() if pool["user_api"] == "blas"
        }
        compare(bench, f"dense neighbours: our AVX-512 product against BLAS ({', '.join(blas)})", ours, heaps)


def sparse_search(bench: Bench, k: int = 100) -> None:
    rows = sparse.random_array((10_000, 20_000), density=0.01, format="csr", dtype=np.float32, rng=0)
    queries = rows[:2000]
    ours = processor_seconds(lambda: nearest.sparse_top_k(queries, rows, k))
    plain = processor_seconds(lambda: sorted_best((queries @ rows.T).toarray(), k))
    compare(bench, "sparse neighbours against scipy's product and argpartition", ours, plain)


def sparse_times_dense(bench: Bench) -> None:
    """The step that the SVD repeats, and the simplest use of `simd`."""
    rows = sparse.random_array((20_000, 20_000), density=0.01, format="csr", dtype=np.float32, rng=0)
    basis = np.random.default_rng(0).standard_normal((20_000, 320), np.float32)
    ours = processor_seconds(lambda: svd.project([rows], basis))
    compare(bench, "sparse times dense: sums in registers against scipy", ours, processor_seconds(lambda: rows @ basis))
