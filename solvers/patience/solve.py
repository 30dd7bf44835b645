"""Deciding a position of any patience game with all cards known."""

import functools

from winnable.rules import patience
from winnable.rules.cards import UNKNOWN
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.patience import Position, Rules
from winnable.solvers.core.budget import Budget, Meter, Solution
from winnable.solvers.patience.building import solve as building
from winnable.solvers.patience.clearing import solve as clearing
from winnable.solvers.patience.outcomes import LOST, WON
from winnable.solvers.patience.pruning import ALL_PRUNINGS, Pruning

WARM_UP = Budget(memory=1 << 24)


def solve(
    position: Position,
    rules: Rules,
    budget: Budget,
    prunings: Pruning = ALL_PRUNINGS,
    short: bool = True,
) -> Solution:
    """Win `position` with a replayed line, prove it lost, or run out of budget.

    Of `prunings`, only those that hold under `rules` are used. Without `short` the line keeps its
    detours, which saves time where nobody will read it.
    """
    patience.check_position(position, rules)
    if UNKNOWN in position.cards():
        raise InputError("a position with unknown cards cannot be solved; ask for a hint instead")
    warm_up(rules)
    return _solve(position, rules, budget, prunings, short)


def warm_up(rules: Rules | None = None) -> None:
    """Compile the kernels that these rules need, or all of them, or load them from the cache."""
    for builds in (True, False) if rules is None else (rules.builds,):
        _warm_up("eight-off" if builds else "tripeaks")


@functools.cache
def _warm_up(game: str) -> None:
    rules = patience.named_rules(game)
    _solve(patience.deal(1, rules), rules, WARM_UP, ALL_PRUNINGS, True)


def _solve(
    position: Position, rules: Rules, budget: Budget, prunings: Pruning, short: bool
) -> Solution:
    meter = Meter(budget)
    family = building if rules.builds else clearing
    try:
        outcome, moves, end = family.search(position, rules, meter, prunings, short)
    except IllegalMoveError as error:
        raise RuntimeError(f"the solver planned an illegal move: {error}") from error
    if outcome != WON:
        return Solution(
            "unwinnable" if outcome == LOST else "unknown", (), meter.nodes, meter.seconds
        )
    if not end.is_won:
        raise RuntimeError("the solver's line does not win")
    return Solution("winnable", tuple(moves), meter.nodes, meter.seconds)
