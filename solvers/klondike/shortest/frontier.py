"""Cyclic best-first search over packed positions, for the fewest moves or the best score.

Open positions wait in levels, by how many cards are unmoved. Each sweep expands the most
promising few of every level, so whole lines are found early and then improved. A position that
cannot beat the best line is dropped, so when none is left that line is proved best.

A node's `cost` is the moves made so far or, when scoring, the redeals. A position is opened again
if it is reached at a lower cost. The table's entries are half a hash and a node's number, and
whole positions are compared, so no proof rests on a hash.
"""

import numpy as np

from winnable.solvers.core.arrays import Bytes, Record, Records, Words
from winnable.solvers.core.bits import popcount, prefetch, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import ALL
from winnable.solvers.klondike.shortest.bounds import HOPELESS, pile_bound, talon_bound
from winnable.solvers.klondike.shortest.moves import (
    COST,
    FIRST,
    MAX_STEPS,
    SECOND,
    home_cards,
    list_steps,
)
from winnable.solvers.klondike.shortest.state import REDEALS_SHIFT, WASTE_SHIFT

LEVELS = 53
PRIORITIES = 1024
CARDS_A_MOVE = 4  # in the order of search, so many more cards home make up for one more move
WIDENING = 4000  # a sweep expands one more node at each level for every so many nodes searched
REPLACED = 2**15 - 1  # the estimate of a node whose position has since been reached more cheaply

NODE = np.dtype(
    [
        ("first", np.int64),
        ("second", np.int64),
        ("parent", np.int32),  # a node, or ~n for the nth starting position
        ("next", np.int32),  # in its queue; node 0 is no node
        ("cost", np.int16),
        ("estimate", np.int16),  # the least that a line through this node can come to
    ]
)
FRONTIER = np.dtype(
    [
        ("queues", np.int32, (LEVELS, PRIORITIES)),
        ("lowest", np.int64, LEVELS),  # no queue of a level before this one holds a node
        ("level", np.int64),
        ("quota", np.int64),  # expansions left at this level in this sweep
        ("open", np.int64),
        ("stored", np.int64),
        ("searched", np.int64),  # positions generated
        ("bound", np.int64),  # the best line's length, or the cards that it leaves out
        ("best", np.int64),  # that line's last node
        ("steps", np.int64, (MAX_STEPS, 5)),
    ]
)
_ESTIMATE, _HASH = 3, 4  # further columns of a step
_NODE_BITS = 0xFFFFFFFF


@kernel(inline=True)
def _identity(deal: Record, first: int) -> int:
    """What tells positions apart in a first word. When scoring, redeals are the cost instead."""
    return first & ((1 << REDEALS_SHIFT) - 1) if deal.scoring else first


@kernel(inline=True)
def _hash(identity: int, second: int) -> int:
    mixed = (identity ^ (identity >> 29)) * 0x2545F4914F6CDD1D + second
    mixed = (mixed ^ (mixed >> 32)) * 0x5851F42D4C957F2D
    return mixed ^ ((mixed >> 29) & 0x7FFFFFFFF)


@kernel
def reindex(deal: Record, nodes: Records, table: Words, start: int, stop: int) -> None:
    """Enter nodes in a new table."""
    for index in range(start, stop):
        node = nodes[index]
        if node.estimate != REPLACED:
            mixed = _hash(_identity(deal, node.first), node.second)
            slot = mixed & (len(table) - 1)
            while table[slot]:
                slot = (slot + 1) & (len(table) - 1)
            table[slot] = (mixed & ~_NODE_BITS) | index


@kernel
def offer(
    deal: Record, front: Record, nodes: Records, table: Words, piles: Bytes, count: int, parent: int
) -> None:
    """Open those of `front.steps` that are new or cheaper, and could beat the best line."""
    steps = front.steps
    paid = wide(nodes[parent].cost) if parent > 0 else 0

    # 1. Estimate each, and start loading the table's slots together.
    for step in range(count):
        first, second = steps[step, FIRST], steps[step, SECOND]
        steps[step, COST] += paid
        estimate = deal.floor
        if deal.goal < 52:  # the bounds for a win do not hold, since cards may stay where they are
            estimate = steps[step, COST] + max(0, deal.goal - popcount(home_cards(second)))
        elif not deal.scoring:
            buried = pile_bound(deal, piles, first)
            estimate = steps[step, COST] + 52 - popcount(home_cards(second)) + buried
            estimate += talon_bound(
                deal, first, (first >> WASTE_SHIFT) & 31, first >> REDEALS_SHIFT
            )
            if buried == HOPELESS:
                estimate = REPLACED
        steps[step, _ESTIMATE] = estimate
        steps[step, _HASH] = _hash(_identity(deal, first), second)
        if estimate < front.bound:
            prefetch(table, steps[step, _HASH] & (len(table) - 1))

    for step in range(count):
        first, second, cost = steps[step, FIRST], steps[step, SECOND], steps[step, COST]
        estimate, mixed = steps[step, _ESTIMATE], steps[step, _HASH]
        if estimate >= front.bound:
            continue

        # 2. Look it up.
        slot = mixed & (len(table) - 1)
        known = 0
        while table[slot]:
            if ((table[slot] ^ mixed) >> 32) == 0:
                old = nodes[table[slot] & _NODE_BITS]
                if _identity(deal, old.first ^ first) == 0 and old.second == second:
                    known = table[slot] & _NODE_BITS
                    break
            slot = (slot + 1) & (len(table) - 1)
        if known:
            if nodes[known].cost <= cost:
                continue
            nodes[known].estimate = REPLACED

        # 3. Store it and queue it. With no card unmoved, the rest go home in one move each.
        index = front.stored
        front.stored += 1
        table[slot] = (mixed & ~_NODE_BITS) | index
        node = nodes[index]
        node.first, node.second, node.parent = first, second, parent
        node.cost, node.estimate = cost, estimate
        level, left_out = popcount(first & ALL), 52 - popcount(home_cards(second))
        priority = left_out + CARDS_A_MOVE * estimate
        if deal.scoring:
            priority = left_out + LEVELS * cost
            if left_out < front.bound:
                front.bound, front.best = left_out, index
        elif 52 - left_out >= deal.goal or (deal.goal == 52 and not level):
            front.bound, front.best = estimate, index
            continue
        priority = min(priority, PRIORITIES - 1)
        node.next = front.queues[level, priority]
        front.queues[level, priority] = index
        front.lowest[level] = min(front.lowest[level], priority)
        front.open += 1


@kernel
def expand(
    deal: Record, front: Record, nodes: Records, table: Words, piles: Bytes, until: int, room: int
) -> None:
    """Search until nothing is open, `until` nodes are counted, or nearly `room` are stored."""
    while front.open and front.searched < until and front.stored + MAX_STEPS <= room:
        level = front.level
        priority = front.lowest[level]
        while priority < PRIORITIES and not front.queues[level, priority]:
            priority += 1
        front.lowest[level] = priority
        if priority == PRIORITIES or not front.quota:
            front.level = level - 1 if level else LEVELS - 1
            front.quota = 1 + front.searched // WIDENING
            continue
        index = wide(front.queues[level, priority])
        node = nodes[index]
        front.queues[level, priority] = node.next
        front.open -= 1
        if node.estimate < front.bound:
            front.quota -= 1
            count = list_steps(deal, node.first, node.second, front.steps)
            front.searched += count + 1
            offer(deal, front, nodes, table, piles, count, index)
