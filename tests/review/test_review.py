import json
import random

import pytest

import winnable
from winnable.games.registry import find_game
from winnable.rules.solitaire import positions
from winnable.solvers.core.budget import Solution

KLONDIKE = {"seed": 42, "draw": 3}


def careless_game(game, options, chance, good, careless):
    """Some moves of a win, and then some at random."""
    result = winnable.solve(game, **options)
    moves = list(result.moves[:good])
    deal = winnable.deal(game, moves=moves, **options)
    position = deal.position
    for _ in range(careless):
        if legal := deal.game.legal_moves(position, deal.rules):
            moves.append(chance.choice(legal))
            position = deal.game.play(position, moves[-1], deal.rules)
    return moves


@pytest.mark.parametrize(
    ("game", "options", "good"), [("klondike", KLONDIKE, 14), ("hopscotch", {"seed": 42}, 70)]
)
def test_labels_equal_solving_after_every_move(game, options, good):
    lost = 0
    for seed in range(3):
        moves = careless_game(game, options, random.Random(seed), good, 25)
        review = winnable.review(game, moves=moves, **options)
        for count in range(good, len(moves) + 1, 3):
            alone = winnable.solve(game, moves=moves[:count], **options)
            assert review.verdicts[count] == alone.verdict
        if number := review.first_losing_move:
            lost += 1
            assert winnable.solve(game, moves=moves[:number], **options).verdict == "unwinnable"
            better = [*moves[: number - 1], *review.alternative]
            assert winnable.verify(game, moves=better, **options).won
    assert lost


def test_the_command_names_the_losing_move(cli, tmp_path):
    (path := tmp_path / "game.txt").write_text("DR2 W6 DR4 W2 W2 72 W2 DR1 W7 DR1 15 45")
    text = cli("review --seed 42 --draw 3 --moves", path).out
    assert "Move 15 lost the game: 7C from pile 1 to pile 5, on 8H." in text
    found = cli("review --seed 42 --draw 3 --json --moves", path).json
    assert [move["verdict"] for move in found["moves"]] == ["winnable"] * 14 + ["unwinnable"] * 2
    assert (found["first_losing_move"], found["alternative_after"]) == (15, 14)
    path.write_text(json.dumps(found["moves"][:14] + found["alternative"]))
    assert cli("verify --seed 42 --draw 3 --json --moves", path).json["won"]


def test_games_that_no_move_lost():
    win = winnable.solve(**KLONDIKE).moves
    assert winnable.review(moves=win, **KLONDIKE).summary == "No move lost the game: it is won."
    unfinished = winnable.review(moves=win[:20], **KLONDIKE)
    assert (unfinished.first_losing_move, unfinished.alternative) == (None, ())
    assert winnable.verify(moves=[*win[:20], *unfinished.line], **KLONDIKE).won
    hopeless = winnable.review(seed=2, draw=3, moves="draw\ndraw")
    assert (hopeless.first_losing_move, set(hopeless.verdicts)) == (None, {"unwinnable"})
    assert "from the start" in str(hopeless)


@pytest.mark.parametrize("undecided", [{7}, {0, 3, 4}, {14}, {15}, {13, 14, 15, 16}, {16}])
def test_positions_that_run_out_of_budget_are_never_guessed(monkeypatch, undecided):
    moves = "DR2 W6 DR4 W2 W2 72 W2 DR1 W7 DR1 15 45\n"
    deal, game = winnable.deal(moves=moves, **KLONDIKE), find_game("klondike")
    line, search = list(positions(game.play, deal.start, deal.played, deal.rules)), game.search

    def short_of_budget(position, rules, budget):
        if line.index(position) in undecided:
            return Solution("unknown", (), 1, 0.0)
        return search(position, rules, budget)

    monkeypatch.setattr(game, "search", short_of_budget)
    review = winnable.review(moves=moves, **KLONDIKE)
    for index, verdict in enumerate(review.verdicts):
        truth = "winnable" if index < 15 else "unwinnable"
        assert verdict == truth or (verdict == "unknown" and index in undecided)
    proved = "unknown" not in review.verdicts
    assert (review.first_losing_move, review.exit_status) == ((15, 0) if proved else (None, 3))
    assert proved or "budget ran out" in str(review)


def test_bad_input_is_refused(cli, tmp_path):
    assert cli("review --seed 42").refused("--moves")
    (path := tmp_path / "game.txt").write_text("draw\n7C to the foundation\n")
    assert cli("review --seed 42 --moves", path).refused("move 2 is illegal")
