"""The one reader of card deals: any layout to a checked position, with every guess noted."""

import contextlib
import itertools
import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from winnable.core.cards import boards, fields
from winnable.core.cards.asides import without_asides
from winnable.core.cards.parts import gathered, misdealt
from winnable.core.cards.records import Record, records_of
from winnable.core.cards.shape import NUMBER, SEEN, TEXT, Line, Notes, Parts, Shape
from winnable.core.cards.stated import GAME
from winnable.core.files import TextFile, contents
from winnable.core.options import Option
from winnable.core.text import MAX_BYTES, check_size, quoted, warn
from winnable.rules.cards import UNKNOWN, Card, Pile
from winnable.rules.errors import InputError
from winnable.rules.solitaire import STOCK, WASTE

P = TypeVar("P")

MAX_NOTES = 5  # about a file of many deals
_MOST_COPIES = 3  # of one deal in a program's output: as a list, as a diagram, as a number


class Entry(NamedTuple, Generic[P]):
    """One deal of a file."""

    position: P
    seen: Pile | None  # the cards that it lists as seen, if it has such a list
    stated: dict[str, Any]  # the game and rules that it states
    notes: Notes
    is_list: bool = False  # whether it was just a list of cards, which any game might take
    moves: Any = None  # those of a saved game


@dataclass(frozen=True)
class DealSource:
    """A source of deals, once the game and rules that it states have been taken up."""

    source: Any
    stated: Mapping[str, Any] = field(default_factory=dict)  # by its first deal
    given: Mapping[str, Any] = field(default_factory=dict)  # the rule options that override those
    other_games: Callable[[], str] = str  # words for the other games that it fits, if any
    plays_moves: bool = True  # those of a saved game, unless others were given

    @contextlib.contextmanager
    def naming_other_games(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if not (other := self.other_games()):
                raise
            raise InputError(f"{other}; as it stands, {error.args[0]}") from None


@dataclass(frozen=True)
class DealReader(Generic[P]):
    """Reads the deals of one game under one set of rules."""

    shape: Shape[P]
    rule_options: tuple[Option, ...]
    check: Callable[[P], None]

    @property
    def _most(self) -> int:
        """The cards of one deal with a slip in it, such as a repeated line."""
        return len(self.shape.deck) * 3 // 2

    def read_deal(self, source: Any) -> P:
        entry = self.read_entry(source)
        for note in entry.notes:
            warn(note)
        return entry.position

    def read_entry(self, source: Any) -> Entry[P]:
        """The one deal or game in progress that `source` holds. Its notes are left unsaid."""
        if isinstance(source, TextFile):
            source = contents(source)
        if isinstance(source, str):
            check_size(len(source), MAX_BYTES)
        records = list(self._records(source))
        if len(records) == 1:
            return self._entry(records[0])
        if len(records) == 2 and (title := _lone_number(records[0])):
            entry = self._entry(records[1])
            return entry._replace(notes=[*entry.notes, f"{quoted(title.text)} was read as a title"])
        try:
            first, *rest = (self._entry(record) for record in records[:_MOST_COPIES])
        except InputError:
            lines = [line for record in records if isinstance(record, list) for line in record]
            if len(records) > 2 or not lines or sum(len(line.cards) for line in lines) > self._most:
                raise
            return self._entry(lines)  # a slip made one deal look like two
        if len(records) > _MOST_COPIES or any(e.position != first.position for e in rest):
            raise InputError(
                f"the input holds {len(records)} deals, not one; `winnable study` takes many"
            )
        said = ["the input gives the same deal more than once"]
        said += [note for entry in rest for note in entry.notes if "passed over" in note]
        stated = {key: value for entry in (*rest, first) for key, value in entry.stated.items()}
        return first._replace(notes=first.notes + said, stated=stated)

    def entries(self, source: Any) -> Iterator[Entry[P]]:
        """Every deal that `source` holds, in order. Each kind of note is said once."""
        said: set[str] = set()
        for number, record in enumerate(self._records(source), 1):
            try:
                entry = self._entry(record)
            except InputError as error:
                lined = isinstance(record, list) and not str(error).startswith("line ")
                where = f" (from line {record[0].number})" if lined else ""  # type: ignore[index]
                raise InputError(f"deal {number}{where}: {error}") from None
            for note in entry.notes:
                kind = re.sub(r"\w*\d\w*|\b[AKQJT][CDHS]\b", "", note)
                if kind not in said and len(said) <= MAX_NOTES:
                    said.add(kind)
                    warn(f"deal {number}: {note}" if len(said) <= MAX_NOTES else "and so on")
            yield entry

    def opening(self, source: Any) -> list[Line]:
        """The titles and statements of the first deal, which need not be one of this game."""
        record = next(self._records(source))
        if isinstance(record, Mapping):
            return list(fields.stated_in(fields.members_of(record), self.rule_options).values())
        if not isinstance(record, list):
            return []
        titles = list(itertools.takewhile(lambda line: not line.cards, record))
        try:
            kept = without_asides(record, self.shape, [])
        except InputError:  # which reading the deal will report
            kept = [line for line in record if not (line.label == TEXT and line.body)]
        return titles + [line for line in kept if line.stated and line not in titles]

    def first_entry(self, source: Any) -> Entry[P]:
        return self._entry(next(self._records(source)))

    def _records(self, source: Any) -> Iterator[Record]:
        records = records_of(source, self.shape, self.rule_options)
        if (first := next(records, None)) is None:
            raise InputError("the input holds no deal")
        return itertools.chain([first], records)

    def _entry(self, record: Record) -> Entry[P]:
        notes: Notes = []
        moves = None
        if isinstance(record, Mapping):
            if parts := fields.as_dealt(record, self.shape):
                self.check(position := self.shape.assemble(parts))
                return Entry(position, None, {GAME: record[GAME]} if GAME in record else {}, notes)
            lines = fields.json_lines(record, self.shape, self.rule_options, notes)
            moves = fields.moves_played(record)
        elif isinstance(record, tuple):
            lines = fields.list_lines(list(record), self.shape)
        else:
            lines = without_asides(record, self.shape, notes)
        stated = {key: value for line in lines for key, value in line.stated}
        lines, seen = _apart_from_seen([line for line in lines if line.label != TEXT])
        if not any(line.cards or line.body or line.label == NUMBER for line in lines):
            raise InputError(f"the input holds no deal; {self.shape.example()}")
        position, is_list = self._position(lines, notes)
        if seen or not self.shape.keeps_cards:
            self._check_seen(position, set(seen or ()), notes if isinstance(record, list) else [])
        return Entry(position, seen, stated, notes, is_list, moves)

    def _check_seen(self, position: Any, seen: set[Card], notes: Notes) -> None:
        """Only where cards leave the table can one be missing from it."""
        cards = list(position.cards())
        absent = seen.difference(cards)
        if absent and self.shape.keeps_cards:
            raise InputError(
                f"`seen` lists {min(absent)}, but the deal does not say where that lies"
            )
        if (gone := len(self.shape.deck) - len(cards)) > len(absent):
            notes.append(f"the cards that are not listed ({gone}) were taken as already played")

    def _position(self, lines: list[Line], notes: Notes) -> tuple[P, bool]:
        shape, first = self.shape, lines[0]
        if first.label == NUMBER and shape.numbered:
            if len(lines) > 1:
                raise first.fault(
                    "a deal's number cannot go with cards; begin it with # if it is a title"
                )
            return shape.numbered(first.place or 0, notes), False
        lines = shape.dialect(boards.with_plain_grids(lines), notes)
        if (deck := boards.as_deck(lines, shape, notes)) is not None:
            position = shape.deal_out(deck)
            self.check(position)
            return position, first.label is None
        parts = gathered(boards.labelled(lines, shape, notes), shape, notes)
        position = shape.assemble(parts)
        if STOCK in shape.parts and STOCK not in parts.others:
            position = self._with_stock(position, parts, notes, is_text=bool(first.number))
        try:
            self.check(position)
        except InputError as error:
            raise InputError("; ".join([*misdealt(parts, shape), str(error)])) from None
        return position, len(parts.cards(STOCK)) == len(shape.deck)

    def _with_stock(self, position: Any, parts: Parts, notes: Notes, is_text: bool) -> Any:
        """Take a stock that is left out as unseen, if there are cards enough for one."""
        shape = self.shape
        count = len(shape.deck) - sum(1 for _ in position.cards())
        room = shape.parts[STOCK] - len(parts.cards(WASTE))
        if not (0 < count <= room if shape.keeps_cards else is_text and 0 < count == room):
            return position
        parts.others[STOCK] = ((UNKNOWN,) * count,)
        notes.append(
            f"no stock is given, so it was taken as {count} unseen card{'s' * (count > 1)}"
        )
        return shape.assemble(parts)


def _lone_number(record: Record) -> Line | None:
    """A line `Game: 12` that is all of a record."""
    lines = [line for line in record if line.label != TEXT] if isinstance(record, list) else []
    return lines[0] if len(lines) == 1 and lines[0].label == NUMBER else None


def _apart_from_seen(lines: list[Line]) -> tuple[list[Line], Pile | None]:
    """The lines of the table, and the cards that are listed as seen, which lie in those."""
    if not (lists := [line.cards for line in lines if line.label == SEEN]):
        return lines, None
    return [line for line in lines if line.label != SEEN], sum(lists, ())


def statements(lines: Sequence[Line], overridden: Collection[str] = ()) -> dict[str, Any]:
    """What lines state. Two that disagree are refused, unless a flag settles the matter."""
    stated: dict[str, Any] = {}
    for line in lines:
        for key, value in line.stated:
            if stated.setdefault(key, value) != value and key not in overridden:
                what = "the game" if key == GAME else f"the rule {key}"
                raise line.fault(f"{what} was given already, as {quoted(stated[key])}")
    return stated


def choose(name: str, choices: Collection[str], kind: str) -> str:
    if name not in choices:
        raise InputError(f"no {kind} is called {quoted(name)}; choose from {', '.join(choices)}")
    return name


def with_seen(written: str, format: str, seen: Sequence[Card] | None) -> str:
    """A deal's text with its `seen`, in the two formats that are our own."""
    if seen is None or format not in ("json", "text"):
        return written
    if format == "json":
        return json.dumps(json.loads(written) | {SEEN: list(seen)})
    return f"{written}\n{SEEN}: {' '.join(seen) or '-'}"


def pile_lines(tableau: Sequence[Pile], face_down: Sequence[int]) -> list[str]:
    """A tableau in our text format, where `|` follows the face-down cards."""
    lines = []
    for number, pile in enumerate(tableau, 1):
        down = face_down[number - 1] if face_down else 0
        cards = (*pile[:down], "|", *pile[down:]) if down else pile
        lines.append(f"{number}: {' '.join(cards) or '-'}")
    return lines
