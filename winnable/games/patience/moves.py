"""Patience moves in words and in JSON."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from winnable.core.cards.documents import as_list, card_list, count
from winnable.core.cards.lines import CARD, without_comment
from winnable.core.cards.moves import Told, check_count
from winnable.core.text import json_values, quoted, tidy
from winnable.games.patience.groups import single_moves
from winnable.rules import patience
from winnable.rules.cards import Card, parse_card
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import (
    CELL,
    DEAL_ROW,
    FOUNDATION,
    HOLE,
    PILE_INDEX,
    RESERVE,
    TABLEAU,
    TURN,
)
from winnable.rules.patience.rules import MAX_CARDS
from winnable.rules.solitaire import (
    DRAW,
    REDEAL,
    STOCK,
    WASTE,
    CardMove,
    CountedMove,
    Move,
    card_move,
    count_of,
    partner_of,
    positions,
)

_PILE = (
    r"(?:the |a )?(?:(?:pile|column|t) ?\d+|cell|reserve|stock|waste|foundation|home|hole|tableau)"
)
_MOVE = re.compile(
    rf"(?P<card>{CARD})(?: \((?P<count>\d+) cards\))?(?: (?:and|with) (?P<partner>{CARD}))?"
    rf"(?: from (?P<source>{_PILE}))?(?:(?: to)? (?P<target>{_PILE}))?(?:,? on (?P<onto>{CARD}))?",
    re.I,
)
_HEADING = re.compile(r"\A[A-Z].*\nRules:(?:.*\n)+?(?= *1\. )")


class Phrase(NamedTuple):
    """A card move as written. What it leaves out is found from the position."""

    card: Card | None
    source: str | None = None
    target: str | None = None
    onto: Card | None = None
    cards: int | None = None
    partner: Card | None = None


@dataclass(frozen=True)
class PatienceMoves:
    rules: Rules

    def move_texts(self, start: Position, moves: Sequence[CardMove], rules: Rules) -> list[str]:
        line = list(positions(patience.play, start, moves, rules))
        return list(map(self._describe, moves, line, line[1:]))

    def _describe(self, move: CardMove, before: Position, after: Position) -> str:
        if move[:2] == DRAW[:2]:
            return f"draw, turning up {after.waste[-1]}" if self.rules.builds else "draw"
        if move[:2] == TURN[:2]:
            return f"draw, turning up {after.hole}"
        if move.card is None:
            return "deal a row" if move.source == STOCK else "turn the waste over"
        cards = f" ({count_of(move)} cards)" * (count_of(move) > 1)
        cards += f" and {partner_of(move)}" * bool(partner_of(move))
        if self.rules.goal == "pairs":
            return f"{move.card}{cards} to the foundation"
        under = before.tableau[PILE_INDEX[move.target]][-1:] if move.target in PILE_INDEX else ()
        onto = f", on {under[0]}" if under else ""
        return f"{move.card}{cards} from {_words(move.source)} to {_words(move.target)}{onto}"

    def steps(self, source: Any) -> list[Told[Position]]:
        if isinstance(source, str):
            text = tidy(source)
            if (values := json_values(text)) is None:
                lines = (
                    without_comment(line).strip() for line in _HEADING.sub("", text).split("\n")
                )
                source = [re.sub(r"^\d+[.)] *", "", line) for line in lines if line]
            else:
                source = values[0] if len(values) == 1 and "from" not in values[0] else values
        items = as_list(source.get("moves") if isinstance(source, Mapping) else source, "the moves")
        check_count(len(items))
        steps = []
        for number, item in enumerate(items, 1):
            try:
                steps.append(self._worded(item) if isinstance(item, str) else self._json(item))
            except InputError as error:
                raise InputError(f"move {number}: {error}") from None
        return steps

    def _json(self, item: Any) -> Told[Position]:
        item = item.to_json() if isinstance(item, Move | CountedMove) else item
        if not (isinstance(item, Mapping) and {"from", "to"} <= item.keys()):
            raise InputError(f'a move is an object with "from" and "to", not {quoted(item)}')
        card, partner = (item.get(key) and parse_card(item[key]) for key in ("card", "with"))
        cards = count(item["count"], "count", 1, MAX_CARDS) if "count" in item else None
        phrase = Phrase(card, _pile(item["from"]), _pile(item["to"]), None, cards, partner)
        shows = card_list(item.get("shows") or (), "shows")
        return (lambda position: self._complete(phrase, position)), shows

    def _worded(self, text: str) -> Told[Position]:
        body, _, names = " ".join(text.split()).partition(", turning up ")
        turn = {"rows": DEAL_ROW, "hole": TURN}.get(self.rules.stock, DRAW)
        if re.fullmatch(r"draw|deal(?: a row)?", body, re.I):
            return (lambda _: [turn]), card_list(names, "the move")
        if re.fullmatch(r"redeal|turn the waste over", body, re.I):
            return (lambda _: [REDEAL]), card_list(names, "the move")
        if not (found := _MOVE.fullmatch(body)):
            raise InputError(f"cannot read {quoted(text)} as a move, such as `7H to pile 3`")
        card, onto, partner = (
            found[k] and parse_card(found[k]) for k in ("card", "onto", "partner")
        )
        source, target = (found[key] and _pile(found[key]) for key in ("source", "target"))
        phrase = Phrase(card, source, target, onto, int(found["count"] or 0) or None, partner)
        return (lambda position: self._complete(phrase, position)), card_list(names, "the move")

    def _complete(self, phrase: Phrase, position: Position) -> Iterable[Any]:
        """The one legal move that fits; failing that, a run's steps or a move to be refused."""
        card, source, target, onto, cards, partner = phrase

        def lands(name: str) -> bool:
            top = position.tableau[PILE_INDEX[name]][-1:] if name in PILE_INDEX else ()
            return target in (None, name) and (onto is None or top == (onto,))

        def fits(move: CardMove) -> bool:
            if partner or partner_of(move):
                return {card, partner} == {move.card, partner_of(move)} and lands(move.target)
            named = card in (None, move.card) and cards in (None, count_of(move))
            return named and source in (None, move.source) and lands(move.target)

        if len(fitting := list(filter(fits, patience.legal_moves(position, self.rules)))) == 1:
            return fitting
        if fitting:
            raise IllegalMoveError("more than one move fits; name its card and both its piles")
        piles = dict(zip(PILE_INDEX, position.tableau, strict=False))
        source = source or next((name for name, pile in piles.items() if card in pile), None)
        target = target or next((name for name in piles if onto and lands(name)), None)
        if source is None or target is None or not (target not in piles or lands(target)):
            raise IllegalMoveError(f"{card or 'no card'} has no such move")
        if self.rules.runs == "none" and {source, target} <= piles.keys() and card in piles[source]:
            above = piles[source][position.face_down[PILE_INDEX[source]] :][::-1]
            if card in above[1:] and cards in (None, above.index(card) + 1):
                return single_moves(position, self.rules, source, target, above.index(card) + 1)
        return [card_move(source, target, card, cards or 1, partner)]


def _pile(name: object) -> str:
    word = re.sub(r"^(?:the|a) ", "", str(name).strip().lower())
    word = re.sub(r"^(?:pile|column|t) ?", "t", word) if word[-1:].isdigit() else word
    word = FOUNDATION if word == "home" else word
    if word not in (*PILE_INDEX, CELL, RESERVE, STOCK, WASTE, FOUNDATION, HOLE, TABLEAU):
        raise InputError(f"{quoted(name)} is not a pile")
    return word


def _words(name: str) -> str:
    return f"pile {name[1:]}" if name in PILE_INDEX else "a cell" if name == CELL else f"the {name}"
