"""The memory that a search works in, and the meaning of its scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from winnable.rules.checkers import NO_PROGRESS_PLIES
from winnable.solvers.checkers.moves import MAX_MOVES, ROOM
from winnable.solvers.checkers.network import NETWORK, SUMS
from winnable.solvers.core.arrays import Bytes, Records, Words

# A win in n plies scores WIN - n. No evaluation comes near PROVED, so a score beyond it is a proof.
WIN = 16000
PROVED = 15000
INFINITE = WIN + 1

MAX_DEPTH = 63
MAX_PLY = 120
LINE_PLIES = 40  # how much of a best line is kept
PAST = NO_PROGRESS_PLIES  # room in the trail for the positions before the root

_MOVE_STACK = MAX_PLY * 160 + ROOM  # twelve flying kings have at most 156 steps

# One position on the path being searched. `depth` and the window may be a probe's (see search.py).
FRAME = np.dtype(
    [(name, "i8") for name in ("men", "kings", "depth", "alpha", "beta", "first_alpha", "best")]
    + [(name, "i8") for name in ("first", "end", "current", "best_index", "tried", "hint")]
    + [(name, "i8") for name in ("quiet_plies", "probe_of", "probe_margin", "next_depth")]
    + [("scouted", "i4"), ("reduced", "i4")]
)

# One move at the root. `bound` is set when `score` only says that the move is not among the best.
ROOT_MOVE = np.dtype(
    [("move", "i8"), ("score", "i8"), ("bound", "i8"), ("length", "i8"), ("line", "i8", LINE_PLIES)]
)

STATE = np.dtype(
    [
        # Settings
        ("rules", "i8"),
        ("table_pieces", "i8"),  # positions with no more pieces are looked up
        ("lines", "i8"),  # how many root moves get exact scores
        ("wanted", "i8"),  # a root move that gets one in any case, or -1
        ("exact", "i8"),  # search every move to full depth, and evaluate nothing
        ("horizon", "i8"),  # in an exact search, the root player's score where it stops
        # Progress
        ("nodes", "i8"),
        ("pause_at", "i8"),
        ("age", "i8"),
        ("ply", "i8"),  # where to resume; 0 between root moves
        ("depth", "i8"),  # of the iteration under way
        ("root_moves", "i8"),
        ("root_index", "i8"),
        ("margin", "i8"),  # half the width of the root move's window; 0 for a null window
        ("low", "i8"),  # that window
        ("high", "i8"),
        # Stacks and statistics
        ("trail", "i8", PAST + MAX_PLY + 1),  # `kings` at each ply, to find repetitions
        ("moves", "i8", _MOVE_STACK),
        ("order", "i4", _MOVE_STACK),
        ("history", "i4", (2, 2048)),  # by side and move: how often it has refuted
        ("line_lengths", "i8", MAX_PLY + 2),
        ("best_lines", "i8", (MAX_PLY + 2, LINE_PLIES)),
    ]
)


class Workspace(NamedTuple):
    state: Records  # one STATE
    frames: Records
    root: Records
    network: Records  # one NETWORK
    sums: Records  # for even plies and for odd ones
    transpositions: Words
    endgames: Bytes


def new_workspace(
    rules: int, weights: Records, table_bytes: int, endgames: Bytes, pieces: int
) -> Workspace:
    """The transposition table takes the largest power of two within `table_bytes`."""
    state, network, sums = _aligned(1, STATE), _aligned(1, NETWORK), _aligned(2, SUMS)
    state["rules"], state["table_pieces"], state["lines"], state["wanted"] = rules, pieces, 1, -1
    network[:] = weights
    sums["hidden"] = network["biases"]
    table = _aligned(1 << (table_bytes.bit_length() - 4), np.dtype(np.int64))
    frames, root = np.zeros(MAX_PLY + 2, FRAME), np.zeros(MAX_MOVES, ROOT_MOVE)
    return Workspace(state, frames, root, network, sums, table, endgames)


def _aligned(count: int, kind: np.dtype[Any]) -> NDArray[Any]:
    """Zeros that start on a cache line."""
    raw = np.zeros(count * kind.itemsize + 64, np.uint8)
    first = -raw.ctypes.data % 64
    return raw[first : first + count * kind.itemsize].view(kind)
