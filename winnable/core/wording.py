"""Lines of play as advice tells them."""

from collections.abc import Sequence
from typing import Any

from winnable.core.game import AnyView

WIDTH = 80  # of a paragraph of advice
STEPS_TOLD = 3  # of a line; whoever asks again after those is told the next


def told(view: AnyView, moves: Sequence[Any], most: int = STEPS_TOLD) -> str:
    """The start of a line, in words."""
    steps = view.game.steps(view.position, moves, view.rules) or ["stop"]
    if len(steps) > most + 1:
        steps[most:] = [f"and {len(steps) - most} more steps"]
    return view.game.spoken("; ".join(steps))
