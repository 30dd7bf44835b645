"""Checkers as people and playing sites write it. The games were made up for these tests."""

import contextlib
import json
import pickle
import random
import warnings

import pytest

import winnable
from winnable import InputError, read_pdn, write_pdn
from winnable.games.checkers.formats import pdn as reader
from winnable.games.checkers.formats.fen import read_fen
from winnable.rules import checkers
from winnable.rules.checkers import VARIANTS

pytestmark = pytest.mark.filterwarnings("always::winnable.core.text.InputWarning")

OLD_FOURTEENTH = "11-15 23-19 8-11 22-17"
FIRST_POSITION = "W:WK27,K23:BK28,12"


def names(game):
    return " ".join(checkers.move_name(move, game.variant) for move in game.moves)


def one(text, variant=None):
    file = read_pdn(text + "\n", variant)
    assert len(file) == 1
    return file.game(1)


@pytest.mark.parametrize(
    ("name", "variant"),
    [
        *[(name, "english") for name in ("American/English", "English draughts", "Checkers")],
        ("American checkers (8x8)", "english"),
        ("American Pool Checkers", "pool"),
        ("Русские шашки", "russian"),
        ("Dama Italiana", "italian"),
        ("Damas españolas", "spanish"),
        ("BRAZILIAN", "brazilian"),
        ("Česká dáma", "czech"),
    ],
)
def test_names_of_variants(name, variant):
    assert one(f'[Variant "{name}"] *').variant.name == variant
    assert winnable.deal("checkers", variant=name).rules.name == variant


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[Variant "Giveaway"] 1. 11-15', "unknown variant 'Giveaway'"),
        ('[Variant "Russian giveaway"][GameType "25"] 1. c3-d4', "'Russian giveaway'"),
        ("Variant: Turkish\n1. 11-15", "'Turkish'"),
        ('[GameType "31"] 1. 11-15', "Thai"),
        ('[GameType "21,B,8,8,Q9"] 1. 11-15', "not written like"),
        ('[Variant "International"] 1. 32-28', "10x10"),
        ('[GameType "20,W,10,10,N2,0"] 1. 32-28', "10x10"),
        ('[GameType "21,B,10,10,N1,0"] 1. 11-15', "10x10"),
        ('[FEN "W:W27,34,39:B12,18,23"]\n1. 34-29 23x34 2. 39x30 *', "10x10"),
        ("1. 32-28 19-23 2. 28x19 14x23 3. 37-32", "10x10"),
        ("1. 31-27", "10x10"),
        ("1. 11-15 23-19 2. 8-41", "41 is not a playing square"),
        ('[FEN "B:W21:B"] /FEN "W::"/', "no pieces"),
        ("1l-15 23-19", "'1l-15' is no move"),
        ("1. 11-15 23 19 2. 8-11", "'23' at move 1 is no move"),
        ("White: 21, 22, 30\nBlack: 1, 2, 3\n1. 22-18", "lists pieces"),
    ],
)
def test_what_is_refused_is_named(cli, text, cause):
    assert cli("deal --pdn", text + "\n").refused(cause)


def test_ten_by_ten_is_refused_however_it_comes(cli):
    assert cli("solve --fen W:WK5:B19,31,42").refused("10x10")
    assert cli("verify --game checkers --moves", "1. 32-28 19-23").refused("10x10")
    small_squares = '[FEN "W:W27:B12"] *\n' + '[FEN "W:W47:B12"] *\n' * 2
    assert ["10x10" in error for error in read_pdn(small_squares).errors] == [True] * 3


@pytest.mark.parametrize(
    ("tags", "moves", "expected", "note"),
    [
        ('[Variant "American/English"]', "c3-d4 h6-g5 b2-c3", "11-15 21-17 8-11", "first move"),
        ('[Variant "American/English"]', "f6-e5 a3-b4 g7-f6", "11-15 21-17 8-11", ""),
        ('[GameType "21"]', "f3-e4 a6-b5", "11-15 21-17", "first move"),
        ('[GameType "21,B,8,8,A0,0"]', "c3-d4 h6-g5", "11-15 21-17", "as PDN 3.0 defines"),
        ('[GameType "21,B,8,8,A0,0"]', "f6-e5 a3-b4", "11-15 21-17", "do not fit"),
        ('[GameType "21,B,8,8,N1,0"]', "11-15 21-17", "11-15 21-17", ""),
        ('[GameType "21,W,8,8,N1,0"]', "11-15 21-17", "11-15 21-17", "called Black"),
        ('[GameType "21,W,8,8,N1,0"]', "22-18 12-16", "11-15 21-17", "do not fit"),
        ('[GameType "23,W,8,8,A0,0"]', "c3-d4 h6-g5", "11-15 21-17", "called Black"),
        ('[GameType "23,B,8,8,A1,1"]', "c3-d4 h6-g5", "11-15 21-17", "as PDN 3.0 defines"),
        ('[GameType "24,W,8,8,N2,1"]', "23-19 10-14", "10-14 23-19", "as PDN 3.0 defines"),
        ('[GameType "25,W,8,8,N1,0"]', "11-15 21-17", "c3-d4 h6-g5", "as PDN 3.0 defines"),
        ('[GameType "25,W,8,8,N0,0"]', "10-14 24-20", "c3-d4 h6-g5", "as PDN 3.0 defines"),
        ('[GameType "22,W,8,8,N2,1"]', "21-17 9-13", "21-17 9-13", ""),
    ],
)
def test_where_the_squares_are(tags, moves, expected, note):
    game = one(f"{tags} {moves} *")
    assert (names(game), game.start) == (expected, checkers.start(game.variant))
    assert note in " ".join(game.notes) if note else not game.notes


def test_the_winner_keeps_the_win_when_white_starts_at_pool():
    tags = '[GameType "23,W,8,8,A0,0"][White "Ann"][Black "Bob"][Result "1-0"]'
    game = one(tags + '[FEN "W:Wc3:Bd4"] 1. c3xe5')
    end = checkers.outcome(checkers.positions(game.start, game.moves, game.variant), game.variant)
    assert (game.tags[end.winner.title()], game.result, game.title) == ("Ann", "1-0", "Ann v Bob")


def test_a_fen_is_not_turned_with_the_moves():
    game = one('[Variant "English"][FEN "B:Wa3:Bf6"] 1. f6-e5')
    assert (game.start, names(game)) == (read_fen("B:W21:B11", game.variant), "11-15")


def test_an_untagged_game_from_below_is_russian_first():
    file = read_pdn("1. c3-d4 h6-g5")
    assert file.variant.name == "russian"
    assert VARIANTS["english"] in file.also_fits


@pytest.mark.parametrize(
    "text",
    [
        "1.11-15, 23-19; 2.08-11, 22-17 *",
        "11-15; 23-19; 8-11; 22-17;",
        "1) 11-15, 23-19, 2) 8-11, 22-17",
        "1- 11-15 23-19\n2- 8-11 22-17",
        "1: 11-15 23-19\n2: 8-11 22-17",
        "No,Black,White\n1,11-15,23-19\n2,8-11,22-17",
        '1;"11-15";"23-19"\n2;"8-11";"22-17"',
        "| 1 | 11-15 | 23-19 |\n| 2 | 8-11 | 22-17 |",
        "Club night, board two\n11-15 23-19, 8-11 22-17",
        "12-10-2020 at the club\n1. 11-15 23-19 2. 8-11 22-17",
        "Smith v Jones (1990) 1. 11-15 23-19 2. 8-11 22-17",
        "Moves: 11-15 23-19 8-11 22-17",
        "Black: 11-15\nWhite: 23-19\nBlack 8-11, White 22-17",
        "White: Ann\nBlack: Bob\n- 11 to 15\n- 23 -> 19\n- 8\u219211 then 22\u201417",
        "1. 11-15 best 23-19 2. 8-11 +- 22-17 and Black resigned after 20 minutes",
        "1. 11-15 23-19 ; the usual reply\n2. 8-11 (see note 1) 22-17",
        '/FEN "B:W21-32:B1-12"/ 11-15 23-19 /FEN "B:W19,21,22,24-32:B1-10,12,15"/ 8-11 22-17',
    ],
)
def test_ways_of_typing_a_game(text):
    game = one(text, "english")
    assert (names(game), game.notes) == (OLD_FOURTEENTH, ())
    assert winnable.deal("checkers", moves=text).played == game.moves


@pytest.mark.parametrize(
    ("variant", "moves", "count"),
    [
        ("spanish", "1.10-14, 23-19; 2.14x23, 28x19; 3.09-13, 32-28 *", 6),
        ("italian", "1) 21-17, 9-13, 2) 25-21, 5-9", 4),
        ("russian", "1. cd4 fg5 2. bc3 gh4", 4),
        ("russian", "cd4 fe5 d:f6 g:e5", 4),
        ("russian", "c3\u2014d4 f6\u2014e5", 2),
        ("russian", "c3d4", 1),
        ("english --fen B:W6,7,14,15:B2", "2x9x18", 1),
    ],
)
def test_moves_as_an_argument(cli, variant, moves, count):
    found = cli(f"verify --json --variant {variant} --moves", moves).json
    assert (found["legal"], found["moves"]) == (True, count)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("1. 11-15 23-19 2. 8-11 22-17\nBetter was 9-13 here.", "'Better was 9-13 here.'"),
        ("1. 11-15 23-19 2. 8-11 22-17 and now 9-13 wins", "remark"),
        ("1. 11-15 23-19 2. 8-11 22-17 ; 9-13 is next", "remark"),
        ("1. 11-15 23-19 2. 8-11 22-17 1-0\nSee also 3. 9-13 there", "remark"),
        ("Old Fourteenth 11-15 23-19\n1. 11-15 23-19 2. 8-11 22-17", "remark"),
        ("11-15 23-19 8-11 22-17\n9-13 was better here.", "remark"),
        ("11-15 23-19 8-11 22-17 was the game", "taken as played"),
        ("11-15 23-19\nSmith v Jones\n8-11 22-17", "the game's next move"),
        ("1. 11-15 23-19 3. 8-11 22-17", "may be missing"),
        ("White to move\n11-15 23-19 8-11 22-17", "only a FEN"),
        ('[Result "1-0"] 11-15 23-19 8-11 22-17 0-1', "tag's 1-0 is taken"),
        ('[Result "Ann won"] 11-15 23-19 8-11 22-17', "not understood"),
        ('[SetUp "1"] 11-15 23-19 8-11 22-17', "promises a FEN"),
    ],
)
def test_what_is_assumed_is_said(text, note):
    game = one(text, "english")
    assert names(game) == OLD_FOURTEENTH
    assert note in " ".join(game.notes)


@pytest.mark.parametrize("ends", [("1-0", "0-1", "1-0"), ("", "", "")])
def test_titled_games(ends):
    text = "Game 1\n1. 11-15 23-19 2. 8-11 {}\n\nGame 2\n9-13 22-18 10-15 {}\n\nAnn v Bob\n"
    file = read_pdn((text + "1) 11-15 22-18 2) 15x22 25x18 {}").format(*ends), "english")
    assert [(len(game.plies), game.result) for game in file] == [
        (plies, end or "*") for plies, end in zip((3, 3, 4), ends, strict=True)
    ]


@pytest.mark.parametrize(
    ("head", "variant"),
    [
        ("[GameType 23]", "pool"),
        ("[Variant 'pool']", "pool"),
        ("Rules: pool", "pool"),
        ("Pool checkers", "pool"),
        ("Poole", "casual"),
    ],
)
def test_rules_that_head_the_moves(head, variant):
    assert winnable.deal("checkers", moves=f"{head}\n1. 11-15").rules.name == variant


def test_setups():
    for head in ('/FEN "W:W21:B1"/', "W:W21:B1", "FEN: W:W21:B1", '[FEN "B:W21:B1"] /FEN "W::"/'):
        assert one(f"{head}\n21-17", "english").start == read_fen("W:W21:B1", VARIANTS["english"])
    game = one('1. 11-15 {first} /FEN "W:W21:B1"/ 21-17 (/FEN "W:W22:B1"/ 22-18)', "english")
    assert (names(game), game.comment) == ("21-17", "Before the setup: 1. 11-15 first")
    assert ["last /FEN/ setup" in game.notes[0], "another position" in game.notes[1]] == [True] * 2


def test_a_glyph_does_not_double_its_mark(cli):
    ran = cli("pdn --variant english --out -", "11-15! $1 23-19? $2 8-11 $1 $2 22-17 $14")
    assert ran.out.endswith("\n\n1. 11-15! 23-19? 2. 8-11! $2 22-17 $14 *\n\n")
    assert (ran.out[0], ran.err) == ("[", "Loaded 1 of 1.\n")


def test_a_flag_overrides_a_tag_and_says_so(cli):
    for tag in ('[GameType "21"]', '[Variant "House rules"]'):
        ran = cli("deal --json --variant pool --pdn", f"{tag} 1. 11-15")
        assert (ran.json["variant"], "overrides" in ran.err) == ("pool", True)


def test_moves_bring_their_own_position_and_rules(cli):
    text = '[GameType "21"][FEN "B:W30:BK1"] 1. 1-6'
    assert cli("deal --game checkers --json --moves", text).json == {
        "game": "checkers",
        "variant": "english",
        "fen": "W:W30:BK6",
    }
    assert cli("deal --fen B:W29:BK1 --moves", text).refused("position of their own")
    assert (
        "legal with --variant russian"
        in cli("verify --game checkers --moves", "cd4 dc5 bc3 cb4 a:c5 b6-a5 d4-e5 f6:b6").out
    )


@pytest.mark.parametrize(
    "text",
    [
        '[FEN "W:B:WK3,21:B9,10"]\nvariant: american',
        '[GameType "21"]\n[FEN "B:WK3,21:B9,10"]\n*',
        "Problem 12\nRules = English\nBlack to move\nB: W K3, 21 : B 9, 10.",
        'id,fen,variant\n7,"B:WK3,21:B9,10",english',
        '{"id": 7, "fen": "B:WK3,21:B9,10", "rules": {"variant": "english"}}',
    ],
)
def test_files_of_one_position(text):
    deal = winnable.deal("checkers", deal=text + "\n")
    assert (deal.rules.name, deal.to_json()["fen"]) == ("english", "B:WK3,21:B9,10")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"fen": "B:W21:B9", "turn": "white"}', "'turn'"),
        ("B:W21:B9\n9-14 21-17", "line 2"),
        ("B:W21:B9 9-14", "'9-14'"),
        ("B:W21:B9,\n10, 11, 12", "line 2"),
        ("B:W21:B9,1o", "bad FEN"),
        ("White to move\nB:W21:B9", "side to move"),
        ("rules: giveaway\nB:W21:B9", "'giveaway'"),
    ],
)
def test_nothing_in_a_position_file_is_dropped(text, cause):
    with pytest.raises(InputError, match=cause):
        winnable.deal("checkers", deal=text + "\n")


@pytest.mark.parametrize("variant", ["casual", "italian", "russian"])
def test_what_is_printed_is_read(variant):
    result = winnable.solve("checkers", variant=variant, seed=3, depth=2)
    deal = result.deal
    texts = [deal.text(), deal.text(True), result.text(), json.dumps(result.to_json())]
    for text in [*texts, deal.game.write_deal(deal, "pdn")]:
        assert winnable.deal("checkers", deal=text).to_json() == deal.to_json()
    assert winnable.deal("checkers", moves=texts[-1]).played == tuple(result.line)
    with pytest.raises(InputError, match="differs from the FEN"):
        winnable.deal("checkers", deal=deal.text().replace(" b ", " . ", 1))


def test_kings_under_the_default_rules_point_to_english(cli):
    assert "--variant english" in cli(f"solve --fen {FIRST_POSITION}").out.splitlines()[-1]
    assert "--variant english" in cli(f"solve --json --fen {FIRST_POSITION}").json["note"]
    for words in (f"--variant casual --fen {FIRST_POSITION}", "--game checkers --depth 1"):
        assert "--variant" not in cli(f"solve {words}").out


def test_the_best_move_is_on_the_last_screen(cli):
    rows = cli(f"solve --variant english --lines 20 --fen {FIRST_POSITION}").out.splitlines()
    assert rows[-1].startswith("Best move: ")
    assert max(map(len, rows)) < 80


def test_the_first_game_is_read_without_the_rest(cli, monkeypatch):
    found = []
    scan = reader.scan
    monkeypatch.setattr(reader, "scan", lambda *a: (found.append(g) or g for g in scan(*a)))
    text = "".join(f'[Round "{n}"]\n1. 11-15 23-19 *\n' for n in range(1, 1001))
    assert "first of more than 300" in cli("deal --pdn", text).err
    assert len(found) < 310
    file = pickle.loads(pickle.dumps(read_pdn(text)))
    assert [file.game(n).tags["Round"] for n in (900, 400, 1000)] == ["900", "400", "1000"]


def test_a_damaged_game_is_never_another_game_in_silence():
    rng = random.Random(12)
    for _ in range(400):
        variant = rng.choice(list(VARIANTS.values()))
        deal = winnable.deal("checkers", variant=variant.name, seed=rng.randrange(100))
        moves = [checkers.move_name(move, variant) for move in deal.played]
        number, gap = rng.choice([". ", ".", ") ", " ", ": "]), rng.choice([" ", ", ", "; ", "\t"])
        lines = [f"{n + 1}{number}{moves[2 * n]}{gap}{moves[2 * n + 1]}" for n in range(3)]
        at = rng.randrange(2)
        place = rng.randrange(len(lines[at]))
        lines[at] = rng.choice(
            [
                "",
                f"{lines[at]}\n{lines[at]}",
                f"Better {lines[at]}",
                lines[at][:place] + rng.choice("lOq/;(%") + lines[at][place + 1 :],
            ]
        )
        if "%" in lines[at]:
            continue  # a comment
        with warnings.catch_warnings(record=True) as notes, contextlib.suppress(InputError):
            warnings.simplefilter("always")
            read = winnable.deal("checkers", variant=variant.name, moves="\n".join(lines))
            assert notes or read.played == deal.played, lines


def test_notes_that_games_share_are_said_once(cli):
    out = cli("pdn", '[Variant "English"] 1. c3-d4 *\n' * 30).out
    assert out.count("renamed") == 1
    assert "Game 1 and 29 more, " in out
    assert read_pdn(write_pdn(one('[Variant "English"] 1. c3-d4'))).game(1).notes == ()
