"""The transposition table. An entry holds its whole position, so no result rests on a hash.

A bucket is two entries, and an entry is two words:
  the occupied squares of each side, `men | kings`, scrambled with the second word
  bits 0-1 bound | 2-3 age | 4-9 depth | 10-16 best move's index | 17-31 score | 32-63 the kings

Threads share it without locks. The scrambling makes halves of two different entries match nothing.
"""

from winnable.solvers.checkers.board import BOARD
from winnable.solvers.checkers.workspace import PROVED
from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.kernel import kernel

LOWER, UPPER = 1, 2  # an exact score is both
NO_MOVE = 127

_SCORE_OFFSET = 1 << 14
_MIX_MEN, _MIX_KINGS = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D


@kernel(inline=True)
def hash_of(men: int, kings: int) -> int:
    return ((men ^ (men >> 29)) * _MIX_MEN + (kings ^ (kings >> 31)) * _MIX_KINGS) >> 34


@kernel(inline=True)
def bucket_of(table: Words, men: int, kings: int) -> int:
    return hash_of(men, kings) & (len(table) - 4)


@kernel(inline=True)
def _crowned(kings: int) -> int:
    return (kings | (kings << 32)) & ~BOARD


@kernel(inline=True)
def _entry_at(table: Words, slot: int, men: int, kings: int) -> int:
    """The slot's entry if it is this position's, or 0."""
    entry = int(table[slot + 1])
    pieces = table[slot] ^ (entry * _MIX_MEN)
    return 0 if (pieces ^ (men | kings)) | ((entry & ~BOARD) ^ _crowned(kings)) else entry


@kernel(inline=True)
def find(table: Words, men: int, kings: int) -> int:
    """A position's entry, or 0."""
    slot = bucket_of(table, men, kings)
    return _entry_at(table, slot, men, kings) or _entry_at(table, slot + 2, men, kings)


@kernel(inline=True)
def age_of(entry: int) -> int:
    return (entry >> 2) & 3


@kernel(inline=True)
def depth_of(entry: int) -> int:
    return (entry >> 4) & 63


@kernel(inline=True)
def move_of(entry: int) -> int:
    return (entry >> 10) & 127


@kernel(inline=True)
def score_of(entry: int, ply: int) -> int:
    return _moved(((entry >> 17) & 0x7FFF) - _SCORE_OFFSET, -ply)


@kernel(inline=True)
def _moved(score: int, plies: int) -> int:
    """A search counts distances from the root, and the table from the position itself."""
    return score + plies if score > PROVED else score - plies if score < -PROVED else score


@kernel(inline=True)
def store(table: Words, frame: Record, bound: int, ply: int, age: int) -> None:
    """A bucket's first entry keeps the deepest recent search, and its second the latest."""
    men, kings = frame.men, frame.kings
    slot = bucket_of(table, men, kings)
    kept = table[slot + 1]
    if depth_of(kept) > frame.depth and age_of(kept) == age:
        if not _entry_at(table, slot, men, kings):
            slot += 2
        elif abs(frame.best) < PROVED:
            return
    move = min(frame.best_index, NO_MOVE)
    score = _moved(frame.best, ply) + _SCORE_OFFSET
    entry = bound | (age << 2) | (frame.depth << 4) | (move << 10) | (score << 17) | _crowned(kings)
    table[slot], table[slot + 1] = (men | kings) ^ (entry * _MIX_MEN), entry
