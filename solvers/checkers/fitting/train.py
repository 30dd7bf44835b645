"""Rounds of self-play, each followed by gradient descent on the latest rounds' positions."""

from collections.abc import Callable

import numpy as np

from winnable.rules.checkers import Variant
from winnable.solvers.checkers.board import variant_flags
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.fitting.model import Model
from winnable.solvers.checkers.fitting.selfplay import play_games
from winnable.solvers.checkers.network import Network
from winnable.solvers.checkers.workspace import new_transpositions, new_workspace
from winnable.solvers.core.arrays import Records

FIRST_ROUND_GAMES, ROUND_GROWTH = 1000, 1.5
FIRST_ROUND_SHARE = 1 / 8  # of the games, when going on from a fitted network
REPLAYED_ROUNDS = 4
LAST_ROUND_PASSES, ROUND_PASSES = 6, 3
_GAMES_A_STEP = 100
_TABLE_BYTES = 1 << 16


def fit(
    variant: Variant,
    tables: EndgameTables,
    network: Network,
    games: int,
    nodes: int,
    seed: int,
    advance: Callable[[int], None],
) -> Network:
    """Improve `network` over `games` games, in rounds that grow. `advance` counts the games."""
    random, rules = np.random.default_rng(seed), variant_flags(variant)
    model = Model(network, rules, random)
    replay: list[Records] = []
    size = max(FIRST_ROUND_GAMES, games * FIRST_ROUND_SHARE * bool(network.any()))
    while games:
        count = games if games < size * (1 + ROUND_GROWTH) else int(size)
        games, size = games - count, size * ROUND_GROWTH
        space = new_workspace(rules, network, new_transpositions(_TABLE_BYTES), tables)
        played = []
        for done in range(0, count, _GAMES_A_STEP):
            step = min(_GAMES_A_STEP, count - done)
            played.append(play_games(space, variant, step, nodes, random))
            advance(step)
        replay = [*replay, np.concatenate(played)][-REPLAYED_ROUNDS:]
        model.train(np.concatenate(replay), ROUND_PASSES if games else LAST_ROUND_PASSES, random)
        network = model.network()
    return network
