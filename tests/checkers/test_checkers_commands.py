import doctest
import itertools
import math
import signal
import time
from pathlib import Path

import pytest

import winnable
from winnable.games.checkers import hindsight
from winnable.games.checkers.formats.records import Ply
from winnable.games.checkers.judgements import GameReview, Judgement
from winnable.games.checkers.matches import Match, ballots
from winnable.rules import checkers
from winnable.rules.checkers import VARIANTS
from winnable.solvers.checkers.analysis import Analysis, Variation

# Black's second move throws away a draw: the tables prove it.
TAGS = '[GameType "21"]\n[Black "A $x$ <b>"]\n[White "B"]\n'
THROWN = TAGS + '[FEN "B:W26,K10:BK17,2"]\n17-21 10-15 2-7 26-23 *\n'
OPENING = '[GameType "21"]\n1. 11-15 23-19 2. 8-11 22-17 *\n'


@pytest.fixture
def two_games(tmp_path):
    (path := tmp_path / "games.pdn").write_text(THROWN + OPENING)
    return path


def test_solve_gives_the_fixed_fields(cli):
    ran = cli("solve --variant english --fen W:WK27,K23:BK28,12 --json")
    found = ran.json
    assert ran.status == 0
    assert {"game", "variant", "best_move", "score", "pv", "depth", "nodes", "seconds"} < {*found}
    assert (found["verdict"], found["plies"], found["pv"][0]) == ("win", 57, found["best_move"])


def test_solve_tells_estimates_from_proofs(cli):
    assert "Nothing is proved" in cli("solve --game checkers --depth 4").out
    assert "Proved: a draw" in cli("solve --fen B:WK32:BK4").out
    assert "Black has no move: White has won" in cli("solve --fen B:W32:B28").out


@pytest.mark.parametrize(
    ("point", "plies"), [("", 4), ("--move 2", 2), ("--move 2...", 3), ("--ply 1", 1)]
)
def test_a_point_in_a_game(cli, two_games, point, plies):
    moves = ["11-15", "23-19", "8-11", "22-17"][:plies]
    expected = winnable.deal("checkers", variant="english", moves=moves).to_json()
    assert cli(f"deal --json --pdn-game 2 {point} --pdn", two_games).json == expected


def test_verify_names_an_illegal_move(cli):
    ran = cli("verify --game checkers --json --moves", "11-15 22-18 9-13")
    assert (ran.status, ran.json["illegal_move"]) == (1, 3)
    assert "must capture by 15x22" in ran.json["reason"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve --fen B:W5:B5", "used twice"),
        ("solve --variant turkish", "one of casual"),
        ("solve --game checkers --depth 0", "depth"),
        ("solve --fen B:W21:B1 --seed 1", "only one of"),
        ("solve --pdn missing.pdn", "cannot read"),
        ("solve --game checkers --seed 1 --move 9", "no move 9"),
        ("perft --depth 65", "depth"),
        ("endgames --pieces 7", "from 2 to 6"),
        ("match --games 3", "even"),
        ("match --games 1000", "288"),
        ("match --a draw=3", "does not apply"),
        ("match --b fast", "options like"),
    ],
)
def test_bad_input(cli, words, cause):
    assert cli(words).refused(cause)


def test_perft(cli):
    assert cli("perft --variant russian --depth 5 --json").json == {
        "counts": [7, 49, 302, 1469, 7482]
    }
    assert winnable.perft(2, fen="B:W32:B28") == [0, 0]


def test_review_finds_the_losing_move(cli, two_games, tmp_path):
    out, plot = tmp_path / "notes.pdn", tmp_path / "game.png"
    found = cli("review --depth 6 --json --pdn", two_games, "--out", out, "--plot", plot).json
    assert (found["mistakes"], found["losing_move"]) == ([3], 3)
    move = found["moves"][2]
    assert (move["mark"], move["proved"], move["verdict"]) == ("??", True, "loss")
    assert move["best"]["verdict"] == "draw"
    assert plot.read_bytes().startswith(b"\x89PNG")

    [noted] = winnable.read_pdn(out)
    assert noted.moves == winnable.read_pdn(two_games).game(1).moves
    assert [ply.mark for ply in noted.plies] == ["", "", "??", ""]
    better = noted.plies[2].variations[0].plies[0].move
    assert checkers.move_name(better, noted.variant) == move["best"]["move"]


@pytest.mark.parametrize("nodes", [3, 300, 3000])
def test_a_review_scores_each_move_by_what_followed_it(nodes):
    agreed = []  # all but the suspects, which are searched again
    for game in winnable.match(a="depth=1", b="depth=2", variant="english", games=4).games:
        moves = winnable.review("checkers", pdn=game, max_nodes=nodes).moves
        for move, reply in itertools.pairwise(moves):
            if move.played.verdict == reply.best.verdict == "unknown":
                agreed.append(move.played.score == -reply.best.score)
            if reply.best.verdict == "win":
                assert move.played.verdict == "loss"
            if move.played.verdict == "win":
                assert reply.played.verdict != "win"
    assert sum(agreed) > len(agreed) / 2


@pytest.mark.parametrize(
    ("scores", "marks", "conclusion"),
    [
        ([(0, 0), (-15, -60), (-70, -90)], ["", "?", ""], "Black lost the game with 2."),
        ([(0, -35), (-35, -200)], ["?!", "?"], "Black lost the game with 2."),
        ([(-10, -30), (-55, -300)], ["", "?!"], "Black's game was already bad before 2."),
        ([(0, -100), (0, 0)], ["??", ""], "No single move lost the game."),
    ],
)
def test_which_move_is_blamed(scores, marks, conclusion):
    moves = tuple(
        Judgement(f"{number}.", "black", Variation((), played), Variation((), best))
        for number, (best, played) in enumerate(scores, 1)
    )
    review = GameReview(None, moves, Variation((), -scores[-1][1])).with_losing_move()
    assert [move.mark for move in review.moves] == marks
    assert conclusion in review.conclusion


def test_an_alternative_that_fails_to_the_same_reply_is_not_offered(monkeypatch):
    """The search here is blind: it sees a loss only once Black has played 8-12."""
    english = VARIANTS["english"]
    moves = winnable.deal("checkers", variant="english", moves="12-16 24-20 8-12 28-24").played

    def blind(engine, game, budget, depth, lines):
        position = game[-1]
        score = 150 * (position.board[7] == ".") * (1 if position.turn == "black" else -1)
        ranked = [Variation((move,), score) for move in checkers.legal_moves(position, english)]
        return Analysis(ranked[0], tuple(ranked[1:lines]), 1, 1, 0.0)

    monkeypatch.setattr(hindsight, "analyse", blind)
    pdn = winnable.write_pdn(
        winnable.PdnGame(english, checkers.start(english), tuple(map(Ply, moves)))
    )
    reply = winnable.review("checkers", pdn=pdn, depth=1).moves[1]
    assert (reply.played.score, reply.best.score, reply.mark) == (-150, -150, "")


def test_a_page_holds_every_game_reviewed(cli, two_games, tmp_path):
    words = "review --depth 2 --pdn-game all --out - --pdn"
    ran = cli(words, two_games, "--html", tmp_path / "games.html")
    assert [len(game.plies) for game in winnable.read_pdn(ran.out)] == [4, 4]
    assert "lost the game" in ran.err
    page = (tmp_path / "games.html").read_text()
    assert (page.count("<iframe"), "22-17" in page, "$x$ <b>" in page) == (2, True, False)


def test_a_review_tells_the_page_its_conclusion_and_better_moves():
    review = winnable.review("checkers", pdn=THROWN, depth=6)
    assert review.summary == "Black lost the game with 2. 2-7 (proved)."
    [(ply, line)] = review.better.items()
    assert (ply, line[0] in review.deal.rewound(ply).legal_moves()) == (2, True)


def test_a_review_never_overwrites_its_moves(cli, tmp_path):
    (path := tmp_path / "moves.txt").write_text("11-15")
    assert cli("review --game checkers --moves", path, "--out", path).refused("being read")


def test_review_of_a_whole_file_never_overwrites_it(cli, two_games):
    games = cli("review --depth 4 --json --pdn-game all --pdn", two_games).json["games"]
    assert [game["losing_move"] for game in games] == [3, None]
    ran = cli("review --pdn-game 1 --pdn", two_games, "--out", two_games)
    assert ran.refused("the file being read")


def test_pdn_lists_a_file(cli, two_games, tmp_path):
    two_games.write_text(OPENING.replace("8-11", "8-12") + OPENING)
    ran = cli("pdn --json", two_games, "--out", tmp_path / "clean.pdn")
    assert (ran.status, [game["number"] for game in ran.json["games"]]) == (1, [2])
    assert ran.json["errors"][0].startswith("game 1, move 2: 8-12 is illegal")
    assert cli("pdn", tmp_path / "clean.pdn").status == 0


def test_a_study_counts_wins_draws_and_losses(cli):
    words = "study --game checkers --deals 12 --max-nodes 300 --json --jobs"
    one, two = cli(words, 1).json, cli(words, 2).json
    counts = [[found[key] for key in ("won", "drawn", "lost")] for found in (one, two)]
    assert counts[0] == counts[1]
    assert sum(counts[0]) == 12
    assert max(counts[0]) < 12


def test_a_match_swaps_colours_and_saves_its_games(cli, tmp_path):
    words = "match --a depth=6 --b depth=1 --games 6 --json --pdn"
    found = cli(words, tmp_path / "1.pdn", "--jobs", 1).json
    assert cli(words, tmp_path / "2.pdn", "--jobs", 2).json == found
    assert (tmp_path / "1.pdn").read_text() == (tmp_path / "2.pdn").read_text()
    assert found["wins"] > found["losses"]
    games = winnable.read_pdn(tmp_path / "1.pdn").games
    assert [game.tags["Black"] for game in games] == ["A: depth=6", "B: depth=1"] * 3
    assert games[0].moves[:3] == games[1].moves[:3] != games[2].moves[:3]
    for game in games:
        line = checkers.positions(game.start, game.moves, game.variant)
        winner = checkers.outcome(line, game.variant).winner
        assert game.result == {"black": "1-0", "white": "0-1", None: "1/2-1/2"}[winner]


def test_elo_and_its_interval():
    def match(*results):
        games = (winnable.PdnGame(None, None, result=result) for result in results * 50)
        return Match("casual", "", "", tuple(games))

    assert match("1-0", "1/2-1/2").elo == pytest.approx(400 * math.log10(3))
    level = match("1-0", "1-0")
    assert level.elo_interval.low < level.elo == 0 < level.elo_interval.high
    assert match("1-0", "0-1").to_json()["elo"] is None


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_ballots_are_distinct_and_legal(variant):
    deck = ballots(variant)
    assert len({tuple(moves) for moves in deck}) == len(deck) >= 140
    for moves in deck:
        assert len(checkers.positions(checkers.start(variant), moves, variant)) == 4


def test_ctrl_c_stops_a_match(spawn, tmp_path):
    def heed_ctrl_c():  # a shell's background jobs, and so their children, ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    words = "match --time-limit 600 --memory 64M --pdn"
    process = spawn(words, tmp_path / "games.pdn", preexec_fn=heed_ctrl_c)
    while not (tmp_path / "games.pdn").exists() and process.poll() is None:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130


@pytest.mark.parametrize("page", ["checkers.md", "checkers-files.md"])
def test_the_manual_runs_as_shown(page):
    path = Path(__file__).parents[2] / "docs" / page
    failed, tried = doctest.testfile(str(path), module_relative=False, encoding="utf-8")
    assert (failed, tried > 3) == (0, True)
