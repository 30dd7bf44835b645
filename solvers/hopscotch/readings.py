"""Kernels of the fair player, which keeps many readings of one table.

A *reading* promises a slot to each card in the reserves, and so makes a plan. It is a row of
slots, a column for each card; `piles` gives each column's reserve, lower cards first. `bare` is
the plan of the same table with its reserves empty.
"""

import numpy as np

from winnable.solvers.core.arrays import Doubles, Words
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.network import Network, chance, log_odds
from winnable.solvers.hopscotch.plans import (
    ALL_SLOTS,
    NEVER,
    OPEN,
    PILE,
    PLAN_WORDS,
    RANK_SLOTS,
    RESERVES,
    SLOT_RANK,
    SLOTS,
    copy_plan,
    is_next,
    place,
    settle,
    stack,
    useful_piles,
)

FOUNDATION = 4  # as a target, after the four reserves
# The columns of a placement.
READING, SLOT, TARGET, CLEARED = range(4)


@kernel
def _lay_out(plan: Words, bare: Words, piles: Words, reading: Words) -> bool:
    """Make `plan` the reading's, with no foundation move made. False if it strands a card."""
    copy_plan(plan, bare)
    for card in range(len(reading)):
        stack(plan, reading[card], piles[card])
        if plan[reading[card]] & NEVER:
            return False
    return True


@kernel(inline=True)
def _exchange(reading: Words, one: int, other: int) -> None:
    for card in range(len(reading)):
        slot = reading[card]
        reading[card] = other if slot == one else one if slot == other else slot


@kernel(allocates=True)
def rate(network: Network, bare: Words, piles: Words, readings: Words) -> Doubles:
    """Each reading's log-odds of a win; minus infinity if it strands a card."""
    plan, odds = np.empty(PLAN_WORDS, np.int64), np.empty(len(readings))
    for index in range(len(readings)):
        odds[index] = -np.inf
        if _lay_out(plan, bare, piles, readings[index]):
            settle(plan)
            odds[index] = log_odds(network, plan)
    return odds


@kernel(allocates=True)
def extended(bare: Words, readings: Words, rank: int) -> Words:
    """Each reading with each slot that is free for one more card, of this rank."""
    cards = readings.shape[1]
    longer, count = np.empty((4 * len(readings), cards + 1), np.int64), 0
    for index in range(len(readings)):
        slots = RANK_SLOTS[rank] & bare[OPEN]
        for card in range(cards):
            slots &= ~(1 << readings[index, card])
        while slots:
            for card in range(cards):
                longer[count, card] = readings[index, card]
            longer[count, cards] = trailing_zeros(slots)
            slots &= slots - 1
            count += 1
    return longer[:count]


@kernel(allocates=True)
def neighbours(bare: Words, readings: Words) -> Words:
    """Every reading that differs from one of these by exchanging two slots of a rank."""
    cards = readings.shape[1]
    near, count = np.empty((3 * cards * len(readings), cards), np.int64), 0
    for index in range(len(readings)):
        rest = bare[OPEN]
        for slot in readings[index]:
            rest &= ~(1 << slot)
            rivals = RANK_SLOTS[SLOT_RANK[slot]] & rest
            while rivals:
                for card in range(cards):
                    near[count, card] = readings[index, card]
                _exchange(near[count], slot, trailing_zeros(rivals))
                rivals &= rivals - 1
                count += 1
    return near[:count]


@kernel
def conform(readings: Words, guide: Words, cleared: int) -> None:
    """Make each reading agree with `guide` about the cards that went to the `cleared` slots."""
    for card in range(len(guide)):
        if (cleared >> guide[card]) & 1:
            for index in range(len(readings)):
                _exchange(readings[index], readings[index, card], guide[card])


@kernel(allocates=True)
def placements(
    network: Network, bare: Words, piles: Words, readings: Words, rank: int, hold_back: bool
) -> tuple[Words, Doubles]:
    """Every way to place a card of this rank that strands nothing, and its log-odds.

    CLEARED is the slots that the move fills: only those that must be filled for it to be made,
    since a card that stays on a reserve can still be read another way. For the same reason,
    `hold_back` also tries the reserves for a card that could go to its foundation.
    """
    plan, settled = np.empty(PLAN_WORDS, np.int64), np.empty(PLAN_WORDS, np.int64)
    child = np.empty(PLAN_WORDS, np.int64)
    most = 4 * (FOUNDATION + 1) * len(readings)  # a rank has four slots
    found, odds = np.empty((most, CLEARED + 1), np.int64), np.empty(most)
    count = 0
    for index in range(len(readings)):
        _lay_out(plan, bare, piles, readings[index])
        copy_plan(settled, plan)
        settle(settled)
        slots = RANK_SLOTS[rank] & plan[OPEN]
        while slots:
            slot = trailing_zeros(slots)
            slots &= slots - 1
            for target in range(FOUNDATION + 1):
                if target == FOUNDATION:
                    if not is_next(plan, slot):
                        continue
                    cleared = plan[slot]
                elif (
                    target >= plan[RESERVES]
                    or plan[slot] & settled[PILE + target]
                    or (is_next(plan, slot) and not hold_back)
                ):
                    continue
                else:
                    cleared, free = 0, plan[PILE + target] & ~settled[PILE + target]
                    while free:
                        cleared |= plan[trailing_zeros(free)]
                        free &= free - 1
                place(child, settled, slot, target & 3)
                found[count, READING], found[count, SLOT] = index, slot
                found[count, TARGET], found[count, CLEARED] = target, cleared
                odds[count] = log_odds(network, child)
                count += 1
    return found[:count], odds[:count]


@kernel(allocates=True)
def look_ahead(
    network: Network, bare: Words, piles: Words, readings: Words, margin: float
) -> tuple[float, int]:
    """The chance of a win if the next card is met with the reading that suits it best.

    A placement that earlier readings rate `margin` below the best for its rank is not tried again.
    Also gives the number of plans rated.
    """
    plan, child = np.empty(PLAN_WORDS, np.int64), np.empty(PLAN_WORDS, np.int64)
    best, nodes = np.full(len(RANK_SLOTS), -np.inf), 0
    known = np.full((SLOTS, FOUNDATION + 1), -np.inf)
    for index in range(len(readings)):
        _lay_out(plan, bare, piles, readings[index])
        settle(plan)
        slots = plan[OPEN] & ALL_SLOTS
        if not slots:
            return 1.0, nodes
        while slots:
            slot = trailing_zeros(slots)
            slots &= slots - 1
            targets = useful_piles(plan, slot, False)
            while targets:
                pile, rank = trailing_zeros(targets), SLOT_RANK[slot]
                targets &= targets - 1
                target = FOUNDATION if is_next(plan, slot) else pile
                if -np.inf < known[slot, target] < best[rank] - margin:
                    continue
                place(child, plan, slot, pile)
                known[slot, target] = max(known[slot, target], log_odds(network, child))
                best[rank] = max(best[rank], known[slot, target])
                nodes += 1
    total = 0.0
    for rank in range(len(best)):
        total += popcount(RANK_SLOTS[rank] & plan[OPEN]) * chance(best[rank])
    return total / popcount(plan[OPEN] & ALL_SLOTS), nodes
