"""The errors that a user's input can cause. Each message is one line naming the cause."""

import contextlib
import re
from collections.abc import Iterator

# Text that the user wrote is quoted, and is left as it is.
_FLAG = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*`|(?<![\w-])--(no-)?([a-z][a-z-]*)""")
_command_lines = 0  # how many are being run in this process


@contextlib.contextmanager
def naming_flags() -> Iterator[None]:
    """While a command line runs, messages name its flags."""
    global _command_lines
    _command_lines += 1
    try:
        yield
    finally:
        _command_lines -= 1


@contextlib.contextmanager
def naming_keywords() -> Iterator[None]:
    """Within a command that serves programs, messages name keywords again."""
    global _command_lines
    running, _command_lines = _command_lines, 0
    try:
        yield
    finally:
        _command_lines = running


def for_reader(message: str) -> str:
    """Messages are written with flags. A Python caller reads `max_nodes` for --max-nodes."""

    def keyword(found: re.Match[str]) -> str:
        if not found[2]:
            return found[0]
        return f"`{found[2].replace('-', '_')}{'=False' * bool(found[1])}`"

    return message if _command_lines else _FLAG.sub(keyword, message)


class InputError(ValueError):
    """An option, seed, position or file that cannot be used."""

    def __str__(self) -> str:
        return for_reader(super().__str__())


class IllegalMoveError(InputError):
    """A readable move that the rules forbid. `number` is its place in a line, from 1."""

    def __init__(self, reason: str, number: int | None = None) -> None:
        super().__init__(reason if number is None else f"move {number} is illegal: {reason}")
        self.reason = reason
        self.number = number


def check_range(name: str, value: object, low: int, high: int | None = None) -> int:
    """Return `value` if it is a whole number from `low` to `high`; refuse it otherwise."""
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        number: int = value.__index__()
        if number >= low and (high is None or number <= high):
            return number
    span = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}")
