"""Users' own strategies."""

import json
import pickle
import subprocess
import sys

import pytest

import winnable
from winnable import InputError, StrategyError
from winnable.core.shipping import Shipped

SOURCE = """
FIRST = "foundation"

def prefer(moves):
    return [move for move in moves if move.target == FIRST] or moves

def mine(view, moves, rng):
    return rng.choice(prefer(moves))
"""
QUICK = {"deals": 6, "max_moves": 60}


def defined(source=SOURCE):
    """A function with no file behind it, as in a notebook."""
    space = {"__name__": "__main__"}
    exec(source, space)
    return space["mine"]


@pytest.mark.parametrize("game", ["klondike", "hopscotch", "checkers"])
def test_rows_do_not_depend_on_the_workers(game):
    def strategy(view, moves, rng):
        return rng.choice(moves)

    budget = {"max_nodes": 200} if game == "checkers" else {}
    one, two = (winnable.study(game, player=strategy, jobs=n, **QUICK, **budget) for n in (1, 2))
    assert one.rows.equals(two.rows)
    played = winnable.playout(game, seed=3, player=strategy, max_moves=60, **budget)
    start = winnable.deal(game, seed=3)
    assert played.game.line_length(played.played[len(start.played) :]) == one.rows.length[2]


def test_it_sees_only_a_view_and_its_own_generator():
    asked = []

    def spy(view, moves, rng):
        asked.append((view, rng.random()))

    deals = [winnable.deal(seed=seed) for seed in (1, 2)]
    assert winnable.study(player=spy, deal=deals, jobs=1).lost == 2
    winnable.study(player=spy, deal=deals[::-1], jobs=1)
    views, numbers = zip(*asked, strict=True)
    assert views[:2] == tuple(deal.view() for deal in deals)
    assert numbers[:2] == numbers[2:] and numbers[0] != numbers[1]  # noqa: PT018


def test_going_round_in_circles_loses_at_the_limit():
    circle = winnable.playout(seed=1, rules="standard", player=lambda view, moves, rng: moves[-1])
    assert (len(circle.played), circle.is_won) == (2000, False)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("fault", "cause"), [(lambda: "resign", "'resign'"), (lambda: 1 / 0, "Zero")]
)
def test_a_fault_names_the_seed_and_keeps_the_rows(tmp_path, jobs, fault, cause):
    trap = winnable.deal(seed=40).view()

    def faulty(view, moves, rng):
        return fault() if view == trap else None

    with pytest.raises(StrategyError, match=f"seed 40, at its move 1.*{cause}") as raised:
        winnable.study(player=faulty, deals=100, jobs=jobs, out=tmp_path / "run")
    with pytest.warns(UserWarning, match="unfinished"):
        assert winnable.load(tmp_path / "run").deals == raised.value.partial.deals == 39


def test_a_folder_refuses_another_version(tmp_path):
    winnable.study(player=defined(), out=tmp_path, jobs=1, **QUICK)
    assert (
        winnable.study(player=defined("\n\n" + SOURCE), out=tmp_path, deals=8, max_moves=60).deals
        == 8
    )
    for old, new in (('"foundation"', '"t1"'), (" or moves", " or moves[:1]")):
        with pytest.raises(InputError, match="another version of mine"):
            winnable.study(player=defined(SOURCE.replace(old, new)), out=tmp_path, **QUICK)


def test_a_module_in_the_current_folder_plays_and_is_not_needed_later(tmp_path):
    def run(words):
        command = [sys.executable, "-P", "-m", "winnable", *words.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
        return json.loads(done.stdout)

    (tmp_path / "own.py").write_text(SOURCE)
    words = "compare --game hopscotch --player own:mine,greedy --out run --json --deals"
    assert [run(f"{words} {n}")["studies"][0]["deals"] for n in (3, 5)] == [3, 5]
    (tmp_path / "own.py").write_text("raise SystemExit('imported')")
    assert run("report run --json")["reports"][0]["studies"][0]["player"] == "own:mine"


def test_a_function_travels_with_its_code():
    sent = pickle.loads(pickle.dumps(Shipped.of(defined())))
    assert sent == Shipped.of(defined())
    assert sent.load().__globals__["FIRST"] == "foundation"


def test_results_can_be_pickled(tmp_path):
    for more in ({}, {"out": tmp_path}):
        study = winnable.study(player=defined(), jobs=1, **QUICK, **more)
        assert pickle.loads(pickle.dumps(study)).rows.equals(study.rows)
    both = winnable.compare(player=[defined(), "greedy"], jobs=1, **QUICK)
    assert pickle.loads(pickle.dumps(both)).to_json() == both.to_json()


def test_a_missing_strategy_is_one_line(cli):
    assert cli("study --player nowhere:mine").refused("No module named 'nowhere'")


@pytest.mark.parametrize("player", ["greedy", "fair", "solver"])
def test_the_built_in_players_give_their_moves(player):
    settings = {"rules": "standard", "player": player} | (
        {"effort": 50} if player == "fair" else {}
    )
    row = winnable.study(seeds=[3], jobs=1, **settings).rows.iloc[0]
    end = winnable.playout(seed=3, **settings)
    assert (end.is_won, end.game.line_length(end.played)) == (row.verdict[0] == "w", row.length)
