"""The ways of naming the squares. PDN's GameType may put square 1, or a1, in any corner."""

import functools
from typing import NamedTuple

from winnable.games.checkers.formats.variants import GameType
from winnable.rules.checkers import SQUARES, Variant, coordinates
from winnable.rules.errors import InputError

# PDN's numbers for the corners, as the first player sees them. Each bit is a reflection.
BOTTOM_LEFT, BOTTOM_RIGHT, TOP_LEFT, TOP_RIGHT = range(4)
MIRROR, FLIP, TURN = 1, 2, 3

_FIRST_NUMBER = {
    "english": BOTTOM_RIGHT,
    "italian": TOP_LEFT,
    "spanish": BOTTOM_RIGHT,
    "algebraic": TOP_LEFT,
}


class Naming(NamedTuple):
    """The corners of square 1 and of a1. If `swapped`, each side goes by the other's colour."""

    variant: Variant
    numbers: int
    letters: int
    swapped: bool = False

    def square(self, name: str) -> int:
        square = _squares(self).get(name.lower().lstrip("0"))
        if square is None:
            raise InputError(f"{name} is not a playing square in {self.variant.name} checkers")
        return square

    def origins(self, name: str) -> set[int]:
        """Where a move may begin: Russian short notation gives only the file, as in `cd4`."""
        if not name.isalpha():
            return {self.square(name)}
        return {square for known, square in _squares(self).items() if known[0] == name}

    def number(self, square: int) -> int:
        row, column = _place(square, self.variant, self.numbers)
        return 4 * row + column // 2 + 1


@functools.cache
def usual_naming(variant: Variant) -> Naming:
    letters = BOTTOM_LEFT if variant.first == "white" else TOP_RIGHT
    return Naming(variant, _FIRST_NUMBER[variant.numbering], letters)


def namings(declared: GameType, variant: Variant) -> list[Naming]:
    """What a GameType says, and then what a program that wrote it carelessly may have meant."""
    usual = plain = usual_naming(variant)
    if declared.starts not in (None, variant.first):
        plain = Naming(variant, usual.numbers ^ TURN, usual.letters ^ TURN, swapped=True)
        usual = usual._replace(swapped=True)
    if declared.corner is None:
        return [plain, usual]
    corner = declared.corner ^ MIRROR * (declared.mirrored not in (None, variant.mirrored))
    said = plain._replace(letters=corner) if declared.lettered else plain._replace(numbers=corner)
    return [said, plain, usual]


def _place(square: int, variant: Variant, corner: int) -> tuple[int, int]:
    """A square's row and column, counted from a corner."""
    row, column = coordinates(square, variant.mirrored)
    corner ^= TOP_LEFT if variant.first == "white" else BOTTOM_RIGHT
    return 7 - row if corner & FLIP else row, 7 - column if corner & MIRROR else column


@functools.cache
def _squares(naming: Naming) -> dict[str, int]:
    squares = {str(naming.number(square)): square for square in SQUARES}
    for square in SQUARES:
        row, column = _place(square, naming.variant, naming.letters)
        squares[f"{'abcdefgh'[column]}{row + 1}"] = square
    return squares
