"""The win, draw and loss tables: their values, their files, and the search's use of them.

Four pieces stand in for six, with the exact tables as the judge.
"""

import errno
import random
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import winnable
from bench.checkers_endings import wins_home
from winnable.games.checkers.formats.fen import read_fen
from winnable.rules.checkers import CROWNING_ROW, VARIANTS, Position, after
from winnable.solvers.checkers import weights
from winnable.solvers.checkers.analysis import analyse
from winnable.solvers.checkers.endgames import store, wdl, wdl_build, wdl_index
from winnable.solvers.checkers.endgames.census import census, wdl_census
from winnable.solvers.checkers.endgames.compare import compare
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, LOSS, UNKNOWN, WON, pairs
from winnable.solvers.checkers.engine import Engine
from winnable.solvers.core.budget import DEFAULT_MEMORY, Budget

ENGLISH = VARIANTS["english"]
VERDICTS = {LOSS: "loss", DRAWN: "draw", WON: "win"}
FIRST_POSITION = "W:WK27,K23:BK28,12"  # won in 57 plies


def build(variant, pieces, advance=lambda _blocks: None, jobs=2):
    wdl_build.build(wdl_build.plan(variant, pieces, jobs, DEFAULT_MEMORY), advance)
    return wdl.WdlTables.built(variant)


def scattered(rng, pieces):
    board = ["."] * 32
    for place, square in enumerate(rng.sample(range(32), pieces)):
        side = ("black", "white")[place % 2]
        king = square in CROWNING_ROW[side] or rng.random() < 0.5
        board[square] = side[0].upper() if king else side[0]
    return Position("".join(board), rng.choice(["black", "white"]))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(wdl, "cache_folder", lambda: tmp_path)
    return wdl.folder_of(ENGLISH)


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    place = tmp_path_factory.mktemp("wdl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(wdl, "cache_folder", lambda: place)
        return build(ENGLISH, 4)


def engine_with(tables, jobs=1):
    both = replace(store.load(ENGLISH, 2), wdl=tables)
    return Engine(ENGLISH, both, weights.load(ENGLISH), 1 << 20, jobs)


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_they_equal_the_exact_tables_in_every_variant(variant):
    exact = store.load(variant, 3)
    positions = sum(sum(count.results) for count in census(exact))
    assert compare(exact, build(variant, 3)) == (positions, 0)


def test_four_pieces_have_the_same_values_and_counts(four):
    exact = store.load(ENGLISH)
    assert compare(exact, four) == (6_408_836, 0)
    assert [count[:2] for count in wdl_census(four, 2)] == [count[:2] for count in census(exact)]
    assert four.nbytes < exact.values.nbytes / 10


def test_each_pair_comes_after_those_it_needs():
    order = pairs(6)
    for place, pair in enumerate(order):
        assert wdl_index.exits(pair) <= set(order[:place])


def test_a_stopped_build_goes_on_and_gives_the_same_files(folder):
    def interrupt(_blocks):
        if len(list(folder.glob("?K*"))) >= 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        build(ENGLISH, 3, interrupt, jobs=1)
    assert len(wdl_build.plan(ENGLISH, 3, 1, DEFAULT_MEMORY).missing) == len(pairs(3)) - 4
    build(ENGLISH, 3)
    resumed = {file.name: file.read_bytes() for file in folder.iterdir()}
    shutil.rmtree(folder)
    build(ENGLISH, 3)
    assert resumed == {file.name: file.read_bytes() for file in folder.iterdir()}


def test_a_full_disk_leaves_the_smaller_tables_whole(folder, monkeypatch):
    def fill(path, _data):
        path.touch()
        raise OSError(errno.ENOSPC, "No space left on device")

    build(ENGLISH, 2)
    monkeypatch.setattr(Path, "write_bytes", fill)
    with pytest.raises(winnable.InputError, match="No space left"):
        build(ENGLISH, 3)
    assert len(list(folder.iterdir())) == len(pairs(2))
    assert not wdl_build.plan(ENGLISH, 2, 1, DEFAULT_MEMORY).missing


def test_limits_are_checked_before_anything_is_built(cli, folder, monkeypatch):
    assert cli("endgames --variant english --pieces 6 --memory 300M").refused("at least")
    assert cli("endgames --pieces 4 --jobs 2").refused("only to --pieces 6")
    assert cli("match --variant english --tables 6").refused("endgames --variant english")
    jobs = [wdl_build.plan(ENGLISH, 6, 8, memory << 20).jobs for memory in (700, 1400, 9000)]
    assert 1 == jobs[0] < jobs[1] < jobs[2] == 8
    usage = shutil.disk_usage(Path.cwd())._replace(free=10 << 20)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage)
    ran = cli("endgames --variant english --pieces 6")
    assert ran.status == 2
    assert "MB of disk" in ran.err
    assert "has 10 MB free" in ran.err
    assert not list(folder.iterdir())


@pytest.mark.filterwarnings("ignore:.*is damaged")
def test_no_damage_is_believed_and_a_build_repairs_it(folder):
    exact, rng = store.load(ENGLISH, 3), random.Random(1)
    build(ENGLISH, 3)
    sound = {file: file.read_bytes() for file in sorted(folder.iterdir())}
    sample, refused = [scattered(rng, 3) for _ in range(150)], 0
    for trial in range(40):
        file = rng.choice(list(sound))
        data = bytearray(sound[file])
        if trial % 4 == 0:
            del data[rng.randrange(len(data)) & ~7 :]
        elif trial % 4 == 1:
            data = rng.choice([other for other in sound.values() if other != data])
        else:
            data[rng.randrange(len(data) - 8)] ^= 1 << rng.randrange(8)
        file.unlink()
        file.write_bytes(data)
        tables = wdl.WdlTables.built(ENGLISH)
        for position in sample:
            assert tables.value(position) in (UNKNOWN, exact.value(position))
            refused += tables.value(position) == UNKNOWN
        build(ENGLISH, 3)
        assert file.read_bytes() == sound[file]
    assert refused


def test_a_search_says_that_it_met_damage_and_goes_on(folder):
    build(ENGLISH, 3)
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[::-1])
    engine = engine_with(wdl.WdlTables.built(ENGLISH))
    with pytest.warns(UserWarning, match="damaged and was not used"):
        best = analyse(engine, [read_fen(FIRST_POSITION, ENGLISH)], Budget(20_000)).best
    assert best.verdict == "unknown"


def test_analysis_uses_them_unasked_and_matches_do_not(four, monkeypatch):
    monkeypatch.setattr(wdl.WdlTables, "built", lambda _variant: four)
    small = {"variant": "english", "fen": FIRST_POSITION, "max_nodes": 5000, "memory": "4M"}
    result = winnable.solve("checkers", **small)  # which has no room for exact four-piece tables
    assert (result.verdict, result.plies) == ("win", None)
    assert "White wins." in result.text()
    assert not store.load(ENGLISH).wdl.pieces


def test_every_line_has_its_true_verdict(four):
    exact, engine, rng, seen = store.load(ENGLISH), engine_with(four), random.Random(2), Counter()
    for index in range(150):
        position = scattered(rng, 4)
        found = analyse(engine, [position], Budget((3, 300, 5000)[index % 3]), lines=3)
        assert found.best.verdict == VERDICTS[exact.value(position)], position
        for line in (found.best, *found.others) if found.best.moves else ():
            following = after(position, line.moves[0])
            assert line.verdict == VERDICTS[LOSS + WON - exact.value(following)], position
            if line.plies is not None:
                truth = exact.plies(following) + 1
                assert truth == line.plies if line.exact else truth <= line.plies
        seen[found.best.verdict, found.best.plies is None] += 1
    assert len(seen) == 5


def test_long_wins_are_kept_and_brought_home_against_the_longest_defence(four):
    exact, engine, rng = store.load(ENGLISH), engine_with(four), random.Random(3)
    starts = [read_fen(FIRST_POSITION, ENGLISH)]
    while len(starts) < 6:
        position = scattered(rng, 4)
        if exact.value(position) == WON and exact.plies(position) > 50:
            starts.append(position)
    for first in starts:
        assert wins_home(engine, exact, first, nodes=200_000), first
