"""Best-first search over the moves that need no new information.

A *line* runs from the root to an *end*: a state where a card is about to be turned up, or the game
is won. The network's value orders the search and ranks the ends.
"""

import numpy as np

from winnable.solvers.core.arrays import Floats, Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.fair.moves import MAX_MOVES, list_moves, make_move
from winnable.solvers.klondike.fair.network import SCRATCH, banked, worth
from winnable.solvers.klondike.fair.state import SETTLED, STATE, is_won

MAX_NODES = 1 << 14
MAX_ENDS = 8  # the best are kept
_SLOTS = 2 * MAX_NODES
_PATIENCE = 16  # a search that has found no end may overrun its nodes by this factor
_SURE = 0.98  # above this value, the search prefers a smaller talon
_TALON_COST = 1e-4

TREE = np.dtype(
    [
        ("scratch", SCRATCH),
        ("states", STATE, MAX_NODES),
        ("value", "f8", MAX_NODES),
        ("parent", "i4", MAX_NODES),
        ("move", "i4", MAX_NODES),
        ("heap", "i4", MAX_NODES),  # open nodes
        ("priority", "f8", MAX_NODES),  # of each heap entry
        ("slots", "i8", _SLOTS),  # the states met: a hash, with the search's number in 24 low bits
        ("moves", "i4", MAX_MOVES),
        ("ends", "i4", MAX_ENDS + 1),  # best first
        ("end_count", "i8"),
        ("richest", "i8"),  # the node to stop at if no end is worth more
        ("searches", "i8"),
        ("nodes", "i8"),  # made by all searches so far
    ],
    align=True,
)


@kernel(inline=True)
def _fingerprint(state: Record) -> int:
    """A hash that tells apart the states of one search."""
    stock = state.cursor | (state.redeals << 8) | (state.pending << 16)
    mixed = state.up * 0x2545F4914F6CDD1D
    mixed = (mixed ^ (mixed >> 29) ^ state.home) * 0x5851F42D4C957F2D
    mixed = (mixed ^ (mixed >> 31) ^ state.bases) * 0x2545F4914F6CDD1D
    mixed = (mixed ^ (mixed >> 29) ^ wide(stock)) * 0x5851F42D4C957F2D
    return int(mixed ^ (mixed >> 32))


@kernel(inline=True)
def _is_new(tree: Record, state: Record, slots: int) -> bool:
    mixed = _fingerprint(state)
    entry, slot = (mixed & ~0xFFFFFF) | tree.searches, mixed & (slots - 1)
    while (tree.slots[slot] & 0xFFFFFF) == tree.searches:
        if tree.slots[slot] == entry:
            return False
        slot = (slot + 1) & (slots - 1)
    tree.slots[slot] = entry
    return True


@kernel(inline=True)
def _push(tree: Record, size: int, node: int, priority: float) -> None:
    while size and tree.priority[(size - 1) >> 1] < priority:
        above = (size - 1) >> 1
        tree.heap[size], tree.priority[size] = tree.heap[above], tree.priority[above]
        size = above
    tree.heap[size], tree.priority[size] = node, priority


@kernel(inline=True)
def _pop(tree: Record, size: int) -> None:
    """Drop the heap's top, leaving `size` entries."""
    hole, below = 0, 1
    while below < size:
        if below + 1 < size and tree.priority[below + 1] > tree.priority[below]:
            below += 1
        if tree.priority[below] <= tree.priority[size]:
            break
        tree.heap[hole], tree.priority[hole] = tree.heap[below], tree.priority[below]
        hole, below = below, 2 * below + 1
    tree.heap[hole], tree.priority[hole] = tree.heap[size], tree.priority[size]


@kernel(inline=True)
def _keep_end(tree: Record, node: int) -> None:
    rank = tree.end_count
    while rank and tree.value[tree.ends[rank - 1]] < tree.value[node]:
        tree.ends[rank] = tree.ends[rank - 1]
        rank -= 1
    tree.ends[rank] = node
    tree.end_count = min(tree.end_count + 1, MAX_ENDS)


@kernel(inline=True)
def _threshold(value: float, floor: float, margin: float) -> float:
    """`value` with the odds of its part above `floor` divided by 1 + `margin`."""
    return value - margin * (value - floor) * (1 - value) / (1 - floor + margin * (1 - value))


@kernel
def search(weights: Floats, tree: Record, nodes: int, margin: float) -> int:
    """Search from `tree.states[0]`, and return the node to play to.

    That is the best end, or a node with nothing pending if play should stop there. The search
    makes about `nodes` nodes, and opens none that is more than `margin` worse than the best end.
    """
    tree.searches = (tree.searches + 1) & 0xFFFFFF
    if tree.searches == 0:
        tree.slots[:] = 0
        tree.searches = 1
    tree.end_count = tree.richest = 0
    tree.value[0] = 1.0
    if is_won(tree.states[0]):
        tree.nodes += 1
        return 0
    limit = min(nodes * _PATIENCE, MAX_NODES - MAX_MOVES)
    slots = 256
    while slots < 2 * (limit + MAX_MOVES):
        slots *= 2
    _is_new(tree, tree.states[0], slots)
    _push(tree, 0, 0, 1.0)
    count, waiting, floor, bar = 1, 1, banked(tree.states[0]), -1.0
    while waiting and count < (min(nodes, limit) if tree.end_count else limit):
        parent = tree.heap[0]
        waiting -= 1
        _pop(tree, waiting)
        if tree.value[parent] < bar:
            continue
        choices = list_moves(tree.states[parent], tree.moves)
        for choice in range(choices):
            tree.states[count] = tree.states[parent]
            state = tree.states[count]
            make_move(state, tree.moves[choice])
            if not _is_new(tree, state, slots):
                continue
            node, count = count, count + 1
            tree.parent[node], tree.move[node] = parent, tree.moves[choice]
            if is_won(state):
                tree.value[node] = 1.0
                tree.ends[0], tree.end_count = node, 1
                tree.nodes += count
                return node
            value = tree.value[parent]
            if choices > 1 or state.pending != SETTLED:
                value = worth(weights, state, tree.scratch)
            tree.value[node] = value
            if state.pending != SETTLED:
                _keep_end(tree, node)
                best = tree.value[tree.ends[0]]
                bar = _threshold(best, min(floor, best), margin)
            else:
                if banked(state) > banked(tree.states[tree.richest]):
                    tree.richest = node
                _push(tree, waiting, node, min(value, _SURE - _TALON_COST * state.size))
                waiting += 1
    tree.nodes += count
    cash = banked(tree.states[tree.richest])
    if tree.end_count and tree.value[tree.ends[0]] >= cash:
        return int(tree.ends[0])
    tree.end_count = 0
    tree.value[tree.richest] = cash
    return int(tree.richest)
