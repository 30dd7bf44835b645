"""Klondike positions packed into two words, keeping all that a line's length depends on.

A card is its bit in `cardsets`: `card ^ 1` is its twin, and it can be built on `card + 4` and that
card's twin, which are its parents.

A card is *unmoved* (in the stock or waste, or in a pile no higher than its lowest face-up card),
*home*, or else *built*. A run moves as one, so it never matters which pile a built card is in,
only which of its two parents it lies on. Twins lie on different parents, so one *link* serves both.

    first word   bits 0-51 the unmoved cards, 52-56 cards in the waste, 57-61 redeals left
    second word  bits 0-47 a link for each pair of twins, 48-63 the four foundations' heights
"""

from itertools import pairwise

import numpy as np

from winnable.rules.cards import SUITS
from winnable.rules.klondike import PILES, STOCK_SIZE, Position, Rules
from winnable.solvers.core.arrays import Record
from winnable.solvers.klondike.cardsets import ALL, BIT

WASTE_SHIFT, REDEALS_SHIFT, HEIGHTS_SHIFT = 52, 57, 48
UNLIMITED = 31  # redeals; no line needs more than one for each card of the stock

STRAIGHT = 0  # the card lies on card + 4; also the link of twins that are not built
CROSSED = 1  # it lies on that card's twin
EITHER = 2  # both parents were free, so the choice is put off until it matters

DEAL = np.dtype(
    [
        ("piles", np.int64, (len(PILES), len(PILES))),  # the unmoved cards, from the bottom
        ("pile_cards", np.int64, len(PILES)),  # the same, as sets
        ("strides", np.int64, len(PILES) + 1),  # to number every combination of pile heights
        ("talon", np.int64, STOCK_SIZE),  # the waste from the bottom, then the stock
        ("talon_size", np.int64),
        ("talon_cards", np.int64),
        ("draw", np.int64),
        ("worry_back", np.int64),
        ("scoring", np.int64),  # whether moves are free, and only redeals are counted
        ("floor", np.int64),  # when scoring: cards that can never go home
        ("goal", np.int64),  # otherwise: the cards that must be home at the end of a line
    ]
)


def card_set(names: tuple[str, ...]) -> int:
    return sum(1 << BIT[name] for name in names)


def unmoved_piles(position: Position) -> list[tuple[str, ...]]:
    piles = zip(position.tableau, position.face_down, strict=True)
    return [pile[: hidden + 1] for pile, hidden in piles]


def describe_deal(start: Position, rules: Rules, floor: int | None, goal: int) -> Record:
    """What stays the same throughout a search from `start`. A `floor` makes it a scoring one."""
    deal = np.zeros(1, DEAL)[0]
    deal["strides"][0] = 1
    for index, pile in enumerate(unmoved_piles(start)):
        deal["piles"][index, : len(pile)] = [BIT[name] for name in pile]
        deal["pile_cards"][index] = card_set(pile)
        deal["strides"][index + 1] = deal["strides"][index] * (len(pile) + 1)
    talon = start.waste + start.stock
    deal["talon"][: len(talon)] = [BIT[name] for name in talon]
    deal["talon_size"], deal["talon_cards"] = len(talon), card_set(talon)
    deal["draw"], deal["worry_back"] = rules.draw, rules.worry_back
    deal["scoring"], deal["floor"], deal["goal"] = floor is not None, floor or 0, goal
    return deal


def pack(position: Position, rules: Rules, unmoved: int = ALL) -> tuple[int, int]:
    """A position's two words. Only cards in `unmoved` can count as unmoved."""
    unmoved &= card_set(sum(unmoved_piles(position), position.waste + position.stock))
    redeals = UNLIMITED if rules.passes is None else rules.passes - position.pass_number
    first = (
        unmoved | (len(position.waste) << WASTE_SHIFT) | (min(redeals, UNLIMITED) << REDEALS_SHIFT)
    )
    second = 0
    for pile, hidden in zip(position.tableau, position.face_down, strict=True):
        for parent, child in pairwise(BIT[name] for name in pile[hidden:]):
            second |= ((parent ^ child) & CROSSED) << (child & ~1)
    for suit, height in zip(SUITS, position.foundations, strict=True):
        second |= height << (HEIGHTS_SHIFT + 4 * BIT["A" + suit])
    return first, second - ((second >> 63) << 64)
