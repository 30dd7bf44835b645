"""Positions, moves and variants as machine words.

A position is two signed 64-bit words, `men` and `kings`, seen from the side to move. Bits 0-31
are that side's pieces and bits 32-63 the opponent's, with the mover's back row on squares 0-3.
Reversing a word turns the board round and swaps the sides, so no kernel knows about colour.

A move is one word:  bits 0-4 origin | 5-9 destination | 10 ends as a king | 32-63 captured.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from winnable.rules.checkers import EMPTY, Move, Position, Variant
from winnable.solvers.core.kernel import kernel

BOARD = 0xFFFFFFFF
LAST_ROW = 0xF0000000
ENDS_AS_KING = 1 << 10

# A variant is a set of these flags.
FLYING_KINGS = 1
MEN_CAPTURE_BACKWARDS = 2
MEN_SPARE_KINGS = 4
CROWNS_IN_PASSING = 8
MOST_PIECES = 16
BY_A_KING = 32
MOST_KINGS = 64
EARLIEST_KING = 128

_PRIORITIES = {
    "most pieces": MOST_PIECES,
    "by a king": BY_A_KING,
    "most kings": MOST_KINGS,
    "earliest king": EARLIEST_KING,
}

# Directions 0 and 1 are forward, and 3 - d is the opposite of d. For even rows and for odd rows:
# the squares that have a neighbour that way, and how much higher its number is.
_EVEN_ROWS = (0x0F0F0F0F, 0x07070707, 0x0F0F0F00, 0x07070700)
_EVEN_STEP = (4, 5, -4, -3)
_ODD_ROWS = (0x00E0E0E0, 0x00F0F0F0, 0xE0E0E0E0, 0xF0F0F0F0)
_ODD_STEP = (3, 4, -5, -4)


def _reverse(_context: Any, _word: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitreverse(arguments[0])

    return types.int64(types.int64), generate


turned: Callable[[int], int] = intrinsic(_reverse)  # a word as the other side sees it


@kernel(inline=True)
def step(direction: int, squares: int) -> int:
    """The neighbours of a set of squares in one direction."""
    even = ((squares & _EVEN_ROWS[direction]) << 8) >> (8 - _EVEN_STEP[direction])
    odd = ((squares & _ODD_ROWS[direction]) << 8) >> (8 - _ODD_STEP[direction])
    return even | odd


@kernel(inline=True)
def theirs(word: int) -> int:
    return (word >> 32) & BOARD


@kernel(inline=True)
def vacant(men: int, kings: int) -> int:
    pieces = men | kings
    return ~(pieces | (pieces >> 32)) & BOARD


@kernel(inline=True)
def origin_of(move: int) -> int:
    return move & 31


@kernel(inline=True)
def destination_of(move: int) -> int:
    return (move >> 5) & 31


@kernel(inline=True)
def play(men: int, kings: int, move: int) -> tuple[int, int]:
    """The position after a move, as the next player sees it."""
    kept = ~((1 << origin_of(move)) | (move & ~BOARD))
    destination = 1 << destination_of(move)
    as_king = destination & -((move >> 10) & 1)
    return turned((men & kept) | (destination ^ as_king)), turned((kings & kept) | as_king)


def variant_flags(variant: Variant) -> int:
    return (
        FLYING_KINGS * variant.flying_kings
        + MEN_CAPTURE_BACKWARDS * variant.men_capture_backwards
        + MEN_SPARE_KINGS * (not variant.men_capture_kings)
        + CROWNS_IN_PASSING * variant.crowns_in_passing
        + sum(_PRIORITIES[priority] for priority in variant.priorities)
    )


def encode(position: Position) -> tuple[int, int]:
    """The words `men` and `kings`."""
    board = position.board if position.turn == "black" else position.board[::-1].translate(_SWAP)
    words = [0, 0]
    for square, piece in enumerate(board):
        if piece != EMPTY:
            words[piece.isupper()] |= 1 << (square + 32 * (piece in "wW"))
    return _signed(words[0]), _signed(words[1])


def encode_move(position: Position, move: Move) -> int:
    turn = 0 if position.turn == "black" else 31
    king = move.crowns or position.board[move.path[0]].isupper()
    captured = sum(1 << (32 + (square ^ turn)) for square in move.captured)
    return (move.path[0] ^ turn) | ((move.path[-1] ^ turn) << 5) | (ENDS_AS_KING * king) | captured


_SWAP = str.maketrans("bBwW", "wWbB")


def _signed(word: int) -> int:
    return word - ((word >> 63) << 64)
