"""The work behind a route: from a request's JSON to its answer's, in a thread or a worker."""

import functools
import json
import warnings
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import Any, NamedTuple, TypeAlias

from winnable.api import deals, hints
from winnable.core.game import AnyGame
from winnable.core.options import BUDGET, RULE, Option
from winnable.core.solitaire.game import Solitaire
from winnable.core.text import InputWarning
from winnable.games.registry import all_games
from winnable.games.requests import resolve
from winnable.rules.errors import InputError
from winnable.web import limits
from winnable.web.confinement import confined, keywords, safe_options

Json: TypeAlias = dict[str, Any]
Job: TypeAlias = Callable[[Json], Json]

GAME = Option("game", "The game. By default, the first that takes the other keywords.")

_notes = ContextVar[list[str] | None]("notes", default=None)


class Reply(NamedTuple):
    status: int
    text: str  # JSON


def refusal(status: int, message: str) -> Reply:
    return Reply(status, json.dumps({"error": " ".join(message.split())}))


def run(job: Job, body: Json) -> Reply:
    """Do a job in confinement. What a command would note on standard error goes in `notes`."""
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        with confined():
            answer = job(body)
    except InputError as error:
        return refusal(400, str(error))
    except PermissionError as error:
        return refusal(400, str(error.strerror))
    finally:
        _notes.reset(token)
    noted = {"notes": list(dict.fromkeys(notes))} if notes else {}
    return Reply(200, json.dumps(answer | noted, separators=(",", ":")))


def collect_notes() -> None:
    """From now on, a warning about a request's input goes to that request's client."""
    show = warnings.showwarning

    def route(message: Warning | str, *where: Any, **more: Any) -> None:
        if isinstance(message, InputWarning) and (notes := _notes.get()) is not None:
            notes.append(str(message))
        else:
            show(message, *where, **more)

    warnings.simplefilter("always", InputWarning)
    warnings.showwarning = route


@functools.cache
def options_of(route: str) -> Mapping[str, Option]:
    """The keywords that a route takes, for one game or another."""

    def own(game: AnyGame) -> tuple[Option, ...]:
        searching = {
            "solve": (*game.solve_options, *BUDGET),
            "review": (*game.review_options, *BUDGET),
            "hint": game.hint_options,
        }
        return (GAME, *game.position_options, *game.rule_options, RULE, *searching.get(route, ()))

    return safe_options(option for game in all_games() for option in own(game))


def arguments(route: str, body: Json) -> tuple[str | None, Json]:
    """The game and the keywords that a request gives, within the service's limits."""
    given = keywords(body, options_of(route))
    game = given.pop(GAME.name, None)
    for name, most in limits.MOST.items():
        if name in given and options_of(route)[name].read(given[name]) > most:
            raise InputError(f"`{name}` may be at most {most} here")
    return game, given


def deal(body: Json) -> Json:
    """Show a deal, or the position that some moves reach."""
    game, given = arguments("deal", body)
    return deals.deal(game, **given).to_json()


def verify(body: Json) -> Json:
    """Replay a line of moves under the rules."""
    game, given = arguments("verify", body)
    return deals.verify(game, **given).to_json()


def solve(body: Json) -> Json:
    """Decide one deal, or analyse one position."""
    game, given = arguments("solve", body)
    if isinstance(resolve(game, given)[0], Solitaire):  # which has no time limit of its own
        given.setdefault("time_limit", limits.SEARCH_SECONDS)
    return deals.solve(game, **given).to_json()


def hint(body: Json) -> Json:
    """Rank the moves, given only what a player can see."""
    game, given = arguments("hint", body)
    return hints.hint(game, **given).to_json()


def review(body: Json) -> Json:
    """Find the move that lost a game, and what would have won."""
    game, given = arguments("review", body)
    return deals.review(game, **given).to_json()
