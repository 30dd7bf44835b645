"""The compiled path from a seed to its row, and its referee."""

import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from winnable.rules import hopscotch
from winnable.rules.cards import DECK
from winnable.rules.errors import IllegalMoveError
from winnable.rules.hopscotch import Rules
from winnable.rules.shuffle import shuffled
from winnable.rules.solitaire import Move
from winnable.solvers.core.budget import Budget
from winnable.solvers.hopscotch import referee
from winnable.solvers.hopscotch.batch import HopscotchBatch
from winnable.solvers.hopscotch.solve import solve


@pytest.mark.parametrize(
    ("reserves", "nodes", "best_score"),
    [(4, 10**6, False), (4, 270, False), (3, 3000, False), (1, 3000, False), (3, 2000, True)],
)
def test_rows_equal_those_of_deals_solved_singly(reserves, nodes, best_score):
    batch = HopscotchBatch(Rules(reserves), Budget(nodes), best_score)
    seeds = [*range(30), 2**64 - 1]
    assert batch(seeds) == [batch.solve_singly(seed, begun=False) for seed in seeds]


def test_the_audit_refuses_a_line_that_does_not_win():
    batch = HopscotchBatch(Rules(), Budget())
    [(_, _, length, _)] = batch([1])
    for wrong in ((2, length), (1, length - 1)):
        with pytest.raises(RuntimeError, match="disagree"):
            batch.audit(*wrong)


def test_the_compiled_referee_equals_the_rules_on_every_move():
    chance, piles, names = random.Random(1), referee.new_piles(), referee.PILES
    for seed, rules in enumerate(map(Rules, (4, 3, 2, 1))):
        deck = np.array([DECK.index(card) for card in shuffled(seed)], np.uint8)
        position, line = hopscotch.deal(seed), []
        for played in solve(position, rules, Budget(2000), best_score=True).moves:
            tops = [pile[-1] for pile in (position.waste, *position.reserves) if pile]
            cards = [*tops, position.foundations[0][-1], chance.choice(DECK)]
            for move in (Move(a, b, chance.choice(cards)) for a in names for b in names):
                try:
                    expected = hopscotch.play(position, move, rules).score
                except IllegalMoveError:
                    expected = referee.ILLEGAL
                tried = np.array([*line, coded(move)])
                assert referee.replay(deck, rules.reserves, tried, piles) == expected, move
            position = hopscotch.play(position, played, rules)
            line.append(coded(played))
        assert referee.replay(deck, rules.reserves, np.array(line), piles) == position.score


def coded(move):
    source, target = map(referee.PILES.index, move[:2])
    return source, target, DECK.index(move.card or "AC")


def test_threads_may_share_a_solver():
    batch, seeds = HopscotchBatch(Rules(), Budget()), [range(n, n + 40) for n in (0, 40, 80)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(batch, seeds)) == list(map(batch, seeds))
