"""FEN and PDN. The games here were made up for these tests."""

import os
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from winnable import InputError, PdnGame, read_pdn, write_pdn
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.formats.records import Ply, Variation
from winnable.rules import checkers
from winnable.rules.checkers import VARIANTS

pytestmark = pytest.mark.filterwarnings("ignore::winnable.core.text.InputWarning")

ENGLISH = VARIANTS["english"]
SHOT = '[FEN "W:W19,27,31:B5,12,17"]\n'
MOVES = ["19-16", "12x19", "27-23", "19x26", "31x22x13"]
FORK = '[FEN "B:W6,7,14,15,29:B2"]\n'  # 2x9x18 or 2x11x18


def names(game):
    return [checkers.move_name(move, game.variant) for move in game.moves]


@pytest.mark.parametrize(
    "text",
    [
        "1. 19-16 12x19 2. 27-23 19x26 3. 31x22x13 0-1",
        "1.19-16 12-19 2.27-23 19-26 3.31-13 0-2",
        "19x16, 12:19, 27:23, 19:26, 31:22:13 0-1",
        "1. 19-16 12x19 2. 27-23 19x26 3. 31x22 22x13 0-1",
        "1. 19-16 12-19 2. 27-23 19-26 3. 31-22 4. 22-13 0 - 1",
        "1. ... 19 - 16 2. 12 X 19 27\u201323 3. 19\u00d726 31x\n13 0:1",
        "1. f4-g5 h6xf4 2. f2-e3 f4:d2 3. e1xc3xa5 0-1",
        "% note\n1. 19-16! {a (shot)} 12x19 $7 2. 27-23(!) (2. 27-24 ) 19x26* 31x13 wins 0-1",
    ],
)
def test_ways_of_writing_one_game(text):
    [game] = read_pdn(SHOT + text, "english")
    assert (names(game), game.result) == (MOVES, "0-1")


def test_algebraic_moves_after_a_numeric_fen():
    [game] = read_pdn('[FEN "W:W21-32:B1-12."] 1. \u04413-d4 f6e5 2. D4:F6 g7xe5 1-1', "russian")
    assert game.result == "1/2-1/2"
    assert names(game) == ["c3-d4", "f6-e5", "d4xf6", "g7xe5"]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *[(code, "Müller № 1") for code in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be")],
        ("cp1252", "Sébastien Müller"),
        ("cp1251", "Иванов Пётр"),
    ],
)
def test_encodings_titles_and_translated_tags(tmp_path, encoding, name):
    text = f'Games 1-2 of 1990\r\n\r\n[Bianco "{name}"]\r\n[Risultato "2-0"]\r\n1. 11-15 1-0'
    (tmp_path / "a.pdn").write_bytes((text + '[event "next"] 1. 9-13 *').encode(encoding))
    first, second = read_pdn(tmp_path / "a.pdn")
    assert (first.tags, first.result, names(first)) == ({"White": name}, "1-0", ["11-15"])
    assert (second.tags, second.result, second.number) == ({"Event": "next"}, "*", 2)


def test_a_short_capture_is_settled_by_what_follows():
    assert names(read_pdn(FORK + "2x18 15-11", "english").game(1))[0] == "2x9x18"
    assert names(read_pdn(FORK + "2x18 29-25 18-23 14-9", "english").game(1))[0] == "2x11x18"
    [note] = read_pdn(FORK + "2x18 29-25", "english").game(1).notes
    assert "2x18 could be 2x11x18 or 2x9x18" in note


def test_a_bad_game_is_reported_and_the_others_load():
    games = [
        "1. 11-15 22-18 2. 9-13",
        "1. 11-15",
        "1. 11-15 {never closed",
        "1. 11-15 2. 2q-19",
        '[FEN "W:W1:B9"]',
        '[GameType "20"] 1. 32-28',
        "1. 11-15 " + "(11-16 " * 40 + ")" * 40,
        "1. 9-13 (1. 9-18 is no move) 22-18",
    ]
    file = read_pdn("".join(f'[Event "?"]\n{game}\n' for game in games), "english")
    assert [game.number for game in file] == [2, 8]
    assert file.errors == (
        "game 1, move 2: 9-13 is illegal: Black must capture by 15x22",
        "game 3: a comment is never closed",
        "game 4: '2q-19' at move 2 is no move",
        "game 5: bad FEN: White's man on 1 is on its crowning row",
        "game 6: GameType '20' is not a supported variant: it is 10x10 draughts",
        "game 7: its variations are nested deeper than the limit of 32",
    )
    assert file.game(8).plies[0].comment == "(1. 9-18 is no move)"


def test_a_misprinted_problem_is_not_taken_for_a_spanish_one():
    problem = '[Event "Problem 88"][FEN "W:W1:B9"] *\n'
    [error] = read_pdn(problem).errors
    assert error.endswith("crowning row (in 'Problem 88')")
    assert read_pdn(problem * 3).variant.name == "spanish"
    assert read_pdn(problem.replace("*", "1-5")).variant.name == "spanish"


def test_the_variant_is_chosen_once_for_the_file():
    opening, flight = '[Event "a"] 1. 11-15 *\n', '[FEN "B:W30:BK1"] 1. 1-19 *\n'
    with pytest.warns(UserWarning, match="read as english; it also fits casual, pool"):
        read_pdn(opening)
    assert [game.variant.name for game in read_pdn(opening + flight)] == ["casual"] * 2
    assert read_pdn(opening, "pool").game(1).variant.name == "pool"
    assert read_pdn('[GameType "21,B,8,8,N1,0"] 1. 11-15', "pool").game(1).variant == ENGLISH


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_what_is_written_reads_back_the_same(variant):
    rng = random.Random(variant.name)

    def line(position, length, nesting):
        plies = []
        while len(plies) < length and (moves := checkers.legal_moves(position, variant)):
            move, notes = rng.choice(moves), ()
            if rng.random() < 0.1:
                others = (Variation(line(position, 3, nesting - 1), "or"),) if nesting else ()
                notes = ("?!", ("$14",), '50% (1-0) [Event "x"] ; é ' * 4 + "11-15", others)
            plies.append(Ply(move, *notes))
            position = checkers.after(position, move)
        return tuple(plies)

    firsts = [
        checkers.start(variant),
        checkers.Position("." * 4 + "b" * 6 + "B.W" * 4 + "." * 10, "white"),
    ]
    tags = {"Event": 'a "b"] \\ c', "Black": "Žofie"}
    games = [PdnGame(variant, p, line(p, 120, 2), tags, "0-1", "first") for p in firsts * 10]
    assert list(read_pdn(write_pdn(games))) == games


def test_written_form():
    [game] = read_pdn(FORK + "2x9x18 15-11 2-0", "english")
    assert write_pdn(game) == (
        '[Result "1-0"]\n[GameType "21"]\n[SetUp "1"]\n[FEN "B:W6,7,14,15,29:B2"]\n\n'
        "1. 2x9x18 15-11 *\n\n"
    )
    assert "2. d4:f6 *" in write_pdn(read_pdn("1. c3-d4 f6-e5 2. d4xf6", "russian"))


@given(st.lists(st.sampled_from([*'()[]{}"*.x-1 \n', "11-15", "1-0", '[FEN "', "23-19", "$1"])))
def test_any_text_is_read_or_refused(pieces):
    try:
        file = read_pdn("\n" + "".join(pieces))
    except InputError:
        return
    assert len(file.games) + len(file.errors) == len(file)
    assert not file.games or read_pdn(write_pdn(file)).games == file.games


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 16 MB"):
        read_pdn("\n" * (17 << 20))


@pytest.mark.parametrize(
    "fen", ["b:w21,k30:b1-3", '[FEN "B:B3,2,1:WK30,21."]', " B: W a3, Kc1 : B 01,2,f8 :H0:F1"]
)
def test_ways_of_writing_one_position(fen):
    assert read_fen(fen, ENGLISH) == read_fen("B:W21,K30:B1,2,3", ENGLISH)


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("B:W21:B21", "21 is used twice"),
        ("B:W21:B30", "crowning row"),
        ("B:W33:B1", "not a playing square"),
        ("B:Wa2:B1", "not a playing square"),
        ("B:W19-32:B1", "more than 12"),
        ("W21:B1", "side to move"),
        ("B:W21", "one list"),
        ("B:W:B1", "no pieces"),
    ],
)
def test_impossible_positions(fen, cause):
    with pytest.raises(InputError, match=cause):
        read_fen(fen, ENGLISH)


@pytest.mark.skipif("WINNABLE_PDN" not in os.environ, reason="needs files from wiegerw/pdn")
@pytest.mark.parametrize(
    ("name", "variant", "games", "refused"),
    [
        ("OCA_2.0", "english", 43, 0),
        ("inferno", "english", 68, 0),
        ("tricks_traps_and_shots", "english", 91, 0),
        ("goulds", "english", 262, 1),
        ("beginner", "english", 58, 1),
        ("ussr1947", "russian", 153, 0),
        ("mrcd2007", "czech", 102, 0),
        ("campionato_assoluto_2005", "italian", 53, 0),
    ],
)
def test_published_collections(name, variant, games, refused):
    file = read_pdn(Path(os.environ["WINNABLE_PDN"], f"{name}.pdn"))
    assert (file.variant.name, len(file), len(file.errors)) == (variant, games, refused)
    assert all("crowning row" in error for error in file.errors)
    assert read_pdn(write_pdn(file)).games == file.games
