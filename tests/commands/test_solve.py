import json
import re
import subprocess
import sys

import pytest

import winnable
from winnable.cli.main import all_commands, run
from winnable.rules import klondike


def test_a_lost_deal_is_an_answer_and_names_rules_that_win(cli):
    ran = cli("solve --game klondike --seed 42")
    assert ran.status == 0
    assert "Rules: draw 1, 1 pass, no worrying back" in ran.out
    assert "Unwinnable" in ran.out
    assert ran.out.endswith("It can be won with 2 passes, or at draw 3 with 3 passes.\n")
    assert ran.out.isascii()
    assert "\x1b" not in ran.out


def test_a_win_is_numbered_moves_that_verify_reads_back(cli, tmp_path):
    ran = cli("solve --game klondike --seed 42 --draw 3")
    assert re.search(r"^ *1\. ", ran.out, re.M)
    (tmp_path / "line").write_text(ran.out)
    checked = cli("verify --seed 42 --draw 3 --moves", tmp_path / "line")
    assert checked.status == 0
    assert "the game is won" in checked.out


def test_json_is_the_line_of_the_python_api(cli):
    document = cli("solve --seed 42 --draw 3 --json").json
    result = winnable.solve("klondike", seed=42, draw=3)
    assert document["rules"] == {"draw": 3, "passes": 3, "worry_back": False}
    assert document["verdict"] == result.verdict == "winnable"
    assert document["moves"] == [move.to_json() for move in result.moves]
    assert document.keys() >= {"game", "nodes", "seconds"}
    assert klondike.replay(klondike.deal(42), result.moves, result.rules).is_won


def test_running_out_of_budget_exits_with_3(cli):
    ran = cli("solve --seed 42 --draw 3 --max-nodes 1 --json")
    assert (ran.status, ran.json["verdict"], ran.json["moves"]) == (3, "unknown", [])


def test_an_illegal_move_exits_with_1(cli, tmp_path):
    moves = [{"from": "stock", "to": "waste"}, {"from": "t1", "to": "foundation", "card": "7C"}]
    (tmp_path / "line").write_text(json.dumps(moves))
    ran = cli("verify --seed 42 --json --moves", tmp_path / "line")
    assert (ran.status, ran.json["legal"], ran.json["illegal_move"]) == (1, False, 2)


def test_a_deal_written_out_is_solved_as_its_seed(cli, tmp_path):
    ran = cli("deal --seed 42 --json")
    assert [pile[0] for pile in ran.json["tableau"][:5]] == ["7C", "3H", "KC", "AS", "2S"]
    (tmp_path / "deal").write_text(ran.out)
    from_file = cli("solve --draw 3 --json --deal", tmp_path / "deal").json
    assert from_file["moves"] == cli("solve --draw 3 --json --seed 42").json["moves"]


def test_a_terminal_and_a_notebook_get_colour_and_symbols():
    deal = winnable.deal(seed=42)
    assert "\x1b[31m3♥" in deal.text(fancy=True)
    assert re.search(r'<span style="color: #\w+[^>]*>3♥</span>', deal._repr_html_())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solve", "--seed or --deal"),
        ("solve --seed x", "seed"),
        ("solve --seed -1", "seed"),
        (f"solve --seed {2**64}", "seed"),
        ("solve --seed 1 --game chess", "chess"),
        ("solve --seed 1 --draw 8", "1 to 7"),
        ("solve --seed 1 --passes 0", "passes"),
        ("solve --seed 1 --passes lots", "unlimited"),
        ("solve --seed 1 --rules mine", "classic"),
        ("solve --seed 1 --memory big", "512M"),
        ("solve --seed 1 --memory 1", "memory"),
        ("solve --seed 1 --time-limit nan", "time limit"),
        ("solve --seed 1 --max-nodes 1e99", "node limit"),
        ("solve --seed 1 --colour", "--colour"),
        ("solve --deal no-such-file", "no-such-file"),
        ("deal --seed 1 --format svg", "--format"),
        ("verify --seed 1", "--moves"),
        ("shuffle", "shuffle"),
    ],
)
def test_bad_input_gets_one_line(cli, words, cause):
    assert cli(words).refused(cause)


@pytest.mark.parametrize(
    "options",
    [{"draw": 2.5}, {"draw": True}, {"worry_back": 2}, {"drew": 3}, {"memory": [1]}, {"seed": 1.0}],
)
def test_bad_keywords_raise_the_input_error(options):
    with pytest.raises(winnable.InputError):
        winnable.solve(**{"seed": 1} | options)


@pytest.mark.parametrize("command", all_commands())
def test_every_command_has_help(cli, command):
    ran = cli(f"{command} --help")
    assert ran.status == 0
    assert ran.out.startswith(f"Usage: winnable {command}")


def test_solve_is_a_program_of_its_own(capsys):
    assert run(["--help"], program="solve") == 0
    assert capsys.readouterr().out.startswith("Usage: solve [OPTIONS]")


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [("--help", {"numba", "numpy"}), ("solve --seed 42", {"pandas", "matplotlib", "pyarrow"})],
)
def test_commands_import_only_what_they_need(pytestconfig, words, unwanted):
    script = f"from winnable.cli.main import run, sys; run({words.split()}); print(*sys.modules)"
    command = [sys.executable, "-c", script]
    printed = subprocess.check_output(command, text=True, cwd=pytestconfig.rootpath)
    loaded = set(printed.splitlines()[-1].split())
    assert "click" in loaded
    assert not unwanted & loaded
