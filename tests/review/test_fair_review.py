"""`review --fair`, and `--ply`."""

import functools

import pytest

import winnable
from winnable.rules.cards import UNKNOWN

STANDARD = {"rules": "standard", "draw": 3}
QUICK = {"fair": True, "effort": 2000}


@functools.cache
def greedy_game(seed):
    return winnable.playout("klondike", seed=seed, player="greedy", **STANDARD)


@functools.cache
def reviewed(seed):
    return winnable.review(greedy_game(seed), **QUICK)


def as_recorded(game):
    """The same game as its player could have written it down."""
    moves, so_far = [], game.rewound(0)
    for move in game.played:
        before, so_far = so_far, so_far.after([move])
        shown = game.game.shown(before.position, move, so_far.position, game.rules)
        moves.append(move.to_json() | ({"shows": list(shown)} if shown else {}))
    return winnable.deal(game.rewound(0).view(), moves=moves)


def test_cards_that_were_never_seen_change_no_judgement():
    record = as_recorded(greedy_game(7))
    assert UNKNOWN in record.start.cards()
    blind, both = winnable.review(record, **QUICK), reviewed(7)
    assert blind.to_json()["fair"] == both.to_json()["fair"]
    assert (blind.verdict, blind.exit_status, both.verdict) == ("unknown", 0, "unwinnable")
    assert "With all cards known" in str(both)
    assert "With all cards known" not in str(blind)
    with pytest.raises(winnable.InputError, match="fair"):
        winnable.review(record)


def test_play_and_luck_account_for_the_whole_game():
    review = reviewed(7)
    decisions = review.decisions
    assert [d.first for d in decisions] == [1] + [d.last + 1 for d in decisions[:-1]]
    assert decisions[-1].last == len(review.deal.played)
    assert decisions[0].last == 1  # a draw shows new cards, and so ends a decision
    change = sum(d.luck - d.given_away for d in decisions)
    assert change == pytest.approx(review.end_estimate - review.start_estimate)


def test_the_better_line_is_the_hints():
    mistakes = [(seed, mistake) for seed in (7, 8) for mistake in reviewed(seed).mistakes]
    assert mistakes
    for seed, mistake in mistakes:
        before = greedy_game(seed).rewound(mistake.move - 1)
        assert before.after(mistake.better)
        assert mistake.better[0] != greedy_game(seed).played[mistake.move - 1]
        assert "gave away" in reviewed(seed).notes[mistake.move - 1]


def test_a_game_lost_by_following_the_hints_is_bad_luck():
    game = winnable.deal("klondike", seed=40, **STANDARD)  # no line wins it
    while choices := winnable.hint(game, effort=QUICK["effort"]).choices:
        game = game.after(choices[0].moves)
    review = winnable.review(game, **QUICK)
    assert (review.cause, review.mistakes) == ("luck", [])


def test_burying_every_five_under_a_king_is_bad_play(cli, tmp_path):
    (tmp_path / "table").write_text("waste: K\nr1: K\nr2: 5 5 5 5\n")
    (tmp_path / "moves").write_text("K to r2\n")
    words = f"review --game hopscotch --reserves 3 --fair --deal {tmp_path / 'table'} --moves"
    fair = cli(words, tmp_path / "moves", "--json").json["fair"]
    (decision,) = fair["decisions"]
    assert (fair["cause"], decision["played"], decision["mistake"]) == ("play", 0, True)
    assert decision["better"][-1]["to"] in ("r1", "r3")
    assert "Bad play" in cli(words, tmp_path / "moves").out


def test_a_record_may_pass_over_stock_cards_without_naming_them():
    start = winnable.deal("klondike", seed=7, draw=3)
    top = start.position.stock[8]
    review = winnable.review(start.view(), moves=f"draw\ndraw\ndraw, turning up {top}\n", **QUICK)
    assert [(decision.first, decision.last) for decision in review.decisions] == [(1, 3)]


def test_vegas_is_judged_in_dollars():
    game = winnable.playout("klondike", seed=3, rules="vegas", draw=3, player="greedy")
    assert "the payout to expect began at" in winnable.review(game, ply=12, **QUICK).summary


def test_a_game_with_no_player_of_its_own_is_judged_by_sampling():
    golf = winnable.deal("golf", seed=2)
    for _ in range(6):  # turns the stock over without playing a card
        golf = golf.play(next(move for move in golf.legal_moves() if move.source == "stock"))
    review = winnable.review(golf, **QUICK)
    assert len(review.decisions) == 6
    assert review.end_estimate < review.start_estimate


def test_hints_too_weak_to_find_a_win_blame_nobody():
    golf = winnable.deal("golf", seed=2)
    golf = golf.play(golf.legal_moves()[0])
    assert winnable.review(as_recorded(golf), fair=True, effort=1).cause == "unknown"


def test_ply_picks_a_point_in_the_game(cli):
    game = greedy_game(7)
    assert winnable.deal(game, ply=9).position == game.rewound(9).position
    assert winnable.review(game, ply=9, **QUICK).cause == "unfinished"
    assert cli("hint --seed 7 --ply 1").refused("--ply")
    assert cli("review --seed 7 --effort 5 --moves", "draw\n").refused("--fair")
