"""Writing the exact search's plan out as moves between real piles, for a referee to replay.

This is the compiled counterpart of steps.py. It checks nothing: a faulty plan gives a line that the
referee refuses.
"""

import numpy as np

from winnable.rules.cards import DECK
from winnable.solvers.core.arrays import Bytes, Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import CARD, KINGS, PILE_COUNT
from winnable.solvers.klondike.plan import GOES_HOME
from winnable.solvers.klondike.referee import (
    MOVED,
    NO_CARD,
    ON_FOUNDATION,
    ON_STOCK,
    ON_WASTE,
    SOURCE,
    TARGET,
)
from winnable.solvers.klondike.state import STOCK_SHIFT, stock_places
from winnable.solvers.klondike.stock import last_place, turned_up

MOST_MOVES = 1 << 13  # far beyond any line
_SPACE = 63  # stands for the top card of an empty pile, and for what lies on a top card
_NUMBERS = np.array([DECK.index(card) for card in CARD] + [NO_CARD] * (64 - len(CARD)))

WRITER = np.dtype(
    [
        ("count", np.int64),
        ("tops", np.int64, PILE_COUNT),
        ("pile", np.uint8, 64),  # where each card is
        ("under", np.uint8, 64),  # the cards next to it in a pile
        ("over", np.uint8, 64),
        ("home_at", np.int64, 64),  # how many steps before the end it goes home
        ("line", np.uint8, (MOST_MOVES, 3)),
    ]
)


@kernel(inline=True)
def _write(writer: Record, source: int, target: int, card: int) -> None:
    move = writer.line[writer.count & (MOST_MOVES - 1)]
    move[SOURCE], move[TARGET], move[MOVED] = source, target, _NUMBERS[card]
    writer.count += 1


@kernel(inline=True)
def _land(writer: Record, card: int, pile: int) -> None:
    """Put a card, and the cards on it, on a pile of the tableau."""
    writer.under[card], writer.over[writer.tops[pile]] = writer.tops[pile], card
    while card != _SPACE:
        writer.pile[card], writer.tops[pile] = pile, card
        card = wide(writer.over[card])


@kernel(inline=True)
def _pile_for(writer: Record, card: int) -> int:
    """A pile that takes the card; of two, the one whose top card stays longer."""
    best, soonest = ON_FOUNDATION, MOST_MOVES
    parent = _SPACE if (1 << card) & KINGS else (card + 4) | 1
    for pile in range(PILE_COUNT):
        top = writer.tops[pile]
        if (top | 1) == parent and writer.home_at[top] < soonest:
            best, soonest = pile, writer.home_at[top]
    return best


@kernel
def _move(writer: Record, card: int, goes_home: int) -> None:
    source = wide(writer.pile[card])
    target = ON_FOUNDATION if goes_home else _pile_for(writer, card)
    _write(writer, source, target, card)
    if source < PILE_COUNT:
        writer.tops[source], writer.over[writer.under[card]] = writer.under[card], _SPACE
    if target < PILE_COUNT:
        _land(writer, card, target)
    else:
        writer.pile[card] = target


@kernel
def write_line(deal: Record, writer: Record, plan: Bytes, steps: int) -> int:
    """Fill `writer.line` from a plan, which has its last step first. Return the number of moves."""
    writer.count = 0
    for card in range(len(writer.pile)):
        writer.pile[card] = ON_WASTE if (deal.talon_cards >> card) & 1 else ON_FOUNDATION
        writer.over[card], writer.home_at[card] = _SPACE, 0
    for pile in range(PILE_COUNT):
        writer.tops[pile] = _SPACE
        for card in deal.piles[pile]:
            if card < 0:
                break
            _land(writer, card, pile)
    for step in range(steps - 1, -1, -1):
        writer.home_at[plan[step] % GOES_HOME] = step

    left, drawn = stock_places(deal.key), (1 << deal.waste) - 1
    for step in range(steps - 1, -1, -1):
        card, goes_home = wide(plan[step] % GOES_HOME), wide(plan[step] >= GOES_HOME)
        if writer.pile[card] == ON_WASTE:
            place = deal.step[card] >> STOCK_SHIFT
            tops = turned_up(deal.draw, left & ~drawn)
            while last_place(left & drawn) != place and writer.count < MOST_MOVES:
                if tops:
                    _write(writer, ON_STOCK, ON_WASTE, _SPACE)
                    drawn = tops ^ (tops - 1)
                    tops &= ~drawn
                else:
                    _write(writer, ON_WASTE, ON_STOCK, _SPACE)
                    drawn, tops = 0, turned_up(deal.draw, left)
            left ^= place
        elif goes_home and writer.over[card] != _SPACE:
            _move(writer, wide(writer.over[card]), wide(False))
        _move(writer, card, goes_home)
    return int(min(writer.count, MOST_MOVES))
