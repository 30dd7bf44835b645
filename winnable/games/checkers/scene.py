"""The checkers board, seen from White's side. A square is 90 wide."""

from collections.abc import Sequence

from winnable.core.scene import Frame, Place, Point, Scene, Slot
from winnable.rules import checkers
from winnable.rules.checkers import EMPTY, SQUARES, Move, Position, Variant

SQUARE = 90


def checkers_scene(start: Position, moves: Sequence[Move], variant: Variant) -> Scene:
    def corner(square: int) -> Point:
        row, column = checkers.coordinates(square, variant.mirrored)
        return SQUARE * column, SQUARE * row

    line = checkers.positions(start, moves, variant)
    # A piece is named by its colour and first square, so that the page can slide it.
    names = {s: f"{piece.lower()}{s}" for s, piece in enumerate(start.board) if piece != EMPTY}
    frames = []
    for ply, position in enumerate(line):
        path, captured, _ = moves[ply - 1] if ply else Move(())
        places = [
            Place(names.pop(s), *corner(s), "king " * line[ply - 1].board[s].isupper() + "taken")
            for s in captured
        ]
        if path:
            names[path[-1]] = names.pop(path[0])
        for square, name in names.items():
            state = "king " * position.board[square].isupper() + "moved" * (square in path[-1:])
            places.append(Place(name, *corner(square), state))
        trail = [(x + SQUARE // 2, y + SQUARE // 2) for x, y in map(corner, path)]
        frames.append(Frame(places, _status(line[: ply + 1], variant), trail=trail))

    late = start.turn != variant.first
    numbers = [f"{ply // 2 + 1}{'…' if ply % 2 else '.'}" for ply in range(late, late + len(moves))]
    slots = [Slot(*corner(square), checkers.square_name(square, variant)) for square in SQUARES]
    texts = [checkers.move_name(move, variant) for move in moves]
    return Scene("board", (8 * SQUARE, 8 * SQUARE), slots, frames, numbers, texts)


def _status(line: list[Position], variant: Variant) -> str:
    if (end := checkers.outcome(line, variant)) is None:
        return f"{line[-1].turn.title()} to move"
    return f"{end.winner.title()} wins" if end.winner else f"Drawn by {end.reason}"
