"""What a view shows, and that the packed state follows the referee."""

import random

import numpy as np
import pytest

from tests.fair.observing import observe
from winnable.rules.cards import UNKNOWN
from winnable.rules.klondike import deal, named_rules
from winnable.rules.solitaire import DRAW, REDEAL, Move
from winnable.solvers.klondike.fair.moves import MAX_MOVES, list_moves, make_move
from winnable.solvers.klondike.fair.players import dealt
from winnable.solvers.klondike.fair.state import UNLIMITED, UNSEEN, turn_up
from winnable.solvers.klondike.fair.steps import Table, take_steps
from winnable.solvers.klondike.fair.view import encode

START = deal(42)


def test_a_new_deal_shows_seven_cards(rules):
    view = observe(START, [], rules)
    assert [card for card in view.cards() if card != UNKNOWN] == [p[-1] for p in START.tableau]


@pytest.mark.parametrize(("fan", "shown"), [(True, [0, 1, 2, 3, 4, 5]), (False, [2, 5])])
def test_a_squared_draw_shows_only_its_top_card(fan, shown):
    view = observe(START, [DRAW, DRAW], named_rules("classic", 3, fan=fan))
    assert view.waste == tuple(START.stock[i] if i in shown else UNKNOWN for i in range(6))
    assert set(view.stock) == {UNKNOWN}


def test_shown_cards_are_remembered_in_the_next_pass():
    view = observe(START, [DRAW] * 8 + [REDEAL], named_rules("classic", 3))
    assert view.stock == tuple(c if i % 3 == 2 else UNKNOWN for i, c in enumerate(START.stock))


def test_playing_the_top_card_shows_the_one_beneath():
    start = next(start for start in map(deal, range(99)) if start.stock[2][0] == "A")
    moves = [DRAW, Move("waste", "foundation", start.stock[2])]
    assert observe(start, moves, named_rules("classic", 3)).waste == (UNKNOWN, start.stock[1])


def comparable(state):
    """Unseen talon cards are numbered, and redeals are capped, when a state is first made."""
    copy = np.array([state])[0]
    copy["talon"] = np.minimum(copy["talon"], UNSEEN)
    if copy["redeals"] != UNLIMITED:
        copy["redeals"] = min(copy["redeals"], 100)
    return copy.tobytes()


def test_random_moves_keep_the_state_equal_to_the_referees_view(rules):
    chooser, moves, played = random.Random(1), np.empty(MAX_MOVES, np.int32), 0
    for start in map(deal, range(12)):
        table, hidden = Table(start, rules), dealt(start)
        state = encode(table.view(), rules)
        for _ in range(70):
            if not (count := list_moves(state, moves)):
                break
            move = int(moves[chooser.randrange(count)])
            take_steps(table, [move])
            make_move(state, move)
            turn_up(state, hidden)
            assert comparable(state) == comparable(encode(table.view(), rules))
            played += 1
    assert played > 100
