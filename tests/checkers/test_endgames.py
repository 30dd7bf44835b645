import random
from pathlib import Path

import pytest

import winnable
from winnable.games.checkers.formats.fen import read_fen
from winnable.rules.checkers import CROWNING_ROW, VARIANTS, Position, after, legal_moves
from winnable.solvers.checkers.endgames import retrograde, store

DATA = Path(__file__).parent.parent / "data"


def rows(name, separator=None):
    lines = (DATA / name).read_text().splitlines()
    return [line.split(separator) for line in lines if not line.startswith("#")]


@pytest.mark.parametrize("name", ["english", "casual"])
def test_reference_tallies(name):
    found = {ending[:2]: ending for ending in winnable.endgames(name).endings}
    tables = store.load(VARIANTS[name])
    expected = [row[1:] for row in rows("checkers-endings.txt") if row[0] == name]
    assert len(expected) == 25
    for black, white, *figures, example in expected:
        ending = found[black, white]
        assert [figure or 0 for figure in ending[2:8]] == [*map(int, figures)]
        for fen in (example, ending.example):
            assert tables.plies(read_fen(fen, VARIANTS[name])) == ending.longest_win


def test_published_numbers_of_positions():
    # Schaeffer's totals count positions in which one side has no piece, and the tables do not.
    endings = winnable.endgames("english", 2).endings
    one_sided = 2 * (28 * 27 // 2 + 28 * 31 + 32 * 31 // 2)
    assert sum(ending.positions for ending in endings) + one_sided == 6972


def test_book_problems():
    problems = rows("checkers-problems.txt", " | ")
    assert len(problems) == 105
    for fen, _, answer, name in problems:
        result = winnable.solve("checkers", variant="english", fen=fen, lines=1, max_nodes=1000)
        assert f"{result.verdict} {result.plies or ''}".strip() == answer, name
        if result.plies:
            assert len(result.pv) == result.plies
            assert winnable.verify("checkers", variant="english", fen=fen, moves=result.pv).won


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_each_value_follows_from_the_referees_moves(variant):
    tables, rng = store.load(variant, 3), random.Random(variant.name)
    for _ in range(600):
        board = ["."] * 32
        for square, side in zip(rng.sample(range(32), 3), ("black", "white", "white"), strict=True):
            king = square in CROWNING_ROW[side] or rng.random() < 0.5
            board[square] = side[0].upper() if king else side[0]
        position = Position("".join(board), rng.choice(["black", "white"]))
        replies = [tables.plies(after(position, move)) for move in legal_moves(position, variant)]
        wins = [plies + 1 for plies in replies if plies is not None and plies % 2 == 0]
        if wins:
            assert tables.plies(position) == min(wins)
        else:
            expected = None if None in replies else max(replies, default=-1) + 1
            assert tables.plies(position) == expected


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("WINNABLE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(store, "_loaded", {})
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-1], lambda data: b"", lambda data: data[:-9] + b"\xfe" + data[-8:]],
    ids=["cut short", "empty", "one byte changed"],
)
def test_damaged_tables_are_rebuilt(empty_cache, damage):
    path = winnable.endgames("pool", 2).path
    assert path.is_relative_to(empty_cache)
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    store._loaded.clear()
    with pytest.warns(UserWarning, match="damaged"):
        winnable.endgames("pool", 2)
    assert path.read_bytes() == sound


def test_saved_tables_are_not_built_again(empty_cache, monkeypatch):
    built = winnable.endgames("pool", 2)
    store._loaded.clear()
    monkeypatch.delattr(retrograde, "build")
    assert winnable.endgames("pool", 2) == built


def test_tables_work_where_they_cannot_be_saved(empty_cache):
    empty_cache.write_text("a file is in the way")
    with pytest.warns(UserWarning, match="cannot save"):
        assert winnable.endgames("english", 2).endings[0][2:6] == (992, 230, 654, 108)
