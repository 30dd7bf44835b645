"""The cards that a search must find slots for, and the moves that keep its promises."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from winnable.rules.cards import RANK, Card, Pile
from winnable.rules.hopscotch import FOUNDATIONS, RESERVES
from winnable.rules.solitaire import DRAW, WASTE, Move
from winnable.solvers.core.arrays import Words
from winnable.solvers.hopscotch.plans import ALL_SLOTS, CHAIN, empty_plan
from winnable.solvers.hopscotch.view import View

TURNED = -1  # as a card's pile: it comes from the waste or the stock, and may go anywhere

bare_plan = functools.lru_cache(maxsize=1024)(empty_plan)  # shared, so never written to


class Finding(NamedTuple):
    moves: tuple[Move, ...]
    complete: bool  # whether the search left nothing out


class Task(NamedTuple):
    """The `laid` cards of the reserves, lower ones first, and then those to be turned."""

    view: View
    cards: Pile
    ranks: tuple[int, ...]
    piles: tuple[int, ...]
    laid: int

    @property
    def bare(self) -> Words:
        """The table's plan with its reserves empty."""
        return bare_plan(self.view.heights, len(self.view.reserves))

    def moves(self, slots: Sequence[int], piles: Sequence[int]) -> tuple[Move, ...]:
        """The line that gives each card its slot, and lays it on its pile if it must wait."""
        promises = list(zip(self.cards, slots, piles, strict=True))
        keeper = Keeper(self.view.heights, promises[: self.laid])
        moves = keeper.clear()
        for promise in promises[self.laid :]:
            moves += [DRAW, keeper.place(*promise), *keeper.clear()]
        return self.without_first_draw(moves)

    def without_first_draw(self, moves: list[Move]) -> tuple[Move, ...]:
        """A line that draws every card, made right for a card that is on the waste already."""
        if self.view.waste and DRAW in moves:
            moves.remove(DRAW)
        return tuple(moves)


def task_of(view: View, coming: Pile = ()) -> Task:
    # Cards at the same fraction of their piles' heights were laid down at about the same time.
    laid = sorted(
        ((depth + 1) / len(pile), number, card)
        for number, pile in enumerate(view.reserves)
        for depth, card in enumerate(pile)
    )
    cards = (*(card for _, _, card in laid), *coming)
    piles = (*(number for _, number, _ in laid), *(TURNED for _ in coming))
    return Task(view, cards, tuple(RANK[card] for card in cards), piles, len(laid))


class Keeper:
    """Real piles whose cards are promised to slots."""

    def __init__(self, heights: Sequence[int], laid: Sequence[tuple[Card, int, int]]) -> None:
        self._next = [CHAIN * foundation + height for foundation, height in enumerate(heights)]
        self._piles: list[list[tuple[Card, int]]] = [[] for _ in RESERVES]
        for card, slot, pile in laid:
            self._piles[pile].append((card, slot))

    @property
    def heights(self) -> tuple[int, ...]:
        return tuple(slot - CHAIN * foundation for foundation, slot in enumerate(self._next))

    def place(self, card: Card, slot: int, pile: int, hold_back: bool = False) -> Move:
        """Play the waste's card to its foundation, or else lay it on `pile`."""
        if not hold_back and self._fill(slot):
            return Move(WASTE, FOUNDATIONS[slot // CHAIN], card)
        self._piles[pile].append((card, slot))
        return Move(WASTE, RESERVES[pile], card)

    def clear(self, slots: int = ALL_SLOTS) -> list[Move]:
        """Play every reserve card that can go, of those promised to one of `slots`."""
        moves: list[Move] = []
        before = -1
        while before < len(moves):
            before = len(moves)
            for name, pile in zip(RESERVES, self._piles, strict=True):
                while pile and (slots >> pile[-1][1]) & 1 and self._fill(pile[-1][1]):
                    card, slot = pile.pop()
                    moves.append(Move(name, FOUNDATIONS[slot // CHAIN], card))
        return moves

    def _fill(self, slot: int) -> bool:
        fits = self._next[slot // CHAIN] == slot
        self._next[slot // CHAIN] += fits
        return fits
