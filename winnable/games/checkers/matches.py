"""Two settings of the engine play each opening once with either colour."""

import contextlib
import math
import os
import queue
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from winnable.core.files import writable
from winnable.core.intervals import Interval, mean
from winnable.core.options import BUDGET, given, settings_in, sort_options
from winnable.core.progress import progress_bar
from winnable.games.checkers.formats.records import PdnGame, Ply, result_for, write_pdn
from winnable.games.checkers.options import (
    DEPTH,
    GAMES,
    JOBS,
    TABLES,
    VARIANT,
    WEIGHTS,
    open_budget,
    or_else,
)
from winnable.rules.checkers import (
    OPPONENT,
    Move,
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
NODES = 20_000  # for a move, when a side is given no limit
MAX_JOBS = 256
_STRIDE = 89  # through the deck, so that a short match has every kind of opening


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


def elo(score: float) -> float:
    """The difference in rating at which a player expects this share of the points."""
    return 400 * math.log10(score / (1 - score)) if 0 < score < 1 else (score - 0.5) * math.inf


@dataclass(frozen=True)
class Match:
    """`games` are in pairs, A moving first in the first of each. The figures are A's."""

    variant: str
    a: str
    b: str
    games: tuple[PdnGame, ...] = field(repr=False)

    @property
    def half_points(self) -> list[int]:
        firsts = ({"1-0": 2, "0-1": 0}.get(game.result, 1) for game in self.games)
        return [2 - points if index % 2 else points for index, points in enumerate(firsts)]

    @property
    def wins(self) -> int:
        return self.half_points.count(2)

    @property
    def draws(self) -> int:
        return self.half_points.count(1)

    @property
    def losses(self) -> int:
        return self.half_points.count(0)

    @property
    def score(self) -> float:
        return sum(self.half_points) / (2 * len(self.games))

    @property
    def interval(self) -> Interval:
        """At 95%, with an opening's two games as one trial.

        One pair won and one lost are added, so that a match of draws still leaves some doubt.
        """
        points = self.half_points
        pairs = mean(Counter([0, 4, *map(sum, zip(points[::2], points[1::2], strict=True))]))
        assert pairs is not None
        low, high = (end / 4 for end in pairs.interval)
        return Interval(max(0.0, min(low, self.score)), min(1.0, max(high, self.score)))

    @property
    def elo(self) -> float:
        return elo(self.score)

    @property
    def elo_interval(self) -> Interval:
        return Interval(*map(elo, self.interval))

    def to_json(self) -> dict[str, Any]:
        """An infinite rating is null."""
        rating, *ends = (x if math.isfinite(x) else None for x in (self.elo, *self.elo_interval))
        sides = {"game": "checkers", "variant": self.variant, "a": self.a, "b": self.b}
        counts = {name: getattr(self, name) for name in ("wins", "draws", "losses", "score")}
        figures = {"interval": list(self.interval), "elo": rating, "elo_interval": ends}
        return sides | {"games": len(self.games)} | counts | figures

    def __str__(self) -> str:
        (low, high), (least, most) = self.interval, self.elo_interval
        return (
            f"Checkers, {self.variant}: {len(self.games)} games\nA: {self.a}\nB: {self.b}\n\n"
            f"A won {self.wins}, drew {self.draws} and lost {self.losses}.\n"
            f"Score: {self.score:.1%} (95% interval {low:.1%} to {high:.1%})\n"
            f"Elo: {self.elo:+.0f} (95% interval {least:+.0f} to {most:+.0f})"
        )


def play_pair(
    variant: Variant,
    opening: Sequence[Move],
    sides: Sequence[tuple[str, "Chooser"]],
    new_game: Callable[[], None],
) -> Iterator[PdnGame]:
    """An opening's two games. `sides` are two names, each with its player."""
    from winnable.solvers.checkers.play import play_game

    colours = (variant.first, OPPONENT[variant.first])
    for order in (sides, sides[::-1]):
        new_game()
        seats = dict(zip(colours, order, strict=True))
        players = {colour: player for colour, (_, player) in seats.items()}
        moves, end = play_game(start(variant), opening, players, variant)
        tags = {"Event": "Match"} | {colour.title(): name for colour, (name, _) in seats.items()}
        tags["Termination"] = end.reason
        result = result_for(end.winner, variant)
        yield PdnGame(variant, start(variant), tuple(map(Ply, moves)), tags, result)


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
    the games are saved in as they end.
    """
    options = {"variant": variant, "games": games, "jobs": jobs, "depth": depth, "tables": tables}
    limits = {"max_nodes": max_nodes, "time_limit": time_limit, "memory": memory}
    own, shared = sort_options(
        options | limits | {"weights": weights}, "a match", (VARIANT, GAMES, JOBS), SETTINGS
    )
    rules = named_variant(own.get("variant"))
    settings = [shared | _read_setting(side, name) for side, name in ((a, "A"), (b, "B"))]
    deck = ballots(rules)
    games = check_range("--games", own.get("games", 2 * len(deck)), 2, 2 * len(deck))
    if games % 2:
        raise InputError(f"--games must be even, as an opening is played twice, not {games}")
    jobs = check_range("--jobs", own.get("jobs", min(os.cpu_count() or 1, MAX_JOBS)), 1, MAX_JOBS)
    path = None if pdn is None else writable(pdn)
    names = [_describe(setting) for setting in settings]

    played: list[PdnGame] = []
    with contextlib.ExitStack() as stack:
        pairs = stack.enter_context(_pairs(rules, deck[: games // 2], settings, names, jobs))
        file = path and stack.enter_context(path.open("w", encoding="utf-8"))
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

    idle: queue.SimpleQueue[list[Contestant]] = queue.SimpleQueue()
    jobs = min(jobs, len(openings))
    for _ in range(jobs):
        idle.put([_contestant(variant, setting, Stoppable) for setting in settings])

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

    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool.map(play, openings)
    finally:
        stopped.set()
        pool.shutdown(cancel_futures=True)


def _read_setting(side: str | Mapping[str, Any] | None, name: str) -> dict[str, Any]:
    if isinstance(side, str):
        side = settings_in(side, f"side {name}", "depth=8 tables=0") if side.strip() else {}
    return sort_options(given(side or {}), f"side {name} of a match", SETTINGS)[0]


def _budget(setting: Mapping[str, Any]) -> Budget:
    limits = {option.name: setting[option.name] for option in BUDGET if option.name in setting}
    return or_else(open_budget(limits, setting.get("depth")), max_nodes=NODES)


def _describe(setting: Mapping[str, Any]) -> str:
    limited = {"depth", "time_limit"} & setting.keys()
    shown = setting if limited else {"max_nodes": _budget(setting).max_nodes, **setting}
    return " ".join(f"{name.replace('_', '-')}={value}" for name, value in shown.items())


def _contestant(variant: Variant, setting: Mapping[str, Any], meter: type[Meter]) -> "Contestant":
    from winnable.solvers.checkers.play import Contestant

    depth, weights, tables = (setting.get(option.name) for option in (DEPTH, WEIGHTS, TABLES))
    contestant = Contestant(variant, _budget(setting), depth, weights, tables, progress_bar)
    contestant.meter = meter
    return contestant
