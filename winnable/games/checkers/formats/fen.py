"""Positions as FEN, such as `W:W21,K30:B1-4`: the side to move, then each side's pieces."""

import functools
import re

from winnable.rules.checkers import (
    CROWNING_ROW,
    EMPTY,
    MAN,
    PIECES_A_SIDE,
    SQUARES,
    Position,
    Side,
    Variant,
    algebraic_name,
    square_name,
    square_number,
)
from winnable.rules.errors import InputError

MAX_LENGTH = 1000

_SIDES: dict[str, Side] = {"b": "black", "w": "white"}
_TAG = re.compile(r'\[?\s*(?:fen)?\s*"(.*)"\s*\]?', re.S)
_ENTRY = re.compile(r"(k?)(?:([0-9]+)-k?([0-9]+)|([0-9]+|[a-z][0-9]))")
_COUNTER = re.compile(r"[hf][0-9]+")  # the move counters that some sites append


def read_square(name: str, variant: Variant) -> int:
    """A square from its number in this variant, or its algebraic name."""
    square = _squares(variant).get(name.lower().lstrip("0"))
    if square is None:
        raise InputError(f"{name} is not a playing square in {variant.name} checkers")
    return square


def read_fen(text: str, variant: Variant) -> Position:
    """The position in a FEN, bare or as a whole PDN tag. One that cannot occur is refused."""
    if not isinstance(text, str):
        raise InputError(f"a FEN is text such as B:W21-32:B1-12, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise InputError(f"a FEN may have at most {MAX_LENGTH} characters")
    try:
        return _read(text.strip().lower(), variant)
    except InputError as error:
        raise InputError(f"bad FEN: {error}") from None


def write_fen(position: Position, variant: Variant) -> str:
    def listed(side: Side) -> str:
        return ",".join(
            "K" * position.board[square].isupper() + square_name(square, variant)
            for square in sorted(SQUARES, key=lambda square: square_number(square, variant))
            if position.board[square].lower() == MAN[side]
        )

    return f"{position.turn[0].upper()}:W{listed('white')}:B{listed('black')}"


@functools.cache
def _squares(variant: Variant) -> dict[str, int]:
    numbers = {str(square_number(square, variant)): square for square in SQUARES}
    return numbers | {algebraic_name(square, variant): square for square in SQUARES}


def _read(text: str, variant: Variant) -> Position:
    if tag := _TAG.fullmatch(text):
        text = tag[1]
    turn, *fields = (field.strip() for field in text.strip().rstrip(".").split(":"))
    if turn not in _SIDES:
        raise InputError("it must begin with the side to move, B or W, as in B:W21-32:B1-12")
    fields = [field for field in fields if field and not _COUNTER.fullmatch(field)]
    if sorted(field[0] for field in fields) != ["b", "w"]:
        raise InputError("it needs one list of pieces for W and one for B, as in B:W21-32:B1-12")
    board = [EMPTY] * len(SQUARES)
    for field in fields:
        side = _SIDES[field[0]]
        for entry in filter(None, (entry.strip() for entry in field[1:].split(","))):
            _place(entry, side, board, variant)
        if sum(piece.lower() == MAN[side] for piece in board) > PIECES_A_SIDE:
            raise InputError(f"{side.title()} has more than {PIECES_A_SIDE} pieces")
    position = Position("".join(board), _SIDES[turn])
    if set(position.board.lower()) <= {EMPTY, MAN[position.turn]}:
        raise InputError("the side that has just moved has no pieces")
    return position


def _place(entry: str, side: Side, board: list[str], variant: Variant) -> None:
    match = _ENTRY.fullmatch(re.sub(r"(?<=[k-])\s+|\s+(?=-)", "", entry))
    if not match:
        raise InputError(f"{entry[:20]!r} is not a square")
    king, low, high, single = match.groups()
    if single:
        names = [single]
    else:
        read_square(high, variant)
        names = [str(number) for number in range(int(low), int(high) + 1)]
        if not names:
            raise InputError(f"the range {low}-{high} runs backwards")
    for name in names:
        square = read_square(name, variant)
        if board[square] != EMPTY:
            raise InputError(f"square {name} is used twice")
        if not king and square in CROWNING_ROW[side]:
            raise InputError(f"{side.title()}'s man on {name} is on its crowning row")
        board[square] = MAN[side].upper() if king else MAN[side]
