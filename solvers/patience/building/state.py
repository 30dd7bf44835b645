"""A building game's state, its moves, and the records that the kernels share.

Cards are numbered by where the search first finds them: the stock and waste (the *talon*) in the
order of drawing, then the reserve from the top, then the rest. A state is one byte for each card,
naming what it lies on, so a run moves by one byte changing and no order of piles or cells is kept.
Three more bytes follow the cards. A *face* is 4 * (ranks above the base) + suit, and a set of faces
is a word.
"""

import numpy as np

from winnable.rules.patience.rules import MAX_CARDS, MAX_PILES
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel

# What a card can lie on, besides another card. SPACE + k is the foot of pile k; once piles are
# interchangeable, every foot is SPACE.
SPACE = MAX_CARDS
IN_CELL, IN_RESERVE, IN_TALON, HOME = range(SPACE + MAX_PILES, SPACE + MAX_PILES + 4)
PLACE, FACE_DOWN = 127, 128  # the two parts of a card's byte
PLACES = PLACE + 1
NO_CARD = PLACE

# The bytes after the cards: cards in the waste; redeals left; and 1 + a card that was just lent to
# the tableau, or 0.
TURNED, REDEALS, LENT = range(3)
MOST_WORDS = (MAX_CARDS + LENT) // 8 + 1

FACES, SUITS, TOP_STEP = 52, 4, 12
ALL_FACES = (1 << FACES) - 1
FIRST_STEP = (1 << SUITS) - 1  # the faces of the base rank
ONE_SUIT = ALL_FACES // FIRST_STEP
MOST_COPIES = 8

FOUNDATIONS, WHOLE_SUITS, WHOLE_PILES = range(3)
NO_RUNS, ANY_RUNS, LONGEST_RUNS, SUIT_RUNS, UNORDERED_RUNS = range(5)
NO_REFILL, FROM_RESERVE, FROM_WASTE = range(3)

# A move is its card (7 bits), its target (7), three flags, and the waste's size afterwards (7).
TARGET_SHIFT, TURNED_SHIFT, MOVE_BITS = 7, 17, 24
RAISES = 1 << 14  # the card that it uncovers then goes home
REDEALS_FIRST = 1 << 15
LENDS = 1 << 16  # the next move must build on its card
STEP = RAISES - 1  # a move's card and target
ROW = NO_CARD | (SPACE << TARGET_SHIFT)
TURN = NO_CARD | (IN_TALON << TARGET_SHIFT)  # a draw or a redeal

_SWITCHES = ("symmetry", "late_draws", "safe_cards", "safe_stock", "whole_runs", "late_loans")
_COUNTS = ("cards", "words", "copies", "piles", "cells", "draw", "goal", "runs", "refill")
_FLAGS = ("worry_back", "stacked", "rows", "deal_on_spaces", "unlimited", "knots")
GAME = np.dtype(
    [
        *((name, np.int64) for name in _COUNTS),
        ("fills", np.int64),  # the faces that may go to a space
        ("parents", np.int64, FACES),  # the faces that each may be built on
        ("children", np.int64, FACES),
        ("carriers", np.int64, FACES),  # those that it moves with, when it lies on them
        ("needs", np.int64, (2, FACES)),  # it is safe when either set is home, with all copies
        ("face", np.uint8, PLACES),
        ("start", np.uint8, 8 * MOST_WORDS),
        *((name, np.bool_) for name in (*_FLAGS, *_SWITCHES, "loose_stock")),
    ],
    align=True,
)

# A state, and an index of it (see board.py).
BOARD = np.dtype(
    [
        ("state", np.uint8, 8 * MOST_WORDS),
        ("layers", np.int64, MOST_COPIES),  # layer k: the faces with more than k copies home
        ("ready", np.int64),  # the faces that can go home
        ("at_home", np.int64),
        ("spaces", np.int64),
        ("free_cells", np.int64),
        ("talon_size", np.int64),
        ("raised_count", np.int64),
        ("uncovered", np.int64),  # what the last card moved had lain on
        ("over", np.uint8, PLACES),  # the card on a card, or the first in a place
        ("beside", np.uint8, PLACES),  # the next card in the same place
        ("foot", np.uint8, MAX_PILES),
        ("top", np.uint8, MAX_PILES),  # SPACE + k if pile k is empty
        ("pile", np.uint8, PLACES),
        ("talon", np.uint8, MAX_CARDS),
        ("raised", np.uint8, MAX_CARDS),  # the safe cards that last went home, in order
        ("alike", np.bool_),  # piles are interchangeable
        ("named", np.bool_),  # they keep their places all the same
        ("quiet", np.bool_),  # no row and no refill is to come
    ],
    align=True,
)


@kernel(inline=True)
def move_of(card: int, target: int) -> int:
    return card | (target << TARGET_SHIFT)


@kernel(inline=True)
def card_of(move: int) -> int:
    return move & PLACE


@kernel(inline=True)
def target_of(move: int) -> int:
    return (move >> TARGET_SHIFT) & PLACE


@kernel(inline=True)
def under(board: Record, card: int) -> int:
    """The card or place that `card` lies on."""
    return wide(board.state[card & PLACE] & PLACE)


@kernel(inline=True)
def is_face_up(board: Record, place: int) -> bool:
    """Whether this is a card, and face up."""
    return place < SPACE and board.state[place & PLACE] < FACE_DOWN


@kernel(inline=True)
def is_among(game: Record, card: int, faces: int) -> bool:
    return bool((faces >> game.face[card & PLACE]) & 1)


@kernel(inline=True)
def rests_on(game: Record, board: Record, card: int, faces: int) -> bool:
    """Whether `card` lies on a face-up card with one of these faces."""
    below = under(board, card)
    return is_face_up(board, below) and is_among(game, below, faces)
