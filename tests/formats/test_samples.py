"""Other programs' files, games in progress, and the message that each kind of fault gets."""

import json
from pathlib import Path

import pytest

import winnable
from winnable.core.text import InputWarning
from winnable.games.klondike.formats import reader_for, write_deal
from winnable.games.klondike.moves import MOVES
from winnable.rules import klondike
from winnable.rules.numberings import klondike_deal
from winnable.rules.solitaire import DRAW, Move

READER = reader_for(klondike.named_rules("standard"))
SAMPLES = Path(__file__).parents[1] / "data" / "samples"
LAYOUT = write_deal(klondike.deal(42), "text")
IN_PROGRESS = """
1: KS QH
2: -
3: QS JS | KH
4: -
5: -
6: -
7: -
stock: KD
waste: QD
foundations: KC JD JH TS
pass: 3
"""


@pytest.mark.parametrize(
    ("name", "numbering"),
    [
        ("pysol-42.txt", "pysol"),
        ("pysol-42-tens-as-10.txt", "pysol"),
        ("klondike-solver-42.txt", "klondike-solver"),
        ("solvitaire-42.json", "solvitaire"),
    ],
)
def test_a_program_s_file_is_the_deal_of_its_number(cli, name, numbering):
    from_file = cli("deal --json --deal", SAMPLES / name)
    assert not from_file.err
    assert from_file.json == cli(f"deal --json --seed 42 --numbering {numbering}").json


def test_files_are_written_as_their_programs_write_them():
    pysol, solvitaire = (klondike_deal(42, name) for name in ("pysol", "solvitaire"))
    assert write_deal(pysol, "pysol") == (SAMPLES / "pysol-42.txt").read_text()
    theirs = json.loads((SAMPLES / "solvitaire-42.json").read_text())
    assert json.loads(write_deal(solvitaire, "solvitaire")) == theirs


def test_the_digits_are_dealt_in_rows():
    text = (SAMPLES / "digits.deck").read_text()
    position = READER.read_deal(text)
    assert position.tableau[:3] == (("QD",), ("2C", "7S"), ("5H", "KC", "6C"))
    assert position.stock[-1] == "5S"
    assert write_deal(position, "digits").strip() == text.strip()


@pytest.mark.parametrize("name", ["unknown-cards.json", "solvitaire-42-masked-cards.json"])
def test_unknown_cards_are_read_but_not_solved(cli, name):
    assert cli("deal --json --deal", SAMPLES / name).json["tableau"][6][:6] == ["??"] * 6
    assert cli("solve --deal", SAMPLES / name).refused("winnable hint")


def test_a_short_deck_is_refused(cli):
    assert cli("solve --deal", SAMPLES / "invalid-31-cards.deck").refused("31 cards instead of 52")


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_solvitaire_s_file_in_one_case_says_what_was_assumed(change):
    with pytest.warns(InputWarning, match="only each pile's top card is face up"):
        position = READER.read_deal(change((SAMPLES / "solvitaire-42.json").read_text()))
    assert position == klondike_deal(42, "solvitaire")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LAYOUT.replace("7C", "3H"), "repeated: 3H; missing: 7C"),
        (LAYOUT.replace("KC ", ""), "pile 3 is short, with 2 cards instead of 3"),
        (LAYOUT.replace("KC", "KX"), "line 3: 'KX' is not a card"),
        (LAYOUT.replace("4:", "3:"), "line 4: pile 3 was given already"),
        (LAYOUT + write_deal(klondike.deal(43), "text"), "holds 2 deals"),
        (IN_PROGRESS, "the pass must be a whole number from 1 to 1"),
        ('{"tableau": [], "stok": []}', "is it 'stock'?"),
        ('{"tableau piles": null, "stock": ["7C"]}', "0 piles instead of 7"),
        ('{"game": "hopscotch", "stock": []}', "not of klondike"),
        ("[" * 100_000, "limit of 16 levels"),
        ("7C " * 400_000, "limit of 1 MB"),
        ("", "no deal"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_fault_is_named(cli, tmp_path, text, cause):
    (path := tmp_path / "deal.txt").write_text(text)
    assert cli("solve --game klondike --deal", path).refused(cause)


def test_a_game_in_progress_is_solved_with_the_passes_that_it_has_left():
    assert winnable.solve(deal=IN_PROGRESS, draw=3, shortest=True).length == 8  # 7 cards, 1 draw
    stuck = "".join(f"{number}: -\n" for number in range(1, 8))
    stuck += "stock: -\nwaste: KD KH KS JS QS\nfoundations: KC QD QH TS\npass: 3\n"
    assert winnable.solve(deal=stuck, passes=3).verdict == "unwinnable"
    assert winnable.solve(deal=stuck, passes=4).verdict == "winnable"


def test_what_solve_prints_can_be_verified(cli, tmp_path):
    for flags in ("", "--json"):
        (path := tmp_path / "line").write_text(cli(f"solve --seed 42 --draw 3 {flags}").out)
        answer = cli("verify --seed 42 --draw 3 --json --moves", path)
        assert (answer.json["won"], answer.err) == (True, "")


@pytest.mark.parametrize(
    "text", ["DR2 W6 15 45 F4", "@@AK FJ IJ", "draw x2\n6s on 7h\n7c to t5\n6d on 7c"]
)
def test_each_notation_names_the_same_moves(text):
    moves = MOVES.read_moves(text, klondike.deal(42), klondike.named_rules(draw=3))
    built = [Move("waste", "t6", "6S"), Move("t1", "t5", "7C"), Move("t4", "t5", "6D")]
    assert moves == [DRAW, DRAW, *built]


def test_an_empty_file_of_moves_is_remarked_on():
    with pytest.warns(InputWarning, match="moves is empty"):
        assert MOVES.read_moves("# nothing yet\n", klondike.deal(42), klondike.Rules()) == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("draw x2\n6S on 7H\n7X on 8H", 3),
        ("7X on 8H\ndraw x2", 1),
        ("draw x2\n6S under 7H", 2),
        ("draw\nthree of cubs to pile 5", 2),
        ("DR2 W6\n15 4X 99", 2),
    ],
)
def test_a_slip_in_the_first_or_last_move_is_refused(text, line):
    with pytest.raises(winnable.InputError, match=f"line {line}: cannot read"):
        MOVES.read_moves(text, klondike.deal(42), klondike.named_rules(draw=3))


@pytest.mark.parametrize(("text", "line"), [("drwa\ndraw", 1), ("draw\nand then some more", 2)])
def test_no_line_of_moves_is_dropped_in_silence(text, line):
    with pytest.warns(InputWarning, match=f"line {line} was passed over"):
        assert MOVES.read_moves(text, klondike.deal(42), klondike.Rules()) == [DRAW]


@pytest.mark.parametrize("spelling", [float, str])
def test_counts_may_be_written_as_decimals_or_text(spelling):
    position = READER.read_deal(IN_PROGRESS)
    deal = json.loads(write_deal(position))
    deal |= {"pass": spelling(3), "face_down": list(map(spelling, deal["face_down"]))}
    assert READER.read_deal(deal) == position


def test_a_long_text_is_not_searched_for_moves():
    with pytest.raises(winnable.InputError, match="line 1: cannot read"):
        MOVES.read_moves("words\n" * 201 + "draw", klondike.deal(42), klondike.Rules())
