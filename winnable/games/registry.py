"""The list of games."""

import functools
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import Any, TypeVar

from winnable.core.game import AnyGame, Game
from winnable.rules.errors import InputError

# The `game` module of each of these folders has its `GAMES`. The first game is the default.
FAMILIES = ("klondike", "hopscotch", "checkers")

G = TypeVar("G", bound=Game[Any, Any, Any] | type[Game[Any, Any, Any]])

_guests: dict[str, AnyGame] = {}


def register(game: G) -> G:
    """Add a game of your own, given as a subclass of `Solitaire` or as an instance of one.

    Every function then takes its name. Registering a name again replaces your earlier game.
    """
    made: Any = game() if isinstance(game, type) else game
    if not isinstance(made, Game) or not isinstance(getattr(made, "name", None), str):
        raise InputError("a game is a subclass of `Solitaire` with a `name`")
    if any(_key(made.name) in _names(own) for own in _shipped()):
        raise InputError(f"there is a game called {made.name!r} already")
    _guests[_key(made.name)] = made
    return game


def is_guest(game: AnyGame) -> bool:
    """Whether a game was defined outside this package."""
    return _key(game.name) in _guests


def all_games() -> tuple[AnyGame, ...]:
    return (*_shipped(), *_guests.values())


def find_game(name: str) -> AnyGame:
    if game := _guests.get(_key(name)) or _find_shipped(_key(name)):
        return game
    names = ", ".join(game.name for game in all_games())
    raise InputError(f"no game is called {name!r}; choose from {names}")


def game_taking(options: Iterable[str]) -> AnyGame:
    """The first game that has the most of these options: `--fen` alone means checkers."""
    names = set(options)

    def shared(game: AnyGame) -> int:
        own = (*game.rule_options, *game.position_options, *game.solve_options)
        return len(names & {option.name for option in own})

    return max(_shipped(), key=shared)


def _shipped() -> Iterator[AnyGame]:
    for family in FAMILIES:
        yield from import_module(f"winnable.games.{family}.game").GAMES


@functools.lru_cache(maxsize=256)
def _find_shipped(key: str) -> "AnyGame | None":
    return next((game for game in _shipped() if key in _names(game)), None)


def _names(game: AnyGame) -> list[str]:
    return [_key(name) for name in (game.name, *game.aliases)]


def _key(name: object) -> str:
    """A name without its case, spaces or punctuation: "Baker's Game" is `bakers-game`."""
    return "".join(filter(str.isalnum, str(name).lower()))
