"""Every command's --json, outputs that must not replace inputs, and streams that fail."""

import io
import os
import re
import signal
import subprocess
import sys

import numba
import pytest

from winnable.cli.main import all_commands
from winnable.core import progress
from winnable.solvers.core.budget import Budget, Meter

GAME = "1. 11-15 23-19 2. 8-11 22-17 *\n"
LOST = "--seed 42 --draw 3 --moves draw"
# For each command: its arguments, and those that leave it no budget.
COMMANDS = {
    "solve": [
        "--seed 42",
        *(
            f"--seed 1 --rules standard {goal} --max-nodes 3k"
            for goal in ("--shortest", "--best-score")
        ),
        *(
            f"--game {game} --seed 1 --max-nodes 1"
            for game in ("klondike", "hopscotch", "freecell")
        ),
        "--game checkers --max-nodes 1",
        "--seed 42 --why --grade --max-nodes 1",
    ],
    "study": ["--deals 2 --jobs 1", "--deals 2 --jobs 1 --max-nodes 1"],
    "compare": ["--deals 2 --jobs 1 --draw 1,3", "--deals 2 --jobs 1 --max-nodes 1"],
    "report": ["{study}"],
    "seeds": ["{study} --verdict unknown"],
    "games": ["", "spider"],
    "deal": ["--seed 1", "--game checkers"],
    "verify": [LOST, "--seed 1 --moves redeal"],
    "review": [LOST, f"{LOST} --max-nodes 1", "--variant english --pdn {pdn} --max-nodes 1"],
    "hint": ["--seed 1 --effort 1", "--game hopscotch --seed 1 --effort 1"],
    "pack": ["--deals 1 --jobs 1 --rules standard --out {folder}/pack.jsonl"],
    "perft": ["--depth 2"],
    "match": ["--games 2 --jobs 1 --max-nodes 1 --tables 0"],
    "endgames": ["--pieces 2"],
    "pdn": ["{pdn} --variant english"],
}


@pytest.fixture
def files(cli, tmp_path):
    (tmp_path / "game.pdn").write_text(GAME)
    (tmp_path / "deal.txt").write_text(cli("deal --seed 42 --format text").out)
    (tmp_path / "moves.txt").write_text("draw\n")
    names = {"pdn": "game.pdn", "deal": "deal.txt", "moves": "moves.txt", "study": "study"}
    return {"folder": tmp_path} | {key: tmp_path / name for key, name in names.items()}


def test_the_table_has_every_command_that_takes_json(cli):
    assert {name for name in all_commands() if "  --json" in cli(f"{name} --help").out} == set(
        COMMANDS
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_json_is_one_document_even_with_no_budget(cli, files, name):
    if "{study}" in COMMANDS[name][0]:
        cli("study --deals 2 --jobs 1 --max-nodes 1 --out", files["study"])
    for words in COMMANDS[name]:
        ran = cli(f"{name} {words.format(**files)} --json")
        assert ran.status in (0, 1, 3), ran.err
        assert isinstance(ran.json, dict)
        assert not re.search(r"\b(NaN|Infinity)\b", ran.out)
    assert cli(f"{name} --json --no-such-flag").refused("no-such-flag")


@pytest.mark.parametrize(
    ("words", "source"),
    [
        ("solve --deal {deal} --html", "deal"),
        ("deal --seed 1 --moves {moves} --html", "moves"),
        ("review --deal {deal} --moves {moves} --html", "moves"),
        ("review --pdn {pdn} --html", "pdn"),
        ("review --pdn {pdn} --out", "pdn"),
        ("pdn {pdn} --out", "pdn"),
        ("study --deal {deal} --csv", "deal"),
        ("compare --deal {deal} --plot", "deal"),
        ("study --seeds {moves} --csv", "moves"),
        ("match --weights {moves} --pdn", "moves"),
    ],
)
def test_no_output_replaces_an_input_by_any_path(cli, files, words, source):
    folder, before = files["folder"], files[source].read_bytes()
    (folder / "soft.svg").symlink_to(files[source])
    os.link(files[source], folder / "hard.svg")
    for path in ("soft.svg", "hard.svg", f"../{folder.name}/soft.svg"):
        assert cli(words.format(**files), folder / path).refused("the file being read")
    assert files[source].read_bytes() == before


def test_no_output_replaces_standard_input_or_another_output(cli, spawn, files):
    with files["deal"].open() as deal:
        assert spawn("deal --deal - --html", files["deal"], stdin=deal).wait() == 2
    twice = files["folder"] / "both.svg"
    assert cli("study --deals 1 --csv", twice, "--plot", twice).refused("its own file")


@pytest.mark.parametrize(
    ("words", "start"),
    [("deal --seed 1 --html", "<!DOCTYPE"), ("pdn {pdn} --variant english --out", "[")],
)
def test_a_dash_is_standard_output(cli, files, monkeypatch, words, start):
    monkeypatch.chdir(files["folder"])
    assert cli(words.format(**files), "-").out.startswith(start)
    assert cli(words.format(**files), "-", "--json").refused("standard output")
    assert not (files["folder"] / "-").exists()


@pytest.mark.parametrize("words", ["deal --seed 1", "deal --seed 1 --html -", "--help"])
def test_a_pipe_with_no_reader_exits_with_141(spawn, words):
    reading, writing = os.pipe()
    os.close(reading)
    process = spawn(words, stdout=writing)
    os.close(writing)
    assert process.wait() == 141
    assert "Error" not in process.stderr.read()


@pytest.mark.parametrize(("stream", "name"), [(0, "input"), (1, "output")])
def test_a_closed_stream_gets_one_line(spawn, stream, name):
    process = spawn("deal --deal -", preexec_fn=lambda: os.close(stream))
    assert re.fullmatch(f"Error: .*standard {name}.* closed\n", process.communicate()[1])
    assert process.returncode == 2


def test_names_that_the_terminal_cannot_show(spawn, files):
    files["pdn"].write_text(f'[White "Иванов"]\n{GAME}', "utf-8")
    process = spawn("pdn", files["pdn"], env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


INTERRUPTING = """
import ctypes, runpy, signal, sys, time
def interrupt():
    signal.raise_signal(signal.SIGINT)
def converted():
    try:
        interrupt()
    except KeyboardInterrupt:
        pass
    raise ImportError("as an extension reports it")
def swallowed():
    ctypes.CFUNCTYPE(None)(interrupt)()  # as LLVM calls back
    for _ in range(6000):
        time.sleep(0.01)
class Finder:
    def find_spec(self, name, *_):
        if name == "click":
            {}()
sys.meta_path.insert(0, Finder())
runpy.run_module("winnable", run_name="__main__")
"""


@pytest.mark.parametrize("way", ["interrupt", "converted", "swallowed"])
def test_ctrl_c_during_imports_or_a_callback_is_quiet(pytestconfig, way):
    ran = subprocess.run(
        [sys.executable, "-c", INTERRUPTING.format(way)],
        cwd=pytestconfig.rootpath,
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        check=False,
    )
    assert (ran.returncode, ran.stderr) == (130, b"")


def test_the_verdict_ends_a_long_answer_and_agrees_with_its_list(cli):
    *_, last_move, _, verdict = cli("solve --seed 42 --draw 3").out.splitlines()
    moves, redeals, steps = map(int, re.findall(r"(\d+) (?:moves|redeal|steps)", verdict))
    assert verdict.startswith("Winnable")
    assert moves + redeals == steps == int(last_move.split(".")[0])


def test_a_long_search_shows_progress_on_a_terminal(cli, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(progress, "A_MOMENT", 0)
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    assert cli("solve --seed 42 --json").json["verdict"] == "unwinnable"
    assert re.search(r"Searching: [\d,]+ nodes in \d+ s\r +\r$", terminal.getvalue())


def test_compiling_is_not_shown_as_searching(capsys, monkeypatch):
    monkeypatch.setattr(progress, "A_WHILE", 1e-9)
    with progress.search_progress():
        meter = Meter(Budget())
        meter.next_slice(1)
        assert numba.njit(lambda: 1)() == 1
        meter.next_slice(1)
        assert "Searching" not in capsys.readouterr().err
        meter.next_slice(1)
    assert "Searching" in capsys.readouterr().err


def test_no_command_s_summary_is_cut_short(cli):
    assert not re.search(r"\.\.\.$", cli("--help").out.partition("Commands:")[2], re.M)


def test_the_example_in_hint_s_help_is_a_deal(cli):
    words = cli("hint --help").out
    example = "\n".join(re.findall(r"^ +((?:\d|stock): .*)", words, re.M))
    assert cli("deal --json --deal", example).json["stock"] == ["??"] * 24
