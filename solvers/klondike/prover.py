"""Searches of the relaxed games, run beside the real one, which their dead ends prune.

Each game is harder than the last. It joins in once the last has been won from the start and the
real search has done enough work. A loss from the start decides the deal, and a win guides the
real search.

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
from winnable.solvers.klondike.jams import is_jammed
from winnable.solvers.klondike.pruning import DEAD_ENDS, JAMS, STOCK_ORDER
from winnable.solvers.klondike.relaxation import Relaxed, relax
from winnable.solvers.klondike.relaxed_moves import COST, OPTIONS, add_way, list_options, option

ALIVE, DEAD, UNDECIDED, ALL_DEAD = range(4)

FOLLOWED = np.array([0, 3, 6, 9, 12, 18])  # the stock places that each game follows
# The nodes after which each joins in. Their redeals are free, so limited passes make them weaker.
JOINS_AT = np.array(
    [
        [0, 2_500, 10_000, 30_000, 150_000, 3_000_000],
        [0, 1_500, 40_000, 200_000, 1_000_000, 3_000_000],
    ]
)
# A step takes about as long as six nodes.
ROOT_SHARE = 3  # nodes for each step spent on the starting state
NODE_SHARE = 8  # and for each spent on later ones,
NODES_FROM = 2_000  # which begins after so many nodes
LEAST_STEPS, MOST_STEPS = 100, 50_000  # of one attempt, during which the clock is not seen
MOST_DEPTH = 256

PROVER = np.dtype(
    [
        ("games", np.int64),  # how many have joined in
        ("won", np.int64),  # and how many of those have been won from the start
        ("steps", np.int64),  # relaxed states expanded
        ("root_steps", np.int64),
        ("node_steps", np.int64),
        ("turn", np.int64),  # counts the attempts on later states, which go to each game in turn
        ("depth", np.int64),  # of the last line in `path` that was not refuted
        ("known", KNOWN),
        ("path", OPTIONS, MOST_DEPTH),
    ]
)


@kernel(inline=True)
def start_proving(prover: Record, ends: Records) -> None:
    prover.games = prover.won = prover.turn = 0
    prover.steps = prover.root_steps = prover.node_steps = 0
    forget_all(prover.known, ends)


@kernel(inline=True)
def state_on_path(prover: Record, depth: int) -> Relaxed:
    return option(prover.path[depth], prover.path[depth].tried - 1)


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
    deal: Record, prover: Record, ends: Records, state: Relaxed, steps: int, to_the_end: int
) -> int:
    """Search a relaxed state depth first, until it is decided or so many steps have been taken.

    to_the_end: a state that is known to be alive is searched too, so `path` holds a whole win.
    """
    known, path, until = prover.known, prover.path, prover.steps + min(steps, MOST_STEPS)
    depth = path[0].count = path[0].first_way = path[0].tried = wide(0)
    add_way(path[0], state, depth)
    while True:
        if path[depth].tried == path[depth].count:
            if depth == 0:
                return DEAD
            depth -= 1
            add_dead_end(known, ends, state_on_path(prover, depth))
            continue
        state = _next_option(path[depth])
        if not state.key or depth + 1 == MOST_DEPTH:
            break
        if is_dead(known, ends, state):
            continue
        if not to_the_end and is_alive(known, state):
            break
        if prover.steps >= until:
            return UNDECIDED
        if deal.prunings & JAMS and is_jammed(deal, state):
            add_dead_end(known, ends, state)
        else:
            prover.steps += 1
            depth += 1
            list_options(deal, path[depth], state)
    prover.depth = depth
    for level in range(depth + 1):
        add_alive(known, state_on_path(prover, level))
    return ALIVE


@kernel
def judge(
    deal: Record, prover: Record, ends: Records, nodes: Records, index: int, work: int
) -> int:
    """DEAD if a real node is shown to be lost, ALL_DEAD if the first node is, else UNDECIDED.

    `work` is the number of nodes that the real search has counted.
    """
    if not deal.prunings & DEAD_ENDS:
        return UNDECIDED
    work += JOINS_AT[0, -1] if deal.eager else 0
    games = len(FOLLOWED) if deal.draw > 1 and deal.prunings & STOCK_ORDER else 1

    # 1. Go on with the first game that has not been won from the start.
    game = prover.won
    joins = game < games and work >= JOINS_AT[deal.limited, game]
    if joins and prover.root_steps * ROOT_SHARE <= work:
        before, prover.games = prover.steps, game + 1
        state = relax(deal, nodes[0].key, nodes[0].reach, FOLLOWED[game])
        steps = work // (2 * ROOT_SHARE) + LEAST_STEPS
        result = refute(deal, prover, ends, state, steps, wide(True))
        prover.root_steps += prover.steps - before + 1
        if result == DEAD:
            return ALL_DEAD
        if result == ALIVE:
            prover.won += 1
            return UNDECIDED

    # 2. Look the node up. The later games' look-ups take in the first game's dead ends.
    node = nodes[index]
    if prover.known.count:
        for game in range(1 if prover.games > 1 else 0, prover.games):
            if is_dead(prover.known, ends, relax(deal, node.key, node.reach, FOLLOWED[game])):
                return DEAD

    # 3. Try to refute it, and as many of its ancestors as are dead.
    verdict = UNDECIDED
    if prover.won and work >= NODES_FROM and prover.node_steps * NODE_SHARE <= work:
        before, followed = prover.steps, FOLLOWED[prover.turn % prover.won]
        until = before + min(work // (2 * NODE_SHARE) + LEAST_STEPS, MOST_STEPS)
        while index > 0:
            state = relax(deal, nodes[index].key, nodes[index].reach, followed)
            if refute(deal, prover, ends, state, until - prover.steps, wide(False)) != DEAD:
                break
            verdict, index = DEAD, nodes[index].parent
        prover.node_steps += prover.steps - before + 1
        prover.turn += 1
    return verdict
