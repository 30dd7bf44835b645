"""Every reason for a loss is true."""

import random

import pytest

import winnable
from bench.klondike_reasons import reshuffled
from winnable.core.cards import unseen
from winnable.rules.klondike import deal, named_rules
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.klondike.knots import Knots
from winnable.solvers.klondike.solve import solve

QUICK = Budget(max_nodes=100_000)
STUCK = """
5: ?? ?? ?? ?? JD
1: KC QH JC
2: KS
3: -
4: -
6: -
7: -
foundations: TC 9D 9H 9S
stock: TS JS QC KD QD KH
"""


def lost(count, game="klondike", **rules):
    deals = (winnable.deal(game, seed=seed, **rules) for seed in range(1, 500))
    verdicts = ((d, d.game.search(d.position, d.rules, QUICK).verdict) for d in deals)
    losses = (d for d, verdict in verdicts if verdict == "unwinnable")
    return [next(losses) for _ in range(count)]


@pytest.mark.parametrize("name", ["standard", "classic"])
def test_no_arrangement_of_the_other_cards_wins_a_knot(name):
    rules, chance, sizes = named_rules(name, passes="unlimited"), random.Random(1), []
    for start in map(deal, range(1, 150)):
        knots = Knots(start, rules.worry_back, Meter(Budget(max_nodes=100_000)))
        if whole := knots.whole():
            sizes.append(len(cards := knots.smallest(whole).cards))
            for other in (start, *(reshuffled(start, cards, chance) for _ in range(15))):
                assert solve(other, rules, QUICK).verdict != "winnable"
    assert min(sizes) == 4
    assert len({size for size in sizes if size <= 16}) > 2


def test_a_knot_is_told_and_marked(cli):
    piles = [["KH"], ["2C", "3C"], ["4C", "5C", "7C"], ["6S", "6C", "3H", "5H"]]
    piles += [["??"] * height for height in (5, 6, 7)]
    start = deal(0)._replace(tableau=tuple(map(tuple, piles)), stock=("??",) * 24)
    start = unseen.filled(start, unseen.missing(deal(0).cards(), start.cards()))
    result = winnable.solve(deal=start, rules="standard")
    assert "the 5H covers both black sixes and the 3H in pile 4" in result.reason.text
    assert result.to_json()["reason"]["cards"] == list(result.marked) == ["5H", "3H", "6C", "6S"]
    assert result.text(fancy=True).count("\x1b[7m") == 4
    assert "reason" not in cli("solve --seed 42 --draw 3 --why --json").json


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("klondike", {}),
        ("klondike", {"rules": "standard", "draw": 3}),
        ("hopscotch", {"reserves": 1}),
        ("golf", {}),
        ("freecell", {"rule": {"cells": 0}}),
        ("trigon", {}),
    ],
)
def test_every_loss_has_a_reason_and_an_exchange_wins(game, rules):
    for start in lost(2, game, **rules):
        kind, cards, text = winnable.solve(start, why=True, max_nodes=300_000).reason
        assert text.endswith(".")
        if "Exchanging" in text:
            a, b = (part[:2] for part in text.partition("Exchanging")[2].split(" the ")[1:3])
            other = unseen.with_cards(start.position, lambda c, a=a, b=b: {a: b, b: a}.get(c, c))
            assert start.game.search(other, start.rules, QUICK).verdict == "winnable"
        for chance in map(random.Random, range(5 * (kind in ("buried", "stranded")))):
            end = start
            while len(end.played) < 100 and (moves := end.legal_moves()):
                end = end.play(chance.choice(moves))
                hidden = end.position.stock + end.position.waste
                if kind == "buried":
                    piles = zip(end.position.tableau, end.position.face_down, strict=True)
                    hidden = [card for pile, count in piles for card in pile[:count]]
                assert set(cards) <= set(hidden)


def test_a_hint_says_when_the_game_is_certainly_lost():
    open_game = winnable.hint(deal=STUCK, rules="standard", draw=3, effort=100)
    assert not open_game.certainly_lost
    dead = STUCK.replace("TS JS QC KD QD KH", "TS JS KD QD KH QC")
    hint = winnable.hint(deal=dead, draw=7, passes=1, effort=100)
    assert hint.to_json()["certainly_lost"]
    assert "no line of play turns one up" in hint.note
    few = {"tableau": [[]] * 7, "foundations": ["KC", "KD", "KH", "TS"], "stock": ["??"] * 3}
    assert not winnable.hint(deal=few, draw=3, passes=1, effort=100).certainly_lost
    few["stock"] = ["JS", "??", "??"]  # the queen can be neither built nor sent home
    assert "no layout" in winnable.hint(deal=few, draw=3, passes=1, effort=100).note
