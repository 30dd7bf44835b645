"""With limited passes, the stock cards that are better played than passed over.

docs/pruning.md has the arguments.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, trailing_zeros
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import and_higher
from winnable.solvers.klondike.cardsets import KINGS, PILE_COUNT, next_home, twins
from winnable.solvers.klondike.pruning import IDLE_ROOM, SAFE_WASTE, safe_cards
from winnable.solvers.klondike.state import (
    STOCK_PLACES,
    base_cards,
    home_cards,
    moved_cards,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import REDEALS_SHIFT


@kernel(inline=True)
def first_due(deal: Record, key: int, reach: int, room: int) -> tuple[int, bool]:
    """The first place in this pass that should not be passed over, or 0; and if its card goes home.

    `room` holds the cards that the tableau can take.
    """
    last_pass = not reach >> REDEALS_SHIFT
    if not deal.limited or not (last_pass or deal.draw == 1):
        return 0, False
    home, bases, left = home_cards(key), base_cards(deal, key), stock_places(key)
    built = moved_cards(deal, key) ^ home
    safe = safe_cards(deal, home) if deal.prunings & SAFE_WASTE else 0
    ready = next_home(home)
    if not (last_pass and deal.prunings & IDLE_ROOM):
        room, ready = 0, ready & safe
    gone = 0 if deal.worry_back else home
    places = reach & left & STOCK_PLACES
    while places:
        place = places & -places
        places ^= place
        card = 1 << deal.talon[trailing_zeros(place)]
        if not card & (room | ready):
            continue
        if card & ready & safe:
            return place, True
        under = stock_cards(deal, left & (place - 1))
        out = under | gone
        if card & KINGS:
            if card & room and popcount(bases) + popcount(KINGS & ~out) <= PILE_COUNT:
                return place, False
            continue
        pair = card | twins(card)
        staying = (pair << 4) & (bases | built) & and_higher(under)
        if popcount(staying) >= popcount(pair & ~out):
            return place, False
        if card & ready and not (deal.worry_back or (pair << 4) & ~out):
            return place, True
    return 0, False
