"""The evaluation: a count of material, corrected by a small network that was fitted to self-play.

The network's inputs are the 128 bits of a position. Each hidden unit sums its weights for the
pieces on the board, and is clipped and squared; the output weights depend on how many pieces are
left. It uses only integers, so that a search gives the same result on every machine.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from winnable.solvers.checkers.board import BOARD, FLYING_KINGS, theirs
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel

MAN_VALUE, KING_VALUE, FLYING_KING_VALUE = 100, 130, 230
MAX_EVALUATION = 5000

INPUTS, HIDDEN = 128, 128
PIECES_A_STAGE = 4
STAGES = 24 // PIECES_A_STAGE + 1
UNIT = 255  # a hidden unit's ceiling
OUTPUT_SHIFT = 12  # the output sum has this many bits below one point of score

NETWORK = np.dtype(
    [
        ("inputs", "i2", (INPUTS, HIDDEN)),
        ("biases", "i2", (HIDDEN,)),
        ("outputs", "i2", (STAGES, HIDDEN)),
    ]
)

# The hidden sums of the position last evaluated. The next one is usually a few pieces away.
SUMS = np.dtype([("hidden", "i2", (HIDDEN,)), ("men", "i8"), ("kings", "i8"), ("_", "i8", (6,))])


def _vector(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), HIDDEN)


def _address(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(data, _vector(16).as_pointer())


def _add_row(_context: Any, sums: Any, row: Any, _adding: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        target = _address(context, builder, sums, arguments[0])
        weights = builder.load(_address(context, builder, row, arguments[1]), align=2)
        old = builder.load(target, align=2)
        new = builder.select(arguments[2], builder.add(old, weights), builder.sub(old, weights))
        builder.store(new, target, align=2)
        return context.get_dummy_value()

    return types.void(sums, row, types.boolean), generate


def _weigh(_context: Any, sums: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        units = builder.load(_address(context, builder, sums, arguments[0]), align=2)
        weights = builder.load(_address(context, builder, row, arguments[1]), align=2)
        floor, ceiling, eight = (_vector(16)([value] * HIDDEN) for value in (0, UNIT, 8))
        units = builder.select(builder.icmp_signed("<", units, floor), floor, units)
        units = builder.select(builder.icmp_signed(">", units, ceiling), ceiling, units)
        units = builder.lshr(builder.mul(units, units), eight)
        terms = builder.mul(builder.sext(units, _vector(32)), builder.sext(weights, _vector(32)))
        shape = ir.FunctionType(ir.IntType(32), [_vector(32)])
        total = builder.module.declare_intrinsic(f"llvm.vector.reduce.add.v{HIDDEN}i32", (), shape)
        return builder.sext(builder.call(total, [terms]), ir.IntType(64))

    return types.int64(sums, row), generate


# Written as vector instructions, which LLVM fits to any processor. Each array is HIDDEN int16s.
add_row: Callable[[Any, Any, bool], None] = intrinsic(_add_row)  # or subtract it
weigh: Callable[[Any, Any], int] = intrinsic(_weigh)  # clip, square, multiply and sum


@kernel(inline=True)
def material(men: int, kings: int, rules: int) -> int:
    king = FLYING_KING_VALUE if rules & FLYING_KINGS else KING_VALUE
    more_men = popcount(men & BOARD) - popcount(theirs(men))
    return MAN_VALUE * more_men + king * (popcount(kings & BOARD) - popcount(theirs(kings)))


@kernel(inline=True)
def _follow(network: Record, sums: Record, old: int, new: int, first_input: int) -> None:
    changed = old ^ new
    while changed:
        bit = trailing_zeros(changed)
        changed &= changed - 1
        add_row(sums.hidden, network.inputs[first_input + bit], ((new >> bit) & 1) != 0)


@kernel(inline=True)
def evaluate(network: Record, sums: Record, men: int, kings: int, rules: int) -> int:
    """The score for the side to move, which must have no capture. A man is worth about 100."""
    _follow(network, sums, sums.men, men, 0)
    _follow(network, sums, sums.kings, kings, 64)
    sums.men, sums.kings = men, kings
    outputs = network.outputs[popcount(men | kings) // PIECES_A_STAGE]
    score = material(men, kings, rules) + (weigh(sums.hidden, outputs) >> OUTPUT_SHIFT)
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, score))
