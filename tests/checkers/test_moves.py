"""The referee and the bitboard generator, against reference counts and against each other."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from winnable.games.checkers.formats.fen import read_fen, write_fen
from winnable.games.checkers.formats.pdn import read_moves
from winnable.rules import checkers
from winnable.rules.checkers import VARIANTS, Position
from winnable.solvers.checkers.board import encode, encode_move, variant_flags
from winnable.solvers.checkers.moves import ROOM, generate
from winnable.solvers.checkers.perft import count_leaves

DATA = Path(__file__).parent.parent / "data"
ROWS = [json.loads(line) for line in (DATA / "checkers-perft.jsonl").read_text().splitlines()]
each_variant = pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)


def slow_count(position, variant, depth):
    moves = checkers.legal_moves(position, variant)
    if depth == 1:
        return len(moves)
    return sum(slow_count(checkers.after(position, move), variant, depth - 1) for move in moves)


def scattered(rng, variant):
    board = ["."] * 32
    for square, piece in zip(rng.sample(range(32), rng.randint(4, 20)), "bw" * 10, strict=False):
        crowned = square in checkers.CROWNING_ROW["black" if piece == "b" else "white"]
        board[square] = piece.upper() if crowned or rng.random() < 0.3 else piece
    return Position("".join(board), variant.first)


@each_variant
def test_reference_counts(variant):
    rows = [row for row in ROWS if row["variant"] == variant.name]
    assert len(rows) > 10
    for row in rows:
        position = read_fen(row["fen"], variant)
        for depth, leaves in enumerate(row["counts"], 1):
            if leaves <= 1_000_000:
                assert count_leaves(position, variant, depth) == leaves, row
            if leaves <= 500 and depth <= 4:
                assert slow_count(position, variant, depth) == leaves, row
        if "moves" in row:
            listed = [read_moves(name, position, variant)[0] for name in row["moves"]]
            assert sorted(listed) == sorted(checkers.legal_moves(position, variant)), row


@each_variant
def test_generators_agree_over_random_games(variant):
    rng, words, multiple_jumps = random.Random(variant.name), np.zeros(ROOM, np.int64), 0
    for game in range(120):
        position = scattered(rng, variant) if game % 3 else checkers.start(variant)
        for _ in range(80):
            moves = checkers.legal_moves(position, variant)
            end = generate(*encode(position), variant_flags(variant), words, 0)
            expected = sorted(encode_move(position, move) for move in moves)
            assert sorted(words[:end].view(np.uint64).tolist()) == expected, position
            if not moves:
                break
            assert read_fen(write_fen(position, variant), variant) == position
            move = rng.choice(moves)
            multiple_jumps += len(move.captured) > 1
            position = checkers.after(position, move)
    assert multiple_jumps > 50


def test_a_seed_names_the_same_opening_for_ever():
    def opening(seed, name):
        moves = checkers.seeded_opening(seed, VARIANTS[name])
        return " ".join(checkers.move_name(move, VARIANTS[name]) for move in moves)

    assert opening(42, "casual") == "11-16 24-19 7-11 22-17 9-13 26-22"
    assert opening(1, "russian") == "c3-d4 b6-a5 b2-c3 d6-e5 a3-b4 c7-d6"


def test_games_end_by_repetition_no_progress_or_no_move():
    english = VARIANTS["english"]
    first = read_fen("B:WK32:BK1", english)
    moves = read_moves("1-5 32-28 5-1 28-32 " * 2, first, english)
    line = checkers.positions(first, moves, english)
    assert checkers.outcome(line[:-1], english) is None
    assert checkers.outcome(line, english) == (None, "repetition")

    wandering = [
        read_fen(f"B:WK{white}:BK{black}", english)
        for black in range(1, 10)
        for white in range(24, 33)
    ]
    assert checkers.outcome(wandering[:80], english) is None
    assert checkers.outcome(wandering[:81], english) == (None, "no progress")
    assert checkers.outcome([read_fen("B:W32:B28", english)], english) == ("white", "no move")
