"""The moves of the exact search.

A *shift* raises a built card to its foundation or worries one back. Shifts are not searched one by
one: a move is any run of shifts followed by one card leaving the stock or its dealt place. Every
move therefore leaves fewer such cards, and the search meets no cycles.
"""

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import next_home, placeable, top_home, uncovered
from winnable.solvers.klondike.pruning import BUILD_FIRST, LATE_SHIFTS, safe_cards
from winnable.solvers.klondike.state import (
    HOME_SHIFT,
    STOCK_SHIFT,
    base_cards,
    home_cards,
    home_step,
    leave_step,
    moved_cards,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import reach_after, reached_places
from winnable.solvers.klondike.waste import first_due

ARRANGEMENTS = 14**4  # of the four foundations
MOST_MOVES = ARRANGEMENTS * 62  # seven bases and 24 stock cards, each built or sent home

KEY, REACH, CARD = range(3)  # the columns of `found`; the card is the one that left
# Those of `shifted`: a key, its cards home, and the cards that could leave before the last shift.
_HOME, _COULD_BUILD, _COULD_GO_HOME = range(1, 4)

MOVES = np.dtype(
    [
        ("stamp", np.int64),
        ("seen", np.int64, 1 << 16),  # by foundation heights: the stamp of their last visit
        ("shifted", np.int64, (ARRANGEMENTS, 4)),
        ("found", np.int64, (MOST_MOVES, 3)),
        ("is_passing", np.int8, MOST_MOVES),  # this and the rest are for plan.py
        ("trail", np.int64, (2 * 52 + 2, 3)),  # a win's moves, each with its key before settling
        ("order", np.int64, 53),
        ("plan", np.uint8, MOST_MOVES),
    ]
)


@kernel(inline=True)
def shifts(deal: Record, home: int, built: int, free: int, room: int) -> int:
    """The cards that can be raised, and those worth worrying back."""
    cards = next_home(home) & built & free
    if deal.worry_back:
        cards |= top_home(home) & room & ~safe_cards(deal, home)
    return cards


@kernel(inline=True)
def add_move(deal: Record, moves: Record, count: int, key: int, reach: int, card: int) -> None:
    """Note the move of `card`, given a key that already has the foundations after it."""
    step = leave_step(deal, card)
    if step >> STOCK_SHIFT:
        reach = reach_after(deal, stock_places(key), reach, step >> STOCK_SHIFT)
    moves.found[count, KEY] = key - step
    moves.found[count, REACH] = reach
    moves.found[count, CARD] = card


@kernel
def exact_moves(deal: Record, moves: Record, key: int, reach: int) -> int:
    """List the states one move on in `moves.found`, and return their number."""
    bases, moved = base_cards(deal, key), moved_cards(deal, key)
    places, home = reached_places(reach) & stock_places(key), home_cards(key)
    built = moved ^ home
    due, goes_home = first_due(deal, key, reach, placeable(bases, built, uncovered(bases, built)))
    if due:
        places &= reach & (2 * due - 1)
        if places == due:
            card = stock_cards(deal, due)
            add_move(deal, moves, wide(0), key + goes_home * home_step(card), reach, card)
            return 1
    stock = stock_cards(deal, places)
    moves.stamp += 1
    moves.seen[(key >> HOME_SHIFT) & 0xFFFF] = moves.stamp
    queue = moves.shifted
    queue[0, KEY], queue[0, _HOME] = key, home
    queue[0, _COULD_BUILD] = queue[0, _COULD_GO_HOME] = 0
    count = head = 0
    tail = 1
    while head < tail:
        key, home = queue[head, KEY], queue[head, _HOME]
        built = moved ^ home
        free = uncovered(bases, built)
        room = placeable(bases, built, free)
        to_build = (bases | stock) & room
        to_home = ((bases & free) | stock) & next_home(home)

        # 1. The cards that could not go the same way before the last shift.
        new_build, new_home = to_build, to_home
        if deal.prunings & LATE_SHIFTS:
            new_build &= ~queue[head, _COULD_BUILD]
            new_home &= ~queue[head, _COULD_GO_HOME]
        if deal.prunings & BUILD_FIRST:
            new_home &= ~to_build
        while new_build | new_home:
            if new_home:
                card = new_home & -new_home
                new_home ^= card
                after = key + home_step(card)
            else:
                card = new_build & -new_build
                new_build ^= card
                after = key
            add_move(deal, moves, count, after, reach, card)
            count += 1

        # 2. The arrangements one shift further.
        cards = shifts(deal, home, built, free, room)
        while cards:
            card = cards & -cards
            cards ^= card
            after = key - home_step(card) if card & home else key + home_step(card)
            if moves.seen[(after >> HOME_SHIFT) & 0xFFFF] != moves.stamp:
                moves.seen[(after >> HOME_SHIFT) & 0xFFFF] = moves.stamp
                queue[tail, KEY], queue[tail, _HOME] = after, home ^ card
                queue[tail, _COULD_BUILD], queue[tail, _COULD_GO_HOME] = to_build, to_home
                tail += 1
        head += 1
    return count
