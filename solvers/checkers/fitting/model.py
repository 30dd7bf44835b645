"""The network in floating point, and gradient descent on it."""

import math

import numpy as np

from winnable.solvers.checkers.features import (
    FIRST_BALANCE,
    INPUTS,
    KING_INPUTS,
    PHASES,
    balance_input,
    phase_of,
    stage_of,
    survey,
)
from winnable.solvers.checkers.fitting.selfplay import SCORE_SCALE
from winnable.solvers.checkers.network import (
    FIRST_OUTPUT,
    HIDDEN,
    OUTPUT_SHIFT,
    ROWS,
    UNIT,
    Network,
    material,
)
from winnable.solvers.core.arrays import Floats, Records, Words
from winnable.solvers.core.bits import trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.learn.adam import Adam
from winnable.solvers.learn.lanes import (
    add_to_row,
    aligned_rows,
    gate,
    loader,
    spreader,
    store,
    total,
)

BATCH = 4096
LEARNING_RATE, WARM_UP_STEPS = 0.003, 50
WEIGHT_DECAY, EPSILON = 0.15, 1e-6
MAX_WEIGHT = 4.0  # so that 26 inputs cannot overflow a 16-bit sum
FIRST_WEIGHT, FIRST_BIAS = 0.1, 0.2  # of a unit that has not been fitted: their spread and value

# Integer units for 1.0 in each row. A hidden unit's ceiling is 1, and the output is in log-odds.
_SCALES = np.full((ROWS, 1), UNIT, np.float32)
_SCALES[FIRST_OUTPUT:] = SCORE_SCALE * (1 << OUTPUT_SHIFT) * 256 / UNIT**2

# Kernels see each row as several narrower ones, which fit in the processor's registers.
_TILE = 64
_TILES = HIDDEN // _TILE
_load, _spread = loader(_TILE), spreader(_TILE)


class Model:
    """Each weight is the sum of its own part and one that all phases, or all stages, share.

    What is true of the whole game is then learned from all of its positions.
    """

    def __init__(self, network: Network, rules: int, random: np.random.Generator) -> None:
        self._rules = rules
        self._weights = aligned_rows(ROWS, HIDDEN)
        self._own = (network / _SCALES).astype(np.float32)
        self._shared = np.zeros((INPUTS + 1, HIDDEN), np.float32)  # the last row is the outputs'
        for shared, own in self._groups(self._shared, self._own):
            shared[:] = own.mean(axis=0)
            own -= shared
        unused = ~network.any(axis=0)
        self._shared[:FIRST_BALANCE, unused] = random.normal(
            0, FIRST_WEIGHT, (FIRST_BALANCE, unused.sum())
        )
        self._shared[FIRST_BALANCE:INPUTS, unused] = FIRST_BIAS
        self._combine()

    @staticmethod
    def _groups(shared: Floats, rows: Floats) -> list[tuple[Floats, Floats]]:
        """Each shared part, with the stack of rows that share it."""
        phases = rows[:FIRST_OUTPUT].reshape(PHASES, INPUTS, HIDDEN)
        return [(shared[:INPUTS], phases), (shared[INPUTS], rows[FIRST_OUTPUT:])]

    def _combine(self) -> None:
        self._weights[:] = self._own
        for shared, rows in self._groups(self._shared, self._weights):
            rows += shared
        self._weights.clip(-MAX_WEIGHT, MAX_WEIGHT, out=self._weights)

    def network(self) -> Network:
        network: Network = np.rint(self._weights * _SCALES).astype(np.int16)
        return network

    def train(self, samples: Records, passes: int, random: np.random.Generator) -> float:
        """Minimise the squared error in expected result. Returns its mean in the last pass."""
        own, shared = (
            Adam(weights, EPSILON, WEIGHT_DECAY, debias=True)
            for weights in (self._own, self._shared)
        )
        steps, error = passes * math.ceil(len(samples) / BATCH), 0.0
        for _ in range(passes):
            order, error = random.permutation(len(samples)), 0.0
            for first in range(0, len(samples), BATCH):
                error += self.errors(samples.take(order[first : first + BATCH]), own.gradient)
                for part, rows in self._groups(shared.gradient, own.gradient):
                    rows.sum(axis=0, out=part)
                rate = LEARNING_RATE * min(1 - own.steps / steps, (own.steps + 1) / WARM_UP_STEPS)
                own.step(rate)
                shared.step(rate)
                self._combine()
        return error / max(1, len(samples))

    def errors(self, batch: Records, gradient: Floats) -> float:
        """The sum of a batch's squared errors. Adds its gradient to `gradient`."""
        weights, rows = self._weights.reshape(-1, _TILE), np.zeros(INPUTS, np.int64)
        hidden = aligned_rows(_TILES, _TILE)
        return _descend(batch, self._rules, weights, gradient.reshape(-1, _TILE), rows, hidden)


@kernel(inline=True)
def _list_inputs(men: int, kings: int, rules: int, rows: Words) -> int:
    """Write the rows of a position's inputs, and return how many there are."""
    first = phase_of(men, kings) * INPUTS
    mobility, _, threatened = survey(men, kings, rules)
    rows[0], rows[1] = first + mobility, first + balance_input(men, kings, threatened)
    count = 2
    for word, offset in ((men, first), (kings, first + KING_INPUTS)):
        while word:
            rows[count] = offset + trailing_zeros(word)
            word &= word - 1
            count += 1
    return count


@kernel
def _descend(
    batch: Records, rules: int, weights: Floats, gradient: Floats, rows: Words, hidden: Floats
) -> float:
    squares, one = 0.0, _spread(1.0)
    for sample in batch:
        men, kings = sample.men, sample.kings
        count, output = _list_inputs(men, kings, rules, rows), FIRST_OUTPUT + stage_of(men, kings)
        odds = material(men, kings, rules) / SCORE_SCALE
        for tile in range(_TILES):
            units = _spread(0.0)
            for index in range(count):
                units += _load(weights, rows[index] * _TILES + tile)
            units = one - gate(one - gate(units, units), one - units)  # clipped to 0 and 1
            store(hidden, tile, units)
            odds += total(units * units * _load(weights, output * _TILES + tile))

        expected = 1 / (1 + math.exp(-max(-15.0, min(15.0, odds))))
        squares += (expected - sample.target) ** 2
        error = _spread((expected - sample.target) * expected * (1 - expected))
        for tile in range(_TILES):
            units = _load(hidden, tile)
            add_to_row(gradient, output * _TILES + tile, error * units * units)
            back = gate(error * (units + units), one - units) * _load(
                weights, output * _TILES + tile
            )
            for index in range(count):
                add_to_row(gradient, rows[index] * _TILES + tile, back)
    return squares
