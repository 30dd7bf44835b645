"""From the lines of one deal to a position: which line is which pile, and what was left out."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from winnable.core.cards import grids
from winnable.core.cards.shape import (
    BY_PILE,
    DECK,
    FOUNDATIONS,
    HEADER,
    HOLE,
    PASS,
    PILE,
    ROW,
    TABLEAU,
    Line,
    Notes,
    Shape,
)
from winnable.rules.cards import Pile, check_cards
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK

_WRAPPED = 10  # lines of fewer cards than this are a table's rows or piles, not one wrapped list


class Section(NamedTuple):
    """A labelled line, if there is one, and the unlabelled lines beneath it."""

    head: Line | None
    rows: list[Line]


def as_deck(lines: list[Line], shape: Shape[Any], notes: Notes) -> Pile | None:
    """The cards in the order dealt, if these lines are one list of a whole deck."""
    first, *rest = lines
    if any(line.label not in (None, DECK) for line in rest) or any(line.down for line in lines):
        return None
    cards = tuple(card for line in lines for card in line.cards)
    *full, last = [len(line.cards) for line in lines if line.cards] or [0]
    even = not full or (max(full) - min(full) <= max(full) // 4 and last <= max(full) + 2)
    is_list = even and (not full or max(full) >= _WRAPPED or max(full) == 1)
    if shape.bare_ranks or not is_list or len(cards) <= len(shape.heights):
        return None
    if first.label is None and tuple(map(len, (line.cards for line in lines))) in (
        shape.heights,
        shape.row_lengths,
    ):
        return None
    if first.label not in (None, DECK):
        return None
    if first.label is None and not first.body.strip()[:30].replace(" ", "").isdecimal():
        stock = ", then the stock" * (STOCK in shape.parts)
        notes.append(
            f"the {len(cards)} cards were dealt in rows{stock}; start the list with `deck:` to "
            "confirm that, or with `piles:` if it goes pile by pile, as MinimalKlondike's does"
        )
    if sorted(cards) != sorted(shape.deck) and len(set(shape.deck)) == len(shape.deck):
        check_cards(cards, shape.deck)
    if len(cards) != len(shape.deck):
        raise InputError(f"there are {len(cards)} cards instead of {len(shape.deck)}")
    return cards[::-1] if first.top_first is False else cards


def labelled(lines: list[Line], shape: Shape[Any], notes: Notes) -> list[Line]:
    """The same cards, with one labelled line for each pile."""
    sections = list(_sections(lines, shape, notes))
    labels = [section.head.label if section.head else TABLEAU for section in sections]
    wants_stock = STOCK in shape.parts and STOCK not in labels
    host = None if PILE in labels else _host(sections, shape)
    done: list[Line] = []
    for number, (head, rows) in enumerate(sections):
        order = None
        if head and head.label not in (TABLEAU, BY_PILE):
            before_stock = wants_stock and PILE not in labels[number + 1 :]
            count = _own_rows(head, rows, shape, number == host, before_stock)
            done.append(_continued(head, rows[:count], shape, notes))
            rows = rows[count:]
        elif head:
            rows, order = [head._replace(label=None)] * bool(head.cards) + rows, head.top_first
            if not any(shape.heights):  # piles that start empty, so that no length tells them
                if len(head.cards) > 1:
                    raise head.fault("part the piles with `;`, or give each its own line")
                done, rows = done + [row._replace(label=PILE, top_first=order) for row in rows], []
            elif rows and (by_pile := _by_pile(rows, head, shape, notes)):
                done, rows = done + by_pile, []
        for line in _unlabelled(rows, shape, notes, wants_stock, PILE in labels) if rows else ():
            wants_stock &= line.label != STOCK
            done.append(line._replace(top_first=order) if line.label == PILE else line)
    return done


def _host(sections: list[Section], shape: Shape[Any]) -> int | None:
    """If unlabelled piles must follow some other part's line, the section that holds them."""
    loose = [s for s in sections if not s.head or s.head.label in (TABLEAU, BY_PILE)]
    lines = [line for head, rows in loose for line in (head, *rows) if line]
    if sum(len(line.cards) for line in lines) >= len(shape.heights) or not any(shape.heights):
        return None
    return max(range(len(sections)), key=lambda number: len(sections[number].rows))


def _sections(lines: list[Line], shape: Shape[Any], notes: Notes) -> Iterator[Section]:
    sections = [Section(None, [])]
    order = None  # of the piles, from a heading above them
    for line in lines:
        if line.label in (None, ROW):
            sections[-1].rows.append(line)
            continue
        if line.label == DECK and not line.body and _is_title(line, lines):
            continue
        if line.label == DECK:
            line = line._replace(label=STOCK)
        elif line.label == FOUNDATIONS and HOLE in shape.parts:
            line = line._replace(label=HOLE)
        elif line.label in (TABLEAU, BY_PILE):
            order = line.top_first
        elif line.label == PILE and line.top_first is None:
            line = line._replace(top_first=order)
        sections.append(Section(line, []))
    for head, rows in sections:
        if head and head.label == HEADER:
            made = grids.under_header(head, rows, shape, notes)
            for line in made[: len(head.columns)]:
                yield Section(line._replace(label=STOCK) if line.label == DECK else line, [])
            yield Section(None, made[len(head.columns) :])
        else:
            yield Section(head, rows)


def with_plain_grids(lines: list[Line]) -> list[Line]:
    """Lines whose meaning depends on the line above them.

    A spreadsheet may number its rows. In Solvitaire's dump, tabs part the stock from the waste, and
    the top card of each is the lowest.
    """
    read, under_header = list[Line](), False
    for line in lines:
        if under_header and line.label == PILE and re.match(r"[\s|\"]*\d+[^:]*$", line.text):
            line = line._replace(label=None, body=line.text.replace('"', ""))
        elif read and [old.text.upper()[:2] for old in (read[-1], line)] == ["E:", "F:"]:
            line = line._replace(label=PILE)  # and not the foundations
        elif line.text.startswith("--- Stock"):
            columns = tuple(column._replace(top_first=False) for column in line.columns)
            line = line._replace(columns=columns, top_first=False, body="\t" * bool(columns))
        under_header = line.label == HEADER or (under_header and line.label is None)
        read.append(line)
    return read


def _is_title(heading: Line, lines: list[Line]) -> bool:
    """Whether `Deal:` or `Deck` alone on a line heads the whole table, rather than the stock."""
    stocked = any(line.label == STOCK for line in lines)
    return stocked or not any(word in heading.text.lower() for word in ("deck", "pack"))


def _own_rows(head: Line, rows: list[Line], shape: Shape[Any], host: bool, last: bool) -> int:
    """How many of the lines beneath a label go on with its pile."""
    totals = list(accumulate((len(row.cards) for row in rows), initial=len(head.cards)))
    if head.label == PASS:
        return 0
    if host:
        dealt = shape.parts.get(head.label or "", 0)
        if dealt in totals and totals[-1] - dealt == sum(shape.heights):
            return (
                totals.index(dealt)
                if dealt or head.body
                else max(0, len(rows) - len(shape.heights))
            )
        return max(0, len(rows) - len(shape.heights)) if head.label == STOCK or not head.body else 0
    if head.label == PILE and last and any(shape.heights):  # the stock may follow, unlabelled
        dealt = shape.heights[-1]
        return totals.index(dealt) if dealt in totals else int(not head.body)
    return len(rows)


def _continued(head: Line, rows: list[Line], shape: Shape[Any], notes: Notes) -> Line:
    if not rows:
        return head
    lines = [head, *rows]
    cards = tuple(card for line in lines for card in line.cards)
    down = tuple(d for line in lines for d in line.down or (False,) * len(line.cards))
    plain = not head.body or all(row.text[:1].isspace() for row in rows)
    if not plain and len(cards) != shape.parts.get(head.label or ""):
        notes.append(
            f"line {rows[0].number} has no label, and was read as more of line {head.number}"
        )
    return head._replace(cards=cards, down=down if any(line.down for line in lines) else None)


def _by_pile(rows: list[Line], head: Line, shape: Shape[Any], notes: Notes) -> list[Line]:
    """The piles of one list that goes pile by pile. A stock that follows has its top card last."""
    cards = tuple(card for row in rows for card in row.cards)
    if len(cards) not in (sum(shape.heights), len(shape.deck)) or any(row.down for row in rows):
        return []
    if len(rows[0].cards) <= max(len(shape.heights), shape.heights[0]):
        return []
    if head.label != BY_PILE:
        notes.append(f"the cards of line {head.number} were read pile by pile, from the left")
    ends = pairwise(accumulate(shape.heights, initial=0))
    lines = [rows[0]._replace(label=PILE, cards=cards[start:end]) for start, end in ends]
    if rest := cards[sum(shape.heights) :]:
        lines.append(rows[0]._replace(label=STOCK, cards=rest, top_first=False))
    return lines


def _unlabelled(
    rows: list[Line], shape: Shape[Any], notes: Notes, wants_stock: bool, has_piles: bool
) -> list[Line]:
    """The tableau, the stock, or both."""
    if has_piles or not any(shape.heights):
        if not wants_stock:
            raise rows[0].fault(f"these cards belong to no pile ({shape.example()})")
        piles, stock = list[Line](), rows
    else:
        piles, stock = _stock_apart(rows, shape) if wants_stock else (rows, [])
    lines = grids.as_piles(piles, shape, notes) if piles else []
    if stock:
        cards = tuple(card for row in stock for card in row.cards)
        lines.append(stock[0]._replace(label=STOCK, cards=cards, down=None))
        if any(shape.heights) and len(set(cards)) > 1:
            notes.append(
                f"the cards from line {stock[0].number} were read as the stock, with {cards[0]} "
                "drawn first; if it is drawn from the other end, begin them with "
                "`stock, last drawn first:`"
            )
    return lines


def _stock_apart(rows: list[Line], shape: Shape[Any]) -> tuple[list[Line], list[Line]]:
    """The tableau's lines, and those before or after them that are the stock."""
    lengths = tuple(len(row.cards) for row in rows)
    for dealt in (shape.heights, shape.row_lengths):
        if lengths[: len(dealt)] == dealt and len(dealt) > 1:
            return rows[: len(dealt)], rows[len(dealt) :]
        if lengths[-len(dealt) :] == dealt and len(dealt) > 1:
            return rows[-len(dealt) :], rows[: -len(dealt)]
    if len(rows) > 1 and lengths[0] == len(shape.heights) < lengths[1]:  # the face-up cards alone
        whole = sum(lengths[1:]) == shape.parts[STOCK]
        return (rows[:1], rows[1:]) if whole else (rows, [])
    long = max(len(shape.heights), shape.parts[STOCK] * 3 // 4)
    if lengths[0] > long and not rows[0].down:
        return rows[1:], rows[:1]
    if lengths[-1] > long and not rows[-1].down:
        return rows[:-1], rows[-1:]
    return rows, []
