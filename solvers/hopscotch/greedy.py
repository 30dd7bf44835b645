"""A rule of thumb that a person can follow.

1. Play a card to a foundation whenever you can: the waste's first, and to the shortest foundation.
2. With three or four reserves, keep the last one for kings.
3. Lay any other card where it covers the fewest cards that are needed sooner. Of such piles, take
   the one whose top card is needed most nearly at the same time.
"""

import functools

from winnable.rules.cards import KING, RANK, Card, Pile
from winnable.rules.hopscotch import FOUNDATIONS, RESERVES, SEQUENCES
from winnable.rules.solitaire import WASTE, Move
from winnable.solvers.hopscotch.view import View

RESERVES_WITH_KINGS = 3  # the fewest that leave room for a kings' pile


@functools.lru_cache(maxsize=4096)
def _outlook(heights: tuple[int, ...]) -> tuple[dict[int, str], dict[int, int]]:
    """By rank: the shortest foundation that needs it now, and how many cards a foundation must
    take before one does."""
    ahead = [ranks[height:] for ranks, height in zip(SEQUENCES, heights, strict=True)]
    homes: dict[int, str] = {}
    waits: dict[int, int] = {}
    for number in sorted(range(len(ahead)), key=heights.__getitem__):
        for wait, rank in enumerate(ahead[number]):
            waits[rank] = min(wait, waits.get(rank, wait))
            if wait == 0:
                homes.setdefault(rank, FOUNDATIONS[number])
    return homes, waits


def greedy_moves(view: View) -> tuple[Move, ...]:
    """The next move, or none if it is time to draw or to stop."""
    homes, waits = _outlook(tuple(map(len, view.foundations)))
    for source, pile in zip((WASTE, *RESERVES), (view.waste, *view.reserves), strict=False):
        if pile and (home := homes.get(RANK[pile[-1]])):
            return (Move(source, home, pile[-1]),)
    if not view.waste:
        return ()

    def wait(card: Card) -> int:
        return waits[RANK[card]]

    def harm(pile: Pile) -> tuple[int, int]:
        covered = sum(wait(other) < wait(card) for other in pile)
        return covered, abs(wait(pile[-1]) - wait(card)) if pile else KING

    (card,) = view.waste
    piles = list(range(len(view.reserves)))
    if len(piles) >= RESERVES_WITH_KINGS:
        piles = piles[-1:] if RANK[card] == KING else piles[:-1]
    best = min(piles, key=lambda number: harm(view.reserves[number]))
    return (Move(WASTE, RESERVES[best], card),)
