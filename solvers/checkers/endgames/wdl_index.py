"""Where each position lies in the win, draw and loss tables.

A material and its mirror, the same pieces with the other side to move, make a *pair*, which is
solved and stored as one. Within a material, positions are ordered by the mover's men, the other
side's men, the mover's kings and the other side's kings, each set ranked as its owner sees it. The
positions that differ only in their kings therefore lie together, and a man's step raises its rank.
"""

from itertools import product
from math import prod
from typing import TypeAlias

from winnable.solvers.checkers.board import BOARD, theirs, turned
from winnable.solvers.checkers.endgames.index import (
    CHOOSE,
    KING_SQUARES,
    MAN_SQUARES,
    Material,
    rank_of,
)
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel

WDL_PIECES = 6
MOST_A_SIDE = 4  # five against one would add a quarter to the work, and a search wins it anyway

# A value is for the side to move, and takes two bits. A *quad* is a byte of four, the first lowest.
DAMAGED, UNKNOWN, LOSS, DRAWN, WON = range(-1, 4)
OPPOSITE = LOSS + WON  # less a value, this is the value for the other side

BLOCK_QUADS = 256
BLOCK = 4 * BLOCK_QUADS  # positions that are compressed and checked together

_COUNTS = MOST_A_SIDE + 1
KEYS = _COUNTS**4

Pair: TypeAlias = tuple[Material, ...]  # one material, if it is its own mirror


def pair_of(material: Material) -> Pair:
    return tuple(sorted({material, material.swapped()}))


def pairs(pieces: int) -> list[Pair]:
    """Each comes after those that its captures and crownings lead to."""
    sides = [side for side in product(range(_COUNTS), repeat=2) if 0 < sum(side) <= MOST_A_SIDE]
    materials = (Material(*own, *other) for own, other in product(sides, repeat=2))
    return sorted(
        {pair_of(material) for material in materials if sum(material) <= pieces},
        key=lambda pair: (sum(pair[0]), pair[0].men + pair[0].their_men, pair),
    )


def exits(pair: Pair) -> set[Pair]:
    """The other pairs that one move can lead to."""
    return {
        pair_of(Material(men_left, kings_left, men - crowned, kings + crowned))
        for men, kings, their_men, their_kings in pair
        for crowned in range(min(men, 1) + 1)
        for men_left, kings_left in product(range(their_men + 1), range(their_kings + 1))
        if men_left or kings_left
    } - {pair}


def blocks_of(material: Material) -> int:
    """A material and its mirror have the same number."""
    return -(-prod(material.shape) // BLOCK)


def material_key(material: Material) -> int:
    return sum(count * _COUNTS**place for place, count in enumerate(reversed(material)))


@kernel(inline=True)
def locate(men: int, kings: int) -> tuple[int, int]:
    """A position's material key and its place in that material. The key is 0 if it is lopsided."""
    own_men, own_kings = men & BOARD, kings & BOARD
    a, b = popcount(own_men), popcount(own_kings)
    c, d = popcount(theirs(men)), popcount(theirs(kings))
    if max(a + b, c + d) > MOST_A_SIDE:
        return 0, 0
    place = rank_of(own_men) * CHOOSE[c, MAN_SQUARES] + rank_of(turned(men) & BOARD)
    place = place * CHOOSE[b, KING_SQUARES] + rank_of(own_kings)
    place = place * CHOOSE[d, KING_SQUARES] + rank_of(turned(kings) & BOARD)
    return ((a * _COUNTS + b) * _COUNTS + c) * _COUNTS + d, place
