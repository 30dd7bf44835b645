"""Labelled lines as the parts of a table: in order, with what goes without saying filled in."""

from collections.abc import Sequence
from typing import Any

from winnable.core.cards.shape import BASE, FOUNDATIONS, PASS, PILE, Line, Notes, Parts, Shape
from winnable.rules.cards import UNKNOWN, Pile
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK, WASTE

_MOST_PLACES = 20  # of a part that is several piles


def gathered(lines: list[Line], shape: Shape[Any], notes: Notes) -> Parts:
    given: dict[str, dict[int | None, Line]] = {}
    for line in lines:
        label = line.label or PILE
        if label in (PILE, PASS, BASE):
            continue
        if label not in shape.parts:
            if not line.cards:
                continue
            raise line.fault(f"{shape.title} has no {label}")
        place = None if label in (STOCK, WASTE) else line.place
        _add(given.setdefault(label, {}), place, _upright(line), f"`{label}`")
    others = {label: _piles_of(label, places) for label, places in given.items()}
    piles = _in_order([line for line in lines if line.label == PILE], shape, notes)
    parts = Parts(tuple(line.cards for line in piles), (), others)
    parts.numbered = any(given.get(FOUNDATIONS, ()))
    numbers: dict[Any, Line] = {}
    for line in lines:
        if line.label in (PASS, BASE):
            _add(numbers, line.label, line, f"`{line.label}`")
    if BASE in numbers:
        parts.base = numbers[BASE].place or 0
    if PASS in numbers:
        parts.pass_number = numbers[PASS].place or 0
    piles = _with_hidden(piles, parts, shape, notes)
    parts.tableau = tuple(line.cards for line in piles)
    parts.face_down = _face_down(piles, shape, notes)
    if shape.counts_passes and PASS not in numbers and _has_begun(parts, shape):
        notes.append(
            "the game was taken to be in its first pass; if not, add a line such as `pass: 2`"
        )
    return parts


def misdealt(parts: Parts, shape: Shape[Any]) -> list[str]:
    """For what seems meant as a fresh deal, the piles that are short or long."""
    if _has_begun(parts, shape) or not any(shape.heights):
        return []
    sizes = [(f"pile {n + 1}", len(parts.tableau[n]), h) for n, h in enumerate(shape.heights)]
    sizes.append(("the stock", len(parts.cards(STOCK)), shape.parts.get(STOCK, 0)))
    return [
        f"{name} is {'short' if size < dealt else 'long'}, with {size} cards instead of {dealt}"
        for name, size, dealt in sizes
        if size != dealt
    ][:2]


def _has_begun(parts: Parts, shape: Shape[Any]) -> bool:
    more = (
        len(parts.cards(label)) > dealt for label, dealt in shape.parts.items() if label != STOCK
    )
    return parts.pass_number > 1 or any(more)


def _add(places: dict[Any, Line], key: object, line: Line, name: str) -> None:
    if (earlier := places.setdefault(key, line)) is not line:
        where = f", on line {earlier.number}" if earlier.number else ""
        raise line.fault(f"{name} was given already{where}")


def _upright(line: Line) -> Line:
    """A line whose cards run our way: the stock from its top, and any other pile to its top."""
    if line.top_first in (None, line.label == STOCK):
        return line
    return line._replace(cards=line.cards[::-1], down=line.down and line.down[::-1], top_first=None)


def _piles_of(label: str, places: dict[int | None, Line]) -> tuple[Pile, ...]:
    if None in places:
        if len(places) > 1 and places[None].cards:
            raise places[None].fault(f"`{label}` is given both here and pile by pile")
        if len(places) == 1:
            cards = places[None].cards
            return tuple((card,) for card in cards) if label == FOUNDATIONS else (cards,)
    numbered = {place: line for place, line in places.items() if place is not None}
    if max(numbered) > _MOST_PLACES:
        raise numbered[max(numbered)].fault(f"there are not so many {label}")
    span = range(min(*numbered, 1), max(numbered) + 1)
    return tuple(numbered[place].cards if place in numbered else () for place in span)


def _in_order(piles: list[Line], shape: Shape[Any], notes: Notes) -> list[Line]:
    """The tableau's piles, by their numbers if they have them."""
    count, kind = len(shape.heights), "row" if shape.in_rows else "pile"
    from_zero = {line.place for line in piles} == set(range(count))
    places: dict[int, Line] = {}
    for order, line in enumerate(piles, 1):
        number = order if line.place is None else line.place + from_zero
        if not 1 <= number <= count:
            raise line.fault(f"this would be {kind} {number}, but {shape.title} has 1 to {count}")
        _add(places, number, _top_last(line), f"{kind} {number}")
    if (absent := [n for n in range(1, count + 1) if n not in places]) and any(shape.heights):
        which = f": no {kind} {', '.join(map(str, absent))}" * any(line.place for line in piles)
        advice = f"; {shape.example()}, with `-` for an empty {kind}" * all(p.number for p in piles)
        kinds = kind + "s" * (len(piles) != 1)
        raise InputError(f"the tableau has {len(piles)} {kinds} instead of {count}{which}{advice}")
    ordered = [places.get(number, Line(0, "")) for number in range(1, count + 1)]
    if shape.in_rows or not _is_upside_down(ordered):
        return ordered
    notes.append("the face-down cards come last, so each pile was read from its top card down")
    return [_upright(line._replace(top_first=True)) for line in ordered]


def _top_last(line: Line) -> Line:
    if line.top_first and line.down and line.body.count("|") == 1:  # `|` follows the face-up cards
        line = line._replace(down=tuple(not down for down in line.down))
    return _upright(line)


def _hidden(line: Line) -> list[bool]:
    down = line.down or (False,) * len(line.cards)
    return [hidden or card == UNKNOWN for hidden, card in zip(down, line.cards, strict=True)]


def _is_upside_down(piles: Sequence[Line]) -> bool:
    marks = [_hidden(line) for line in piles if any(_hidden(line))]
    return len(marks) > 1 and all(down == sorted(down) and not down[0] for down in marks)


def _with_hidden(piles: list[Line], parts: Parts, shape: Shape[Any], notes: Notes) -> list[Line]:
    """The piles of a deal of which only the face-up cards were written, with the others."""
    showing = [height - down for height, down in zip(shape.heights, shape.face_down, strict=False)]
    if not any(shape.face_down) or [len(line.cards) for line in piles] != showing:
        return piles
    named = sum(map(len, parts.tableau)) + sum(len(parts.cards(label)) for label in parts.others)
    played = any(any(_hidden(line)) for line in piles) or parts.cards(FOUNDATIONS)
    if played or named + sum(shape.face_down) > len(shape.deck):
        return piles
    notes.append("only the face-up cards are given, so the piles were taken to be as dealt")
    return [
        line._replace(cards=(UNKNOWN,) * hidden + line.cards, down=None)
        for line, hidden in zip(piles, shape.face_down, strict=True)
    ]


def _face_down(piles: list[Line], shape: Shape[Any], notes: Notes) -> tuple[int, ...]:
    """As marked. With no marks, as dealt, or in a game in progress only the unknown cards."""
    if shape.in_rows:
        return ()
    if any(line.down is not None for line in piles):
        for line in piles:
            if (down := _hidden(line)) != sorted(down, reverse=True):
                raise line.fault("a face-down card lies on a face-up one; piles run bottom to top")
        return tuple(sum(_hidden(line)) for line in piles)
    if tuple(len(line.cards) for line in piles) == shape.heights or not any(shape.face_down):
        return shape.face_down
    counts = [max((n + 1 for n, down in enumerate(_hidden(p)) if down), default=0) for p in piles]
    if not any(counts) and shape.most_face_up is None:
        notes.append(
            "no card is marked face down, so all were taken as face up; `3H KD | 7C` hides two"
        )
    return tuple(counts)
