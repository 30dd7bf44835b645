"""Inputs that release 0.1.0 misread or refused, with the right results.

The files in tests/data/pasted are the project's reference inputs. Every deal in them is made up or
a native seed, and other programs' layouts are imitated from public reports.
"""

import io
import json
import sys
from pathlib import Path

import pytest

PASTED = Path(__file__).parents[1] / "data" / "pasted"
OPENING = (PASTED / "opening-unseen.txt").read_text()
PILES = OPENING.partition("stock")[0]
S3 = "--rules standard --draw 3"
FEW = "--effort 20"


def seed(cli, number):
    return cli(f"deal --json --seed {number}").json


@pytest.mark.parametrize(
    "name",
    [
        *("own-display.txt", "piles-as-columns.csv", "heading-then-cards.txt", "pile-hash.txt"),
        *("stock-called-deck.txt", "words.txt"),
    ],
)
def test_ordinary_layouts_are_seed_42(cli, name):
    read = cli("deal --json --deal", PASTED / name)
    assert (read.json, read.err) == (seed(cli, 42), "")


@pytest.mark.parametrize(
    ("name", "draw"),
    [
        *(("minimalklondike-deal.txt", 1), ("minimalklondike-diagram.txt", 1)),
        *(("klondike-solver-command.txt", 3), ("klondike-solver-output.txt", 1)),
        *(("ksolve.txt", 1), ("sigoden.txt", 3), ("solvitaire-dump.txt", 1)),
    ],
)
def test_other_solvers_pastes_are_seed_6(cli, name, draw):
    assert cli("deal --json --deal", PASTED / name).json == seed(cli, 6)
    shown = cli("deal --deal", PASTED / name)
    assert f"Rules: draw {draw}," in shown.out
    assert ("rules follow the input" in shown.err) == (draw == 3)


def test_a_solver_s_whole_output_is_both_a_deal_and_its_moves(cli):
    path = PASTED / "klondike-solver-output.txt"
    assert cli(f"verify {S3} --json --deal {path} --moves", path).json["won"]


@pytest.mark.parametrize("name", ["pass-as-first-line.txt", "pass-3-of-3.txt", "unknown-key.json"])
def test_the_last_pass_is_not_passed_over(cli, name):
    assert cli("solve --draw 3 --json --deal", PASTED / name).json["verdict"] == "unwinnable"


def test_tableau_labels_are_hopscotch_s_reserves(cli):
    hint = cli(
        f"hint --game hopscotch --reserves 3 {FEW} --json --deal",
        PASTED / "hopscotch-tableau-labels.txt",
    )
    assert [[card[0] for card in pile] for pile in hint.json["view"]["reserves"]] == [
        ["K", "K"],
        ["Q", "9"],
        ["J", "5"],
        [],
    ]


@pytest.mark.parametrize("name", ["hopscotch-1-to-13.txt", "hopscotch-ranks-list.json"])
def test_a_stock_of_ranks(cli, name):
    stock = cli("deal --game hopscotch --json --deal", PASTED / name).json["stock"]
    assert "".join(card[0] for card in stock) == "73KA2AKT58J2465256A78847KT43TJ6738Q9K56Q9JQ9Q9JT"


def test_a_slip_in_the_first_of_many_deals_is_named(cli):
    assert cli("study --deal", PASTED / "many-first-has-typo.txt").refused("line 1: '1OS'")


def test_piles_on_one_line(cli):
    assert cli("deal --json --deal", PASTED / "piles-on-one-line.txt").json == seed(cli, 42)


def test_an_unlabelled_stock_gets_a_note_whose_advice_works(cli):
    text = (PASTED / "unlabelled-stock.txt").read_text()
    label = cli("deal --deal", text).err.split("`")[1]
    assert cli("deal --json --deal", f"{label} {text}").json == seed(cli, 4)


def test_freecell_is_not_solved_as_klondike(cli):
    assert cli("solve --deal", PASTED / "freecell-columns.txt").refused("looks like FreeCell")
    read = cli("deal --game freecell --json --deal", PASTED / "freecell-columns.txt")
    assert read.json["tableau"][7] == ["5S", "QD", "8C", "TC", "4D", "AS"]


def test_a_record_keeps_the_stock_that_was_typed(cli):
    path = PASTED / "record-with-stock.txt"
    view = cli(f"hint {S3} {FEW} --json --deal {path} --moves", "AC home").json["view"]
    assert view["stock"] == path.read_text().partition("stock:")[2].split()


def test_a_game_piped_to_hint_shows_what_the_game_showed(cli, monkeypatch):
    game = f"--seed 118 --json --moves {PASTED / 'seed118-moves.json'}"
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(cli(f"deal {game}").out.encode()))
    )
    assert cli(f"hint {FEW} --json --deal -").json["view"] == cli(f"hint {FEW} {game}").json["view"]


def test_typed_rows_are_what_seed_6_shows(cli):
    read, whole = cli("deal --json --deal", PASTED / "typed-rows.txt").json, seed(cli, 6)
    assert read["tableau"] == [["??"] * n + pile[-1:] for n, pile in enumerate(whole["tableau"])]
    assert read["stock"] == whole["stock"]


def test_minimalklondike_s_draws(cli):
    assert (
        cli("verify --seed 6 --json --moves", PASTED / "minimalklondike-moves.txt").json["moves"]
        == 3
    )


@pytest.mark.parametrize(
    "text",
    [
        PILES,
        *(PILES + f"stock: {short}" for short in ("??x24", "24x??", "?? * 24", "24 unseen", "24")),
        PILES + "Stock: 24 cards, face down",
        PILES.replace("??", "?"),
        PILES.replace("??", "XX"),
        "4D 6D JS 7S 3C 8D AC",
        "4d, 6d, js, 7s, 3c, 8d, ac\n",
        "4D\n6D\nJS\n7S\n3C\n8D\nAC",
        "1: 4D\n2: 6D\n3: JS\n4: 7S\n5: 3C\n6: 8D\n7: AC",
        "1: 4D\n2: (1) 6D\n3: 2 hidden, JS\n4: 3 face down 7S\n5: ??x4 3C\n6: [5] 8D\n7: 6?? AC",
        "Pile 1: 4D\nPile 2 (1 face down): 6D\n" + PILES.split("\n", 2)[2],
        "1: 4D\n2: 6D ??\n3: JS ?? ??\n4: 7S ??x3\n5: 3C ??x4\n6: 8D ??x5\n7: AC ??x6",
        "tableau: four of diamonds, 6 of diamonds, jack of spades, 7♠, 3 ♣, 8D, Ace Clubs",
        json.dumps(
            {
                "tableau": [[card] for card in ["4D", "6D", "JS", "7S", "3C", "8D", "AC"]],
                "stock": 24,
            }
        ),
    ],
)
def test_short_ways_to_write_an_opening(cli, text):
    assert cli("deal --json --deal", text).json == cli("deal --json --deal", OPENING).json


def test_a_move_names_the_card_that_it_turns_up(cli):
    hint = cli(f"hint {FEW} --json --deal", OPENING, "--moves", "AC home, turning up 6S")
    assert hint.json["view"]["tableau"][6][-1] == "6S"
    assert cli("hint --deal", OPENING, "--moves", "AC home").refused("say which")


@pytest.mark.parametrize(
    "moves",
    [
        "draw; draw; 6S-7H",
        "- draw\n- draw\n- 6S -> 7H",
        "draw, draw, six of spades on seven of hearts",
        "1. draw 2. draw 3. 6S on 7H",
        "Moves: draw twice then waste to pile 6",
        "draw draw\nw-6",
        "2x draw / 6S→7H",
        "1,draw\n2,draw\n3,6S on 7H",
        "* Draw a card.\n* Draw a card.\n* Move the 6♠ onto the 7♥.",
    ],
)
def test_moves_as_people_type_them(cli, moves):
    read, plain = (cli("deal --seed 42 --draw 3 --json --moves", m) for m in (moves, "DR2 W6"))
    assert (read.json, read.err) == (plain.json, "")


def test_a_missing_file_of_moves_is_not_taken_for_a_move(cli):
    assert cli("verify --seed 1 --moves played.txt").refused("No such file")
    assert cli("verify --seed 1 --moves played").refused("No such file")


def test_a_draw_of_an_unknown_card_asks_for_it(cli):
    ran = cli("hint --game hopscotch --deal", "waste: 9", "--moves", "9 to r1\ndraw")
    assert ran.status == 2
    assert "say which" in ran.err


def test_a_sheet_s_columns_may_come_in_any_order(cli):
    rows = (PASTED / "piles-as-columns.csv").read_text().splitlines()
    text = "\n".join(",".join(row.split(",")[::-1]) for row in rows)
    assert cli("deal --json --deal", text).json == seed(cli, 42)


def test_a_stray_nul_is_not_taken_for_utf_16(cli, tmp_path):
    (path := tmp_path / "deal").write_text(OPENING.replace("6D", "6D\0"))
    assert cli("deal --deal", path).refused("not a text file")


@pytest.mark.parametrize("line", ["I put the 7C somewhere else first", "Draw 3 cards"])
def test_words_that_hold_a_card_or_a_draw_are_not_passed_over(cli, line):
    assert cli("deal --seed 42 --moves", f"{line}\ndraw").refused("line 1: cannot read")


def test_one_file_may_be_both_the_deal_and_its_moves(cli):
    text = cli("deal --seed 42 --format text").out + "draw x2\n6S on 7H\n"
    both = cli("deal --draw 3 --json --deal", text, "--moves", text)
    assert both.json == cli("deal --seed 42 --draw 3 --json --moves", "DR2 W6").json


@pytest.mark.parametrize("piles", ["reserves: K K; Q 9", "Tableau\nK K\nQ 9", "R1,R2,R3\nK,Q\nK,9"])
def test_hopscotch_s_reserves_in_other_layouts(cli, piles):
    read = cli("deal --game hopscotch --json --deal", f"{piles}\nW: seven").json
    assert [[card[0] for card in pile] for pile in read["reserves"][:2]] == [["K", "K"], ["Q", "9"]]


def test_a_hint_s_json_reads_back_as_its_view(cli):
    hint = cli(f"hint --seed 42 --draw 3 {FEW} --json --moves", "DR2 W6")
    assert cli("deal --json --deal", hint.out).json == hint.json["view"]
