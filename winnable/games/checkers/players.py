"""The checkers engine as a player: in studies, against a strategy, and on call."""

import dataclasses
import functools
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from winnable.core.game import AnyGame, AnyView, Deal, Policy, View
from winnable.core.options import BUDGET, sort_options
from winnable.core.play import play_out
from winnable.core.players import PLAYED_OR_DRAWN, PlayDeal, Played, Player, Start
from winnable.core.progress import progress_bar
from winnable.games.checkers.options import DEPTH, open_budget, or_else
from winnable.rules.checkers import Move, Position, Variant
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget

if TYPE_CHECKING:
    from winnable.solvers.checkers.play import Contestant

STUDY_NODES = 20_000  # for each move


@functools.cache
def players_of(game: AnyGame) -> tuple[Player, ...]:
    depth = dataclasses.replace(
        DEPTH, help=f"Plies to search, within --max-nodes ({STUDY_NODES:,})."
    )
    prepare, words = functools.partial(_prepare_engine, game), "the first player in self-play"
    return (Player("engine", words, prepare, (depth,), PLAYED_OR_DRAWN, STUDY_NODES),)


def engine_opposes(rules: Variant, budget: Budget) -> Callable[[Policy], Policy]:
    """A policy takes the side that moves first in this variant, and the engine the other."""
    engine = _contestant(rules, budget)

    def new_game(policy: Policy) -> Policy:
        engine.new_game()
        return lambda view: policy(view) if view.turn == rules.first else _reply(engine, view)

    return new_game


@dataclass
class CheckersEngine:
    """Chooses moves in a game in progress, and keeps what it learns from one call to the next.

    With no limit given, it searches 20,000 nodes a move.
    """

    depth: int | None = None
    max_nodes: int | str | None = None
    time_limit: float | None = None
    memory: int | str | None = None
    weights: str | os.PathLike[str] | None = None
    _playing: dict[Variant, "Contestant"] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def move(self, game: Deal[Variant, Position, Move] | View[Variant, Position, Move]) -> Move:
        """One of `game.legal_moves()`."""
        if not isinstance(getattr(game, "rules", None), Variant):
            raise InputError("the engine takes a checkers deal, or a view of one")
        if not game.legal_moves():
            raise InputError("the game is over: the side to move has no move")
        if game.rules not in self._playing:
            given = {option.name: getattr(self, option.name) for option in BUDGET}
            (limits,) = sort_options(given, "the engine", BUDGET)
            budget = or_else(open_budget(limits, self.depth), max_nodes=STUDY_NODES)
            weights = None if self.weights is None else os.fspath(self.weights)
            self._playing[game.rules] = _contestant(game.rules, budget, self.depth, weights)
        return self._playing[game.rules](game.seen)

    @property
    def nodes(self) -> int:
        """Searched since the last `new_game`."""
        return sum(contestant.nodes for contestant in self._playing.values())

    def new_game(self) -> None:
        """Forget what was learnt, so that the next game goes as it would for a new engine."""
        for contestant in self._playing.values():
            contestant.new_game()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_playing": {}}


def _contestant(
    rules: Variant, budget: Budget, depth: int | None = None, weights: str | None = None
) -> "Contestant":
    from winnable.solvers.checkers.play import Contestant

    return Contestant(rules, budget, depth, weights, progress=progress_bar)


def _reply(engine: "Contestant", view: AnyView) -> Sequence[Move]:
    return () if view.game.ending(view.position, view.seen, view.rules) else (engine(view.seen),)


def _prepare_engine(
    game: AnyGame, rules: Variant, budget: Budget, depth: int | None = None
) -> PlayDeal:
    engine = _contestant(rules, budget, depth)

    def play(start: Start) -> Played:
        engine.new_game()
        played = play_out(game, rules, start, functools.partial(_reply, engine))
        return played._replace(nodes=engine.nodes)

    return play
