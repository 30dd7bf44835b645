"""Count what the tables hold."""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from winnable.rules.checkers import EMPTY, SQUARES, Position
from winnable.solvers.checkers.endgames.index import MAN_SQUARES, MATERIALS, Material, placings
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.endgames.wdl import WdlTables

_CHUNK = 1 << 22


class Count(NamedTuple):
    material: Material
    results: tuple[int, int, int]  # wins, draws and losses for the side to move
    longest: tuple[int | None, int | None]  # win and loss, in plies
    example: Position | None  # of the longest win, with Black to move


def census(tables: EndgameTables) -> Iterator[Count]:
    sets = placings()
    for material in sorted(MATERIALS, key=_listed):
        if sum(material) > tables.pieces:
            break
        values = tables.values[material.span]
        by_plies = np.zeros(255, np.int64)
        for first in range(0, len(values), _CHUNK):
            by_plies += np.bincount(values[first : first + _CHUNK], minlength=256)[1:]
        wins, losses = int(by_plies[1::2].sum()), int(by_plies[::2].sum())
        lengths = np.flatnonzero(by_plies).tolist()
        win, loss = (max((n for n in lengths if n % 2 == odd), default=None) for odd in (1, 0))
        example = None
        if win is not None:
            ranks = np.unravel_index(np.argmax(values == win + 1), material.shape)
            board = [EMPTY] * len(SQUARES)
            for piece, count, rank in zip("bBwW", material, ranks, strict=True):
                squares = int(sets[count, rank]) << (4 * (piece == "w"))
                board = [piece if (squares >> at) & 1 else board[at] for at in SQUARES]
            example = Position("".join(board), "black")
        results = wins, _positions(material) - wins - losses, losses
        yield Count(material, results, (win, loss), example)


def wdl_census(tables: WdlTables, fewest: int) -> list[Count]:
    """Of the materials of at least `fewest` pieces. These tables hold no distances."""
    counts = [
        Count(material, (wins, draws, losses), (None, None), None)
        for pair in tables.files
        for material, (losses, draws, wins) in zip(pair, tables.tallies(pair), strict=True)
        if sum(material) >= fewest
    ]
    return sorted(counts, key=lambda count: _listed(count.material))


def _listed(material: Material) -> tuple[int, ...]:
    return sum(material), material.men + material.kings, material.men, material.their_men


def _positions(material: Material) -> int:
    """Men on their own back row take no square that the other side's men could use."""
    men, kings, their_men, their_kings = material
    placed = sum(
        comb(4, back) * comb(24, men - back) * comb(MAN_SQUARES - men + back, their_men)
        for back in range(men + 1)
    )
    free = len(SQUARES) - men - their_men
    return placed * comb(free, kings) * comb(free - kings, their_kings)
