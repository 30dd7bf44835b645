"""The files that users name: reading them, and checking before writing."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO, TypeAlias

from winnable.core.text import MAX_BYTES, read_text
from winnable.rules.errors import InputError

File: TypeAlias = str | os.PathLike[str]

STANDARD_OUTPUT = "-"


def contents(source: Any, limit: int = MAX_BYTES) -> Any:
    """The text of a file. Text of several lines, JSON text and Python objects stand as they are."""
    if isinstance(source, str) and ("\n" in source or source.lstrip()[:2] in ('{"', "[{", "[]")):
        return source
    return read_text(os.fspath(source), limit) if isinstance(source, str | os.PathLike) else source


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


def writable(file: str | os.PathLike[str], source: object = None) -> Path:
    """A file to write later. It is refused now if it cannot be written, or is the `source`."""
    path = Path(file)
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
        raise InputError(f"cannot write {path}: {cause}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")
    if isinstance(source, Path) and path.exists() and path.samefile(source):
        raise InputError(f"cannot write {path}: it is the file being read")
    return path


def plot_format(file: str | os.PathLike[str]) -> str:
    """The kind of figure that a file's name asks for."""
    if (kind := Path(file).suffix.lower().removeprefix(".")) not in ("png", "svg", "pdf"):
        raise InputError(f"a plot's name must end in .png, .svg or .pdf, not {Path(file).name!r}")
    return kind
