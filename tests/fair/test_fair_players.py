"""The players neither peek nor beat the solver, and they repeat."""

import random

import pytest

import winnable
from tests.fair.observing import play_fair
from winnable.rules.cards import UNKNOWN
from winnable.rules.klondike import deal, named_rules, replay, vegas_payout
from winnable.solvers.core.budget import Budget
from winnable.solvers.klondike.fair.planner import Planner
from winnable.solvers.klondike.fair.steps import Table
from winnable.solvers.klondike.fair.weights import shipped
from winnable.solvers.klondike.solve import solve


def shuffled_unseen(start, view, shuffler):
    """`start` with the cards that `view` has not met in one another's places."""
    seen = set(view.cards())
    unseen = [card for card in start.cards() if card not in seen]
    swap = dict(zip(unseen, shuffler.sample(unseen, len(unseen)), strict=True))

    def swapped(pile):
        return tuple(swap.get(card, card) for card in pile)

    return start._replace(tableau=tuple(map(swapped, start.tableau)), stock=swapped(start.stock))


def test_permuting_the_unseen_cards_never_changes_a_choice(player, rules):
    shuffler, diverged = random.Random(2), 0
    for start in map(deal, range(4)):
        moves = player(start, rules).moves
        cut = shuffler.randrange(len(moves) // 2 + 1)
        table = Table(start, rules)
        for move in moves[:cut]:
            table.play(move)
        view = table.view()
        # The games must agree on every move made before a swapped card shows.
        while cut < len(moves) and unseen_in(table.view()) == unseen_in(view):
            table.play(moves[cut])
            cut += 1
        other = player(shuffled_unseen(start, view, shuffler), rules).moves
        assert other[:cut] == moves[:cut]
        diverged += other != moves
    assert diverged


def unseen_in(view):
    return list(view.cards()).count(UNKNOWN)


def test_games_replay_and_no_lost_deal_is_won(player, rules):
    for start in map(deal, range(20)):
        game = player(start, rules)
        assert replay(start, game.moves, rules) == game.end
        if game.end.is_won:
            assert solve(start, rules, Budget(max_nodes=200_000)).verdict != "unwinnable"


@pytest.mark.parametrize("draw", [1, 3])
def test_deals_proved_lost_are_lost(player, draw):
    rules = named_rules("standard", draw)
    quick = Budget(max_nodes=2000)
    lost = [s for s in map(deal, range(250)) if solve(s, rules, quick).verdict == "unwinnable"]
    assert len(lost) >= 5
    assert not any(player(start, rules).end.is_won for start in lost)


def test_a_game_does_not_depend_on_the_games_before_it(fair):
    rules = named_rules("standard", 3)
    for seed in range(3):
        fresh = Planner(shipped("unlimited-packets"), 2000)
        assert fair(2000)(deal(seed), rules) == play_fair(deal(seed), rules, fresh)


def test_more_effort_searches_more(fair):
    rules = named_rules("standard", 3)
    low, high = (sum(fair(e)(deal(s), rules).nodes for s in range(3)) for e in (1, 5000))
    assert high > 10 * low


def test_one_comparison_orders_greedy_fair_and_the_solver(cli):
    ran = cli(
        "compare --rules standard --draw 1,3 --player greedy,fair,solver --effort 1 "
        "--max-nodes 100k --deals 150 --jobs 1 --json"
    )
    won = [study["won"] for study in ran.json["studies"]]
    assert len(won) == 6
    assert 0 < won[0] < won[1] < won[2]
    assert 0 < won[3] < won[4] < won[5]


def test_under_vegas_the_fair_player_takes_home_more():
    greedy, fair = (
        winnable.study("klondike", rules="vegas", draw=3, deals=300, jobs=1, **player).rows
        for player in ({"player": "greedy"}, {"player": "fair", "effort": 1})
    )
    assert set(fair.verdict) == {"won", "lost"}
    assert list(fair.payout) == [vegas_payout(score) for score in fair.score]
    assert fair.payout.mean() > greedy.payout.mean()


@pytest.mark.parametrize("effort", ["0", "-1", "many", "1e12"])
def test_a_bad_effort_is_refused(cli, effort):
    assert cli("study --player fair --deals 1 --effort", effort).refused("--effort")
