"""Further features, for the solver's network alone: when each open slot's card will be turned.

The cards of a rank are supposed to go to its open slots in turn, the first to the soonest. A slot
is *late* for another if its card then comes after the other's.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from winnable.solvers.core.arrays import Words
from winnable.solvers.core.bits import leading_zeros, popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.features import (
    ARRIVALS,
    EARLIER,
    FEATURES,
    LATE,
    LENGTH,
    LEVEL,
    LEVELS,
    LONG_LEVELS,
    PILE_NUMBERS,
    PILES,
    RIVALS,
    SHUT_COUNT,
    TURN_KIND,
    WAIT_SET,
    WAIT_SETS,
    WAITS,
    in_order,
)
from winnable.solvers.hopscotch.plans import (
    ALL_SLOTS,
    CHAIN,
    OPEN,
    PILE,
    RANK_SLOTS,
    RESERVES,
    SAME_RANK,
    SLOT_RANK,
    SLOTS,
    SPARE,
)

(
    _BY_LATE_WAITS,  # a slot's waits, counting only late slots, and its late slots
    _BY_ARRIVAL,  # when its card comes, its late slots, and the reserves then shutting it out
    _BY_SPAN,  # when the first and last cards of its rank come, and the kind of its turn
    _BY_HOLD,  # for the two roomiest reserves: whether it is shut out, or would delay the top card
    TIMED_FEATURES,
) = accumulate(
    (
        WAIT_SETS * LEVELS,
        LONG_LEVELS * LEVELS * 5,
        LONG_LEVELS * LONG_LEVELS * 4,
        (LEVELS + 1) ** 2 * LEVELS,
    ),
    initial=FEATURES,
)
_TIME_LEVEL = np.searchsorted([0, 1, 3, 6, 10, 15, 21, 28, 36], np.arange(64))


def timetable_of(ranks: Sequence[int]) -> Words:
    """For each rank, the turns that bring it, a bit for each. The last card is bit 47."""
    timetable = np.zeros(len(RANK_SLOTS), np.int64)
    np.add.at(timetable, np.asarray(ranks, np.int64), 1 << np.arange(SLOTS - len(ranks), SLOTS))
    return timetable


@kernel
def describe_timing(plan: Words, timetable: Words, scratch: Words) -> None:
    """Add rows to the foundations' groups, which `describe` has just written."""
    open_slots = plan[OPEN] & ALL_SLOTS
    now = SLOTS - popcount(open_slots | plan[SPARE])
    earlier, arrivals, late = scratch[EARLIER], scratch[ARRIVALS], scratch[LATE]

    # 1. Each open slot's arrival, and for each turn the slots that arrive after it.
    for turn in range(SLOTS + 1):
        late[turn] = 0
    rest = open_slots
    while rest:
        slot = trailing_zeros(rest)
        rest &= rest - 1
        turns = timetable[SLOT_RANK[slot] & 15] >> now
        rivals = popcount(SAME_RANK[slot] & open_slots)
        place = (rivals * (rivals - 1)) >> 1
        for index in range(3):
            ahead = earlier[RIVALS[slot, index]] < earlier[slot]
            turns &= turns - ahead
            place += ahead
        arrivals[slot] = (trailing_zeros(turns) << 2) | TURN_KIND[place]
        late[trailing_zeros(turns)] = 1 << slot
    after = 0
    for turn in range(SLOTS, -1, -1):
        late[turn], after = after, after | late[turn]

    # 2. What each reserve's cards wait for, by how many of them must leave first.
    for pile in range(4):
        cards = rest = plan[PILE + pile]
        scratch[WAITS + pile, 0] = 0 if pile < plan[RESERVES] else ALL_SLOTS
        scratch[WAITS + pile, 1] = 0
        while rest:
            needs = plan[trailing_zeros(rest)]
            rest &= rest - 1
            scratch[WAITS + pile, popcount(needs & cards)] = needs

    # 3. The rows.
    piles, laid = in_order(PILE_NUMBERS, 0, scratch[PILES]), in_order(plan, PILE, scratch[PILES])
    reserves = plan[RESERVES]
    rest = open_slots
    while rest:
        slot = trailing_zeros(rest)
        rest &= rest - 1
        arrival, kind = arrivals[slot] >> 2, arrivals[slot] & 3
        after, waits, holds = late[arrival & 63], 0, 0
        for index in range(4):
            pile = piles[index] & 3
            needs = scratch[WAITS + pile, popcount(plan[slot] & laid[index])]
            wait = LEVEL[popcount(needs & after)] if pile < reserves else LEVELS - 1
            waits = waits * 8 + (wait & 7)
            if index < 2:
                top = scratch[WAITS + pile, 1] & after
                delay = LEVEL[popcount(plan[slot] & after & ~top)] if top else 0
                holds = holds * (LEVELS + 1) + (LEVELS if wait else delay)
        own = LEVEL[popcount(plan[slot] & after)]
        turns = timetable[SLOT_RANK[slot] & 15] >> now
        first, last = _TIME_LEVEL[trailing_zeros(turns)], _TIME_LEVEL[63 - leading_zeros(turns)]
        rows = scratch[slot // CHAIN]
        length = rows[LENGTH] & 127
        rows[length] = _BY_LATE_WAITS + WAIT_SET[waits] * LEVELS + own
        rows[length + 1] = (
            _BY_ARRIVAL + (_TIME_LEVEL[arrival & 63] * LEVELS + own) * 5 + SHUT_COUNT[waits]
        )
        rows[length + 2] = _BY_SPAN + (first * LONG_LEVELS + last) * 4 + kind
        rows[length + 3] = _BY_HOLD + holds * LEVELS + own
        rows[LENGTH] = length + 4
