"""Playing batches on a Dask cluster. Rows come back to the client, so workers need no disk."""

import contextlib
import functools
import logging
import pkgutil
import threading
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError, Future
from typing import Any

from winnable.core.version import VERSION
from winnable.rules.errors import InputError
from winnable.studies.plan import Plan
from winnable.studies.work import Batch, Task, play_batch
from winnable.studies.workers import Workers

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2  # how often to look for workers that have come or gone

_ONE_AT_A_TIME = threading.Lock()  # a process's search tables are not shared between threads


def _check_version(worker: str, theirs: object, ours: str) -> None:
    if theirs != ours:
        has = f"has winnable {theirs}" if isinstance(theirs, str) else "cannot import winnable"
        raise InputError(f"{worker} {has}, and this study needs version {ours}")


def _play_there(version: str, plan: Plan, tasks: Sequence[Task]) -> Batch:
    _check_version("a worker that joined later", VERSION, version)
    with _ONE_AT_A_TIME:
        return play_batch(plan, tasks)


class Cluster(Workers):
    batch_seconds = 0.5  # Dask spends about 3 ms on a task

    def __init__(self, plan: Plan, address: str) -> None:
        self._address = address
        self._workers = 0
        self._counted = -float("inf")
        super().__init__(plan)

    def _start(self) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError("--scheduler needs Dask: install the extra `cluster`") from None
        dask: Any = distributed
        self._failures = (OSError, CancelledError, dask.KilledWorker, dask.CancelledError)
        for name in ("distributed", "distributed.client"):  # failures are raised instead
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = dask.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a scheduler at {self._address}: {error}") from None
        try:
            self._check_workers()
        except BaseException:
            self.close()
            raise
        self._executor = self._client.get_executor(pure=False)

    def _check_workers(self) -> None:
        # A function of the standard library, which even a worker without this package can run.
        found = self._client.run(pkgutil.resolve_name, "winnable:__version__", on_error="return")
        for worker, version in found.items():
            _check_version(f"the worker at {worker}", version, VERSION)
        if not found:
            warnings.warn("the scheduler has no workers yet; waiting for one", stacklevel=1)
        if max(self._client.nthreads().values(), default=1) > 1:
            advice = "start them with --nworkers auto --nthreads 1"
            warnings.warn(f"each worker uses only one of its threads; {advice}", stacklevel=1)

    def capacity(self) -> int:
        if self._client.status != "running":
            raise ConnectionError(f"the scheduler at {self._address} has gone")
        if time.monotonic() - self._counted > RECOUNT_SECONDS:
            with contextlib.suppress(OSError):
                self._workers = len(self._client.nthreads())
            self._counted = time.monotonic()
        return 3 * max(1, self._workers)

    def submit(self, tasks: Sequence[Task]) -> Future[Batch]:
        # Dask looks inside lists and tuples for work of its own; a partial hides the batch.
        job = functools.partial(_play_there, VERSION, self.plan, tasks)
        future: Future[Batch] = self._executor.submit(job)
        return future

    def result(self, future: Future[Batch]) -> Batch:
        try:
            return future.result()
        except self._failures as error:
            cause = str(error) or "the scheduler has gone"
            raise ConnectionError(f"the cluster at {self._address} failed: {cause}") from None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)
