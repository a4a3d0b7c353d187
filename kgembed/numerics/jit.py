"""How the hot loops are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba

# Reordering sums lets loops use SIMD. It is the same on every run, so results stay repeatable.
_OPTIONS = {"cache": True, "nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Return the function compiled by numba, cached on disk, and free to run on several threads at once."""
    return cast(F, numba.njit(**_OPTIONS)(function))


def inner_kernel[F: Callable[..., Any]](function: F) -> F:
    """Return what `kernel` does, for a function that makes no arrays. It then counts no references to those it has."""
    return cast(F, numba.njit(**_OPTIONS, _nrt=False)(function))
