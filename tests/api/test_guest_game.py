"""A game defined outside the package, with one class and one registration."""

import pytest

import winnable
from winnable.games import registry


class Countdown(winnable.Solitaire):
    """Take 3 or 5 from the seed until nothing is left."""

    name = "countdown"

    def start(self, seed, numbering, rules):
        return seed

    def legal_moves(self, left, rules):
        return [step for step in (3, 5) if step <= left]

    def play(self, left, step, rules):
        return left - step

    def is_won(self, left, rules):
        return left == 0


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_guests", {})
    winnable.register(Countdown)


def test_solve_and_verify(cli):
    result = winnable.solve("countdown", seed=13)
    assert (result.verdict, sorted(result.moves)) == ("winnable", [3, 5, 5])
    assert winnable.solve("countdown", seed=7).verdict == "unwinnable"
    assert winnable.solve("countdown", seed=900, max_nodes=5).verdict == "unknown"
    assert winnable.verify("countdown", seed=13, moves=result.to_json()).won
    assert winnable.verify("countdown", seed=13, moves="5\n4\n").illegal_move == 2
    assert "Winnable in 3 moves" in cli("solve --game countdown --seed 13").out


def test_review_and_its_page():
    review = winnable.review("countdown", seed=13, moves=[3, 3, 3])
    assert (review.first_losing_move, review.to_json()["alternative"]) == (2, ["5", "5"])
    page = winnable.replay_page(review)
    assert "Move 2 lost the game" in page
    assert '"captions":["10"]' in page


def test_a_study_and_a_strategy(tmp_path):
    assert winnable.study("countdown", deals=10, jobs=2, out=tmp_path).won == 6  # not 1, 2, 4, 7
    assert winnable.load(tmp_path).won == 6
    threes = winnable.study("countdown", deals=10, player=lambda view, moves, rng: moves[0])
    assert list(threes.select_seeds()) == [3, 6, 9]


def test_a_shipped_name_is_refused():
    with pytest.raises(winnable.InputError, match="already"):
        winnable.register(type("Other", (Countdown,), {"name": "klondike"}))
