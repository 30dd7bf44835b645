"""The list of games."""

import difflib
import functools
import os
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from typing import Any, TypeVar

from winnable.core.game import AnyGame, Game
from winnable.rules.errors import InputError

# The `game` module of each of these folders has its `GAMES`. The first game is the default.
FAMILIES = ("klondike", "hopscotch", "checkers", "patience")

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
    return (*(game for game in _shipped() if game.listed), *_guests.values())


def find_game(name: str) -> AnyGame:
    if game := _guests.get(_key(name)) or _find_shipped(_key(name)):
        return game
    close = difflib.get_close_matches(
        str(name)[:40].lower(), [game.name for game in all_games()], 1
    )
    advice = f"did you mean {close[0]}? " if close else ""
    raise InputError(f"no game is called {name!r}; {advice}`winnable games` lists them")


def engine_for(game: AnyGame, options: Mapping[str, Any]) -> AnyGame:
    """`game`, or the general engine in its name if these options hold house rules."""
    if not game.house_rules(options):
        return game
    from winnable.games.patience.house import under_house_rules

    return under_house_rules(game)


def rules_in_file(
    game: "AnyGame | None", path: str | os.PathLike[str]
) -> tuple[AnyGame, dict[str, Any]]:
    """The game that a TOML file describes, or changes if `game` was named; and its rule options."""
    from winnable.games.patience.options import OWN, read_file, spelt_in_full

    like, stated = read_file(path)
    model = None if like is None else find_game(like)
    if game is None:
        game = model if model and model.family == OWN else find_game(OWN)
    if game.name == OWN:
        return game, stated if model is None else spelt_in_full(model.name, stated)
    if model not in (None, game):
        raise InputError(f"{os.fspath(path)} holds rules for {like}, not for {game.name}")
    return game, stated if game.family == OWN else {k: v for k, v in stated.items() if k != "title"}


def game_taking(options: Iterable[str]) -> AnyGame:
    """The first game that has the most of these options: `--fen` alone means checkers."""
    names = set(options) - {"jobs"}  # how much of the machine to use says nothing about the game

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
