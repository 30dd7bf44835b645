"""A file as its deals, each not yet fitted to a game: JSON or text, one deal or very many."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from winnable.core.cards.lines import read_lines
from winnable.core.cards.shape import (
    BASE,
    DECK,
    FOUNDATIONS,
    HEADER,
    NUMBER,
    PASS,
    PILE,
    ROW,
    SEEN,
    TABLEAU,
    TEXT,
    Line,
    Shape,
)
from winnable.core.files import TextFile
from winnable.core.options import Option
from winnable.core.text import (
    CHUNK,
    MAX_BYTES,
    is_json,
    json_stream,
    json_values,
    lines_of,
    quoted,
    tidy,
)
from winnable.rules.cards import RANKS
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK

# One deal: its lines, a JSON object, or a JSON list (as a tuple) of its cards or its piles.
Record: TypeAlias = list[Line] | Mapping[str, Any] | tuple[Any, ...]

MAX_LINES = 2000  # of one deal, with whatever was printed beneath it
_LONGEST_PILE = 20  # a longer list among lists is a whole deck, or a stock


def records_of(source: Any, shape: Shape[Any], rules: tuple[Option, ...]) -> Iterator[Record]:
    """The deals of a TextFile, a text, a JSON object or a list. A large file is streamed."""
    if isinstance(source, TextFile) and source.size <= MAX_BYTES:
        source = source.text()
    values: Iterable[Any]
    if isinstance(source, TextFile) or (isinstance(source, str) and len(source) > MAX_BYTES):
        chunks = source.chunks() if isinstance(source, TextFile) else _pieces(source)
        first = next(chunks)
        chunks = itertools.chain([first], chunks)
        if not is_json(first):
            yield from _split(read_lines(lines_of(chunks), shape, rules), shape)
            return
        values = json_stream(chunks)
    elif isinstance(source, str):
        text = tidy(source)
        # Python prints its lists and dictionaries with single quotes.
        if (found := json_values(text if '"' in text else text.replace("'", '"'))) is None:
            yield from _split(read_lines(text.split("\n"), shape, rules), shape)
            return
        values = _unlisted(found[0]) if len(found) == 1 else found
    else:
        values = _unlisted(source)
    for value in values:
        if isinstance(value, str) and len(value) > _LONGEST_PILE:
            yield from _split(read_lines(tidy(value).split("\n"), shape, rules), shape)
        elif isinstance(value, Mapping) or hasattr(value, "to_json"):
            yield value if isinstance(value, Mapping) else value.to_json()
        elif isinstance(value, list | tuple):
            yield tuple(value)
        else:
            raise InputError(f"a deal is text, an object or a list of cards, not {quoted(value)}")


def _pieces(text: str) -> Iterator[str]:
    return (text[start : start + CHUNK] for start in range(0, len(text), CHUNK))


def _unlisted(value: Any) -> Iterable[Any]:
    """The deals that one JSON value holds."""
    if isinstance(value, Mapping) and isinstance(value.get("deals"), list) and len(value) < 9:
        shared = {key: item for key, item in value.items() if key in ("game", "rules")}
        if not value.keys() - {"deals", "name", "title", "version", "count", *shared}:
            return [shared | deal if isinstance(deal, dict) else deal for deal in value["deals"]]
    if not isinstance(value, list | tuple):
        many = isinstance(value, Iterable) and not isinstance(value, Mapping | str | bytes)
        return value if many else [value]
    parts = (
        isinstance(i, int | str | list | tuple) and len(_sized(i)) < _LONGEST_PILE
        for i in value[:2]
    )
    return [value] if any(parts) else value


def _sized(item: Any) -> Any:
    return (
        str(item)[:9]
        if isinstance(item, int) and abs(item) < 100
        else ()
        if isinstance(item, int)
        else item
    )


def _split(lines: Iterable[Line], shape: Shape[Any]) -> Iterator[list[Line]]:
    """The lines of each deal. Words between two deals go with the first."""
    deal: list[Line] = []
    names: set[tuple[str | None, int | None]] = set()
    count, size = 0, shape.parts[STOCK] if shape.bare_ranks else len(shape.deck)
    for line in lines:
        if line.label in (TEXT, SEEN):
            deal.append(line)
        else:
            first = line.columns[0] if line.columns else line
            name = (first.label, None if line.label in (PASS, BASE) else first.place)
            if _begins(line, name in names, names, count, size, shape):
                heading = deal[-1].label in (STOCK, TABLEAU, DECK) and not deal[-1].body
                carried = [deal.pop()] if heading and not deal[-1].cards else []
                yield deal
                deal, names, count = carried, {(old.label, None) for old in carried}, 0
            deal.append(line)
            if name not in ((None, None), (PILE, None)):
                names.add(name)
            count += size if line.label == NUMBER else len(line.cards)
            if line.label == FOUNDATIONS and not shape.bare_ranks:
                count += sum(max(0, RANKS.find(card[0])) for card in line.cards)
        if len(deal) > MAX_LINES:
            raise deal[0].fault(f"no deal ends within {MAX_LINES:,} lines of this one")
    if deal:
        yield deal


def _begins(
    line: Line, repeated: bool, names: set[Any], count: int, size: int, shape: Shape[Any]
) -> bool:
    """Whether a line starts another deal, when the one in hand has `count` cards of `size`."""
    whole = line.label == NUMBER or len(line.cards) >= size - 4
    if repeated or (whole and (line.label != STOCK or not shape.bare_ranks)):
        return count > size // 2 or (
            (PILE, len(shape.heights)) in names and (repeated or (STOCK, None) in names)
        )
    if count < size:
        return False
    if shape.bare_ranks:  # the stock may be complete before the other piles are given
        return line.label is None or (line.label in (DECK, STOCK) and not names)
    if line.label == HEADER:
        return line.columns[0].label == PILE
    return bool(line.cards) or (line.label, line.place) in ((PILE, 1), (ROW, 1))
