"""Searches of the relaxed games, run beside the real one, which their dead ends prune.

Each game joins in once the real search has done enough work, and then gets a fixed share of it.
Whatever a search proves is kept, so one that is cut short goes on where it stopped the next time.
"""

import numpy as np

from winnable.solvers.core.arrays import Record, Records
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.deadends import (
    KNOWN,
    add_alive,
    add_dead_end,
    forget_all,
    is_alive,
    is_dead,
)
from winnable.solvers.klondike.pruning import DEAD_ENDS, STOCK_ORDER
from winnable.solvers.klondike.relaxation import Relaxed, relax
from winnable.solvers.klondike.relaxed_moves import COST, add_way, list_options, option

ALIVE, DEAD, UNDECIDED, ALL_DEAD = range(4)

FOLLOWED = np.array([0, 6, 12, 18])  # the stock places that each game follows
JOINS_AT = np.array([1_000, 20_000, 100_000, 3_000_000])  # nodes
SHARE = 16  # nodes for each step of one game; a step takes about as long as eight nodes
MOST_STEPS = 50_000  # of one attempt, during which the clock is not seen
MOST_DEPTH = 256

PROVER = np.dtype(
    [
        ("head_start", np.int64),  # nodes credited to the real search before it starts
        ("games", np.int64),  # how many have joined in
        ("steps", np.int64),  # relaxed states expanded
        ("spent", np.int64, len(FOLLOWED)),
        ("known", KNOWN),
    ]
)


@kernel(inline=True)
def _next_option(options: Record) -> Relaxed:
    """Bring the cheapest option not yet tried forward. If it is dead, dearer ways often are too."""
    words, index = options.words, options.tried
    best = index
    for other in range(index + 1, options.count):
        if words[other, COST] < words[best, COST]:
            best = other
    for word in range(COST + 1):
        words[index, word], words[best, word] = words[best, word], words[index, word]
    options.tried += 1
    return option(options, index)


@kernel
def refute(
    deal: Record, prover: Record, ends: Records, path: Records, state: Relaxed, until: int
) -> int:
    """Search a relaxed state depth first, until it is decided or so many steps have been taken."""
    known = prover.known
    depth = path[0].count = path[0].first_way = path[0].tried = wide(0)
    add_way(path[0], state, depth)
    while True:
        if path[depth].tried == path[depth].count:
            if depth == 0:
                return DEAD
            depth -= 1
            add_dead_end(known, ends, option(path[depth], path[depth].tried - 1))
            continue
        state = _next_option(path[depth])
        if not state.key or is_alive(known, state) or depth + 1 == len(path):
            break
        if not is_dead(known, ends, state):
            if prover.steps >= until:
                return UNDECIDED
            prover.steps += 1
            depth += 1
            list_options(deal, path[depth], state)
    for level in range(depth + 1):
        add_alive(known, option(path[level], path[level].tried - 1))
    return ALIVE


@kernel
def _attempt(
    deal: Record,
    prover: Record,
    ends: Records,
    path: Records,
    nodes: Records,
    index: int,
    followed: int,
    until: int,
) -> int:
    """Try to refute the first node, or else this one and as many of its ancestors as are dead."""
    verdict, at = UNDECIDED, 0
    while True:
        state = relax(deal, nodes[at].key, nodes[at].reach, followed)
        result = refute(deal, prover, ends, path, state, until)
        if at == 0 and result == DEAD:
            return ALL_DEAD
        if result == DEAD:
            verdict, at = DEAD, nodes[at].parent
        elif at == 0 and result == ALIVE and verdict != DEAD and index:
            at = index
        else:
            return verdict


@kernel
def judge(
    deal: Record,
    prover: Record,
    ends: Records,
    path: Records,
    nodes: Records,
    index: int,
    work: int,
) -> int:
    """DEAD if a real node is shown to be lost, ALL_DEAD if the first node is, else UNDECIDED.

    `work` is the number of nodes that the real search has counted.
    """
    if not deal.prunings & DEAD_ENDS:
        return UNDECIDED
    work += prover.head_start
    games = len(FOLLOWED) if deal.draw > 1 and deal.prunings & STOCK_ORDER else 1
    if prover.games < games and work >= JOINS_AT[prover.games]:
        if prover.games == 0:
            forget_all(prover.known)
        prover.spent[prover.games] = 0
        prover.games += 1

    node = nodes[index]
    for game in range(1 if prover.games > 1 else 0, prover.games):
        if is_dead(prover.known, ends, relax(deal, node.key, node.reach, FOLLOWED[game])):
            return DEAD
    for game in range(prover.games):
        if prover.spent[game] * SHARE <= work:
            before = prover.steps
            until = before + min(work // (2 * SHARE) + 100, MOST_STEPS)
            verdict = _attempt(deal, prover, ends, path, nodes, index, FOLLOWED[game], until)
            prover.spent[game] += prover.steps - before + 1
            if verdict != UNDECIDED:
                return verdict
    return UNDECIDED
