"""Where each position's byte lies in a variant's tables.

A byte is 0 for a draw. Otherwise it is one more than the plies to the end, which are odd when the
side to move wins and even when it loses. Positions are grouped by material, fewest pieces first,
so smaller tables are the start of larger ones. Within a group, each kind of piece is numbered by
the combinatorial number system. Numbers that would put two pieces on one square go unused.
"""

import functools
from itertools import combinations, pairwise, product
from math import comb
from typing import NamedTuple

import numpy as np

from winnable.solvers.checkers.board import BOARD, theirs
from winnable.solvers.core.arrays import Bytes, Words
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel

MAX_PIECES = 5
DRAW = 0
LOST = 1  # no move is left
MAN_SQUARES, KING_SQUARES = 28, 32


class Material(NamedTuple):
    men: int
    kings: int
    their_men: int
    their_kings: int

    @property
    def shape(self) -> tuple[int, ...]:
        """The number of ways to place each kind of piece."""
        return tuple(map(comb, (MAN_SQUARES, KING_SQUARES) * 2, self))

    @property
    def span(self) -> slice:
        """Its part of the tables."""
        first = int(_OFFSETS[self])
        return slice(first, first + int(np.prod(self.shape)))

    def swapped(self) -> "Material":
        return Material(*self[2:], *self[:2])


# A capture or a crowning always leads to an earlier entry.
MATERIALS = sorted(
    (
        Material(*counts)
        for counts in product(range(MAX_PIECES), repeat=4)
        if sum(counts) <= MAX_PIECES and any(counts[:2]) and any(counts[2:])
    ),
    key=lambda material: (sum(material), material.men + material.their_men),
)

CHOOSE = np.array([[comb(n, k) for n in range(KING_SQUARES + 1)] for k in range(MAX_PIECES)])
_OFFSETS = np.zeros((MAX_PIECES,) * 4, np.int64)
for _before, _material in pairwise(MATERIALS):
    _OFFSETS[_material] = _before.span.stop


def table_size(pieces: int) -> int:
    return max((m.span.stop for m in MATERIALS if sum(m) <= pieces), default=0)


@functools.cache
def placings() -> Words:
    """Row k lists the sets of k squares in the order of their numbers."""
    rows = [
        sorted(map(sum, combinations([1 << square for square in range(KING_SQUARES)], count)))
        for count in range(MAX_PIECES)
    ]
    return np.array([row + [0] * (len(rows[-1]) - len(row)) for row in rows], np.int64)


@kernel(inline=True)
def rank_of(squares: int) -> int:
    rank = count = 0
    while squares:
        count += 1
        rank += CHOOSE[count, trailing_zeros(squares)]
        squares &= squares - 1
    return rank


@kernel
def index_of(men: int, kings: int) -> int:
    """The place of a position in which both sides have a piece."""
    own_men, own_kings = men & BOARD, kings & BOARD
    their_men, their_kings = theirs(men) >> 4, theirs(kings)
    a, b, c, d = popcount(own_men), popcount(own_kings), popcount(their_men), popcount(their_kings)
    index = rank_of(own_men) * CHOOSE[b, KING_SQUARES] + rank_of(own_kings)
    index = index * CHOOSE[c, MAN_SQUARES] + rank_of(their_men)
    index = index * CHOOSE[d, KING_SQUARES] + rank_of(their_kings)
    return int(_OFFSETS[a, b, c, d] + index)


@kernel(inline=True)
def look_up(tables: Bytes, men: int, kings: int) -> int:
    return int(tables[index_of(men, kings)]) if (men | kings) & BOARD else LOST
