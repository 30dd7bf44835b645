import random

import numpy as np
import pytest

import winnable
from tests.hopscotch.plain_search import best_score, small_case
from winnable.core.players import Start
from winnable.games.hopscotch.players import play_by
from winnable.games.registry import find_game
from winnable.rules import hopscotch
from winnable.rules.hopscotch import Rules
from winnable.rules.solitaire import DRAW, WASTE, Move
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.hopscotch import network
from winnable.solvers.hopscotch.advice import advise
from winnable.solvers.hopscotch.ceiling import ceiling
from winnable.solvers.hopscotch.fair import FairPlayer
from winnable.solvers.hopscotch.greedy import greedy_moves
from winnable.solvers.hopscotch.task import task_of
from winnable.solvers.hopscotch.training import train
from winnable.solvers.hopscotch.view import view_of

PLAYERS = {"greedy": lambda: greedy_moves, "fair": lambda: FairPlayer(4)}


def play_game(start, rules, choose):
    line = play_by(find_game("hopscotch"), rules, Start(start), choose).moves
    return hopscotch.replay(start, line, rules), line


def reordered(position, keep, seed):
    rest = list(position.stock[keep:])
    random.Random(seed).shuffle(rest)
    return position._replace(stock=(*position.stock[:keep], *rest))


@pytest.mark.parametrize("name", PLAYERS)
@pytest.mark.parametrize("reserves", [2, 4])
def test_reordering_the_undrawn_cards_changes_no_choice(name, reserves):
    for seed, drawn in enumerate((1, 10, 25, 40)):
        deal = hopscotch.deal(seed)
        first, second = (
            play_game(start, Rules(reserves), PLAYERS[name]())[1]
            for start in (deal, reordered(deal, drawn, seed))
        )
        next_draw = [index for index, move in enumerate(first) if move == DRAW][drawn]
        assert first[: next_draw + 1] == second[: next_draw + 1]
        assert first != second


def test_reordering_the_undrawn_cards_changes_no_hint():
    line = play_game(hopscotch.deal(5), Rules(), greedy_moves)[1]
    position = hopscotch.replay(hopscotch.deal(5), line[: line.index(DRAW, 15) + 1], Rules())
    first, second = (
        winnable.hint("hopscotch", deal=table, effort=8).to_json()
        for table in (position, reordered(position, 0, 1))
    )
    assert first == second
    assert set(first["view"]["stock"]) == {"??"}


def test_the_fair_player_wins_most_games_even_at_a_low_effort():
    ends = [play_game(hopscotch.deal(seed), Rules(), FairPlayer(4))[0] for seed in range(20)]
    assert sum(end.is_won for end in ends) >= 18


def test_a_fair_player_out_of_budget_still_finishes():
    end, _ = play_game(hopscotch.deal(1), Rules(), FairPlayer(4, Budget(max_nodes=1)))
    assert end.stock == end.waste == ()


def test_the_fair_player_takes_the_best_score_once_the_stock_is_empty():
    for seed in range(60):
        position, rules = small_case(seed, (0, 0, 0, 0))
        assert play_game(position, rules, FairPlayer(4))[0].score == best_score(position, rules)


@pytest.mark.parametrize(
    ("table", "move"),
    [
        ("waste: 4D\nr1: 2D", Move(WASTE, "f2", "4D")),
        ("waste: KD", Move(WASTE, "r4", "KD")),
        ("waste: JD\nr1: 3D\nr2: 5D\nr3: KD", Move(WASTE, "r3", "JD")),
    ],
)
def test_the_greedy_player_follows_the_printed_advice(table, move):
    position = winnable.deal("hopscotch", deal=table + "\n").position
    assert greedy_moves(view_of(position, Rules())) == (move,)


def test_advice_covers_every_pile_and_says_zero_only_of_a_proved_loss():
    chances = []
    for position, rules in map(small_case, range(120)):
        view = view_of(position, rules)
        lines = advise(view, 8)
        assert [line.chance for line in lines] == sorted((c for _, c in lines), reverse=True)
        if view.waste:
            piles = {m.target for m in hopscotch.legal_moves(position, rules) if m.source == WASTE}
            assert piles <= {line.moves[-1].target for line in lines}
        for moves, chance in lines:
            after = view if moves == (DRAW,) else view.after(moves)
            assert (chance > 0) == (ceiling(task_of(after), Meter(Budget())).score == 48)
            if chance == 1:
                assert best_score(hopscotch.replay(position, moves, rules), rules) == 48
            chances.append(chance)
    assert 30 < chances.count(0) < len(chances) - 30


def test_self_play_learns_and_its_weights_are_stored(tmp_path):
    first, *_, last = train("player", 4096)
    assert last.win_rates[4] > first.win_rates[4] + 0.05
    network.save_weights(last.weights, tmp_path / "weights.npz")
    with np.load(tmp_path / "weights.npz") as stored:
        error = np.abs(stored["steps"] * stored["scales"] - last.weights)
        assert (error <= stored["scales"]).all()


def test_a_game_lost_early_is_played_for_the_score():
    position = winnable.deal("hopscotch", deal="waste: 9\nr1: 5 5 5 5 K 2\n").position
    assert FairPlayer(4)(view_of(position, Rules(1))) == (
        Move("r1", "f1", position.reserves[0][-1]),
        Move(WASTE, "r1", position.waste[0]),
    )
