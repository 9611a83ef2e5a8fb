"""Eight float32 values as one numba value, so that kernels work on eight topics at a time.

LLVM's own vectoriser leaves short loops over topics mostly scalar. These are portable LLVM vectors:
AVX on x86, pairs of NEON registers on Arm.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8

kernel = njit(nogil=True, cache=True, error_model="numpy")

_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)
_SHORTS = ir.VectorType(ir.IntType(16), WIDTH)


def padded(k: int) -> int:
    """The row length that holds k topics in whole vectors."""
    return -(-k // WIDTH) * WIDTH


def zeros(rows: int, k: int, dtype: type = np.float32) -> np.ndarray:
    """Padded rows that start on a cache line, so that no vector straddles two."""
    size = rows * padded(k) * np.dtype(dtype).itemsize
    buffer = np.zeros(size + 64, np.uint8)
    start = -buffer.ctypes.data % 64
    return buffer[start : start + size].view(dtype).reshape(rows, padded(k))


def packed(values: np.ndarray) -> np.ndarray:
    """A padded float32 copy of an array with one column per topic."""
    rows = zeros(*values.shape)
    rows[:, : values.shape[1]] = values
    return rows


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_lanes = _Lanes()


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array_type = signature.args[0]
    data = context.make_array(array_type)(context, builder, args[0]).data
    vector = _FLOATS if array_type.dtype == types.float32 else _SHORTS
    return builder.bitcast(builder.gep(data, [args[1]]), vector.as_pointer())


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(_INTS, order))


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    """Eight values of a C-ordered float32 or uint16 array, from a flat offset. No bounds check."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        value = builder.load(_address(context, builder, signature, args), align=2)
        return value if array.dtype == types.float32 else builder.sitofp(builder.zext(value, _INTS), _FLOATS)

    return _lanes(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = args[2] if array.dtype == types.float32 else builder.trunc(builder.fptosi(args[2], _INTS), _SHORTS)
        builder.store(vector, _address(context, builder, signature, args), align=2)

    return types.void(array, types.intp, _lanes), generate


@intrinsic
def prefetch(_: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        function_type = ir.FunctionType(ir.VoidType(), [address.type] + [cgutils.int32_t] * 3)
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep close, data

    return types.void(array, types.intp), generate


@intrinsic
def splat(_: Any, scalar: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_FLOATS, None), args[0], ir.IntType(32)(0))
        return _shuffle(builder, first, [0] * WIDTH)

    return _lanes(types.float32), generate


@intrinsic
def total(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = args[0]
        for distance in (4, 2, 1):
            vector = builder.fadd(vector, _shuffle(builder, vector, [lane ^ distance for lane in range(WIDTH)]))
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float32(_lanes), generate


@intrinsic
def rounded(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        rint = cgutils.get_or_insert_function(builder.module, ir.FunctionType(_FLOATS, [_FLOATS]), "llvm.rint.v8f32")
        return builder.call(rint, args)

    return _lanes(_lanes), generate


def _binary(emit: Any) -> Any:
    @intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        return _lanes(_lanes, _lanes), lambda context, builder, signature, args: emit(builder, *args)

    return operation


def _define(symbol: Any, instruction: str) -> None:
    operation = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b, flags=["contract"]))

    @overload(symbol, strict=False)
    def _(left: Any, right: Any) -> Any:
        return (lambda left, right: operation(left, right)) if left == right == _lanes else None


larger = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
