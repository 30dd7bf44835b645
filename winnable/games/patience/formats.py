"""Patience deals, in and out."""

import json
from typing import Any

from winnable.core.cards.documents import DealReader, Fields, choose, with_seen
from winnable.core.cards.lines import PASS_LABEL, PILE_LABEL, Line, Vocabulary
from winnable.rules import patience
from winnable.rules.cards import ACE, RANKS, UNKNOWN, Card
from winnable.rules.errors import InputError
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.data import FIELDS

FORMATS = ("json", "text")
_LABELS = ("stock", "waste", "cells", "reserve", "foundations", "hole", PASS_LABEL)


def is_untouched(position: Position, rules: Rules) -> bool:
    dealt = tuple(map(len, position.tableau)), position.face_down, len(position.stock)
    started = rules.started if rules.builds else 0
    same = dealt == (rules.sizes, rules.hidden, rules.dealt_stock)
    return same and (position.score, position.pass_number) == (started, 1)


def to_json(position: Position, rules: Rules, game: str) -> dict[str, Any]:
    data = {"game": game} | patience.to_data(position)
    # Piles of their dealt heights would otherwise be read as hiding what they were dealt hiding.
    return data | ({"face_down": list(position.face_down)} if any(rules.hidden) else {})


def write_deal(
    position: Position, rules: Rules, game: str, format: str, seen: list[Card] | None
) -> str:
    choose(format, FORMATS, f"{rules.title} format")
    data = to_json(position, rules, game)
    if format == "json":
        return with_seen(json.dumps(data), format, seen) + "\n"
    lines = []
    for number, pile in enumerate(position.tableau, 1):
        hidden = position.face_down[number - 1] if position.face_down else 0
        cards = (*pile[:hidden], "|", *pile[hidden:]) if hidden else pile
        lines.append(f"{number}: {' '.join(cards) or '-'}")
    data["reserve"] = [card for pile in position.reserve for card in pile]
    for label in _LABELS:
        if value := data.get(label):
            lines.append(f"{label}: {' '.join(value) if isinstance(value, list) else value}")
    if position.base != ACE:
        lines.append(f"base: {RANKS[position.base - 1]}")
    return with_seen("\n".join(lines), format, seen) + "\n"


def reader_for(rules: Rules, game: str) -> DealReader[Position, Rules]:
    def from_fields(fields: Fields) -> Position:
        piles = fields.get("tableau")
        if "face_down" not in fields and isinstance(piles, list) and any(rules.hidden):
            heights = tuple(len(pile) if isinstance(pile, list) else 0 for pile in piles)
            unknown = [pile.count(UNKNOWN) if isinstance(pile, list) else 0 for pile in piles]
            fields = fields | {"face_down": rules.hidden if heights == rules.sizes else unknown}
        position = patience.from_data(fields, rules)
        places = 1 if rules.stacked_reserve else rules.reserve
        return position._replace(
            reserve=position.reserve + ((),) * (places - len(position.reserve))
        )

    def from_lines(lines: list[Line]) -> Position:
        piles = [line for line in lines if line.label in (None, PILE_LABEL)]
        if any(line.value not in (None, place) for place, line in enumerate(piles, 1)):
            raise InputError("the piles must be listed in order, from 1")
        fields: Fields = {"tableau": [list(line.cards) for line in piles]}
        if any(line.down for line in piles):
            fields["face_down"] = [sum(line.down or ()) for line in piles]
        for line in lines:
            if line.label in fields:
                raise line.fault(f"`{line.label}` was given already")
            if line.label in _LABELS:
                fields[line.label] = line.value if line.label == PASS_LABEL else list(line.cards)
        if cards := fields.get("reserve"):
            fields["reserve"] = [cards] if rules.stacked_reserve else [[card] for card in cards]
        if "hole" in fields:
            fields["hole"] = " ".join(fields["hole"])
        return from_fields(fields)

    labels = {label: label for label in _LABELS} | dict.fromkeys(("pile", "t"), PILE_LABEL)
    vocabulary = Vocabulary(labels, len(rules.pack))
    return DealReader(
        game, FIELDS, vocabulary, from_fields, from_lines, lambda *_: None, not rules.builds
    )
