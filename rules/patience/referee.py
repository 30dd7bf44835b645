"""The moves of any patience game."""

from collections.abc import Iterable

from winnable.rules.patience import building, clearing
from winnable.rules.patience.position import Position
from winnable.rules.patience.rules import Rules
from winnable.rules.solitaire import CardMove, positions


def legal_moves(position: Position, rules: Rules) -> list[CardMove]:
    """Every move that the rules allow, pointless ones included. None moves an unknown card."""
    if rules.builds:
        return building.legal_moves(position, rules)
    return clearing.legal_moves(position, rules)


def play(position: Position, move: CardMove, rules: Rules) -> Position:
    """The position after `move`. Raises IllegalMoveError, with the reason, if it is not allowed."""
    if rules.builds:
        return building.play(position, move, rules)
    return clearing.play(position, move, rules)


def replay(start: Position, moves: Iterable[CardMove], rules: Rules) -> Position:
    """The position at the end of a line."""
    *_, end = positions(play, start, moves, rules)
    return end
