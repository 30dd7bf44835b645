import errno
import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import winnable
from winnable.studies.folder import Writer
from winnable.studies.manifest import MANIFEST, read_manifest

FORMAT_1 = Path(__file__).parent.parent / "data" / "study-format-1"
QUICK = "study --draw 7 --passes 1 --max-nodes 2k"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

pytestmark = pytest.mark.usefixtures("played")


def study(out=None, **options):
    return winnable.study(**{"player": "prover", "jobs": 1, "out": out} | options)


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_resuming_and_extending_play_only_what_is_new(played, tmp_path):
    study(tmp_path, seeds="500..1200")
    study(tmp_path, seeds="500..1200")
    assert len(played) == 701
    extended = study(tmp_path, deals=2100)
    assert len(played) == 2100
    unbroken = study(deals=2100)
    assert extended.to_json() == unbroken.to_json() == winnable.load(tmp_path).to_json()
    assert_frame_equal(extended.rows, unbroken.rows)
    assert_frame_equal(pd.read_parquet(tmp_path), unbroken.rows, check_dtype=False)
    assert study(tmp_path, deals=10).deals == 10


def test_a_larger_budget_retries_only_the_unknown(played, tmp_path):
    first = study(tmp_path, deals=1500, max_nodes=1000)
    study(tmp_path, deals=1500, max_nodes=1000)
    assert len(played) == 1500
    study(tmp_path, deals=300, max_nodes=1200)  # the rest of its shard must stay due for a retry
    second = study(tmp_path, deals=1500, max_nodes=1200)
    assert len(played) - 1500 == first.unknown > second.unknown > 0
    assert_frame_equal(second.rows, study(deals=1500, max_nodes=1200).rows)
    with pytest.warns(UserWarning, match="keeping the larger budget"):
        assert study(tmp_path, deals=1500, max_nodes=100).to_json() == second.to_json()


def test_a_comparison_retries_only_the_unknown_sides(tmp_path):
    options = {"player": "prover", "draw": [1, 3], "deals": 60, "jobs": 1}
    winnable.compare(**options, max_nodes=500, out=tmp_path)
    again = winnable.compare(**options, out=tmp_path)
    assert_frame_equal(again.rows, winnable.compare(**options).rows)
    assert winnable.load(tmp_path).to_json() == again.to_json()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("study --player gambler --draw 3", "it plays Klondike, draw 1"),
        ("study --player duellist", "it plays"),
        ("study --player gambler --max-nodes 5", "another budget"),
        ("study --player gambler --numbering pysol", "numbering is native"),
        (f"study --player gambler --seeds {2**63}", "do not fit"),
        ("compare --player gambler", "it has 1 side"),
    ],
)
def test_another_study_is_refused_untouched(cli, tmp_path, command, cause):
    study(tmp_path, player="gambler", deals=5)
    before = contents(tmp_path)
    assert cli(f"{command} --out", tmp_path).refused(cause)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("notes.txt", "mine", "is not a study"),
        (MANIFEST, '{"format": 2}', "newer format 2"),
        (MANIFEST, '{"format": 1}', "lacks 'game'"),
        (MANIFEST, "[" * 100_000, "not a study's manifest"),
        (MANIFEST, "", "not a study's manifest"),
    ],
    ids=range(5),
)
def test_a_strange_folder_is_refused_untouched(cli, tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    assert cli("study --out", tmp_path).refused(cause)
    assert cli("seeds", tmp_path).refused(cause)
    assert contents(tmp_path) == {name: text.encode()}


def test_other_files_are_kept_out_of_a_folder(cli, tmp_path):
    study(tmp_path, deals=5)
    for flag in ("--csv", "--plot"):
        ran = cli("study --player prover --out", tmp_path, flag, tmp_path / "a.png")
        assert ran.refused("outside that folder")
    assert cli("report", tmp_path, "--html", tmp_path / "a.html").refused("outside that folder")
    assert len(pd.read_parquet(tmp_path)) == 5


def test_a_second_writer_is_refused(cli, tmp_path):
    study(tmp_path, deals=5)
    manifest = read_manifest(tmp_path)
    first = Writer(tmp_path, manifest.plan, manifest.seeds)
    assert cli("study --player prover --out", tmp_path).refused("another run is writing")
    first.close()
    assert study(tmp_path, deals=6).deals == 6


@pytest.mark.parametrize("damage", ["cut", "altered", "empty", "misplaced"])
def test_a_damaged_shard_is_named_and_redone(played, cli, tmp_path, damage):
    whole = study(tmp_path, seeds="900..1100").rows
    first, second = sorted(tmp_path.glob("*.parquet"))
    data = second.read_bytes()
    altered = data.replace(b"500000000", b"500000001")  # still good Parquet
    harms = {"cut": data[:-9], "altered": altered, "empty": b"", "misplaced": first.read_bytes()}
    second.write_bytes(harms[damage])
    assert f"{second.name} is damaged" in cli("seeds", tmp_path).err
    played.clear()
    with pytest.warns(UserWarning, match=f"{second.name} is damaged"):
        assert_frame_equal(study(tmp_path, seeds="900..1100").rows, whole)
    assert len(played) == 101


def test_a_full_disk_keeps_the_earlier_shards(cli, monkeypatch, tmp_path):
    def sync(_file):
        if len(list(tmp_path.glob("*.parquet"))) == 2:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", sync)
        ran = cli("study --player prover --jobs 1 --deals 2500 --out", tmp_path)
    assert ran.refused("No space left")
    assert list(pd.read_parquet(tmp_path).seed) == list(range(1, 2000))
    assert_frame_equal(study(tmp_path, deals=2500).rows, study(deals=2500).rows)


@posix
@pytest.mark.parametrize("stop", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
def test_a_stopped_run_resumes(spawn, until, cli, tmp_path, stop):
    folder = tmp_path / "study"
    process = spawn(f"{QUICK} --seeds 900..9000000 --jobs 2 --json --out", folder)
    until(lambda: any(folder.glob("*.parquet")), process)
    # Ctrl-C reaches the whole group. A kill reaches the parent, and its workers must follow.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    out, err = process.communicate(timeout=30)
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert "run the same command" in err
        assert "Traceback" not in err
        partial = json.loads(out)
        assert not partial["complete"]
        assert partial["seeds"] == [[900, 899 + partial["deals"]]]
        with pytest.warns(UserWarning, match="unfinished"):
            assert winnable.load(folder).to_json() == partial
    assert len(pd.read_parquet(folder)) > 0
    command = f"{QUICK} --seeds 900..1150 --jobs 1 --csv"
    cli(command, tmp_path / "resumed.csv", "--out", folder)
    cli(command, tmp_path / "unbroken.csv")
    assert (tmp_path / "resumed.csv").read_text() == (tmp_path / "unbroken.csv").read_text()


def test_an_estimate_stops_at_the_first_gap(tmp_path):
    study(tmp_path, seeds="900..2100")
    sorted(tmp_path.glob("*.parquet"))[1].unlink()
    with pytest.warns(UserWarning, match="using 100 of its 1,201"):
        assert winnable.load(tmp_path).to_json()["seeds"] == [[900, 999]]


@pytest.mark.filterwarnings("ignore:.*begun by version")
def test_format_1_still_opens_and_extends(tmp_path):
    stored = winnable.load(FORMAT_1)
    assert [(side.rules.draw, side.won, side.deals) for side in stored.studies] == [
        (5, 16, 20),
        (7, 9, 20),
    ]
    folder = shutil.copytree(FORMAT_1, tmp_path / "copy")
    extended = winnable.compare(rules="standard", draw=[5, 7], deals=22, out=folder, jobs=1)
    assert_frame_equal(extended.rows[:40], stored.rows)
    assert len(pd.read_parquet(folder)) == 44


def test_only_proofs_go_on_under_another_build(monkeypatch, tmp_path):
    study(tmp_path / "proofs", deals=5)
    study(tmp_path / "games", player="gambler", deals=5)
    monkeypatch.setattr("winnable.studies.manifest.BUILD", "later")
    with pytest.warns(UserWarning, match="begun by another build"):
        assert study(tmp_path / "proofs", deals=9).deals == 9
    with pytest.raises(winnable.InputError, match="played by another build"):
        study(tmp_path / "games", player="gambler", deals=9)
    assert winnable.load(tmp_path / "games").deals == 5
