"""Progress: a bar for work of a known size, and a running count for a search."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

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


class _Count:
    """The nodes and seconds of every search so far. Compiling is between meters, and left out."""

    def __init__(self, on_terminal: bool) -> None:
        self.on_terminal, self.width = on_terminal, 0
        self.due = A_MOMENT if on_terminal else A_WHILE
        self.meter: Meter | None = None
        self.nodes, self.seconds, self.clock = 0, 0.0, 0.0
        self.counted = 0  # of the present meter's nodes

    def __call__(self, meter: Meter) -> None:
        now = time.perf_counter() if self.on_terminal else time.process_time()
        if meter is self.meter:
            self.nodes += meter.nodes - self.counted
            self.seconds += now - self.clock
        self.meter, self.counted, self.clock = meter, meter.nodes, now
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
    """Have searches that take more than a moment show their progress on standard error."""
    count = _Count(sys.stderr.isatty())
    token = watcher.set(count)
    try:
        yield
    finally:
        watcher.reset(token)
        if count.width:
            print(" " * count.width, end="\r", file=sys.stderr, flush=True)
