"""Klondike's players who see only the cards shown, and its hints."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from winnable.games.protocol import Deal, Outcome, Player
from winnable.hints import Adviser, Choice, Hint
from winnable.options import Option, count
from winnable.rules.cards import DECK
from winnable.rules.errors import check_range
from winnable.rules.klondike import Position, Rules, deal, vegas_payout
from winnable.rules.solitaire import Move, line_length
from winnable.solvers.core.budget import Budget

if TYPE_CHECKING:
    from winnable.solvers.klondike.fair.players import Played

GAME_EFFORT = 10_000
HINT_EFFORT = 250_000
MAX_EFFORT = 10**8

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


def _effort(default: int) -> Option:
    return Option(
        "effort", f"Nodes searched for one decision.  [default: {default // 1000}k]", count, "N"
    )


def _outcome(played: "Played", rules: Rules) -> Outcome:
    score = played.end.score
    payout = vegas_payout(score) if rules.vegas else None
    verdict = "won" if played.end.is_won else "lost"
    return Outcome(verdict, played.nodes, line_length(played.moves), score, payout)


def _prepare_greedy(rules: Rules, budget: Budget) -> Callable[[Position], Outcome]:
    from winnable.solvers.klondike.fair.players import play_greedy

    play_greedy(deal(0), rules)
    return lambda start: _outcome(play_greedy(start, rules), rules)


def _prepare_fair(
    rules: Rules, budget: Budget, effort: int = GAME_EFFORT
) -> Callable[[Position], Outcome]:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.klondike.fair.planner import Planner
    from winnable.solvers.klondike.fair.players import play_fair, warm_up
    from winnable.solvers.klondike.fair.weights import network_for, shipped

    warm_up()
    planner = Planner(shipped(network_for(rules)), effort)
    return lambda start: _outcome(play_fair(start, rules, planner), rules)


def _advise(game: Deal[Rules, Position, Move], effort: int = HINT_EFFORT) -> Hint:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.klondike.fair.advice import advise
    from winnable.solvers.klondike.fair.view import observe

    rules = game.rules
    view = observe(game.start, game.played, rules)
    advice = advise(view, rules, effort)
    lowest, highest = vegas_payout(0), vegas_payout(len(DECK))
    choices = tuple(
        Choice(moves, value, lowest + value * (highest - lowest) if rules.vegas else None)
        for moves, value in advice.lines
    )
    note = FREE_LOOK if advice.free_look else "" if choices else NO_WAY
    return Hint(game, view, choices, MONEY_MEANS if rules.vegas else CHANCE_MEANS, note)


GREEDY = Player("greedy", "greedy player", _prepare_greedy)
FAIR = Player("fair", "fair player", _prepare_fair, (_effort(GAME_EFFORT),))
ADVISER = Adviser(_advise, (_effort(HINT_EFFORT),))
