"""The prunings of the patience searches, and the rules under which each holds.

docs/patience-solver.md argues each. Some also wait until no row is left to deal, or no card is
left to refill a space; the kernels test that in each state.
"""

from collections.abc import Callable
from enum import IntFlag, auto

from winnable.rules.patience import Rules


class Pruning(IntFlag):
    SYMMETRY = auto()
    LATE_DRAWS = auto()
    SAFE_CARDS = auto()
    SAFE_STOCK = auto()
    WHOLE_RUNS = auto()
    LATE_LOANS = auto()
    KNOTS = auto()
    EARLIER_STOCK = auto()
    KINGS_FIRST = auto()
    PARTNERS = auto()
    RANK_COUNTS = auto()


NO_PRUNING = Pruning(0)
ALL_PRUNINGS = ~NO_PRUNING


def _goes_home_singly(rules: Rules) -> bool:
    return rules.goal == "foundations"


def _has_safe_cards(rules: Rules) -> bool:
    return _goes_home_singly(rules) and not (rules.runs == "unordered" and rules.worry_back)


def stock_is_loose(rules: Rules) -> bool:
    """Whether every card of the stock can be had at any time, at no cost."""
    return rules.stock == "waste" and rules.draw == 1 and rules.passes is None


HOLDS: dict[Pruning, Callable[[Rules], bool]] = {
    Pruning.SYMMETRY: lambda rules: rules.builds,
    Pruning.LATE_DRAWS: lambda rules: (
        rules.builds and rules.stock == "waste" and rules.refill != "waste"
    ),
    Pruning.SAFE_CARDS: _has_safe_cards,
    Pruning.SAFE_STOCK: lambda rules: _has_safe_cards(rules) and stock_is_loose(rules),
    Pruning.WHOLE_RUNS: lambda rules: (
        _goes_home_singly(rules) and rules.runs == "any" and not rules.cells
    ),
    Pruning.LATE_LOANS: _goes_home_singly,
    Pruning.KNOTS: lambda rules: (
        rules.goal in ("foundations", "piles")
        and rules.copies == 1
        and rules.spaces != "any"  # or it would hold, but hardly ever apply
        and not rules.cells
    ),
    Pruning.EARLIER_STOCK: lambda rules: not rules.builds,
    Pruning.KINGS_FIRST: lambda rules: rules.goal == "pairs",
    Pruning.PARTNERS: lambda rules: rules.goal == "pairs",
    Pruning.RANK_COUNTS: lambda rules: rules.goal == "hole",
}


def sound_prunings(rules: Rules) -> Pruning:
    """The prunings that keep a win whenever there is one under these rules."""
    return Pruning(sum(pruning for pruning, holds in HOLDS.items() if holds(rules)))
