"""Progress: a bar for work of a known size, a search's running count, and word of compiling."""

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from winnable.solvers.core.budget import Meter, watcher

A_MOMENT = 1.0  # seconds of search before a terminal shows progress
REDRAW = 0.25  # seconds between its updates
A_WHILE = 4.0  # CPU seconds before a log gets a line; each later one waits twice as long


@contextlib.contextmanager
def progress_bar(title: str, total: int, announce: bool = True) -> Iterator[Callable[[int], None]]:
    """A bar on standard error if that is a terminal; elsewhere only the title, if `announce`."""
    if not sys.stderr.isatty():
        if announce:
            print(f"{title}.", file=sys.stderr)
        yield lambda _amount: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total)
        yield lambda amount: bar.advance(task, amount)


@functools.cache
def announce_compiling() -> Callable[[], int]:
    """Have the first compilation say so, and return what counts them. This imports Numba."""
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        compilations = 0

        def on_start(self, _event: Any) -> None:
            if not self.compilations:
                print(
                    "Compiling the search; later runs start at once.", file=sys.stderr, flush=True
                )
            self.compilations += 1

        def on_end(self, _event: Any) -> None:
            pass

    event.register("numba:compile", notice := Notice())
    return lambda: notice.compilations


class _Count:
    """The nodes and seconds of every search so far, but for any slice that had to compile."""

    def __init__(self, on_terminal: bool) -> None:
        self.on_terminal, self.width = on_terminal, 0
        self.due = A_MOMENT if on_terminal else A_WHILE
        self.meter: Meter | None = None
        self.nodes, self.seconds, self.clock = 0, 0.0, 0.0
        self.counted = 0  # of the present meter's nodes
        self.compilations, self.compiled = announce_compiling(), 0

    def __call__(self, meter: Meter) -> None:
        now = time.perf_counter() if self.on_terminal else time.process_time()
        if meter is self.meter and self.compiled == self.compilations():
            self.nodes += meter.nodes - self.counted
            self.seconds += now - self.clock
        self.meter, self.counted, self.clock = meter, meter.nodes, now
        self.compiled = self.compilations()
        if self.seconds < self.due:
            return
        text = f"Searching: {self.nodes:,} nodes in {self.seconds:.0f} s"
        if self.on_terminal:
            self.due, self.width = self.seconds + REDRAW, len(text)
        else:
            self.due = 2 * self.seconds
        print(text, end="\r" if self.on_terminal else "\n", file=sys.stderr, flush=True)


@contextlib.contextmanager
def search_progress() -> Iterator[None]:
    """Have compiling, and searches that take more than a moment, show on standard error."""
    count = _Count(sys.stderr.isatty())
    token = watcher.set(count)
    try:
        yield
    finally:
        watcher.reset(token)
        if count.width:
            print(" " * count.width, end="\r", file=sys.stderr, flush=True)
