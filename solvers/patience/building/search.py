"""A best-first search that serves its levels in turn, and starts again as a list of attempts says.

Within a level the cheapest move is made first. Turning from level to level carries each good move
on towards a win while earlier choices are still being revised. An attempt with one level is a
plain greedy search.
"""

import numpy as np

from winnable.solvers.core.arrays import Ints, Record, Records, Words
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.board import (
    apply,
    is_won,
    raise_safe_cards,
    settle,
    survey,
)
from winnable.solvers.patience.building.costs import appraise, price_room
from winnable.solvers.patience.building.frontier import ENTRY, busy_level, clear, pop, push
from winnable.solvers.patience.building.knots import is_knotted
from winnable.solvers.patience.building.moves import list_moves
from winnable.solvers.patience.building.state import MOVE_BITS, NO_CARD, ROW
from winnable.solvers.patience.building.table import (
    KNOWN,
    MOST_DEPTH,
    MOST_NODES,
    PARENT_SHIFT,
    find,
    link_of,
    load,
    node_start,
    store,
)
from winnable.solvers.patience.outcomes import FULL, LOST, PAUSED, WON

FIRST_SLOTS = 1 << 11
MOST_ATTEMPTS = 16
NO_LIMIT = 1 << 62

SEARCH = np.dtype(
    [
        ("nodes", np.int64),  # moves made, in all attempts
        ("attempt", np.int64),
        ("attempts", np.int64),
        ("stored", np.int64),  # 0 until the attempt has begun
        ("entered", np.int64),  # stored states that are in the table
        ("slots", np.int64),  # the part of the table in use
        ("level", np.int64),
        ("most_stored", np.int64),
        ("limits", np.int64, MOST_ATTEMPTS),  # the states that each attempt may store
        ("hasty", np.uint8, MOST_ATTEMPTS),
    ],
    align=True,
)


@kernel(inline=True)
def load_start(game: Record, board: Record) -> None:
    for index in range(len(game.start)):
        board.state[index] = game.start[index]
    board.uncovered = NO_CARD


@kernel(inline=True)
def _resize(search: Record, table: Ints, slots: int) -> None:
    search.slots, search.entered = min(slots, len(table)), 0
    for slot in range(search.slots):
        table[slot] = 0


@kernel(inline=True)
def _attempt(
    game: Record,
    board: Record,
    weights: Record,
    scores: Record,
    frontier: Record,
    search: Record,
    nodes: Words,
    entries: Ints,
    table: Ints,
    until: int,
) -> int:
    """Go on with one attempt. LOST says only that it has no move left."""
    if not search.stored:
        clear(frontier, entries)
        price_room(weights, scores)
        _resize(search, table, wide(FIRST_SLOTS))
        search.level = 0
    limit = min(search.limits[search.attempt], MOST_NODES - 1, 3 * len(table) // 4)
    while frontier.waiting or not search.stored:
        # 1. Keep the table sparse. Entering the states again is done in slices too.
        if 2 * search.stored > search.slots and search.slots < len(table):
            _resize(search, table, 4 * search.slots)
        stop = min(search.stored, search.entered + (1 << 20))
        while search.entered < stop:
            load(game, board, nodes, search.entered)
            slot, tag = find(game, board, nodes, table, search.slots)
            table[slot], search.entered = tag + search.entered, search.entered + 1
        if search.nodes >= until or search.entered < search.stored:
            return PAUSED
        if search.stored >= limit:
            return FULL

        # 2. Make a move, and drop its state if that is known, before or after what follows at once.
        search.nodes += 1
        link, slot, tag = 0, KNOWN, 0
        if search.stored:
            search.level = busy_level(frontier, search.level)
            parent, move = pop(frontier, entries, search.level)
            load(game, board, nodes, parent)
            if move == ROW:
                survey(game, board)
            apply(game, board, move)
            slot, tag = find(game, board, nodes, table, search.slots)
            if slot == KNOWN:
                continue
            depth = min(((link_of(game, nodes, parent) >> MOVE_BITS) & MOST_DEPTH) + 1, MOST_DEPTH)
            link = (parent << PARENT_SHIFT) | (depth << MOVE_BITS) | move
        else:
            load_start(game, board)
        if settle(game, board) | raise_safe_cards(game, board) or not search.stored:
            slot, tag = find(game, board, nodes, table, search.slots)
            if slot == KNOWN:
                continue

        # 3. Keep it, and queue its moves. Nodes and entries share an array, from its two ends.
        node, end = search.stored, node_start(game, search.stored + 1)
        scores.count = 0
        if not (game.knots and is_knotted(game, board)):
            appraise(game, board, weights, scores, (link >> MOVE_BITS) & MOST_DEPTH)
            list_moves(game, board, weights, scores, search.hasty[search.attempt] > 0)
        if 2 * end + ENTRY * scores.count > frontier.floor:
            return FULL
        store(game, board, nodes, node)
        nodes[end - 1], table[slot] = link, tag + node
        search.stored = search.entered = node + 1
        if is_won(game, board):
            return WON
        for index in range(scores.count):
            push(frontier, entries, node, scores.moves[index], scores.costs[index])
        search.level -= 1
    return LOST


@kernel
def run(
    game: Record,
    board: Record,
    weights: Records,
    scores: Record,
    frontier: Record,
    search: Record,
    nodes: Words,
    entries: Ints,
    table: Ints,
    until: int,
) -> int:
    """Search on until the outcome is known, no attempt is left, or `until` nodes are counted.

    After a win, the last node stored is the won state.
    """
    while search.attempt < search.attempts:
        own = weights[search.attempt]
        outcome = _attempt(game, board, own, scores, frontier, search, nodes, entries, table, until)
        search.most_stored = max(search.most_stored, search.stored)
        if outcome != FULL and not (outcome == LOST and search.hasty[search.attempt]):
            return outcome
        search.attempt, search.stored = search.attempt + 1, 0
    return FULL
