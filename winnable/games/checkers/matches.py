"""Two settings of the engine, or outside engines, play each opening once with either colour."""

import contextlib
import os
import queue
import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from winnable.core.files import STANDARD_OUTPUT, text_output, writable
from winnable.core.options import BUDGET, Option, given, number, settings_in, sort_options
from winnable.core.patterns import regex
from winnable.core.progress import progress_bar
from winnable.games.checkers.formats.records import PdnGame, Ply, result_for, write_pdn
from winnable.games.checkers.hub.client import ForfeitError, OutsideEngine
from winnable.games.checkers.hub.protocol import read_arguments
from winnable.games.checkers.options import (
    DEPTH,
    GAMES,
    JOBS,
    NO_LIMIT,
    TABLES,
    VARIANT,
    WEIGHTS,
    open_budget,
    or_else,
)
from winnable.games.checkers.standings import FORFEIT
from winnable.games.checkers.standings import Match as Match
from winnable.rules.checkers import (
    OPPONENT,
    Move,
    Outcome,
    Position,
    Variant,
    after,
    legal_moves,
    named_variant,
    start,
)
from winnable.rules.errors import InputError, check_range
from winnable.solvers.core.budget import Budget, Meter

if TYPE_CHECKING:
    from winnable.solvers.checkers.play import Chooser, Contestant

SETTINGS = (DEPTH, *BUDGET, WEIGHTS, TABLES)
OUTSIDE = (
    Option("hub", "The command that starts an outside engine."),
    Option("params", "Its parameters, as name=value."),
    Option("timeout", "The seconds after which it has hung.", number),
)
NODES = 20_000  # for a move, when a side is given no limit
MAX_JOBS = 256
_QUOTED = regex(r"""(?<![^\s,])(hub|params|weights)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_STRIDE = 89  # through the deck, so that a short match has every kind of opening

Side: TypeAlias = "Contestant | OutsideEngine"


def ballots(variant: Variant) -> list[list[Move]]:
    """The three-move openings that are legal in a variant, turned round if White begins."""
    text = Path(__file__).with_name("ballots.txt").read_text(encoding="utf-8")
    deck = [line for line in text.splitlines() if not line.startswith("#")]
    turn, openings = 0 if variant.first == "black" else 31, []
    for index in range(len(deck)):
        position, moves = start(variant), []
        for name in deck[index * _STRIDE % len(deck)].split():
            path = tuple(int(square) - 1 ^ turn for square in re.split("[-x]", name))
            legal = [move for move in legal_moves(position, variant) if move.path == path]
            if not legal:
                break
            moves.append(legal[0])
            position = after(position, legal[0])
        else:
            openings.append(moves)
    return openings


def play_pair(
    variant: Variant,
    opening: Sequence[Move],
    sides: Sequence[tuple[str, "Chooser"]],
    new_game: Callable[[], None],
) -> Iterator[PdnGame]:
    """An opening's two games. `sides` are two names, each with its player."""
    colours = (variant.first, OPPONENT[variant.first])
    for order in (sides, sides[::-1]):
        new_game()
        seats = dict(zip(colours, order, strict=True))
        moves, end = _play(variant, opening, order)
        tags = {"Event": "Match"} | {colour.title(): name for colour, (name, _) in seats.items()}
        tags["Termination"] = end.reason
        result = result_for(end.winner, variant)
        yield PdnGame(variant, start(variant), tuple(map(Ply, moves)), tags, result)


def _play(
    variant: Variant, opening: Sequence[Move], sides: Sequence[tuple[str, "Chooser"]]
) -> tuple[Sequence[Move], Outcome]:
    """One game, in which the first of `sides` moves first. A forfeit ends it where it stands."""
    from winnable.solvers.checkers.play import play_game

    moves = list(opening)

    def choose(game: Sequence[Position]) -> Move:
        moves.append(sides[len(moves) % 2][1](game))
        return moves[-1]

    try:
        return play_game(start(variant), opening, dict.fromkeys(OPPONENT, choose), variant)
    except ForfeitError as error:
        name = sides[len(moves) % 2][0].partition(":")[0]
        winner = variant.first if len(moves) % 2 else OPPONENT[variant.first]
        return moves, Outcome(winner, f"{FORFEIT}{name} {error}")


def match(
    a: str | Mapping[str, Any] | None = None,
    b: str | Mapping[str, Any] | None = None,
    *,
    pdn: str | os.PathLike[str] | None = None,
    variant: str | None = None,
    games: int | None = None,
    jobs: int | None = None,
    depth: int | None = None,
    max_nodes: int | str | None = None,
    time_limit: float | None = None,
    memory: int | str | None = None,
    weights: str | os.PathLike[str] | None = None,
    tables: int | None = None,
) -> Match:
    """Play two settings, such as `a="depth=8", b={"depth": 4}`, over the ballot openings.

    A setting takes `depth`, `max_nodes`, `time_limit`, `memory`, `weights` and `tables`, which as
    keywords apply to both sides. The others are `variant`, `games`, `jobs` and `pdn`, a file that
    the games are saved in as they end. A side with `hub`, a command, is that outside engine; it
    also takes `params` and `timeout`.
    """
    options = {"variant": variant, "games": games, "jobs": jobs, "depth": depth, "tables": tables}
    limits = {"max_nodes": max_nodes, "time_limit": time_limit, "memory": memory}
    own, shared = sort_options(
        options | limits | {"weights": weights}, "a match", (VARIANT, GAMES, JOBS), SETTINGS
    )
    rules = named_variant(own.get("variant"))
    settings = [_read_setting(side, name, shared) for side, name in ((a, "A"), (b, "B"))]
    deck = ballots(rules)
    games = check_range("--games", own.get("games", 2 * len(deck)), 2, 2 * len(deck))
    if games % 2:
        raise InputError(f"--games must be even, as an opening is played twice, not {games}")
    jobs = check_range("--jobs", own.get("jobs", min(os.cpu_count() or 1, MAX_JOBS)), 1, MAX_JOBS)
    if pdn is not None and os.fspath(pdn) != STANDARD_OUTPUT:
        writable(pdn)
    names = [_describe(setting) for setting in settings]

    played: list[PdnGame] = []
    with contextlib.ExitStack() as stack:
        pairs = stack.enter_context(_pairs(rules, deck[: games // 2], settings, names, jobs))
        file = None if pdn is None else stack.enter_context(text_output(pdn))
        advance = stack.enter_context(progress_bar("Playing", games, announce=False))
        for pair in pairs:
            played += pair
            if file:
                print(write_pdn(pair), end="", file=file, flush=True)
            advance(2)
    return Match(rules.name, names[0], names[1], tuple(played))


@contextlib.contextmanager
def _pairs(
    variant: Variant,
    openings: Sequence[Sequence[Move]],
    settings: Sequence[Mapping[str, Any]],
    names: Sequence[str],
    jobs: int,
) -> Iterator[Iterator[list[PdnGame]]]:
    """The games in order, played by threads, which stop as soon as the block is left."""
    stopped = threading.Event()

    class Stoppable(Meter):
        def next_slice(self, most: int) -> int:
            if stopped.is_set():
                raise InterruptedError
            return super().next_slice(most)

    idle: queue.SimpleQueue[list[Side]] = queue.SimpleQueue()
    jobs, stack = min(jobs, len(openings)), contextlib.ExitStack()

    def side(setting: Mapping[str, Any]) -> Side:
        if "hub" not in setting:
            return _contestant(variant, setting, Stoppable)
        return stack.enter_context(contextlib.closing(_outsider(variant, setting, stopped)))

    def play(opening: Sequence[Move]) -> list[PdnGame]:
        first, second = engines = idle.get()

        def new_game() -> None:
            first.new_game()
            second.new_game()

        try:
            sides = ((f"A: {names[0]}", first), (f"B: {names[1]}", second))
            return list(play_pair(variant, opening, sides, new_game))
        finally:
            idle.put(engines)

    with stack:
        for _ in range(jobs):
            idle.put(list(map(side, settings)))
        pool = ThreadPoolExecutor(jobs)
        stack.callback(pool.shutdown, cancel_futures=True)
        stack.callback(stopped.set)
        yield pool.map(play, openings)


def _read_setting(
    side: str | Mapping[str, Any] | None, name: str, shared: Mapping[str, Any]
) -> dict[str, Any]:
    """An outside engine takes only the limits of a search."""
    if isinstance(side, str):
        whole = {key: double or single for key, double, single in _QUOTED.findall(side)}
        rest = _QUOTED.sub("", side).strip(" ,")
        side = whole | (settings_in(rest, f"side {name}", "depth=8 tables=0") if rest else {})
    side = given(side or {})
    limits = [option for option in SETTINGS if option.name in ("depth", "time_limit", "max_nodes")]
    options = (*OUTSIDE, *limits) if "hub" in side else SETTINGS
    owner = f"{'the outside engine of ' * ('hub' in side)}side {name} of a match"
    taken = {key: value for key, value in shared.items() if key in {o.name for o in options}}
    return taken | sort_options(side, owner, options)[0]


def _budget(setting: Mapping[str, Any]) -> Budget:
    limits = {option.name: setting[option.name] for option in BUDGET if option.name in setting}
    return or_else(open_budget(limits, setting.get("depth")), max_nodes=NODES)


def _describe(setting: Mapping[str, Any]) -> str:
    limited = {"depth", "time_limit"} & setting.keys()
    shown = setting if limited else {"max_nodes": _budget(setting).max_nodes, **setting}
    return " ".join(f"{name.replace('_', '-')}={value}" for name, value in shown.items())


def _outsider(
    variant: Variant, setting: Mapping[str, Any], stopped: threading.Event
) -> OutsideEngine:
    budget, depth, parameters = _budget(setting), setting.get("depth"), setting.get("params", {})
    counted = "max_nodes" in setting or (depth is None and budget.max_nodes != NO_LIMIT)
    level = {
        "depth": None if depth is None else check_range("the depth", depth, 1),
        "nodes": budget.max_nodes if counted else None,
        "move-time": budget.time_limit,
    }
    parameters = read_arguments(parameters) if isinstance(parameters, str) else parameters
    timeout = Budget(time_limit=setting.get("timeout")).time_limit
    return OutsideEngine(setting["hub"], variant, given(level), parameters, timeout, stopped)


def _contestant(variant: Variant, setting: Mapping[str, Any], meter: type[Meter]) -> "Contestant":
    from winnable.solvers.checkers.play import Contestant

    depth, weights, tables = (setting.get(option.name) for option in (DEPTH, WEIGHTS, TABLES))
    contestant = Contestant(variant, _budget(setting), depth, weights, tables, progress_bar)
    contestant.meter = meter
    return contestant
