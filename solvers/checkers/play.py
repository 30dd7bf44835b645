"""Whole games, refereed by the rules."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from winnable.rules.checkers import (
    Move,
    Outcome,
    Position,
    Side,
    Variant,
    outcome,
    positions,
)
from winnable.solvers.checkers import weights
from winnable.solvers.checkers.endgames import store
from winnable.solvers.checkers.engine import Engine, check_depth, table_bytes
from winnable.solvers.core.budget import Budget, Meter

Chooser: TypeAlias = Callable[[Sequence[Position]], Move]  # from a game's positions so far


class Played(NamedTuple):
    moves: tuple[Move, ...]
    outcome: Outcome


class Contestant:
    """An engine with its limits for a move. Without a time limit or threads its play never varies.

    It uses the usual tables even where larger ones have been built, for the same reason.
    """

    def __init__(
        self,
        variant: Variant,
        budget: Budget,
        depth: int | None = None,
        network: str | None = None,
        pieces: int | None = None,
        progress: store.Progress = store.silently,
        jobs: int = 1,
    ) -> None:
        self.budget, self.depth, self.nodes = budget, check_depth(depth), 0
        self.meter: Callable[[Budget], Meter] = Meter
        evaluation = weights.load(variant, network)
        pieces = store.pieces_within(budget.memory) if pieces is None else pieces
        tables = store.load(variant, pieces, progress) if pieces else store.NO_TABLES
        self.engine = Engine(variant, tables, evaluation, table_bytes(budget, depth), jobs)

    def new_game(self) -> None:
        self.engine.forget()
        self.nodes = 0

    def __call__(self, game: Sequence[Position]) -> Move:
        meter = self.meter(self.budget)
        move = self.engine.best_move(game, meter, self.depth)
        self.nodes += meter.nodes
        return move


def play_game(
    first: Position, opening: Sequence[Move], players: Mapping[Side, Chooser], variant: Variant
) -> Played:
    game, moves = positions(first, opening, variant), list(opening)
    while (end := outcome(game, variant)) is None:
        moves.append(players[game[-1].turn](game))
        game.append(positions(game[-1], moves[-1:], variant)[-1])
    return Played(tuple(moves), end)
