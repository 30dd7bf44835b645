"""A patience table, for a page and as text, where face-down cards are shown in brackets."""

import functools
import math
from collections.abc import Iterator
from itertools import accumulate

from winnable.core.cards.scene import BELOW, TOP, Layout, Spot, stock_spot
from winnable.core.terminal import card_text, faint
from winnable.games.patience.seen import is_face_down
from winnable.rules.cards import ACE, RANKS, SUITS, Pile
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import (
    CELL,
    FOUNDATION,
    GAP,
    HOLE,
    PILES,
    RESERVE,
    STEP,
    TABLEAU,
    covering,
    stepped,
)
from winnable.rules.patience.rules import SUITS_IN_PLAY
from winnable.rules.solitaire import WASTE

MOST_COLUMNS = 13  # more piles than this are drawn in two rows
ROW = BELOW - TOP  # between rows of single cards
OVERLAP = 66  # between overlapping rows
SECOND_ROW = 290  # below the first, where the piles take two
CARDS_A_LINE = 16
_SYMBOLS = dict(zip(SUITS, "♣♦♥♠", strict=True))


def lay_out(position: Position, rules: Rules) -> Layout:
    columns = rules.sizes[-1] if rules.overlaps else _columns(rules)
    left, right = list(_stock_and_cells(position, rules)), list(_homes(position, rules))
    *starts, used = accumulate((1 + (spot.fanned > 1) for spot in left), initial=0)
    width = max(columns, used + len(right))
    spots = [spot._replace(column=n) for n, spot in zip(starts, left, strict=True)]
    spots += [spot._replace(column=n) for n, spot in enumerate(right, width - len(right))]
    y = BELOW
    if rules.reserve and not rules.stacked_reserve:
        piles = position.reserve + ((),) * (rules.reserve - len(position.reserve))
        width = max(width, min(len(piles), MOST_COLUMNS - 5))
        for n, pile in enumerate(piles):
            spots.append(Spot(RESERVE, n % width, y + n // width * ROW, "Reserve" * (n == 0), pile))
        y += math.ceil(len(piles) / width) * ROW
    indent = (width - columns) / 2
    spots += (_rows if rules.overlaps else _piles)(position, rules, indent, y)
    status = f"{position.score} of {rules.full_score} cards {'home' if rules.builds else 'cleared'}"
    if rules.stock == WASTE and rules.passes:
        status += f" · pass {position.pass_number} of {rules.passes}"
    return Layout(spots, status)


def _columns(rules: Rules) -> int:
    return rules.piles if rules.piles <= MOST_COLUMNS else math.ceil(rules.piles / 2)


def _stock_and_cells(position: Position, rules: Rules) -> Iterator[Spot]:
    if rules.stock != "none":
        stock = stock_spot(position.stock)
        yield stock._replace(hidden=max(0, stock.hidden - (rules.goal == "pairs")))
    if rules.stock == WASTE:
        yield Spot(WASTE, 0, TOP, "Waste", position.waste, 0, "fanned", min(3, rules.draw))
    for n in range(rules.cells):
        yield Spot(CELL, 0, TOP, "Cell", position.cells[n : n + 1])
    if rules.stacked_reserve:
        pile = position.reserve[0] if position.reserve else ()
        yield Spot(RESERVE, 0, TOP, "Reserve", pile, max(0, len(pile) - 1))


def _homes(position: Position, rules: Rules) -> Iterator[Spot]:
    if position.hole is not None:
        yield Spot(HOLE, 0, TOP, "Hole", (position.hole,))
    elif rules.goal == "pairs":
        yield Spot(FOUNDATION, 0, TOP, "Discard", ())
    elif rules.goal != "piles":
        step = STEP[position.base]
        for suit in SUITS_IN_PLAY[rules.suits]:
            tops = sorted((c for c in position.foundations if c[1] == suit), key=step.__getitem__)
            for _ in range(rules.copies):
                top = tops.pop() if tops else None
                cards = tuple(stepped(top, -n) for n in range(step[top], -1, -1)) if top else ()
                yield Spot(FOUNDATION, 0, TOP, _SYMBOLS[suit], cards)


def _piles(position: Position, rules: Rules, indent: float, y: int) -> Iterator[Spot]:
    for n, (pile, hidden) in enumerate(zip(position.tableau, position.face_down, strict=True)):
        row, column = divmod(n, _columns(rules))
        yield Spot(
            PILES[n], indent + column, y + row * SECOND_ROW, str(n + 1), pile, hidden, "spread"
        )


def _rows(position: Position, rules: Rules, indent: float, y: int) -> Iterator[Spot]:
    for row, cards in enumerate(position.tableau):
        for place, card in enumerate(cards):
            column, down = (
                indent + _column(rules, row, place),
                is_face_down(position, rules, row, place),
            )
            yield Spot(TABLEAU, column, y + row * OVERLAP, "", (card,) * (card != GAP), int(down))


@functools.cache
def _column(rules: Rules, row: int, place: int) -> float:
    """A card lies midway between the two that rest on it."""
    below = [_column(rules, row + 1, other) for other in covering(rules, row, place)]
    return sum(below) / len(below) if below else place


def draw_table(position: Position, rules: Rules, fancy: bool) -> str:
    lines = list((_row_lines if rules.overlaps else _pile_lines)(position, rules, fancy))
    reserve = tuple(card for pile in position.reserve for card in pile)
    labelled = [
        ("Cells", position.cells, rules.cells),
        ("Reserve, top card last" if rules.stacked_reserve else "Reserve", reserve, rules.reserve),
        ("Hole", (position.hole or "",), position.hole),
        ("Stock, first drawn first", position.stock, rules.stock != "none"),
        ("Waste, top card last", position.waste, position.waste),
        ("Foundations", position.foundations, position.foundations),
    ]
    rest = [line for label, cards, due in labelled if due for line in _listed(label, cards, fancy)]
    if position.base != ACE:
        rest.append(f"Base: {RANKS[position.base - 1]}")
    if position.pass_number > 1:
        rest.append(f"Pass {position.pass_number}" + f" of {rules.passes}" * bool(rules.passes))
    return "\n".join(lines + [""] * bool(rest) + rest)


def _cell(card: str, down: bool, fancy: bool) -> str:
    left, right = (faint(mark, fancy) for mark in "[]") if down else "  "
    return f"{left}{card_text(card, fancy)}{right}"


def _pile_lines(position: Position, rules: Rules, fancy: bool) -> Iterator[str]:
    yield faint("".join(f"{number:3} " for number in range(1, rules.piles + 1)).rstrip(), fancy)
    piles = list(zip(position.tableau, position.face_down, strict=True))
    for row in range(max(map(len, position.tableau))):
        cells = (_cell(pile[row], row < n, fancy) if pile[row:] else "    " for pile, n in piles)
        yield "".join(cells).rstrip()


def _row_lines(position: Position, rules: Rules, fancy: bool) -> Iterator[str]:
    for row, cards in enumerate(position.tableau):
        line, reached = "", 0
        for place, card in enumerate(cards):
            start = round(4 * _column(rules, row, place))
            line += " " * (start - reached) + _cell(
                card, is_face_down(position, rules, row, place), fancy
            )
            reached = start + 4
        yield line.rstrip()


def _listed(label: str, cards: Pile, fancy: bool) -> list[str]:
    names = [card_text(card, fancy) for card in cards] or ["empty"]
    rows = [" ".join(names[n : n + CARDS_A_LINE]) for n in range(0, len(names), CARDS_A_LINE)]
    return (
        [f"{label}: {rows[0]}"] if len(rows) == 1 else [f"{label}:", *(f" {row}" for row in rows)]
    )
