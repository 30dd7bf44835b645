"""Grades, and packs of graded deals."""

import csv
import doctest
import json
from collections import Counter
from pathlib import Path

import pytest

import winnable
from winnable.api import packs
from winnable.core.solitaire import grades
from winnable.core.solitaire.grades import Scale, read_scales, rules_key, scale_for
from winnable.games.registry import find_game
from winnable.rules.klondike import RULE_SETS

STANDARD = {"rules": "standard", "draw": 3}
KLONDIKE = find_game("klondike")


@pytest.fixture(scope="module")
def pack():
    return winnable.pack("klondike", deals=150, jobs=1, **STANDARD)


def test_each_grade_holds_about_a_fifth_and_the_greedy_player_feels_them(pack):
    counts = Counter(packed.grade for packed in pack)
    assert all(15 <= counts[grade] <= 45 for grade in range(1, 6))
    wins = Counter(p.grade for p in pack if winnable.playout(p.deal, player="greedy").is_won)
    assert wins[1] > wins[2] > wins[4] + wins[5]


def test_a_pack_holds_the_winnable_seeds_with_short_wins_and_the_grades_of_solve(pack):
    rows = winnable.study("klondike", deals=pack[-1].seed, jobs=1, max_nodes="1M", **STANDARD).rows
    won = rows[rows.verdict == "winnable"]
    assert [packed.seed for packed in pack] == list(won.seed)
    assert sum(packed.to_json()["length"] for packed in pack) < 0.8 * won.length.sum()
    assert all(packed.deal.after(packed.moves).is_won for packed in pack)
    for packed in pack[:5]:  # from the cards alone, with no seed
        solved = winnable.solve("klondike", deal=packed.deal.to_json(), grade=True, **STANDARD)
        assert solved.grade == packed.grade


def test_grades_do_not_drift(pack):
    assert "".join(str(packed.grade) for packed in pack[:20]) == "15124411143222345313"
    hopscotch = winnable.pack("hopscotch", deals=10)
    assert "".join(str(packed.grade) for packed in hopscotch) == "5244325441"


def test_every_named_rule_set_comes_with_its_scale():
    shipped = read_scales(KLONDIKE.scales)
    for name in RULE_SETS:
        for draw in (1, 3):
            bars = shipped[rules_key(KLONDIKE, KLONDIKE.rules(rules=name, draw=draw))].bars
            assert list(bars) == sorted(set(bars), reverse=True)


def test_solve_gives_a_grade_only_if_asked_and_only_to_a_winnable_deal(cli, pack):
    words = f"solve --rules standard --draw 3 --seed {pack[0].seed}"
    assert "grade" not in cli(f"{words} --json").json
    assert cli(f"{words} --grade --json").json["grade"] == pack[0].grade
    assert f"Grade {pack[0].grade} of 5" in cli(f"{words} --grade").out
    assert cli("solve --rules standard --draw 3 --seed 40 --grade --json").json["grade"] is None


def test_other_rules_are_measured_once_and_a_damaged_scale_again(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(grades, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(type(KLONDIKE), "reference_deals", 20)
    rules, scales = KLONDIKE.rules(rules="standard", draw=2), []
    for damaged in (False, True, False):
        scale_for.cache_clear()
        scales.append((scale_for(KLONDIKE, rules), "Measuring" in capsys.readouterr().err))
        if damaged:
            next(tmp_path.glob("scales/*")).write_text("[")
    scale_for.cache_clear()
    assert scales == [(scales[0][0], measured) for measured in (True, False, True)]


def test_the_general_panel_repeats_itself_and_tells_deals_apart():
    golf = find_game("golf")
    rules = golf.rules()
    trials = [golf.trial(golf.start(seed, "native", rules), rules) for seed in (1, 2, 3, 1)]
    assert trials[0] == trials[3]
    assert len({trial.ease for trial in trials}) == 3


def test_a_game_with_no_panel_of_its_own_is_packed(tmp_path, monkeypatch):
    monkeypatch.setattr(grades, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(type(find_game("golf")), "reference_deals", 10)
    pack = winnable.pack("golf", deals=2, grade=[1, 5])
    scale_for.cache_clear()
    assert sorted(packed.grade for packed in pack) == [1, 5]
    assert all(packed.deal.after(packed.moves).is_won for packed in pack)


def test_the_file_is_the_same_for_any_number_of_jobs(cli, tmp_path):
    for jobs in (1, 2):
        ran = cli(f"pack --draw 3 --deals 13 --grade 1,4 --jobs {jobs} --out", tmp_path / f"{jobs}")
        assert "7 of grade 1, 6 of grade 4" in ran.out
    text = (tmp_path / "1").read_text()
    assert text == (tmp_path / "2").read_text()
    first = json.loads(text.splitlines()[0])
    assert winnable.verify(**{key: first[key] for key in ("deal", "rules", "moves")}).won


def test_csv_holds_what_json_lines_do(cli, tmp_path):
    words = "pack --game hopscotch --deals 2 --first-seed 9 --out"
    assert cli(f"{words} {tmp_path / 'p.csv'} --json").json["deals"] == 2
    documents = list(map(json.loads, cli(f"{words} -").out.splitlines()))
    rows = list(csv.DictReader((tmp_path / "p.csv").read_text().splitlines()))
    assert [{key: json.loads(cell) for key, cell in row.items()} for row in rows] == documents
    assert documents[0]["seed"] == 9


def test_a_grade_that_is_too_rare_stops_the_pack(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "scale_for", lambda *_: Scale((9, 0, 0, 0), 5))  # all are grade 2
    ran = cli("pack --draw 3 --deals 4 --grade 1,2 --jobs 1 --out", tmp_path / "p")
    assert ran.refused("grade 1 is too rare to fill")
    assert "stops at 2 of 4" in ran.err
    assert len((tmp_path / "p").read_text().splitlines()) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--deals 3", "--out"),
        ("--out - --grade 6", "--grade"),
        ("--out - --grade hard", "--grade takes a whole number"),
        ("--out - --deals 0", "--deals"),
        ("--out - --deals 1 --grade 1,2", "cannot be shared"),
        ("--out - --game checkers", "no grades"),
        ("--out - --first-seed -1", "seed"),
        ("--out no/such/folder", "no folder"),
    ],
)
def test_bad_input_is_refused(cli, words, cause):
    assert cli(f"pack {words}").refused(cause)


def test_the_end_of_a_numbering_stops_the_pack():
    with pytest.raises(winnable.InputError, match="no more deals"):
        winnable.pack("klondike", deals=5, first_seed=2**64 - 3)


def test_the_examples_run():
    assert doctest.testmod(packs) == (0, 1)
    manual = Path(__file__).parents[2] / "docs" / "grades.md"
    failed, tried = doctest.testfile(str(manual), module_relative=False)
    assert tried > failed == 0
