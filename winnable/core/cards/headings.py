"""Where labels stand: at the start of a line, or in a row above columns."""

import re
import string
from typing import Any

from winnable.core.cards.labels import Label, read_label
from winnable.core.cards.names import CARD
from winnable.core.cards.shape import BASE, PASS, PILE, Column, Shape
from winnable.core.patterns import regex
from winnable.rules.solitaire import STOCK, WASTE

DELIMITERS = "\t;,|"

_LONGEST = 400  # characters of a row of headings
_ROW_NUMBERS = ("row", "#", "index", "depth")  # headings of a column that holds no cards
_HEAD = regex(r"([^:=]{0,80}?)\s*(?::|=(?!=)|->)")
_WORD = regex(r"[\s|]*([a-z]+)(?:([ _]?#?)(\d\d?)(?![\w♣♦♥♠?]))?\b", re.I)
_NUMBER = regex(r"[\s|]*#?(\d{1,9})([.)]|(?=[\s,;|]|$))")
# After a number, these make it a count or part of a card: `3 hidden`, `7 of clubs`, `013 022`.
_GOES_ON = regex(r" *(?:x\W|of |[♣♦♥♠](?!\w)|\d{3}\b|cards?\b|[a-z]{4,}\b(?! of))", re.I)
_AFTER_LABEL = regex(r"^\s*(?:[.)|,;]|-(?= +\S))")


def delimiter_of(text: str) -> str | None:
    """What parts a spreadsheet's cells in this line, if anything does."""
    return next((mark for mark in DELIMITERS if mark in text), None)


def split_label(text: str, shape: Shape[Any]) -> tuple[Label | None, str]:
    """The label that a line begins with, and the rest."""
    if head := _HEAD.match(text):
        plain = re.fullmatch(r"\s*(?:[a-eg-l]\s*)?", head[1], re.I)  # no label, or a pile's letter
        label = Label(PILE) if plain else read_label(head[1], shape)
        if label:
            return label, text[head.end() :]
    if len(text) < 50 and re.search("[a-z]{3}", text, re.I) and not re.search(CARD, text):
        label = read_label(text, shape)
        if label and (label.place is None or label.name in (PILE, PASS)):
            return label, ""
    label, end = _word_label(text, shape)
    if label is None and (number := _NUMBER.match(text)):
        doubtful = shape.bare_ranks or _GOES_ON.match(text, number.end())
        if number[2] or not doubtful:
            label, end = Label(PILE, int(number[1])), number.end()
    return label, _AFTER_LABEL.sub("", text[end:]) if label else text


def _word_label(text: str, shape: Shape[Any]) -> tuple[Label | None, int]:
    """A label with no colon, such as `stock` or `t3`, and where it ends."""
    if not (found := _WORD.match(text)):
        return None, 0
    word, space, digits = found.groups()
    is_card = word.lower() == "c"  # `c2` is the two of clubs
    if is_card or not (len(word) > 2 or digits) or not (label := read_label(found[0], shape)):
        return None, 0
    # In `stock 24 cards` the number is no pile's, and where suits are left out it is a card.
    if space and (label.name in (STOCK, WASTE, BASE) or (shape.bare_ranks and label.name != PILE)):
        return label._replace(place=None), found.end(1)
    return label, found.end()


def columns_of(text: str, shape: Shape[Any]) -> tuple[Column, ...]:
    """The headings of a line that stands over columns: `1 2 3 ...`, or `Pile 1,Pile 2,Stock`."""
    if len(text) > _LONGEST or re.search(r"\b(?:10|[2-9ATJQK])[CDHS]\b", text):
        return ()
    cells, count = _cells(text), len(shape.heights)
    if [cell.lower() for cell, _ in cells] in _lettered(count):
        return tuple(Column(PILE, place, at) for place, (_, at) in enumerate(cells, 1))
    columns = []
    for cell, at in cells[bool(cells) and cells[0][0].lower() in _ROW_NUMBERS :]:
        if (label := read_label(cell, shape)) is None or label.name in (PASS, BASE):
            return ()
        columns.append(Column(label.name, label.place, at, label.top_first))
    if not (places := [column.place for column in columns if column.label == PILE]):
        return tuple(columns) if len(columns) > 1 and delimiter_of(text) else ()
    in_order = places in (list(range(len(places))), list(range(1, len(places) + 1)))
    in_order |= None not in places and bool(re.search("[a-z]{3} ?#?\\d", text, re.I))  # in words
    are_cards = shape.bare_ranks and len(places) > count
    return tuple(columns) if in_order and len(places) >= min(count, 3) and not are_cards else ()


def _cells(text: str) -> list[tuple[str, float]]:
    """Each cell that is not blank, with its index; or with blanks between, where it is centred."""
    if mark := delimiter_of(text):
        return [(cell.strip(), at) for at, cell in enumerate(text.split(mark)) if cell.strip()]
    cells = re.finditer(r"(?:[a-z]{3,} ?#?)?\d+:?(?!\S)|\S+", text, re.I)
    return [(cell[0], (cell.start() + cell.end()) / 2) for cell in cells]


def _lettered(count: int) -> list[list[str]]:
    """Piles under letters: from A, or from F as MinimalKlondike has them."""
    return [list(string.ascii_lowercase[first : first + count]) for first in (0, 5)]
