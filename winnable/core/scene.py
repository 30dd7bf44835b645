"""What a game gives the page: things to draw, and where each of them is after every move."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

Point: TypeAlias = tuple[int, int]

LETTER_WIDTH, LINE_HEIGHT, LEAST_LETTERS = 15, 32, 40  # of a table that is text


class Place(NamedTuple):
    """Where a card, or a piece (`b` or `w`), is.

    `state` holds CSS classes: down, moved, king, taken, and asked for a card still to be named.
    """

    name: str
    x: int
    y: int
    state: str = ""


class Frame(NamedTuple):
    """One position. Later places are drawn over earlier ones; what has no place is not drawn."""

    places: Sequence[Place]
    status: str
    captions: Sequence[str] = ()  # one for each of the scene's slots
    trail: Sequence[Point] = ()
    buried: Sequence[tuple[str, Sequence[str]]] = ()  # each squared pile's hidden cards, top first


class Slot(NamedTuple):
    """A pile's outline or a dark square, and its name."""

    x: int
    y: int
    name: str


class Scene(NamedTuple):
    """One line of play. `frames` has the start and then a position for each move."""

    kind: str  # cards, board or text
    size: Point
    slots: Sequence[Slot]
    frames: Sequence[Frame]
    numbers: Sequence[str]
    texts: Sequence[str]

    def to_json(self) -> dict[str, Any]:
        """What the pages' `Scene` type describes."""
        frames = [frame._asdict() for frame in self.frames]
        return {"kind": self.kind, "size": self.size, "slots": self.slots, "frames": frames}


def move_numbers(count: int) -> list[str]:
    return [f"{number}." for number in range(1, count + 1)]


def text_scene(tables: Sequence[str], texts: Sequence[str]) -> Scene:
    """The scene of a game that draws itself only as text. Each line of that is a caption."""
    rows = [table.split("\n") for table in tables]
    height, width = max(map(len, rows)), max(len(row) for table in rows for row in table)
    slots = [Slot(LETTER_WIDTH, LINE_HEIGHT * (row + 1), "") for row in range(height)]
    frames = [Frame([], "", table + [""] * (height - len(table))) for table in rows]
    size = (LETTER_WIDTH * max(width + 2, LEAST_LETTERS), LINE_HEIGHT * (height + 1))
    return Scene("text", size, slots, frames, move_numbers(len(texts)), texts)
