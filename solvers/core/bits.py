"""Processor instructions that Numba does not expose. They work only inside kernels."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _counter(count: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    """An intrinsic that applies `count` to an integer widened to 64 bits, and gives an int64."""

    def typed(_context: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
            return count(builder, context.cast(builder, arguments[0], value, types.uint64))

        return types.int64(value), generate

    counter: Callable[[int], int] = intrinsic(typed)
    return counter


_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)

popcount = _counter(lambda builder, word: builder.ctpop(word))
trailing_zeros = _counter(lambda builder, word: builder.cttz(word, _ZERO_IS_DEFINED))  # 64 for 0
leading_zeros = _counter(lambda builder, word: builder.ctlz(word, _ZERO_IS_DEFINED))  # 64 for 0
# Any integer or flag as a plain int64. A kernel is compiled anew for each literal that it is given.
wide = _counter(lambda _builder, word: word)


def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        word = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep close, data
        return context.get_dummy_value()

    return types.void(array, index), generate


# prefetch(array, index): start loading an element of a contiguous one-dimensional array.
prefetch: Callable[[Any, int], None] = intrinsic(_prefetch)
