"""Depth-first search of every table that play can reach, with no promises and no pruning.

With one reserve, or few cards left, there are far fewer tables than plans that strand cards, so
this is what proves best scores.

A table is four words, one for each reserve. Bits 0..47 are its cards, by their place in the task,
so the highest is on top. Bits 48..51 are the cards played to the foundation of the same number.
The first word also holds, from bit 52, the place of the next card. That card counts as turned
already, which costs nothing, as the reserves stay in play while it waits.
"""

import numpy as np

from winnable.rules.hopscotch import FOUNDATIONS, RESERVES
from winnable.rules.solitaire import DRAW, WASTE, Move
from winnable.solvers.core.arrays import Words
from winnable.solvers.core.bits import leading_zeros
from winnable.solvers.core.budget import Meter
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.plans import ALL_SLOTS, NEEDS, SLOTS, scramble
from winnable.solvers.hopscotch.task import TURNED, Finding, Task

BYTES_A_TABLE = 48  # four words, in a transposition table that is at most two thirds full
SLICE = 1 << 20

_NEXT = 52
_USED = 1 << 62
# A move is 8 * source + target. Sources are the reserves, then the waste; targets are the
# foundations, then the reserves.
_WASTE, _MOVES = 4, 40
_MOST_MOVES = 2 * SLOTS
# A line of the path: the table, the next move to try from it, and that move in the best line.
_TRY, _BEST = 4, 5
# The search's other words.
_DEPTH, _SCORE, _LENGTH, _RESERVES = range(4)


def explore(task: Task, most: int, meter: Meter) -> Finding:
    """The best line among the first `most` tables."""
    path = np.zeros((_MOST_MOVES + 2, _BEST + 1), np.int64)
    path[0, :4] = [height << SLOTS for height in task.view.heights]
    path[0, 0] |= task.laid << _NEXT
    for place, pile in enumerate(task.piles):
        if pile != TURNED:
            path[0, pile] |= 1 << place
    search = np.array([0, sum(task.view.heights), 0, len(task.view.reserves)])
    seen, ranks = np.zeros((most * 3 // 2 + 2, 4), np.int64), np.array(task.ranks, np.int64)
    while search[_DEPTH] >= 0 and (nodes := meter.next_slice(min(most, SLICE))):
        nodes = _search(ranks, seen, path, search, nodes)
        meter.nodes += nodes
        most -= nodes

    moves = []
    piles, coming = [list(pile) for pile in task.view.reserves], iter(task.cards[task.laid :])
    for move in path[: search[_LENGTH], _BEST].tolist():
        source, target = divmod(move, 8)
        name = (*FOUNDATIONS, *RESERVES)[target]
        if source == _WASTE:
            moves += [DRAW, Move(WASTE, name, card := next(coming))]
            if name in RESERVES:
                piles[RESERVES.index(name)].append(card)
        else:
            moves.append(Move(RESERVES[source], name, piles[source].pop()))
    return Finding(task.without_first_draw(moves), bool(search[_DEPTH] < 0))


@kernel(inline=True)
def _is_new(seen: Words, table: Words) -> bool:
    """Record a table. Whole tables are compared, so no verdict rests on a hash."""
    a, b, c, d = table[0] | _USED, table[1], table[2], table[3]
    mixed = scramble(scramble(scramble(scramble(a) + b) + c) + d)
    entry = (((mixed >> 33) & 0x7FFFFFFF) * len(seen)) >> 31
    while seen[entry, 0]:
        row = seen[entry]
        if row[0] == a and row[1] == b and row[2] == c and row[3] == d:
            return False
        entry = entry + 1 if entry + 1 < len(seen) else 0
    seen[entry, 0], seen[entry, 1], seen[entry, 2], seen[entry, 3] = a, b, c, d
    return True


@kernel(inline=True)
def _make_move(ranks: Words, reserves: int, table: Words, child: Words) -> int:
    """Make `child` the table after the next legal move, and give that move, or else _MOVES."""
    for source in range(table[_TRY] >> 3, _WASTE + 1):
        if source == _WASTE:
            card = table[0] >> _NEXT
        else:
            card = 63 - leading_zeros(table[source] & ALL_SLOTS)
        if not 0 <= card < len(ranks):
            continue
        for target in range(max(table[_TRY] - 8 * source, 0), 4 + reserves * (source == _WASTE)):
            if target < 4 and NEEDS[target, (table[target] >> SLOTS) & 15] != ranks[card]:
                continue
            for word in range(4):
                child[word] = table[word]
            child[source & 3] += 1 << _NEXT if source == _WASTE else -(1 << card)
            child[target & 3] += 1 << (SLOTS if target < 4 else card)
            return 8 * source + target
    return _MOVES


@kernel
def _search(ranks: Words, seen: Words, path: Words, search: Words, most: int) -> int:
    """Carry on for up to `most` new tables, and give their number. Depth -1 is the end."""
    depth, nodes = search[_DEPTH], 0
    while depth >= 0 and nodes < most:
        table, child = path[depth], path[depth + 1]
        move = _make_move(ranks, search[_RESERVES], table, child)
        table[_TRY] = move + 1
        if move == _MOVES:
            depth -= 1
        elif _is_new(seen, child):
            nodes, depth, child[_TRY] = nodes + 1, depth + 1, 0
            score = 0
            for word in range(4):
                score += (child[word] >> SLOTS) & 15
            if score > search[_SCORE]:
                search[_SCORE], search[_LENGTH] = score, depth
                for step in range(depth):
                    path[step, _BEST] = path[step, _TRY] - 1
                if score == SLOTS:
                    depth = -1
    search[_DEPTH] = depth
    return nodes
