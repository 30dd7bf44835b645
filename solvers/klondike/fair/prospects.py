"""Which seen cards could be moved, and how soon, if no move ever got in another's way."""

import numpy as np

from winnable.solvers.core.arrays import Bytes, Record
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    next_home,
    top_home,
    with_twins,
)
from winnable.solvers.klondike.fair.state import (
    SPACES,
    UNLIMITED,
    UNSEEN,
    covering_cards,
    free_classes,
)

_ROUNDS = 8
# For each draw, the places in the talon that come to the top in a fresh pass.
_STOPS = np.array([0] + [sum(1 << i for i in range(n - 1, 24, n)) for n in range(1, 8)])


@kernel(inline=True)
def _cards_at(state: Record, places: int) -> int:
    cards = 0
    while places:
        card = wide(state.talon[trailing_zeros(places)])
        places &= places - 1
        cards |= 1 << card if card < UNSEEN else 0
    return cards


@kernel
def prospects(state: Record, place: Bytes) -> tuple[int, int, int, int, int, int, int]:
    """Play every possible move at once, round after round. `place` is scratch space.

    Returns the cards that have somewhere to go now, after one round, after two, and in the end;
    the talon cards that can be reached now, and in the end; and the cards that were moved.
    """
    size, cursor = wide(state.size), wide(state.cursor)
    for index in range(size):
        place[state.talon[index]] = index
    whole, stops = (1 << size) - 1, _STOPS[state.draw]
    ahead = (
        (stops << cursor) | ((1 << size) >> 1 if cursor < size else 0) | ((1 << cursor) >> 1)
    ) & whole
    again = (stops | ((1 << size) >> 1)) & whole if state.redeals else 0
    opened = ahead | again if state.redeals == UNLIMITED else ahead
    near = reached = _cards_at(state, opened)

    alone = state.bases & ~covering_cards(state)
    lent = top_home(state.home) if state.worry_back else 0
    home, free = state.home, free_classes(state)
    moved = taken = first = second = third = placed = 0
    for step in range(_ROUNDS):
        fitting, homing = free >> 4, next_home(home)
        sent = homing & ((state.up & free) | reached)
        laid = fitting & (state.bases | reached)
        placed |= ((fitting | homing) & ~state.up) | sent | laid
        first = placed if step < 1 else first
        second = placed if step < 2 else second
        third = placed if step < 3 else third
        fresh = (sent | laid) & ~moved
        moved |= fresh
        home |= sent
        before = free
        free |= with_twins(
            (laid & reached) | (fitting & lent) | ((sent & state.up & ~state.bases) << 4)
        )
        free |= SPACES if moved & alone or free & SPACES else 0

        # A card taken from the talon uncovers one, and shifts the later ones in the next pass.
        cards = fresh & reached
        while cards:
            taken |= 1 << wide(place[trailing_zeros(cards)])
            cards &= cards - 1
        places = (taken >> 1) | again
        if state.redeals:
            earliest = taken
            for shift in range(1, state.draw):
                places |= (stops << shift) & -(earliest & -earliest)
                earliest &= earliest - 1
        places &= whole & ~opened
        if not (places or fresh or sent or free != before):
            break
        opened |= places
        reached |= _cards_at(state, places)
    return first, second, third, placed, near, reached, moved
