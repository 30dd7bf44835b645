import random
from collections import Counter

import pytest

from bench.checkers_endings import scattered
from winnable.games.checkers.formats.fen import read_fen
from winnable.rules.checkers import VARIANTS
from winnable.solvers.checkers import weights
from winnable.solvers.checkers.analysis import analyse
from winnable.solvers.checkers.endgames import store
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, WON
from winnable.solvers.checkers.engine import Engine
from winnable.solvers.checkers.fortress import holds
from winnable.solvers.core.budget import Budget, Meter

ENGLISH = VARIANTS["english"]
A_PIECE_UP = "W:W5,K27,K32:BK1,K13"  # a draw, by the five-piece tables


def engine_with(variant, pieces):
    return Engine(variant, store.load(variant, pieces), weights.load(variant), 1 << 22)


@pytest.mark.parametrize("name", ["english", "casual", "russian"])
def test_no_lost_ending_is_ever_held(name):
    variant, rng, seen = VARIANTS[name], random.Random(1), Counter()
    exact, engine = store.load(variant), engine_with(variant, 3)
    for _ in range(300):
        position = scattered(rng, 4)
        seen[exact.value(position), holds(engine, position, Meter(Budget(50_000)))] += 1
    assert seen[WON, True] == 0
    assert min(seen[WON, False], seen[DRAWN, True]) >= 10


def test_a_piece_that_cannot_be_used_scores_nothing():
    engine, position = engine_with(ENGLISH, 4), read_fen(A_PIECE_UP, ENGLISH)
    found = analyse(engine, [position], Budget(1_000_000), lines=3)
    assert (found.best.score, found.best.verdict) == (0, "unknown")
    assert all(line.score <= 0 for line in found.others)


def test_a_proof_that_runs_out_of_budget_is_none():
    engine, position = engine_with(ENGLISH, 4), read_fen(A_PIECE_UP, ENGLISH)
    meter = Meter(Budget(100))
    assert not holds(engine, position, meter)
    assert meter.nodes == 100
    assert holds(engine, position, Meter(Budget(1_000_000)))
