"""The one loop in which a player, shown only views, has its moves taken by the referee."""

import hashlib
import random
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from winnable.core.game import AnyGame, AnyView, Policy
from winnable.core.options import Option, count
from winnable.core.players import PlayDeal, Played, Player, Start
from winnable.core.shipping import Shipped
from winnable.rules.errors import InputError, check_range
from winnable.solvers.core.budget import Budget

# A user's player: given the view, its legal moves and a generator, one move or None to give up.
Strategy: TypeAlias = Callable[[AnyView, list[Any], random.Random], Any]

MOST_MOVES = 2000
MAX_MOVES = Option(
    "max_moves", f"Moves after which your strategy has lost.  [default: {MOST_MOVES}]", count, "N"
)


class StrategyError(InputError):
    """A user's strategy raised an exception, or chose a move that is not legal.

    From a study, `partial` is the result for the seeds before it.
    """

    partial: Any = None


def play_out(game: AnyGame, rules: Any, start: Start, policy: Policy) -> Played:
    """Play until the policy stops. A game that has not ended by then is lost."""
    position, _, seen = start
    line: list[Any] = []
    seen = game.seen_at(position, rules) if seen is None else seen
    while moves := policy(game.view(position, seen, rules)):
        for move in moves:
            before, position = position, game.play(position, move, rules)
            seen = game.remember(seen, before, move, position, rules)
        line += moves
    verdict = game.ending(position, seen, rules) or game.endings.lost
    return Played(verdict, line, 0, game.score(position, rules))


def generator_for(number: int) -> random.Random:
    """A game's own generator. Hashing keeps it repeatable, and unrelated to any shuffle."""
    return random.Random(hashlib.sha256(f"strategy {number}".encode()).digest())


def strategy_player(game: AnyGame, strategy: Shipped) -> Player:
    """A user's function as a player."""

    def prepare(rules: Any, budget: Budget, max_moves: int = MOST_MOVES) -> PlayDeal:
        limit = check_range("--max-moves", max_moves, 1)
        function, opposed = strategy.load(), game.opposed(rules, budget)

        def play(start: Start) -> Played:
            policy = _Asker(strategy.name, function, start.number, limit)
            return play_out(game, rules, start, opposed(policy))

        return play

    description, nodes = f"strategy {strategy.name}", game.players[0].max_nodes
    return Player(strategy.name, description, prepare, (MAX_MOVES,), game.endings, nodes)


class _Asker:
    """Asks a strategy for one move at a time, and holds it to the legal ones."""

    def __init__(self, name: str, function: Strategy, number: int, limit: int) -> None:
        self._name, self._function, self._number, self._limit = name, function, number, limit
        self._generator = generator_for(number)
        self._asked = 0

    def __call__(self, view: AnyView) -> Sequence[Any]:
        if self._asked == self._limit or view.game.ending(view.position, view.seen, view.rules):
            return ()
        if not (moves := view.legal_moves()):
            return ()
        self._asked += 1
        try:
            move = self._function(view, moves.copy(), self._generator)
        except Exception as error:
            raise self._fault(f"raised {type(error).__name__}: {error}") from error
        if move is None:
            return ()
        try:
            return (moves[moves.index(move)],)
        except ValueError:
            raise self._fault(f"chose {repr(move)[:120]}, which is not a legal move") from None

    def _fault(self, deed: str) -> StrategyError:
        where = f"on seed {self._number}, at its move {self._asked}"
        return StrategyError(f"{where}, the strategy {self._name} {deed}")
