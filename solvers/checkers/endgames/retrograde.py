"""Build endgame tables by working backwards from the positions that are already decided.

Steps that crown nothing keep the material, with the sides swapped, so each material is solved
together with its mirror. Every other move is an exit to a table that is finished.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from winnable.solvers.checkers.board import (
    BOARD,
    FLYING_KINGS,
    origin_of,
    play,
    step,
    turned,
    vacant,
)
from winnable.solvers.checkers.endgames.index import (
    DRAW,
    LOST,
    MATERIALS,
    Material,
    index_of,
    look_up,
    placings,
    table_size,
)
from winnable.solvers.checkers.moves import ROOM, generate, jumpers
from winnable.solvers.core.arrays import Bytes, Words
from winnable.solvers.core.bits import trailing_zeros
from winnable.solvers.core.kernel import kernel

_SLICE = 1 << 20  # positions between chances for Ctrl-C
_LONGEST = 255

# While a material is being solved, each of its positions also has a 16-bit note:
#   bits 0-7   the steps not yet known to lose, plus one if an exit draws or wins; 0 once settled
#   bits 8-15  the byte that it will have if it is lost, as far as its exits show
_OPEN_MOVES = 255

# The rows and columns of a material's layout.
_COUNTS, _PLACINGS = range(2)
_MEN, _KINGS, _THEIR_MEN, _THEIR_KINGS = range(4)


def build(rules: int, pieces: int, advance: Callable[[int], None]) -> Bytes:
    """The tables of up to `pieces` pieces. `advance` is told of each stretch of bytes finished."""
    tables = np.zeros(table_size(pieces), np.uint8)
    sets = placings()
    for material in MATERIALS:
        if sum(material) <= pieces and material <= material.swapped():
            group = sorted({material, material.swapped()})
            _solve(group, rules, tables, sets)
            advance(sum(len(tables[member.span]) for member in group))
    return tables


def _solve(group: list[Material], rules: int, tables: Bytes, sets: Words) -> None:
    moves = np.zeros(ROOM, np.int64)
    notes = {material: np.zeros(len(tables[material.span]), np.uint16) for material in group}
    layouts = {material: np.array([material, material.shape]) for material in group}
    longest = 0
    for material in group:
        own, layout = tables[material.span], layouts[material]
        for first in range(0, len(own), _SLICE):
            last = min(first + _SLICE, len(own))
            _seed(layout, sets, first, last, rules, tables, own, notes[material], moves)
        longest = max(longest, int(own.max()))

    value = LOST
    while value <= longest:
        for material in group:
            own, other, layout = tables[material.span], material.swapped(), layouts[material]
            for first in range(0, len(own), _SLICE):
                found = np.flatnonzero(own[first : first + _SLICE] == value) + first
                reached = _spread(
                    layout, sets, found, value, rules, tables, other.span.start, notes[other]
                )
                longest = max(longest, reached)
        if longest >= _LONGEST:
            raise OverflowError(f"an ending of {group[0]} is too long for the tables")
        value += 1


@kernel(inline=True)
def position_at(layout: Words, sets: Words, number: int) -> tuple[int, int]:
    """The position of this number in a material."""
    number, their_kings = divmod(number, layout[_PLACINGS, _THEIR_KINGS])
    number, their_men = divmod(number, layout[_PLACINGS, _THEIR_MEN])
    own_men, own_kings = divmod(number, layout[_PLACINGS, _KINGS])
    men = sets[layout[_COUNTS, _MEN], own_men] | (
        sets[layout[_COUNTS, _THEIR_MEN], their_men] << 36
    )
    return men, sets[layout[_COUNTS, _KINGS], own_kings] | (
        sets[layout[_COUNTS, _THEIR_KINGS], their_kings] << 32
    )


@kernel
def _seed(
    layout: Words,
    sets: Words,
    first: int,
    last: int,
    rules: int,
    tables: Bytes,
    own: Bytes,
    notes: NDArray[np.uint16],
    moves: Words,
) -> None:
    """Give positions the values that their exits show, and count their other moves."""
    for number in range(first, last):
        men, kings = position_at(layout, sets, number)
        pieces = men | kings
        if men & kings or pieces & (pieces >> 32) & BOARD:
            continue
        inside, drawn, win, loss = 0, False, _LONGEST + 1, LOST
        for index in range(generate(men, kings, rules, moves, 0)):
            move = moves[index]
            if (move >> 32) == 0 and (move >> 10) == ((kings >> origin_of(move)) & 1):
                inside += 1
                continue
            next_men, next_kings = play(men, kings, move)
            value = look_up(tables, next_men, next_kings)
            if value == DRAW:
                drawn = True
            elif value & 1:
                win = min(win, value + 1)
            else:
                loss = max(loss, value + 1)
        if win <= _LONGEST:
            own[number] = win  # a quicker win may yet be found
        elif not inside and not drawn:
            own[number] = loss
        if inside:
            notes[number] = (inside + (drawn or win <= _LONGEST)) | (loss << 8)


@kernel
def _spread(
    layout: Words,
    sets: Words,
    found: Words,
    value: int,
    rules: int,
    tables: Bytes,
    offset: int,
    notes: NDArray[np.uint16],
) -> int:
    """Take back each step into the positions `found`. Returns the highest value written."""
    highest = 0
    for number in found:
        men, kings = position_at(layout, sets, number)
        men, kings = turned(men), turned(kings)
        empty, movers = vacant(men, kings), (men | kings) & BOARD
        while movers:
            piece = 1 << trailing_zeros(movers)
            movers ^= piece
            for direction in range(0 if piece & kings else 2, 4):
                origin = step(direction, piece) & empty
                while origin:
                    as_king = piece | origin if piece & kings else 0
                    old_men, old_kings = men ^ (piece | origin) ^ as_king, kings ^ as_king
                    if not jumpers(old_men, old_kings, rules):
                        index = index_of(old_men, old_kings)
                        highest = max(highest, _update(tables, index, notes, index - offset, value))
                    origin = step(direction, origin) & empty
                    if not (as_king and rules & FLYING_KINGS):
                        break
    return highest


@kernel(inline=True)
def _update(tables: Bytes, index: int, notes: NDArray[np.uint16], place: int, value: int) -> int:
    """Tell a position that one of its steps leads to `value`. Returns what it wrote, or 0."""
    note = int(notes[place])
    if not note & _OPEN_MOVES:
        return 0
    if value & 1:
        notes[place] = 0
        if DRAW < tables[index] <= value:
            return 0
        tables[index] = value + 1
        return value + 1
    notes[place] = note - 1
    if (note & _OPEN_MOVES) > 1:
        return 0
    tables[index] = max(value + 1, note >> 8)
    return int(tables[index])
