"""What a search may spend, and what a solitaire search gives back."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal, TypeAlias

from winnable.rules.errors import InputError, check_range
from winnable.rules.solitaire import Move

DEFAULT_NODES = 500_000_000
DEFAULT_MEMORY = 2 << 30
MIN_MEMORY = 1 << 20
PROCESS_BYTES = 256 << 20  # Python, Numba and the compiled search, before any table

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]

# Called before each slice of any search, which it may end by raising, as Ctrl-C would.
before_slice: ContextVar[Callable[[], None]] = ContextVar("before_slice", default=lambda: None)
# Shown each meter as it hands out a slice, to report progress.
watcher: ContextVar[Callable[["Meter"], None]] = ContextVar("watcher", default=lambda _: None)


@dataclass(frozen=True)
class Budget:
    """Limits for one deal or move. `memory` is in bytes."""

    max_nodes: int = DEFAULT_NODES
    time_limit: float | None = None
    memory: int = DEFAULT_MEMORY

    def __post_init__(self) -> None:
        check_range("the node limit", self.max_nodes, 1, 2**62)
        check_range("the memory limit in bytes", self.memory, MIN_MEMORY, 2**62)
        limit = self.time_limit
        if limit is not None and not (isinstance(limit, int | float) and 0 < limit < math.inf):
            raise InputError(f"the time limit must be a positive number of seconds, not {limit!r}")

    @property
    def table_bytes(self) -> int:
        """What is left for tables. A limit too low for Python itself leaves a quarter of it."""
        return max(self.memory - PROCESS_BYTES, self.memory // 4)


class Meter:
    """Hands a budget out in slices.

    Python sees neither the clock nor Ctrl-C while a kernel runs, so a kernel searches one slice,
    returns, and is resumed. Start a meter after compiling, which no budget pays for.
    """

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.nodes = 0
        self._started = time.perf_counter()

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._started

    def next_slice(self, most: int) -> int:
        """How many nodes to search next, at most `most`; 0 once the budget is spent."""
        before_slice.get()()
        watcher.get()(self)
        if self.budget.time_limit is not None and self.seconds >= self.budget.time_limit:
            return 0
        return max(0, min(most, self.budget.max_nodes - self.nodes))


@dataclass(frozen=True)
class Solution:
    """A solitaire search's answer. `moves` has been replayed through the rules."""

    verdict: Verdict
    moves: tuple[Move, ...]
    nodes: int
    seconds: float
    best_score: int | None = None
    proved: bool | None = None  # whether the best score or shortest line, if asked for, is exact
    fewest: bool | None = None  # the same for the length of a best-scoring line that is no win
