"""Piles that are written downwards, as on the table: in a spreadsheet, or lined up with blanks."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from winnable.core.cards.headings import delimiter_of
from winnable.core.cards.names import Token, tokens
from winnable.core.cards.shape import PILE, ROW, Column, Line, Notes, Shape
from winnable.rules.errors import InputError

Row = dict[int, list[Token]]  # the cards under each column


def under_header(header: Line, rows: list[Line], shape: Shape[Any], notes: Notes) -> list[Line]:
    """A labelled line for each column, followed by the rows that are no part of the grid."""
    placed = _placed(rows, header.columns, delimiter_of(header.body), shape)
    dealt = rows[: len(shape.row_lengths)]
    only_piles = [column.label for column in header.columns] == [PILE] * len(shape.heights)
    unspaced = len(placed) <= len(dealt) and not _has_gaps(placed)
    if only_piles and unspaced and _lengths(dealt) == shape.row_lengths:
        return as_dealt(dealt, shape, notes) + rows[len(dealt) :]
    if rows and not placed:
        raise rows[0].fault("its cards do not line up under the headings above it")
    return _piles(header, header.columns, placed) + rows[len(placed) :]


def as_piles(rows: list[Line], shape: Shape[Any], notes: Notes) -> list[Line]:
    """A line for each pile, from unlabelled lines that are either the piles or rows across them."""
    count, lengths = len(shape.heights), _lengths(rows)
    listed = [row._replace(label=PILE, place=None) for row in rows]
    if shape.in_rows:
        return listed
    across = rows[0].label == ROW
    dealt_piles = lengths == shape.heights and not across
    placed = [] if dealt_piles else _without_header(rows, shape)
    spaced = _has_gaps(placed)
    if lengths == shape.row_lengths and not dealt_piles and not spaced:
        return as_dealt(rows, shape, notes)
    if placed and (across or spaced or len(rows) != count):
        doubtful = len(rows) == count or (len(rows) > 1 and not spaced)
        if doubtful and not _is_dealt(placed, shape):
            notes.append(f"the lines were read as rows across the piles; if not, {shape.example()}")
        return _piles(rows[0], _numbered(count), placed)
    if len(rows) == count == lengths[0] and list(lengths) == sorted(lengths, reverse=True):
        notes.append(
            "each line was read as a pile; if they are rows across the piles, "
            f"put `{' '.join(map(str, range(1, count + 1)))}` above them"
        )
    return listed


def as_dealt(rows: Sequence[Line], shape: Shape[Any], notes: Notes) -> list[Line]:
    """The rows of a fresh deal, whatever their spacing. Each skips the piles that are full."""
    if shape.heights != tuple(sorted(shape.heights, reverse=True)):
        notes.append(
            f"lines of {len(rows[0].cards)} down to {len(rows[-1].cards)} cards were read as the "
            "rows dealt; number them if they are piles"
        )
    placed: list[Row] = []
    for depth, row in enumerate(rows):
        piles = [pile for pile, height in enumerate(shape.heights) if height > depth]
        marks = row.down or (False,) * len(row.cards)
        cells = [
            Token(card, down or None, 0, 0) for card, down in zip(row.cards, marks, strict=True)
        ]
        placed.append({pile: [cell] for pile, cell in zip(piles, cells, strict=True)})
    return _piles(rows[0], _numbered(len(shape.heights)), placed)


def _numbered(count: int) -> list[Column]:
    return [Column(PILE, place, 0) for place in range(1, count + 1)]


def _lengths(rows: Sequence[Line]) -> tuple[int, ...]:
    return tuple(len(row.cards) for row in rows)


def _has_gaps(placed: Sequence[Row]) -> bool:
    return any(row and max(row) >= len(row) for row in placed)


def _is_dealt(placed: Sequence[Row], shape: Shape[Any]) -> bool:
    return all(sum(pile in row for row in placed) == h for pile, h in enumerate(shape.heights))


def _without_header(rows: list[Line], shape: Shape[Any]) -> list[Row]:
    """The grid of these rows, if the first has a place for each pile and all the rest fit."""
    first, count = rows[0].body, len(shape.heights)
    mark = delimiter_of(first)
    try:
        cells = tokens(first.expandtabs(), shape.bare_ranks)
    except InputError:
        return []
    if mark and len(first.split(mark)) >= count >= len(cells):
        start = int(mark == "|" and first.lstrip().startswith(mark))
        places = [float(start + n) for n in range(count)]
    elif len(cells) == count:
        places, mark = [(cell.start + cell.end) / 2 for cell in cells], None
    else:
        return []
    placed = _placed(rows, [Column(PILE, None, at) for at in places], mark, shape)
    return placed if len(placed) == len(rows) else []


def _placed(
    rows: Sequence[Line], columns: Sequence[Column], mark: str | None, shape: Shape[Any]
) -> list[Row]:
    """The leading rows that fit: each card lies under a heading, and none under a gap."""
    placed: list[Row] = []
    for row in rows:
        try:
            found = _by_mark(row, columns, mark, shape) if mark else _by_eye(row, columns, shape)
        except InputError:
            break
        if found is None or (placed and not found.keys() <= placed[-1].keys()):
            break
        placed.append(found)
    return placed


def _by_mark(row: Line, columns: Sequence[Column], mark: str, shape: Shape[Any]) -> Row | None:
    index = {int(column.at): number for number, column in enumerate(columns)}
    found: Row = {}
    for at, cell in enumerate(row.body.split(mark)):
        if at < columns[0].at and cell.strip().isdecimal():
            continue  # the number of the row
        if cards := [token for token in tokens(cell, shape.bare_ranks) if token.card]:
            if at not in index:
                return None
            found[index[at]] = cards
    return found


def _by_eye(row: Line, columns: Sequence[Column], shape: Shape[Any]) -> Row | None:
    cells = tokens(row.body.expandtabs(), shape.bare_ranks)
    places = list(range(len(cells)))
    if len(cells) != len(columns):
        reach = min((b.at - a.at for a, b in pairwise(columns)), default=0) / 2
        for n, cell in enumerate(cells):
            off, places[n] = min(
                (abs(column.at - (cell.start + cell.end) / 2), k)
                for k, column in enumerate(columns)
            )
            if off >= reach:
                return None
    if len(set(places)) < len(places):
        return None
    return {place: [cell] for place, cell in zip(places, cells, strict=True) if cell.card}


def _piles(source: Line, columns: Sequence[Column], placed: Sequence[Row]) -> list[Line]:
    cells = [[cell for row in placed for cell in row.get(n, ())] for n in range(len(columns))]
    marks = {cell.down for pile in cells for cell in pile}
    lines = []
    for column, pile in zip(columns, cells, strict=True):
        # Where `+` marks the face-up cards, the others are face down.
        down = tuple(cell.down is not False if False in marks else bool(cell.down) for cell in pile)
        cards = tuple(cell.card or "" for cell in pile)
        line = Line(source.number, source.text, column.label, cards, column.place, body="-")
        lines.append(line._replace(down=down if any(down) else None, top_first=column.top_first))
    return lines
