"""What the page is sent, for every game, in seeded random play."""

import json
import random
import re
from itertools import pairwise

import pytest

import winnable
from winnable.core.cards.entries import _flat
from winnable.core.cards.scene import CARD_HEIGHT, FACE_UP
from winnable.core.table import Viewer, table_of
from winnable.web import sittings

GAMES = [game["name"] for game in sittings.games({})["games"]]
CARD_GAMES = [name for name in GAMES if name != "checkers"]
CARD = re.compile(r"\b[A2-9TJQK][CDHS]\b")


def walk(game, length, **options):
    deal, rng = winnable.deal(game, seed=7, **options), random.Random(7)
    yield deal
    while len(deal.played) < length and (moves := deal.legal_moves()):
        yield (deal := deal.after([rng.choice(moves)]))


def sitting_of(deal):
    setup = {"game": deal.game.name, "rules": deal.game.rules_json(deal.rules), "seed": 7}
    moves = [move.to_json() for move in deal.played]
    return {"setup": setup, "moves": moves, "at": len(moves)}


@pytest.mark.parametrize("game", CARD_GAMES)
def test_the_offers_are_the_legal_moves_and_nothing_hidden_is_sent(game):
    seen = set()
    for deal in walk(game, 12):
        shown = sittings.show(sitting_of(deal))
        places = shown["scene"]["frames"][0]["places"]
        singles = [offer for offer in shown["offers"] if len(offer["moves"]) == 1]
        legal = {json.dumps(move.to_json()) for move in deal.legal_moves()}
        assert {json.dumps(offer["moves"][0]) for offer in singles} == legal
        for offer in singles:
            if not offer["draws"]:
                (move,), held = offer["moves"], places[offer["lifted"][0]]
                assert held.name in (move["card"], move.get("with"))
                assert len(offer["lifted"]) == move.get("count", len(offer["lifted"]))
        seen |= set(deal.view().position.cards())
        assert set(CARD.findall(json.dumps(shown | {"explanation": ""}))) <= seen
        assert {place.name for place in places if "down" in place.state} <= {"??"}


def test_peeking_sends_the_whole_stock_in_order():
    deal = winnable.deal(seed=7)
    frame = sittings.show(sitting_of(deal) | {"peek": True})["scene"]["frames"][0]
    assert frame["buried"] == [("Stock 24", deal.position.stock)]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        *((game, {}) for game in CARD_GAMES),
        ("klondike", {"draw": 3}),
        ("klondike", {"draw": 3, "fan": True}),
    ],
)
def test_a_followed_game_asks_for_what_shows_and_then_looks_like_the_real_one(game, options):
    names, showing = {}, set()
    for deal in walk(game, 8, **options):
        real, sitting = _flat(deal.start), sitting_of(deal)
        followed = sitting | {"follow": True, "names": names}
        while questions := (shown := sittings.show(followed))["questions"]:
            assert shown["offers"] == []
            for question in questions:
                assert real[question["place"]] in shown["unseen"]
                names[question["place"]] = real[question["place"]]
        showing |= set(deal.view().position.cards())
        assert set(names.values()) <= showing
        played = sittings.show(sitting)
        assert (shown["scene"], shown["offers"]) == (played["scene"], played["offers"])


@pytest.mark.parametrize("game", ["yukon", "fan"])
def test_a_long_pile_makes_room_for_every_rank(game):
    deal = winnable.deal(game, seed=1)
    first, *others = deal.position.tableau
    piled = deal.position._replace(
        tableau=(first + sum(others[:4], ()), *[()] * 4, *others[4:]),
        face_down=(0,) * len(deal.position.tableau),
    )
    scene = deal.game.scene(piled, (), deal.rules)
    column = {place.x for place in scene.frames[0].places if place.name == first[0]}
    tops = sorted(place.y for place in scene.frames[0].places if place.x in column)
    gaps = [below - above for above, below in pairwise(tops)]
    assert len(gaps) > 12
    assert min(gaps) >= FACE_UP[1]
    assert gaps[len(piled.tableau[0]) - 1 :][:1] >= [CARD_HEIGHT] * (game == "fan")
    assert tops[-1] + CARD_HEIGHT < scene.size[1]


def test_finishing_is_offered_only_once_every_card_is_known():
    result = winnable.solve(seed=42, draw=3)
    table, offered = table_of(result.deal.game), 0
    for count in range(len(result.moves)):
        deal = result.deal.after(result.moves[:count])
        if finish := table.picture(deal, Viewer(peeks=True)).finish:
            offered += 1
            assert deal.after(finish).is_won
            assert "??" not in deal.view().position.cards()
    assert offered > 5


@pytest.mark.parametrize(
    "changes",
    [
        {"moves": [{"from": "t1", "to": "t2", "card": ["7C"]}]},
        {"moves": [{"from": "t1", "to": "t2", "card": "7C", "count": 2}]},
        {"moves": [{"from": "t1", "to": "t2", "card": "7C"}]},
        {"moves": "draw"},
        {"names": {"3": "AS"}},
        {"follow": True, "names": {"0": "AS", "2": "AS"}},
        {"follow": True, "moves": [{"from": "stock", "to": "waste"}]},
        {"setup": {"game": "checkers"}, "moves": [7]},
        {"at": -1},
    ],
)
def test_a_damaged_link_is_refused(changes):
    with pytest.raises(winnable.InputError):
        sittings.show({"setup": {"game": "klondike", "seed": 42}} | changes)
