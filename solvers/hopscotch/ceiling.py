"""The highest score that a table allows, if the cards still to come could be had in any order.

No order of the stock scores more, so a ceiling below 48 proves a loss without seeing the stock.
Once the stock is empty the ceiling is exact. A state is how many cards each foundation has taken
and each reserve has kept; it has one bit in a table, at an index in mixed radix.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winnable.rules.cards import RANK
from winnable.rules.hopscotch import SEQUENCES
from winnable.solvers.core.arrays import Words
from winnable.solvers.core.budget import Meter
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.plans import CHAIN, NEEDS, RANK_SLOTS, SLOTS
from winnable.solvers.hopscotch.task import Task

SLICE = 1 << 20

# A move is 4 * source + foundation. The sources are the reserves, then the cards to come.
_TO_COME, _MOVES = 4, 20
# The lines of the search's array.
_HEIGHTS, _DEPTHS, _STRIDES, _COUNTS, _TRIED, _BEST, _STATE, _PILES = range(8)
_DEPTH, _INDEX, _LENGTH, _MOST = range(4)  # the words of its _STATE line


class Ceiling(NamedTuple):
    score: int
    slots: list[int]  # for the task's cards in the reserves, promises that allow that score


def ceiling(task: Task, meter: Meter) -> Ceiling | None:
    """The ceiling of the task's table, or None if the budget does not allow it."""
    view = task.view
    depths = [len(pile) for pile in view.reserves] + [0] * (4 - len(view.reserves))
    sizes = [CHAIN + 1 - height for height in view.heights] + [depth + 1 for depth in depths]
    if (size := math.prod(sizes) // 8 + 1) > meter.budget.table_bytes:
        return None
    search = np.zeros((_PILES + 4, SLOTS + 1), np.int64)
    search[_HEIGHTS, :4], search[_DEPTHS, :4] = view.heights, depths
    search[_STRIDES, :8] = np.cumprod([1, *sizes[:-1]])
    search[_STATE, _MOST] = SLOTS - sum(view.heights)
    for ranks, height in zip(SEQUENCES, view.heights, strict=True):
        search[_COUNTS, list(ranks[height + 1 :])] += 1
    for number, pile in enumerate(view.reserves):
        for depth, card in enumerate(pile, 1):
            search[_PILES + number, depth] = RANK[card]
            search[_COUNTS, RANK[card]] -= 1
    seen = np.zeros(size, np.uint8)
    while search[_STATE, _DEPTH] >= 0:
        if not (nodes := meter.next_slice(SLICE)):
            return None
        meter.nodes += _search(search, seen, nodes)
    moves = search[_BEST, : search[_STATE, _LENGTH]].tolist()
    return Ceiling(sum(view.heights) + len(moves), _promises(task, moves))


def _promises(task: Task, moves: list[int]) -> list[int]:
    """The cards that `moves` play take their slots, and the others any that are left."""
    places = [[n for n in range(task.laid) if task.piles[n] == pile] for pile in range(4)]
    following = [CHAIN * foundation + height for foundation, height in enumerate(task.view.heights)]
    slots = [-1] * task.laid
    for source, foundation in (divmod(move, 4) for move in moves):
        if source != _TO_COME:
            slots[places[source].pop()] = following[foundation]
        following[foundation] += 1
    free = sum((1 << (CHAIN * (f + 1))) - (1 << first) for f, first in enumerate(following))
    for place in (place for pile in places for place in pile):
        slots[place] = (free & int(RANK_SLOTS[task.ranks[place]])).bit_length() - 1
        free ^= 1 << slots[place]
    return slots


@kernel(inline=True)
def _shift(search: Words, move: int, way: int) -> None:
    """Make a move if `way` is 1, or take it back if it is -1."""
    source, foundation = move >> 2, move & 3
    if source == _TO_COME:
        search[_COUNTS, NEEDS[foundation, search[_HEIGHTS, foundation] - (way < 0)]] -= way
    else:
        search[_DEPTHS, source] -= way
    search[_HEIGHTS, foundation] += way
    search[_STATE, _INDEX] += way * _stride(search, move)


@kernel(inline=True)
def _stride(search: Words, move: int) -> int:
    reserve = 0 if (move >> 2) == _TO_COME else search[_STRIDES, 4 + (move >> 2)]
    return int(search[_STRIDES, move & 3] + reserve)


@kernel
def _search(search: Words, seen: NDArray[np.uint8], most: int) -> int:
    """Carry on for up to `most` new states, and give their number. Depth -1 is the end."""
    state, tried = search[_STATE], search[_TRIED]
    depth, nodes = state[_DEPTH], 0
    while depth >= 0 and nodes < most:
        move = tried[depth]
        tried[depth] += 1
        if move == _MOVES:
            depth -= 1
            if depth >= 0:
                _shift(search, tried[depth] - 1, -1)
            continue
        source, rank = move >> 2, NEEDS[move & 3, search[_HEIGHTS, move & 3]]
        if source == _TO_COME:
            fits = search[_COUNTS, rank] > 0
        else:
            fits = rank > 0 and search[_PILES + source, search[_DEPTHS, source]] == rank
        index = state[_INDEX] + _stride(search, move)
        if not fits or (seen[index >> 3] >> (index & 7)) & 1:
            continue
        seen[index >> 3] |= 1 << (index & 7)
        _shift(search, move, 1)
        nodes, depth = nodes + 1, depth + 1
        tried[depth] = 0
        if depth > state[_LENGTH]:
            state[_LENGTH] = depth
            for step in range(depth):
                search[_BEST, step] = tried[step] - 1
            if depth == state[_MOST]:
                depth = -1
    state[_DEPTH] = depth
    return nodes
