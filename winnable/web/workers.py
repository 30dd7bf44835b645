"""The processes that search, so that neither a search nor its compiling holds up the server.

A worker takes one job at a time: no two searches ever share a solver's tables.
"""

import asyncio
import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection
from typing import Any

from winnable.solvers.core.budget import before_slice
from winnable.web import jobs, limits
from winnable.web.jobs import Job, Json, Reply
from winnable.web.limits import RefusalError

TICK_SECONDS = 0.25
HIRING_SECONDS = 0.1  # a job waits this long for a warm worker before another is started
GRACE_SECONDS = 5  # for a job to notice that it is unwanted, before its worker is replaced
FAULT = "the service failed on this request; its log has the details"

_spawn = multiprocessing.get_context("spawn")


class _UnwantedError(BaseException):
    """Ends a search between two slices."""


class Worker:
    def __init__(self) -> None:
        self.unwanted, self.compiling = _spawn.RawValue("b"), _spawn.RawValue("i")
        self.pipe, theirs = _spawn.Pipe()
        shared = (theirs, self.unwanted, self.compiling)
        self.process = _spawn.Process(target=_work, args=shared, daemon=True)
        self.process.start()
        theirs.close()

    def ask(self, message: tuple[Job, Json] | None) -> Reply | None:
        """Blocks. None if the process has ended."""
        try:
            self.pipe.send(message)
            reply: Reply = self.pipe.recv()
        except (EOFError, OSError):
            return None
        return reply

    def end(self) -> None:
        self.process.kill()
        self.process.join()


class Pool:
    """Up to `size` workers, started as they are needed. The one last used is used next."""

    def __init__(self, size: int) -> None:
        self.size, self.waiting, self.searching = size, 0, 0
        self._workers: set[Worker] = set()
        self._idle = asyncio.LifoQueue[Worker]()
        self._threads = ThreadPoolExecutor(size)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._starting = False

    @property
    def compiling(self) -> bool:
        return any(worker.compiling.value for worker in self._workers)

    def hire(self) -> None:
        if len(self._workers) < self.size and not self._starting:
            self._starting = True
            self._workers.add(worker := Worker())
            self._keep(self._start(worker))

    def close(self) -> None:
        for worker in self._workers:
            worker.end()

    async def run(self, job: Job, body: Json) -> Reply:
        """Cancelling this stops the search."""
        worker = await self._free_worker()
        overseeing = self._keep(self._oversee(worker, job, body))
        try:
            return await asyncio.shield(overseeing)
        finally:
            if not overseeing.done():  # or the worker may be another client's by now
                worker.unwanted.value = True

    def _keep(self, work: Any) -> "asyncio.Task[Reply]":
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def _start(self, worker: Worker) -> None:
        ready = await asyncio.get_running_loop().run_in_executor(self._threads, worker.ask, None)
        self._starting = False
        self._release(worker, sound=ready is not None)

    def _release(self, worker: Worker, sound: bool) -> None:
        if sound:
            worker.unwanted.value = False
            self._idle.put_nowait(worker)
        else:
            worker.end()
            self._workers.discard(worker)

    async def _free_worker(self) -> Worker:
        if not self.waiting and not self._idle.empty():
            return self._idle.get_nowait()
        busy = RefusalError(503, f"the service is busy with {self.size} searches; try again")
        if self.waiting >= limits.WAITING:
            raise busy
        self.waiting += 1
        try:
            async with asyncio.timeout(limits.WAIT_SECONDS) as patience:
                hiring = asyncio.create_task(self._hire_while_needed(patience))
                try:
                    return await self._idle.get()
                finally:
                    hiring.cancel()
        except TimeoutError:
            raise busy from None
        finally:
            self.waiting -= 1

    async def _hire_while_needed(self, patience: asyncio.Timeout) -> None:
        """A worker whose client has left will soon be free, or else is compiling what this job
        most likely needs too; so that one is waited for."""
        while True:
            await asyncio.sleep(HIRING_SECONDS)
            if not any(worker.unwanted.value for worker in self._workers):
                self.hire()
            if (self.compiling or self._starting) and not patience.expired():
                patience.reschedule((patience.when() or 0) + HIRING_SECONDS)

    async def _oversee(self, worker: Worker, job: Job, body: Json) -> Reply:
        asked = asyncio.get_running_loop().run_in_executor(self._threads, worker.ask, (job, body))
        spent = ignored = 0.0
        self.searching += 1
        while not (await asyncio.wait([asked], timeout=TICK_SECONDS))[0]:
            if not worker.compiling.value:  # what is compiled is kept, so it is never wasted
                spent += TICK_SECONDS
                ignored += TICK_SECONDS * worker.unwanted.value
            if spent > limits.REQUEST_SECONDS:
                worker.unwanted.value = True
            if ignored > GRACE_SECONDS:
                worker.process.kill()
        self.searching -= 1
        reply = asked.result()
        self._release(worker, sound=reply is not None)
        if spent > limits.REQUEST_SECONDS:
            seconds = limits.REQUEST_SECONDS
            return jobs.refusal(422, f"this needs over {seconds} seconds; give a smaller budget")
        return reply or jobs.refusal(500, "the search's process ended, perhaps for lack of memory")


def _work(pipe: Connection, unwanted: Any, compiling: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    threading.Thread(target=_end_with_server, daemon=True).start()
    sys.stdout = sys.stderr
    gc.disable()  # importing Numba makes very many lasting objects
    _report_compiling(compiling)
    gc.freeze()
    gc.enable()
    jobs.collect_notes()

    def check() -> None:
        if unwanted.value:
            raise _UnwantedError

    before_slice.set(check)
    with contextlib.suppress(EOFError, OSError):
        while True:
            message = pipe.recv()
            pipe.send(Reply(200, "{}") if message is None else _attempt(*message))


def _attempt(job: Job, body: Json) -> Reply:
    try:
        return jobs.run(job, body)
    except _UnwantedError:
        return jobs.refusal(499, "the search was stopped")
    except Exception:
        traceback.print_exc()
        return jobs.refusal(500, FAULT)


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _report_compiling(compiling: Any) -> None:
    from numba.core import event

    class Counter(event.Listener):  # type: ignore[misc]
        def on_start(self, _event: Any) -> None:
            compiling.value += 1

        def on_end(self, _event: Any) -> None:
            compiling.value -= 1

    event.register("numba:compile", Counter())
