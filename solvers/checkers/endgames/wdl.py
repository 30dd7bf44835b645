"""A variant's win, draw and loss tables: a folder with a mapped file for each pair."""

import contextlib
import warnings
import zlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from winnable.rules.checkers import MAN, Position, Variant
from winnable.solvers.checkers.board import encode, variant_flags
from winnable.solvers.checkers.endgames.wdl_blocks import (
    HEADER,
    SOURCE,
    TALLIES,
    checksum,
    is_sound,
    probe,
)
from winnable.solvers.checkers.endgames.wdl_index import (
    DAMAGED,
    KEYS,
    LOSS,
    UNKNOWN,
    WDL_PIECES,
    Pair,
    blocks_of,
    material_key,
    pairs,
)
from winnable.solvers.core.arrays import Words
from winnable.solvers.core.cache import cache_folder

VERSION = 1


def folder_of(variant: Variant) -> Path:
    return cache_folder() / "endgames" / f"{variant.name}-wdl.v{VERSION}"


def file_of(variant: Variant, pair: Pair) -> Path:
    men, kings, their_men, their_kings = pair[0]
    return folder_of(variant) / f"{kings}K{men}M-{their_kings}K{their_men}M"


def seed_of(variant: Variant, pair: Pair) -> int:
    return zlib.crc32(f"{VERSION} {variant_flags(variant)} {material_key(pair[0])}".encode())


def header_checksum(words: Words, seed: int) -> int:
    return checksum(words.ctypes.data, 0, TALLIES, seed, -1)


class WdlTables:
    """Whichever of `wanted` have been built, so that a build that was cut short is of use too."""

    def __init__(self, variant: Variant | None = None, wanted: Iterable[Pair] = ()) -> None:
        self.variant, self.pieces = variant, 0
        self.sources = np.zeros(KEYS, SOURCE)
        self.files: dict[Pair, Words] = {}  # which keeps the addresses in `sources` alive
        self._warned = False
        for pair in wanted:
            assert variant
            with contextlib.suppress(OSError, ValueError):  # missing, empty, or cut within a word
                words = np.memmap(file_of(variant, pair), np.int64, "r")
                self.files[pair], self.pieces = words, max(self.pieces, sum(pair[0]))
                for place, material in enumerate(pair):
                    where = words.ctypes.data, len(words), place * blocks_of(material)
                    self.sources[material_key(material)] = *where, seed_of(variant, pair)

    @classmethod
    def built(cls, variant: Variant) -> "WdlTables":
        return cls(variant, pairs(WDL_PIECES) if folder_of(variant).is_dir() else ())

    @property
    def nbytes(self) -> int:
        return sum(words.nbytes for words in self.files.values())

    def value(self, position: Position) -> int:
        """LOSS, DRAWN or WON for the side to move, or UNKNOWN."""
        if position.pieces > self.pieces:
            return UNKNOWN
        if MAN[position.turn] not in position.board.lower():
            return LOSS
        value = probe(self.sources, *encode(position))
        if value == DAMAGED:
            self.warn()
        return max(value, UNKNOWN)

    def warn(self) -> None:
        """Say, once, that a look-up met a damaged block."""
        if self.variant and not self._warned:
            self._warned = True
            repair = f"winnable endgames --variant {self.variant.name} --pieces {WDL_PIECES}"
            problem = f"part of {folder_of(self.variant)} is damaged and was not used"
            warnings.warn(f"{problem}; `{repair}` rebuilds it", stacklevel=1)

    def is_whole(self, pair: Pair) -> bool:
        """Check every block of a pair."""
        words, key = self.files.get(pair), material_key(pair[0])
        return (
            words is not None
            and len(words) > HEADER
            and words[TALLIES] == header_checksum(words, int(self.sources[key]["seed"]))
            and is_sound(self.sources, key, len(pair) * blocks_of(pair[0]))
        )

    def tallies(self, pair: Pair) -> list[list[int]]:
        """The losses, draws and wins of each material of a whole pair."""
        counts: list[list[int]] = self.files[pair][:TALLIES].reshape(2, -1)[: len(pair)].tolist()
        return counts


NO_WDL = WdlTables()
