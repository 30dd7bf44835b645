"""Hopscotch deals and moves, in and out. docs/deals.md describes each format."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

from winnable.core.cards.documents import DealReader, Fields, as_list, card_list, choose, with_seen
from winnable.core.cards.lines import (
    DECK_LABEL,
    FOUNDATIONS_LABEL,
    PILE_LABEL,
    RANK_MARK,
    Line,
    Vocabulary,
    bare_rank,
)
from winnable.core.cards.moves import MoveFormat, Phrase
from winnable.rules.cards import DECK, RANK, RANKS, UNKNOWN, Card, Pile, check_cards, parse_card
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.hopscotch import (
    BASES,
    FOUNDATIONS,
    RESERVES,
    SEQUENCES,
    STOCK_SIZE,
    Position,
    Rules,
    check_position,
    deal_cards,
    play,
)
from winnable.rules.solitaire import STOCK, WASTE, Move

_VOCABULARY = Vocabulary(
    dict.fromkeys(("reserve", "r", "pile"), PILE_LABEL)
    | dict.fromkeys(("stock", "talon"), STOCK)
    | dict.fromkeys(("foundations", "foundation", "f"), FOUNDATIONS_LABEL)
    | {WASTE: WASTE, DECK_LABEL: DECK_LABEL},
    size=STOCK_SIZE,
    bare_ranks=True,
)


def to_json(position: Position) -> dict[str, Any]:
    deal: dict[str, Any] = {"game": "hopscotch", "stock": list(position.stock)}
    if position != Position(position.stock):
        deal["waste"] = list(position.waste)
        deal["foundations"] = [pile[-1] for pile in position.foundations]
        deal["reserves"] = [list(pile) for pile in position.reserves]
    return deal


def _card(name: object) -> Card:
    """A card, or a rank alone: `_with_suits` gives that a suit."""
    if type(name) is int and 1 <= name <= len(RANKS):
        return RANKS[name - 1]
    if isinstance(name, str) and re.fullmatch(f"{RANK_MARK}|1", name.strip(), re.I):
        return bare_rank(name.strip())
    return parse_card(name)


def _from_fields(fields: Fields) -> Position:
    if not fields or "tableau" in fields or "tableau_piles" in fields:
        raise InputError('a Hopscotch deal has a "stock" and no tableau')

    def piles(key: str, name: str) -> list[Pile]:
        items = as_list(fields.get(key, ()), f"the {key}")
        items = [[item] if type(item) is int else item for item in items]
        return [card_list(item, f"{name} {n}", _card) for n, item in enumerate(items, 1)]

    waste = fields.get(WASTE, ())
    return _assemble(
        card_list(fields[STOCK], "the stock", _card) if STOCK in fields else None,
        card_list([waste] if type(waste) is int else waste, "the waste", _card),
        piles("foundations", "foundation"),
        piles("reserves", "reserve"),
    )


def _from_lines(lines: list[Line]) -> Position:
    parts: dict[tuple[str, int | None], Pile] = {}
    key: tuple[str, int | None] = (STOCK, None)
    for line in lines:
        if line.down:
            raise line.fault("Hopscotch has no face-down piles")
        if line.label:
            key = (STOCK if line.label == DECK_LABEL else line.label, line.value)
            numbers = {PILE_LABEL: (1, 2, 3, 4), FOUNDATIONS_LABEL: (None, 1, 2, 3, 4)}
            if line.value not in numbers.get(key[0], (None,)):
                raise line.fault("expected stock, waste, foundations, f1 to f4 or r1 to r4")
            if key in parts and line.label != DECK_LABEL:
                raise line.fault("this pile was given already")
        parts[key] = parts.get(key, ()) + line.cards
    foundations = [parts.get((FOUNDATIONS_LABEL, number), ()) for number in (1, 2, 3, 4)]
    if tops := parts.get((FOUNDATIONS_LABEL, None)):
        if any(foundations):
            raise InputError("the foundations are given twice")
        foundations = [(card,) for card in tops]
    reserves = [parts.get((PILE_LABEL, number), ()) for number in (1, 2, 3, 4)]
    return _assemble(parts.get((STOCK, None)), parts.get((WASTE, None), ()), foundations, reserves)


def _assemble(
    stock: Pile | None, waste: Pile, foundations: Sequence[Pile], reserves: Sequence[Pile]
) -> Position:
    """A position. A foundation may be just its top card, and a stock left out is unknown."""
    if len(reserves) > len(RESERVES):
        raise InputError(f"there are {len(reserves)} reserves; the most is {len(RESERVES)}")
    if len(foundations) not in (0, len(FOUNDATIONS)):
        raise InputError(f"there are {len(foundations)} foundations instead of {len(FOUNDATIONS)}")
    untouched = not (waste or any(foundations) or any(reserves))
    if untouched and stock and len(stock) == len(DECK) and all(card in RANK for card in stock):
        check_cards(stock)
        return deal_cards(stock)

    whole = []
    for pile, ranks in zip(foundations or [()] * len(BASES), SEQUENCES, strict=True):
        if len(pile) < 2 and UNKNOWN not in pile:
            beneath = ranks[: ranks.index(RANKS.index(pile[0][0]) + 1) if pile else 1]
            pile = (*(RANKS[rank - 1] for rank in beneath), *pile)
        whole.append(pile)
    piles = [*whole, *reserves, *[()] * (len(RESERVES) - len(reserves)), waste, stock or ()]
    if stock is None:
        piles[-1] = (UNKNOWN,) * (len(DECK) - sum(map(len, piles)))
    suited = _with_suits(piles)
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


def _complete(phrase: Phrase, position: Position) -> Move:
    card, source, target, _ = phrase
    piles = zip((WASTE, *RESERVES), (position.waste, *position.reserves), strict=True)
    tops = {name: pile[-1] for name, pile in piles if pile}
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
    return Move(source, target, card or BASES[0])


def _describe(move: Move, _position: Position) -> str:
    def words(name: str) -> str:
        kind = "reserve" if name in RESERVES else "foundation"
        return "the waste" if name == WASTE else f"{kind} {name[1]}"

    return f"{move.card} from {words(move.source)} to {words(move.target)}"


READER = DealReader[Position, Rules](
    "hopscotch",
    (STOCK, WASTE, "foundations", "reserves", "tableau", "tableau_piles"),
    _VOCABULARY,
    _from_fields,
    _from_lines,
    check_position,
)
MOVES = MoveFormat[Position, Rules](
    play=play,
    piles={
        r"(?:reserve|r) ?([1-4])": r"r\1",
        r"(?:foundation|f) ?([1-4])": r"f\1",
        WASTE: WASTE,
        STOCK: STOCK,
    },
    complete=_complete,
    describe=_describe,
    waste=lambda position: position.waste,
    bare_ranks=True,
)
