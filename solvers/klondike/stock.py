"""Which stock cards can be taken next. Taking one is a single move, however many draws it needs.

All that the state of the stock decides is this *reach*, so the search keeps it instead of a cursor:

    bit  52 .... 48  47 .................... 24  23 .................... 0
         redeals     places reached by redealing  places reached in this pass

With unlimited passes a redeal is free, and every place is counted as in this pass.
"""

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import leading_zeros, popcount, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.state import STOCK_PLACES

LATER_SHIFT = 24
REDEALS_SHIFT = 48
REACHED = (1 << REDEALS_SHIFT) - 1


def _turned_up_table() -> np.ndarray:
    """[draw, cards before a byte of places, byte]: those of its places that end a draw."""
    bits = (np.arange(256)[:, None] >> np.arange(8)) & 1
    counts = np.arange(17)[:, None, None] + bits.cumsum(axis=1)
    ends = counts % np.arange(8).clip(1)[:, None, None, None] == 0
    table: np.ndarray = ((ends * bits) << np.arange(8)).sum(axis=3).astype(np.uint8)
    return table


_TURNED_UP = _turned_up_table()


@kernel(inline=True)
def last_place(places: int) -> int:
    return (1 << (64 - leading_zeros(places))) >> 1


@kernel(inline=True)
def turned_up(draw: int, places: int) -> int:
    """The places that come to the top of the waste as these are drawn."""
    table = _TURNED_UP[draw & 7]
    tops = wide(table[0, places & 255])
    tops |= wide(table[popcount(places & 255), (places >> 8) & 255]) << 8
    tops |= wide(table[popcount(places & 65535), (places >> 16) & 255]) << 16
    return tops | last_place(places)


@kernel
def reach_of(deal: Record, places: int, waste: int, redeals: int) -> int:
    """The reach when the cards at `places` are left, and those also in `waste` have been drawn."""
    now = last_place(places & waste) | turned_up(deal.draw, places & ~waste)
    if not deal.limited:
        return now | turned_up(deal.draw, places)
    if redeals == 0:
        return now
    return now | ((turned_up(deal.draw, places) & ~now) << LATER_SHIFT) | (redeals << REDEALS_SHIFT)


@kernel(inline=True)
def reached_places(reach: int) -> int:
    return (reach | (reach >> LATER_SHIFT)) & STOCK_PLACES


@kernel(inline=True)
def reach_after(deal: Record, places: int, reach: int, taken: int) -> int:
    """The reach once the card at the place `taken` is gone."""
    redeals = (reach >> REDEALS_SHIFT) - ((reach & taken) == 0)
    return reach_of(deal, places ^ taken, taken - 1, redeals)
