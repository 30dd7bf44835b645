"""Positions as FEN, such as `W:W21,K30:B1-4`: the side to move, then each side's pieces."""

import re

from winnable.core.patterns import regex
from winnable.games.checkers.formats.squares import Naming, usual_naming
from winnable.games.checkers.formats.variants import TEN_BY_TEN
from winnable.rules.checkers import (
    CROWNING_ROW,
    EMPTY,
    MAN,
    OPPONENT,
    PIECES_A_SIDE,
    SQUARES,
    Position,
    Side,
    Variant,
    square_name,
    square_number,
)
from winnable.rules.errors import InputError

MAX_LENGTH = 1000
LARGE_BOARD = range(33, 51)  # the squares that only 10x10 draughts has

_SIDES: dict[str, Side] = {"b": "black", "w": "white"}
_TAG = regex(r"""[\[/]?\s*(?:fen)?[\s:=]*["'\u201c]?(.*?)["'\u201d]?\s*[\]/]?""", re.S)
_ENTRY = regex(r"(k?)(?:([0-9]+)-k?([0-9]+)|([0-9]+|[a-z][0-9]))")
_GAP, _LOOSE = re.compile(r"[\s,]+"), re.compile(r"(?<=[k-])\s+|\s+(?=-)")
_COUNTER = regex(r"[hf][0-9]+")  # the move counters that some sites append


def read_fen(text: str, variant: Variant, naming: Naming | None = None) -> Position:
    """The position in a FEN, bare or as a whole PDN tag. One that cannot occur is refused."""
    if not isinstance(text, str):
        raise InputError(f"a FEN is text such as B:W21-32:B1-12, not {type(text).__name__}")
    if len(text) > MAX_LENGTH:
        raise InputError(f"a FEN may have at most {MAX_LENGTH} characters")
    try:
        return _read(text.strip().lower(), naming or usual_naming(variant))
    except InputError as error:
        raise InputError(f"bad FEN: {error}") from None


def large_square(fen: str) -> int | None:
    """A square of this FEN that shows it to be of 10x10 draughts."""
    numbers = map(int, re.findall(r"(?<![0-9hfHF])[0-9]{2}(?![0-9])", fen))
    return next((number for number in numbers if number in LARGE_BOARD), None)


def write_fen(position: Position, variant: Variant) -> str:
    def listed(side: Side) -> str:
        return ",".join(
            "K" * position.board[square].isupper() + square_name(square, variant)
            for square in sorted(SQUARES, key=lambda square: square_number(square, variant))
            if position.board[square].lower() == MAN[side]
        )

    return f"{position.turn[0].upper()}:W{listed('white')}:B{listed('black')}"


def _read(text: str, naming: Naming) -> Position:
    if tag := _TAG.fullmatch(text):
        text = tag[1]
    turn, *fields = (field.strip() for field in text.strip().rstrip(".").split(":"))
    if large := large_square(text):
        raise InputError(f"{large} is not a playing square: this looks like {TEN_BY_TEN}")
    if turn not in _SIDES:
        raise InputError("it must begin with the side to move, B or W, as in B:W21-32:B1-12")
    fields = [field for field in fields if field and not _COUNTER.fullmatch(field)]
    if len(fields) == 3 and fields[0] in _SIDES:  # py-draughts writes a W before the real turn
        turn, *fields = fields
    if sorted(field[0] for field in fields) != ["b", "w"]:
        raise InputError("it needs one list of pieces for W and one for B, as in B:W21-32:B1-12")
    sides = {key: OPPONENT[side] if naming.swapped else side for key, side in _SIDES.items()}
    board = [EMPTY] * len(SQUARES)
    for field in fields:
        side = sides[field[0]]
        for entry in filter(None, _GAP.split(_LOOSE.sub("", field[1:]))):
            _place(entry, side, board, naming)
        if sum(piece.lower() == MAN[side] for piece in board) > PIECES_A_SIDE:
            raise InputError(f"{side.title()} has more than {PIECES_A_SIDE} pieces")
    position = Position("".join(board), sides[turn])
    if set(position.board.lower()) <= {EMPTY, MAN[position.turn]}:
        raise InputError("the side that has just moved has no pieces")
    return position


def _place(entry: str, side: Side, board: list[str], naming: Naming) -> None:
    match = _ENTRY.fullmatch(entry)
    if not match:
        raise InputError(f"{entry[:20]!r} is not a square")
    king, low, high, single = match.groups()
    if single:
        names = [single]
    else:
        naming.square(high)
        names = [str(number) for number in range(int(low), int(high) + 1)]
        if not names:
            raise InputError(f"the range {low}-{high} runs backwards")
    for name in names:
        square = naming.square(name)
        if board[square] != EMPTY:
            raise InputError(f"square {name} is used twice")
        if not king and square in CROWNING_ROW[side]:
            raise InputError(f"{side.title()}'s man on {name} is on its crowning row")
        board[square] = MAN[side].upper() if king else MAN[side]
