"""Count the leaves of the move tree: the standard check of a move generator."""

from collections.abc import Iterator

import numpy as np

from winnable.rules.checkers import Position, Variant
from winnable.rules.errors import check_range
from winnable.solvers.checkers.board import encode, play, variant_flags
from winnable.solvers.checkers.moves import (
    ROOM,
    captures,
    count_plain_captures,
    count_steps,
    generate,
    jumpers,
)
from winnable.solvers.core.arrays import Records, Words
from winnable.solvers.core.kernel import kernel

MAX_DEPTH = 64
_SLICE = 1 << 22  # positions between chances for Ctrl-C

_FRAME = np.dtype([("men", "i8"), ("kings", "i8"), ("next", "i8"), ("end", "i8")])


def count_leaves(position: Position, variant: Variant, depth: int) -> int:
    """The number of move sequences of exactly `depth` plies. The last ply is counted in bulk."""
    check_range("the depth", depth, 1, MAX_DEPTH)
    rules, (men, kings) = variant_flags(variant), encode(position)
    moves = np.zeros(depth * ROOM, np.int64)
    frames = np.zeros(depth, _FRAME)
    frames[0] = men, kings, 0, generate(men, kings, rules, moves, 0)
    if depth == 1:
        return int(frames[0]["end"])
    ply = total = 0
    while ply >= 0:
        ply, leaves = _walk(frames, ply, moves, rules)
        total += leaves
    return total


def counts(position: Position, variant: Variant, depth: int) -> Iterator[int]:
    """The leaves at each depth from 1 to `depth`."""
    check_range("the depth", depth, 1, MAX_DEPTH)
    return (count_leaves(position, variant, plies) for plies in range(1, depth + 1))


@kernel
def _walk(frames: Records, ply: int, moves: Words, rules: int) -> tuple[int, int]:
    """Go on for one slice. Returns the ply to resume at (-1 at the end) and the leaves found."""
    leaves, last = 0, len(frames) - 2
    for _ in range(_SLICE):
        frame = frames[ply]
        end = frame.end
        if ply == last:
            for index in range(frame.next, end):
                men, kings = play(frame.men, frame.kings, moves[index])
                movers = jumpers(men, kings, rules)
                if movers:
                    plain = count_plain_captures(men, kings, rules, movers)
                    leaves += plain or captures(men, kings, rules, movers, moves, end) - end
                else:
                    leaves += count_steps(men, kings, rules)
        elif frame.next < end:
            ply += 1
            child = frames[ply]
            child.men, child.kings = play(frame.men, frame.kings, moves[frame.next])
            child.next, child.end = end, generate(child.men, child.kings, rules, moves, end)
            frame.next += 1
            continue
        ply -= 1
        if ply < 0:
            break
    return ply, leaves
