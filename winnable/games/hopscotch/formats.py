"""Hopscotch deals and moves, in and out. docs/deals.md describes each format."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from winnable.core.cards import shape
from winnable.core.cards.documents import choose, with_seen
from winnable.core.cards.moves import MoveFormat, Phrase
from winnable.core.cards.shape import Parts, Shape
from winnable.core.patterns import regex
from winnable.rules.cards import DECK, RANK, RANKS, UNKNOWN, Card, Pile, check_cards
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.hopscotch import (
    BASES,
    FOUNDATIONS,
    RESERVES,
    SEQUENCES,
    STOCK_SIZE,
    Position,
    Rules,
    deal_cards,
    play,
)
from winnable.rules.solitaire import STOCK, WASTE, CardMove, Move

# What our own table says after a foundation's top card.
_NEEDS = regex(r"(?<=\S) +(?:needs \w+(?:, then[ \w]*)?|complete) *$", re.I)


def to_json(position: Position) -> dict[str, Any]:
    deal: dict[str, Any] = {"game": "hopscotch", "stock": list(position.stock)}
    if position != Position(position.stock):
        deal["waste"] = list(position.waste)
        deal["foundations"] = [pile[-1] for pile in position.foundations]
        deal["reserves"] = [list(pile) for pile in position.reserves]
    return deal


def _assemble(parts: Parts) -> Position:
    """A foundation may be just its top card."""
    stock, waste, reserves = parts.cards(STOCK), parts.cards(WASTE), parts.tableau
    foundations = parts.others.get(shape.FOUNDATIONS, ())
    if len(foundations) > len(FOUNDATIONS):
        raise InputError(f"there are {len(foundations)} foundations instead of {len(FOUNDATIONS)}")
    if 0 < len(foundations) < len(FOUNDATIONS) and not parts.numbered:
        raise InputError(f"give the top card of each of the {len(FOUNDATIONS)} foundations")
    foundations += ((),) * (len(FOUNDATIONS) - len(foundations))
    untouched = not (waste or any(foundations) or any(reserves))
    if untouched and len(stock) == len(DECK) and all(card in RANK for card in stock):
        check_cards(stock)
        return deal_cards(stock)

    whole = []
    for pile, ranks in zip(foundations, SEQUENCES, strict=True):
        if len(pile) < 2 and UNKNOWN not in pile:
            beneath = ranks[: ranks.index(RANKS.index(pile[0][0]) + 1) if pile else 1]
            pile = (*(RANKS[rank - 1] for rank in beneath), *pile)
        whole.append(pile)
    suited = _with_suits([*whole, *reserves, waste, stock])
    return Position(suited[9], suited[8], suited[:4], suited[4:8])


def _with_suits(piles: Sequence[Pile]) -> tuple[Pile, ...]:
    """Give each bare rank a suit that is free, the bases first, so that they are clubs."""
    taken = {card for pile in piles for card in pile}

    def suited(name: str) -> Card:
        if name not in RANKS:
            return name
        cards = [card for card in DECK if card[0] == name]
        card = next((card for card in cards if card not in taken), cards[0])
        taken.add(card)
        return card

    bases = [tuple(map(suited, pile[:1])) for pile in piles[: len(BASES)]]
    above = [tuple(map(suited, pile[1:])) for pile in piles[: len(BASES)]]
    others = [tuple(map(suited, pile)) for pile in piles[len(BASES) :]]
    return (*(base + rest for base, rest in zip(bases, above, strict=True)), *others)


def _layout(position: Position) -> str:
    parts = {"stock": position.stock}
    if position != Position(position.stock):
        parts |= {"waste": position.waste, "foundations": to_json(position)["foundations"]}
        parts |= dict(zip(RESERVES, position.reserves, strict=True))
    return "\n".join(f"{name}: {' '.join(cards) or '-'}" for name, cards in parts.items())


_WRITERS: dict[str, Callable[[Position], str]] = {
    "json": lambda position: json.dumps(to_json(position)),
    "text": _layout,
    "cards": lambda position: " ".join(position.stock),
}
FORMATS = tuple(_WRITERS)


def write_deal(position: Position, format: str = "json", seen: Sequence[Card] | None = None) -> str:
    """A file's text. A format that would lose part of the position is refused."""
    choose(format, FORMATS, "Hopscotch format")
    if format == "cards" and position != Position(position.stock):
        raise InputError("the cards format cannot hold a game in progress; use json or text")
    return with_seen(_WRITERS[format](position), format, seen) + "\n"


def _complete(phrase: Phrase, position: Position) -> list[Move]:
    card, source, target, *_ = phrase
    piles = zip((WASTE, *RESERVES), (position.waste, *position.reserves), strict=True)
    tops = {name: pile[-1] for name, pile in piles if pile}
    if phrase.cards not in (None, 1) or phrase.partner:
        raise IllegalMoveError("cards move one at a time")
    if target is None:
        raise IllegalMoveError("a Hopscotch move must name the pile that it goes to")
    if source is None:
        sources = [name for name, top in tops.items() if top.startswith(card or "")]
        if target in RESERVES and sources:
            sources = sources[:1]
        if len(sources) != 1:
            fault = "could come from two piles; name one" if sources else "is not free to move"
            raise IllegalMoveError(f"{card} {fault}")
        source = sources[0]
    if card not in RANK and source not in FOUNDATIONS:
        if not tops.get(source, "").startswith(card or "") or source not in tops:
            raise IllegalMoveError(f"{source} has no {card or 'card'} on top")
        card = tops[source]
    return [Move(source, target, card or BASES[0])]


def _describe(move: CardMove, _before: Position, _after: Position) -> str:
    def words(name: str) -> str:
        kind = "reserve" if name in RESERVES else "foundation"
        return "the waste" if name == WASTE else f"{kind} {name[1]}"

    return f"{move.card} from {words(move.source)} to {words(move.target)}"


SHAPE = Shape(
    "Hopscotch",
    DECK,
    (0,) * len(RESERVES),
    (0,) * len(RESERVES),
    {STOCK: STOCK_SIZE, WASTE: 0, shape.FOUNDATIONS: len(BASES)},
    _assemble,
    deal_cards,
    labels={"reserve": shape.PILE, "r": shape.PILE, "reserves": shape.TABLEAU},
    bare_ranks=True,
    rewrite=lambda line: _NEEDS.sub("", line[:200]) + line[200:],
)
MOVES = MoveFormat[Position, Rules](
    play=play,
    piles={
        r"(?:reserve|tableau|pile|r) ?#?([1-4])": r"r\1",
        r"(?:foundation|f) ?([1-4])": r"f\1",
        WASTE: WASTE,
        STOCK: STOCK,
    },
    complete=_complete,
    describe=_describe,
    drawn=lambda position: position.waste[-1],
    bare_ranks=True,
)
