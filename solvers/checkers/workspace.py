"""The memory that a search works in, and the meaning of its scores."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from winnable.rules.checkers import NO_PROGRESS_PLIES
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.moves import MAX_MOVES, ROOM
from winnable.solvers.checkers.network import HIDDEN, ROWS, SUMS, Network
from winnable.solvers.core.arrays import Bytes, Records, Words

# No evaluation comes near PROVED, so a score beyond it is a proof. A win in n plies scores WIN - n,
# which is beyond COUNTED. One from the win, draw and loss tables scores about TABLE_WIN.
WIN = 16000
COUNTED = 14000
TABLE_WIN = 13000
DISTANT_WIN = 12500  # the same, when no capture or man's move that keeps it is in sight
PROVED = 12000
INFINITE = WIN + 1
NO_ESTIMATE = 2 * INFINITE  # of a position that was not evaluated

MAX_DEPTH = 63
MAX_PLY = 120
LINE_PLIES = 40  # how much of a best line is kept
PAST = NO_PROGRESS_PLIES  # room in the trail for the positions before the root

ROUTES = 1024  # pairs of an origin and a destination
_CLAIMS = 1 << 14
_MOVE_STACK = MAX_PLY * 160 + ROOM  # twelve flying kings have at most 156 steps

# One position on the path being searched. `depth` and the window may be a probe's (see search.py).
# `movers` can capture, and a step to `safe` offers no piece.
FRAME = np.dtype(
    [(name, "i8") for name in ("men", "kings", "depth", "alpha", "beta", "first_alpha", "best")]
    + [(name, "i8") for name in ("first", "end", "current", "best_index", "tried", "hint")]
    + [(name, "i8") for name in ("quiet_plies", "probe_of", "probe_margin", "next_depth")]
    + [(name, "i8") for name in ("side", "movers", "safe", "estimate", "claim")]
    + [(name, "i4") for name in ("scouted", "reduced", "ordered", "threatened")]
)

# One move at the root. `bound` is set when `score` only says that the move is not among the best.
ROOT_MOVE = np.dtype(
    [(name, "i8") for name in ("move", "score", "bound", "nodes", "length")]
    + [("line", "i8", LINE_PLIES)]
)

STATE = np.dtype(
    [
        # Settings
        ("rules", "i8"),
        ("table_pieces", "i8"),  # positions with no more pieces are looked up
        ("wdl_pieces", "i8"),  # likewise, in the win, draw and loss tables
        ("threaded", "i8"),  # other threads are searching the same position
        ("lines", "i8"),  # how many root moves get exact scores
        ("wanted", "i8"),  # a root move that gets one in any case, or -1
        ("exact", "i8"),  # search every move to full depth, and evaluate nothing
        ("horizon", "i8"),  # in an exact search, the root player's score where it stops
        # Progress
        ("nodes", "i8"),
        ("pause_at", "i8"),
        ("damaged", "i8"),  # a look-up met a damaged block
        ("age", "i8"),
        ("ply", "i8"),  # where to resume; 0 between root moves
        ("depth", "i8"),  # of the iteration under way
        ("root_moves", "i8"),
        ("root_index", "i8"),
        ("margin", "i8"),  # half the width of the root move's window; 0 for a null window
        ("low", "i8"),  # that window
        ("high", "i8"),
        ("began", "i8"),  # the nodes before that move's search
        ("rising", "i8"),  # that move, while it has beaten its window and has no score; or -1
        # Stacks and statistics
        ("trail", "i8", PAST + MAX_PLY + 1),  # `kings` at each ply, to find repetitions
        ("moves", "i8", _MOVE_STACK),
        ("order", "i4", _MOVE_STACK),
        ("history", "i4", (2, 2 * ROUTES)),  # by side and move: how often it has refuted
        ("line_lengths", "i8", MAX_PLY + 2),
        ("best_lines", "i8", (MAX_PLY + 2, LINE_PLIES)),
    ]
)


class Workspace(NamedTuple):
    state: Records  # one STATE
    frames: Records
    root: Records
    network: Network
    sums: Records  # for each side
    endgames: Bytes
    wdl: Records  # see wdl_blocks.py
    transpositions: Words  # threads share this
    claims: Words  # and this: the positions that they are searching


def new_transpositions(size: int) -> Words:
    """A table of the largest power of two within `size` bytes."""
    return _aligned(1 << (size.bit_length() - 4), np.dtype(np.int64))


def new_workspace(
    rules: int, weights: Network, transpositions: Words, tables: EndgameTables
) -> Workspace:
    state, sums = _aligned(1, STATE), _aligned(2, SUMS)
    state["rules"], state["lines"], state["wanted"] = rules, 1, -1
    state["table_pieces"], state["wdl_pieces"] = tables.pieces, tables.wdl.pieces
    network = _aligned(weights.size, weights.dtype).reshape(ROWS, HIDDEN)
    network[:] = weights
    frames, root = np.zeros(MAX_PLY + 2, FRAME), np.zeros(MAX_MOVES, ROOT_MOVE)
    shared = transpositions, np.zeros(_CLAIMS, np.int64)
    return Workspace(state, frames, root, network, sums, tables.values, tables.wdl.sources, *shared)


def helper_workspace(space: Workspace) -> Workspace:
    """For another thread, which shares the network and all the tables."""
    state = _aligned(1, STATE)
    state[:] = space.state
    own = {"frames": space.frames.copy(), "root": space.root.copy(), "sums": _aligned(2, SUMS)}
    return space._replace(state=state, **own)


def _aligned(count: int, kind: np.dtype[Any]) -> NDArray[Any]:
    """Zeros that start on a cache line."""
    raw = np.zeros(count * kind.itemsize + 64, np.uint8)
    first = -raw.ctypes.data % 64
    return raw[first : first + count * kind.itemsize].view(kind)
