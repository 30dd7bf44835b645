"""Where the moved cards of a relaxed game can lie: which must be built, and on what."""

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    ALL,
    FIRST_TWINS,
    KINGS,
    SUIT_CARDS,
    other_colour,
    suit_of,
    uncovered,
)

NO_MORE = -1
_TWIN, _BUILT, _AWAY = range(3)  # of a choice: the twin not yet tried, and the sets at that point

LENDING = np.dtype(
    [
        ("moved", np.int64),  # cards that are built or home
        ("loose", np.int64),  # stock cards that may be played at will
        ("alike", np.int64),  # twins among those of which either will do
        ("spaces", np.int64),  # piles with no dealt card
        ("depth", np.int64),
        ("choices", np.int64, (27, 3)),
    ]
)


@kernel(inline=True)
def and_higher(cards: int) -> int:
    """These cards and all the higher ones of their suits."""
    cards |= other_colour(cards) << 4
    cards |= cards << 8
    cards |= cards << 16
    return (cards | (cards << 32)) & ALL


@kernel(inline=True)
def and_lower(cards: int) -> int:
    """These cards and all the lower ones of their suits."""
    cards |= other_colour(cards) >> 4
    cards |= cards >> 8
    cards |= cards >> 16
    return cards | (cards >> 32)


@kernel(inline=True)
def same_suit(card: int) -> int:
    """All the cards in the suit of the one card of this set."""
    cards: int = SUIT_CARDS[suit_of(trailing_zeros(card))]
    return cards


@kernel(inline=True)
def unsupported(parents: int, children: int) -> int:
    """The first bit of each pair of twins that has fewer `parents` than `children` need."""
    need_one = (children | (children >> 1)) << 4
    need_two = (children & (children >> 1)) << 4
    return (
        (need_one & ~(parents | (parents >> 1))) | (need_two & ~(parents & (parents >> 1)))
    ) & FIRST_TWINS


@kernel(inline=True)
def _note_choice(lending: Record, card: int, built: int, away: int) -> None:
    choice = lending.choices[lending.depth]
    choice[_TWIN], choice[_BUILT], choice[_AWAY] = card, built, away
    lending.depth += 1


@kernel(inline=True)
def start_arranging(lending: Record, built: int, away: int) -> None:
    """Begin with the cards that must be `built`, and those `away`, which cannot be home."""
    lending.depth = 0
    _note_choice(lending, lending.depth, built, away)


@kernel(inline=True)
def next_arrangement(lending: Record, bases: int, extra: int, barred: int) -> int:
    """Another set of built cards in which each, and the `extra` card, has a place; or NO_MORE.

    Missing parents are lent, lowest first, from the moved and loose cards that are not `barred`.
    A lent card keeps the rest of its suit from home. Every legal arrangement holds one of the sets.
    """
    moved, loose = lending.moved & ~barred, lending.loose & ~barred
    while lending.depth:
        lending.depth -= 1
        choice = lending.choices[lending.depth]
        card, built, away = choice[_TWIN], choice[_BUILT], choice[_AWAY]
        while True:
            away |= same_suit(card) & -card
            built |= card | (moved & away)
            if popcount((built | extra) & KINGS) > lending.spaces:
                break
            short = unsupported(bases | built, built | extra)
            if not short:
                return int(built)
            offer = ((short & -short) * 3) & (moved | loose) & ~built
            if not offer:
                break
            card = offer & ~(loose & away) or offer  # first a twin that need not stay built
            card &= -card
            if offer != card and not offer & lending.alike:
                _note_choice(lending, offer ^ card, built, away)
    return NO_MORE


@kernel
def pinned_cards(bases: int, built: int, away: int) -> int:
    """The built cards, other than those `away`, that are left when all that can be are raised."""
    while built & ~away:
        cards = built & ~away
        cards &= ~(other_colour(and_higher(cards)) << 4) & uncovered(bases, built)
        if not cards:
            break
        built ^= cards & -cards
    return built & ~away
