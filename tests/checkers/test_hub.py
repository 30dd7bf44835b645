"""The Hub protocol: our engine under pydraughts' client, and outside engines in a match."""

import queue
import random
import shlex
import shutil
import sys
import threading

import draughts
import pytest
from draughts.engine import HubEngine, Limit

import winnable
from winnable.games.checkers.formats.fen import read_fen
from winnable.games.checkers.hub import protocol
from winnable.games.checkers.hub.clock import level_of
from winnable.games.checkers.hub.server import Server
from winnable.rules import checkers
from winnable.rules.checkers import VARIANTS

PATIENCE = 300  # seconds, for a loaded machine that may have to compile
START = "W" + "b" * 12 + "e" * 8 + "w" * 12
OURS = [sys.executable, "-m", "winnable", "hub"]


@pytest.fixture(scope="module")
def client(pytestconfig):
    # pydraughts follows the first word's links, which would lead out of a virtual environment.
    engine = HubEngine([shutil.which("env"), *OURS], cwd=pytestconfig.rootpath)
    yield engine
    engine.quit()
    engine.p.communicate(timeout=PATIENCE)
    assert engine.p.returncode == 0


class Talk:
    """A server in a thread of this process."""

    def __init__(self):
        self.said, self.heard = queue.SimpleQueue(), queue.SimpleQueue()
        server = Server(self.heard.put, variant="english", memory="64M")
        self.thread = threading.Thread(target=server.serve, args=[iter(self.said.get, None)])
        self.thread.start()

    def ask(self, *lines, until="done"):
        for line in lines:
            self.said.put(line if isinstance(line, bytes) else line.encode())
        answers = []
        while not answers or answers[-1].command != until:
            answers.append(protocol.read_message(self.heard.get(timeout=PATIENCE).encode()))
        return answers


@pytest.fixture
def talk():
    yield (talk := Talk())
    talk.said.put(b"quit")
    talk.thread.join()


@pytest.mark.parametrize("name", ["english", "russian", "brazilian", "italian"])
def test_positions_and_moves_are_written_as_pydraughts_writes_them(name):
    variant, board, rng = VARIANTS[name], draughts.Board(name), random.Random(name)
    position = checkers.start(variant)
    while (theirs := board.legal_moves()) and len(board.move_stack) < 60:
        assert protocol.write_position(position, variant) == board._game.get_fen()
        assert protocol.read_position(board._game.get_fen(), variant) == position
        ours = {protocol.write_move(m, variant) for m in checkers.legal_moves(position, variant)}
        assert ours == {move.hub_move for move in theirs}
        board.push(move := rng.choice(theirs))
        position = checkers.after(position, protocol.read_move(move.hub_move, position, variant))


@pytest.mark.parametrize("name", ["english", "russian", "brazilian"])
def test_pydraughts_plays_a_game(client, name):
    assert {name, "casual"} <= client.variants
    client.configure({"variant": name, "memory": "64M"})
    client.init()
    client.ping()
    limits = [Limit(depth=3), Limit(nodes=500), Limit(movetime=0.01), Limit(time=0.1, inc=0.01)]
    board = draughts.Board(name)
    for ply in range(16):
        played = client.play(board, limits[ply % 4], ponder=False)
        assert played.move.hub_move in {move.hub_move for move in board.legal_moves()}
        assert {"depth", "nodes", "pv"} <= played.info.keys()
        board.push(played.move)


def test_pydraughts_is_told_of_a_win_and_can_ponder(client):
    client.configure({"variant": "english"})
    board, found = draughts.Board("english", "W:W19,27,31:B5,12,17"), []
    played = client.play(board, Limit(depth=12), ponder=False)
    assert (played.move.hub_move, played.info["score"]) == ("19-16", {"win": 4})
    assert played.ponder.hub_move == "12x19x16"
    thread = threading.Thread(target=lambda: found.append(client.play(board, Limit(1), True)))
    thread.start()
    client.ponderhit()
    thread.join(PATIENCE)
    assert found[0].move.hub_move in {move.hub_move for move in board.legal_moves()}


def test_limits_are_kept(talk):
    *infos, _ = talk.ask(f"pos pos={START}", "level depth=5", "go think")
    assert [info.arguments["depth"] for info in infos[:5]] == list("12345")
    assert infos[-1].arguments["depth"] == "5"
    assert talk.ask("level nodes=3000", "go think")[-2].arguments["nodes"] == "3000"


@pytest.mark.parametrize("clock", [0.01, 1, 600])
@pytest.mark.parametrize("rest", [{}, {"inc": 5}, {"moves": 1}, {"moves": 40}])
def test_a_move_never_takes_the_whole_clock(clock, rest):
    level = level_of({"time": clock, **rest})
    assert level.soft <= level.hard < clock + rest.get("inc", 0)


@pytest.mark.parametrize("search", [("level infinite", "go analyze"), ("level time=9e9", "go")])
def test_stop_ends_a_search_that_still_answers_ping(talk, search):
    talk.ask(*search, until="info")
    assert "done" not in [answer.command for answer in talk.ask("ping", until="pong")]
    assert talk.ask("stop")[-1].arguments["move"][-3] == "-"


def test_pondering_waits_for_the_hit(talk):
    talk.ask("level depth=1", "go ponder", until="info")
    talk.ask(until="info")  # its last word: the search is over
    assert "done" not in [answer.command for answer in talk.ask("ping", until="pong")]
    assert "move" in talk.ask("ponder-hit")[-1].arguments


@pytest.mark.parametrize(
    "line",
    [
        "frobnicate",
        b"\xff\xfe\x00",
        "level depth=x",
        "level nodes=-1",
        "level move-time=nan",
        "set-param",
        "set-param name=variant value=frisian",
        "set-param name=threads value=0",
    ],
)
def test_a_bad_command_changes_nothing(talk, line):
    error, *_, done = talk.ask("level depth=2", line, "stop", "ponder-hit", "go think")
    assert (error.command, done.arguments["move"][-3]) == ("error", "-")


@pytest.mark.parametrize(
    "position",
    [f"{START} moves=11-18", "W" + "e" * 50, "Ww" + "e" * 30 + "b", "Bw", "W" + "e" * 31 + "B"],
)
def test_no_other_position_is_searched_in_place_of_a_bad_one(talk, position):
    error, *_, done = talk.ask(f"pos pos={position}", "level depth=2", "go think")
    assert (error.command, done.arguments) == ("error", {"move": "0-0"})


def test_a_capture_names_its_victims():
    english = VARIANTS["english"]
    fork = read_fen("B:W6,7,14,15:B2", english)
    for text in ("2x18x14x6", "2x18x6x14", "2x9x18"):
        assert checkers.move_name(protocol.read_move(text, fork, english), english) == "2x9x18"
    with pytest.raises(winnable.InputError, match="ambiguous"):
        protocol.read_move("2x18", fork, english)


def test_our_engine_as_an_outsider_plays_a_whole_match(pytestconfig, monkeypatch):
    monkeypatch.chdir(pytestconfig.rootpath)
    side = f'hub="{shlex.join(OURS)}" depth=6 params="memory=64M"'
    found = winnable.match(side, "depth=1", variant="russian", games=2, jobs=1)
    assert not found.forfeits
    assert all(len(game.plies) > 20 for game in found.games)


FAULTY = """
import sys, time
for line in sys.stdin:
    word = line.split()[0]
    if word == "go":
        {fault}
    print({{"hub": {greeting!r}, "init": "ready"}}.get(word, ""), flush=True)
"""


def faulty(fault, greeting="wait"):
    return {"hub": [sys.executable, "-Sc", FAULTY.format(fault=fault, greeting=greeting)]}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("sys.exit(1)", "crashed"),
        ("time.sleep(600)", "gave no answer in 2 s"),
        ("print('done move=1-32')", "played the illegal move '1-32'"),
    ],
)
def test_a_faulty_engine_forfeits_each_game(fault, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "winnable.games.checkers.hub.client.MOVE_SECONDS", 2 + 98 * ("answer" not in cause)
    )
    found = winnable.match("depth=1", faulty(fault), games=2, pdn=tmp_path / "games.pdn")
    assert (found.wins, found.forfeits) == (2, [f"Game {n}: B {cause}" for n in (1, 2)])
    assert [len(game.plies) for game in winnable.read_pdn(tmp_path / "games.pdn")] == [3, 4]


def test_an_engine_that_cannot_play_is_bad_input(cli):
    assert cli("match --a hub=/no/such/engine").refused("cannot run")
    assert cli("match --a", "hub=x tables=0").refused("does not apply")
    with pytest.raises(winnable.InputError, match="crashed before it was ready"):
        winnable.match({"hub": [sys.executable, "-Sc", ""]})
    with pytest.raises(winnable.InputError, match="plays 'normal bt', not"):
        winnable.match(faulty("pass", 'param name=variant values="normal bt"\nwait'))
