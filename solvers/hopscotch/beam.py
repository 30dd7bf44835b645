"""A search over plans, a card at a time, that keeps the most promising at each step.

If it never has to drop a plan for want of room, it is a complete search. It rests on two facts:

- Every line of play has a plan that scores as much. Promise each card that the line plays to the
  slot that it fills, and the others to the slots left over. The plan's foundation moves come no
  later than the line's, and a card that has left blocks nothing.
- A stranded slot is never filled, so a plan that strands more than the target allows is dropped.
  So is one that is bound to strand a slot, when the target is a win.
"""

import math
from typing import NamedTuple

import numpy as np

from winnable.solvers.core.arrays import Floats, Words
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.budget import Meter
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.foresight import is_doomed
from winnable.solvers.hopscotch.network import Network, log_odds
from winnable.solvers.hopscotch.plans import (
    LOST,
    NEVER,
    OPEN,
    PILE,
    PLAN_WORDS,
    RANK_SLOTS,
    SLOTS,
    SPARE,
    copy_plan,
    give_up,
    scramble,
    settle,
    stack,
    useful_piles,
)
from winnable.solvers.hopscotch.task import TURNED, Task

STRAND_COST = 1.5  # of each stranded slot, against the log of the chance of stranding no more
SLICE = 1 << 15  # plans expanded or rated between looks at the clock

# A step is its parent's number, then the slot (6 bits) and the reserve (2 bits).
MOST_STEPS = 16  # from one plan
# For each unit of width: two plans, a step kept for each card, and the steps with their order.
BYTES_A_PLAN = 16 * PLAN_WORDS + 4 * SLOTS + 32 * MOST_STEPS
MOST_WIDTH = 1 << 24
MOST_RESULTS = 1024


class Sweep(NamedTuple):
    """The plans that reached the last card, those that strand the fewest slots first."""

    slots: Words  # a row for each plan, a column for each card
    piles: Words  # the same for their reserves
    complete: bool  # whether no plan was dropped on the way


def sweep(task: Task, network: Network, width: int, losses: int, meter: Meter) -> Sweep:
    """Look for plans that strand at most `losses` slots, keeping `width` of them at a time."""
    plans, spare = np.empty((2, width, PLAN_WORDS), np.int64)
    steps = np.empty(MOST_STEPS * width, np.int64)
    plans[0], count, complete = task.bare, 1, True
    history, ranks = [], np.array(task.ranks, np.int64)
    foresees = not losses and len(task.cards) == SLOTS - sum(task.view.heights)
    for card, (rank, pile) in enumerate(zip(task.ranks, task.piles, strict=True), 1):
        coming = ranks[card:] if foresees and card >= task.laid else ranks[:0]
        listed = 0
        for first in range(0, count, SLICE):
            parents = plans[: min(first + SLICE, count)]
            found = _expand(parents, first, rank, pile, losses, coming, spare[0], steps[listed:])
            allowed = meter.next_slice(found)
            listed, meter.nodes = listed + found, meter.nodes + allowed
            if allowed < found:
                return _nothing(task, complete=False)
        tried, costs = steps[:listed], np.zeros(listed, np.float32)
        if listed > width or card == len(task.ranks):
            for first in range(0, listed, SLICE):
                part = slice(first, first + SLICE)
                _rate(network, plans, tried[part], spare[0], costs[part])
                if listed > SLICE and not meter.next_slice(1):
                    return _nothing(task, complete=False)
        tried = tried[costs.argsort(kind="stable")]
        count, dropped = _keep(plans, tried, card >= task.laid, spare)
        plans, spare, complete = spare, plans, complete and not dropped
        if not count:
            return _nothing(task, complete)
        history.append(tried[:count].astype(np.uint32))
    rows = np.bitwise_count(plans[:count, LOST]).argsort(kind="stable")[:MOST_RESULTS]
    paths = np.empty((len(rows), len(history)), np.int64)
    for card in reversed(range(len(history))):
        paths[:, card] = history[card][rows]
        rows = paths[:, card] >> 8
    return Sweep((paths >> 2) & 63, paths & 3, complete)


def _nothing(task: Task, complete: bool) -> Sweep:
    slots, piles = np.empty((2, 0, len(task.cards)), np.int64)
    return Sweep(slots, piles, complete)


@kernel(inline=True)
def _take(child: Words, plans: Words, step: int) -> None:
    copy_plan(child, plans[step >> 8])
    stack(child, (step >> 2) & 63, step & 3)
    give_up(child)


@kernel
def _expand(
    plans: Words,
    first: int,
    rank: int,
    pile: int,
    losses: int,
    coming: Words,
    child: Words,
    steps: Words,
) -> int:
    """List the steps from `plans[first:]` that strand few enough slots, and give their number."""
    count = 0
    for parent in range(first, len(plans)):
        plan = plans[parent]
        spare = RANK_SLOTS[rank] & plan[SPARE]
        slots = (RANK_SLOTS[rank] & plan[OPEN]) | (spare & -spare)  # stranded slots are all alike
        while slots:
            slot = trailing_zeros(slots)
            slots &= slots - 1
            piles = useful_piles(plan, slot, losses > 0) if pile == TURNED else 1 << pile
            while piles:
                target = trailing_zeros(piles)
                piles &= piles - 1
                steps[count] = (parent << 8) | (slot << 2) | target
                if plan[slot] & (plan[PILE + target] | NEVER):
                    _take(child, plans, steps[count])
                    if popcount(child[LOST]) > losses:
                        continue
                elif len(coming):
                    _take(child, plans, steps[count])
                    if is_doomed(child, coming):
                        continue
                count += 1
    return count


@kernel
def _rate(network: Network, plans: Words, steps: Words, child: Words, costs: Floats) -> None:
    for index in range(len(steps)):
        _take(child, plans, steps[index])
        settle(child)
        surprise = math.log1p(math.exp(-log_odds(network, child)))
        costs[index] = STRAND_COST * popcount(child[LOST]) + surprise


@kernel(inline=True)
def _normalise(plan: Words) -> int:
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
def _same(one: Words, other: Words, any_order: bool) -> bool:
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


@kernel(allocates=True)
def _keep(plans: Words, steps: Words, settles: bool, kept: Words) -> tuple[int, bool]:
    """Fill `kept` with the first distinct plans that `steps` reach, and put those steps first.

    Gives their number, and whether any step was left untried. The transposition table holds the
    plans' numbers, and whole plans are compared, so no verdict rests on a hash.
    """
    size = 2
    while size < 2 * min(len(steps), len(kept)):
        size *= 2
    table, count = np.full(size, -1, np.int32), 0
    for index in range(len(steps)):
        if count == len(kept):
            return count, True
        child = kept[count]
        _take(child, plans, steps[index])
        if settles:
            settle(child)
        entry = _normalise(child) & (size - 1)
        while table[entry] >= 0 and not _same(child, kept[table[entry]], settles):
            entry = (entry + 1) & (size - 1)
        if table[entry] < 0:
            table[entry], steps[count] = count, steps[index]
            count += 1
    return count, False
