"""The moves of a relaxed game: a base or a followed card leaves, or a pinned card goes home.

Each move comes in as many *ways* as there are least sets of cards to lend as parents.
"""

import numpy as np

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
from winnable.solvers.klondike.cardsets import ALL, KINGS, PILE_COUNT, next_home, twins
from winnable.solvers.klondike.pruning import never_needed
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
    Record,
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
HELD, PINNED, COST = 1, 2, 4


@kernel(inline=True)
def option(options: Record, index: int) -> Relaxed:
    words = options.words[index]
    return Relaxed(words[0], words[1], words[2], words[3])


@kernel
def add_way(options: Record, state: Relaxed, cost: int) -> None:
    """Keep the best ways for the card at hand: those that hold and pin no more than another."""
    key, held, pinned, stuck = state
    words = options.words
    for other in range(options.first_way, options.count):
        if not words[other, HELD] & ~held | words[other, PINNED] & ~pinned:
            return
    index = options.first_way
    for other in range(options.first_way, options.count):
        if held & ~words[other, HELD] | pinned & ~words[other, PINNED]:
            for word in range(5):
                words[index, word] = words[other, word]
            index += 1
    if index - options.first_way == MOST_WAYS:
        index -= 1
        held &= words[index, HELD]
        pinned &= words[index, PINNED]
    way = words[index]
    way[0], way[1], way[2], way[3], way[COST] = key, held, pinned, stuck, cost
    options.count = index + 1


@kernel
def _add_ways(
    deal: Record, options: Record, state: Relaxed, away: int, card: int, stays: int
) -> bool:
    """Add the ways for `card` to go home, or to be built if it is in `stays`.

    Returns whether one is *free*: it holds and pins nothing more, so no other can be better.
    """
    key, held, pinned, stuck = state
    lending, bases = options.lending, base_cards(deal, key)

    # 1. The state after the move, but for the cards that it holds and pins.
    step = 0 if card & pinned else leave_step(deal, card)
    if step >> STOCK_SHIFT:
        stuck = stuck_after(deal, stock_places(key), step >> STOCK_SHIFT)
    unmoved = unmoved_cards(deal, key - step)
    bared_king = unmoved_cards(deal, key) & ~unmoved & ~card
    key -= step
    next_away, alike = and_higher(unmoved), alike_twins(deal, key)
    kept = deal.talon_cards & worth_holding(next_away)
    lower = 0 if stays else same_suit(card) & card - 1
    lateness = (stays != 0) + 2 * (card & bases == 0)  # breaks ties between costs

    start_arranging(lending, lending.moved & away & ~card, away)
    while True:
        built = next_arrangement(
            lending, bases & ~card | bases & stays, stays | card & pinned, lower | card
        )
        if built == NO_MORE:
            return False
        played = (held | card | lower | built) & deal.talon_cards
        lent = popcount(built & kept & lending.loose)

        # 2. Unpinning pins nothing unless it plays a card, so that twins cannot swap for ever.
        if card & pinned and not lent:
            after = Relaxed(key, played & (kept | pinned ^ card), pinned ^ card, stuck)
            is_free = not after.held & lending.loose
            if is_free:
                options.count = options.first_way = 0
            add_way(options, after, lateness)
            return bool(is_free)

        # 3. Where one held card stood for either of two twins, which now differ, try each.
        either = played & ~twins(played) & lending.alike & ~alike
        swapped = 0
        while True:
            swap = swapped | twins(swapped)
            lying = (built | stays | bared_king) ^ swap
            pins = pinned_cards(base_cards(deal, key), lying, next_away)
            holds = first_of_alike((played ^ swap) & (kept | pins), alike)
            add_way(
                options, Relaxed(key, holds, pins, stuck), 4 * (lent + popcount(pins)) + lateness
            )
            swapped = swapped - either & either
            if not swapped:
                break
        if not lent | pins | either:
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

    parents = bases | ALL ^ unmoved
    to_build = bases | stock_cards(deal, stock_places(key) & ~stuck)
    to_home = (to_build | pinned) & next_home(ALL ^ away)
    to_build &= (parents | twins(parents)) >> 4 | KINGS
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
