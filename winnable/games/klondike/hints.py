"""Klondike's hints."""

from winnable.core.advice import Advice, Choice
from winnable.core.game import View
from winnable.games.klondike.players import MAX_EFFORT, effort_option
from winnable.rules.cards import DECK, UNKNOWN
from winnable.rules.errors import InputError, check_range
from winnable.rules.klondike import Position, Rules, vegas_payout
from winnable.rules.solitaire import Move

HINT_EFFORT = 250_000
OPTIONS = (effort_option(HINT_EFFORT),)

_NOT_SOLVED = (
    "It is not the share of deals that could be won with all cards known, which is higher."
)
CHANCE_MEANS = (
    "Each figure estimates the chance of winning for a strong player who makes these moves and "
    f"never sees a card before it is turned up. {_NOT_SOLVED}"
)
MONEY_MEANS = (
    "Each figure estimates how the game ends, on average, for a strong player who makes these "
    "moves and never sees a card before it is turned up: the payout, with the $52 stake taken "
    "off, or as a share, the part of the deck that gets home. Neither is the chance of winning."
)
FREE_LOOK = "Passes are unlimited, so looking through the stock first costs nothing."
NO_WAY = "The search found no way to turn up another card or to win."


def advise(view: View[Rules, Position, Move], effort: int = HINT_EFFORT) -> Advice:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    if view.position.waste[-1:] == (UNKNOWN,):
        raise InputError("the top card of the waste is face up, so it cannot be ??")
    from winnable.solvers.klondike.fair.advice import rank_lines

    rules = view.rules
    ranking = rank_lines(view.position, rules, effort)
    lowest, highest = vegas_payout(0), vegas_payout(len(DECK))
    choices = tuple(
        Choice(moves, value, lowest + value * (highest - lowest) if rules.vegas else None)
        for moves, value in ranking.lines
    )
    note = FREE_LOOK if ranking.free_look else "" if choices else NO_WAY
    return Advice(choices, MONEY_MEANS if rules.vegas else CHANCE_MEANS, note)
