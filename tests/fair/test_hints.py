"""`hint`, as a command and a function."""

import doctest
import json
from pathlib import Path

import pytest

import winnable
from winnable.api import hints
from winnable.games.klondike.formats import to_json
from winnable.rules.cards import UNKNOWN
from winnable.rules.klondike import Position, deal, named_rules, replay
from winnable.rules.solitaire import DRAW

SAMPLE = Path(__file__).parent.parent / "data" / "samples" / "unknown-cards.json"


def hint_for(position, **options):
    return winnable.hint("klondike", deal=position, effort=3000, **options)


def test_a_position_with_unknown_cards_gets_ranked_moves(cli):
    document = cli("hint --rules standard --draw 3 --effort 5k --json --deal", SAMPLE).json
    estimates = [choice["estimate"] for choice in document["choices"]]
    assert document["choices"][0]["moves"] == [{"from": "t5", "to": "foundation", "card": "AS"}]
    assert len(estimates) > 1
    assert estimates == sorted(estimates, reverse=True)
    assert 0 < estimates[0] < 1
    assert "not the share of deals that could be won" in document["estimate_means"]
    assert document["view"]["stock"] == json.loads(SAMPLE.read_text())["stock"]


def test_a_seeds_hidden_cards_are_neither_shown_nor_used(cli):
    start = deal(42)
    tableau = (*start.tableau[:6], (*start.tableau[6][5::-1], start.tableau[6][6]))
    other = start._replace(tableau=tableau, stock=start.stock[::-1])
    assert hint_for(other).to_json() == hint_for(start).to_json()
    text = cli("hint --seed 42 --effort 3k").out
    assert "1. " in text
    assert [card for card in start.stock if card in text] == []


def test_following_the_hints_plays_a_legal_game_to_its_end(rules):
    options = {
        "rules": "vegas" if rules.vegas else "classic",
        "passes": rules.passes or "unlimited",
    } | {name: getattr(rules, name) for name in ("draw", "worry_back", "fan")}
    moves = []
    while True:
        hint = winnable.hint("klondike", seed=3, moves=moves, effort=200, **options)
        for choice in hint.choices:
            replay(hint.deal.position, choice.moves, rules)
        assert str(hint)
        if not (hint.choices and hint.choices[0].moves):
            break
        moves += hint.choices[0].moves
        assert len(moves) < 2000
    assert len(moves) > 3


def test_with_unlimited_passes_it_first_looks_through_the_stock(cli):
    assert hint_for(deal(3), rules="standard", draw=3).choices[0].moves == (DRAW,) * 8
    assert "draw 8 times" in cli("hint --seed 3 --rules standard --draw 3 --effort 1k").out


def test_a_sure_win_is_played_to_the_end():
    ending = Position(
        (("KS", "QH"), ("KH",), (), (), (), (), ()), ("QS",), (0,) * 7, (), (13, 13, 11, 11)
    )
    (choice,) = hint_for(to_json(ending) | {"seen": ["QS"]}).choices
    assert choice.estimate == 1
    assert replay(ending, choice.moves, named_rules()).is_won
    assert "The game is won." in str(hint_for(ending, moves=choice.moves))


def test_a_dead_end_has_no_choices():
    tableau = ((), (UNKNOWN, "QS"), ("KS",), (), (), (), ())
    hint = hint_for(Position(tableau, (), (0, 1, 0, 0, 0, 0, 0), (), (13, 13, 13, 10)))
    assert hint.choices == ()
    assert "no line of play turns one up" in hint.to_json()["note"]


def test_vegas_hints_are_in_dollars():
    hint = hint_for(deal(3), rules="vegas", draw=3)
    assert hint.choices[0].payout == pytest.approx(5 * 52 * hint.choices[0].estimate - 52)
    assert f"${abs(hint.choices[0].payout):.2f}" in str(hint)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("hint", "--seed or --deal"),
        ("hint --seed 1 --effort 0", "--effort"),
        ("hint --game checkers", "nothing is hidden"),
    ],
)
def test_bad_input_is_refused(cli, words, cause):
    assert cli(words).refused(cause)


def test_a_move_that_turns_up_an_unknown_card_is_refused():
    with pytest.raises(winnable.InputError, match="turns up an unknown card"):
        hint_for(SAMPLE, moves=[{"from": "t5", "to": "foundation", "card": "AS"}])
    record = json.loads(SAMPLE.read_text()) | {"stock": [UNKNOWN] * 24}
    with pytest.raises(winnable.InputError, match="turns up an unknown card"):
        hint_for(record, moves=[DRAW])


def test_the_example_in_the_docstring_runs():
    assert doctest.testmod(hints) == (0, 1)


def test_a_hint_leads_with_the_next_move_and_its_purpose():
    hint = hint_for(SAMPLE, rules="standard", draw=3)
    assert hint.headline == "Next: AS from pile 5 to the foundation, to turn up a card in pile 5."
    assert hint.to_json()["choices"][0]["purpose"] == "turn up a card in pile 5"


def test_the_answer_fits_the_last_screen_however_long_the_line():
    game = winnable.playout("klondike", seed=3, rules="standard", draw=3, player="solver")
    hints = [winnable.hint(game, ply=ply, effort=500) for ply in range(0, len(game.played), 15)]
    assert max(len(hint.choices[0].moves) for hint in hints) > 30
    for hint in hints:
        answer = str(hint)[str(hint).index("Next: ") :].split("\n")
        assert len(answer) < 23
        assert max(map(len, answer)) <= 80


def test_before_the_stock_is_seen_it_also_names_the_moves_worth_making():
    hint = hint_for(deal(3), rules="standard", draw=3)
    look, *early = hint.choices
    assert early
    assert all(len(c.moves) == 1 and 0 < c.estimate <= look.estimate for c in early)
    assert f"Also worth making now: {early[0].moves[0].card}" in hint.note
