"""The checkers board for a page. A square is 90 wide."""

from collections.abc import Sequence
from typing import NamedTuple

from winnable.core.scene import Frame, Place, Point, Scene, Slot
from winnable.rules import checkers
from winnable.rules.checkers import EMPTY, SQUARES, Move, Position, Variant

SQUARE = 90
LAST = 7  # row or column


class Board(NamedTuple):
    variant: Variant
    side: str = "white"  # the one that it is seen from

    def corner(self, square: int) -> Point:
        row, column = checkers.coordinates(square, self.variant.mirrored)
        if self.side == "black":
            row, column = LAST - row, LAST - column
        return SQUARE * column, SQUARE * row

    def trail(self, move: Move) -> list[Point]:
        return [(x + SQUARE // 2, y + SQUARE // 2) for x, y in map(self.corner, move.path)]

    def frame(self, line: list[Position], moves: Sequence[Move]) -> Frame:
        """The last of these positions, with the pieces that its move took drawn last."""
        move = moves[-1] if moves else Move(())

        def place(position: Position, square: int, state: str) -> Place:
            piece = position.board[square]
            return Place(piece.lower(), *self.corner(square), "king " * piece.isupper() + state)

        places = [place(line[-1], s, "moved" * (s in move.path[-1:])) for s in occupied(line[-1])]
        places += [place(line[-2], square, "taken") for square in move.captured]
        return Frame(places, status(line, self.variant), trail=self.trail(move))

    def scene(self, frames: Sequence[Frame], start: Position, moves: Sequence[Move]) -> Scene:
        slots = [Slot(*self.corner(s), checkers.square_name(s, self.variant)) for s in SQUARES]
        texts = [checkers.move_name(move, self.variant) for move in moves]
        numbers = ply_numbers(start, len(moves), self.variant)
        return Scene("board", (8 * SQUARE, 8 * SQUARE), slots, frames, numbers, texts)


def checkers_scene(start: Position, moves: Sequence[Move], variant: Variant) -> Scene:
    board, line = Board(variant), checkers.positions(start, moves, variant)
    frames = [board.frame(line[: ply + 1], moves[:ply]) for ply in range(len(line))]
    return board.scene(frames, start, moves)


def occupied(position: Position) -> list[int]:
    return [square for square in SQUARES if position.board[square] != EMPTY]


def ply_numbers(start: Position, count: int, variant: Variant) -> list[str]:
    late = start.turn != variant.first
    return [f"{ply // 2 + 1}{'…' if ply % 2 else '.'}" for ply in range(late, late + count)]


def status(line: list[Position], variant: Variant) -> str:
    if (end := checkers.outcome(line, variant)) is None:
        return f"{line[-1].turn.title()} to move"
    return f"{end.winner.title()} wins" if end.winner else f"Drawn by {end.reason}"
