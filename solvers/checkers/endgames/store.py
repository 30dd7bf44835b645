"""Keep endgame tables in the user's cache, and build those that are missing or damaged.

A file is one line of text, `winnable endgames VERSION VARIANT PIECES CRC32`, then the tables.
"""

import contextlib
import os
import warnings
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from winnable.rules.checkers import MAN, Position, Variant
from winnable.rules.errors import InputError, check_range
from winnable.solvers.checkers.board import encode, variant_flags
from winnable.solvers.checkers.endgames.index import DRAW, MAX_PIECES, index_of, table_size
from winnable.solvers.checkers.endgames.wdl import NO_WDL, WdlTables
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, LOSS, WDL_PIECES, WON, pairs
from winnable.solvers.core.arrays import Bytes
from winnable.solvers.core.cache import cache_folder

VERSION = 1
USUAL_PIECES = 4  # built unasked

# progress(title, total) opens a display, and gives a function that adds to the amount done.
Progress: TypeAlias = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


@dataclass(frozen=True, eq=False)
class EndgameTables:
    """Exact distances for up to `pieces` pieces, and perhaps wins, draws and losses for more."""

    pieces: int
    values: Bytes
    wdl: WdlTables = NO_WDL

    def plies(self, position: Position) -> int | None:
        """The plies to the end, odd if the side to move wins, or None for a draw."""
        if position.pieces > self.pieces:
            raise ValueError(f"the tables stop at {self.pieces} pieces")
        if MAN[position.turn] not in position.board.lower():
            return 0
        value = int(self.values[index_of(*encode(position))])
        return None if value == DRAW else value - 1

    def value(self, position: Position) -> int:
        """LOSS, DRAWN or WON for the side to move, or UNKNOWN."""
        if position.pieces > self.pieces:
            return self.wdl.value(position)
        plies = self.plies(position)
        return DRAWN if plies is None else WON if plies % 2 else LOSS


NO_TABLES = EndgameTables(0, np.zeros(0, np.uint8))

_loaded: dict[Path, EndgameTables] = {}


def silently(_title: str, _total: int) -> AbstractContextManager[Callable[[int], None]]:
    return contextlib.nullcontext(lambda _amount: None)


def path_of(variant: Variant, pieces: int) -> Path:
    return cache_folder() / "endgames" / f"{variant.name}-{pieces}.v{VERSION}"


def load(
    variant: Variant, pieces: int = USUAL_PIECES, progress: Progress = silently
) -> EndgameTables:
    """A variant's tables of up to `pieces` pieces, built and saved if need be.

    Six pieces take too long to build unasked, and add no distances to those of the usual tables.
    """
    if check_range("the number of pieces", pieces, 2, WDL_PIECES) == WDL_PIECES:
        wdl = WdlTables.built(variant)
        if len(wdl.files) < len(pairs(pieces)):
            command = f"winnable endgames --variant {variant.name} --pieces {pieces}"
            raise InputError(f"the tables of {pieces} pieces are not built yet; run `{command}`")
        return replace(load(variant, USUAL_PIECES, progress), wdl=wdl)
    path = path_of(variant, pieces)
    if path not in _loaded:
        values = _read(path, variant, pieces)
        if values is None:
            from winnable.solvers.checkers.endgames.retrograde import build

            title = f"Building {variant.name} endgame tables to {pieces} pieces"
            with progress(title, table_size(pieces)) as advance:
                values = build(variant_flags(variant), pieces, advance)
            _write(path, _header(variant, pieces, values), values)
        _loaded[path] = EndgameTables(pieces, values)
    return _loaded[path]


def largest(variant: Variant, memory: int, progress: Progress = silently) -> EndgameTables:
    """The usual tables within `memory`, and any larger ones that have been built and fit too."""
    built = path_of(variant, MAX_PIECES).exists()
    exact = load(variant, pieces_within(memory, MAX_PIECES if built else USUAL_PIECES), progress)
    wdl = WdlTables.built(variant)
    fits = 2 * (exact.values.nbytes + wdl.nbytes) <= memory
    return replace(exact, wdl=wdl) if fits and wdl.pieces > exact.pieces else exact


def pieces_within(memory: int, most: int = USUAL_PIECES) -> int:
    """The tables may take half of a search's memory."""
    return max(pieces for pieces in range(2, most + 1) if 2 * table_size(pieces) <= memory)


def _header(variant: Variant, pieces: int, values: Bytes) -> bytes:
    checksum = zlib.crc32(values.data)
    return f"winnable endgames {VERSION} {variant.name} {pieces} {checksum:08x}\n".encode()


def _read(path: Path, variant: Variant, pieces: int) -> Bytes | None:
    values = np.empty(table_size(pieces), np.uint8)
    try:
        with path.open("rb") as file:
            header, size = file.readline(100), file.readinto(values.data)
    except OSError:
        return None
    if size == len(values) and header == _header(variant, pieces, values):
        return values
    warnings.warn(f"{path} is damaged and will be rebuilt", stacklevel=1)
    return None


def _write(path: Path, header: bytes, values: Bytes) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(header)
            file.write(values.data)
        partial.replace(path)
    except OSError as error:
        warnings.warn(f"cannot save tables in {path.parent}: {error.strerror}", stacklevel=1)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()
