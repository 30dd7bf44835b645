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
from numpy.typing import NDArray

from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.features import (
    FEATURES,
    GROUPS,
    LENGTH,
    SCRATCH_SHAPE,
    TABLE_GROUP,
    describe,
)
from winnable.solvers.hopscotch.plans import NEVER, OPEN, Words
from winnable.solvers.hopscotch.timing import TIMED_FEATURES, describe_timing, timetable_of
from winnable.solvers.hopscotch.vectors import WIDTH, Floats, aligned_rows, mix_rows, sum_rows

Odds = NDArray[np.float64]  # chances, or log-odds

BIAS, OUTPUT = WIDTH, WIDTH + 1

POOLED, HIDDEN = GROUPS, GROUPS + 1  # lines of `Network.sums`, after one for each group
SURE = 30.0  # the log-odds of a won game

ROWS = {"player": FEATURES, "solver": TIMED_FEATURES}
FOLDER = Path(__file__).parent
FORMAT = 1

_ZERO = np.float32(0)


class Network(NamedTuple):
    """The weights, and the working space of one thread."""

    weights: Floats
    sums: Floats
    scratch: Words
    timetable: Words  # empty in the player's network


def new_network(weights: Floats, timetable: Words) -> Network:
    return Network(weights, aligned_rows(HIDDEN + 1), np.zeros(SCRATCH_SHAPE, np.int64), timetable)


def player_network() -> Network:
    return new_network(_shipped_weights("player"), np.zeros(0, np.int64))


def solver_network(ranks: Sequence[int]) -> Network:
    """The network for a game whose last cards have these ranks."""
    return new_network(_shipped_weights("solver"), timetable_of(ranks))


def save_weights(weights: Floats, file: Path) -> None:
    """Store each row as bytes and one scale."""
    scales = np.abs(weights).max(axis=1, keepdims=True) / np.float32(127)
    steps = np.rint(weights / np.where(scales > 0, scales, 1)).astype(np.int8)
    with file.open("wb") as stream:
        np.savez_compressed(stream, format=FORMAT, steps=steps, scales=scales)


@functools.cache
def _shipped_weights(name: str) -> Floats:
    file = FOLDER / f"{name}.npz"
    with np.load(file) as stored:
        if stored["format"] != FORMAT or stored["steps"].shape != (ROWS[name], WIDTH):
            raise ValueError(f"{file} holds the weights of another network")
        weights = aligned_rows(ROWS[name])
        np.multiply(stored["steps"], stored["scales"], out=weights)
    return weights


@kernel
def log_odds(network: Network, plan: Words) -> float:
    """The estimate for a settled plan that strands nothing. The layers' values stay in `sums`."""
    if plan[OPEN] == NEVER:
        return SURE
    weights, sums, scratch, timetable = network
    describe(plan, scratch)
    if len(timetable):
        describe_timing(plan, timetable, scratch)
    for group in range(GROUPS):
        sum_rows(sums[group], weights, scratch[group], scratch[group, LENGTH])
    for unit in range(WIDTH):
        pooled = _ZERO
        for group in range(TABLE_GROUP):
            pooled += max(sums[group, unit] + sums[TABLE_GROUP, unit], _ZERO)
        sums[POOLED, unit] = pooled
    mix_rows(sums[HIDDEN], weights, sums[POOLED], WIDTH)
    total = _ZERO
    for unit in range(WIDTH):
        total += max(sums[HIDDEN, unit] + weights[BIAS, unit], _ZERO) * weights[OUTPUT, unit]
    return float(total)


@kernel(inline=True)
def chance(odds: float) -> float:
    """The probability with these log-odds."""
    return 1.0 / (1.0 + math.exp(-odds))
