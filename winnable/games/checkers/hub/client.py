"""An outside engine that speaks the Hub protocol, as one side of a match."""

import contextlib
import itertools
import os
import queue
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import IO, Any

from winnable.core.text import quoted
from winnable.games.checkers.hub import protocol
from winnable.rules.checkers import Move, Position, Variant, after, legal_moves, since_progress
from winnable.rules.errors import InputError

START_SECONDS = 300.0  # it may have to compile, or to load tables
MOVE_SECONDS = 60.0  # when it is limited by depth or nodes
GRACE_SECONDS = 5.0  # beyond twice its time limit
_POLL_SECONDS, _QUIT_SECONDS = 0.1, 1.0
_ANSWERS = ("param", "wait", "ready", "done")
_BACKLOG = 1000  # lines


class ForfeitError(Exception):
    """What an engine did to lose its game, such as `crashed`."""


class OutsideEngine:
    """A process that chooses moves. After a forfeit it is started afresh for the next game.

    `level` holds the arguments of Hub's command of that name. Waiting ends when `stopped` is set.
    """

    def __init__(
        self,
        command: Any,
        variant: Variant,
        level: Mapping[str, float],
        parameters: Mapping[str, Any],
        timeout: float | None,
        stopped: threading.Event,
    ) -> None:
        self._command, self._variant, self._level = _words(command), variant, level
        self._parameters, self._timeout, self._stopped = parameters, timeout, stopped
        self._process: subprocess.Popen[bytes] | None = None
        try:
            self._start()
        except BaseException as error:
            self.close()
            if isinstance(error, ForfeitError):
                cause = f"{quoted(self._command[0])} {error} before it was ready"
                raise InputError(f"the Hub engine {cause}") from None
            raise

    def new_game(self) -> None:
        if self._process:
            self._send("new-game")

    def __call__(self, game: Sequence[Position]) -> Move:
        try:
            if not self._process:
                self._start()
            return self._choose(game)
        except (ForfeitError, InputError) as error:
            self.close()
            raise ForfeitError(str(error)) from None

    def close(self) -> None:
        if not (process := self._process):
            return
        self._send("quit")
        self._process = None
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_QUIT_SECONDS)
        if process.poll() is None:
            if sys.platform == "win32":
                process.kill()
            else:  # with whatever a wrapper script started
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        with contextlib.suppress(OSError):
            assert process.stdin
            process.stdin.close()

    def _start(self) -> None:
        pipe, seconds = subprocess.PIPE, self._timeout or START_SECONDS
        try:
            self._process = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"cannot run {quoted(self._command[0])}: {cause}") from None
        self._answers: queue.SimpleQueue[protocol.Message | None] = queue.SimpleQueue()
        listening = self._process.stdout, self._answers
        threading.Thread(target=_listen, args=listening, daemon=True).start()
        self._send("hub")
        declared = {said.get("name"): said for said in self._until("wait", seconds)}
        parameters = dict(self._parameters)
        if "variant" in declared and "variant" not in parameters:
            name = parameters["variant"] = self._variant.name
            if name not in (offered := declared["variant"].get("values", name)).split():
                raise InputError(f"the Hub engine plays {quoted(offered)}, not --variant {name}")
        for name, value in parameters.items():
            text = str(value).lower() if isinstance(value, bool) else value
            self._send("set-param", name=name, value=text)
        self._send("init")
        list(self._until("ready", seconds))

    def _choose(self, game: Sequence[Position]) -> Move:
        variant, recent = self._variant, since_progress(list(game))
        moves = " ".join(
            protocol.write_move(move, variant)
            for before, then in itertools.pairwise(recent)
            for move in legal_moves(before, variant)
            if after(before, move) == then
        )
        history = {"moves": moves} if moves else {}
        self._send("pos", pos=protocol.write_position(recent[0], variant), **history)
        self._send("level", **self._level)
        self._send("go think")
        allowed = self._level.get("move-time")
        usual = MOVE_SECONDS if allowed is None else 2 * allowed + GRACE_SECONDS
        *_, done = self._until("done", self._timeout or usual)
        try:
            return protocol.read_move(done.get("move", ""), game[-1], variant)
        except InputError:
            raise ForfeitError(f"played the illegal move {quoted(done.get('move', ''))}") from None

    def _send(self, command: str, /, **arguments: object) -> None:
        assert self._process
        assert self._process.stdin
        with contextlib.suppress(OSError):  # that it has gone shows when its answer is awaited
            self._process.stdin.write(f"{protocol.write_message(command, **arguments)}\n".encode())
            self._process.stdin.flush()

    def _until(self, command: str, seconds: float) -> Iterator[dict[str, str]]:
        """The arguments of each answer, up to and including this one."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            if self._stopped.is_set():
                raise InterruptedError
            try:
                message = self._answers.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if message is None:
                raise ForfeitError("crashed")
            yield message.arguments
            if message.command == command:
                return
        raise ForfeitError(f"gave no answer in {seconds:g} s")


def _listen(output: IO[bytes], answers: "queue.SimpleQueue[protocol.Message | None]") -> None:
    with output:
        while line := output.readline(protocol.MAX_LINE):
            message = protocol.read_message(line)
            if message.command in _ANSWERS and answers.qsize() < _BACKLOG:
                answers.put(message)
    answers.put(None)


def _words(command: Any) -> list[str]:
    """A command line, or a path, or a list of words. No shell reads it."""
    if isinstance(command, str) and not os.path.isfile(command):  # noqa: PTH113
        try:
            command = [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
        except ValueError as error:
            raise InputError(f"cannot read the command {quoted(command)}: {error}") from None
    words = list(map(str, command if isinstance(command, list | tuple) else [command]))
    if not words:
        raise InputError("hub takes the command that starts an engine")
    return [os.path.expanduser(words[0]), *words[1:]]  # noqa: PTH111
