"""Array types, and the array helpers that several modules share."""

import json
import tokenize
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from kgembed.errors import KgembedError
from kgembed.support.limits import check_memory

Array = NDArray[Any]
Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]

# What zipfile and numpy raise on damaged bytes, and what reading the wrong arrays does.
_DAMAGE = (zipfile.BadZipFile, zlib.error, tokenize.TokenError, SyntaxError, EOFError, OSError, RuntimeError)
_WRONG_CONTENT = (ValueError, LookupError, TypeError, OverflowError, MemoryError)


def unit_rows(matrix: Array) -> Floats:
    """Return the rows scaled to length 1. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", matrix, matrix))[..., None]
    return np.asarray(matrix / np.maximum(lengths, 1e-30), dtype=np.float32)


def ranges(starts: Array, lengths: Array) -> Ints:
    """Return `arange(start, start + length)` for each start and length, joined into one array."""
    positions = np.cumsum(lengths) - lengths  # where each range begins in the result
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - positions, lengths))


def numbering(*first: str) -> dict[str, int]:
    """Return a mapping that gives each new name the next number, after the `first` names."""
    return defaultdict(count(len(first)).__next__, {name: number for number, name in enumerate(first)})


def to_json_array(value: Any) -> Array:
    """Return JSON as an array of bytes, which lets an `.npz` file hold text and records without pickle."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def from_json_array(array: Array) -> Any:
    """Return the value that `to_json_array` was given."""
    return json.loads(array.tobytes())


def with_prefix(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Return the arrays under the names `prefix/name`, which keep them together in an `.npz` file."""
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def without_prefix(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    """Return the arrays that `with_prefix` named with this prefix, under their own names."""
    return {name.removeprefix(f"{prefix}/"): arrays[name] for name in arrays if name.startswith(f"{prefix}/")}


@contextmanager
def open_arrays(stream: IO[bytes], if_damaged: str) -> Iterator[Mapping[str, Array]]:
    """Give the arrays of an `.npz` file by their names. Nothing is unpickled.

    Args:
        stream: The open file.
        if_damaged: The message for whatever goes wrong in reading the arrays.

    Raises:
        KgembedError: If the file is damaged, or too large for the memory.
    """
    try:
        with np.lib.npyio.NpzFile(stream, allow_pickle=False) as file:
            size = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            check_memory(size, f"opening {getattr(stream, 'name', 'the file')}", "use a smaller one")
            yield file
    except (*_DAMAGE, *_WRONG_CONTENT) as error:
        raise KgembedError(if_damaged) from error
