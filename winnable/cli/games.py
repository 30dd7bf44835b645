"""The games' options, as the flags of the commands that every game has."""

import functools
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import starmap
from typing import Any, Literal, TypeAlias, TypeVar

import click

from winnable.core.console import flag
from winnable.core.game import Game
from winnable.core.options import BUDGET, RULE, Option, given
from winnable.core.play import MAX_MOVES
from winnable.games.registry import all_games

F = TypeVar("F", bound=Callable[..., Any])
Group: TypeAlias = Literal["rules", "position", "solve", "review", "hint", "player", "budget"]

_GROUPS: dict[Group, Callable[[Game[Any, Any, Any]], Iterable[Option]]] = {
    "rules": lambda game: game.rule_options,
    "position": lambda game: game.position_options,
    "solve": lambda game: game.solve_options,
    "review": lambda game: game.review_options,
    "hint": lambda game: game.hint_options,
    "player": lambda game: (*(o for player in game.players for o in player.options), MAX_MOVES),
    "budget": lambda game: BUDGET,
}


def merged_options(offers: Iterable[tuple[Game[Any, Any, Any], Option]]) -> list[Option]:
    """One option for each name, whose help says which games take it and what it means to each."""
    options: dict[str, Option] = {}
    meanings: dict[str, dict[str, dict[str, None]]] = {}
    for game, option in offers:
        options.setdefault(option.name, option)
        meanings.setdefault(option.name, {}).setdefault(option.help, {})[game.family] = None

    families = {game.family for game in all_games()}

    def described(words: str, games: Collection[str]) -> str:
        return words + f"  ({', '.join(games)})" * (len(games) < len(families))

    return [
        replace(option, help="  ".join(starmap(described, meanings[name].items())))
        for name, option in options.items()
    ]


def game_options(*groups: Group, repeating: Collection[Group] = ()) -> Callable[[F], F]:
    """Add `--game`, and every game's options of these groups.

    The command receives `game`, a name or None, and as keywords the options that were given.
    """
    offers = [(game, o) for group in groups for game in all_games() for o in _GROUPS[group](game)]
    options = merged_options((game, option) for game, option in offers if option.flagged)
    lists = {o.name for group in repeating for game in all_games() for o in _GROUPS[group](game)}

    def decorate(command: F) -> F:
        @functools.wraps(command)
        def with_game(game: str | None, rule: tuple[str, ...], **values: Any) -> Any:
            chosen = given({option.name: values.pop(option.name) for option in options})
            return command(game=game, rule=rule or None, **values, **chosen)

        decorated: Any = click.option(
            RULE.flag, multiple=True, metavar=RULE.metavar, help=RULE.help
        )(with_game)
        for option in reversed(options):
            decorated = flag(option, repeats=option.name in lists)(decorated)
        names = ", ".join(game.name for game in all_games() if game.name == game.family)
        words = f"{names}, or another that `winnable games` lists.  [default: by the flags given]"
        result: F = click.option("--game", metavar="NAME", help=words)(decorated)
        return result

    return decorate
