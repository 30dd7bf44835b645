"""Klondike deals, in and out. docs/deals.md describes each format."""

import functools
import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from winnable.core.cards.documents import DealReader, choose, pile_lines, with_seen
from winnable.core.cards.names import digits_of
from winnable.core.cards.shape import FOUNDATIONS, Parts, Shape
from winnable.games.klondike import dialects, rule_sets
from winnable.rules.cards import DECK, RANK, SUITS, UNKNOWN, Card, Pile, card_of, check_cards
from winnable.rules.errors import InputError
from winnable.rules.klondike import STOCK_SIZE, Position, Rules, check_position, deal_rows, fits
from winnable.rules.solitaire import STOCK, WASTE

DEALT_HEIGHTS = (1, 2, 3, 4, 5, 6, 7)
DEALT_FACE_DOWN = (0, 1, 2, 3, 4, 5, 6)
_UNMARKED = "in a game in progress, say which cards are face down: `3H KD | 7C`"


def _assemble(parts: Parts) -> Position:
    ranks = {card[1]: RANK[card] for card in parts.top_cards()}
    home = tuple(ranks.get(suit, 0) for suit in SUITS)
    stock, waste = parts.cards(STOCK), parts.cards(WASTE)
    return Position(parts.tableau, stock, parts.face_down, waste, home, parts.pass_number)


def _run_length(pile: Pile) -> int:
    """How many cards at the top of a pile make a run, and so could be face up."""
    breaks = (UNKNOWN in pair or not fits(*pair) for pair in pairwise(pile[::-1]))
    return next((n for n, broken in enumerate(breaks, 1) if broken), len(pile))


SHAPE = Shape(
    "Klondike",
    DECK,
    DEALT_HEIGHTS,
    DEALT_FACE_DOWN,
    {STOCK: STOCK_SIZE, WASTE: 0, FOUNDATIONS: 0},
    _assemble,
    deal_rows,
    most_face_up=_run_length,
    numbered=dialects.numbered,
    rewrite=dialects.rewrite,
    dialect=dialects.dialect,
)


@functools.cache
def reader_for(rules: Rules) -> DealReader[Position]:
    def check(position: Position) -> None:
        try:
            check_position(position, rules)
        except InputError:  # which may have a plainer cause
            check_cards(position.cards())
            if not any(position.face_down) and any(
                _run_length(p) < len(p) for p in position.tableau
            ):
                raise InputError(_UNMARKED) from None
            raise

    shape = replace(SHAPE, counts_passes=rules.passes not in (1, None))
    return DealReader(shape, rule_sets.OPTIONS, check)


def is_fresh(position: Position) -> bool:
    """Whether no move has been made."""
    dealt = tuple(map(len, position.tableau)) == DEALT_HEIGHTS
    return dealt and position == Position(position.tableau, position.stock)


def _top_cards(position: Position) -> list[Card]:
    return [card_of(rank, suit) for suit, rank in enumerate(position.foundations) if rank]


def to_json(position: Position) -> dict[str, Any]:
    deal = {
        "game": "klondike",
        "tableau": [list(pile) for pile in position.tableau],
        "stock": list(position.stock),
    }
    progress = {
        "face_down": list(position.face_down),
        "waste": list(position.waste),
        "foundations": _top_cards(position),
        "pass": position.pass_number,
    }
    return {**deal} if is_fresh(position) else {**deal, **progress}


def _solvitaire(position: Position) -> str:
    def names(cards: Pile, hidden: int = 0) -> list[str]:
        spelt = [card.replace("T", "10").replace(UNKNOWN, "##") for card in cards]
        return [name[:-1] + name[-1].lower() for name in spelt[:hidden]] + spelt[hidden:]

    if position.pass_number > 1:
        raise InputError("Solvitaire's format cannot say which pass it is; use json or text")
    piles = zip(position.tableau, position.face_down, strict=True)
    deal: dict[str, Any] = {
        "tableau piles": [names(pile, hidden) for pile, hidden in piles],
        "stock": names(position.stock[::-1]),
    }
    if position.waste:
        deal["waste"] = names(position.waste)
    if position.score:
        deal["foundations"] = names(tuple(position.cards())[-position.score :])
    return json.dumps(deal)


def _layout(position: Position) -> str:
    lines = pile_lines(position.tableau, position.face_down)
    lines.append(f"stock: {' '.join(position.stock) or '-'}")
    if not is_fresh(position):
        lines.append(f"waste: {' '.join(position.waste) or '-'}")
        lines.append(f"foundations: {' '.join(_top_cards(position)) or '-'}")
        lines.append(f"pass: {position.pass_number}")
    return "\n".join(lines)


def _pysol(position: Position) -> str:
    piles = ([*(f"<{card}>" for card in pile[:-1]), pile[-1]] for pile in position.tableau)
    return "\n".join(map(" ".join, [["Talon:", *position.stock], *piles]))


def _deck(position: Position) -> Pile:
    """The cards in the order that a deal in rows takes them."""
    rows = (pile[row] for row in range(len(position.tableau)) for pile in position.tableau[row:])
    return (*rows, *position.stock)


_WRITERS: dict[str, Callable[[Position], str]] = {
    "json": lambda position: json.dumps(to_json(position)),
    "text": _layout,
    "solvitaire": _solvitaire,
    "pysol": _pysol,
    "digits": lambda position: digits_of(_deck(position)),
    "cards": lambda position: " ".join(_deck(position)),
}
FORMATS = tuple(_WRITERS)


def write_deal(position: Position, format: str = "json", seen: Sequence[Card] | None = None) -> str:
    """A file's text. A format that would lose part of the position is refused."""
    choose(format, FORMATS, "Klondike format")
    if format in ("pysol", "digits", "cards") and not is_fresh(position):
        raise InputError(f"the {format} format cannot hold a game in progress; use json or text")
    if format == "digits" and UNKNOWN in position.cards():
        raise InputError("the digits format cannot hold unknown cards; use json or text")
    return with_seen(_WRITERS[format](position), format, seen) + "\n"
