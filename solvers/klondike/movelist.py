"""The memory in which the exact search lists a state's moves, and plans a win."""

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.state import STOCK_SHIFT, leave_step, stock_places
from winnable.solvers.klondike.stock import reach_after

ARRANGEMENTS = 14**4  # of the four foundations
# In each: 20 stock cards with two places and 4 kings with seven; 4 cards home; 28 turned up.
MOST_MOVES = ARRANGEMENTS * 100

KEY, REACH, CARD = range(3)  # the columns of `found`; the card is the last that left, or 0

MOVES = np.dtype(
    [
        ("stamp", np.int64),
        ("seen", np.int64, 1 << 16),  # by foundation heights: the stamp of their last visit
        ("shifted", np.int64, (ARRANGEMENTS, 5)),  # see moves.py
        ("needs", np.int64, 64),  # see builds.py
        ("found", np.int64, (MOST_MOVES, 3)),
        ("is_passing", np.int8, MOST_MOVES),  # this and the rest are for plan.py
        ("trail", np.int64, (2 * 52 + 2, 3)),  # a win's moves, each with its key before settling
        ("order", np.int64, 53),
        ("plan", np.uint8, MOST_MOVES),
    ]
)


@kernel(inline=True)
def add_move(deal: Record, moves: Record, count: int, key: int, reach: int, card: int) -> None:
    """Note the move of `card`, given a key that already has the foundations after it."""
    step = leave_step(deal, card)
    if step >> STOCK_SHIFT:
        reach = reach_after(deal, stock_places(key), reach, step >> STOCK_SHIFT)
    moves.found[count, KEY] = key - step
    moves.found[count, REACH] = reach
    moves.found[count, CARD] = card
