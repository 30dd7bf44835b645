"""Cards that no line of play can bring home."""

from winnable.rules.cards import DECK, KING, RANK, SUIT, Card
from winnable.rules.klondike import Position
from winnable.solvers.klondike.shortest.state import unmoved_piles
from winnable.solvers.klondike.steps import PARENTS


def stranded(position: Position) -> int:
    """How many cards stay off the foundations even in a looser game.

    There a pile's top card leaves once the piles hold no lower card of its suit, or one of its
    parents is not buried, or it is a king and a pile is empty. Leaving never harms in that game,
    so the order does not matter. What is left, and all above it in its suit, is stranded.
    """
    piles = [list(pile) for pile in unmoved_piles(position)]

    def is_blocked(card: Card, left: set[Card]) -> bool:
        return any(SUIT[other] == SUIT[card] and RANK[other] < RANK[card] for other in left)

    while True:
        left = {card for pile in piles for card in pile}
        buried = {card for pile in piles for card in pile[:-1]}
        for pile in filter(None, piles):
            top = pile[-1]
            has_place = not all(piles) if RANK[top] == KING else PARENTS[top] - buried
            if has_place or not is_blocked(top, left):
                pile.pop()
                break
        else:
            return sum(card in left or is_blocked(card, left) for card in DECK)
