"""Knots: a few cards whose places lose a deal however the others lie.

Only the chosen cards are played. Every other card is taken to be wherever is best: out of the way,
and free as a parent without needing one itself, until a chosen card that follows it goes home. A
chosen card of the stock is always in reach, but to be a parent it needs a place of its own.
Each real line under any arrangement has a copy in this game; docs/reasons.md has the argument.

A state is one word: four bits for each foundation's height, then three for each pile's count of
chosen cards that have not moved.
"""

import functools
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from winnable.rules.cards import Card, Pile
from winnable.rules.klondike import Position, deal
from winnable.solvers.core.arrays import Words
from winnable.solvers.core.bits import leading_zeros, popcount, trailing_zeros, wide
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    BIT,
    KINGS,
    PILE_COUNT,
    SUIT_CARDS,
    home_at,
    suit_of,
)

ORDERS = 12  # of taking cards away, each of which ends in a minimal knot
TABLE_BITS = 18
MOST_STATES = 1 << (TABLE_BITS - 1)
PARING_STATES = 20_000  # a card stays in the knot if proving it spare takes more

_DEPTH = 7  # the most dealt cards in a pile
_COUNTS_SHIFT = 16
_KING_BIT = 48
_GOLDEN = -0x61C8864680B583EB
_ESCAPES = -1


class Blockage(NamedTuple):
    """Cards of each pile, bottom to top, and how many of each can never move; and stock cards."""

    piles: tuple[Pile, ...]
    stuck: tuple[int, ...]
    talon: Pile

    @property
    def cards(self) -> Pile:
        return (*(card for pile in self.piles for card in reversed(pile)), *self.talon)


@kernel(inline=True)
def _count(state: int, pile: int) -> int:
    return (state >> (_COUNTS_SHIFT + 3 * pile)) & 7


@kernel(inline=True)
def _with_height(state: int, suit: int, height: int) -> int:
    return (state & ~(15 << (4 * suit))) | (height << (4 * suit))


@kernel(inline=True)
def _has_room(placed: int, covered: int, talon: int, state: int, spaces: int) -> bool:
    """Whether the `placed` cards that are not home each have a parent, or a space.

    Going up each chain of twins, cards are taken from the talon only where parents run short.
    """
    home = home_at(state)
    built, free, lendable = placed & ~home, ~(home | covered | talon), talon & ~home
    for chain in (0, 2):
        lent = 0
        for pair in range(chain, _KING_BIT, 4):
            wanting = popcount((built >> pair) & 3) + lent
            lent = max(0, wanting - popcount((free >> (pair + 4)) & 3))
            if lent > popcount((lendable >> (pair + 4)) & 3):
                return False
        spaces -= lent
    return popcount(built & KINGS) <= spaces


@kernel(inline=True)
def _visit(state: int, table: Words, stack: Words, top: int) -> int:
    """Push a state that is new. The table holds each state plus one, so that 0 is empty."""
    slot = ((state * _GOLDEN) >> (64 - TABLE_BITS)) & (len(table) - 1)
    while table[slot] and table[slot] != state + 1:
        slot = (slot + 1) & (len(table) - 1)
    if table[slot]:
        return top
    table[slot], stack[top] = state + 1, state
    return top + 1


@kernel
def _search(
    piles: Words, talon: int, start: int, worry_back: bool, limit: int, table: Words, stack: Words
) -> tuple[int, int]:
    """The least count that each pile reaches, as a state, or _ESCAPES if nothing is proved; and
    the number of states searched."""
    chosen = 0
    for pile in range(PILE_COUNT):
        for depth in range(_count(start, pile)):
            chosen |= 1 << piles[_DEPTH * pile + depth]
    table[:] = 0
    least, top = start, _visit(start, table, stack, wide(0))
    for searched in range(limit):
        if top == 0:
            return least, searched
        top -= 1
        state = stack[top]
        if state >> _COUNTS_SHIFT == 0 or top > MOST_STATES // 2:
            return _ESCAPES, searched
        dealt = tops = 0
        for pile in range(PILE_COUNT):
            count = _count(state, pile)
            for depth in range(count):
                dealt |= 1 << piles[_DEPTH * pile + depth]
            if count:
                tops |= 1 << piles[_DEPTH * pile + count - 1]
            least -= max(0, _count(least, pile) - count) << (_COUNTS_SHIFT + 3 * pile)
        moved, covered, home = chosen & ~dealt, dealt & ~tops, home_at(state)
        spaces = PILE_COUNT - popcount(tops)

        # Shifts between the tableau and the foundations, pushed first so as to be tried last.
        due = 0
        for suit in range(4):
            cards = chosen & SUIT_CARDS[suit]
            if worry_back and cards & home:
                below = (cards & home) & ~(1 << (63 - leading_zeros(cards & home)))
                lowered = _with_height(state, suit, (67 - leading_zeros(below)) // 4)
                if _has_room(moved, covered, talon, lowered, spaces):
                    top = _visit(lowered, table, stack, top)
            if cards & ~home:
                card = trailing_zeros(cards & ~home)
                raised = _with_height(state, suit, card // 4 + 1)
                if (covered >> card) & 1 == 0 and _has_room(moved, covered, talon, raised, spaces):
                    if (moved >> card) & 1:
                        top = _visit(raised, table, stack, top)
                    due |= 1 << card

        # A pile's top card leaves. What it uncovers is no help to that same move.
        for pile in range(PILE_COUNT):
            count = _count(state, pile)
            if count:
                card = piles[_DEPTH * pile + count - 1]
                left = state - (1 << (_COUNTS_SHIFT + 3 * pile))
                if _has_room(moved | (1 << card), covered, talon, state, spaces):
                    top = _visit(left, table, stack, top)
                if (due >> card) & 1:
                    top = _visit(
                        _with_height(left, suit_of(card), card // 4 + 1), table, stack, top
                    )
    return _ESCAPES, limit


class Knots:
    """Looks for the cards that block a position."""

    def __init__(self, position: Position, worry_back: bool, meter: Meter) -> None:
        piles = zip(position.tableau, position.face_down, strict=True)
        self._dealt = tuple(pile[: hidden + 1] for pile, hidden in piles)
        self._talon = position.waste + position.stock
        self._worry_back, self._meter = bool(worry_back), meter
        self._table, self._stack = (
            np.empty(1 << TABLE_BITS, np.int64),
            np.empty(MOST_STATES, np.int64),
        )

    def whole(self) -> Blockage | None:
        """All the dealt cards and the talon, if their places alone lose the game."""
        return self._blockage(self._dealt, self._talon, MOST_STATES)

    def smallest(self, whole: Blockage) -> Blockage:
        """The least of several knots, each pared down card by card while the budget lasts."""
        generator = random.Random(0)
        orders = (generator.sample(whole.cards, len(whole.cards)) for _ in range(ORDERS))
        return min(
            (self._pared(whole, order) for order in orders), key=lambda knot: len(knot.cards)
        )

    def _pared(self, knot: Blockage, order: Sequence[Card]) -> Blockage:
        for spare in order:
            piles = tuple(tuple(card for card in pile if card != spare) for pile in knot.piles)
            knot = (
                self._blockage(
                    piles, tuple(card for card in knot.talon if card != spare), PARING_STATES
                )
                or knot
            )
        return knot

    def _blockage(self, piles: tuple[Pile, ...], talon: Pile, most: int) -> Blockage | None:
        if not (limit := self._meter.next_slice(most)):
            return None
        cards, start = np.zeros(_DEPTH * PILE_COUNT, np.int64), 0
        for index, pile in enumerate(piles):
            cards[_DEPTH * index : _DEPTH * index + len(pile)] = [BIT[card] for card in pile]
            start |= len(pile) << (_COUNTS_SHIFT + 3 * index)
        stock = sum(1 << BIT[card] for card in talon)
        least, searched = _search(
            cards, stock, start, self._worry_back, limit, self._table, self._stack
        )
        self._meter.nodes += searched
        if least == _ESCAPES:
            return None
        return Blockage(
            piles, tuple((least >> (_COUNTS_SHIFT + 3 * n)) & 7 for n in range(PILE_COUNT)), talon
        )


@functools.cache
def warm_up() -> None:
    """Compile the search, or load it from the cache."""
    Knots(deal(0), True, Meter(Budget(max_nodes=1))).whole()
