"""Threads that keep in step, give way, and leave torch alone."""

import subprocess
import sys
import threading

import pytest

from kgembed.numerics.phases import NO_TASK, begin_task, end_task, run_in_phases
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


def tasks_of(state, thread):
    while (found := begin_task(state, thread))[0] != NO_TASK:
        yield found
        end_task(state, *found)


@pytest.mark.parametrize("tasks", [1, 2, 5])
def test_each_task_is_done_once_and_no_phase_starts_before_the_last_has_ended(tasks):
    done = []
    run_in_phases(lambda thread, state: done.extend(tasks_of(state, thread)), tasks, 50)
    assert sorted(done) == [(task, phase) for task in range(tasks) for phase in range(50)]
    assert [phase for _, phase in done] == sorted(phase for _, phase in done)


def test_the_work_goes_on_without_a_thread_that_is_paused():
    done, finished = [], threading.Event()

    def work_or_pause(thread, state):
        if thread == 1:
            assert finished.wait(60)
        done.extend(thread for _ in tasks_of(state, thread))
        finished.set()

    run_in_phases(work_or_pause, 2, 10)
    assert done == [0] * 20


@pytest.mark.parametrize("failing", [0, 1])
def test_an_error_in_one_task_frees_the_other_threads(failing):
    def fail_or_work(thread, state):
        for task, _ in tasks_of(state, thread):
            if task == failing:
                raise MemoryError

    with pytest.raises(MemoryError):
        run_in_phases(fail_or_work, 3, 5)


def test_torch_gets_the_same_openmp_whether_it_is_imported_before_or_after_training():
    before, after = (
        subprocess.check_output([sys.executable, "-c", program + REPORT], text=True)
        for program in ("import torch" + TRAIN, TRAIN + "import torch")
    )
    assert before == after
