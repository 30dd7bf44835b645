"""A progress bar for work of a known size."""

import contextlib
import sys
from collections.abc import Callable, Iterator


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
