"""Hopscotch's hints, as a person reads them."""

import re

import pytest

import winnable
from winnable.core.advice import Choice
from winnable.games.hopscotch import hints
from winnable.rules.hopscotch import FOUNDATIONS
from winnable.rules.solitaire import Move

pytestmark = pytest.mark.filterwarnings("ignore:no stock is given")


def hint(table, **options):
    return winnable.hint("hopscotch", deal=table, effort=16, **options)


def test_empty_reserves_are_one_choice():
    found = hint("waste: K\n")
    assert len(found.choices) == 1
    assert found.note == "The K does as well on reserve 1 or reserve 2 or reserve 3."


def test_among_equals_a_card_goes_to_its_foundation():
    found = hint("waste: 9\nfoundations: 3 4 6 4\nr1: K K\n")
    assert found.headline == "Next: 9 from the waste to foundation 3, to score 1 card."


def test_no_suit_is_invented():
    found = hint("waste: 7\nfoundations: 3 4 6 4\nr1: K K\nr2: Q 9\nr3: J 5\n", reserves=3)
    assert found.headline.startswith("Next: 9 from reserve 2 to foundation 3")
    assert not re.search(r"\b[A2-9TJQK][CDHS]\b|[♣♦♥♠]", found.text() + found.text(fancy=True))


def test_a_card_that_could_go_home_either_does_or_is_said_to_be_held_back():
    game, held = winnable.deal("hopscotch", seed=1, reserves=3), 0
    while (found := winnable.hint(game, effort=4)).choices and found.choices[0].estimate:
        best, *others = found.choices
        assert all(other.figure != best.figure for other in others)
        could = {move.card for move in game.legal_moves() if move.target in FOUNDATIONS}
        if could and not any(move.target in FOUNDATIONS for move in best.moves):
            assert "Hold the" in found.note
            held += 1
        game = game.after(best.moves)
    assert held


def test_no_natural_move_is_preferred_to_a_certainty_or_to_the_last_chance(monkeypatch):
    home, reserve = (Move("waste", target, "2D") for target in ("f1", "r1"))
    for best, natural in ((1, 0.9999), (0.0005, 0)):
        ranked = [Choice((reserve,), best), Choice((home,), natural)]
        monkeypatch.setattr(hints, "_ranked", lambda *_, ranked=ranked: ranked)
        assert hint("waste: 2D\n").choices == tuple(ranked)
