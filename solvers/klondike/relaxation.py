"""Easier games, whose losses prove that real states are lost. See docs/pruning.md.

A relaxed game plays a stock card only when a move needs it. Until then the card is *loose*, to be
had at any time, unless it is among the first few of the stock, whose order the game *follows*.
There are no foundations: a moved card counts as home whenever it could get there.
"""

from typing import NamedTuple

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import and_higher, pinned_cards
from winnable.solvers.klondike.cardsets import ALL, FIRST_TWINS, never_needed, twins
from winnable.solvers.klondike.state import (
    HEIGHTS,
    STOCK_SHIFT,
    base_cards,
    dealt_cards,
    home_cards,
    moved_cards,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import last_place, reached_places, turned_up


class Relaxed(NamedTuple):
    """A state of a relaxed game. More bits in any word but the key never help the player."""

    key: int  # as in state.py, with no foundations and only the followed places of the stock
    held: int  # stock cards that have been played
    pinned: int  # cards that must be built, although the lower ones of their suits have all moved
    stuck: int  # followed places that are out of reach


@kernel(inline=True)
def unmoved_cards(deal: Record, key: int) -> int:
    """The cards that are dealt or followed."""
    return dealt_cards(deal, key) | stock_cards(deal, stock_places(key))


@kernel(inline=True)
def worth_holding(away: int) -> int:
    """The cards whose being played can still matter, when those `away` cannot be home."""
    return away | ~never_needed(ALL ^ away)


@kernel(inline=True)
def alike_twins(deal: Record, key: int) -> int:
    """Twins from the stock that nothing yet tells apart, since dealt cards keep both from home."""
    cards: int = deal.talon_cards & and_higher(dealt_cards(deal, key)) & ~unmoved_cards(deal, key)
    return cards & twins(cards)


@kernel(inline=True)
def first_of_alike(held: int, alike: int) -> int:
    """Where just one of two alike twins is held, name the first. It stands for either."""
    second = held & alike & ~FIRST_TWINS & ~twins(held)
    return held ^ (second | (second >> 1))


@kernel(inline=True)
def stuck_after(deal: Record, places: int, taken: int) -> int:
    """The followed places out of reach once the card at `taken` is gone. Redeals are free."""
    left = places ^ taken
    reach = last_place(left & (taken - 1)) | turned_up(deal.draw, left & -taken)
    return left & ~(reach | turned_up(deal.draw, left))


@kernel
def relax(deal: Record, key: int, reach: int, followed: int) -> Relaxed:
    """A real state, as the game that follows so many of the stock's first places sees it."""
    places = stock_places(key)
    front = places & ((1 << followed) - 1)
    stuck = front & ~(reached_places(reach) | turned_up(deal.draw, front))
    relaxed_key = (key & HEIGHTS) | (front << STOCK_SHIFT)
    away = and_higher(unmoved_cards(deal, relaxed_key))
    pinned = pinned_cards(base_cards(deal, key), moved_cards(deal, key) ^ home_cards(key), away)
    held = deal.talon_cards & ~stock_cards(deal, places) & (worth_holding(away) | pinned)
    return Relaxed(relaxed_key, first_of_alike(held, alike_twins(deal, relaxed_key)), pinned, stuck)
