"""What the card games share: physical moves, and replaying a line of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias, TypeVar

from winnable.rules.cards import Card
from winnable.rules.errors import IllegalMoveError

P = TypeVar("P")
R = TypeVar("R")
M = TypeVar("M")

STOCK, WASTE = "stock", "waste"


class Move(NamedTuple):
    """One physical step between two named piles. `card` is the highest card moved."""

    source: str
    target: str
    card: Card | None = None

    def to_json(self) -> dict[str, str]:
        piles = {"from": self.source, "to": self.target}
        return piles if self.card is None else piles | {"card": self.card}


class CountedMove(NamedTuple):
    """A move that its card does not settle: of `count` cards, or of a pair with `partner`."""

    source: str
    target: str
    card: Card | None
    count: int = 1  # type: ignore[assignment]  # hides tuple.count
    partner: Card | None = None

    def to_json(self) -> dict[str, Any]:
        document: dict[str, Any] = Move(*self[:3]).to_json()
        extras = {"count": self.count > 1 and self.count, "with": self.partner}
        return document | {key: value for key, value in extras.items() if value}


CardMove: TypeAlias = Move | CountedMove


def card_move(
    source: str, target: str, card: Card | None = None, count: int = 1, partner: Card | None = None
) -> CardMove:
    """The plainest form of a move, so that equal moves compare equal."""
    if count == 1 and partner is None:
        return Move(source, target, card)
    return CountedMove(source, target, card, count, partner)


def count_of(move: CardMove) -> int:
    return move.count if isinstance(move, CountedMove) else 1


def partner_of(move: CardMove) -> Card | None:
    return move.partner if isinstance(move, CountedMove) else None


DRAW = Move(STOCK, WASTE)
REDEAL = Move(WASTE, STOCK)


def line_length(moves: Iterable[CardMove]) -> int:
    """A line's length: card moves and draws count, redeals do not."""
    return sum(move.target != STOCK for move in moves)


def positions(play: Callable[[P, M, R], P], start: P, moves: Iterable[M], rules: R) -> Iterator[P]:
    """Yield `start` and the position after each move. An illegal move is raised with its number."""
    position = start
    yield position
    for number, move in enumerate(moves, 1):
        try:
            position = play(position, move, rules)
        except IllegalMoveError as error:
            raise IllegalMoveError(error.reason, number) from None
        yield position
