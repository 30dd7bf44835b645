"""A study's progress on standard error: a bar in a terminal, and a line now and then elsewhere."""

import sys
import time
from typing import TYPE_CHECKING, Any, Self

from winnable.core.intervals import wilson

if TYPE_CHECKING:
    from winnable.studies.tally import Tally

BAR_SECONDS, LINE_SECONDS = 0.25, 30.0
MOST_RATES = 4


class Progress:
    """It redraws only when told to: a thread of its own would make forking workers unsafe."""

    def __init__(self, tally: "Tally", shown: bool) -> None:
        self.total = 0
        self._tally = tally
        self._terminal = shown and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self._period = BAR_SECONDS if self._terminal else LINE_SECONDS
        self._due = time.monotonic() + self._period if shown else float("inf")
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()

    def show(self, finished: int) -> None:
        if not finished or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + self._period
        if not self._terminal:
            print(f"{finished:,} of {self.total:,} deals; {self._estimate()}", file=sys.stderr)
            return
        self._bar = self._bar or _start_bar()
        task = self._bar.task_ids[0]
        self._bar.update(task, completed=finished, total=self.total, description=self._estimate())
        self._bar.refresh()

    def _estimate(self) -> str:
        points = [side.now for side in self._tally.sides]
        if not self._tally.deals:
            return "no estimate yet"
        rates = " ".join(f"{won / deals:.1%}" for deals, won, _ in points[:MOST_RATES])
        margin = max(wilson(won, deals, unknown).margin for deals, won, unknown in points)
        return f"{rates}{' ...' * (len(points) > MOST_RATES)} +/- {margin:.1%}"


def _start_bar() -> Any:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.BarColumn(bar_width=20),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}"),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task("", total=None)
    bar.start()
    return bar
