"""The evaluation: a count of material, corrected by a small network that was fitted to self-play.

Each hidden unit sums its weights for a position's inputs (see features.py), and is clipped and
squared. It uses only integers, so that a search gives the same result on every machine.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from winnable.solvers.checkers.board import BOARD, FLYING_KINGS, theirs
from winnable.solvers.checkers.features import (
    INPUTS,
    KING_INPUTS,
    PHASES,
    STAGES,
    balance_input,
    phase_of,
    stage_of,
)
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.learn.lanes import Lanes, loader, store

MAN_VALUE, KING_VALUE, FLYING_KING_VALUE = 100, 130, 230
MAX_EVALUATION = 5000

HIDDEN = 256
UNIT = 255  # a hidden unit's ceiling
OUTPUT_SHIFT = 12  # the output sum has this many bits below one point of score

# A network is one table, HIDDEN wide: a row for each input of each phase, then one for each stage.
Network: TypeAlias = NDArray[np.int16]
FIRST_OUTPUT = PHASES * INPUTS
ROWS = FIRST_OUTPUT + STAGES

# For each phase, the position last evaluated and the sum of its pieces' rows. The next position
# is usually a few pieces away.
SUMS = np.dtype(
    [("hidden", "i2", (PHASES, HIDDEN)), ("men", "i8", PHASES), ("kings", "i8", PHASES)]
)

_load = loader(HIDDEN)


def _weigh(_context: Any, sums: Any, row: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        units, weights = arguments
        wide = ir.VectorType(ir.IntType(32), HIDDEN)
        floor, ceiling, eight = (units.type([value] * HIDDEN) for value in (0, UNIT, 8))
        units = builder.select(builder.icmp_signed("<", units, floor), floor, units)
        units = builder.select(builder.icmp_signed(">", units, ceiling), ceiling, units)
        units = builder.lshr(builder.mul(units, units), eight)
        terms = builder.mul(builder.sext(units, wide), builder.sext(weights, wide))
        shape = ir.FunctionType(ir.IntType(32), [wide])
        total = builder.module.declare_intrinsic(f"llvm.vector.reduce.add.v{HIDDEN}i32", (), shape)
        return builder.sext(builder.call(total, [terms]), ir.IntType(64))

    return types.int64(sums, row), generate


weigh: Callable[[Lanes, Lanes], int] = intrinsic(_weigh)  # clip, square, multiply and sum


@kernel(inline=True)
def material(men: int, kings: int, rules: int) -> int:
    king = FLYING_KING_VALUE if rules & FLYING_KINGS else KING_VALUE
    more_men = popcount(men & BOARD) - popcount(theirs(men))
    return MAN_VALUE * more_men + king * (popcount(kings & BOARD) - popcount(theirs(kings)))


@kernel(inline=True)
def _follow(network: Network, hidden: Lanes, old: int, new: int, first_row: int) -> Lanes:
    gone, come = old & ~new, new & ~old
    while gone:
        hidden -= _load(network, first_row + trailing_zeros(gone))
        gone &= gone - 1
    while come:
        hidden += _load(network, first_row + trailing_zeros(come))
        come &= come - 1
    return hidden


@kernel(inline=True)
def evaluate(
    network: Network,
    sums: Record,
    men: int,
    kings: int,
    rules: int,
    mobility: int,
    threatened: bool,
) -> int:
    """The score for the side to move, which must have no capture. A man is worth about 100.

    `mobility` and `threatened` are from `survey`.
    """
    phase = phase_of(men, kings)
    first = phase * INPUTS
    balance = balance_input(men, kings, threatened)
    hidden = _follow(network, _load(sums.hidden, phase), sums.men[phase], men, first)
    hidden = _follow(network, hidden, sums.kings[phase], kings, first + KING_INPUTS)
    store(sums.hidden, phase, hidden)
    sums.men[phase], sums.kings[phase] = men, kings
    hidden = hidden + _load(network, first + mobility) + _load(network, first + balance)
    correction = weigh(hidden, _load(network, FIRST_OUTPUT + stage_of(men, kings))) >> OUTPUT_SHIFT
    return max(-MAX_EVALUATION, min(MAX_EVALUATION, material(men, kings, rules) + correction))
