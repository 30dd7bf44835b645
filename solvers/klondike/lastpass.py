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
    parents,
    twin_counts,
    twins,
)
from winnable.solvers.klondike.pruning import LAST_PASS
from winnable.solvers.klondike.state import (
    HEIGHTS,
    STOCK_PLACES,
    base_cards,
    dealt_cards,
    home_cards,
    leave_step,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import LATER_SHIFT, REDEALS_SHIFT, turned_up

NOT_STUCK = -1


@kernel(inline=True)
def is_last_pass(deal: Record, reach: int) -> bool:
    return bool(deal.limited and not reach >> REDEALS_SHIFT)


@kernel(inline=True)
def in_the_way(cards: int, built: int, home: int) -> int:
    """The cards that take up room that `cards` could use, and their parents that have gone home."""
    rivals = twins(cards) | (KINGS if cards & KINGS else 0)
    return (rivals & built) | (parents(cards) & home)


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
def why_stuck(deal: Record, key: int, reach: int) -> int:
    """NOT_STUCK if every card can leave in the relaxed game, or else the moved cards to blame."""
    if not deal.prunings & LAST_PASS:
        return NOT_STUCK
    left, heights, home = stock_places(key), key & HEIGHTS, home_cards(key)
    talon = stock_cards(deal, left)
    unmoved = dealt_cards(deal, key) | talon
    built = (ALL ^ unmoved ^ home) & and_higher(unmoved)
    gone = 0 if deal.worry_back else home
    drawn = reach ^ (reach - 1)  # the places up to the first in reach
    tops = turned_up(deal.draw, left & ~drawn)
    kept_waiting = 0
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
            card = 1 << deal.talon[top] if waste else 0
            if card & leaving:
                left ^= 1 << top
                talon ^= card
                must_draw = False
                continue
            if not must_draw:
                break
            kept_waiting |= bases | card
            if not tops:
                return in_the_way(kept_waiting, built, gone)
            drawn = tops ^ (tops - 1)
            tops &= ~drawn
    return NOT_STUCK


@kernel(inline=True)
def worth_reaching(deal: Record, key: int, reach: int) -> int:
    """The reach, less what needs the last redeal if redealing now is lost."""
    if reach >> REDEALS_SHIFT == 1:
        redealt = turned_up(deal.draw, stock_places(key))
        if why_stuck(deal, key, redealt) != NOT_STUCK:
            return reach & ~(STOCK_PLACES << LATER_SHIFT)
    return reach
