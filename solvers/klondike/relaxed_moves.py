"""The moves of a relaxed game: a base or a followed card leaves, or a pinned card goes home.

Each move comes in as many *ways* as there are least sets of cards to lend as parents.
"""

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import (
    LENDING,
    NO_MORE,
    and_higher,
    next_arrangement,
    pinned_cards,
    same_suit,
    start_arranging,
)
from winnable.solvers.klondike.cardsets import (
    ALL,
    KINGS,
    PILE_COUNT,
    children,
    never_needed,
    next_home,
    twins,
    with_twins,
)
from winnable.solvers.klondike.relaxation import (
    Relaxed,
    alike_twins,
    first_of_alike,
    stuck_after,
    unmoved_cards,
    worth_holding,
)
from winnable.solvers.klondike.state import (
    STOCK_SHIFT,
    base_cards,
    leave_step,
    stock_cards,
    stock_places,
)

MOST_WAYS = 12  # of one card's move; further ones are merged, which only relaxes the game more
MOST_CARDS = PILE_COUNT + 24 + 4  # bases, followed cards, and the lowest pinned one of each suit

OPTIONS = np.dtype(
    [
        ("count", np.int64),
        ("first_way", np.int64),  # of the card at hand
        ("tried", np.int64),
        ("lending", LENDING),
        ("words", np.int64, (MOST_CARDS * MOST_WAYS, 5)),  # a Relaxed, then its cost
    ]
)
KEY, HELD, PINNED, STUCK, COST = range(5)


@kernel(inline=True)
def option(options: Record, index: int) -> Relaxed:
    words = options.words[index]
    return Relaxed(words[KEY], words[HELD], words[PINNED], words[STUCK])


@kernel
def add_way(options: Record, state: Relaxed, cost: int) -> None:
    """Keep the best ways for the card at hand: those that hold and pin no more than another."""
    key, held, pinned, stuck = state
    words = options.words
    for other in range(options.first_way, options.count):
        if not (words[other, HELD] & ~held) | (words[other, PINNED] & ~pinned):
            return
    index = options.first_way
    for other in range(options.first_way, options.count):
        if (held & ~words[other, HELD]) | (pinned & ~words[other, PINNED]):
            for word in range(COST + 1):
                words[index, word] = words[other, word]
            index += 1
    if index - options.first_way == MOST_WAYS:
        index -= 1
        held &= words[index, HELD]
        pinned &= words[index, PINNED]
    way = words[index]
    way[KEY], way[HELD], way[PINNED], way[STUCK], way[COST] = key, held, pinned, stuck, cost
    options.count = index + 1


@kernel(inline=True)
def _after_leaving(deal: Record, state: Relaxed, card: int) -> tuple[int, int]:
    """The key and the stuck places once `card` has moved. A pinned card has left already."""
    step = 0 if card & state.pinned else leave_step(deal, card)
    if step >> STOCK_SHIFT:
        return state.key - step, stuck_after(deal, stock_places(state.key), step >> STOCK_SHIFT)
    return state.key - step, state.stuck


@kernel(inline=True)
def _next_subset(subset: int, cards: int) -> int:
    """From the empty set, this goes through every subset of `cards` and back to the empty set."""
    return (subset - cards) & cards


@kernel
def _add_ways(
    deal: Record, options: Record, state: Relaxed, away: int, card: int, stays: int
) -> bool:
    """Add the ways for `card` to go home, or to be built if it is in `stays`.

    There is a way for each arrangement that lets the card move. It holds the stock cards that the
    arrangement plays, and pins the built cards that cannot be raised again afterwards.
    Returns whether one is *free*: it holds and pins nothing more, so no other can be better.
    """
    lending, bases = options.lending, base_cards(deal, state.key)

    # 1. What every way leads to.
    key, stuck = _after_leaving(deal, state, card)
    unmoved = unmoved_cards(deal, key)
    bared_king = unmoved_cards(deal, state.key) & ~unmoved & ~card  # it now counts as built
    next_away, alike = and_higher(unmoved), alike_twins(deal, key)
    kept = deal.talon_cards & worth_holding(next_away)  # other stock cards go loose again
    lateness = (stays != 0) + 2 * ((card & bases) == 0)  # breaks ties between costs

    # 2. What an arrangement must allow. A card that goes home carries nothing, and needs the lower
    # cards of its suit there. One that is built, or is still pinned, needs a place.
    parents = bases if stays else bases & ~card
    placed = stays | (card & state.pinned)
    lower = 0 if stays else same_suit(card) & (card - 1)

    start_arranging(lending, lending.moved & away & ~card, away)
    while True:
        built = next_arrangement(lending, parents, placed, lower | card)
        if built == NO_MORE:
            return False
        played = (state.held | card | lower | built) & deal.talon_cards
        lent = popcount(built & kept & lending.loose)

        # 3. Unpinning pins nothing unless it plays a card, so that twins cannot swap for ever.
        if card & state.pinned and not lent:
            pins = state.pinned ^ card
            holds = played & (kept | pins)
            is_free = not holds & lending.loose
            if is_free:
                options.count = options.first_way = 0
            add_way(options, Relaxed(key, holds, pins, stuck), lateness)
            return bool(is_free)

        # 4. Where one held card stood for either of two twins, which now differ, try each.
        either = played & ~twins(played) & lending.alike & ~alike
        swapped = 0
        while True:
            swap = with_twins(swapped)
            lying = (built | stays | bared_king) ^ swap
            pins = pinned_cards(base_cards(deal, key), lying, next_away)
            holds = first_of_alike((played ^ swap) & (kept | pins), alike)
            cost = 4 * (lent + popcount(pins)) + lateness
            add_way(options, Relaxed(key, holds, pins, stuck), cost)
            swapped = _next_subset(swapped, either)
            if not swapped:
                break

        # 5. No other arrangement can improve on one that lends and pins nothing.
        if not (lent or pins or either):
            return not holds & lending.loose


@kernel
def list_options(deal: Record, options: Record, state: Relaxed) -> None:
    """List the states one move on."""
    options.count = options.tried = 0
    key, held, pinned, stuck = state
    bases, unmoved = base_cards(deal, key), unmoved_cards(deal, key)
    away = and_higher(unmoved | pinned)
    lending = options.lending
    lending.loose = deal.talon_cards & ~unmoved & ~held
    lending.moved = ALL ^ unmoved ^ lending.loose
    lending.alike = alike_twins(deal, key)
    lending.spaces = PILE_COUNT - popcount(bases)

    to_build = bases | stock_cards(deal, stock_places(key) & ~stuck)
    to_home = (to_build | pinned) & next_home(ALL ^ away)
    to_build &= children(bases | (ALL ^ unmoved)) | KINGS
    safe = to_home & (bases | pinned) & never_needed(ALL ^ away)
    if safe:
        to_home, to_build = safe & -safe, 0
    cards = to_home | to_build
    while cards:
        card = cards & -cards
        cards ^= card
        options.first_way = options.count
        if card & to_home and _add_ways(deal, options, state, away, card, wide(0)):
            if card & pinned:
                return
        elif card & to_build:
            _add_ways(deal, options, state, away, card, card)
