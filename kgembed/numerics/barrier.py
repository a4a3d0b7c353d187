"""A barrier at which the threads of a kernel meet, thousands of times a second.

`threading.Barrier` would need a return to Python for each meeting, which takes about as long as the work between
two of them. This one is made of the locks in Python's C API, which exist on every platform. A thread tries its lock
for some tens of microseconds, which is enough while all threads run, and then sleeps, so that it gives way on a
busy machine. The `kernels` benchmark measures both cases.
"""

import ctypes
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

import numpy as np
from numba import types

from kgembed.numerics.arrays import Array
from kgembed.numerics.jit import kernel

_TRIES = 1000
_SLEEP_MICROSECONDS = 100_000  # between two looks at `abandoned`

_allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_allocate_lock", ctypes.pythonapi))
_free = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyThread_free_lock", ctypes.pythonapi))
# The arguments are the lock, the microseconds to wait, and whether a signal ends the wait. It returns 1 on success.
_acquire = types.ExternalFunction("PyThread_acquire_lock_timed", types.intc(types.uintp, types.longlong, types.intc))
_release = types.ExternalFunction("PyThread_release_lock", types.void(types.uintp))


class Barrier(NamedTuple):
    """Two locks for each thread, used as signals: one says that it has arrived, and one that it may go on."""

    arrived: Array
    may_go: Array
    abandoned: Array


def run_in_step(function: Callable[[int, Barrier], None], threads: int) -> None:
    """Call `function(thread, barrier)` on each of these threads at once. All must call `meet` equally often."""
    locks = np.array([_allocate() for _ in range(2 * threads)], np.uintp)
    barrier = Barrier(locks[:threads], locks[threads:], abandoned=np.zeros(1, bool))
    _acquire_all(locks)
    with ThreadPoolExecutor(threads) as pool:
        try:
            for finished in as_completed([pool.submit(function, thread, barrier) for thread in range(threads)]):
                finished.result()
        finally:
            barrier.abandoned[0] = True  # after an error or Ctrl-C, nobody is left waiting
    for lock in locks.tolist():
        _free(lock)


@kernel
def meet(barrier: Barrier, thread: int) -> bool:
    """Wait until all threads are here. Returns False if the work was abandoned, and the caller must then stop."""
    if thread > 0:
        _release(barrier.arrived[thread])
        return _wait_for(barrier.may_go[thread], barrier.abandoned)
    for other in range(1, len(barrier.arrived)):
        if not _wait_for(barrier.arrived[other], barrier.abandoned):
            return False
    for other in range(1, len(barrier.arrived)):
        _release(barrier.may_go[other])
    return not barrier.abandoned[0]


@kernel
def _wait_for(lock: int, abandoned: Array) -> bool:
    for _ in range(_TRIES):
        if _acquire(lock, 0, 0) == 1:
            return True
    while not abandoned[0]:
        if _acquire(lock, _SLEEP_MICROSECONDS, 0) == 1:
            return True
    return False


@kernel
def _acquire_all(locks: Array) -> None:
    for lock in locks:
        _acquire(lock, 0, 0)
