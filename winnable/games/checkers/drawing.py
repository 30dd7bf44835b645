"""A checkers board and scores, for a terminal."""

from typing import TYPE_CHECKING

import click

from winnable.core.terminal import faint
from winnable.games.checkers.formats.fen import write_fen
from winnable.rules.checkers import EMPTY, SQUARES, Position, Variant, coordinates, square_name

if TYPE_CHECKING:
    from winnable.solvers.checkers.analysis import Variation

_LIGHT, _DARK = 187, 65  # of the terminal's 256 colours
_PIECES = {"b": ("●", 16), "B": ("♛", 16), "w": ("●", 231), "W": ("♛", 231)}


def draw_board(position: Position, variant: Variant, fancy: bool) -> str:
    """The board from White's side, and beside it the names of its squares."""
    at = {coordinates(square, variant.mirrored): square for square in SQUARES}
    rows = []
    for row in range(8):
        squares = [at.get((row, column)) for column in range(8)]
        board = "".join(_cell(None if s is None else position.board[s], fancy) for s in squares)
        names = "".join("   " if s is None else f"{square_name(s, variant):>3}" for s in squares)
        edge = "" if fancy else "|"
        rows.append(f"{edge}{board}{edge}   {faint(names.rstrip(), fancy)}")
    if not fancy:
        rows = [border := f"+{'-' * 24}+", *rows, border, "b, w: men; B, W: kings"]
    return "\n".join([*rows, f"{position.turn.title()} to move: {write_fen(position, variant)}"])


def _cell(piece: str | None, fancy: bool) -> str:
    if not fancy:
        return f" {piece or ' '} "
    if piece is None or piece == EMPTY:
        return click.style("   ", bg=_DARK if piece else _LIGHT)
    symbol, colour = _PIECES[piece]
    return click.style(f" {symbol} ", fg=colour, bg=_DARK)


def score_text(line: "Variation") -> str:
    """A proved result in words, and an estimate as a signed number."""
    if line.verdict == "unknown":
        return f"{line.score:+d}"
    if line.plies is None:
        return line.verdict
    return f"{line.verdict} {'in' if line.exact else 'within'} {line.plies}"
