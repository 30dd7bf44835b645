"""What the card games' readers share: telling JSON from text, and one deal from many."""

import difflib
import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from winnable.core.cards.lines import SEEN_LABEL, Line, Vocabulary, split_deals
from winnable.core.text import MAX_BATCH_BYTES, MAX_BYTES, json_values, quoted, tidy
from winnable.rules.cards import Card, Pile, parse_card
from winnable.rules.errors import InputError, check_range

P = TypeVar("P")
R = TypeVar("R")

Fields: TypeAlias = dict[str, Any]
Record: TypeAlias = Mapping[str, Any] | list[Line]  # one deal, not yet read
Source: TypeAlias = str | Mapping[str, Any]

_WHOLE = re.compile(r"([0-9]{1,18})(?:\.0+)?")


class Entry(NamedTuple, Generic[P]):
    """One deal of a file."""

    position: P
    seen: Pile | None  # the cards that it lists as seen, if it has such a list


@dataclass(frozen=True)
class DealReader(Generic[P, R]):
    """Reads one game's deals, given how to read a JSON object and a block of lines."""

    game: str
    keys: Collection[str]
    vocabulary: Vocabulary
    from_fields: Callable[[Fields], P]
    from_lines: Callable[[list[Line]], P]
    check: Callable[[P, R | None], None]
    discards: bool = False  # whether cards leave the game, and so may be seen but lie nowhere

    def read_deal(self, source: Source, rules: R | None = None) -> P:
        return self.read_entry(source, rules).position

    def read_entry(self, source: Source, rules: R | None = None) -> Entry[P]:
        """The one deal or game in progress that `source` holds, in any format."""
        records = self._records(source, MAX_BYTES)
        if len(records) > 1:
            self._entry(records[0], rules)  # a fault can make one deal look like two
            raise InputError(
                f"the input holds {len(records)} deals, not one; `winnable study` takes many"
            )
        return self._entry(records[0], rules)

    def read_deals(self, source: Source, rules: R | None = None) -> list[P]:
        """Every deal that `source` holds, in order. Text formats may be mixed."""
        deals = []
        for number, record in enumerate(self._records(source, MAX_BATCH_BYTES), 1):
            try:
                deals.append(self._entry(record, rules).position)
            except InputError as error:
                where = f" (from line {record[0].number})" if isinstance(record, list) else ""
                raise InputError(f"deal {number}{where}: {error}") from None
        return deals

    def _records(self, source: Source, limit: int) -> Sequence[Record]:
        if isinstance(source, Mapping):
            return [source]
        if not isinstance(source, str):
            raise InputError(f"a deal is text or a JSON object, not {quoted(source)}")
        records: Sequence[Record]
        text = tidy(source, limit)
        if (values := json_values(text)) is None:
            records = split_deals(text, self.vocabulary)
        else:
            if len(values) == 1 and isinstance(values[0], list) and not _is_deck(values[0]):
                values = values[0]
            records = [self._json_record(value) for value in values]
        if not records:
            raise InputError("the input holds no deal")
        return records

    def _json_record(self, value: object) -> Record:
        if isinstance(value, dict):
            return value
        if _is_deck(value):
            return [Line(1, None, card_list(value, "the list"))]
        raise InputError(f"a deal in JSON is an object or a list of cards, not {quoted(value)}")

    def _entry(self, record: Record, rules: R | None) -> Entry[P]:
        seen: Pile | None = None
        if isinstance(record, list):
            if lists := [line.cards for line in record if line.label == SEEN_LABEL]:
                seen = sum(lists, ())
            if not (lines := [line for line in record if line.label != SEEN_LABEL]):
                raise InputError("the input holds no deal")
            position = self.from_lines(lines)
        else:
            fields = self._fields(record)
            if SEEN_LABEL in fields:
                seen = card_list(fields.pop(SEEN_LABEL), "`seen`")
            position = self.from_fields(fields)
        self.check(position, rules)
        table: Any = position
        absent = [card for card in seen or () if card not in table.cards()]
        if absent and not self.discards:
            raise InputError(f"`seen` lists {absent[0]}, but the deal does not say where that lies")
        return Entry(position, seen)

    def _fields(self, record: Mapping[str, Any]) -> Fields:
        """The members that describe the deal. Others are passed over, unless they are misspelt."""
        if isinstance(record.get("deal"), Mapping):
            record = record["deal"]
        fields: Fields = {}
        for written, value in record.items():
            key = str(written).strip().lower().replace(" ", "_").replace("-", "_")
            if key == "game" and isinstance(value, str) and value.strip().lower() != self.game:
                raise InputError(f"this is a deal of {quoted(value)}, not of {self.game}")
            if key in fields:
                raise InputError(f"the JSON gives {quoted(key)} twice")
            if key in self.keys or key == SEEN_LABEL:
                fields[key] = value
            elif meant := difflib.get_close_matches(key[:40], self.keys, 1, 0.8):
                raise InputError(f"a deal has no field {quoted(written)}; is it {meant[0]!r}?")
        return {key: value for key, value in fields.items() if value is not None}


def _is_deck(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def as_list(value: object, name: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list, not {quoted(value)}")
    return list(value)


def count(value: object, name: str, low: int, high: int) -> int:
    """A whole number, which a spreadsheet or a script may have written as 2.0 or "2"."""
    if isinstance(value, float | str) and (found := _WHOLE.fullmatch(str(value).strip())):
        value = int(found[1])
    return check_range(name, value, low, high)


def card_list(value: object, name: str, read: Callable[[Any], Card] = parse_card) -> Pile:
    """The cards of a JSON list, or of one string. Blank entries stand for empty piles."""
    items = value.replace(",", " ").split() if isinstance(value, str) else as_list(value, name)
    try:
        for item in items:
            if isinstance(item, list | tuple | dict):
                raise InputError(f"{quoted(item)} is not a card")
        return tuple(read(item) for item in items if item not in ("", None))
    except InputError as error:
        raise InputError(f"in {name}, {error}") from None


def choose(name: str, choices: Collection[str], kind: str) -> str:
    if name not in choices:
        raise InputError(f"no {kind} is called {quoted(name)}; choose from {', '.join(choices)}")
    return name


def with_seen(written: str, format: str, seen: Sequence[Card] | None) -> str:
    """A deal's text with its `seen`, in the two formats that are our own."""
    if seen is None or format not in ("json", "text"):
        return written
    if format == "json":
        return json.dumps(json.loads(written) | {SEEN_LABEL: list(seen)})
    return f"{written}\n{SEEN_LABEL}: {' '.join(seen) or '-'}"
