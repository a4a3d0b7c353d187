"""How the hot loops are compiled."""

import ctypes
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import numba

# Reordering sums lets loops use SIMD. It is the same on every run, so results stay repeatable.
_OPTIONS = {"cache": True, "nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}

prange: Callable[..., range] = numba.prange


def _load_torchs_openmp() -> None:
    """Before numba loads the system's library, which torch would then share and run up to three times slower on."""
    torch = find_spec("torch")
    for library in Path(torch.origin).parent.glob("lib/libgomp*.so*") if torch and torch.origin else ():
        ctypes.CDLL(str(library))


_load_torchs_openmp()
thread_count: Callable[[], int] = numba.get_num_threads


def kernel[F: Callable[..., Any]](function: F) -> F:
    return cast(F, numba.njit(**_OPTIONS)(function))


def parallel_kernel[F: Callable[..., Any]](function: F) -> F:
    """A kernel whose `prange` loops run on all threads. Each turn must write to memory of its own."""
    return cast(F, numba.njit(parallel=True, **_OPTIONS)(function))
