"""Moves as people write them, matched to the legal ones, and written back."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from winnable.games.checkers.formats.squares import Naming
from winnable.rules.checkers import (
    PIECES_A_SIDE,
    Move,
    Position,
    Variant,
    after,
    legal_moves,
    legal_routes,
    move_name,
    square_name,
)
from winnable.rules.errors import IllegalMoveError, InputError

if TYPE_CHECKING:
    from winnable.games.checkers.formats.syntax import Written

MAX_READINGS = 64  # of one game, kept open at a time
_CHOICES_SHOWN = 12


class UnplayableError(IllegalMoveError):
    """A written move that is illegal or ambiguous. `number` counts plies from 1."""

    def __init__(self, reason: str, number: int) -> None:
        super().__init__(reason)
        self.number = number


class _Reading(NamedTuple):
    """One way to take the moves so far. `guesses` counts short forms taken for longer routes."""

    position: Position
    moves: tuple[Move, ...] = ()
    guesses: int = 0


def move_number(start: Position, ply: int, variant: Variant) -> str:
    """`12.` for the first player's twelfth move, and `12...` for the reply. `ply` is from 0."""
    number, reply = divmod(ply + (start.turn != variant.first), 2)
    return f"{number + 1}{'...' if reply else '.'}"


def numbered(start: Position, moves: Sequence[Move], variant: Variant) -> list[str]:
    return [
        f"{move_number(start, ply, variant)} {move_name(move, variant)}"
        for ply, move in enumerate(moves)
    ]


def pdn_name(move: Move, position: Position, variant: Variant) -> str:
    """A move in PDN 3.0, which spells a capture's route only when its two ends are not enough."""
    squares = (move.path[0], move.path[-1])
    if len(move.path) > 2 and len(_matches(squares, position, variant)) > 1:
        return move_name(move, variant).replace("x", _separator(move, variant))
    return _separator(move, variant).join(square_name(square, variant) for square in squares)


def _separator(move: Move, variant: Variant) -> str:
    return "-" if not move.captured else ":" if variant.name == "russian" else "x"


def resolve(
    start: Position, written: Sequence[Written], naming: Naming
) -> tuple[list[tuple[Move, Written]], UnplayableError | None]:
    """The moves meant. A short capture that fits several is settled by the moves that follow.

    If they do not settle it, the first reading comes with an error that names the choices.
    """
    variant, readings = naming.variant, [_Reading(start)]
    whole: list[Written] = []
    for entry in written:
        # No reply can begin where a move has just ended, so this is the same piece's next jump.
        if (
            whole
            and entry.squares[0] == whole[-1].squares[-1]
            and len(whole[-1].squares) <= PIECES_A_SIDE
        ):
            whole[-1] = _joined(whole[-1], entry)
        else:
            whole.append(entry)
    for ply, entry in enumerate(whole):
        try:
            origins = naming.origins(entry.squares[0])
            squares = list(map(naming.square, entry.squares[1:]))
        except InputError as error:
            raise _refusal(start, ply, entry, variant, f"is illegal: {error}") from None
        routes = [(origin, *squares) for origin in sorted(origins)]
        before, readings = readings, _advance(readings, routes, variant)
        if not readings:
            cause = _why_not(before[0].position, variant)
            raise _refusal(start, ply, entry, variant, f"is illegal: {cause}")
        if len(readings) > MAX_READINGS:
            raise _ambiguity(start, whole, readings, variant)
    fewest = min(reading.guesses for reading in readings)
    readings = [reading for reading in readings if reading.guesses == fewest]
    doubt = _ambiguity(start, whole, readings, variant) if len(readings) > 1 else None
    return list(zip(readings[0].moves, whole, strict=True)), doubt


def _joined(first: Written, second: Written) -> Written:
    return dataclasses.replace(
        first,
        squares=first.squares + second.squares[1:],
        text=f"{first.text} {second.text}",
        marks=first.marks + second.marks,
        comments=first.comments + second.comments,
        variations=first.variations + second.variations,
    )


def _advance(
    readings: list[_Reading], routes: Sequence[Sequence[int]], variant: Variant
) -> list[_Reading]:
    return [
        _Reading(after(position, move), (*moves, move), guesses + (not exact))
        for position, moves, guesses in readings
        for squares in routes
        for move, exact in _matches(squares, position, variant).items()
    ]


def _matches(squares: Sequence[int], position: Position, variant: Variant) -> dict[Move, bool]:
    """The legal moves that pass through these squares, and whether they stop on no other."""
    found: dict[Move, bool] = {}
    usual: dict[object, Move] = {}
    for route in legal_routes(position, variant):
        if route.path[0] == squares[0] and route.path[-1] == squares[-1]:
            move = usual.setdefault(route.effect, route)
            passed = (s for pair in zip(route.captured, route.path[1:], strict=False) for s in pair)
            if all(square in passed for square in squares[1:-1]):
                found[move] = found.get(move, False) or route.path == tuple(squares)
    if len(squares) > 2 and any(found.values()):
        return {move: exact for move, exact in found.items() if exact}
    return found


def _why_not(position: Position, variant: Variant) -> str:
    side = position.turn.title()
    if not (moves := legal_moves(position, variant)):
        return f"{side} has no move, so the game is over"
    duty = "must capture by" if moves[0].captured else "can play"
    return f"{side} {duty} {_either(moves, variant)}"


def _either(moves: Sequence[Move], variant: Variant) -> str:
    names = [move_name(move, variant) for move in moves[:_CHOICES_SHOWN]]
    *others, last = names + ["others"] * (len(moves) > _CHOICES_SHOWN)
    return f"{', '.join(others)} or {last}" if others else last


def _ambiguity(
    start: Position, written: Sequence[Written], readings: list[_Reading], variant: Variant
) -> UnplayableError:
    columns = zip(*(reading.moves for reading in readings), strict=True)
    ply, moves = next((ply, moves) for ply, moves in enumerate(columns) if len(set(moves)) > 1)
    cause = f"could be {_either(list(dict.fromkeys(moves)), variant)}"
    return _refusal(start, ply, written[ply], variant, cause)


def _refusal(
    start: Position, ply: int, entry: Written, variant: Variant, cause: str
) -> UnplayableError:
    number = entry.number or move_number(start, ply, variant).rstrip(".")
    return UnplayableError(f"move {number}: {entry.text} {cause}", ply + 1)
