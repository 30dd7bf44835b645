"""The moves of any patience game."""

from collections.abc import Iterable

from winnable.rules.patience import building, clearing
from winnable.rules.patience.position import Position
from winnable.rules.patience.rules import KEYS, Rules
from winnable.rules.solitaire import CardMove, positions

# For a value of a rule, the other values that allow no move which it does not.
_STRICTER: dict[str, dict[str, tuple[str, ...]]] = {
    "build": {"any": ("alternate", "suit")},
    "spaces": {"any": ("kings", "none"), "kings": ("none",)},
    "runs": {
        "unordered": ("any", "longest", "suit", "none"),
        "any": ("longest", "none"),
        "suit": ("none",),
    },
}
_MORE_IS_LOOSER = ("cells", "worry_back", "deal_on_spaces", "wrap")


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


def is_looser(rules: Rules, other: Rules) -> bool:
    """Whether the deals are the same, and a line under `other` can be played under `rules`."""

    def allows(key: str) -> bool:
        own, theirs = getattr(rules, key), getattr(other, key)
        if key == "draw":
            return bool(theirs % own == 0)
        if key == "passes":
            return own is None or (theirs is not None and own >= theirs)
        if key in _MORE_IS_LOOSER:
            return bool(own >= theirs)
        return own == theirs or theirs in _STRICTER.get(key, {}).get(own, ())

    # A looser build makes longer runs, whose tails `longest` would not let move.
    lengthened = rules.runs == "longest" and rules.build != other.build
    return not lengthened and all(map(allows, KEYS))
