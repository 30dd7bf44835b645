"""Gradient descent on the network, in floating point, between rounds of self-play."""

import math
from collections.abc import Callable

import numpy as np

from winnable.rules.checkers import Variant
from winnable.solvers.checkers.board import variant_flags
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.fitting.selfplay import SAMPLE, SCORE_SCALE, play_games
from winnable.solvers.checkers.network import (
    HIDDEN,
    INPUTS,
    NETWORK,
    OUTPUT_SHIFT,
    PIECES_A_STAGE,
    STAGES,
    UNIT,
)
from winnable.solvers.checkers.workspace import new_workspace
from winnable.solvers.core.arrays import Floats, Records

BATCH = 1024
LEARNING_RATE = 0.004
WEIGHT_DECAY = 0.02
MAX_WEIGHT = 4.0  # so that 24 pieces and a bias cannot overflow a 16-bit sum
FIRST_ROUND_GAMES, ROUND_GROWTH = 1000, 1.5
LAST_ROUND_PASSES, ROUND_PASSES = 6, 3
_GAMES_A_STEP = 100
_TABLE_BYTES = 1 << 19

# Integer units for 1.0 of each field.
_SCALES = {
    "inputs": UNIT,
    "biases": UNIT,
    "outputs": SCORE_SCALE * (1 << OUTPUT_SHIFT) * 256 / UNIT**2,
}


def fit(
    variant: Variant,
    tables: EndgameTables,
    network: Records,
    games: int,
    nodes: int,
    seed: int,
    advance: Callable[[int], None],
) -> Records:
    """Improve `network` over `games` games, in rounds that grow. `advance` counts the games."""
    random = np.random.default_rng(seed)
    model = Model(network, random)
    rounds: list[Records] = []
    size = float(FIRST_ROUND_GAMES)
    while games:
        count = games if games < size * (1 + ROUND_GROWTH) else int(size)
        games, size = games - count, size * ROUND_GROWTH
        rules = variant_flags(variant)
        space = new_workspace(rules, network, _TABLE_BYTES, tables.values, tables.pieces)
        played = []
        for done in range(0, count, _GAMES_A_STEP):
            step = min(_GAMES_A_STEP, count - done)
            played.append(play_games(space, variant, step, nodes, random))
            advance(step)
        rounds = [*rounds[-2:], np.concatenate(played)]
        model.train(np.concatenate(rounds), ROUND_PASSES if games else LAST_ROUND_PASSES, random)
        network = model.network()
    return network


class Model:
    """The network of network.py, with a hidden unit's ceiling at 1 and its output in log-odds."""

    def __init__(self, network: Records, random: np.random.Generator) -> None:
        self.weights: dict[str, Floats] = {
            name: (network[name][0] / scale).astype(np.float32) for name, scale in _SCALES.items()
        }
        if not network["inputs"].any():
            self.weights["inputs"][:] = random.normal(0, 0.1, (INPUTS, HIDDEN))
            self.weights["biases"][:] = 0.2

    def network(self) -> Records:
        network = np.zeros(1, NETWORK)
        for name, scale in _SCALES.items():
            network[name] = np.rint(self.weights[name] * scale)
        return network

    def train(self, samples: Records, passes: int, random: np.random.Generator) -> None:
        """Minimise the squared error in expected result, by AdamW with a falling rate."""
        means = {name: np.zeros_like(weights) for name, weights in self.weights.items()}
        squares = {name: np.zeros_like(weights) for name, weights in self.weights.items()}
        step, steps = 0, passes * math.ceil(len(samples) / BATCH)
        for _ in range(passes):
            shuffled = samples.take(random.permutation(len(samples)))
            for first in range(0, len(samples), BATCH):
                rate = LEARNING_RATE * min(1 - step / steps, (step + 1) / 50)
                step += 1
                for name, gradient in self._gradient(shuffled[first : first + BATCH]).items():
                    weights, mean, square = self.weights[name], means[name], squares[name]
                    mean += 0.1 * (gradient - mean)
                    square += max(0.002, 1 / step) * (gradient * gradient - square)
                    weights -= rate * (mean / (np.sqrt(square) + 1e-6) + WEIGHT_DECAY * weights)
                    weights.clip(-MAX_WEIGHT, MAX_WEIGHT, out=weights)

    def _forward(self, batch: Records) -> tuple[Floats, Floats, Floats, Floats]:
        """The inputs, each position's stage (one-hot), the hidden units and the log-odds."""
        words = np.ascontiguousarray(batch).view(np.uint8).reshape(-1, SAMPLE.itemsize)
        inputs = np.unpackbits(words[:, : INPUTS // 8], axis=1, bitorder="little")
        pieces = np.bitwise_count((batch["men"] | batch["kings"]).view(np.uint64))
        stages = np.eye(STAGES, dtype=np.float32)[pieces // PIECES_A_STAGE]
        floats = inputs.astype(np.float32)
        hidden = floats @ self.weights["inputs"]
        hidden += self.weights["biases"]
        hidden.clip(0, 1, out=hidden)
        odds = ((hidden * hidden) @ self.weights["outputs"].T * stages).sum(axis=1)
        return floats, stages, hidden, odds + batch["material"] / SCORE_SCALE

    def scores(self, batch: Records) -> Floats:
        return self._forward(batch)[-1] * np.float32(SCORE_SCALE)

    def _gradient(self, batch: Records) -> dict[str, Floats]:
        inputs, stages, hidden, odds = self._forward(batch)
        expected = 1 / (1 + np.exp(-odds.clip(-15, 15)))
        errors = stages * ((expected - batch["target"]) * expected * (1 - expected))[:, None]
        gradients = errors @ (2 * self.weights["outputs"])
        gradients *= hidden
        gradients *= hidden < 1
        return {
            "inputs": inputs.T @ gradients,
            "biases": gradients.sum(axis=0),
            "outputs": errors.T @ (hidden * hidden),
        }
