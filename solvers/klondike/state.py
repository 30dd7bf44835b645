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

from winnable.rules.cards import DECK, SUITS
from winnable.rules.klondike import STOCK_SIZE, Position, Rules
from winnable.solvers.core.arrays import Bytes, Record, Words
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    ALL,
    BIT,
    KINGS,
    PILE_COUNT,
    children,
    home_at,
    suit_of,
)

STOCK_SHIFT = 17
HOME_SHIFT = 41
HEIGHTS = (1 << STOCK_SHIFT) - 1
STOCK_PLACES = (1 << 24) - 1
UNMOVED = (1 << HOME_SHIFT) - 1  # the heights and the stock
TALLEST = 6 + 13
FIRST_SPACE = 52  # the piles' spaces take the bits above the cards'
PILE_SHIFT = np.array([0, 1, 3, 5, 8, 11, 14, 17])
_BITS = np.array([BIT[card] for card in DECK])

DEAL = np.dtype(
    [
        ("draw", np.int64),
        ("limited", np.int64),  # whether redeals can run out
        ("worry_back", np.int64),
        ("prunings", np.int64),
        ("eager", np.int64),  # whether every relaxed game starts at once
        ("redeals", np.int64),
        ("waste", np.int64),  # how many of `talon` have been drawn
        ("home", np.int64),  # the foundations' heights, as in a key
        ("face_down", np.int64, PILE_COUNT),
        ("piles", np.int64, (PILE_COUNT, TALLEST + 1)),  # each pile from its foot, then -1
        ("talon", np.int64, STOCK_SIZE + 1),  # the waste from its bottom, the stock, then -1
        # The rest follows from those.
        ("key", np.int64),
        ("talon_cards", np.int64),
        ("deep", np.int64),  # cards dealt on at least three others
        ("awkward", np.int64),  # cards dealt over one of their parents, and kings dealt on a card
        ("foot_kings", np.int64),
        ("under", np.int64, 64),  # the bit of the card that a dealt one lies on, or of its space
        ("step", np.int64, 52),  # what the key loses when a dealt or stock card leaves
        ("dealt", np.int64, 768),  # by the heights of piles 1 to 4, then of 5 to 7
        ("bases", np.int64, 768),
        ("stock", np.int64, 768),  # by each byte of the stock's places
    ]
)


def set_rules(deal: Record, rules: Rules, talon: int = STOCK_SIZE, pass_number: int = 1) -> None:
    # Each redeal worth making is followed by a card being taken, so more are as good as unlimited.
    redeals = talon if rules.passes is None else min(rules.passes - pass_number, talon)
    deal["draw"], deal["worry_back"] = rules.draw, rules.worry_back
    deal["redeals"], deal["limited"] = redeals, redeals < talon


def describe(deal: Record, position: Position, rules: Rules) -> None:
    """Fill in the deal from a position."""
    talon = [BIT[card] for card in position.waste + position.stock]
    set_rules(deal, rules, len(talon), position.pass_number)
    piles = deal["piles"]
    for index, pile in enumerate(position.tableau):
        piles[index, : len(pile) + 1] = [*(BIT[card] for card in pile), -1]
    deal["talon"][: len(talon) + 1] = [*talon, -1]
    deal["face_down"], deal["waste"] = position.face_down, len(position.waste)
    heights = zip(SUITS, position.foundations, strict=True)
    deal["home"] = sum(height << (4 * BIT["A" + suit]) for suit, height in heights)
    _fill_tables(deal)


@kernel
def describe_shuffle(deal: Record, cards: Bytes) -> None:
    """Fill in the deal, but for its rules, from a shuffle of the places in DECK."""
    taken = deal.waste = deal.home = 0
    for row in range(PILE_COUNT):
        for pile in range(row, PILE_COUNT):
            deal.piles[pile, row] = _BITS[cards[taken]]
            taken += 1
        deal.face_down[row], deal.piles[row, row + 1] = row, -1
    for place in range(STOCK_SIZE):
        deal.talon[place] = _BITS[cards[taken + place]]
    deal.talon[STOCK_SIZE] = -1
    _fill_tables(deal)


@kernel(inline=True)
def _extend(table: Words, start: int, stride: int, copy: int, cards: int) -> None:
    """Make one more copy of the entries from `start`, with these cards added."""
    for lower in range(start, start + stride):
        table[np.uint64(lower + copy * stride)] = table[np.uint64(lower)] | cards


@kernel
def _fill_tables(deal: Record) -> None:
    key = deal.home << HOME_SHIFT
    deal.deep = deal.awkward = deal.foot_kings = 0
    for pile in range(PILE_COUNT):
        unit = 1 << PILE_SHIFT[pile]
        start = 0 if pile < 4 else 256
        stride = unit if pile < 4 else unit >> 8
        if stride == 1:
            deal.dealt[start] = deal.bases[start] = 0
        dealt = height = 0
        on_king = False
        while height <= deal.face_down[pile] and deal.piles[pile, height] >= 0:
            card = deal.piles[pile, height]
            if height >= 3:
                deal.deep |= 1 << card
            deal.awkward |= (1 << card) & (children(dealt) | (KINGS if dealt else 0))
            dealt |= 1 << card
            deal.step[card] = 2 * unit if on_king else unit
            deal.under[card] = deal.piles[pile, height - 1] if height else FIRST_SPACE + pile
            on_king = height == 0 and ((1 << card) & KINGS) != 0
            deal.foot_kings |= wide(on_king) << card
            height += 1
            _extend(deal.dealt, start, stride, height, dealt)
            _extend(deal.bases, start, stride, height, 1 << card)
        key += 0 if on_king else height * unit
    place = deal.talon_cards = 0
    deal.stock[0] = deal.stock[256] = deal.stock[512] = 0
    while deal.talon[place] >= 0:
        card = deal.talon[place]
        deal.step[card] = 1 << (STOCK_SHIFT + place)
        key += deal.step[card]
        deal.talon_cards |= 1 << card
        _extend(deal.stock, (place >> 3) * 256, 1 << (place & 7), wide(1), 1 << card)
        place += 1
    deal.key = key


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
