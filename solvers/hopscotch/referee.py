"""A compiled referee, for the wins of a study. It shares no code or state with the search.

The tests hold it equal to `rules.hopscotch`, on illegal moves too. A card is its place in
`rules.cards.DECK`, and a pile its place in PILES.
"""

import numpy as np

from winnable.rules.hopscotch import FOUNDATIONS, RESERVES
from winnable.rules.solitaire import STOCK, WASTE
from winnable.solvers.core.arrays import Bytes, Words
from winnable.solvers.core.kernel import kernel

PILES = (STOCK, WASTE, *FOUNDATIONS, *RESERVES)
STOCK_PILE, WASTE_PILE, FIRST_FOUNDATION, FIRST_RESERVE = 0, 1, 2, 6
SOURCE, TARGET, CARD = range(3)  # the columns of a line. A draw's card is ignored
ILLEGAL = -1

_RANKS, _BASES = 13, 4  # the bases are the deck's first cards
_SIZE = 52  # a pile is a row of cards, bottom first, with their number in this last column


def new_piles() -> Words:
    return np.zeros((len(PILES), _SIZE + 1), np.int64)


@kernel(inline=True)
def _push(pile: Words, card: int) -> None:
    pile[pile[_SIZE]] = card
    pile[_SIZE] += 1


@kernel(inline=True)
def _is_legal(piles: Words, reserves: int, source: int, target: int, card: int) -> bool:
    in_play = FIRST_RESERVE + reserves
    if not (0 <= source < in_play and 0 <= target < in_play and piles[source, _SIZE]):
        return False
    if source == STOCK_PILE:
        return bool(target == WASTE_PILE and piles[WASTE_PILE, _SIZE] == 0)
    if FIRST_FOUNDATION <= source < FIRST_RESERVE or target < FIRST_FOUNDATION:
        return False
    if piles[source, piles[source, _SIZE] - 1] != card:
        return False
    if target >= FIRST_RESERVE:
        return source == WASTE_PILE
    size, step = piles[target, _SIZE], target - FIRST_FOUNDATION + 1
    return bool(size < _RANKS and card % _RANKS == (piles[target, size - 1] + step) % _RANKS)


@kernel
def replay(deck: Bytes, reserves: int, line: Words, piles: Words) -> int:
    """Deal a shuffled deck into `piles` and play `line`. Gives the score, or ILLEGAL."""
    for pile in range(len(piles)):
        piles[pile, _SIZE] = 0
    for place in range(len(deck) - 1, -1, -1):
        card = deck[place]
        _push(piles[FIRST_FOUNDATION + card if card < _BASES else STOCK_PILE], card)
    for move in range(len(line)):
        source, target = line[move, SOURCE], line[move, TARGET]
        if not _is_legal(piles, reserves, source, target, line[move, CARD]):
            return ILLEGAL
        piles[source, _SIZE] -= 1
        _push(piles[target], piles[source, piles[source, _SIZE]])
    score = -_BASES
    for pile in range(FIRST_FOUNDATION, FIRST_RESERVE):
        score += piles[pile, _SIZE]
    return score
