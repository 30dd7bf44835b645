"""Whole rows of a table of weights, held in vector registers. These work only inside kernels.

A network makes its `load` and `spread` once, for its own width; everything else takes any lanes.
LLVM splits a row to suit the processor. No operation is fused or reordered, so the sums are the
same on every machine. Tables must be contiguous, and no bounds are checked.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

from winnable.solvers.core.arrays import Floats

CACHE_LINE = 64  # bytes

_INDEX = ir.IntType(32)


class Lanes(Protocol):
    """A row in registers. Arithmetic works lane by lane."""

    def __add__(self, other: "Lanes") -> "Lanes": ...
    def __sub__(self, other: "Lanes") -> "Lanes": ...
    def __mul__(self, other: "Lanes") -> "Lanes": ...


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, width: int) -> None:
        self.element, self.width = element, width
        super().__init__(name=f"winnable.lanes({element}, {width})")


def _vector(kind: _LanesType) -> Any:
    is_float = kind.element == types.float32
    element = ir.FloatType() if is_float else ir.IntType(kind.element.bitwidth)
    return ir.VectorType(element, kind.width)


register_model(_LanesType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(kind))
)


def aligned_rows(count: int, width: int) -> Floats:
    """Rows of zeros that start on a cache line, which halves the time to read them."""
    spare = np.zeros(count * width + CACHE_LINE, np.float32)
    start = (-spare.ctypes.data % CACHE_LINE) // spare.itemsize
    return spare[start : start + count * width].reshape(count, width)


def loader(width: int) -> Callable[[NDArray[Any], int], Lanes]:
    """`load(table, row)`, for tables of float32s or integers with `width` columns."""

    def typed(_context: Any, table: Any, row: Any) -> Any:
        kind = _LanesType(table.dtype, width)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            address = _address(context, builder, signature, arguments, kind)
            return builder.load(address, align=table.dtype.bitwidth // 8)

        return kind(table, row), generate

    load: Callable[[NDArray[Any], int], Lanes] = intrinsic(typed)
    return load


def spreader(width: int) -> Callable[[float], Lanes]:
    """`spread(number)`, which puts one float32 in each of `width` lanes."""

    def typed(_context: Any, number: Any) -> Any:
        kind = _LanesType(types.float32, width)

        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            single = context.cast(builder, arguments[0], number, types.float32)
            first = builder.insert_element(_vector(kind)(None), single, _INDEX(0))
            return _shuffle(builder, first, [0] * width)

        return kind(number), generate

    spread: Callable[[float], Lanes] = intrinsic(typed)
    return spread


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: _LanesType) -> Any:
    """Where row `arguments[1]` of the table `arguments[0]` starts."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = builder.gep(data, [builder.mul(row, row.type(kind.width))])
    return builder.bitcast(first, _vector(kind).as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, order)


def _store(_context: Any, table: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, lanes)
        builder.store(arguments[2], address, align=table.dtype.bitwidth // 8)
        return context.get_dummy_value()

    return types.void(table, row, lanes), generate


def _add_to_row(_context: Any, table: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, lanes)
        builder.store(builder.fadd(builder.load(address, align=4), arguments[2]), address, align=4)
        return context.get_dummy_value()

    return types.void(table, row, lanes), generate


def _gate(_context: Any, lanes: Any, control: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zeros = _vector(lanes)(None)
        return builder.select(builder.fcmp_ordered(">", arguments[1], zeros), arguments[0], zeros)

    return lanes(lanes, control), generate


def _total(_context: Any, lanes: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        vector, half = arguments[0], lanes.width // 2
        while half:
            low = _shuffle(builder, vector, list(range(half)))
            vector = builder.fadd(low, _shuffle(builder, vector, list(range(half, 2 * half))))
            half //= 2
        return builder.extract_element(vector, _INDEX(0))

    return types.float32(lanes), generate


def _define(instruction: str, *symbols: Callable[[Any, Any], Any]) -> None:
    """Make each of `symbols` work lane by lane on two rows of one type."""

    def typed(_context: Any, left: Any, right: Any) -> Any:
        def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            prefix = "f" if left.element == types.float32 else ""
            return getattr(builder, prefix + instruction)(*arguments)

        return left(left, right), generate

    operation = intrinsic(typed)

    def choose(left: Any, right: Any) -> Any:
        fits = isinstance(left, _LanesType) and left == right
        return (lambda left, right: operation(left, right)) if fits else None

    for symbol in symbols:
        overload(symbol, strict=False, jit_options={"forceinline": True})(choose)


_define("add", operator.add, operator.iadd)
_define("sub", operator.sub, operator.isub)
_define("mul", operator.mul)

store: Callable[[NDArray[Any], int, Lanes], None] = intrinsic(_store)  # store(table, row, lanes)
add_to_row: Callable[[Floats, int, Lanes], None] = intrinsic(_add_to_row)  # likewise
gate: Callable[[Lanes, Lanes], Lanes] = intrinsic(_gate)  # gate(a, b): a where b > 0, else 0
total: Callable[[Lanes], float] = intrinsic(_total)  # the sum of float lanes, half against half
