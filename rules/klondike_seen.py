"""What a Klondike player has been shown. A masked position has `??` for every other card."""

from collections.abc import Set

from winnable.rules.cards import UNKNOWN, Card, Pile
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import STOCK, WASTE, Move


def seen_at(position: Position, rules: Rules) -> frozenset[Card]:
    """The stock and waste cards that a player who comes to this position must have been shown."""
    fanned = rules.fan or rules.draw == 1
    if fanned and position.pass_number > 1:
        return frozenset(position.waste + position.stock) - {UNKNOWN}
    return frozenset(position.waste if fanned else position.waste[-1:]) - {UNKNOWN}


def shown(before: Position, move: Move, after: Position, rules: Rules) -> Pile:
    """The cards that a move turns face up, or uncovers on the waste."""
    if move.source == STOCK:
        return before.stock[: rules.draw] if rules.fan else after.waste[-1:]
    if move.source == WASTE:
        return after.waste[-1:]
    if before.face_down == after.face_down:
        return ()
    piles = zip(after.tableau, before.face_down, after.face_down, strict=True)
    return tuple(pile[now] for pile, then, now in piles if now < then)


def masked(position: Position, seen: Set[Card]) -> Position:
    piles = zip(position.tableau, position.face_down, strict=True)
    return position._replace(
        tableau=tuple((UNKNOWN,) * hidden + pile[hidden:] for pile, hidden in piles),
        stock=tuple(card if card in seen else UNKNOWN for card in position.stock),
        waste=tuple(card if card in seen else UNKNOWN for card in position.waste),
    )
