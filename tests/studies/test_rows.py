"""What a study's rows hold, and the ways to name its seeds."""

import sys

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import winnable
from winnable.rules import hopscotch, klondike
from winnable.studies.seed_lists import read_seeds
from winnable.studies.tally import two_figures
from winnable.studies.workers import count_jobs

pytestmark = pytest.mark.usefixtures("played")


def test_a_comparison_has_a_column_for_each_thing_that_varies(tmp_path):
    found = winnable.compare(
        sides=[{"rules": "standard", "player": "prover"}, {"passes": 2, "player": "gambler"}],
        draw=[1, 3],
        seeds="995..1004",
        jobs=1,
        out=tmp_path / "out",
        csv=tmp_path / "rows.csv",
    )
    first = found.rows[:4]
    assert list(first.columns[7:]) == ["rules", "draw", "passes", "player"]
    assert list(first.draw) == [1, 1, 3, 3]
    assert list(first.passes) == ["unlimited", "2"] * 2
    for other in (pd.read_parquet(tmp_path / "out"), pd.read_csv(tmp_path / "rows.csv")):
        assert_frame_equal(other, found.rows, check_dtype=False)


def test_features_are_in_every_form_of_the_rows(cli, tmp_path):
    options = {"player": "prover", "draw": 3, "seeds": "990..1010", "jobs": 1}
    study = winnable.study(**options, features=True, out=tmp_path / "out", csv=tmp_path / "a.csv")
    game = winnable.deal(seed=1).game
    facts = pd.DataFrame(game.features(klondike.deal(n), study.rules) for n in range(990, 1011))
    stored = pd.read_parquet(tmp_path / "out"), pd.read_csv(tmp_path / "a.csv")
    for rows in (study.rows, winnable.load(tmp_path / "out").rows, *stored):
        assert_frame_equal(rows[facts.columns], facts, check_dtype=False)
    assert cli("study --player prover --draw 3 --out", tmp_path / "out").refused("with --features")
    assert cli("study --game checkers --features").refused("no features")
    with pytest.raises(winnable.InputError, match="house rules"):
        winnable.compare(sides=[{}, {"rule": {"spaces": "any"}}], deals=1, features=True)


def test_klondikes_features_of_a_deal_counted_by_hand():
    piles = ["AS", "AH 5D", "3C KC 6S", "8H 8D 7C 9H", "AD 2C 2H", "QD", "KS JC"]
    tableau = tuple(tuple(pile.split()) for pile in piles)
    stock = ("4S", "2D", "AC", "5H", "TD", "KH", "8S")
    position = klondike.Position(tableau, stock, tuple(len(pile) - 1 for pile in tableau))
    assert winnable.deal(seed=1).game.features(position, klondike.named_rules("classic", 3)) == {
        "buried_aces": 2,
        "cards_over_aces": 3,
        "buried_kings": 2,
        "kings_over_own_suit": 1,  # KC
        "cards_over_own_suit": 2,  # and 9H
        "cards_over_both_parents": 1,  # 7C
        "playable_tableau_cards": 3,  # AS, 5D and JC
        "playable_stock_cards": 2,  # AC and 8S
        "stock_aces": 1,
        "colour_imbalance": 1,
    }


def test_hopscotchs_features_of_a_stock_counted_by_hand():
    ranks = "K 4 2 3 9 8 K J J J J Q Q Q Q 7 6 K".split()  # noqa: SIM905
    position = hopscotch.Position(tuple(rank + "D" for rank in ranks))
    assert winnable.deal("hopscotch", seed=1).game.features(position, hopscotch.Rules()) == {
        "early_kings": 2,
        "late_kings": 2,
        "early_wanted_cards": 9,
        "first_play": 2,
        "longest_wait": 17,
        "straight_plays": 6,  # 4, 2, 3, 8, Q and 6
    }


def test_nodes_are_rounded_down_to_two_figures():
    numbers = np.array([0, 9, 99, 100, 109, 999, 1234, 10**18 + 1])
    assert two_figures(numbers).tolist() == [0, 9, 99, 100, 100, 990, 1200, 10**18]


@pytest.mark.parametrize("text", ["1..2,500", "1,500"])
def test_a_comma_that_may_mark_thousands_is_noted(cli, text):
    ran = cli(f"study --player gambler --jobs 1 --json --seeds {text}")
    assert ran.json["seeds"][-1] == [500, 500]
    assert "for one number" in ran.err


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["1..2, 500", "1 2\n500\n", "500,1,2", "1 .. 2 500"])
def test_plain_lists_are_read_in_silence(text):
    assert read_seeds(text) == (range(1, 3), range(500, 501))


def test_seeds_come_from_the_commands_own_output(cli, tmp_path):
    folder, file = tmp_path / "out", tmp_path / "seeds"
    found = winnable.compare(player="prover", draw=[5, 7], deals=30, jobs=1, out=folder)
    chosen = list(found.select_seeds())
    rows = found.rows[found.rows.seed.isin(chosen)]
    texts = (cli("seeds", folder).out, cli("seeds --json", folder).out, rows.to_csv())
    texts += ("My seeds\n\n" + rows.seed.astype(float).to_csv(index=False),)
    for text in (*texts, "\ufeff" + rows.to_csv(sep=";", index=False, lineterminator="\r\n")):
        file.write_bytes(text.encode())
        assert list(winnable.study(player="gambler", jobs=1, seeds=file).rows.seed) == chosen
    assert cli("study --player gambler --seeds", file, "--csv", file).refused("being read")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n2\n3x\n", "line 3"),
        ("deal,verdict\n1,won\n", "column called seed"),
        ("seed,verdict\n1,won\n1.8E+19,won\n", "line 3"),
        ("seed,verdict\n1,won\n,won\n", "line 3"),
        ('{"seeds": [[1, 1000]]}', "the list in"),
        ('{"seeds": [1,', "JSON"),
        ("", "not 0"),
    ],
)
def test_a_bad_file_of_seeds_is_refused(cli, tmp_path, text, cause):
    (tmp_path / "seeds").write_text(text)
    assert cli("study --player gambler --seeds", tmp_path / "seeds").refused(cause)


def test_a_file_of_deals_spans_shards_and_resumes(played, tmp_path):
    deals = [winnable.deal(seed=seed % 7) for seed in range(1002)]
    for _ in range(2):
        winnable.study(player="gambler", jobs=1, deal=deals, out=tmp_path)
    assert played == [deal.position.stock for deal in deals]


def test_windows_gets_no_more_workers_than_it_can_wait_on(monkeypatch):
    plan = winnable.study(player="gambler", deals=1, memory="1M").record.plan
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(128), raising=False)
    monkeypatch.setattr("winnable.studies.workers._memory_limits", list)
    assert count_jobs(plan, None) == 61
    with pytest.warns(UserWarning, match="61 workers"):
        assert count_jobs(plan, 100) == 61
