"""Runs of 32 floats as single values inside kernels, so that sums stay in registers on any processor.

numba's own vectoriser keeps such sums in memory, at several times the cost. Arrays here are contiguous float32,
and a position counts floats from the array's start, whatever its shape. Nothing checks bounds.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from kgembed.numerics.arrays import Floats

LANES = 32
_CACHE_LINE_BYTES = 64
_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)
_instruction: Callable[[Callable[..., Any]], Any] = intrinsic


class LanesType(types.Type):  # type: ignore[misc]
    """numba's type for `LANES` floats in registers."""


_LANES = LanesType("Lanes")
register_model(LanesType)(lambda manager, type_: models.PrimitiveModel(manager, type_, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, values: Any, pointee: Any = _VECTOR) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), pointee.as_pointer())


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(picks)), picks))


@_instruction
def load(_: Any, array: Any, position: Any) -> Any:
    """Return the lanes that start at this position."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_VECTOR)

    return _LANES(array, types.int64), emit


@_instruction
def store(_: Any, array: Any, position: Any, lanes: Any) -> Any:
    """Write the lanes from this position on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, types.int64, _LANES), emit


@_instruction
def prefetch(_: Any, array: Any, position: Any) -> Any:
    """Ask for the cache line of this position, ahead of its use."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, signature, values, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(2), _INT(1)])

    return types.void(array, types.int64), emit


@_instruction
def broadcast(_: Any, value: Any) -> Any:
    """Return the value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _shuffle(builder, builder.insert_element(_VECTOR(None), values[0], _INT(0)), [0] * LANES)

    return _LANES(types.float32), emit


@_instruction
def multiply_add(_: Any, first: Any, second: Any, addend: Any) -> Any:
    """Return first * second + addend, lane by lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.fadd(builder.fmul(*values[:2], flags=["contract"]), values[2], flags=["contract"])

    return _LANES(_LANES, _LANES, _LANES), emit


@_instruction
def total(_: Any, lanes: Any) -> Any:
    """Return the sum of the lanes."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while (half := vector.type.count // 2) > 0:
            halves = (_shuffle(builder, vector, list(range(start, start + half))) for start in (0, half))
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, _INT(0))

    return types.float32(_LANES), emit


def aligned_zeros(*shape: int) -> Floats:
    """Return zeros that start on a cache line, so that no load straddles two."""
    size = math.prod(shape)
    spare = np.zeros(size + _CACHE_LINE_BYTES, np.float32)
    bytes_to_next_line = -spare.ctypes.data % _CACHE_LINE_BYTES
    start = bytes_to_next_line // spare.itemsize
    return spare[start : start + size].reshape(shape)


def padded(width: int) -> int:
    """Return the width rounded up to a multiple of `LANES`."""
    return math.ceil(width / LANES) * LANES
