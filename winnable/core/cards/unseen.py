"""Following unknown cards through a game, so that they can be named when they turn up."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from winnable.rules.cards import UNKNOWN, Card
from winnable.rules.errors import IllegalMoveError

P = TypeVar("P")


class Blank(str):
    """One particular unknown card. It equals `??`, and is told from the others by identity."""

    __slots__ = ()


def with_cards(position: P, change: Callable[[Card], Card]) -> P:
    """`position`, a tree of tuples, with each card in it changed."""
    if isinstance(position, str):
        return change(position)  # type: ignore[return-value]
    if not isinstance(position, tuple):
        return position
    parts = [with_cards(part, change) for part in position]
    rebuilt: Any = position._make(parts) if hasattr(position, "_make") else tuple(parts)
    return rebuilt  # type: ignore[no-any-return]


def names_in(position: Any) -> Iterator[str]:
    """Every name in a position, in the order that `with_cards` meets them."""
    if isinstance(position, str):
        yield position
    elif isinstance(position, tuple):
        for part in position:
            yield from names_in(part)


def renamed(position: P, names: Iterable[str]) -> P:
    """The reverse of `names_in`."""
    queue = iter(names)
    return with_cards(position, lambda _: next(queue))


def filled(position: P, cards: Iterable[Card]) -> P:
    """`position` with `cards` in the places of its unknown cards."""
    queue = iter(cards)
    return with_cards(position, lambda card: next(queue) if card == UNKNOWN else card)


def missing(deck: Iterable[Card], present: Iterable[Card]) -> list[Card]:
    """The cards of the deck that the unknown ones must be."""
    return list((Counter(deck) - Counter(present)).elements())


def marked(position: P) -> P:
    """`position` with a Blank of its own for each unknown card."""
    return filled(position, iter(lambda: Blank(UNKNOWN), None))


def unmarked(position: P) -> P:
    return with_cards(position, lambda card: UNKNOWN if card == UNKNOWN else card)


def named(position: P, blank: Card, name: Card) -> P:
    return with_cards(position, lambda card: name if card is blank else card)


def paired(shown: Sequence[Card], names: Sequence[Card]) -> list[tuple[Card, Card]]:
    """Each card that a move shows, with the name that the user gave it.

    The names may be of all the cards shown, of the unknown ones, or of the top one alone.
    """
    blanks = [card for card in shown if card == UNKNOWN]
    for cards in (shown, blanks, shown[-1:]):
        if len(cards) == len(names):
            pairs = list(zip(cards, names, strict=True))
            for card, name in pairs:
                if UNKNOWN not in (card, name) and not card.startswith(name):
                    raise IllegalMoveError(f"it turns up {card}, not {name}")
            return [(card, name) for card, name in pairs if card == UNKNOWN != name]
    count = f"{len(shown) or 'no'} card{'s' * (len(shown) != 1)}"
    raise IllegalMoveError(f"it turns up {count}, not {' '.join(names)}")
