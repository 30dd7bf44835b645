"""Hopscotch's hints."""

from winnable.core.advice import Advice, Choice
from winnable.core.game import View
from winnable.games.hopscotch.players import MAX_EFFORT, effort_option
from winnable.rules.errors import check_range
from winnable.rules.hopscotch import Position, Rules
from winnable.rules.solitaire import Move
from winnable.solvers.hopscotch.view import view_of

HINT_EFFORT = 128
OPTIONS = (effort_option(HINT_EFFORT),)

CHANCE_MEANS = (
    "Each figure estimates the chance of winning for the fair player, which makes these moves and "
    "never sees a card before it is turned. 0% is proved: no order of the stock wins."
)
LOST = "No order of the stock wins from here. The first choice plays for the score."
OVER = "The game cannot be won, and no card can move."


def advise(view: View[Rules, Position, Move], effort: int = HINT_EFFORT) -> Advice:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.hopscotch import advice

    lines = advice.advise(view_of(view.position, view.rules), effort)
    choices = tuple(Choice(*line) for line in lines)
    note = OVER if not choices else "" if choices[0].estimate else LOST
    return Advice(choices, CHANCE_MEANS, note)
