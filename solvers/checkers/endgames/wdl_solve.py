"""Solve a pair of win, draw and loss tables, one placing of the men at a time.

Men never go back, so with the placings taken from the most advanced, every move but a king's step
leads to a value that is known. What is left is a small game between the kings, which is solved
backwards within the processor's cache.
"""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np

from winnable.solvers.checkers.board import (
    BOARD,
    FLYING_KINGS,
    LAST_ROW,
    destination_of,
    play,
    step,
    turned,
    vacant,
)
from winnable.solvers.checkers.endgames.index import Material, placings, rank_of
from winnable.solvers.checkers.endgames.wdl_index import (
    DRAWN,
    LOSS,
    OPPOSITE,
    UNKNOWN,
    WON,
    locate,
)
from winnable.solvers.checkers.moves import ROOM, captures, count_steps, jumpers, steps
from winnable.solvers.core.arrays import Bytes, Ints, Record, Records, Words
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel

# One side of the pair. Its men, and the sets of kings in `sets`, are as it sees them itself.
SIDE = np.dtype(
    [(name, "i8") for name in ("man_count", "king_count", "man_placings", "king_placings", "men")]
    + [("tallies", "i8", WON + 1)]  # by value, with this side to move
)

# A note:  bits 0-1 the value so far | 2-7 the moves not yet known to lose; 0 once it is settled.
_VALUE, _OPEN_MOVE = 3, 4


class Worktop(NamedTuple):
    quads: Bytes  # this pair, and those that it leads to, uncompressed
    starts: Words  # by material key: the position at which it starts in `quads`
    sets: Words  # see `placings`
    sides: Records
    notes: Bytes  # for each placing of the kings with the first side to move, then the second
    settled: Ints  # a queue of places in `notes`
    moves: Words
    targets: Words  # for each step of a man: where the placing that it leads to starts in `quads`


def scratch_bytes(material: Material) -> int:
    """What `notes` and `settled` take."""
    return 2 * prod(material.shape[1::2]) * (1 + np.dtype(np.int32).itemsize)


def solve(
    material: Material, rules: int, quads: Bytes, starts: Words, tallies: Words
) -> Iterator[float]:
    """Fill in a material and its mirror, yielding each share of the work as it is done.

    `tallies` then holds the losses, draws and wins of each.
    """
    sides = np.zeros(2, SIDE)
    sides["man_count"], sides["king_count"] = material[::2], material[1::2]
    sides["man_placings"], sides["king_placings"] = material.shape[::2], material.shape[1::2]
    size = 2 * prod(material.shape[1::2])
    notes, settled = np.zeros(size, np.uint8), np.zeros(size, np.int32)
    moves, targets = np.zeros((2, ROOM), np.int64)
    top = Worktop(quads, starts, placings(), sides, notes, settled, moves, targets)
    mirrored, ranks = material == material.swapped(), material.shape[0]
    for rank in reversed(range(ranks)):
        _solve_row(top, rules, rank, mirrored)
        yield 2 * (rank + 1) / (ranks * (ranks + 1)) if mirrored else 1 / ranks
    counts = sides["tallies"][:, LOSS:]
    tallies[:] = np.tile(counts.sum(axis=0), 2) if mirrored else counts.ravel()


@kernel
def _solve_row(top: Worktop, rules: int, rank: int, mirrored: bool) -> None:
    """Solve one placing of the first side's men against each of the second's."""
    first, second = top.sides[0], top.sides[1]
    size = first.king_placings * second.king_placings
    first.men = top.sets[first.man_count, rank]
    for other_rank in range(rank if mirrored else second.man_placings - 1, -1, -1):
        second.men = top.sets[second.man_count, other_rank]
        if first.men & (turned(second.men) >> 32):
            continue
        end = wide(0)
        for side in range(2):
            end = _seed(top, rules, side, end)
        _spread(top, rules, end)
        for side in range(1 if mirrored and rank == other_rank else 2):
            own, other = top.sides[side], top.sides[1 - side]
            start = _start(top, own.men | turned(other.men), own, other)
            for number in range(size):
                value, place = top.notes[side * size + number] & _VALUE, start + number
                top.quads[place >> 2] |= value << (2 * (place & 3))
                own.tallies[value] += 1


@kernel(inline=True)
def _start(top: Worktop, men: int, own: Record, other: Record) -> int:
    """Where the positions with these men start in `quads`."""
    kings = top.sets[own.king_count, 0] | turned(top.sets[other.king_count, 0])
    key, place = locate(men, kings)
    return int(top.starts[key] + place)


@kernel(inline=True)
def _worth(top: Worktop, place: int) -> int:
    """The value of a move that leads to this place in `quads`."""
    return OPPOSITE - ((wide(top.quads[place >> 2]) >> (2 * (place & 3))) & _VALUE)


@kernel(inline=True)
def _exit_worth(top: Worktop, men: int, kings: int, move: int) -> int:
    men, kings = play(men, kings, move)
    if not (men | kings) & BOARD:
        return WON
    key, place = locate(men, kings)
    return _worth(top, top.starts[key] + place)


@kernel
def _seed(top: Worktop, rules: int, side: int, end: int) -> int:
    """Note what each position's captures and men show, and queue those that this settles."""
    own, other, moves = top.sides[side], top.sides[1 - side], top.moves
    men = own.men | turned(other.men)
    man_steps = steps(men, wide(0), rules, moves, wide(0))
    for index in range(man_steps):
        top.targets[index] = _start(top, play(men, 0, moves[index])[0], other, own)
    number = side * own.king_placings * other.king_placings - 1
    for own_rank in range(own.king_placings):
        for other_rank in range(other.king_placings):
            number += 1
            own_kings = top.sets[own.king_count, own_rank]
            kings = own_kings | turned(top.sets[other.king_count, other_rank])
            pieces = men | kings
            if men & kings or pieces & (pieces >> 32) & BOARD:
                top.notes[number] = UNKNOWN
                continue
            best, king_steps, movers = LOSS, 0, jumpers(men, kings, rules)
            if movers:
                for index in range(
                    man_steps, captures(men, kings, rules, movers, moves, man_steps)
                ):
                    best = max(best, _exit_worth(top, men, kings, moves[index]))
                    if best == WON:
                        break
            else:
                king_steps, empty = count_steps(men, kings, rules), vacant(men, kings)
                within = other_rank * own.king_placings + own_rank
                for index in range(man_steps):
                    destination = (1 << destination_of(moves[index])) & empty
                    king_steps -= destination != 0
                    if destination & LAST_ROW:
                        best = max(best, _exit_worth(top, men, kings, moves[index]))
                    elif destination:
                        best = max(best, _worth(top, top.targets[index] + within))
            if best == WON or (best == LOSS and not king_steps):
                top.notes[number], top.settled[end] = best, number
                end += 1
            else:
                open_moves = king_steps + (best == DRAWN) if king_steps else 0
                top.notes[number] = DRAWN + _OPEN_MOVE * open_moves
    return end


@kernel
def _spread(top: Worktop, rules: int, end: int) -> None:
    """Take back each king's step into a settled position, until no more are settled."""
    notes, done = top.notes, 0
    size = len(notes) // 2
    while done < end:
        number = wide(top.settled[done])
        done += 1
        side, lost = wide(number >= size), notes[number] == LOSS
        waiting, mover = top.sides[side], top.sides[1 - side]
        rank, mover_rank = divmod(number - side * size, mover.king_placings)
        kings = left = top.sets[mover.king_count, mover_rank]
        empty = vacant(mover.men | kings, turned(waiting.men | top.sets[waiting.king_count, rank]))
        first = (1 - side) * size + rank
        while left:
            king = left & -left
            left ^= king
            for direction in range(4):
                origin = step(direction, king) & empty
                while origin:
                    before = first + rank_of(kings ^ king ^ origin) * waiting.king_placings
                    note = notes[before]
                    if note >= _OPEN_MOVE:
                        if lost or note < 2 * _OPEN_MOVE:
                            notes[before], top.settled[end] = WON if lost else LOSS, before
                            end += 1
                        else:
                            notes[before] = note - _OPEN_MOVE
                    origin = step(direction, origin) & empty if rules & FLYING_KINGS else 0
