"""How the hot loops are compiled."""

from collections.abc import Callable
from typing import Any, cast

import numba

# Reordering sums lets loops use SIMD. It is the same on every run, so results stay repeatable.
_OPTIONS = {"cache": True, "nogil": True, "fastmath": {"reassoc", "contract", "nsz"}, "error_model": "numpy"}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Return the function compiled by numba, cached on disk, and free to run on several threads at once."""
    return cast(F, numba.njit(**_OPTIONS)(function))
