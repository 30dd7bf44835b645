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
from numpy.typing import NDArray

from winnable.solvers.core.arrays import Floats, Ints, Record, Records, Words
from winnable.solvers.core.bits import popcount, trailing_zeros, wide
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
    are_same,
    copy_plan,
    give_up,
    normalise,
    settle,
    stack,
    useful_piles,
)
from winnable.solvers.hopscotch.task import TURNED, Task

STRAND_COST = 1.5  # of each stranded slot, against the log of the chance of stranding no more
SLICE = 1 << 15  # plans listed or rated between looks at the clock

# A step is its parent's number, then the slot (6 bits) and the reserve (2 bits).
_PARENT_SHIFT, _SLOT_SHIFT, _SLOT_MASK, _PILE_MASK = 8, 2, 63, 3
_INDEX_BITS = 28  # of a step's place in the list, below its cost in a key of the heap
MOST_STEPS = 16  # from one plan
# For each unit of width: two plans, a step kept for each card, and the steps with their order.
BYTES_A_PLAN = 16 * PLAN_WORDS + 4 * SLOTS + 32 * MOST_STEPS
MOST_WIDTH = 1 << 24
MOST_RESULTS = 1024

SWEEP = np.dtype(
    [
        ("width", "i8"),
        ("losses", "i8"),  # the most slots that a plan may strand
        ("laid", "i8"),  # as in the task
        ("foresees", "?"),
        ("complete", "?"),  # whether no plan has been dropped for want of room
        ("card", "i8"),  # the place of the card in hand
        ("count", "i8"),  # the plans kept before that card,
        ("expanded", "i8"),  # how many of them have been expanded,
        ("listed", "i8"),  # the steps from those,
        ("rated", "i8"),  # and how many of the steps have a cost
        ("nodes", "i8"),
    ],
    align=True,
)


class Beam(NamedTuple):
    """A sweep under way. It can be used again, for any width up to the one it was made for."""

    state: Records  # one SWEEP
    network: Network
    ranks: Words  # of the task's cards
    piles: Words
    plans: Words  # the plans before an even card, and before an odd one
    child: Words
    steps: Words
    costs: Floats
    cost_bits: Ints  # the same memory. Positive floats are in the order of their bits
    heap: Words
    table: Ints  # the transposition table, of plans' numbers
    history: NDArray[np.uint32]  # for each card, the step to each plan kept


class Sweep(NamedTuple):
    """The plans that reached the last card, those that strand the fewest slots first."""

    slots: Words  # a row for each plan, a column for each card
    piles: Words  # the same for their reserves
    complete: bool  # whether no plan was dropped on the way


def new_beam(task: Task, network: Network, width: int) -> Beam:
    costs = np.empty(MOST_STEPS * width, np.float32)
    return Beam(
        np.zeros(1, SWEEP),
        network,
        np.array(task.ranks, np.int64),
        np.array(task.piles, np.int64),
        np.empty((2, width, PLAN_WORDS), np.int64),
        np.empty(PLAN_WORDS, np.int64),
        np.empty(len(costs), np.int64),
        costs,
        costs.view(np.int32),
        np.empty(len(costs), np.int64),
        np.empty(4 * width, np.int32),
        np.empty((len(task.cards), width), np.uint32),
    )


def sweep(
    task: Task, network: Network, width: int, losses: int, meter: Meter, foresight: bool = True
) -> Sweep:
    """Look for plans that strand at most `losses` slots, keeping `width` of them at a time."""
    beam, cards = new_beam(task, network, width), len(task.cards)
    foresees = foresight and not losses and cards == SLOTS - sum(task.view.heights)
    begin(beam, task.bare, width, losses, task.laid, foresees)
    state, ended = beam.state[0], False
    while not ended:
        before = int(state["nodes"])
        ended = advance(beam, SLICE)
        listed = int(state["nodes"]) - before
        meter.nodes += (allowed := meter.next_slice(listed))
        if allowed < listed or not (ended or meter.next_slice(1)):
            nothing = np.empty((0, cards), np.int64)
            return Sweep(nothing, nothing, complete=False)
    last = beam.plans[cards % 2, : state["count"]]
    rows = np.bitwise_count(last[:, LOST]).argsort(kind="stable")[:MOST_RESULTS]
    slots, piles = np.empty((2, len(rows), cards), np.int64)
    for index, row in enumerate(rows.tolist()):
        trace(beam.history, row, slots[index], piles[index])
    return Sweep(slots, piles, bool(state["complete"]))


@kernel
def begin(beam: Beam, bare: Words, width: int, losses: int, laid: int, foresees: bool) -> None:
    state = beam.state[0]
    state.width, state.losses, state.laid, state.foresees = width, losses, laid, foresees
    state.card = state.expanded = state.listed = state.rated = state.nodes = 0
    state.count, state.complete = 1, True
    copy_plan(beam.plans[0, 0], bare)


@kernel
def advance(beam: Beam, most: int) -> bool:
    """List or rate about `most` more plans. True once the cards or the plans have run out."""
    state = beam.state[0]
    while state.count and state.card < len(beam.ranks):
        if most <= 0:
            return False
        plans = beam.plans[state.card & 1]
        if state.expanded < state.count:
            listed = _expand(beam, state, plans)
            state.expanded += 1
            state.nodes += listed
            most -= max(listed, 1)
        elif state.rated < state.listed:
            # While there is room for every plan, their order matters only at the end.
            matters = state.listed > state.width or state.card == len(beam.ranks) - 1
            step, has_rivals = beam.steps[state.rated], state.listed > 1
            beam.costs[state.rated] = _cost(beam, plans, step) if matters and has_rivals else 0
            state.rated += 1
            most -= 1
        else:
            _keep(beam, state, plans, beam.plans[1 - (state.card & 1)])
            state.card += 1
            state.expanded = state.listed = state.rated = 0
    return True


@kernel
def trace(history: NDArray[np.uint32], row: int, slots: Words, piles: Words) -> None:
    """Write each card's slot and reserve in the plan that is number `row` after the last card."""
    for card in range(len(history) - 1, -1, -1):
        step = wide(history[card, row])
        slots[card], piles[card] = (step >> _SLOT_SHIFT) & _SLOT_MASK, step & _PILE_MASK
        row = step >> _PARENT_SHIFT


@kernel(inline=True)
def _take(child: Words, plans: Words, step: int) -> None:
    copy_plan(child, plans[step >> _PARENT_SHIFT])
    stack(child, (step >> _SLOT_SHIFT) & _SLOT_MASK, step & _PILE_MASK)
    give_up(child)


@kernel(inline=True)
def _expand(beam: Beam, state: Record, plans: Words) -> int:
    """List the steps from the next plan that strand few enough slots, and give their number."""
    parent, before, child = state.expanded, state.listed, beam.child
    plan, rank, pile = plans[parent], beam.ranks[state.card], beam.piles[state.card]
    coming = beam.ranks[state.card + 1 :]
    foresees = state.foresees and state.card + 1 >= state.laid and len(coming) > 0
    spare = RANK_SLOTS[rank] & plan[SPARE]
    slots = (RANK_SLOTS[rank] & plan[OPEN]) | (spare & -spare)  # stranded slots are all alike
    while slots:
        slot = trailing_zeros(slots)
        slots &= slots - 1
        piles = useful_piles(plan, slot, state.losses > 0) if pile == TURNED else 1 << pile
        while piles:
            target = trailing_zeros(piles)
            piles &= piles - 1
            step = (parent << _PARENT_SHIFT) | (slot << _SLOT_SHIFT) | target
            if plan[slot] & (plan[PILE + target] | NEVER):
                _take(child, plans, step)
                if popcount(child[LOST]) > state.losses:
                    continue
            elif foresees:
                _take(child, plans, step)
                if is_doomed(child, coming):
                    continue
            beam.steps[state.listed] = step
            state.listed += 1
    return int(state.listed - before)


@kernel(inline=True)
def _cost(beam: Beam, plans: Words, step: int) -> float:
    _take(beam.child, plans, step)
    settle(beam.child)
    surprise = math.log1p(math.exp(-log_odds(beam.network, beam.child)))
    return STRAND_COST * popcount(beam.child[LOST]) + surprise


@kernel(inline=True)
def _sift(heap: Words, size: int, place: int, key: int) -> None:
    """Put `key` at `place` of a binary heap, or as far below as it belongs."""
    while 2 * place + 1 < size:
        lower = 2 * place + 1
        lower += lower + 1 < size and heap[lower + 1] < heap[lower]
        if key <= heap[lower]:
            break
        heap[place], place = heap[lower], lower
    heap[place] = key


@kernel(inline=True)
def _keep(beam: Beam, state: Record, plans: Words, kept: Words) -> None:
    """Fill `kept` with the distinct plans that the cheapest steps reach.

    Whole plans are compared, so no verdict rests on a hash.
    """
    heap, table, left, size = beam.heap, beam.table, state.listed, 2
    for index in range(left - 1, -1, -1):
        _sift(heap, left, index, (wide(beam.cost_bits[index]) << _INDEX_BITS) | index)
    while size < 2 * min(left, state.width):
        size *= 2
    for entry in range(size):
        table[entry] = -1
    count, settles = 0, state.card + 1 >= state.laid
    while left and count < state.width:
        step, child = beam.steps[heap[0] & ((1 << _INDEX_BITS) - 1)], kept[count]
        left -= 1
        _sift(heap, left, wide(0), heap[left])
        _take(child, plans, step)
        if settles:
            settle(child)
        entry = normalise(child) & (size - 1)
        while table[entry] >= 0 and not are_same(child, kept[table[entry]], settles):
            entry = (entry + 1) & (size - 1)
        if table[entry] < 0:
            table[entry], beam.history[state.card, count] = count, step
            count += 1
    state.count, state.complete = count, state.complete and not left
