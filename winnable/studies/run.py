"""The loop that hands out batches, keeps what comes back, and passes the rows on in seed order."""

import contextlib
import math
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Any

import numpy as np

from winnable.core.play import StrategyError
from winnable.solvers.core.arrays import Words
from winnable.studies.dealfile import DealFile
from winnable.studies.folder import Writer
from winnable.studies.plan import Plan
from winnable.studies.rows import NONE, UNKNOWN, VERDICT, Rows
from winnable.studies.seeds import Seeds, blocks
from winnable.studies.shards import SHARD_SEEDS, Shard
from winnable.studies.work import Batch, Task
from winnable.studies.workers import Workers

WAKE_SECONDS = 0.2  # the longest wait between calls of `on_tick`
SAVE_SECONDS = 5.0  # the longest that a finished row goes unsaved
MOST_ROWS_AHEAD = 1_000_000  # how far the workers may run past a slow deal


@dataclass
class _Open:
    """A shard with rows still to play or to pass on."""

    shard: Shard
    unreported: Words  # offsets of seeds
    unassigned: Words
    missing: int  # how many of its seeds are still to come back
    unsaved: bool = False


class _Interrupts:
    """Holds Ctrl-C back except where it is `allowed`, so that no record is left half made."""

    def __init__(self) -> None:
        self._allowed = self._came = False

    def _handle(self, *_: Any) -> None:
        self._came = True
        if self._allowed:
            self._allowed = False
            raise KeyboardInterrupt

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        in_charge = threading.current_thread() is threading.main_thread()
        if not in_charge or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
            yield
            return
        signal.signal(signal.SIGINT, self._handle)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    @contextlib.contextmanager
    def allowed(self) -> Iterator[None]:
        self._allowed = True
        try:
            if self._came:
                raise KeyboardInterrupt
            yield
        finally:
            self._allowed = False


class Run:
    """`on_rows` gets every row in seed order, stored or new. `on_tick` gets the count finished."""

    def __init__(
        self,
        plan: Plan,
        file: DealFile | None,
        folder: Writer | None,
        start_workers: Callable[[], Workers],
        on_rows: Callable[[Rows], None],
        on_tick: Callable[[int], None],
    ) -> None:
        self._plan = plan
        self._file = file
        self._positions: Sequence[Any] = ()  # of the newest open shard, from the file
        self._folder = folder
        self._start_workers = start_workers
        self._on_rows = on_rows
        self._on_tick = on_tick
        self._workers: Workers | None = None
        self._interrupts = _Interrupts()
        self._open: deque[_Open] = deque()
        self._pending: dict[Future[Batch], _Open] = {}
        self._failures: dict[int, StrategyError] = {}
        self._batch_size = 1.0
        self._finished = 0
        self._saved_at = time.monotonic()

    def close(self) -> None:
        if self._workers is not None:
            self._workers.close()

    def play(self, seeds: Seeds) -> None:
        """Finish these seeds. Whatever stops it, the rows that came back are saved."""
        upcoming = blocks(seeds, SHARD_SEEDS)
        with self._interrupts.held():
            try:
                while self._step(upcoming):
                    self._on_tick(self._finished)
            except KeyboardInterrupt:
                self._collect([f for f in self._pending if _succeeded(f)])
                self._report()
                raise
            finally:
                self._save_all()
        if self._failures:
            raise self._failures[min(self._failures)]

    def _step(self, upcoming: Iterator[tuple[int, list[int]]]) -> bool:
        """Do the next thing that needs doing. False when nothing does."""
        with self._interrupts.allowed():
            room = len(self._pending) < (self._workers.capacity() if self._workers else 1)
        room &= not self._failures  # the batches under way are finished, and no more begun
        if room and self._open and len(self._open[-1].unassigned):
            self._submit(self._open[-1])
        elif room and self._may_run_ahead() and (block := next(upcoming, None)):
            self._load(*block)
        elif self._pending:
            with self._interrupts.allowed():
                done = wait(self._pending, WAKE_SECONDS, FIRST_COMPLETED).done
            self._collect(sorted(done, key=_succeeded, reverse=True))
        else:
            return False
        self._report()
        if time.monotonic() - self._saved_at > SAVE_SECONDS:
            self._save_all()
        return True

    def _may_run_ahead(self) -> bool:
        return len(self._open) * SHARD_SEEDS * len(self._plan.sides) < MOST_ROWS_AHEAD

    def _load(self, base: int, wanted: list[int]) -> None:
        shard = self._folder.read(base) if self._folder else Shard(base, self._plan)
        offsets = np.array(wanted)
        to_play = offsets[(shard.stale | ~shard.played)[offsets]]
        self._open.append(_Open(shard, offsets, to_play, len(to_play)))
        self._positions = self._file.positions(base) if self._file and len(to_play) else ()
        self._finished += len(offsets) - len(to_play)

    def _submit(self, entry: _Open) -> None:
        # Equal shares, since a small remainder would cost as much to send as a whole batch.
        shares = math.ceil(len(entry.unassigned) / round(self._batch_size))
        count = len(entry.unassigned) // shares
        task = self._task(entry.shard, entry.unassigned[:count])
        entry.unassigned = entry.unassigned[count:]
        with self._interrupts.allowed():
            self._workers = self._workers or self._start_workers()
        # A pool forks as it takes its first batch, and must not be interrupted at that.
        inline = type(self._workers) is Workers
        with self._interrupts.allowed() if inline else contextlib.nullcontext():
            future = self._workers.submit(task)
        self._pending[future] = entry

    def _task(self, shard: Shard, offsets: Words) -> Task:
        rows = shard.rows(offsets)
        rows.values[self._plan.imply | (rows.values[:, :, VERDICT] == UNKNOWN)] = NONE
        return Task(rows, [self._positions[offset] for offset in offsets] if self._file else None)

    def _collect(self, futures: Sequence[Future[Batch]]) -> None:
        for future in futures:
            assert self._workers is not None
            entry = self._pending.pop(future)
            rows, seconds, failure = self._workers.result(future)
            self._failures |= [failure] if failure else []
            entry.shard.put(rows)
            count = len(rows.offsets)
            entry.missing -= count
            entry.unsaved = True
            self._finished += count
            # Halve or double at most: one slow deal says little about the next.
            fitting = count * self._workers.batch_seconds / max(seconds, 1e-9)
            lowest, highest = max(1, self._batch_size / 2), min(SHARD_SEEDS, self._batch_size * 2)
            self._batch_size = min(max(fitting, lowest), highest)
            if not entry.missing:
                self._save(entry)

    def _report(self) -> None:
        while self._open:
            entry = self._open[0]
            shard, offsets = entry.shard, entry.unreported
            due = (shard.stale | ~shard.played)[offsets]
            if ready := int(due.argmax()) if due.any() else len(offsets):
                entry.unreported = offsets[ready:]
                self._on_rows(shard.rows(offsets[:ready]))
            if len(entry.unreported):
                return
            self._open.popleft()

    def _save(self, entry: _Open) -> None:
        if entry.unsaved and self._folder:
            self._folder.write(entry.shard)
        entry.unsaved = False

    def _save_all(self) -> None:
        for entry in self._open:
            self._save(entry)
        self._saved_at = time.monotonic()


def _succeeded(future: Future[Batch]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None
