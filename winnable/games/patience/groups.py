"""Moving a run where cards go only one at a time, through free cells and spaces."""

from collections.abc import Iterator, Sequence

from winnable.rules.cards import Pile
from winnable.rules.errors import IllegalMoveError
from winnable.rules.patience import Position, Rules
from winnable.rules.patience.position import CELL, PILE_INDEX, PILES
from winnable.rules.solitaire import Move


def single_moves(
    position: Position, rules: Rules, source: str, target: str, count: int
) -> list[Move]:
    """The steps, still to be refereed, that carry a pile's top `count` cards to another."""
    run = position.tableau[PILE_INDEX[source]][-count:]
    empty = (name for name, pile in zip(PILES, position.tableau, strict=False) if not pile)
    spaces = [name for name in empty if name != target and rules.spaces == "any"]
    cells = rules.cells - len(position.cells)
    if count > (most := (cells + 1) << len(spaces)):
        raise IllegalMoveError(f"there is room to move only {most} of those {count} cards")
    return list(_carry(run, source, target, cells, spaces))


def _carry(
    run: Pile, source: str, target: str, cells: int, spaces: Sequence[str]
) -> Iterator[Move]:
    if len(run) <= cells + 1:
        yield from (Move(source, CELL, card) for card in reversed(run[1:]))
        yield Move(source, target, run[0])
        yield from (Move(CELL, target, card) for card in run[1:])
        return
    rest, *others = spaces
    kept = min(len(run) - 1, (cells + 1) << len(others))
    yield from _carry(run[kept:], source, rest, cells, others)
    yield from _carry(run[:kept], source, target, cells, others)
    yield from _carry(run[kept:], rest, target, cells, others)
