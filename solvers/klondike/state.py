"""The search's view of a position: an exact 57-bit key, and one deal's tables for reading it.

A card is *dealt* until it first moves, and a pile's top dealt card is its *base*. Any other card
is in the stock (or waste), *home* on a foundation, or *built* on the tableau. Which twin a built
card lies on is left out, since a run can cross between twins. A king at the foot of a pile counts
as built once it is face up.

    bit  56 ............ 41  40 ............ 17  16 ................... 0
         foundation heights  stock cards left    dealt cards in each pile
         4 bits a suit       in drawing order    3 3 3 3 2 2 1 bits, pile 7 first
"""

import numpy as np

from winnable.rules.cards import SUITS
from winnable.rules.klondike import Position
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import ALL, BIT, KINGS, PILE_COUNT, home_at, suit_of

STOCK_SHIFT = 17
HOME_SHIFT = 41
HEIGHTS = (1 << STOCK_SHIFT) - 1
STOCK_PLACES = (1 << 24) - 1
KEY = (1 << 57) - 1
PILE_SHIFT = np.array([0, 1, 3, 5, 8, 11, 14, 17])

DEAL = np.dtype(
    [
        ("draw", np.int64),
        ("limited", np.int64),  # whether redeals can run out
        ("worry_back", np.int64),
        ("prunings", np.int64),
        ("talon_cards", np.int64),  # the set of those in `talon`
        ("piles", np.int64, (PILE_COUNT, 8)),  # each pile's dealt cards from its foot, then -1
        ("talon", np.int64, 25),  # the waste from its bottom, the stock, then -1
        ("step", np.int64, 52),  # what the key loses when a dealt or stock card leaves
        ("dealt", np.int64, 768),  # by the heights of piles 1 to 4, then of 5 to 7
        ("bases", np.int64, 768),
        ("stock", np.int64, 768),  # by each byte of the stock's places
    ]
)


def describe(deal: Record, position: Position) -> int:
    """Fill in the deal's tables from a position, and return its key."""
    piles = []
    for pile, hidden in zip(position.tableau, position.face_down, strict=True):
        cards = [BIT[card] for card in pile[: hidden + 1]]
        piles.append(cards + [-1] * (8 - len(cards)))
    talon = [BIT[card] for card in position.waste + position.stock]
    deal["piles"] = piles
    deal["talon"] = talon + [-1] * (25 - len(talon))
    key = _fill_tables(deal)
    for suit, height in zip(SUITS, position.foundations, strict=True):
        key += height << (HOME_SHIFT + 4 * BIT["A" + suit])
    return key


@kernel
def _fill_tables(deal: Record) -> int:
    key = 0
    for pile in range(PILE_COUNT):
        unit = 1 << PILE_SHIFT[pile]
        start = 0 if pile < 4 else 256
        stride = unit if pile < 4 else unit >> 8
        if stride == 1:
            deal.dealt[start] = deal.bases[start] = 0
        dealt = height = 0
        on_king = False
        while deal.piles[pile, height] >= 0:
            card = deal.piles[pile, height]
            dealt |= 1 << card
            deal.step[card] = 2 * unit if on_king else unit
            on_king = height == 0 and ((1 << card) & KINGS) != 0
            height += 1
            for lower in range(start, start + stride):
                deal.dealt[lower + height * stride] = deal.dealt[lower] | dealt
                deal.bases[lower + height * stride] = deal.bases[lower] | (1 << card)
        key += 0 if on_king else height * unit
    place = deal.talon_cards = 0
    deal.stock[0] = deal.stock[256] = deal.stock[512] = 0
    while deal.talon[place] >= 0:
        card = deal.talon[place]
        deal.step[card] = 1 << (STOCK_SHIFT + place)
        key += deal.step[card]
        deal.talon_cards |= 1 << card
        start, stride = (place >> 3) * 256, 1 << (place & 7)
        for lower in range(start, start + stride):
            deal.stock[lower + stride] = deal.stock[lower] | (1 << card)
        place += 1
    return key


@kernel(inline=True)
def dealt_cards(deal: Record, key: int) -> int:
    cards: int = deal.dealt[key & 255] | deal.dealt[256 + ((key >> 8) & 511)]
    return cards


@kernel(inline=True)
def base_cards(deal: Record, key: int) -> int:
    cards: int = deal.bases[key & 255] | deal.bases[256 + ((key >> 8) & 511)]
    return cards


@kernel(inline=True)
def stock_places(key: int) -> int:
    return (key >> STOCK_SHIFT) & STOCK_PLACES


@kernel(inline=True)
def stock_cards(deal: Record, places: int) -> int:
    """The cards at a set of the stock's places."""
    low, middle, high = places & 255, (places >> 8) & 255, (places >> 16) & 255
    cards: int = deal.stock[low] | deal.stock[256 + middle] | deal.stock[512 + high]
    return cards


@kernel(inline=True)
def home_cards(key: int) -> int:
    return home_at(key >> HOME_SHIFT)


@kernel(inline=True)
def moved_cards(deal: Record, key: int) -> int:
    """The cards that are built or home."""
    return ALL ^ dealt_cards(deal, key) ^ stock_cards(deal, stock_places(key))


@kernel(inline=True)
def home_step(card: int) -> int:
    """What the key gains when the one card of this set goes home."""
    return 1 << (HOME_SHIFT + 4 * suit_of(trailing_zeros(card)))


@kernel(inline=True)
def leave_step(deal: Record, card: int) -> int:
    """What the key loses when the one card of this set leaves the stock or its dealt place."""
    step: int = deal.step[trailing_zeros(card) & 63]
    return step
