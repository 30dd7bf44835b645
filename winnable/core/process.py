"""Running a command as a process, which ends quietly whenever Ctrl-C comes.

This is imported before Ctrl-C can be caught, so it needs only what Python has loaded already.
"""

import _thread
import contextlib
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any, NoReturn

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141

# Importing Numba makes so many lasting objects that collecting at the usual rate costs 0.3 s.
COLLECTION_THRESHOLD = 1_000_000
_AGAIN_AFTER = 0.02  # seconds until a Ctrl-C that was swallowed is raised again


def run_process(run: Callable[[], int]) -> NoReturn:
    """Exit with the status that `run` returns."""
    was_interrupted = _watch_signals()
    try:
        gc.set_threshold(COLLECTION_THRESHOLD)
        sys.unraisablehook = _raise_again
        status = run() if _ready_streams() else BAD_INPUT
    except KeyboardInterrupt:
        status = INTERRUPTED
    except Exception:
        if not was_interrupted():  # an extension's import, or LLVM, turns it into another error
            raise
        status = INTERRUPTED
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # which Python would otherwise meet again, and report, as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # spares the collection at exit
    sys.exit(status)


def _ready_streams() -> bool:
    """Whether there is a standard output. What it cannot encode is written as an escape."""
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        print("Error: standard output is closed", file=sys.stderr)
    elif isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return sys.stdout is not None


def _watch_signals() -> Callable[[], bool]:
    """A test of whether Ctrl-C has come, which leaves its handler as it is."""
    if os.name != "posix":
        return lambda: False
    reading, writing = os.pipe()
    for end in (reading, writing):
        os.set_blocking(end, False)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)

    def has_come() -> bool:
        with contextlib.suppress(BlockingIOError):
            return signal.SIGINT in os.read(reading, 1024)
        return False

    return has_come


def _raise_again(unraisable: Any) -> None:
    """LLVM calls back into Python, and there, as in a finalizer, an exception is lost."""
    if not isinstance(unraisable.exc_value, KeyboardInterrupt):
        sys.__unraisablehook__(unraisable)
        return

    def later() -> None:
        time.sleep(_AGAIN_AFTER)
        _thread.interrupt_main()

    _thread.start_new_thread(later, ())
