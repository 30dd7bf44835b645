"""Playing the exact search's plan out with real piles. The referee in `rules` makes every move."""

import functools
from collections.abc import Sequence

from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import Move
from winnable.solvers.klondike.cardsets import CARD
from winnable.solvers.klondike.plan import GOES_HOME
from winnable.solvers.klondike.steps import Step, moves_for


def play_plan(position: Position, rules: Rules, plan: Sequence[int]) -> tuple[Move, ...]:
    """The moves of a winning plan. Of two parents, a card lands on the one that stays longer."""
    steps = [Step(CARD[step % GOES_HOME], step >= GOES_HOME) for step in plan]
    goes_home_at = {step.card: time for time, step in enumerate(steps)}
    stays_longer = functools.partial(max, key=goes_home_at.__getitem__)
    line = []
    for step in steps:
        for move, after in moves_for(position, rules, step, stays_longer):
            line.append(move)
            position = after
    if not position.is_won:
        raise RuntimeError("the solver's line does not win")
    return tuple(line)
