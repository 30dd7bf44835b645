"""Playing batches on a Dask cluster. Rows come back to the client, so workers need no disk."""

import contextlib
import functools
import logging
import pickle
import pkgutil
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from winnable.core.version import VERSION
from winnable.rules.errors import InputError
from winnable.studies.build import BUILD
from winnable.studies.plan import Plan
from winnable.studies.workers import T, Workers

# Each may print a traceback when a connection is reset. Failures are raised as one line instead.
_QUIET_LOGS = ("distributed", "distributed.client", "tornado.application", "asyncio")

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2  # how often to look for workers that have come or gone

_ONE_AT_A_TIME = threading.Lock()  # a process's search tables are not shared between threads


def _check_build(node: str, version: object, build: object, ours: tuple[str, str]) -> None:
    """Anything but text stands for the error that the node met in looking it up."""
    if not isinstance(version, str):
        raise InputError(f"{node} cannot import winnable; install version {ours[0]} there")
    if version != ours[0]:
        raise InputError(f"{node} has winnable {version}, and this study needs version {ours[0]}")
    if build != ours[1]:
        raise InputError(
            f"{node} has another build of winnable {version}, whose code or weights differ; "
            "install this one there, and restart it"
        )


def _call_there(ours: tuple[str, str], function: Callable[..., T], *arguments: Any) -> T:
    _check_build("a worker that joined later", VERSION, BUILD, ours)
    with _ONE_AT_A_TIME:
        return function(*arguments)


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
        self._failures = (OSError, CancelledError, dask.CancelledError)
        self._killed = dask.KilledWorker
        for name in _QUIET_LOGS:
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
        # A function of the standard library, which even a node without this package can run.
        names = "winnable:__version__", "winnable.studies.build:BUILD"
        try:
            self._client.run_on_scheduler(pkgutil.resolve_name, names[1])
        except ImportError:  # it unpickles each batch on its way
            raise InputError(
                f"the scheduler at {self._address} cannot import winnable {VERSION}; "
                "install it there too"
            ) from None
        found, builds = (
            self._client.run(pkgutil.resolve_name, n, on_error="return") for n in names
        )
        for worker in found.keys() & builds.keys():
            _check_build(f"the worker at {worker}", found[worker], builds[worker], (VERSION, BUILD))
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
                before, self._workers = self._workers, len(self._client.nthreads())
                if before and not self._workers:
                    warnings.warn("the last worker has gone; waiting for another", stacklevel=1)
            self._counted = time.monotonic()
        return 3 * max(1, self._workers)

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        # Dask looks inside lists and tuples for work of its own; a partial hides the batch.
        job = functools.partial(_call_there, (VERSION, BUILD), function, *arguments)
        future: Future[T] = self._executor.submit(job)
        return future

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except self._killed:
            raise ChildProcessError(
                f"a batch of deals killed every worker at {self._address} that tried it, perhaps "
                "for lack of memory; try less --memory, or start them with --memory-limit 0"
            ) from None
        except (ImportError, AttributeError, pickle.UnpicklingError) as error:
            raise InputError(f"a worker at {self._address} cannot load a batch: {error}") from None
        except self._failures as error:
            cause = str(error) or "the scheduler has gone"
            raise ConnectionError(f"the cluster at {self._address} failed: {cause}") from None

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._client.close(timeout=2)
