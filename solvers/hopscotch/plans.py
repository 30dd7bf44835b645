"""A plan: a table on which every card turned so far is promised to one foundation slot.

Slot 12 * f + i is the (i + 1)th card played to foundation f. With slots promised, a foundation
move can do no harm, so it is made as soon as it can be. All that is left of the table is the
order "must leave before": a slot follows the one before it in its foundation, and a reserve's
card follows those on top of it. A card leaves once every slot that it follows has been turned,
and a cycle in the order strands its cards for good.

A plan is a row of 64-bit words, most of them sets of slots:

    0..47   for each slot, itself and every slot that must leave before it; NEVER if stranded
    48..51  the slots lying in each reserve
    52      the slots that no card is promised to yet, and always NEVER
    53      the number of reserves
    54, 55  the slots given up as stranded, and those of them that no card is promised to yet
"""

import numpy as np

from winnable.rules.hopscotch import SEQUENCES
from winnable.solvers.core.arrays import Words
from winnable.solvers.core.kernel import kernel

CHAIN = 12  # the slots of one foundation
SLOTS = 48
PILE, OPEN, RESERVES, LOST, SPARE = 48, 52, 53, 54, 55
PLAN_WORDS = 56  # a whole number of cache lines

NEVER = 1 << SLOTS
ALL_SLOTS = NEVER - 1
CHAIN_SLOTS = (1 << CHAIN) - 1

SLOT_RANK = np.array([rank for ranks in SEQUENCES for rank in ranks[1:]])
RANK_SLOTS = np.array(
    [sum(1 << slot for slot in range(SLOTS) if SLOT_RANK[slot] == rank) for rank in range(14)]
)
SAME_RANK = RANK_SLOTS[SLOT_RANK]  # for each slot, those of its rank
# The rank that a foundation needs, by the cards played to it; 0 once it is complete.
NEEDS = np.array([(*ranks[1:], 0) for ranks in SEQUENCES])

_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)


def empty_plan(heights: tuple[int, ...], reserves: int) -> Words:
    """The plan with this many cards played to each foundation, and nothing in the reserves."""
    plan = np.zeros(PLAN_WORDS, np.int64)
    plan[OPEN], plan[RESERVES] = NEVER, reserves
    for foundation, height in enumerate(heights):
        earlier = 0
        for slot in range(CHAIN * foundation + height, CHAIN * (foundation + 1)):
            earlier |= 1 << slot
            plan[slot] = earlier
        plan[OPEN] |= earlier
    return plan


@kernel(inline=True)
def scramble(word: int) -> int:
    """A hash, best in its high bits."""
    return (word ^ (word >> 29)) * _GOLDEN


@kernel(inline=True)
def copy_plan(target: Words, source: Words) -> None:
    for word in range(PLAN_WORDS):
        target[word] = source[word]


@kernel(inline=True)
def stack(plan: Words, slot: int, pile: int) -> None:
    """Lay the card for `slot` on a reserve, and make no foundation move."""
    covered, earlier = plan[PILE + pile], plan[slot]
    if earlier & covered:
        earlier |= NEVER
    for other in range(SLOTS):
        plan[other] |= earlier if plan[other] & covered else 0
    plan[PILE + pile] |= 1 << slot
    plan[OPEN] &= ~(1 << slot)
    plan[SPARE] &= ~(1 << slot)


@kernel(inline=True)
def slots_after(plan: Words, slots: int) -> int:
    """The slots that cannot be filled before one of `slots` is, these included."""
    later = 0
    for slot in range(SLOTS):
        later |= (1 if plan[slot] & slots else 0) << slot
    return later


@kernel(inline=True)
def settle(plan: Words) -> None:
    """Make every foundation move."""
    waiting = slots_after(plan, plan[OPEN])
    for pile in range(4):
        plan[PILE + pile] &= waiting


@kernel(inline=True)
def give_up(plan: Words) -> None:
    """Take the stranded slots out of play. A reserve of stranded cards is as good as empty."""
    lost = slots_after(plan, NEVER)
    plan[LOST] = lost
    plan[SPARE] |= plan[OPEN] & lost
    for word in range(PILE, OPEN + 1):
        plan[word] &= ~lost


@kernel
def place(child: Words, plan: Words, slot: int, pile: int) -> None:
    """Make `child` the plan after turning the card for `slot`, laid on `pile` if it must wait."""
    copy_plan(child, plan)
    stack(child, slot, pile)
    settle(child)


@kernel(inline=True)
def is_next(plan: Words, slot: int) -> bool:
    """Whether the card for an open slot would go straight to its foundation."""
    return bool((plan[slot] & plan[OPEN]) == (1 << slot))


@kernel(inline=True)
def useful_piles(plan: Words, slot: int, may_strand: bool) -> int:
    """The reserves to try for `slot`, a bit for each. Of several that come to the same, one."""
    if is_next(plan, slot):
        return 1
    piles, empty = 0, 0
    for pile in range(plan[RESERVES]):
        if not plan[PILE + pile]:
            empty |= 1 << pile
        elif may_strand or not plan[slot] & plan[PILE + pile]:
            piles |= 1 << pile
    return piles | (empty & -empty)


@kernel(inline=True)
def normalise(plan: Words) -> int:
    """Forget the slots that are out of play, so that like plans have like words. Gives a hash."""
    live = (plan[OPEN] & ~NEVER) | plan[PILE] | plan[PILE + 1] | plan[PILE + 2] | plan[PILE + 3]
    mixed = plan[OPEN]
    for slot in range(SLOTS):
        plan[slot] = plan[slot] & live if (live >> slot) & 1 else plan[slot] & NEVER
        mixed += plan[slot] * (2 * slot + 3)
    for pile in range(4):
        mixed += plan[PILE + pile] * ((plan[PILE + pile] >> 17) | 1)
    return scramble(mixed) >> 32


@kernel(inline=True)
def are_same(one: Words, other: Words, any_order: bool) -> bool:
    """Whether two plans are equal, perhaps but for the order of their reserves."""
    differences = one[OPEN] ^ other[OPEN]
    for slot in range(SLOTS):
        differences |= one[slot] ^ other[slot]
    for pile in range(PILE, OPEN):
        found = one[pile] == other[pile]
        if any_order:
            for rival in range(PILE, OPEN):
                found |= one[pile] == other[rival]
        differences |= not found
    return not differences
