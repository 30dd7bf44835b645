"""The two networks that estimate the chance of winning from a plan.

The player's is told nothing of the stock. The solver's is given a timetable of it, and has rows
for the features that come from that.

Each foundation's features are summed with the table's and rectified; the four results are added
and pass through one more rectified layer to the log-odds of a win. All weights are rows of one
matrix: the second layer, its bias, the output's weights, and the features' rows.
"""

import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from winnable.solvers.core.arrays import Floats, Words
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.features import (
    FEATURES,
    GROUPS,
    LENGTH,
    SCRATCH_SHAPE,
    TABLE_GROUP,
    WIDTH,
    describe,
)
from winnable.solvers.hopscotch.plans import NEVER, OPEN
from winnable.solvers.hopscotch.timing import TIMED_FEATURES, describe_timing, timetable_of
from winnable.solvers.learn.files import read_rows, write_rows
from winnable.solvers.learn.lanes import Lanes, aligned_rows, gate, loader, spreader, store

BIAS, OUTPUT = WIDTH, WIDTH + 1

POOLED, HIDDEN = GROUPS, GROUPS + 1  # lines of `Network.sums`, after one for each group
SURE = 30.0  # the log-odds of a won game

ROWS = {"player": FEATURES, "solver": TIMED_FEATURES}
FOLDER = Path(__file__).parent
FORMAT = 1

_ZERO = np.float32(0)

load, spread = loader(WIDTH), spreader(WIDTH)


class Network(NamedTuple):
    """The weights, and the working space of one thread."""

    weights: Floats
    sums: Floats
    scratch: Words
    timetable: Words  # empty in the player's network


def new_network(weights: Floats, timetable: Words) -> Network:
    return Network(
        weights, aligned_rows(HIDDEN + 1, WIDTH), np.zeros(SCRATCH_SHAPE, np.int64), timetable
    )


def player_network() -> Network:
    return new_network(_shipped_weights("player"), np.zeros(0, np.int64))


def solver_network(ranks: Sequence[int]) -> Network:
    """The network for a game whose last cards have these ranks."""
    return new_network(_shipped_weights("solver"), timetable_of(ranks))


def save_weights(weights: Floats, file: Path) -> None:
    write_rows(file, FORMAT, weights)


@functools.cache
def _shipped_weights(name: str) -> Floats:
    return read_rows(FOLDER / f"{name}.npz", FORMAT, ROWS[name], WIDTH)


@kernel(inline=True)
def _sum_rows(weights: Floats, group: Words) -> Lanes:
    result = spread(0.0)
    for index in range(group[LENGTH]):
        result += load(weights, group[index])
    return result


@kernel(inline=True)
def mix_rows(shares: Floats, matrix: Floats) -> Lanes:
    """`shares @ matrix[:WIDTH]`."""
    result = spread(0.0)
    for row in range(WIDTH):
        result += spread(shares[row]) * load(matrix, row)
    return result


@kernel
def log_odds(network: Network, plan: Words) -> float:
    """The estimate for a settled plan that strands nothing. The layers' values stay in `sums`."""
    if plan[OPEN] == NEVER:
        return SURE
    weights, sums, scratch, timetable = network
    describe(plan, scratch)
    if len(timetable):
        describe_timing(plan, timetable, scratch)
    store(sums, TABLE_GROUP, _sum_rows(weights, scratch[TABLE_GROUP]))
    store(sums, POOLED, spread(0.0))
    for group in range(TABLE_GROUP):
        signal = _sum_rows(weights, scratch[group]) + load(sums, TABLE_GROUP)
        store(sums, group, signal)
        store(sums, POOLED, load(sums, POOLED) + gate(signal, signal))
    store(sums, HIDDEN, mix_rows(sums[POOLED], weights))
    total = _ZERO
    for unit in range(WIDTH):
        total += max(sums[HIDDEN, unit] + weights[BIAS, unit], _ZERO) * weights[OUTPUT, unit]
    return float(total)


@kernel(inline=True)
def chance(odds: float) -> float:
    """The probability with these log-odds."""
    return 1.0 / (1.0 + math.exp(-odds))
