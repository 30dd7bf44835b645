"""The files that users name: reading them, and checking before writing."""

import contextlib
import functools
import io
import itertools
import os
import re
import stat
import sys
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeAlias, TypeVar

from winnable.core.patterns import regex
from winnable.core.text import (
    CHUNK,
    MAX_BYTES,
    binary_input,
    check_size,
    decoded,
    name_of,
    read_text,
)
from winnable.rules.errors import IllegalMoveError, InputError

T = TypeVar("T")
File: TypeAlias = str | os.PathLike[str]

STANDARD_OUTPUT = "-"
MAX_PIPED_BYTES = 1 << 30  # what comes down a pipe is kept in a temporary file

_FILE_NAME = regex(r".*\.[A-Za-z]\w{1,5}|\S*[/\\]\S*|(?:[.~]*/|\w:\\).*|-?")


class TextFile:
    """A file that can be read in pieces, and more than once even if it is a pipe."""

    def __init__(self, path: File) -> None:
        self.path, self.name = path, name_of(path)
        self._copy: BinaryIO | None = None
        with binary_input(path) as file:
            if path == "-" or not Path(path).is_file():
                self._copy = copy = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, copy.close)
                blocks = iter(functools.partial(file.read, CHUNK), b"")
                for _ in decoded((block for block in blocks if copy.write(block)), self.name):
                    check_size(copy.tell(), MAX_PIPED_BYTES, self.name)
            self.size = self._copy.tell() if self._copy else Path(path).stat().st_size

    def chunks(self) -> Iterator[str]:
        return decoded(self._blocks(), self.name)

    def text(self, limit: int = MAX_BYTES) -> str:
        check_size(self.size, limit, self.name)
        return "".join(self.chunks())

    def _blocks(self) -> Iterator[bytes]:
        with contextlib.nullcontext(self._copy) if self._copy else binary_input(self.path) as file:
            for start in range(0, self.size, CHUNK):
                file.seek(start)
                yield file.read(CHUNK)


def is_text(source: object) -> bool:
    """Whether a string is plainly a document, and no file's name."""
    return isinstance(source, str) and ("\n" in source or source.lstrip()[:2] in ('{"', "[{", "[]"))


def is_typed(source: object) -> bool:
    """Whether an argument may be cards or moves, since it names no file and looks like no name."""
    if not isinstance(source, str) or is_text(source):
        return False
    return not _FILE_NAME.fullmatch(source) and not os.path.lexists(source)


def opened(source: Any) -> Any:
    """A TextFile for a file's name. Text and Python objects stand as they are."""
    named = isinstance(source, str | os.PathLike) and not is_text(source) and not is_typed(source)
    return TextFile(os.fspath(source)) if named else source


def contents(source: Any, limit: int = MAX_BYTES) -> Any:
    """The text of a file. Text of several lines, JSON text and Python objects stand as they are."""
    if isinstance(source, TextFile):
        return source.text(limit)
    if isinstance(source, str | os.PathLike) and not is_text(source):
        return read_text(os.fspath(source), limit)
    return source


def read_given(source: Any, read: Callable[[Any], T]) -> T:
    """Apply `read` to the contents of a file, or to an argument that was typed in its place."""
    if not is_typed(source):
        return read(contents(source))
    with as_typed(source):
        return read(source)


@contextlib.contextmanager
def as_typed(source: object) -> Iterator[None]:
    """If one typed word cannot be read, say also that it is no file, as it may be meant for one."""
    try:
        yield
    except InputError as error:
        word = is_typed(source) and re.fullmatch(r"\S{1,60}", str(source))
        if not word or isinstance(error, IllegalMoveError):
            raise
        raise InputError(f"cannot read {source}: No such file; and as text, {error}") from None


@contextlib.contextmanager
def naming(file: File) -> Iterator[None]:
    """Have an error name `file`, as one that comes from writing to a full disk does not."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(file)) from None


@contextlib.contextmanager
def text_output(file: File) -> Iterator[TextIO]:
    """A file to write, or standard output for `-`."""
    if os.fspath(file) == STANDARD_OUTPUT:
        if isinstance(sys.stdout, io.TextIOWrapper):  # it gets the bytes that a file would
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        yield sys.stdout
        return
    stream = Path(file).open("w", newline="", encoding="utf-8", errors="replace")  # noqa: SIM115
    try:
        yield stream
    finally:
        with naming(file):
            stream.close()


def check_outside(file: File | None, folder: File | None) -> None:
    """Refuse a file that Parquet readers would take for one of the folder's shards."""
    if file is None or folder is None or os.fspath(file) == STANDARD_OUTPUT:
        return
    path = Path(file).resolve()
    if path.is_relative_to(Path(folder).resolve()):
        raise InputError(f"{file} would stop pandas reading {folder}; write it outside that folder")


def check_apart(outputs: Iterable[object], inputs: Iterable[object]) -> None:
    """Refuse an output that is an input or another output, by whatever path or link.

    Values that name no file are passed over, so a caller may give all its arguments as `inputs`.
    """
    files = [Path(o) for o in outputs if isinstance(o, str | os.PathLike) and os.fspath(o) != "-"]
    read = set(map(_identity, inputs)) - {None}
    for file in files:
        if _identity(file) in read:
            raise InputError(f"cannot write {file}: it is the file being read")
    for file, other in itertools.combinations(files, 2):
        same = (_identity(file) or file.resolve()) == (_identity(other) or other.resolve())
        if same and (file.is_file() or not file.exists()):
            raise InputError(f"cannot write {other} twice: give each output its own file")


def _identity(file: Any) -> tuple[int, int] | None:
    """What a regular file is known by, under any name. `-` is what standard input comes from."""
    try:
        file = file.path if isinstance(file, TextFile) else file
        found = os.fstat(0) if os.fspath(file) == "-" else Path(file).stat()
    except (OSError, TypeError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def writable(file: str | os.PathLike[str], source: object = None) -> Path:
    """A file to write later. It is refused now if it cannot be written, or is the `source`."""
    path = Path(file)
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"cannot write {path}: {cause}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    check_apart([path], [source])
    return path


def plot_format(file: str | os.PathLike[str]) -> str:
    """The kind of figure that a file's name asks for."""
    if (kind := Path(file).suffix.lower().removeprefix(".")) not in ("png", "svg", "pdf"):
        raise InputError(f"a plot's name must end in .png, .svg or .pdf, not {Path(file).name!r}")
    return kind
