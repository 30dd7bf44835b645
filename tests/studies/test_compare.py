import pandas as pd
import pytest

import winnable
from winnable.core.intervals import paired, wilson


def test_the_default_sets_draw_one_against_three_under_both_rule_sets(played, cli):
    found = cli("compare --game klondike --player prover --deals 50 --jobs 1 --json").json
    assert [tuple(study["rules"].values())[:3] for study in found["studies"]] == [
        (1, 1, False),
        (3, 3, False),
        (1, None, True),
        (3, None, True),
    ]
    assert [(pair["a"], pair["b"]) for pair in found["pairs"]] == [(0, 1), (2, 3), (0, 2), (1, 3)]
    text = cli("compare --player prover --deals 50 --jobs 1").out
    assert "classic: draw 1, 1 pass" in text
    assert "classic: draw 3, 3 passes" in text


def test_pairs_count_the_rows(played):
    found = winnable.compare(player="prover", draw=[2, 5], deals=300, jobs=1)
    a, b = (study.rows.verdict == "winnable" for study in found.studies)
    (pair,) = found.pairs
    cells = [int(cell.sum()) for cell in (a & b, a & ~b, ~a & b, ~a & ~b)]
    assert pair.only_a == cells[1] > 0
    assert pair.only_b == cells[2]
    assert pair.difference == pytest.approx(a.mean() - b.mean())
    assert pair.interval == paired(*cells)
    assert found.pair(1, 0).difference == -pair.difference
    assert len(found.rows) == 600


def test_looser_rules_cannot_come_out_behind(played):
    found = winnable.compare(player="prover", draw=[2, 4], deals=100, jobs=1)
    (pair,) = found.pairs
    assert pair.interval == wilson(pair.only_a, 100)
    assert found.pair(1, 0).interval == (-pair.interval.high, -pair.interval.low)
    (tie,) = winnable.compare(player="prover", passes=[2, 1], deals=100, jobs=1).pairs
    assert tie.interval.low == tie.difference == 0 < tie.interval.high
    (guessed,) = winnable.compare(player="gambler", passes=[2, 1], deals=100, jobs=1).pairs
    assert guessed.interval.low < guessed.difference == 0


@pytest.mark.parametrize("draws", ["2,5", "2,4", "4,2"])
def test_unknown_deals_could_go_either_way(played, draws):
    options = {"player": "prover", "draw": draws, "deals": 300, "jobs": 1}
    (sure,) = winnable.compare(**options).pairs
    (unsure,) = winnable.compare(**options, max_nodes=1200).pairs
    assert unsure.interval.low < sure.interval.low < sure.interval.high < unsure.interval.high


@pytest.mark.parametrize(
    ("flags", "rules"),
    [
        ("--passes 1,2,unlimited", [(1, 1, False), (1, 2, False), (1, None, False)]),
        ("--draw 2 --draw 4,5", [(2, 3, False), (4, 3, False), (5, 3, False)]),
        ("--no-worry-back --worry-back", [(1, 1, False), (1, 1, True)]),
        ("--rules standard", [(1, None, True), (3, None, True)]),
        ("--side draw=3,passes=2 --side worry-back=yes", [(3, 2, False), (1, 1, True)]),
    ],
)
def test_ways_to_name_sides(played, cli, flags, rules):
    studies = cli(f"compare --player prover --deals 1 --json {flags}").json["studies"]
    assert [tuple(study["rules"].values())[:3] for study in studies] == rules


def test_a_setting_goes_only_to_its_player(played):
    found = winnable.compare(player=["gambler", "prover"], luck=[0, 3], deals=5, jobs=1)
    sides = [(study.player, study.to_json()["settings"]) for study in found.studies]
    assert sides == [("gambler", {"luck": 0}), ("gambler", {"luck": 3}), ("prover", {})]


def test_implying_saves_searches_and_changes_no_verdict():
    options = {"draw": [3, 6], "passes": [1, 2], "worry_back": [False, True], "seeds": "2..13"}
    searched, implied = (winnable.compare(**options, imply=on, jobs=1).rows for on in (False, True))
    pd.testing.assert_series_equal(searched.verdict, implied.verdict)
    assert set(searched.verdict) == {"winnable", "unwinnable"}
    assert (implied.nodes == 0).sum() > (searched.nodes == 0).sum() + len(searched) / 4


def test_nothing_is_implied_for_a_player_who_guesses(played):
    winnable.compare(player="gambler", passes=[1, 2], deals=10, imply=True, jobs=1)
    assert len(played) == 20


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--draw 3,3", "only one side"),
        ("--draw 1,9", "draw"),
        ("--draw 1,", "whole number"),
        ("--side draw", "draw=3"),
        ("--side colour=red --side draw=3", "--colour"),
        ("--draw 1,2,3,4,5,6,7 --passes 1,2,3,4,5,6,7,8,9,10", "limit is 64"),
    ],
)
def test_bad_input(cli, flags, cause):
    assert cli(f"compare {flags}").refused(cause)
