"""Patience deals, in and out."""

import functools
import json
import re
from collections import Counter
from typing import Any

from winnable.core.cards.documents import choose, pile_lines, with_seen
from winnable.core.cards.shape import CELLS, FOUNDATIONS, HOLE, PASS, RESERVE, Parts, Shape
from winnable.games.patience import words
from winnable.rules import patience
from winnable.rules.cards import ACE, RANK, RANKS, Card, Pile
from winnable.rules.errors import InputError
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.deals import deal_cards
from winnable.rules.solitaire import STOCK, WASTE

FORMATS = ("json", "text")
_LABELS = (STOCK, WASTE, CELLS, RESERVE, FOUNDATIONS, HOLE, PASS)


def is_untouched(position: Position, rules: Rules) -> bool:
    dealt = tuple(map(len, position.tableau)), position.face_down, len(position.stock)
    started = rules.started if rules.builds else 0
    same = dealt == (rules.sizes, rules.hidden, rules.dealt_stock)
    return same and (position.score, position.pass_number) == (started, 1)


def to_json(position: Position, rules: Rules, game: str) -> dict[str, Any]:
    data = {"game": game} | patience.to_data(position)
    if _counts_passes(rules) and (position.waste or position.foundations):
        data[PASS] = position.pass_number
    # Piles of their dealt heights would otherwise be read as hiding what they were dealt hiding.
    return data | ({"face_down": list(position.face_down)} if any(rules.hidden) else {})


def write_deal(
    position: Position, rules: Rules, game: str, format: str, seen: list[Card] | None
) -> str:
    choose(format, FORMATS, f"{rules.title} format")
    data = to_json(position, rules, game)
    if format == "json":
        return with_seen(json.dumps(data), format, seen) + "\n"
    lines = pile_lines(position.tableau, position.face_down)
    if rules.stock != "none":
        data.setdefault(STOCK, ["-"])
    if _counts_passes(rules):
        data[PASS] = position.pass_number
    data["reserve"] = [card for pile in position.reserve for card in pile]
    for label in _LABELS:
        if value := data.get(label):
            lines.append(f"{label}: {' '.join(value) if isinstance(value, list) else value}")
    if position.base != ACE:
        lines.append(f"base: {RANKS[position.base - 1]}")
    return with_seen("\n".join(lines), format, seen) + "\n"


def _counts_passes(rules: Rules) -> bool:
    return rules.stock == WASTE and rules.passes not in (1, None)


def shape_of(rules: Rules, usual: Rules) -> Shape[Position]:
    parts = {
        STOCK: rules.dealt_stock or None,
        WASTE: 0 if rules.stock == WASTE else None,
        CELLS: rules.filled_cells if rules.cells else None,
        RESERVE: rules.reserve or None,
        FOUNDATIONS: rules.started if rules.goal in ("foundations", "suits") else None,
        HOLE: 1 if rules.goal == HOLE else None,
    }
    return Shape(
        rules.title,
        rules.pack,
        rules.sizes,
        rules.hidden,
        {label: dealt for label, dealt in parts.items() if dealt is not None},
        functools.partial(_assemble, rules=rules),
        lambda cards: deal_cards(cards, rules),
        in_rows=rules.overlaps,
        keeps_cards=rules.builds,
        counts_passes=_counts_passes(rules),
        rewrite=functools.partial(_changes_only, usual=usual),
    )


def _changes_only(line: str, usual: Rules) -> str:
    """Our `Rules:` line without what is usual in this game, or names no rule."""
    if not line.startswith("Rules: "):
        return line
    title = re.match(r"Rules: (?:([^:,]*): (?=\d+ (?:pile|row)))?", line)
    said = line[title.end() if title else 0 :].strip().split(", ")
    idle = (*words.summary(usual).split(", "), "pairs of 13", "a hole")
    changes = (re.sub(r"(?<=\d) rows?$", " piles", rule) for rule in said if rule not in idle)
    return "Rules: " + ", ".join(changes)


def _assemble(parts: Parts, rules: Rules) -> Position:
    """What is always dealt to the foundations or the hole may be left out."""
    home, hole, reserve = (parts.cards(label) for label in (FOUNDATIONS, HOLE, RESERVE))
    placed = Counter(card for pile in (*parts.tableau, reserve) for card in pile)
    placed.update(card for label in (STOCK, WASTE, CELLS) for card in parts.cards(label))
    if rules.start == "aces" and FOUNDATIONS not in parts.others:
        home = (
            tuple(card for card in Counter(rules.pack) - placed if RANK[card] == ACE) * rules.copies
        )
    elif rules.start == "card" and len(home) == 1 and placed.total() == len(rules.pack) - 1:
        parts.base = RANK.get(home[0], ACE) if parts.base == ACE else parts.base
    elif rules.copies == 1:
        home = parts.top_cards()
    elif parts.numbered:
        home = tuple(pile[-1] for pile in parts.others[FOUNDATIONS] if pile)
    if (
        rules.start == "ace-of-spades"
        and HOLE not in parts.others
        and placed.total() == len(rules.pack) - 1
    ):
        hole = ("AS",)
    if any(card not in RANK for card in home):
        raise InputError("a card on the foundations cannot be unknown")
    return patience.make_position(
        rules,
        parts.tableau,
        face_down=parts.face_down,
        stock=parts.cards(STOCK),
        waste=parts.cards(WASTE),
        cells=parts.cards(CELLS),
        reserve=_reserve(parts, rules),
        foundations=home,
        base=parts.base,
        hole=hole[-1] if hole else None,
        pass_number=parts.pass_number,
    )


def _reserve(parts: Parts, rules: Rules) -> tuple[Pile, ...]:
    """One pile, or a place for each loose card that was dealt."""
    cards, piles = parts.cards(RESERVE), parts.others.get(RESERVE, ())
    if rules.stacked_reserve:
        return (cards,)
    if any(len(pile) > 1 for pile in piles):
        piles = tuple((card,) for card in cards)
    return piles + ((),) * (rules.reserve - len(piles))
