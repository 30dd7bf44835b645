"""Seeded properties of the one card reader: every layout reads back, and damage is never silent."""

import json
import random
import re
import warnings

import pytest

import winnable
from tests.formats.layouts import LAYOUTS, SPELLINGS, written
from winnable.core.cards.game import CardGame
from winnable.games.registry import all_games

CARD_GAMES = [game.name for game in all_games() if isinstance(game, CardGame)]
PILED = {
    "klondike": {"draw": 3},
    "freecell": {},
    "spider": {"rule": {"suits": 2}},
    "canfield": {},
    "golf": {},
    "yukon": {},
    "eight-off": {},
}
LABELS = (
    "1",
    "2",
    "5",
    "9",
    "stock",
    "waste",
    "foundations",
    "cells",
    "deck",
    "pass",
    "table",
    "x",
)


def played(name, seed, length, **rules):
    deal, chance = winnable.deal(name, seed=seed, **rules), random.Random(seed)
    while len(deal.played) < length and (moves := deal.legal_moves()):
        home = [move for move in moves if move.target.startswith(("f", "h"))]
        deal = deal.play(chance.choice(home if home and chance.random() < 0.7 else moves))
    return deal


def table(deal):
    """A position's JSON, in which it does not matter where in a loose reserve the gaps are."""
    data = deal.game.position_json(deal.position, deal.rules)
    return (
        data | {"reserve": [pile for pile in data["reserve"] if pile]}
        if "reserve" in data
        else data
    )


def read(text, name=None, **rules):
    """The deal, and the notes on it."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        return winnable.deal(name, deal=text, **rules), [str(note.message) for note in notes]


def texts(name, seed):
    chance = random.Random(seed)
    deal = played(name, seed, chance.choice([0, 0, 8, 60]), **PILED[name])
    for layout in LAYOUTS:
        yield deal, written(table(deal), layout, chance.choice(list(SPELLINGS)))


@pytest.mark.parametrize("name", PILED)
def test_every_layout_reads_back(name):
    for seed in range(4):
        for deal, text in texts(name, seed):
            assert table(read(text, name, **PILED[name])[0]) == table(deal), text


@pytest.mark.parametrize("name", CARD_GAMES)
def test_all_that_is_printed_reads_back_with_its_game_and_rules(name):
    changes = {
        "klondike": {"draw": 3},
        "hopscotch": {"reserves": 3},
        "freecell": {"rule": "cells=2"},
    }
    for seed, length in enumerate((0, 9, 70)):
        deal = played(name, seed, length, **changes.get(name, {}))
        for text in (deal.text(), deal.text(fancy=True)):
            back, _ = read(text)
            assert (back.game, back.rules, table(back)) == (deal.game, deal.rules, table(deal)), (
                text
            )
        back, notes = read(deal.game.write_deal(deal, "text"), name, rules=deal.rules)
        assert table(back) == table(deal)
        assert not [note for note in notes if "already played" not in note]
        assert back.view().text() == deal.view().text()
        shown, _ = read(deal.view().text(), name, rules=deal.rules)
        assert shown.view().text() == deal.view().text()
        if deal.played:
            lines = "\n".join(deal.game.move_lines(deal.start, deal.played, deal.rules))
            assert winnable.deal(deal.rewound(0), moves=lines + "\n").played == deal.played


def damaged(text, chance):
    """One line mistyped, dropped, repeated or relabelled."""
    lines = text.split("\n")[:-1]
    at = chance.randrange(len(lines))
    line, kind = lines[at], chance.choice(["mistyped", "dropped", "repeated", "relabelled"])
    if kind == "mistyped":
        # Another digit for a count would be just as good a file, so counts get a letter.
        keys = "xXoO." if re.search("pass|base|face_down", line) else "xXoO.17ASTKhd"
        places = [found.start() for found in re.finditer(r"\w", line)] or [0]
        place = chance.choice(places)
        lines[at] = (
            line[:place] + chance.choice([*keys, ""]) + line[place + chance.choice([0, 1]) :]
        )
    elif kind == "relabelled":
        lines[at] = re.sub(r"^(\W*)\w+", rf"\g<1>{chance.choice(LABELS)}", line)
    elif (
        "top card first" not in line
    ):  # without that line, the rest is a sound file of another deal
        lines[at : at + 1] = [line] * (2 if kind == "repeated" else 0)
    return "\n".join(lines) + "\n"


def silent_misreadings(name, seeds, repeats):
    """Each damaged text that gives another deal and no new note; None for each that does not."""
    for seed in seeds:
        chance = random.Random(seed)
        for deal, text in texts(name, seed):
            reader = deal.game.reader(deal.rules)
            sound = reader.read_entry(text)
            for broken in (damaged(text, chance) for _ in range(repeats)):
                try:
                    entry = reader.read_entry(broken)
                except winnable.InputError as error:
                    yield str(error) if "\n" in str(error) else None
                    continue
                position = entry.position
                if deal.rules.passes is None:  # then the pass makes no difference
                    position = position._replace(pass_number=sound.position.pass_number)
                said = set(entry.notes) - set(sound.notes) or entry.stated != sound.stated
                refused_by_solve = "??" in position.cards()
                yield None if position == sound.position or said or refused_by_solve else broken


@pytest.mark.parametrize("name", PILED)
def test_damage_gives_the_same_deal_a_note_or_an_error(name):
    results = list(silent_misreadings(name, range(4), repeats=4))
    assert len(results) > 200
    assert not list(filter(None, results))


def test_fc_solve_s_boards():
    deal = played("freecell", 3, 12)
    data = deal.to_json()
    heights = {card[1]: card[0] for card in data.get("foundations", ())}
    text = "Foundations: " + " ".join(f"{suit}-{heights.get(suit, 0)}" for suit in "HCDS")
    text += "\nFreecells:  " + "  ".join(data["cells"] + ["-"] * (4 - len(data["cells"])))
    text += "".join(f"\n: {' '.join(pile)}" for pile in data["tableau"])
    assert read(text, "freecell") == (read(json.dumps(table(deal)), "freecell")[0], [])


@pytest.mark.parametrize("ten", ["T", "10"])
def test_freecell_typed_as_it_lies_on_the_screen(ten):
    deal = winnable.deal("freecell", seed=1, numbering="microsoft")
    piles = deal.position.tableau
    rows = (" ".join(pile[row] for pile in piles if pile[row:]) for row in range(7))
    text = "\n".join(rows).replace("T", ten)
    assert text.startswith("JD 2D 9H JC 5D 7H 7C 5H")
    back, notes = read(text, "freecell")
    assert (back.position, notes) == (deal.position, [])
    assert read(f"FreeCell #1\n{text}")[0].position == deal.position
    with pytest.raises(winnable.InputError, match="looks like FreeCell"):
        read(text)
