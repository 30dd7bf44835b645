"""The moves of the exact search.

A *shift* raises a built card to its foundation or worries one back. Shifts are not searched one by
one: a move is any run of shifts followed by one card leaving the stock or its dealt place, with the
late builds that it needs. Every move leaves fewer such cards, so the search meets no cycles.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.builds import add_late_moves
from winnable.solvers.klondike.cardsets import (
    ALL,
    KINGS,
    children,
    next_home,
    other_colour,
    parents,
    placeable,
    successors,
    top_home,
    uncovered,
    with_twins,
)
from winnable.solvers.klondike.movelist import KEY, add_move
from winnable.solvers.klondike.pruning import (
    BUILD_FIRST,
    LATE_BUILDS,
    LATE_SHIFTS,
    safe_cards,
    stock_is_open,
)
from winnable.solvers.klondike.state import (
    HOME_SHIFT,
    base_cards,
    home_cards,
    home_step,
    moved_cards,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import reached_places
from winnable.solvers.klondike.waste import first_due

# The other columns of `moves.shifted`: the cards home, those that could leave before the last
# shift, and those whose moves it has changed.
_HOME, _COULD_BUILD, _COULD_GO_HOME, _TOUCHED = range(1, 5)


@kernel(inline=True)
def shifts(deal: Record, home: int, built: int, free: int, room: int) -> int:
    """The cards that can be raised, and those worth worrying back."""
    cards = next_home(home) & built & free
    if deal.worry_back:
        cards |= top_home(home) & room & ~safe_cards(deal, home)
    return cards


@kernel(inline=True)
def _touched(card: int) -> int:
    """The cards whose moves a shift of this one can allow or prevent."""
    kings = KINGS if card & KINGS else 0
    next_in_suit = successors(card) | (other_colour(card) >> 4)
    return with_twins(card) | parents(card) | children(card) | next_in_suit | kings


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
    queue[0, _TOUCHED] = ALL
    late = deal.prunings & LATE_BUILDS != 0 and not stock_is_open(deal)  # where it does not pay
    leaving = stock | (bases & KINGS if late else bases)
    count = head = 0
    tail = 1
    while head < tail:
        key, home = queue[head, KEY], queue[head, _HOME]
        built = moved ^ home
        free = uncovered(bases, built)
        room = placeable(bases, built, free)
        to_build = leaving & room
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
        if late and bases & room & ~KINGS:
            touched = queue[head, _TOUCHED] if deal.prunings & LATE_SHIFTS else ALL
            count = add_late_moves(
                deal, moves, count, key, reach, home, bases, built, stock, touched
            )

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
                queue[tail, _TOUCHED] = _touched(card)
                tail += 1
        head += 1
    return count
