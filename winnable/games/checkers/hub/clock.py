"""How long a search may last under Hub's `level`, and the meter that holds it to that."""

import math
import threading
import time
from collections.abc import Mapping
from typing import NamedTuple

from winnable.core.text import quoted
from winnable.games.checkers.options import NO_LIMIT
from winnable.rules.errors import InputError
from winnable.solvers.core.budget import Budget, Meter

MOVES_TO_COME = 30  # on a clock that must last the whole game
LAG = 0.05  # seconds kept back for the pipe and the other program
_MOST_OF_CLOCK = 0.8
_SOFT, _HARD = 0.6, 2.0  # of a move's share: begin no further depth; break one off
_NODES_A_SECOND = 1_000_000  # a low guess, so that a slice ends before the time does
_SLICE_NODES = (256, 1 << 16)

_COUNTS = ("depth", "nodes", "moves")
_TIMES = ("move-time", "time", "inc")


class Level(NamedTuple):
    """The limits of one search. After `soft` seconds it only finishes the depth in hand."""

    depth: int | None = None
    nodes: int = NO_LIMIT
    soft: float = math.inf
    hard: float = math.inf

    @property
    def endless(self) -> bool:
        return self == Level()


def read_limits(arguments: Mapping[str, str]) -> dict[str, float]:
    """The arguments of `level`. `time` may be negative, as the increment is still to be added."""
    limits = {"infinite": 0.0} if "infinite" in arguments else {}
    for name in (name for name in (*_COUNTS, *_TIMES) if name in arguments):
        try:
            limits[name] = value = float(arguments[name])
        except ValueError:
            value = math.nan
        least = -math.inf if name == "time" else 1 if name in ("depth", "nodes") else 0
        if not (math.isfinite(value) and value >= least):
            raise InputError(f"level cannot take {quoted(arguments[name])} for {name}")
    if not limits:
        raise InputError("level takes depth, nodes, move-time, time with moves or inc, or infinite")
    return limits


def level_of(limits: Mapping[str, float]) -> Level:
    from winnable.solvers.checkers.workspace import MAX_DEPTH

    soft = hard = limits.get("move-time", math.inf)
    if "time" in limits:
        increment, moves = limits.get("inc", 0.0), limits.get("moves") or MOVES_TO_COME
        left = max(0.0, limits["time"] + increment - LAG)
        share = (left + increment * (moves - 1)) / moves
        hard = min(hard, _HARD * share, left * (_MOST_OF_CLOCK if moves <= 1 else 0.5))
        soft = min(hard, _SOFT * share)
    depth = min(int(limits["depth"]), MAX_DEPTH) if "depth" in limits else None
    return Level(depth, min(int(limits.get("nodes", NO_LIMIT)), NO_LIMIT), soft, hard)


class Clock(Meter):
    """A meter that another thread can stop, and whose time does not run while pondering."""

    def __init__(self, level: Level, pondering: bool = False) -> None:
        super().__init__(Budget(level.nodes))
        self.level, self._stopped = level, False
        self._since = math.inf if pondering else time.perf_counter()
        self.may_answer = threading.Event()
        if not (pondering or level.endless):
            self.may_answer.set()

    def stop(self) -> None:
        self._stopped = True
        self.may_answer.set()

    def ponder_hit(self) -> None:
        self._since = min(self._since, time.perf_counter())
        if not self.level.endless:
            self.may_answer.set()

    def depth_finished(self) -> None:
        if time.perf_counter() - self._since >= self.level.soft:
            self.stop()

    def next_slice(self, most: int) -> int:
        left = self.level.hard - (time.perf_counter() - self._since)
        if self._stopped or left <= 0:
            return 0
        least, largest = _SLICE_NODES
        return super().next_slice(min(most, int(max(least, min(largest, left * _NODES_A_SECOND)))))
