"""Check the win, draw and loss tables against the exact ones, which another method built."""

import numpy as np

from winnable.solvers.checkers.board import BOARD
from winnable.solvers.checkers.endgames.index import DRAW, MATERIALS, placings
from winnable.solvers.checkers.endgames.retrograde import position_at
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.endgames.wdl import WdlTables
from winnable.solvers.checkers.endgames.wdl_blocks import probe
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, LOSS, WON
from winnable.solvers.core.arrays import Bytes, Records, Words
from winnable.solvers.core.kernel import kernel


def compare(exact: EndgameTables, wdl: WdlTables) -> tuple[int, int]:
    """How many positions the exact tables hold, and on how many of them the two differ."""
    counts = [
        _compare(np.array([m, m.shape]), placings(), exact.values[m.span], wdl.sources)
        for m in MATERIALS
        if sum(m) <= exact.pieces
    ]
    return sum(positions for positions, _ in counts), sum(wrong for _, wrong in counts)


@kernel
def _compare(layout: Words, sets: Words, values: Bytes, sources: Records) -> tuple[int, int]:
    positions = wrong = 0
    for number in range(len(values)):
        men, kings = position_at(layout, sets, number)
        pieces = men | kings
        if not (men & kings or pieces & (pieces >> 32) & BOARD):
            value = DRAWN if values[number] == DRAW else LOSS if values[number] & 1 else WON
            positions += 1
            wrong += probe(sources, men, kings) != value
    return positions, wrong
