"""The functions for one deal or position. Their keywords are the commands' flags."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from winnable.api.keywords import (
    DealKeywords,
    PlayoutKeywords,
    ReviewKeywords,
    SolveKeywords,
    Subject,
    spelt_keywords,
)
from winnable.core.game import AnyDeal, AnyGame, Deal, Result
from winnable.core.options import BUDGET, Option, given, sort_options
from winnable.core.players import Start
from winnable.core.solitaire.result import SolitaireResult
from winnable.core.solitaire.review import Review
from winnable.games.registry import engine_for
from winnable.games.requests import as_strategy, find_player, resolve
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.solvers.core.budget import Budget

if TYPE_CHECKING:
    from winnable.games.checkers.results import CheckersResult
    from winnable.games.checkers.review import CheckersReview


def set_up(
    game: AnyGame,
    values: Mapping[str, Any],
    offered: Callable[[AnyGame], Iterable[Iterable[Option]]] = lambda _: (),
) -> tuple[AnyDeal, list[dict[str, Any]]]:
    """The deal that resolved options name, and the other options, shared out among the groups
    that the game `offered`."""
    engine = engine_for(
        game, {o.name: o.read(values[o.name]) for o in game.rule_options if o.name in values}
    )
    owner = game.name + " under house rules" * (engine is not game)
    own = game.rule_options + game.position_options
    named, *shares = sort_options(values, owner, own, *offered(engine))
    source = named.get("deal")
    if isinstance(source, Deal) and source.game != engine:
        named["deal"] = source.to_json()
    return engine.set_up(**named), shares


@spelt_keywords
def deal(game: Subject = None, **options: Unpack[DealKeywords]) -> Deal[Any, Any, Any]:
    """The game that the options name, such as `seed=42, draw=3` or `deal="mine.txt"`."""
    return set_up(*resolve(game, options))[0]


@overload
def solve(game: Literal["checkers"], **options: Unpack[SolveKeywords]) -> "CheckersResult": ...  # type: ignore[overload-overlap]
@overload
def solve(game: Subject = None, **options: Unpack[SolveKeywords]) -> SolitaireResult: ...
@spelt_keywords
def solve(game: Subject = None, **options: Unpack[SolveKeywords]) -> Result:
    """Decide one deal or analyse one position.

    >>> solve("klondike", seed=42, draw=3).verdict
    'winnable'

    Takes the options of `deal`, the budget (`time_limit`, `max_nodes`, `memory`), and the game's
    own, such as `shortest=True`. Raises InputError, naming the cause, on bad input.
    """
    found, values = resolve(game, options)
    dealt, (limits, settings) = set_up(found, values, lambda g: (BUDGET, g.solve_options))
    return dealt.game.solve(dealt, dealt.game.budget(limits, settings), **settings)


@overload
def review(game: Literal["checkers"], **options: Unpack[ReviewKeywords]) -> "CheckersReview": ...  # type: ignore[overload-overlap]
@overload
def review(game: Subject = None, **options: Unpack[ReviewKeywords]) -> Review: ...
@spelt_keywords
def review(game: Subject = None, **options: Unpack[ReviewKeywords]) -> Result:
    """Judge each move of a played game.

    Takes the options of `deal`, the line (`moves`) among them, and the budget for one position.
    """
    found, values = resolve(game, options)
    dealt, (limits, settings) = set_up(found, values, lambda g: (BUDGET, g.review_options))
    return dealt.game.review(dealt, dealt.game.budget(limits, settings), **settings)


@spelt_keywords
def playout(game: Subject = None, **options: Unpack[PlayoutKeywords]) -> Deal[Any, Any, Any]:
    """One deal, played to its end as `player` would play it in a study. The moves are `played`.

    >>> playout("klondike", seed=42, draw=3, player="solver").is_won
    True

    The solver makes no move in a deal that it cannot win.
    """
    found, values = resolve(game, options)
    chosen = values.pop("player", None)
    chosen = as_strategy(chosen) or chosen
    dealt, (limits, settings) = set_up(
        found, values, lambda g: (BUDGET, find_player(g, chosen).options)
    )
    dealt.game.known(dealt.position)
    player = find_player(dealt.game, chosen)
    play = player.prepare(
        dealt.rules, Budget(**{"max_nodes": player.max_nodes} | limits), **settings
    )
    return dealt.after(play(Start(dealt.position, dealt.seed or 0, dealt.seen)).moves)


@dataclass(frozen=True)
class Verification:
    """What replaying a line showed. `moves` counts the legal moves before any illegal one."""

    game: str
    legal: bool
    won: bool
    moves: int
    illegal_move: int | None = None  # its number, from 1
    reason: str | None = None

    def to_json(self) -> dict[str, Any]:
        return given(vars(self))

    def __str__(self) -> str:
        if not self.legal:
            return f"Move {self.illegal_move} is illegal: {self.reason}."
        moves = "The move is" if self.moves == 1 else f"All {self.moves} moves are"
        return f"{moves} legal, {'and the game is' if self.won else 'but the game is not'} won."


@spelt_keywords
def verify(game: Subject = None, **options: Unpack[DealKeywords]) -> Verification:
    """Replay a line under the rules. Takes the options of `deal`, the line (`moves`) among them."""
    found, values = resolve(game, options)
    try:
        end, _ = set_up(found, values)
    except IllegalMoveError as error:
        number = error.number or 1
        return Verification(found.name, False, False, number - 1, number, error.reason)
    if not end.played and "moves" not in values:
        raise InputError("there are no moves to verify: give them with --moves")
    return Verification(found.name, True, end.is_won, len(end.played))
