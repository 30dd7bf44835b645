"""A complete search that dives towards a win from every depth in turn.

Open states wait on one stack for each number of cards still dealt or in the stock. The search
expands the newest state of each stack, from the fullest down, and starts again. A plain depth-first
search would have to exhaust all that follows an early mistake before it could try another way.
"""

import numpy as np

from winnable.solvers.core.arrays import Record, Records, Words
from winnable.solvers.core.bits import leading_zeros, popcount
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.lastpass import is_stuck
from winnable.solvers.klondike.moves import KEY, REACH, exact_moves
from winnable.solvers.klondike.prover import ALL_DEAD, DEAD, judge
from winnable.solvers.klondike.pruning import COVERED_REACH, settle
from winnable.solvers.klondike.state import dealt_cards, stock_places
from winnable.solvers.klondike.table import COVERED, fetch, record

PAUSED, WON, LOST, FULL = range(4)
FIRST_SLOTS = 1 << 10
REFILL_STEP = 1 << 20  # states entered in a larger table between looks at the clock

NODE = np.dtype([("key", np.int64), ("reach", np.int64), ("parent", np.int32), ("next", np.int32)])
SEARCH = np.dtype(
    [
        ("nodes", np.int64),  # real states expanded or generated
        ("stored", np.int64),
        ("slots", np.int64),  # the part of the table in use
        ("cleared", np.int64),  # words of that part
        ("entered", np.int64),  # stored states that are in the table
        ("levels", np.int64),  # a bit for each stack that is not empty
        ("level", np.int64),  # the next state comes from below this
        ("tops", np.int64, 53),
    ]
)


@kernel(inline=True)
def level_of(deal: Record, key: int) -> int:
    return popcount(dealt_cards(deal, key)) + popcount(stock_places(key))


@kernel(inline=True)
def _push(search: Record, nodes: Records, level: int, key: int, reach: int, parent: int) -> None:
    node = nodes[np.uint64(search.stored)]
    node.key, node.reach, node.parent = key, reach, parent
    node.next = search.tops[level] if (search.levels >> level) & 1 else -1
    search.tops[level] = search.stored
    search.levels |= 1 << level
    search.stored += 1


@kernel
def start(deal: Record, search: Record, nodes: Records, key: int, reach: int) -> None:
    search.nodes = search.stored = search.slots = search.levels = search.level = 0
    _push(search, nodes, level_of(deal, key), key, reach, -1)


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
    path: Records,
    until: int,
) -> int:
    """Search on until the outcome is known, memory is full, or `until` nodes have been counted."""
    merge = (deal.prunings & COVERED_REACH) != 0
    while search.levels:
        if search.levels & 1:
            return WON
        if search.nodes + prover.steps >= until:
            return PAUSED

        # 1. Choose a state and list its moves. A dead one has none, and keeps its stack's turn.
        level = 63 - leading_zeros(search.levels & ((1 << search.level) - 1) or search.levels)
        index = search.tops[level]
        node = nodes[np.uint64(index)]
        verdict = DEAD
        if not is_stuck(deal, node.key, node.reach):
            verdict = judge(deal, prover, ends, path, nodes, index, search.nodes)
        if verdict == ALL_DEAD:
            return LOST
        count = 0 if verdict == DEAD else exact_moves(deal, moves, node.key, node.reach)

        # 2. Make room for them.
        needed = search.stored + count
        if needed > len(nodes):
            return FULL
        if 2 * needed > search.slots and 2 * search.slots < len(table):
            search.slots = min(max(FIRST_SLOTS, 6 * needed), len(table) // 2)
            search.cleared = search.entered = 0
        if search.entered < search.stored and not _refill(search, nodes, table, merge):
            return PAUSED
        search.level, search.tops[level] = level + (verdict == DEAD), node.next
        if node.next < 0:
            search.levels ^= 1 << level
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
                _push(search, nodes, level_of(deal, key), key, reach, index)
        search.entered = search.stored
    return LOST
