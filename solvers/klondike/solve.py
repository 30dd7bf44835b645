"""Deciding a Klondike position with all cards known."""

import functools
import threading

from winnable.rules import klondike
from winnable.rules.cards import UNKNOWN
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import Move, line_length
from winnable.solvers.core.budget import Budget, Meter, Solution, Verdict
from winnable.solvers.klondike.pruning import ALL_PRUNINGS, Pruning
from winnable.solvers.klondike.referee import NOT_A_WIN, as_moves, lay_out
from winnable.solvers.klondike.search import LOST, WON
from winnable.solvers.klondike.state import describe
from winnable.solvers.klondike.workspace import Workspace, begin

_threads = threading.local()


def solve(
    position: Position,
    rules: Rules,
    budget: Budget,
    prunings: Pruning = ALL_PRUNINGS,
    eager: bool = False,
) -> Solution:
    """Win `position` with a line that `rules` has replayed, prove it lost, or run out of budget.

    `eager` starts every relaxed game at once. It is slower, and lets easy deals test them.
    """
    verdict, meter = _search(position, rules, budget, prunings, eager)
    line = checked_line(workspace(), position, rules) if verdict == "winnable" else ()
    return Solution(verdict, line, meter.nodes, meter.seconds)


def decide(position: Position, rules: Rules, budget: Budget) -> Solution:
    """The verdict alone. A win has been replayed by the compiled referee, and its line let go."""
    verdict, meter = _search(position, rules, budget, ALL_PRUNINGS, False)
    return Solution(verdict, (), meter.nodes, meter.seconds)


def workspace() -> Workspace:
    """This thread's."""
    if not hasattr(_threads, "workspace"):
        _threads.workspace = Workspace()
    work: Workspace = _threads.workspace
    return work


def verdict_of(work: Workspace, outcome: int) -> Verdict:
    if outcome == WON and work.space["length"] == NOT_A_WIN:
        raise RuntimeError("the referee refused the solver's line")
    return "winnable" if outcome == WON else "unwinnable" if outcome == LOST else "unknown"


def checked_line(work: Workspace, position: Position, rules: Rules) -> tuple[Move, ...]:
    """The line that the search has just found, once `rules` agrees with the compiled referee."""
    writer = work.space["writer"]
    line = as_moves(writer["line"][: writer["count"]].tolist())
    try:
        end = klondike.replay(position, line, rules)
    except IllegalMoveError as error:
        raise RuntimeError(f"the solver planned an illegal move: {error}") from error
    if not end.is_won or line_length(line) != work.space["length"]:
        raise RuntimeError("the solver's line is not the win that the referee counted")
    return line


@functools.cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    _run(klondike.deal(0), klondike.named_rules("standard"), Budget(), ALL_PRUNINGS, False)


def _search(
    position: Position, rules: Rules, budget: Budget, prunings: Pruning, eager: bool
) -> tuple[Verdict, Meter]:
    klondike.check_position(position, rules)
    if UNKNOWN in position.stock + position.waste or any(UNKNOWN in p for p in position.tableau):
        raise InputError("a position with unknown cards cannot be solved; ask for a hint instead")
    warm_up()
    return _run(position, rules, budget, prunings, eager)


def _run(
    position: Position, rules: Rules, budget: Budget, prunings: Pruning, eager: bool
) -> tuple[Verdict, Meter]:
    meter, work = Meter(budget), workspace()
    work.allow(budget.table_bytes)
    work.deal["prunings"], work.deal["eager"] = prunings, eager
    describe(work.deal, position, rules)
    lay_out(work.referee, position, rules)
    begin(work.space, work.nodes, work.ends)
    return verdict_of(work, work.finish(meter)), meter
