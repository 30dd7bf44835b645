"""Lines, positions and moves of Fabien Letouzey's Hub protocol, version 2.

The protocol was made for 10x10 draughts. On the 8x8 board this follows pydraughts: a position
calls the first player W and lists the squares from that player's top left, while a move uses
the variant's own numbers, counted from a1 where players use letters.
"""

import functools
import re
from typing import NamedTuple

from winnable.core.patterns import regex
from winnable.core.text import quoted
from winnable.games.checkers.formats.fen import read_fen, write_fen
from winnable.games.checkers.formats.squares import BOTTOM_LEFT, TOP_LEFT, Naming, usual_naming
from winnable.games.checkers.formats.variants import TEN_BY_TEN
from winnable.rules.checkers import (
    EMPTY,
    SQUARES,
    Move,
    Position,
    Variant,
    legal_moves,
    legal_routes,
)
from winnable.rules.errors import InputError

MAX_LINE = 1 << 16  # bytes
NO_MOVE = "0-0"

_ARGUMENT = regex(r'([^\s="]++)(?:\s*+=\s*+(?:"([^"]*+)"?|(\S*+)))?')
_EXCHANGED = str.maketrans("bwBW", "wbWB")
_LARGE_POSITION = 51  # characters


class Message(NamedTuple):
    command: str
    arguments: dict[str, str]


def read_arguments(text: str) -> dict[str, str]:
    return {name: inner or bare for name, inner, bare in _ARGUMENT.findall(text)}


def read_message(line: bytes) -> Message:
    command, *rest = line.decode("utf-8-sig", "replace").split(None, 1) or [""]
    return Message(command, read_arguments("".join(rest)))


def write_message(command: str, /, **arguments: object) -> str:
    def written(value: object) -> str:
        text = " ".join(str(value).replace('"', "'").split())
        return text if re.fullmatch(r"[^\s=]+", text) else f'"{text}"'

    return " ".join([command, *(f"{name}={written(value)}" for name, value in arguments.items())])


def write_position(position: Position, variant: Variant) -> str:
    text = position.turn[0].upper() + "".join(position.board[s] for s in _listed(variant))
    return _recoloured(text, variant).replace(EMPTY, "e")


def read_position(text: str, variant: Variant) -> Position:
    if len(text) == _LARGE_POSITION:
        raise InputError(f"a position of 50 squares is {TEN_BY_TEN}")
    if not re.fullmatch("[WB][wbWBe]{32}", text):
        raise InputError(f"a position is W or B, then 32 of w, b, W, B and e, not {quoted(text)}")
    turn, *pieces = list(_recoloured(text, variant).replace("e", EMPTY))
    board = "".join(piece for _, piece in sorted(zip(_listed(variant), pieces, strict=True)))
    position = Position(board, "white" if turn == "W" else "black")
    return read_fen(write_fen(position, variant), variant)  # which refuses an impossible one


def write_move(move: Move, variant: Variant) -> str:
    """Its two ends, then the squares of the pieces taken."""
    number = _naming(variant).number
    squares = [number(move.path[0]), number(move.path[-1]), *sorted(map(number, move.captured))]
    return ("x" if move.captured else "-").join(map(str, squares))


def read_move(text: str, position: Position, variant: Variant) -> Move:
    """A legal move. A capture's two ends alone, or its route, will do if they fit only one."""
    fitting: list[Move] = []
    if re.fullmatch(r"[0-9]{1,2}([-x][0-9]{1,2})+", text):
        squares = tuple(map(_naming(variant).square, re.split("[-x]", text)))
        for move in legal_moves(position, variant):
            if (move.path[0], move.path[-1]) == squares[:2]:
                if sorted(move.captured) == sorted(squares[2:]):
                    return move
                fitting += [move] * (len(squares) == 2)
        fitting = fitting or [m for m in legal_routes(position, variant) if m.path == squares]
    if len(fitting) != 1:
        raise InputError(f"{quoted(text)} is {'ambiguous' if fitting else 'not a legal move'}")
    return fitting[0]


def _naming(variant: Variant) -> Naming:
    usual = usual_naming(variant)
    return usual._replace(numbers=BOTTOM_LEFT) if variant.numbering == "algebraic" else usual


@functools.cache
def _listed(variant: Variant) -> list[int]:
    return sorted(SQUARES, key=usual_naming(variant)._replace(numbers=TOP_LEFT).number)


def _recoloured(text: str, variant: Variant) -> str:
    return text if variant.first == "white" else text.translate(_EXCHANGED)
