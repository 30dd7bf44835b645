"""Rules as data, and the deals that they give."""

import hashlib
import json
from collections import Counter

import pytest

from winnable.rules import klondike, patience
from winnable.rules.errors import InputError
from winnable.rules.patience import GAMES, named_rules, parse_rules, with_rules

PINNED_GAMES = """
alpha-star bakers-game beleaguered-castle black-hole canfield east-haven eight-off fan
fortunes-favor forty-thieves freecell golf king-albert klondike northwest-territory pyramid raglan
scorpion seahaven-towers simple-simon somerset spanish-patience spider spiderette
streets-and-alleys thirty-six trigon tripeaks will-o-the-wisp yukon
"""


@pytest.mark.parametrize("game", GAMES)
def test_a_game_survives_being_written_out(game):
    rules = named_rules(game)
    text = "\n".join(f"{key} = {json.dumps(value)}" for key, value in rules.settings().items())
    assert parse_rules(text) == rules
    assert hash(parse_rules(text)) == hash(rules)
    position = patience.deal(7, rules)
    assert Counter(position.cards()) == Counter(rules.pack)
    assert patience.from_data(json.loads(json.dumps(patience.to_data(position))), rules) == position


@pytest.mark.parametrize(
    ("game", "changes", "sizes", "stock"),
    [
        ("freecell", ["piles=7"], (8, 8, 8, 7, 7, 7, 7), 0),
        ("klondike", ["piles=8"], (1, 2, 3, 4, 5, 6, 7, 8), 16),
        ("raglan", [], (1, 2, 3, 4, 5, 6, 7, 7, 7), 0),
        ("yukon", [], (1, 6, 7, 8, 9, 10, 11), 0),
        ("spider", ["piles=9", "suits=2"], (6,) * 9, 50),
        ("golf", ["layout=6,5,4"], (6, 5, 4), 36),
        ("pyramid", ["piles=5"], (1, 2, 3, 4, 5), 37),
        ("canfield", ["STOCK = none", "layout=even"], (10, 10, 9, 9), 0),
    ],
)
def test_the_layout_follows_the_rules(game, changes, sizes, stock):
    position = patience.deal(1, with_rules(named_rules(game), changes))
    assert (tuple(map(len, position.tableau)), len(position.stock)) == (sizes, stock)


@pytest.mark.parametrize(
    ("game", "changes", "cause"),
    [
        ("freecell", ["cell=2"], "no rule is called 'cell'; did you mean cells"),
        ("freecell", ["cells"], "KEY=VALUE"),
        ("freecell", ["cells=-1"], "cells must be a whole number from 0 to 12"),
        ("freecell", ["cells=2", "cells=3"], "cells is given twice"),
        ("freecell", {"cells": True}, "cells must be a whole number"),
        ("freecell", ["build=up"], "build must be one of alternate, suit, any"),
        ("freecell", ["worry-back=2"], "worry-back must be true or false"),
        ("freecell", ["draw=1"], "draw has no meaning"),
        ("freecell", ["suits=1"], "build=alternate contradicts suits=1"),
        ("freecell", ["layout=6"], "leaves 4 cards over, but stock=none"),
        ("freecell", ["stock=waste"], "give stock-size"),
        ("freecell", ["face-down=7"], "face-down hides 7 cards of pile 1"),
        ("freecell", ["layout=26,26", "piles=3"], "layout lists 2 piles, but piles=3"),
        ("freecell", ["layout=pyramid"], "needs goal=hole or goal=pairs"),
        ("eight-off", ["cells=3"], "filled-cells=4 is more than cells=3"),
        ("klondike", ["piles=10"], "no card for stock=waste"),
        ("klondike", ["passes=many"], "passes must be a whole number or unlimited"),
        ("klondike", ["refill=reserve"], "needs a reserve"),
        ("east-haven", ["piles=18"], "too few cards"),
        ("spider", ["suits=3"], "suits must be 1, 2 or 4"),
        ("spider", ["worry-back=yes"], "worry-back has no meaning"),
        ("spider", ["build=alternate"], "contradicts goal=suits"),
        ("golf", ["build=alternate"], "build has no meaning"),
        ("golf", ["decks=2"], "decks has no meaning"),
        ("golf", ["stock=rows"], "stock=rows contradicts goal=hole"),
        ("tripeaks", ["piles=9"], "piles has no meaning"),
        ("pyramid", ["draw=3"], "draw has no meaning"),
    ],
)
def test_a_bad_rule_is_refused_by_name(game, changes, cause):
    with pytest.raises(InputError, match=cause):
        with_rules(named_rules(game), changes)


def test_a_file_can_list_only_what_differs():
    rules = parse_rules('\ufefflike = "freecell"\ntitle = "Mine"\nbuild = "suit"\n', "mine")
    assert (rules, rules.name, rules.title) == (named_rules("bakers-game"), "mine", "Mine")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "gives no rules"),
        ("cells = ", "not valid TOML"),
        ("like = 'free-cell'", "did you mean freecell"),
        ("title = 3", "must be text"),
        ("[rules]\ncells = 2", "no rule is called 'rules'"),
        ("layout = []", "piles must be"),
        ("layout = 1.5", "layout must be"),
        ("suits = [4]", "suits must be"),
        ("worry_back = true\nworry-back = false", "given twice"),
    ],
)
def test_a_bad_file_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_rules(text)


def test_native_deals_never_change():
    games = {game: named_rules(game) for game in PINNED_GAMES.split()}
    games |= {suits: with_rules(games["spider"], {"suits": suits}) for suits in "12"}
    deals = {
        game: [patience.to_data(patience.deal(seed, rules)) for seed in (0, 42, 2**64 - 1)]
        for game, rules in games.items()
    }
    digest = hashlib.sha256(json.dumps(deals, sort_keys=True).encode()).hexdigest()
    assert digest[:16] == "5d242c25a0f5fdde"


def test_klondike_has_its_own_deals():
    for seed in range(20):
        ours, theirs = patience.deal(seed, named_rules("klondike")), klondike.deal(seed)
        assert ours[:3] == (theirs.tableau, theirs.face_down, theirs.stock)


@pytest.mark.parametrize(  # the first pile, as the pysol_cards package deals it
    ("numbering", "number", "pile"),
    [
        ("microsoft", 1, "JD KD 2S 4C 3S 6D 6S"),
        ("microsoft", "#617", "7D TD TH KD 4C 4S JD"),
        ("pysol", 31999, "JD AC AH 9C 5H TC QS"),
        ("pysol", "ms617", "7D TD TH KD 4C 4S JD"),
        ("pysol", 32001, "4C JC 7S QD 9D 6C 3S"),
        ("pysol", "1000-0000-0000-0000-0007", "AD 4S 6C 3D 8H AH 3S"),
    ],
)
def test_freecell_numbers(numbering, number, pile):
    position = patience.numbered_deal(number, named_rules("freecell"), numbering)
    assert " ".join(position.tableau[0]) == pile


@pytest.mark.parametrize(
    ("game", "numbering", "number"),
    [
        ("freecell", "microsoft", 0),
        ("freecell", "microsoft", 2**31),
        ("freecell", "greenfelt", 1),
        ("freecell", "native", "ms1"),
        ("spider", "microsoft", 1),
        ("eight-off", "pysol", 1),
    ],
)
def test_a_number_that_names_no_deal_is_refused(game, numbering, number):
    with pytest.raises(InputError):
        patience.numbered_deal(number, named_rules(game), numbering)
