"""The moves that wait to be made, by level and priority.

A move waits as three numbers: its state, itself, and the move that was newest with the same level
and priority before it. Most are never made, so their states are never built.
"""

import numpy as np

from winnable.solvers.core.arrays import Ints, Record
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.costs import LEVEL_SHIFT

LEVELS, PRIORITIES = 256, 64 * 64
LEVEL_PARTS = 4  # a level's weights count in these parts
LEAST_COST = -1024
COST_SHIFT = 1  # a priority is a cost without its lowest bit
PARENT, MOVE, NEXT, ENTRY = range(4)

FRONTIER = np.dtype(
    [
        ("waiting", np.int64),
        ("floor", np.int64),  # entries fill their array from the end down to here
        ("spare", np.int64),  # the first of a list of entries that are free again, or -1
        ("highest", np.int64),  # no level above this has been used
        ("groups", np.int64, LEVELS),  # a bit for each word of `used` that is not zero
        ("used", np.int64, (LEVELS, PRIORITIES // 64)),  # a bit for each priority with an entry
        ("newest", np.int32, (LEVELS, PRIORITIES)),
    ]
)


@kernel(inline=True)
def clear(frontier: Record, entries: Ints) -> None:
    for level in range(frontier.highest + 1):
        frontier.groups[level] = 0
    frontier.waiting, frontier.floor, frontier.spare, frontier.highest = 0, len(entries), -1, 0


@kernel(inline=True)
def push(frontier: Record, entries: Ints, parent: int, move: int, cost: int) -> None:
    levels = (cost + (1 << (LEVEL_SHIFT - 1))) >> LEVEL_SHIFT
    level = min(max(levels // LEVEL_PARTS, 0), LEVELS - 1)
    priority = (cost - (levels << LEVEL_SHIFT) - LEAST_COST) >> COST_SHIFT
    priority = min(max(priority, 0), PRIORITIES - 1)
    group, bit = priority >> 6, 1 << (priority & 63)
    entry = frontier.spare
    if entry < 0:
        entry = frontier.floor = frontier.floor - ENTRY
    else:
        frontier.spare = entries[entry + NEXT]
    used = frontier.used[level, group] if (frontier.groups[level] >> group) & 1 else 0
    entries[entry + PARENT], entries[entry + MOVE] = parent, move
    entries[entry + NEXT] = frontier.newest[level, priority] if used & bit else -1
    frontier.newest[level, priority], frontier.used[level, group] = entry, used | bit
    frontier.groups[level] |= 1 << group
    frontier.highest = max(frontier.highest, level)
    frontier.waiting += 1


@kernel(inline=True)
def busy_level(frontier: Record, level: int) -> int:
    """The highest level with a move, from `level` down and then from the top. One must have."""
    while level < 0 or not frontier.groups[level]:
        level = frontier.highest if level < 0 else level - 1
    return level


@kernel(inline=True)
def pop(frontier: Record, entries: Ints, level: int) -> tuple[int, int]:
    """Take the newest of a level's cheapest moves. Return its state and itself."""
    group = trailing_zeros(frontier.groups[level])
    used = frontier.used[level, group]
    priority = 64 * group + trailing_zeros(used)
    entry = frontier.newest[level, priority]
    frontier.newest[level, priority] = entries[entry + NEXT]
    if entries[entry + NEXT] < 0:
        frontier.used[level, group] = used & (used - 1)
        if not used & (used - 1):
            frontier.groups[level] ^= 1 << group
    entries[entry + NEXT], frontier.spare = frontier.spare, entry
    frontier.waiting -= 1
    return wide(entries[entry + PARENT]), wide(entries[entry + MOVE])
