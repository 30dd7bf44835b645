"""A position of any patience game, and the names of its piles."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from winnable.rules.cards import ACE, DECK, KING, RANK, RANKS, SUIT, SUITS, Card, Pile, card_of
from winnable.rules.patience.rules import MAX_PILES, Goal, Rules
from winnable.rules.solitaire import STOCK, Move

CELL, RESERVE, FOUNDATION, HOLE, TABLEAU = "cell", "reserve", "foundation", "hole", "tableau"
PILES = tuple(f"t{number}" for number in range(1, MAX_PILES + 1))
PILE_INDEX = {name: index for index, name in enumerate(PILES)}
GAP: Card = "--"  # the place of a card that has left an overlapping row

DEAL_ROW = Move(STOCK, TABLEAU)
TURN = Move(STOCK, HOLE)

# STEP[base][card]: the card's place on a foundation that starts at `base`, from 0 to 12.
STEP = {base: {card: (RANK[card] - base) % KING for card in DECK} for base in range(ACE, KING + 1)}
WHOLE_SUITS = frozenset(tuple(rank + suit for rank in reversed(RANKS)) for suit in SUITS)


class Position(NamedTuple):
    """A fresh deal or a game in progress. Make one with `make_position`.

    Piles run bottom to top, and the stock from the first card drawn. Where cards overlap,
    `tableau` is rows from the apex, with GAP for each card that has gone.
    """

    tableau: tuple[Pile, ...]
    face_down: tuple[int, ...] = ()
    stock: Pile = ()
    waste: Pile = ()
    cells: Pile = ()  # the cards in them
    reserve: tuple[Pile, ...] = ()  # a loose card is a pile of one
    foundations: Pile = ()  # their top cards, by suit and rank; a king for a suit lifted off
    base: int = ACE
    hole: Card | None = None  # its top card
    pass_number: int = 1
    goal: Goal = "foundations"  # these two are the rules', so that a position knows its score
    full_score: int = len(DECK)

    @property
    def score(self) -> int:
        """Cards at home, cleared from the table, or in piles that are one whole suit."""
        if self.goal in ("hole", "pairs"):
            return self.full_score - sum(len(row) - row.count(GAP) for row in self.tableau)
        if self.goal == "piles":
            piles = zip(self.tableau, self.face_down, strict=True)
            return KING * sum(pile in WHOLE_SUITS and not hidden for pile, hidden in piles)
        return sum(STEP[self.base][top] + 1 for top in self.foundations)

    @property
    def is_won(self) -> bool:
        return self.score == self.full_score

    def cards(self) -> Iterator[Card]:
        """Every card, but for those paired off or buried in the hole."""
        for pile in (*self.tableau, self.stock, self.waste, self.cells, *self.reserve):
            yield from (card for card in pile if card != GAP)
        for top in self.foundations:
            yield from (stepped(top, -down) for down in range(STEP[self.base][top] + 1))
        if self.hole is not None:
            yield self.hole


def make_position(rules: Rules, tableau: tuple[Pile, ...], **fields: Any) -> Position:
    """A position under `rules`, unchecked. No card is face down unless `face_down` says so."""
    if not fields.get("face_down"):
        fields["face_down"] = () if rules.overlaps else (0,) * len(tableau)
    fields["foundations"] = in_order(fields.get("foundations", ()))
    return Position(tableau, goal=rules.goal, full_score=rules.full_score, **fields)


def in_order(foundations: Pile) -> Pile:
    """Top cards in the one order that makes equal positions equal."""
    return tuple(sorted(foundations, key=lambda card: (card[1:], RANK.get(card, 0))))


@functools.cache
def stepped(card: Card, steps: int) -> Card:
    """The card of this suit so many ranks higher, with the ace after the king."""
    return card_of((RANK[card] - 1 + steps) % KING + 1, SUIT[card])


def covering(rules: Rules, row: int, place: int) -> tuple[int, ...]:
    """The places in the next row of the cards that rest on this one."""
    if row == len(rules.sizes) - 1:
        return ()
    if rules.layout == "peaks":
        place = (2 * place, place + place // 2, place)[row]
    return place, place + 1


def is_covered(position: Position, rules: Rules, row: int, place: int) -> bool:
    """Whether a card still rests on this place of an overlapping row."""
    return any(position.tableau[row + 1][below] != GAP for below in covering(rules, row, place))
