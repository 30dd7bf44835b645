"""The engine's end of the Hub protocol. One thread listens while another searches."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from winnable.core.options import BUDGET, sort_options
from winnable.core.text import quoted
from winnable.core.version import VERSION
from winnable.games.checkers.hub import protocol
from winnable.games.checkers.hub.clock import Clock, Level, level_of, read_limits
from winnable.games.checkers.options import THREADS, VARIANT, WEIGHTS
from winnable.games.checkers.results import SECONDS, new_engine
from winnable.rules.checkers import (
    VARIANTS,
    Move,
    Position,
    Variant,
    after,
    legal_moves,
    named_variant,
    start,
)
from winnable.rules.errors import InputError, check_range
from winnable.solvers.core.budget import DEFAULT_MEMORY, Budget

if TYPE_CHECKING:
    from winnable.solvers.checkers.engine import Engine

MEMORY = next(option for option in BUDGET if option.name == "memory")
SETTINGS = (VARIANT, THREADS, MEMORY, WEIGHTS)
MAX_THREADS = 256

_PARAMETERS = {"variant": VARIANT, "threads": THREADS, "memory": MEMORY}
_FORCED_DEPTH = 6  # enough to report a score, and a reply to ponder on
_LAST_WORD = 2.0  # seconds for a search to finish once the input has ended
# Scores are in men. A counted win is 100 less a hundredth a ply, and any other stays below 90.
_MAN, _WON, _MOST_PLIES, _UNCOUNTED = 100, 10_000, 999, 8_900

Arguments = Mapping[str, str]


class Server:
    """Answers commands through `write`. A bad one gets an `error` line and changes nothing,
    except that a bad `pos` leaves no position, so that no other is searched in its place."""

    def __init__(self, write: Callable[[str], None], **options: Any) -> None:
        self._write, self._writing = write, threading.Lock()
        (self._settings,) = sort_options(options, "hub", SETTINGS)
        self._check(self._settings)
        self._engine: Engine | None = None
        self._game: list[Position] = [start(self._variant)]
        self._limits: dict[str, float] = {}
        self._limits_used = False
        self._search: tuple[threading.Thread, Clock] | None = None
        self._failure: BaseException | None = None  # of the searching thread

    def serve(self, lines: Iterable[bytes]) -> None:
        """Until `quit`, or the end of the input."""
        commands: dict[str, Callable[[Arguments], None]] = {
            "hub": self._introduce,
            "set-param": self._set,
            "init": self._init,
            "new-game": self._new_game,
            "pos": self._pos,
            "level": self._level,
            "go": self._go,
            "ponder-hit": self._ponder_hit,
            "stop": lambda _: self._stop(),
            "ping": lambda _: self._say("pong"),
            "": lambda _: None,
        }
        try:
            for command, arguments in map(protocol.read_message, lines):
                if command == "quit":
                    return
                try:
                    if command not in commands:
                        raise InputError(f"{quoted(command)} is not a command")
                    commands[command](arguments)
                except InputError as error:
                    self._say("error", message=error)
            if self._search and self._search[1].may_answer.is_set():
                self._search[0].join(_LAST_WORD)
        finally:
            self._stop()

    @property
    def _variant(self) -> Variant:
        return named_variant(self._settings.get("variant"))

    def _say(self, command: str, /, **arguments: object) -> None:
        with self._writing:
            self._write(protocol.write_message(command, **arguments))

    def _introduce(self, _: Arguments) -> None:
        threads, memory = self._settings.get("jobs", 1), self._budget(self._settings).memory
        self._say("id", name="Winnable", version=VERSION)
        variants = " ".join(VARIANTS)
        self._say("param", name="variant", value=self._variant.name, type="enum", values=variants)
        self._say("param", name="threads", value=threads, type="int", min=1, max=MAX_THREADS)
        self._say("param", name="memory", value=f"{memory >> 20}M", type="string")
        self._say("wait")

    @staticmethod
    def _budget(settings: Mapping[str, Any]) -> Budget:
        return Budget(time_limit=SECONDS, memory=settings.get("memory", DEFAULT_MEMORY))

    def _check(self, settings: Mapping[str, Any]) -> None:
        self._budget(settings)
        check_range("the number of threads", settings.get("jobs", 1), 1, MAX_THREADS)

    def _set(self, arguments: Arguments) -> None:
        if not (option := _PARAMETERS.get(arguments.get("name", ""))):
            raise InputError(f"there is no parameter {quoted(arguments.get('name', ''))}")
        settings = self._settings | {option.name: option.read(arguments.get("value", ""))}
        self._check(settings)
        self._stop()
        before, self._settings = self._variant, settings
        if self._variant != before:
            self._game = [start(self._variant)]
        if self._engine:  # now, and not on the clock of the next move
            self._engine = None
            self._prepared()

    def _prepared(self) -> "Engine":
        """The engine, compiled and with its tables."""
        if self._engine is None:
            settings, variant = self._settings, self._variant
            weights, threads = settings.get("weights"), settings.get("jobs", 1)
            engine = new_engine(variant, self._budget(settings), None, weights, threads)
            engine.best_move([start(variant)], Clock(Level(nodes=5000)))
            engine.forget()
            self._engine = engine
        return self._engine

    def _init(self, _: Arguments) -> None:
        self._stop()
        self._prepared()
        self._say("ready")

    def _new_game(self, _: Arguments) -> None:
        self._stop()
        if self._engine:
            self._engine.forget()

    def _pos(self, arguments: Arguments) -> None:
        self._game, variant = [], self._variant
        if not arguments.keys() & {"pos", "start", "moves"}:
            raise InputError("pos needs a position")
        written = arguments.get("pos")
        game = [start(variant) if written is None else protocol.read_position(written, variant)]
        for name in arguments.get("moves", "").split():
            game.append(after(game[-1], protocol.read_move(name, game[-1], variant)))
        self._game = game

    def _level(self, arguments: Arguments) -> None:
        """The levels given since the last search add up; with none, the last search's hold."""
        limits = read_limits(arguments)
        afresh = self._limits_used or "infinite" in limits
        self._limits, self._limits_used = limits if afresh else self._limits | limits, False

    def _go(self, arguments: Arguments) -> None:
        self._stop()
        game, analysing = self._game, "analyze" in arguments
        try:
            if not game:
                raise InputError("there is no position, since the last one was refused")
            if not legal_moves(game[-1], self._variant):
                raise InputError("the game is over: the side to move has no move")
            engine = self._prepared()
        except InputError as error:
            self._say("error", message=error)
            self._say("done", move=protocol.NO_MOVE)  # the other side is waiting for one
            return
        level = level_of(self._limits or ({} if analysing else {"move-time": SECONDS}))
        clock, self._limits_used = Clock(level, "ponder" in arguments), True
        thread = threading.Thread(target=self._think, args=(engine, game, clock, analysing))
        self._search = thread, clock
        thread.start()

    def _ponder_hit(self, _: Arguments) -> None:
        if self._search:
            self._search[1].ponder_hit()

    def _stop(self) -> None:
        if self._search:
            thread, clock = self._search
            clock.stop()
            thread.join()
            self._search = None
        if self._failure:
            raise self._failure

    def _think(self, engine: "Engine", game: list[Position], clock: Clock, analysing: bool) -> None:
        try:
            line = self._search_line(engine, game, clock, analysing)
            clock.may_answer.wait()
            names = [protocol.write_move(move, engine.variant) for move in line]
            self._say("done", **dict(zip(("move", "ponder"), names, strict=False)))
        except OSError as error:  # the other side has gone
            self._failure = error

    def _search_line(
        self, engine: "Engine", game: list[Position], clock: Clock, analysing: bool
    ) -> Sequence[Move]:
        depth, reached = clock.level.depth, 0
        line: list[Move] = []

        def report(finished: int) -> None:
            nonlocal reached, line
            reached, best = finished, engine.root_moves()[0]
            line = engine.replay(game[-1], best.words)
            self._say(
                "info",
                depth=reached,
                **({} if best.bound else {"score": f"{_hub_score(best.score) / _MAN:.2f}"}),
                nodes=clock.nodes,
                time=f"{clock.seconds:.3f}",
                nps=f"{clock.nodes / max(clock.seconds, 1e-6) / 1e6:.1f}",
                pv=" ".join(protocol.write_move(move, engine.variant) for move in line),
            )
            clock.depth_finished()

        if analysing or len(legal_moves(game[-1], engine.variant)) == 1:
            limit = depth if analysing else min(depth or _FORCED_DEPTH, _FORCED_DEPTH)
            for finished in engine.iterations(game, clock, limit):
                report(finished)
            report(reached)
            return line
        move = engine.best_move(game, clock, depth, report)
        report(reached)
        return line if line[0] == move else [move]


def _hub_score(score: int) -> int:
    from winnable.solvers.checkers.workspace import WIN

    plies = WIN - abs(score)
    size = _WON - plies if plies <= _MOST_PLIES else min(abs(score), _UNCOUNTED)
    return size if score > 0 else -size
