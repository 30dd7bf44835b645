"""A deal in JSON, as the labelled lines that it would be in text."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from winnable.core.cards.asides import METADATA, TELLING
from winnable.core.cards.labels import nearest_label, read_label
from winnable.core.cards.names import CARD, bare_rank, numbered_card, read_cards
from winnable.core.cards.shape import (
    BASE,
    BY_PILE,
    DECK,
    GAP,
    PASS,
    PILE,
    TABLEAU,
    TEXT,
    Line,
    Notes,
    Parts,
    Shape,
)
from winnable.core.cards.stated import GAME, RULES, rules_in
from winnable.core.options import Option
from winnable.core.patterns import regex
from winnable.core.text import quoted
from winnable.rules.cards import RANK, RANKS, UNKNOWN, Pile
from winnable.rules.errors import InputError, check_range
from winnable.rules.solitaire import STOCK

MOVES = "moves"

_WRAPPERS = ("deal", "view", "position", "state", "board")  # members that may hold the deal itself
_OWN = (*METADATA, "choices", "estimate_means", "best_score", "payout", "proved", "reason")
_FRESH = {GAME, TABLEAU, STOCK, *METADATA}
_FACE_DOWN = ("face_down", "facedown", "hidden", "down")
_SOLVITAIRE = "tableau_piles"  # its stock has the top card last, and lower case is face down
_WHOLE = regex(r"([0-9]{1,18})(?:\.0+)?")


def key_of(written: object) -> str:
    return re.sub(r"[ -]|(?<=[a-z])(?=[A-Z])", "_", str(written).strip()).lower()


def members_of(record: Mapping[str, Any]) -> dict[str, Any]:
    """An object's members by plain names, with those of a deal inside it brought to the top."""
    members: dict[str, Any] = {}
    wrapped = any(isinstance(record.get(key), Mapping) for key in _WRAPPERS)
    if wrapped and record.keys() & {"choices", "verdict"}:  # an answer, with what it was about
        record = {key: record[key] for key in (GAME, RULES, *_WRAPPERS) if key in record}
    for written, value in record.items():
        key = key_of(written)
        inner = (
            members_of(value) if key in _WRAPPERS and isinstance(value, Mapping) else {key: value}
        )
        for name, item in inner.items():
            if name in members and members[name] != item and name not in METADATA:
                raise InputError(f"the JSON gives {quoted(name)} twice")
            members[name] = item
    return members


def moves_played(record: Mapping[str, Any]) -> Any:
    """The moves of a saved game. Those beside a verdict, or outside the deal, are an answer."""
    keys = {key_of(key): value for key, value in record.items()}
    is_answer = "verdict" in keys or any(isinstance(keys.get(key), Mapping) for key in _WRAPPERS)
    return None if is_answer or not isinstance(keys.get(MOVES), list | str) else keys[MOVES] or None


def stated_in(members: Mapping[str, Any], options: tuple[Option, ...]) -> dict[str, Line]:
    """For each member that states the game or rules, a line that holds what it says."""
    lines = {}
    for key, value in members.items():
        line, stated = Line(0, quoted(key), TEXT), {}
        try:
            if key == GAME and isinstance(value, str):
                stated = {GAME: value}
            elif key == RULES and isinstance(value, Mapping):
                stated = {key_of(name): item for name, item in value.items()}
            elif key not in METADATA and (value is None or isinstance(value, str | int | float)):
                word = "null" if value is None else re.sub(r"\.0$", "", str(value)[:200])
                stated, rest = rules_in(f"{key}: {word}", options)
                stated = {} if rest or (value is None and key != "passes") else stated
        except InputError as error:
            raise line.fault(str(error)) from None
        if stated or key == RULES:
            lines[key] = line._replace(stated=tuple(stated.items()))
    return lines


def as_dealt(record: Mapping[str, Any], shape: Shape[Any]) -> Parts | None:
    """The parts of a fresh deal in just our own fields, as most of a large file's are."""
    if not record.keys() <= _FRESH or type(record.get(GAME, "")) is not str:
        return None
    try:
        tableau, stock = tuple(map(tuple, record[TABLEAU])), tuple(record[STOCK])
        named = all(RANK.keys() >= set(pile) for pile in (*tableau, stock))
    except (KeyError, TypeError):
        return None
    if not (named and tuple(map(len, tableau)) == shape.heights and STOCK in shape.parts):
        return None
    whole = sum(shape.heights) + len(stock) == len(shape.deck)
    return Parts(tableau, shape.face_down, {STOCK: (stock,)}) if whole else None


def json_lines(
    record: Mapping[str, Any], shape: Shape[Any], options: tuple[Option, ...], notes: Notes
) -> list[Line]:
    members = members_of(record)
    stated = stated_in(members, options)
    lines, counts = list(stated.values()), None
    for key, value in members.items():
        if key in stated or value is None or key in (*_OWN, MOVES, GAME):
            continue
        if key in _FACE_DOWN:
            counts = [
                count(item, "a face-down count", 0, len(shape.deck)) for item in as_list(value, key)
            ]
        else:
            lines += _member(key, value, shape, notes, _SOLVITAIRE in members)
    piles = [line for line in lines if line.label == PILE]
    rest = [line for line in lines if line.label != PILE]
    if counts is None and isinstance(members.get(_SOLVITAIRE), list) and not shape.in_rows:
        piles, counts = _solvitaire(piles, members[_SOLVITAIRE], shape, notes)
    if counts:
        if len(counts) != len(piles):
            raise InputError(f"face_down has {len(counts)} counts, for {len(piles)} piles")
        piles = list(map(_hiding, piles, counts))
    return piles + rest


def _hiding(line: Line, hidden: int) -> Line:
    if hidden > len(line.cards):
        raise InputError(f"{line.text} is short: {len(line.cards)} cards, with {hidden} face down")
    if UNKNOWN in line.cards[hidden:]:
        raise InputError(f"{line.text} has an unknown card face up")
    return line._replace(down=tuple(n < hidden for n in range(len(line.cards))))


def _member(key: str, value: Any, shape: Shape[Any], notes: Notes, theirs: bool) -> Iterator[Line]:
    if (label := read_label(key, shape)) is None:
        _unknown(key, value, shape, notes)
        return
    line = Line(0, f"the {key.replace('_', ' ')}", label.name, place=label.place, body="-")
    line = line._replace(top_first=False if theirs and label.name == STOCK else label.top_first)
    if label.name == PASS:
        yield line._replace(place=count(value, "the pass", 1, 10**9))
    elif label.name == BASE:
        if not (rank := bare_rank(value)):
            raise InputError(f"the base is a rank, such as 5 or J, not {quoted(value)}")
        yield line._replace(place=RANKS.index(rank) + 1)
    elif label.name == DECK and isinstance(value, int):
        return  # the deal's number
    elif label.name == STOCK and type(value) is int:
        yield line._replace(cards=(UNKNOWN,) * count(value, "the stock", 0, len(shape.deck)))
    elif label.name in (TABLEAU, BY_PILE) or _is_nested(value):
        name = PILE if label.name in (TABLEAU, BY_PILE) else label.name
        piles = list(value.values()) if isinstance(value, Mapping) else as_list(value, line.text)
        for place, pile in enumerate(piles, 1):
            text = f"{'pile' if name == PILE else name} {place}"
            yield _with_cards(line._replace(text=text, label=name, place=place), pile, shape)
    else:
        yield _with_cards(line, value, shape)


def _is_nested(value: object) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(v, list | tuple) for v in value)


def _unknown(key: str, value: object, shape: Shape[Any], notes: Notes) -> None:
    if meant := nearest_label(key, shape):
        raise InputError(f"a deal has no field {quoted(key)}; is it {meant!r}?")
    shown = repr(value)[:2000]
    if TELLING.search(f"{key} {shown}") or re.search(rf"'{CARD}\b|\?\?|\[\d+(?:, \d+){{3}}", shown):
        raise InputError(
            f"a deal has no field {quoted(key)}, which may describe the position or the rules; "
            f"its fields are tableau, face_down, {', '.join(shape.parts)}, pass and rules"
        )
    notes.append(f"the field {quoted(key)} was passed over")


def _with_cards(line: Line, value: Any, shape: Shape[Any]) -> Line:
    """The cards of a list or of one string. Blank entries stand for empty places."""
    if type(value) is list and all(type(item) is str and item in RANK for item in value):
        return line._replace(cards=tuple(value))
    items = value if isinstance(value, list | tuple) else [value]
    gap = GAP if shape.in_rows and line.label == PILE else ""
    try:
        text = " ".join(gap if item in ("", None) else _card_text(item) for item in items)
        cards, down = read_cards(text, shape.bare_ranks, bool(gap))
    except InputError as error:
        raise line.fault(str(error)) from None
    if any(isinstance(item, Mapping) for item in items) and len(items) == len(cards):
        ups = [
            members_of(item).get("face_up") if isinstance(item, Mapping) else None for item in items
        ]
        down = tuple(up is False for up in ups) if set(map(repr, ups)) != {"None"} else down
    return line._replace(cards=cards, down=down)


def _card_text(item: object) -> str:
    if isinstance(item, Mapping):
        card = members_of(item)
        rank, suit = (
            bare_rank(card.pop("rank", None) or card.pop("value", None)),
            card.pop("suit", ""),
        )
        if rank and isinstance(suit, str) and not card.keys() - {"face_up", *METADATA}:
            return rank + suit[:1]
    if not (isinstance(item, str) or (type(item) is int and abs(item) < 100)):
        raise InputError(f"{quoted(item)} is not a card")
    return numbered_card(str(item))


def _solvitaire(
    piles: list[Line], written: Any, shape: Shape[Any], notes: Notes
) -> tuple[list[Line], list[int] | None]:
    """A lower-case suit marks a face-down card, unless the whole tableau is in one case."""
    heights = tuple(len(line.cards) for line in piles)
    if heights == shape.heights[::-1] != shape.heights and UNKNOWN in piles[0].cards:
        # This is `--deal-only` output, which lists the longest pile first.
        return [line._replace(place=n) for n, line in enumerate(piles[::-1], 1)], None
    names = [re.findall(r"[^\s,'\[\]]+", str(pile)) for pile in written]
    cases = {name[-1].islower() for pile in names for name in pile if name[-1].isalpha()}
    if len(cases) == 2 or (cases == {False} and any(UNKNOWN in line.cards for line in piles)):
        marks = [[name[-1].islower() or name[-1] in "#?" for name in pile] for pile in names]
        for number, down in enumerate(marks, 1):
            if down != sorted(down, reverse=True):
                raise InputError(f"pile {number} has a face-down card on a face-up one")
        return piles, list(map(sum, marks))
    fresh = heights == shape.heights
    if not (any(heights) and any(shape.face_down) and (fresh or shape.most_face_up)):
        return piles, None
    tops = fresh and all(h - down == 1 for h, down in zip(heights, shape.face_down, strict=True))
    taken = (
        "each pile's top run is"
        if not fresh
        else "each pile's top card is"
        if tops
        else "the cards dealt so are"
    )
    notes.append(
        "Solvitaire marks face-down cards by lower-case suits, and this file has no such "
        f"contrast: assumed that only {taken} face up"
    )
    if fresh or shape.most_face_up is None:
        return piles, None
    return piles, [len(line.cards) - shape.most_face_up(line.cards) for line in piles]


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list, not {quoted(value)}")
    return list(value)


def count(value: object, name: str, low: int, high: int) -> int:
    """A whole number, which a spreadsheet or a script may have written as 2.0 or "2"."""
    if isinstance(value, float | str) and (found := _WHOLE.fullmatch(str(value).strip())):
        value = int(found[1])
    return check_range(name, value, low, high)


def list_lines(value: list[Any], shape: Shape[Any]) -> list[Line]:
    """A deal that is a JSON list: of its cards, or of its piles."""
    rows = value if _is_nested(value) else [value]
    lines = (_with_cards(Line(0, "the list"), row, shape) for row in rows)
    return [line._replace(number=1, body=" ".join(line.cards)) for line in lines]


def card_list(value: object, name: str, bare_ranks: bool = False) -> Pile:
    """The cards of a JSON list, or of one string."""
    items = value if isinstance(value, list | tuple) else [value]
    try:
        return read_cards(" ".join(map(_card_text, items)), bare_ranks)[0]
    except InputError as error:
        raise InputError(f"in {name}, {error}") from None
