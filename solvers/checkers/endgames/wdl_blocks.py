"""The compressed form of a pair of win, draw and loss tables, which a search reads in place.

A file is 64-bit words: a header, an entry for each block and one more, then the blocks.
  header  the losses, draws and wins of each material, then their checksum
  entry   bits 0-31 the word at which the block starts | 32-63 its checksum
  block   bytes, the first lowest. Each is one quad, or a run of quads that hold a single value.

The coding is the idea of Chinook's databases (Lake, Schaeffer and Lu). Every look-up checks its
block. The checksum starts from the file's `seed` and the block's number, so that a sound block in
the wrong place, file or variant fails too.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from winnable.solvers.checkers.board import BOARD
from winnable.solvers.checkers.endgames.wdl_index import (
    BLOCK,
    BLOCK_QUADS,
    DAMAGED,
    DRAWN,
    LOSS,
    UNKNOWN,
    WON,
    locate,
)
from winnable.solvers.core.arrays import Bytes, Record, Records, Words
from winnable.solvers.core.kernel import kernel

TALLIES = 6
HEADER = TALLIES + 1
BLOCK_WORDS = BLOCK_QUADS // 8  # at most

# Where a material's mapped file is, by its key. A missing one has no words.
SOURCE = np.dtype([(name, "i8") for name in ("address", "words", "first_block", "seed")])

_VALUES = (LOSS, DRAWN, WON)
_FOUR_TIMES = 0b01010101
_LONGEST_RUN = 59
_MIX = 0x2545F4914F6CDD1D

# What each byte of a block stands for: a quad, and how many of it.
_MEANINGS = [(a | (b << 2) | (c << 4) | (d << 6), 1) for a, b, c, d in product(_VALUES, repeat=4)]
_FIRST_RUN = len(_MEANINGS)
_MEANINGS += [(v * _FOUR_TIMES, run) for v in _VALUES for run in range(2, _LONGEST_RUN + 1)]
_QUADS, _RUNS = np.array([*_MEANINGS, (UNKNOWN, BLOCK_QUADS)], np.int16).T.copy()

# A place that is no position is UNKNOWN, and takes whichever value packs best. For each quad:
# the byte that stands for it alone, and a bit for each value whose run it could be part of.
_FIELDS = (np.arange(256)[:, None] >> np.arange(0, 8, 2)) & 3
_ALONE = ((np.maximum(_FIELDS, LOSS) - LOSS) @ 3 ** np.arange(3, -1, -1)).astype(np.uint8)
_FITS = np.array([sum(1 << v for v in _VALUES if {*row} <= {UNKNOWN, v}) for row in _FIELDS], "u1")


def _word_at(_context: Any, _address: Any, _index: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, index = arguments
        return builder.load(
            builder.gep(builder.inttoptr(address, index.type.as_pointer()), [index])
        )

    return types.int64(types.int64, types.int64), generate


# word_at(address, index). Kernels cannot take a list of mapped files without counting references.
word_at: Callable[[int, int], int] = intrinsic(_word_at)


@kernel(inline=True)
def _mixed(state: int, word: int) -> int:
    state = (state ^ word) * _MIX
    return state ^ ((state >> 32) & BOARD)


@kernel
def checksum(address: int, first: int, last: int, seed: int, number: int) -> int:
    """Of the words from `first` to `last`, in the high half of a word."""
    state = _mixed(_mixed(0, seed), number)
    for index in range(first, last):
        state = _mixed(state, word_at(address, index))
    return _mixed(state, last - first) & ~BOARD


@kernel(inline=True)
def _checked_start(source: Record, block: int) -> int:
    """The word at which a block starts, or 0 if it is damaged."""
    if HEADER + block + 1 >= source.words:
        return 0
    entry = word_at(source.address, HEADER + block)
    first, last = entry & BOARD, word_at(source.address, HEADER + block + 1) & BOARD
    if not first < last <= min(first + BLOCK_WORDS, source.words):
        return 0
    sound = checksum(source.address, first, last, source.seed, block) == (entry & ~BOARD)
    return first if sound else 0


@kernel
def probe(sources: Records, men: int, kings: int) -> int:
    """The value of a position in which both sides have a piece, or UNKNOWN, or DAMAGED."""
    key, place = locate(men, kings)
    source = sources[key]
    if not source.words:
        return UNKNOWN
    index = _checked_start(source, source.first_block + place // BLOCK)
    if not index:
        return DAMAGED
    ahead = (place % BLOCK) >> 2
    while True:
        word = word_at(source.address, index)
        for shift in range(0, 64, 8):
            code = (word >> shift) & 255
            ahead -= _RUNS[code]
            if ahead < 0:
                return int((_QUADS[code] >> (2 * (place & 3))) & 3)
        index += 1


@kernel
def is_sound(sources: Records, key: int, blocks: int) -> bool:
    """Whether the first `blocks` blocks of a material's file all pass their checks."""
    block = 0
    while block < blocks and _checked_start(sources[key], block):
        block += 1
    return block == blocks


@kernel
def expand(sources: Records, key: int, quads: Bytes) -> bool:
    """Fill `quads` from a material's file. Returns whether every block was sound."""
    source = sources[key]
    for block in range(len(quads) // BLOCK_QUADS):
        byte = 8 * _checked_start(source, block)
        if not byte:
            return False
        place = block * BLOCK_QUADS
        while place < (block + 1) * BLOCK_QUADS:
            code = (word_at(source.address, byte >> 3) >> (8 * (byte & 7))) & 255
            for _ in range(_RUNS[code]):
                quads[place] = _QUADS[code]
                place += 1
            byte += 1
    return True


@kernel
def compress(quads: Bytes, seed: int, words: Words) -> int:
    """Write all of a file but its header into zeroed `words`, and return its length."""
    blocks = len(quads) // BLOCK_QUADS
    first = HEADER + blocks + 1
    for block in range(blocks):
        place, end, byte = block * BLOCK_QUADS, (block + 1) * BLOCK_QUADS, 8 * first
        while place < end:
            run, fits = 1, _FITS[quads[place]]
            while run < min(_LONGEST_RUN, end - place) and fits & _FITS[quads[place + run]]:
                fits &= _FITS[quads[place + run]]
                run += 1
            code = int(_ALONE[quads[place]])
            if run > 1:
                value = LOSS if fits & (1 << LOSS) else DRAWN if fits & (1 << DRAWN) else WON
                code = _FIRST_RUN + (value - LOSS) * (_LONGEST_RUN - 1) + run - 2
            words[byte >> 3] |= code << (8 * (byte & 7))
            place, byte = place + run, byte + 1
        last = (byte + 7) >> 3
        words[HEADER + block] = first | checksum(words.ctypes.data, first, last, seed, block)
        first = last
    words[HEADER + blocks] = first
    return first
