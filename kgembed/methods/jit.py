"""How the hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# Reordering sums lets loops use SIMD. It is the same on every run, so results stay repeatable.
_OPTIONS = {"cache": True, "nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}

prange: Callable[..., range] = numba.prange


def kernel(function: F) -> F:
    return cast(F, numba.njit(**_OPTIONS)(function))


def parallel_kernel(function: F) -> F:
    """A kernel whose `prange` loops run on all threads. Each turn must write to memory of its own."""
    return cast(F, numba.njit(parallel=True, **_OPTIONS)(function))
