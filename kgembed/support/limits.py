"""The memory that kgembed may plan for, and the limits that several readers share."""

import os

import psutil

from kgembed.errors import KgembedError

GB = 1 << 30
MAX_AMOUNT = 1e15  # of a count or a weight, whose sums and squares have to fit in a float32


def machine_memory() -> int:
    """In bytes: the machine's, or the GB in KGEMBED_MEMORY if that is less."""
    total, stated = psutil.virtual_memory().total, os.environ.get("KGEMBED_MEMORY")
    if not stated:
        return total
    if not (stated.isdecimal() and int(stated)):
        raise KgembedError(f"KGEMBED_MEMORY must be a whole number of GB, such as 16, not {stated!r}")
    return min(total, int(stated) * GB)


def check_memory(needed: float, what: str, way_out: str) -> None:
    if needed > (total := machine_memory()):
        raise KgembedError(f"{what} would need about {needed / GB:,.1f} GB, and there are {total / GB:.1f}; {way_out}")
