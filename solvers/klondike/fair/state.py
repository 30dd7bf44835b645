"""What a player knows, packed for search. A state has no room for a card that was not seen.

Twins (same rank and colour) form a class. A run can always cross between face-up twins, so the
state does not say which card lies on which: only which are face up, and which of those is the
*base* of a pile, still lying where it was dealt. A king in a space is not a base.

A card's code is its bit in `cardsets`, so a class is built on the class four bits above it.
"""

from typing import Any, TypeAlias

import numpy as np

from winnable.rules.cards import DECK
from winnable.rules.klondike import Rules
from winnable.solvers.core.arrays import Bytes, Words
from winnable.solvers.core.arrays import Record as Record
from winnable.solvers.core.bits import popcount, trailing_zeros, wide
from winnable.solvers.core.chance import random_below
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import ALL as ALL
from winnable.solvers.klondike.cardsets import BIT, CARD, KINGS, twin_counts, with_twins

Array: TypeAlias = Any

CODE = BIT
SPACES = 0xF << 52  # stands for the class that kings are built on
SUIT_MASKS = np.array([sum(1 << CODE[c] for c in DECK if c[1] == card[1]) for card in CARD])

NO_CARD = 63
UNSEEN = 64  # an unseen talon card is UNSEEN plus its slot
UNLIMITED = 255  # redeals

# `pending` is a pile's number while its card is about to be turned up, or else one of these.
TALON, SETTLED = 7, 8

# The cards behind a state are an array of PLACES codes, kept apart from it: each pile's face-down
# cards from `7 * pile`, bottom first, the talon's from SLOTS, and an imagined tableau's from QUEUE.
SLOTS = 49
QUEUE = SLOTS + 24
PLACES = QUEUE + 28

STATE = np.dtype(
    [
        ("up", "i8"),  # face up in the tableau
        ("bases", "i8"),
        ("home", "i8"),  # on the foundations
        ("unseen", "i8"),
        ("talon", "u1", 24),  # the waste, bottom first, then the stock
        ("base", "u1", 7),  # of each pile, or NO_CARD
        ("down", "u1", 7),  # face-down cards in each pile
        ("size", "u1"),  # cards in the talon
        ("cursor", "u1"),  # cards in the waste
        ("blind", "u1"),  # unseen cards in the talon
        ("redeals", "u1"),
        ("pending", "u1"),
        ("shown", "u1"),  # while TALON is pending, how many cards from the waste's top will show
        ("draw", "u1"),
        ("fan", "u1"),
        ("worry_back", "u1"),
        ("money", "u1"),
    ],
    align=True,
)


def blank_state(rules: Rules) -> Record:
    """A deal of which no card has been turned up yet."""
    state = np.zeros(1, STATE)[0]
    state["unseen"] = ALL
    state["talon"] = range(UNSEEN, UNSEEN + 24)
    state["base"] = NO_CARD
    state["down"] = range(1, 8)
    state["size"] = state["blind"] = 24
    state["redeals"] = UNLIMITED if rules.passes is None else min(rules.passes, UNLIMITED) - 1
    state["pending"] = SETTLED
    state["draw"], state["fan"] = rules.draw, rules.fan or rules.draw == 1
    state["worry_back"], state["money"] = rules.worry_back, rules.vegas
    return state


@kernel(inline=True)
def talon_cards(state: Record) -> int:
    """The cards that are known to be in the stock or the waste."""
    cards: int = ALL & ~(state.up | state.home | state.unseen)
    return cards


@kernel(inline=True)
def covering_cards(state: Record) -> int:
    """The bases that lie on a face-down card."""
    cards = 0
    for pile in range(7):
        if state.down[pile]:
            cards |= 1 << wide(state.base[pile])
    return cards & wide(state.bases)


@kernel(inline=True)
def spaces(state: Record) -> int:
    filled = popcount(state.bases | (state.up & KINGS))
    return 7 - filled - (1 if state.pending < TALON else 0)


@kernel(inline=True)
def uncovered_counts(state: Record) -> int:
    """Two bits for each class: how many of its face-up cards have nothing built on them."""
    built = state.up & ~state.bases & ~KINGS
    return twin_counts(state.up) - (twin_counts(built) << 4)


@kernel(inline=True)
def free_classes(state: Record) -> int:
    """The classes with an uncovered card, and SPACES if there is one."""
    return with_twins(uncovered_counts(state)) | (SPACES if spaces(state) else 0)


@kernel(inline=True)
def is_won(state: Record) -> bool:
    """Whether the cards now go home by themselves, lowest first."""
    return bool(state.size == 0 and state.unseen == 0)


@kernel(inline=True)
def is_aligned(state: Record) -> bool:
    """Whether turning through the stock costs nothing, because the same cards will come round."""
    return bool(
        state.redeals == UNLIMITED
        and (state.cursor == state.size or state.cursor % state.draw == 0)
    )


@kernel
def turn_up(state: Record, hidden: Bytes) -> None:
    """The dealer's part: show the pending cards, taking them from `hidden`."""
    if state.pending < TALON:
        pile = state.pending
        state.down[pile] -= 1
        card = wide(hidden[7 * pile + state.down[pile]])
        state.unseen &= ~(1 << card)
        state.up |= 1 << card
        if state.down[pile] or card < 48:
            state.base[pile] = card
            state.bases |= 1 << card
    elif state.pending == TALON:
        for index in range(wide(state.cursor) - wide(state.shown), state.cursor):
            if state.talon[index] >= UNSEEN:
                card = wide(hidden[SLOTS + state.talon[index] - UNSEEN])
                state.talon[index] = card
                state.unseen &= ~(1 << card)
                state.blind -= 1
        if state.blind == 0 and is_aligned(state):
            state.cursor = 0
    state.pending = SETTLED
    state.shown = 0


@kernel
def shuffle_unseen(state: Record, generator: Words, order: Bytes) -> int:
    """Put the unseen cards into `order` at random, and count them."""
    count, cards = 0, state.unseen
    while cards:
        other = random_below(generator, count + 1)
        order[count] = order[other]
        order[other] = trailing_zeros(cards)
        count += 1
        cards &= cards - 1
    return count


@kernel
def imagine(state: Record, order: Bytes, first: int, hidden: Bytes) -> None:
    """Fill `hidden` for `turn_up_imagined` with the cards of `order`, going round from `first`."""
    count = popcount(state.unseen)
    for index in range(count - state.blind):
        hidden[QUEUE + index] = order[first % count]
        first += 1
    for index in range(state.size):
        if state.talon[index] >= UNSEEN:
            hidden[SLOTS + state.talon[index] - UNSEEN] = order[first % count]
            first += 1


@kernel(inline=True)
def turn_up_imagined(state: Record, hidden: Bytes) -> None:
    """Like `turn_up`, but the tableau's cards come in one order, whichever pile asks for them.

    That is as random as a real deal, and gives lines that open different piles the same luck.
    """
    if state.pending < TALON:
        place = 7 * state.pending + state.down[state.pending] - 1
        hidden[place] = hidden[QUEUE + popcount(state.unseen) - state.blind - 1]
    turn_up(state, hidden)
