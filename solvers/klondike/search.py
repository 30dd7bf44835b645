"""A complete search that dives towards a win from every depth in turn.

Open states wait in one queue for each *level*, the number of cards still dealt or in the stock. The
search expands the best state of each level, from the fullest down, and starts again. A depth-first
search would have to exhaust all that follows an early mistake before it could try another way.
"""

import numpy as np

from winnable.solvers.core.arrays import Record, Records, Words
from winnable.solvers.core.bits import leading_zeros, popcount, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.lastpass import NOT_STUCK, is_last_pass, why_stuck, worth_reaching
from winnable.solvers.klondike.movelist import KEY, REACH
from winnable.solvers.klondike.moves import exact_moves
from winnable.solvers.klondike.ordering import (
    ORDERING,
    count_rarity,
    priority,
    start_ordering,
    take_guide,
)
from winnable.solvers.klondike.prover import ALL_DEAD, DEAD, judge
from winnable.solvers.klondike.pruning import COVERED_REACH, settle
from winnable.solvers.klondike.state import dealt_cards, stock_places
from winnable.solvers.klondike.table import COVERED, fetch, record

PAUSED, WON, LOST, FULL = range(4)
FIRST_SLOTS = 1 << 10
REFILL_STEP = 1 << 20  # states entered in a larger table between looks at the clock
LEVELS, PRIORITIES = 53, 63
FIRST_REVIEW, LAST_REVIEW = 500, 1 << 20  # stored states; all are queued afresh as they treble
CLOSED = -2  # the `next` of a node that has been expanded

NODE = np.dtype([("key", np.int64), ("reach", np.int64), ("parent", np.int32), ("next", np.int32)])
SEARCH = np.dtype(
    [
        ("nodes", np.int64),  # real states expanded or generated
        ("stored", np.int64),
        ("slots", np.int64),  # the part of the table in use
        ("cleared", np.int64),  # words of that part
        ("entered", np.int64),  # stored states that are in the table
        ("review_at", np.int64),  # stored states
        ("levels", np.int64),  # a bit for each queue that is not empty
        ("level", np.int64),  # the next state comes from below this
        ("centred", np.int64),  # a bit for each level that has its `lowest`
        ("lowest", np.int64, LEVELS),  # priority; a level's first state goes in the middle
        ("filled", np.int64, LEVELS),  # a bit for each priority that has a state
        ("tops", np.int32, (LEVELS, PRIORITIES + 1)),  # the newest state of each
        ("ordering", ORDERING),
    ]
)


@kernel(inline=True)
def level_of(deal: Record, key: int) -> int:
    return popcount(dealt_cards(deal, key)) + popcount(stock_places(key))


@kernel(inline=True)
def _queue(deal: Record, search: Record, nodes: Records, index: int, reach: int) -> None:
    node = nodes[np.uint64(index)]
    level, value = level_of(deal, node.key), priority(deal, search.ordering, node.key, reach)
    if not (search.centred >> level) & 1:
        search.centred |= 1 << level
        search.lowest[level], search.filled[level] = value - PRIORITIES // 2, 0
    place = max(0, min(value - search.lowest[level], PRIORITIES - 1))
    node.next = search.tops[level, place] if (search.filled[level] >> place) & 1 else -1
    search.tops[level, place] = index
    search.filled[level] |= 1 << place
    search.levels |= 1 << level


@kernel(inline=True)
def best_place(search: Record, level: int) -> int:
    return 63 - leading_zeros(search.filled[level])


@kernel
def _review(deal: Record, search: Record, nodes: Records) -> None:
    """Queue the open states afresh, by what the search has learned since."""
    if search.stored >= FIRST_REVIEW:
        count_rarity(deal, search.ordering, nodes, search.stored)
    search.review_at = max(3 * search.stored, FIRST_REVIEW)
    search.levels = search.centred = 0
    for index in range(search.stored):
        if nodes[index].next != CLOSED:
            _queue(deal, search, nodes, index, nodes[index].reach)


@kernel(inline=True)
def start(deal: Record, search: Record, nodes: Records, key: int, reach: int) -> None:
    search.slots = search.level = 0
    search.stored = 1
    nodes[0].key, nodes[0].reach, nodes[0].parent, nodes[0].next = key, reach, -1, -1
    start_ordering(deal, search.ordering)
    _review(deal, search, nodes)


@kernel(inline=True)
def _refill(search: Record, nodes: Records, table: Words, merge: bool) -> bool:
    """Go on clearing the table and entering the stored states. Return whether that is done."""
    slots = search.slots
    stop = min(2 * slots, search.cleared + 16 * REFILL_STEP)
    for word in range(search.cleared, stop):
        table[np.uint64(word)] = 0
    search.cleared = stop
    if stop < 2 * slots:
        return False
    stop = min(search.stored, search.entered + REFILL_STEP)
    for index in range(search.entered, stop):
        fetch(table, slots, nodes[min(index + 12, stop - 1)].key)
        record(table, slots, nodes[index].key, nodes[index].reach, merge)
    search.entered = stop
    return bool(stop == search.stored)


@kernel
def run(
    deal: Record,
    moves: Record,
    search: Record,
    nodes: Records,
    table: Words,
    prover: Record,
    ends: Records,
    until: int,
) -> int:
    """Search on until the outcome is known, memory is full, or `until` nodes have been counted."""
    merge = (deal.prunings & COVERED_REACH) != 0
    while search.levels:
        if search.levels & 1:
            return WON
        if search.nodes + prover.steps >= until:
            return PAUSED

        # 1. Choose a state and list its moves. A dead one has none, and keeps its level's turn.
        level = 63 - leading_zeros(search.levels & ((1 << search.level) - 1) or search.levels)
        place = best_place(search, level)
        index = wide(search.tops[level, place])
        node = nodes[np.uint64(index)]
        verdict, guides = DEAD, prover.won
        if not is_last_pass(deal, node.reach) or why_stuck(deal, node.key, node.reach) == NOT_STUCK:
            verdict = judge(deal, prover, ends, nodes, index, search.nodes)
        if prover.won > guides:
            take_guide(deal, search.ordering, prover)
            search.review_at = 0
        if verdict == ALL_DEAD:
            return LOST
        count = 0
        if verdict != DEAD:
            count = exact_moves(deal, moves, node.key, worth_reaching(deal, node.key, node.reach))

        # 2. Make room for them.
        needed = search.stored + count
        if needed > len(nodes):
            return FULL
        if 2 * needed > search.slots and 2 * search.slots < len(table):
            search.slots = min(max(FIRST_SLOTS, 6 * needed), len(table) // 2)
            search.cleared = search.entered = 0
        if search.entered < search.stored and not _refill(search, nodes, table, merge):
            return PAUSED
        search.level, search.tops[level, place] = level + (verdict == DEAD), node.next
        if node.next < 0:
            search.filled[level] ^= 1 << place
            if not search.filled[level]:
                search.levels ^= 1 << level
        node.next = CLOSED
        search.nodes += count + 1

        # 3. Start loading their slots together, then keep the states that are new.
        found, slots = moves.found, search.slots
        for move in range(count):
            found[move, KEY] = settle(deal, found[move, KEY], level)
            fetch(table, slots, found[move, KEY])
        for move in range(count):
            key = found[move, KEY]
            reach = record(table, slots, key, found[move, REACH], merge)
            if reach != COVERED:
                child = nodes[np.uint64(search.stored)]
                child.key, child.reach, child.parent = key, reach, index
                _queue(deal, search, nodes, search.stored, found[move, REACH])
                search.stored += 1
        search.entered = search.stored
        if search.review_at <= search.stored <= LAST_REVIEW:
            _review(deal, search, nodes)
    return LOST
