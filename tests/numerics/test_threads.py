"""Threads that keep in step, give way, and leave torch alone."""

import subprocess
import sys
import time

import numpy as np
import pytest

from kgembed.numerics.barrier import meet, run_in_step
from kgembed.numerics.threads import parallel_map, thread_count, thread_limit

TRAIN = """
import kgembed
graph = kgembed.Graph.from_triples([(f"n{child}", "r", f"n{child // 3}") for child in range(1, 30)])
kgembed.train(graph, "rw", dim=128, walks=100)
"""
REPORT = """
import numba, threadpoolctl, pytest
with pytest.raises(ValueError, match="not initialized"):
    numba.threading_layer()
pools = [pool for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "openmp"]
print(torch.get_num_threads(), sorted((pool["filepath"], pool["num_threads"]) for pool in pools))
"""


def test_a_limit_holds_inside_its_block_only():
    before = thread_count()
    with thread_limit(1), thread_limit(None):
        assert thread_count() == 1
    assert thread_count() == before
    assert parallel_map(str, range(50)) == list(map(str, range(50)))


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_no_thread_passes_the_barrier_before_all_have_come(threads):
    rounds = np.zeros(threads, int)

    def count(thread, barrier):
        for number in range(1, 50):
            rounds[thread] = number
            assert meet(barrier, thread)
            assert rounds.min() >= number

    run_in_step(count, threads)
    assert rounds.tolist() == [49] * threads


def test_a_waiting_thread_sleeps():
    run_in_step(lambda thread, barrier: meet(barrier, thread), 2)  # compiles
    spent = []

    def wait_for_a_slow_partner(thread, barrier):
        started = time.thread_time()
        for _ in range(50):
            time.sleep(0.005 * thread)
            meet(barrier, thread)
        spent.append(time.thread_time() - started)

    run_in_step(wait_for_a_slow_partner, 2)
    assert max(spent) < 0.05


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_one_thread_frees_the_others(failing):
    def fail_or_wait(thread, barrier):
        if thread == failing:
            raise MemoryError
        meet(barrier, thread)

    with pytest.raises(MemoryError):
        run_in_step(fail_or_wait, 3)


def test_torch_gets_the_same_openmp_whether_it_is_imported_before_or_after_training():
    before, after = (
        subprocess.check_output([sys.executable, "-c", program + REPORT], text=True)
        for program in ("import torch" + TRAIN, TRAIN + "import torch")
    )
    assert before == after
