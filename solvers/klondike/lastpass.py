"""A relaxed game for the last pass, in which no move can hurt, so one playout decides it.

Cards leave in their real order: off the piles, and off the waste as the stock is drawn. But a card
that has moved takes no room, and counts both as a parent and as home. See docs/pruning.md.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import leading_zeros, popcount
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import and_higher
from winnable.solvers.klondike.cardsets import (
    ALL,
    FIRST_TWINS,
    KINGS,
    PILE_COUNT,
    next_home,
    twin_counts,
)
from winnable.solvers.klondike.pruning import LAST_PASS
from winnable.solvers.klondike.state import (
    HEIGHTS,
    base_cards,
    dealt_cards,
    home_cards,
    leave_step,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import REDEALS_SHIFT, turned_up


@kernel(inline=True)
def _can_leave(bases: int, unmoved: int, built: int, gone: int) -> int:
    """The cards that could go home or be built. Only the `built` ones take room."""
    away = and_higher(unmoved)
    built &= away
    spare = twin_counts(bases | (ALL ^ unmoved ^ gone)) - (twin_counts(built) << 4)
    room = (((spare | (spare >> 1)) & FIRST_TWINS) * 3) >> 4
    has_space = popcount(bases) + popcount(built & KINGS) < PILE_COUNT
    return next_home(ALL ^ away) | room | (KINGS if has_space else 0)


@kernel
def is_stuck(deal: Record, key: int, reach: int) -> bool:
    """Whether this is the last pass, and some card cannot leave even in the relaxed game."""
    if not (deal.limited and deal.prunings & LAST_PASS) or reach >> REDEALS_SHIFT:
        return False
    left, heights, home = stock_places(key), key & HEIGHTS, home_cards(key)
    talon = stock_cards(deal, left)
    built = ALL ^ dealt_cards(deal, key) ^ talon ^ home
    gone = 0 if deal.worry_back else home
    drawn = reach ^ (reach - 1)  # the places up to the first in reach
    tops = turned_up(deal.draw, left & ~drawn)
    while left | heights:
        bases = base_cards(deal, heights)
        leaving = _can_leave(bases, dealt_cards(deal, heights) | talon, built, gone)
        cards = bases & leaving
        must_draw = not cards
        while cards:
            heights -= leave_step(deal, cards)
            cards &= cards - 1
        while True:
            waste = left & drawn
            top = 63 - leading_zeros(waste | 1)
            if waste and (leaving >> deal.talon[top]) & 1:
                left ^= 1 << top
                talon ^= 1 << deal.talon[top]
                must_draw = False
            elif not must_draw:
                break
            elif tops:
                drawn = tops ^ (tops - 1)
                tops &= ~drawn
            else:
                return True
    return False
