"""Deciding a Klondike position with all cards known."""

import functools
import threading

from winnable.rules import klondike
from winnable.rules.cards import UNKNOWN
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.klondike import Position, Rules
from winnable.solvers.core.budget import Budget, Meter, Solution, Verdict
from winnable.solvers.klondike.line import play_plan
from winnable.solvers.klondike.plan import plan_win
from winnable.solvers.klondike.pruning import ALL_PRUNINGS, Pruning, settle
from winnable.solvers.klondike.search import LOST, PAUSED, WON
from winnable.solvers.klondike.state import STOCK_PLACES, STOCK_SHIFT, describe
from winnable.solvers.klondike.stock import reach_of
from winnable.solvers.klondike.workspace import Workspace

SLICE = 1 << 18  # nodes between looks at the clock

_threads = threading.local()


def solve(
    position: Position,
    rules: Rules,
    budget: Budget,
    prunings: Pruning = ALL_PRUNINGS,
    eager: bool = False,
) -> Solution:
    """Win `position` with a replayed line, prove it lost, or run out of budget.

    `eager` starts every relaxed game at once. It is slower, and lets easy deals test them.
    """
    klondike.check_position(position, rules)
    if UNKNOWN in position.stock + position.waste or any(UNKNOWN in p for p in position.tableau):
        raise InputError("a position with unknown cards cannot be solved; ask for a hint instead")
    warm_up()
    return _solve(position, rules, budget, prunings, eager)


@functools.cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    _solve(klondike.deal(0), klondike.named_rules("standard"), Budget(), ALL_PRUNINGS, False)


def _solve(
    position: Position, rules: Rules, budget: Budget, prunings: Pruning, eager: bool
) -> Solution:
    meter = Meter(budget)
    if not hasattr(_threads, "space"):
        _threads.space = Workspace()
    space: Workspace = _threads.space
    deal = space.deal
    talon = len(position.waste) + len(position.stock)
    # Each redeal worth making is followed by a card being taken, so more are as good as unlimited.
    redeals = talon if rules.passes is None else rules.passes - position.pass_number
    deal["draw"], deal["worry_back"], deal["prunings"] = rules.draw, rules.worry_back, prunings
    deal["limited"] = redeals < talon
    first = describe(deal, position)
    key = settle(deal, first, -1)
    places = (key >> STOCK_SHIFT) & STOCK_PLACES
    reach = reach_of(deal, places, (1 << len(position.waste)) - 1, min(redeals, talon))

    try:
        space.start(key, reach, budget.table_bytes, eager)
        outcome = PAUSED
        while outcome == PAUSED and (nodes := meter.next_slice(SLICE)):
            outcome = space.run(meter.nodes + nodes)
            meter.nodes = space.work
        if outcome != WON:
            verdict: Verdict = "unwinnable" if outcome == LOST else "unknown"
            return Solution(verdict, (), meter.nodes, meter.seconds)
        plan = plan_win(deal, space.moves, space.nodes, int(space.search["tops"][0]), first)
    finally:
        space.release()
    try:
        line = play_plan(position, rules, plan)
    except IllegalMoveError as error:
        raise RuntimeError(f"the solver planned an illegal move: {error}") from error
    return Solution("winnable", line, meter.nodes, meter.seconds)
