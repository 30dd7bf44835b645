"""Hopscotch's players who see only the table, and its hints."""

from collections.abc import Callable

from winnable.games.protocol import Deal, Outcome, Player
from winnable.hints import Adviser, Choice, Hint
from winnable.options import Option, count
from winnable.rules.errors import check_range
from winnable.rules.hopscotch import Position, Rules, deal
from winnable.rules.solitaire import Move, line_length
from winnable.solvers.core.budget import Budget
from winnable.solvers.hopscotch.greedy import greedy_moves
from winnable.solvers.hopscotch.play import play_game
from winnable.solvers.hopscotch.view import view_of

GAME_EFFORT = 32
HINT_EFFORT = 128
MAX_EFFORT = 1024

CHANCE_MEANS = (
    "Each figure estimates the chance of winning for the fair player, which makes these moves and "
    "never sees a card before it is turned. 0% is proved: no order of the stock wins."
)
LOST = "No order of the stock wins from here. The first choice plays for the score."
OVER = "The game cannot be won, and no card can move."


def _effort(default: int) -> Option:
    return Option("effort", f"Readings of the reserves kept.  [default: {default}]", count, "N")


def _outcome(end: Position, line: list[Move], nodes: int = 0) -> Outcome:
    return Outcome("won" if end.is_won else "lost", nodes, line_length(line), end.score)


def _prepare_greedy(rules: Rules, budget: Budget) -> Callable[[Position], Outcome]:
    return lambda start: _outcome(*play_game(start, rules, greedy_moves))


def _prepare_fair(
    rules: Rules, budget: Budget, effort: int = GAME_EFFORT
) -> Callable[[Position], Outcome]:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.hopscotch.fair import FairPlayer

    def play(start: Position) -> Outcome:
        player = FairPlayer(effort, budget)
        return _outcome(*play_game(start, rules, player), player.nodes)

    play_game(deal(0), Rules(), FairPlayer(2))
    return play


def _advise(game: Deal[Rules, Position, Move], effort: int = HINT_EFFORT) -> Hint:
    effort = check_range("--effort", effort, 1, MAX_EFFORT)
    from winnable.solvers.hopscotch.advice import advise

    view = view_of(game.position, game.rules)
    choices = tuple(Choice(*line) for line in advise(view, effort))
    note = OVER if not choices else "" if choices[0].estimate else LOST
    return Hint(game, view.position, choices, CHANCE_MEANS, note)


GREEDY = Player("greedy", "greedy player", _prepare_greedy)
FAIR = Player("fair", "fair player", _prepare_fair, (_effort(GAME_EFFORT),))
ADVISER = Adviser(_advise, (_effort(HINT_EFFORT),))
