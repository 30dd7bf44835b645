"""The exact transposition table: open addressing over whole keys, so no verdict rests on a hash.

A slot is two words: the key plus one bit that marks it used, and the union of the reaches (see
stock.py) met with that key and one number of redeals. Slots of one key share a run of the table.
"""

import numpy as np
from numpy.typing import NDArray

from winnable.solvers.core.bits import prefetch
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.state import STOCK_PLACES
from winnable.solvers.klondike.stock import LATER_SHIFT, REACHED, REDEALS_SHIFT

USED = 1 << 57
SLOT_BYTES = 16
COVERED = -1

GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)


@kernel(inline=True)
def first_word(key: int, slots: int) -> int:
    mixed = (key ^ (key >> 29)) * GOLDEN
    return 2 * ((((mixed >> 33) & 0x7FFFFFFF) * slots) >> 31)


@kernel(inline=True)
def fetch(table: NDArray[np.int64], slots: int, key: int) -> None:
    prefetch(table, first_word(key, slots))


@kernel(inline=True)
def record(table: NDArray[np.int64], slots: int, key: int, reach: int, merge: bool) -> int:
    """Store a state. Return the part of its reach that is new, or COVERED if nothing is.

    Unless `merge`, only the very same reach covers it.
    """
    word, own, known = first_word(key, slots), -1, False
    redeals = reach >> REDEALS_SHIFT
    while table[np.uint64(word)]:
        if table[np.uint64(word)] == (key | USED):
            old = table[np.uint64(word + 1)]
            if merge:
                known = True
                lead = (old >> REDEALS_SHIFT) - redeals
                now, later = old & STOCK_PLACES, (old >> LATER_SHIFT) & STOCK_PLACES
                if lead >= 0:
                    reach &= ~(((now | later) << LATER_SHIFT) | now | (later if lead else 0))
                elif lead == -1:
                    reach &= ~(now << LATER_SHIFT)
                if lead == 0:
                    own = word
            elif old == reach:
                return COVERED
        word = word + 2 if word + 2 < 2 * slots else 0
    if known and not reach & REACHED:
        return COVERED
    if own >= 0:
        table[np.uint64(own + 1)] |= reach
    else:
        table[np.uint64(word)], table[np.uint64(word + 1)] = key | USED, reach
    return reach
