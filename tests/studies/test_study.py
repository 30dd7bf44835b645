import json
import tracemalloc

import pandas as pd
import pytest

import winnable
from winnable.core.intervals import wilson
from winnable.rules import klondike
from winnable.rules.cards import RANK


def ranks(seeds):
    return [RANK[klondike.deal(seed).stock[0]] for seed in seeds]


def test_rows_are_the_verdicts_of_solve(cli, tmp_path):
    ran = cli(
        "study --game klondike --rules standard --draw 6 --seeds 3..14 --json --jobs 1 --csv",
        tmp_path / "a.csv",
    )
    verdicts = [winnable.solve(seed=n, rules="standard", draw=6).verdict for n in range(3, 15)]
    rows = pd.read_csv(tmp_path / "a.csv")
    assert list(rows.seed) == list(range(3, 15))
    assert list(rows.verdict) == verdicts
    won = verdicts.count("winnable")
    assert 0 < won < 12
    assert (
        ran.json.items()
        >= {
            "game": "klondike",
            "rules": {"draw": 6, "passes": None, "worry_back": True},
            "deals": 12,
            "won": won,
            "lost": 12 - won,
            "unknown": 0,
            "rate": won / 12,
            "interval": list(wilson(won, 12)),
        }.items()
    )


def test_rows_do_not_depend_on_jobs(cli, tmp_path):
    for jobs in "13":
        cli(f"study --draw 5 --seeds 950..1050 --max-nodes 5k --jobs {jobs} --csv", tmp_path / jobs)
    assert (tmp_path / "1").read_text() == (tmp_path / "3").read_text()
    assert len(pd.read_csv(tmp_path / "3")) == 101


def test_unknown_deals_widen_the_interval(played):
    study = winnable.study(player="prover", deals=200, max_nodes=1000, jobs=1)
    dealt = ranks(range(1, 201))
    assert study.unknown == sum(rank > 10 for rank in dealt)
    assert study.won == sum(2 < rank <= 10 for rank in dealt)
    assert study.interval == wilson(study.won, 200, study.unknown)
    assert "both ways" in str(study)


def test_scores_and_payouts(played):
    study = winnable.study(player="gambler", luck=2, rules="vegas", deals=100, jobs=1)
    dealt = ranks(range(1, 101))
    assert study.won == sum(rank > 8 for rank in dealt)
    assert study.to_json()["score"]["mean"] == pytest.approx(4 * sum(dealt) / 100)
    assert study.payout.value == pytest.approx(20 * sum(dealt) / 100 - 52)
    assert f"${study.payout.value:.2f}" in str(study)
    assert set(study.rows.verdict) == {"won", "lost"}


def test_draws(played):
    study = winnable.study(player="duellist", deals=90, jobs=1)
    counts = [sum(rank % 3 == n for rank in ranks(range(1, 91))) for n in range(3)]
    assert [study.won, study.lost, study.drawn] == counts
    assert study.to_json()["drawn_interval"] == list(wilson(counts[2], 90))
    assert f"Drawn: {counts[2] / 90:.1%}" in str(study)


def test_precision_chooses_the_number_of_deals(played):
    study = winnable.study(player="gambler", precision="1.5%", jobs=1)
    assert 0.014 < study.interval.margin <= 0.015
    assert list(study.rows.seed) == list(range(1, study.deals + 1))


@pytest.mark.parametrize(
    ("options", "seeds"),
    [
        ({"seeds": "7..9, 2,8"}, [2, 7, 8, 9]),
        ({"seeds": [5, 3000, 3]}, [3, 5, 3000]),
        ({"seeds": range(0, 7, 3)}, [0, 3, 6]),
        ({"seeds": f"{2**64 - 2}..{2**64 - 1}"}, [2**64 - 2, 2**64 - 1]),
        ({"seeds": "-3..-2", "numbering": "solvitaire"}, [-3, -2]),
        ({"seeds": [10**20 - 1], "numbering": "pysol"}, [10**20 - 1]),
    ],
)
def test_ways_to_name_seeds(played, tmp_path, options, seeds):
    study = winnable.study(player="gambler", jobs=1, out=tmp_path, **options)
    numbering = options.get("numbering")
    assert played == [winnable.deal(seed=n, numbering=numbering).position.stock for n in seeds]
    assert list(study.rows.seed) == list(pd.read_parquet(tmp_path).seed) == seeds


def test_a_file_of_deals(played, cli, tmp_path):
    deals = [winnable.deal(seed=seed) for seed in (9, 4)]
    (tmp_path / "deals").write_text("\n".join(json.dumps(deal.to_json()) for deal in deals))
    assert (
        "2 deals from a file"
        in cli("study --player gambler --jobs 1 --deal", tmp_path / "deals").out
    )
    assert winnable.study(player="gambler", jobs=1, deal=deals).deals == 2
    assert played == [deal.position.stock for deal in deals] * 2


def test_rows_can_be_piped(played, cli):
    ran = cli("study --player gambler --deals 2 --jobs 1 --csv -")
    assert [line.split(",")[0] for line in ran.out.splitlines()] == ["seed", "1", "2"]
    assert "2 deals" in ran.err


def test_memory_does_not_grow_with_the_deals(played, monkeypatch, tmp_path):
    position = klondike.deal(1)
    monkeypatch.setattr("winnable.games.klondike.game.klondike_deal", lambda *_: position)

    def peak(deals):
        played.clear()
        tracemalloc.start()
        winnable.study(player="gambler", deals=deals, jobs=1, keep_rows=False, csv=tmp_path / "a")
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most - 9 * len(played)  # less the fixture's own list

    assert peak(12_000) < peak(3_000) + 100_000


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--deals 0", "--deals"),
        ("--deals many", "whole number"),
        ("--deals 5 --seeds 1..5", "only one of"),
        ("--seeds 9..1", "backwards"),
        ("--seeds 1-5", "1..1000"),
        ("--seeds 1..10,000", "1..1000"),
        (f"--seeds 1..{10**13}", "1,000,000,000,000"),
        (f"--seeds {2**64 - 1}..{2**64}", "seed"),
        ("--seeds -3..5 --numbering solvitaire", "-1"),
        ("--precision 5", "0.1%"),
        ("--json --csv -", "standard output"),
        ("--jobs 0", "--jobs"),
        ("--player nobody", "nobody"),
        ("--draw 1,3", "whole number"),
        ("--plot figure.jpg", ".png"),
        ("--csv no/such/folder.csv", "no folder"),
        ("--jobs 2 --scheduler none://", "either"),
    ],
)
def test_bad_input(cli, flags, cause):
    assert cli(f"study --draw 7 {flags}").refused(cause)


def test_how_a_study_is_run_does_not_choose_its_game(cli):
    assert cli("study --player greedy --deals 1 --jobs 1 --json").json["game"] == "klondike"
