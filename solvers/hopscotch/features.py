"""What the network is told about a plan: rows of its first layer, in five groups.

There is a group for each foundation, all sharing the same rows, and one for the table as a whole.
Reserves are numbered from the one that shuts out the fewest slots, so their order is immaterial.

A reserve *shuts out* a slot when it holds a card that must leave first. Its *wait* for that slot
is the number of cards still to be turned before it stops doing so. A reserve *needs* a slot when
its top card cannot leave before that slot is filled. Only open slots are described.
"""

from itertools import accumulate, combinations_with_replacement, product

import numpy as np

from winnable.solvers.core.arrays import Words
from winnable.solvers.core.bits import leading_zeros, popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.plans import (
    ALL_SLOTS,
    CHAIN,
    CHAIN_SLOTS,
    OPEN,
    PILE,
    RESERVES,
    SAME_RANK,
    SLOT_RANK,
    SLOTS,
    slots_after,
)

WIDTH = 64  # of a row of weights
GROUPS = 5
TABLE_GROUP = 4

# The scratch array has a line for each group, whose last word is the group's length, and then:
WAITS = GROUPS  # four lines: a reserve's wait, by how many of its cards must leave first
EARLIER = WAITS + 4  # for each slot, the open slots before it, then its number to break ties
PILES = EARLIER + 1  # the reserves in order, then the slots they shut out, then those they need
ARRIVALS, LATE = PILES + 1, PILES + 2  # for timing.py
SHUT, NEEDED, KEY = 4, 8, 12  # where each four words of the PILES line start; KEY sorts them
SCRATCH_SHAPE = (LATE + 1, 112)
LENGTH = 111

# Counts are coarsened into levels. Masks such as `& 63` show the compiler that an index is not
# negative, which saves a test at each use.
LEVELS = 7
LEVEL = np.searchsorted([0, 1, 2, 3, 5, 8], np.arange(64))
LONG_LEVELS = 10
_LONG_LEVEL = np.searchsorted([0, 1, 2, 3, 4, 6, 8, 11, 15], np.arange(64))

# Four waits, three bits each, as a multiset; and how many of the four are not zero.
_MULTISETS: list[tuple[int, ...]] = list(combinations_with_replacement(range(LEVELS), 4))
WAIT_SET = np.zeros(8**4, np.uint8)
SHUT_COUNT = np.zeros(8**4, np.uint8)
for _waits in product(range(LEVELS), repeat=4):
    _code = sum(wait << (3 * pile) for pile, wait in enumerate(_waits))
    SHUT_COUNT[_code] = 4 - _waits.count(0)
    WAIT_SET[_code] = _MULTISETS.index(tuple(sorted(_waits)))
WAIT_SETS = len(_MULTISETS)

# A slot's turn among the open slots of its rank, soonest first: 1 of 1, 1 of 2, 2 of 2, 1 of 3...
_TURNS = 10
TURN_KIND = np.array([0, 1, 3, 1, 2, 3, 1, 2, 2, 3])  # alone, first, between, last
RIVALS = np.array(  # the other slots of the same rank; a slot stands in for a missing one
    [
        [*(o for o in range(SLOTS) if o != slot and SLOT_RANK[o] == SLOT_RANK[slot]), slot][:3]
        for slot in range(SLOTS)
    ],
    np.uint8,
)
PILE_NUMBERS = np.arange(4)

# The features' rows follow those of the later layers.
(
    _BY_STANDING,  # a slot's place in its foundation; whether each reserve needs or shuts it out
    _BY_WAITS,  # its waits, and the kind of its turn
    _BY_TURN,  # its turn, how many reserves shut it out, and the open slots before it
    _BY_SLOT,  # which slot it is, and how many reserves shut it out
    _BY_ROOM,  # for a foundation and a reserve: the slots open, and those not shut out
    _BY_RELIEF,  # the same pair: the waits of the first slot shut out and of the last
    _BY_NEED,  # for a reserve: how many open slots it needs
    _BY_SHUT,  # how many it shuts out
    _BY_STOCK,  # the cards left to turn
    _BY_RESERVES,
    FEATURES,
) = accumulate(
    (
        LEVELS * 81,
        WAIT_SETS * 4,
        _TURNS * 5 * LONG_LEVELS,
        SLOTS * 5,
        4 * 13 * 13,
        4 * LEVELS * LEVELS,
        4 * (SLOTS + 1),
        4 * (SLOTS + 1),
        SLOTS + 1,
        5,
    ),
    initial=WIDTH + 2,
)


@kernel(inline=True)
def _survey_reserves(plan: Words, scratch: Words) -> None:
    """Fill the scratch lines about reserves. A reserve that the rules omit shuts out every slot."""
    open_slots = plan[OPEN] & ALL_SLOTS
    order = scratch[PILES]
    for pile in range(4):
        cards = plan[PILE + pile]
        shut, needed = slots_after(plan, cards) & open_slots, open_slots
        scratch[WAITS + pile, 0] = 0
        if pile >= plan[RESERVES]:
            shut, needed = open_slots, 0
            scratch[WAITS + pile, 0] = LEVELS - 1
        rest = cards
        while rest:
            earlier = plan[trailing_zeros(rest)]
            rest &= rest - 1
            needed &= earlier
            wait = LEVEL[popcount(earlier & open_slots)]
            scratch[WAITS + pile, popcount(earlier & cards)] = wait
        order[SHUT + pile], order[NEEDED + pile] = shut, needed
        order[KEY + pile] = (popcount(shut) * 64 + 63 - popcount(needed)) * 4 + pile
    for pile in range(4):
        place = 0
        for other in range(4):
            place += order[KEY + other] < order[KEY + pile]
        order[place] = pile


@kernel(inline=True)
def in_order(words: Words, first: int, order: Words) -> tuple[int, int, int, int]:
    """Four words from `first`, one for each reserve, in the reserves' order and in registers."""
    a, b, c, d = order[0] & 3, order[1] & 3, order[2] & 3, order[3] & 3
    return words[first + a], words[first + b], words[first + c], words[first + d]


@kernel(inline=True)
def _describe_foundation(plan: Words, scratch: Words, foundation: int) -> None:
    order, earlier, rows = scratch[PILES], scratch[EARLIER], scratch[foundation]
    slots = plan[OPEN] & (CHAIN_SLOTS << (CHAIN * foundation))
    piles, cards = in_order(PILE_NUMBERS, 0, order), in_order(plan, PILE, order)
    shuts, needs = in_order(order, SHUT, order), in_order(order, NEEDED, order)
    length, place, rest = 0, 0, slots
    while rest:
        slot = trailing_zeros(rest)
        rest &= rest - 1
        waits, standing = 0, 0
        for index in range(4):
            wait = scratch[WAITS + (piles[index] & 3), popcount(plan[slot] & cards[index])]
            waits = waits * 8 + (wait & 7)
            standing = standing * 3 + 1 + ((shuts[index] >> slot) & 1)
            standing -= (needs[index] >> slot) & 1
        rivals = popcount(SAME_RANK[slot] & plan[OPEN])
        turn = (rivals * (rivals - 1)) >> 1
        for index in range(3):
            turn += earlier[RIVALS[slot, index]] < earlier[slot]
        shut = SHUT_COUNT[waits]
        rows[length] = _BY_STANDING + LEVEL[place] * 81 + standing
        rows[length + 1] = _BY_WAITS + WAIT_SET[waits] * 4 + TURN_KIND[turn]
        before = _LONG_LEVEL[((earlier[slot] >> 6) - 1) & 63]
        rows[length + 2] = _BY_TURN + (turn * 5 + shut) * LONG_LEVELS + before
        rows[length + 3] = _BY_SLOT + slot * 5 + shut
        length += 4
        place += 1
    if slots:
        last = plan[63 - leading_zeros(slots)]
        for index in range(4):
            pile = order[index]
            shut_out = shuts[index] & slots
            first = plan[trailing_zeros(shut_out)] if shut_out else 0
            soonest = scratch[WAITS + pile, popcount(first & cards[index])]
            latest = scratch[WAITS + pile, popcount(last & cards[index])]
            rows[length] = _BY_ROOM + (index * 13 + place) * 13 + popcount(shut_out)
            rows[length + 1] = _BY_RELIEF + (index * LEVELS + soonest) * LEVELS + latest
            length += 2
    rows[LENGTH] = length


@kernel
def describe(plan: Words, scratch: Words) -> None:
    """Write the five groups of rows into the first lines of `scratch`."""
    open_slots = plan[OPEN] & ALL_SLOTS
    _survey_reserves(plan, scratch)
    for slot in range(SLOTS):
        count = popcount(plan[slot] & open_slots) if (open_slots >> slot) & 1 else 63
        scratch[EARLIER, slot] = (count << 6) | slot
    for foundation in range(4):
        _describe_foundation(plan, scratch, foundation)
    order, rows = scratch[PILES], scratch[TABLE_GROUP]
    for index in range(4):
        pile = order[index]
        rows[2 * index] = _BY_NEED + index * (SLOTS + 1) + popcount(order[NEEDED + pile])
        rows[2 * index + 1] = _BY_SHUT + index * (SLOTS + 1) + popcount(order[SHUT + pile])
    rows[8] = _BY_STOCK + popcount(open_slots)
    rows[9] = _BY_RESERVES + plan[RESERVES]
    rows[LENGTH] = 10
