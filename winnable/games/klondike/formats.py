"""Klondike deals, in and out. docs/deals.md describes each format."""

import json
from collections.abc import Callable, Sequence

from winnable.core.cards.documents import DealReader, choose, with_seen
from winnable.core.cards.lines import digits_of
from winnable.games.klondike.json_deals import (
    KEYS,
    from_fields,
    is_fresh,
    to_json,
    to_solvitaire,
    top_cards,
)
from winnable.games.klondike.moves import MOVES
from winnable.games.klondike.text_deals import VOCABULARY, from_lines
from winnable.rules.cards import UNKNOWN, Card, Pile
from winnable.rules.errors import InputError
from winnable.rules.klondike import Position, Rules, check_position

__all__ = ["FORMATS", "MOVES", "READER", "to_json", "write_deal"]

READER = DealReader[Position, Rules](
    "klondike", KEYS, VOCABULARY, from_fields, from_lines, check_position
)


def _layout(position: Position) -> str:
    lines = []
    for number, (pile, hidden) in enumerate(
        zip(position.tableau, position.face_down, strict=True), 1
    ):
        cards = (*pile[:hidden], "|", *pile[hidden:]) if hidden else pile
        lines.append(f"{number}: {' '.join(cards) or '-'}")
    lines.append(f"stock: {' '.join(position.stock) or '-'}")
    if not is_fresh(position):
        lines.append(f"waste: {' '.join(position.waste) or '-'}")
        lines.append(f"foundations: {' '.join(top_cards(position)) or '-'}")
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
    "solvitaire": lambda position: json.dumps(to_solvitaire(position)),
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
