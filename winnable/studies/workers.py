"""Where batches are played: in this process, or in a pool of processes on this machine."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

from winnable.rules.errors import check_range
from winnable.studies.plan import Plan
from winnable.studies.work import Batch, Task, play_batch, release, warm_up

T = TypeVar("T")

MAX_JOBS = 1024
MAX_WINDOWS_JOBS = 61  # Windows cannot wait on more processes than this
WORKER_BYTES = 200 << 20  # Python and Numba, beside the search's own memory


class Workers:
    """Plays each batch in this process, as it is submitted."""

    batch_seconds = 0.05  # how long a batch should take

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._start()

    def _start(self) -> None:
        warm_up(self.plan)

    def capacity(self) -> int:
        """How many batches to keep submitted."""
        return 1

    def submit(self, task: Task) -> Future[Batch]:
        return self.call(play_batch, self.plan, task)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """Have a worker call a function that can be pickled."""
        future: Future[T] = Future()
        future.set_result(function(*arguments))
        return future

    def result(self, future: Future[T]) -> T:
        return future.result()

    def close(self) -> None:
        """Stop at once, dropping what is being played."""
        release()


class Pool(Workers):
    """Processes that take small batches from one queue, so a slow deal holds up only its own."""

    batch_seconds = 0.15  # this process takes its time for each batch from a worker's core
    _DIED = "a worker was killed, perhaps for lack of memory; try fewer --jobs or less --memory"

    def __init__(self, plan: Plan, jobs: int) -> None:
        self._jobs = jobs
        super().__init__(plan)

    def _start(self) -> None:
        super()._start()
        # A forked worker starts with the kernels loaded. Only Linux forks safely.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self._pool = ProcessPoolExecutor(self._jobs, context, initializer=_start_worker)

    def capacity(self) -> int:
        return 3 * self._jobs

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        try:
            return self._pool.submit(function, *arguments)
        except BrokenProcessPool:
            raise ChildProcessError(self._DIED) from None

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except BrokenProcessPool:
            raise ChildProcessError(self._DIED) from None

    def close(self) -> None:
        for process in list(self._pool._processes.values()):  # `kill_workers` needs Python 3.14
            process.kill()
        self._pool.shutdown()
        super().close()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and stop if the parent is killed."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def count_jobs(plan: Plan, jobs: int | None) -> int:
    """The number asked for, or one for each core that there is memory for."""
    most = MAX_WINDOWS_JOBS if sys.platform == "win32" else MAX_JOBS
    if jobs is not None:
        if (jobs := check_range("--jobs", jobs, 1, MAX_JOBS)) > most:
            warnings.warn(f"Windows allows a pool {most} workers, so it has no more", stacklevel=1)
        return min(jobs, most)
    if multiprocessing.current_process().daemon:  # may have no children
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    each = WORKER_BYTES + max(side.budget.memory for side in plan.sides)
    return max(1, min([cores or 1, most, *(free // each for free in _memory_limits())]))


def _memory_limits() -> list[int]:
    """The bytes that the machine has, has free, and allows this container, as far as is known."""
    limits = []
    with contextlib.suppress(AttributeError, OSError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with contextlib.suppress(OSError, ValueError):
        words = Path("/proc/meminfo").read_text().split()
        limits.append(int(words[words.index("MemAvailable:") + 1]) << 10)
    with contextlib.suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return limits
