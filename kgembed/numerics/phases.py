"""Work in phases of some microseconds, each of which has a few tasks and starts when the last one has ended.

At a barrier, every thread would wait for one that the system has paused for another program, thousands of times a
second. Here a thread prefers the same task in each phase, whose data it has in its cache, but takes any that nobody
has begun. So the threads that are running do the work of those that are not, with the same result.
"""

import ctypes
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from kgembed.numerics.arrays import Array
from kgembed.numerics.jit import inner_kernel

NO_TASK = -1

_TRIES = 50_000  # some tens of microseconds, which is enough while all threads run
_SLEEP_MICROSECONDS = 200

_instruction: Callable[[Callable[..., Any]], Any] = intrinsic
# A kernel sleeps by waiting for a lock of Python's C API, which exists on every platform.
_allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyThread_free_lock", ctypes.pythonapi))
_acquire = types.ExternalFunction("PyThread_acquire_lock_timed", types.intc(types.uintp, types.longlong, types.intc))
_processor_time = types.ExternalFunction("clock", types.long_())


class Phases(NamedTuple):
    """The state of the work.

    Attributes:
        begun: For each task, the number of phases in which it has been begun.
        ended: For each task, the number in which it has ended.
        last: Holds the number of phases. It is set to 0 when the work is abandoned.
        lock: Holds a lock that is never released.
    """

    begun: Array
    ended: Array
    last: Array
    lock: Array


def run_in_phases(function: Callable[[int, Phases], None], tasks: int, phases: int) -> None:
    """Call `function(thread, state)` on a thread for each task. It is to call `begin_task` and `end_task` in turn."""
    lock = _allocate()
    state = Phases(np.zeros(tasks, np.int64), np.zeros(tasks, np.int64), np.array([phases]), np.array([lock], np.uintp))
    with ThreadPoolExecutor(tasks) as pool:
        try:
            for finished in as_completed([pool.submit(function, thread, state) for thread in range(tasks)]):
                finished.result()
        finally:
            state.last[0] = 0  # after an error or Ctrl-C, nobody is left waiting
    _free(lock)


@inner_kernel
def begin_task(state: Phases, thread: int) -> tuple[int, int]:
    """Wait for a task, and return it with its phase. At the end of the work, the task is `NO_TASK`."""
    tasks, tries = len(state.begun), 0
    while True:
        phase = _load(state.ended, 0)
        for task in range(1, tasks):
            phase = min(phase, _load(state.ended, task))
        if phase >= _load(state.last, 0):
            return NO_TASK, phase
        for other in range(thread, thread + tasks):
            task = other - tasks if other >= tasks else other
            if _load(state.begun, task) == phase and _increase_from(state.begun, task, phase):
                return task, phase
        tries += tasks
        if tries > _TRIES:
            _acquire(state.lock[0], _SLEEP_MICROSECONDS, 0)


@inner_kernel
def end_task(state: Phases, task: int, phase: int) -> None:
    """Say that a task has been done, which shows its results to the other threads."""
    _increase_from(state.ended, task, phase)


@inner_kernel
def offer_to_pause() -> None:
    """Let the system pause this thread now if its turn is over, and not later in a task that others then wait for.

    Linux looks at the length of a turn on a timer, and whenever a thread asks for its processor time.
    """
    _processor_time()


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(context.make_array(signature.args[0])(context, builder, values[0]).data, [values[1]])


@_instruction
def _load(_: Any, counts: Any, position: Any) -> Any:
    """Return a count, and see all that the thread which set it had written."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values)
        return builder.load_atomic(address, "acquire", 8, typ=context.get_value_type(types.int64))

    return types.int64(counts, types.int64), emit


@_instruction
def _increase_from(_: Any, counts: Any, position: Any, expected: Any) -> Any:
    """Add 1 to a count if it is as expected, in one atomic step, and return whether it was."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address, increased = _address(context, builder, signature, values), builder.add(values[2], values[2].type(1))
        return builder.extract_value(builder.cmpxchg(address, values[2], increased, "acq_rel", "acquire"), 1)

    return types.boolean(counts, types.int64, types.int64), emit
