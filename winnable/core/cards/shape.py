"""What a card game tells the reader about its table, and what the reader hands back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from winnable.core.text import quoted
from winnable.rules.cards import ACE, KING, RANK, SUITS, UNKNOWN, Card, Pile
from winnable.rules.errors import InputError

P = TypeVar("P")

# Labels. With the stock and the waste, the first row are the parts that a table may have.
FOUNDATIONS, CELLS, RESERVE, HOLE = "foundations", "cells", "reserve", "hole"
PILE, TABLEAU, ROW = "pile", "tableau", "row"  # one pile; all of them; a row across them
DECK, BY_PILE = "deck", "piles"  # a whole deal in one list: as dealt, or pile by pile
PASS, BASE, SEEN = "pass", "base", "seen"
HEADER = "header"  # the labels of the columns beneath it
NUMBER = "number"  # of a deal
TEXT = "text"  # anything else

GAP: Card = "--"  # where a card has left an overlapping row

Notes: TypeAlias = list[str]  # what was assumed or passed over, to be said if the reading holds


class Column(NamedTuple):
    label: str | None  # None for one that numbers the rows
    place: int | None
    at: float  # where its heading is centred
    top_first: bool | None = None


class Line(NamedTuple):
    """A line of a file, or a member of a JSON object."""

    number: int  # from 1; 0 in JSON
    text: str  # as written; in JSON, the member's name
    label: str | None = None
    cards: Pile = ()
    place: int | None = None  # the number in `pile 3` or `pass 3`
    down: tuple[bool, ...] | None = None  # which cards are face down, if it says
    top_first: bool | None = None  # which way the cards run, if it says
    body: str = ""  # what follows the label; for TEXT, the line without its comment
    columns: tuple[Column, ...] = ()
    stated: tuple[tuple[str, object], ...] = ()  # the rules that it gives, and the `game`
    trouble: str = ""  # why TEXT is no list of cards
    refused: bool = False  # whether that is so even if it looks like a title

    def fault(self, reason: str) -> InputError:
        if not self.number:
            return InputError(f"in {self.text}, {reason}")
        return InputError(f"line {self.number}: {reason}; the line is {quoted(self.text)}")


@dataclass
class Parts:
    """A table as it was written, with piles from bottom to top and the stock from its top."""

    tableau: tuple[Pile, ...]
    face_down: tuple[int, ...]
    others: dict[str, tuple[Pile, ...]]  # by label, the piles of each other part that was given
    numbered: bool = False  # whether the foundations were given one by one
    pass_number: int = 1
    base: int = ACE

    def cards(self, label: str) -> Pile:
        return tuple(card for pile in self.others.get(label, ()) for card in pile)

    def top_cards(self) -> Pile:
        """One deck's foundations, which may have been given by their top cards or by all."""
        if not (home := self.cards(FOUNDATIONS)):
            return ()
        if UNKNOWN in home:
            raise InputError("a card on the foundations cannot be unknown")
        tops = []
        for suit in SUITS:
            steps = sorted(((RANK[c] - self.base) % KING, c) for c in home if c[1:] == suit)
            if len(steps) > 1 and [step for step, _ in steps] != list(range(len(steps))):
                cards = " ".join(card for _, card in steps[:KING])
                raise InputError(f"a foundation cannot be {cards}: give its top card or all")
            tops += [card for _, card in steps[-1:]]
        return tuple(tops)


@dataclass(frozen=True)
class Shape(Generic[P]):
    """A game's table as it is dealt. The first seven members are all that most games need."""

    title: str
    deck: Pile
    heights: tuple[int, ...]
    face_down: tuple[int, ...]
    parts: Mapping[str, int]  # its other parts, by label, and the cards dealt to each
    assemble: Callable[[Parts], P]
    deal_out: Callable[[Pile], P]  # lays out a shuffled deck
    labels: Mapping[str, str] = field(default_factory=dict)  # words of its own for them
    in_rows: bool = False  # whether the tableau is overlapping rows, rather than piles
    bare_ranks: bool = False  # whether suits may be left out
    keeps_cards: bool = True  # False if cards that are played leave the table
    counts_passes: bool = False  # whether it matters which pass is being played
    most_face_up: Callable[[Pile], int] | None = None  # if that is not every card of a pile
    numbered: Callable[[int, Notes], P] | None = None  # the deal that a line `Game: N` stands for
    # For other programs' ways: a line as one or more of ours, and a deal's lines put in order.
    rewrite: Callable[[str], str] = str
    dialect: Callable[[list[Line], Notes], list[Line]] = lambda lines, _notes: lines

    @property
    def row_lengths(self) -> tuple[int, ...]:
        """The cards in each row across the piles."""
        return tuple(sum(h > row for h in self.heights) for row in range(max(self.heights)))

    def example(self) -> str:
        """What to write, for an error's last words."""
        others = [f"`{label}: ...`" for label in self.parts][:3]
        rest = f", and {', '.join(others)}" * bool(others)
        kind = "row" if self.in_rows else "pile, bottom card first"
        return f"write a line for each {kind}, such as `2: 3H KD`{rest}"
