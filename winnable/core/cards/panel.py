"""A panel of imperfect players for any card game. They know its rules and see only views.

Each looks a few positions ahead, no further than the next unseen card, and plays to the table that
it likes best. They differ in how far they look, and none judges a table quite like another.
"""

import functools
import heapq
import random
from collections.abc import Callable, Sequence
from itertools import count, pairwise
from typing import Any, NamedTuple, TypeAlias

from winnable.core.cards.scene import Layout
from winnable.core.game import AnyGame, AnyView
from winnable.core.play import play_out
from winnable.core.players import Start
from winnable.core.solitaire.grades import Trial
from winnable.rules.cards import RANK, UNKNOWN, Pile
from winnable.rules.solitaire import STOCK, WASTE

FORESIGHTS = (1, 1, 2, 4, 8, 16)  # for each player, the positions opened for one decision
PATIENCE = 25  # decisions without a better table, after which a player gives up
WHIM = 2.0  # the most that a player misjudges a table by

# What a player likes in a table.
SCORED, SPACE, BUILT, NEWS = 5, 2, 1, 1
FACE_DOWN, BURYING, PARKED = -3, -2, -1


class _Child(NamedTuple):
    move: Any
    position: Any
    appeal: int
    is_news: bool  # whether an unseen card shows


Children: TypeAlias = Callable[[Any], Sequence[_Child]]


def try_deal(
    game: AnyGame, start: Any, rules: Any, shown: Callable[..., Pile], layout: Callable[..., Layout]
) -> Trial:
    """`shown` and `layout` are the card game's own.

    Progress goes by the best table reached, since a lost game of Spider seldom scores at all.
    """

    def appeal(position: Any) -> int:
        return SCORED * (game.score(position, rules) or 0) + _appeal(layout(position, rules))

    @functools.cache
    def children(position: Any) -> list[_Child]:
        found = []
        for move in game.legal_moves(position, rules):
            after = game.play(position, move, rules)
            is_news = UNKNOWN in shown(position, move, after, rules)
            found.append(_Child(move, after, appeal(after) + NEWS * is_news, is_news))
        return found

    first = game.view(start, game.seen_at(start, rules), rules).position
    opening, whole = appeal(first), SCORED * len(list(start.cards()))
    wins, progress = 0, 0.0
    for number, foresight in enumerate(FORESIGHTS):
        player = _Player(children, foresight, random.Random(number), opening)
        won = play_out(game, rules, Start(start), player).verdict == game.endings.won
        wins += won
        progress += 1 if won else min(1, (player.record - opening) / whole)
    return Trial(len(FORESIGHTS), wins, progress / len(FORESIGHTS))


class _Player:
    def __init__(
        self, children: Children, foresight: int, generator: random.Random, opening: int
    ) -> None:
        self._children, self._foresight, self._generator = children, foresight, generator
        self._visited: set[Any] = set()
        self.record, self._stalled = opening, 0  # the appeal of the best table so far

    def __call__(self, view: AnyView) -> Sequence[Any]:
        if self._stalled == PATIENCE or view.game.is_won(view.position, view.rules):
            return ()
        self._visited.add(view.position)
        met, order = {view.position}, count()
        waiting: list[tuple[float, int, Any, tuple[_Child, ...]]] = [(0, -1, view.position, ())]
        best: tuple[float, tuple[_Child, ...]] = float("-inf"), ()
        for _ in range(self._foresight):
            if not waiting:
                break
            *_, position, line = heapq.heappop(waiting)
            for child in self._children(position):
                if child.position in met or child.position in self._visited:
                    continue
                met.add(child.position)
                liking, longer = child.appeal + WHIM * self._generator.random(), (*line, child)
                if liking > best[0]:
                    best = liking, longer
                if not child.is_news:
                    heapq.heappush(waiting, (-liking, next(order), child.position, longer))
        _, line = best
        self._visited.update(child.position for child in line)
        self._stalled += 1
        if line and line[-1].appeal > self.record:
            self.record, self._stalled = line[-1].appeal, 0
        return [child.move for child in line]


def _appeal(layout: Layout) -> int:
    """A card that lies alone outside the spread piles is taken to be using up a cell."""
    total = 0
    for spot in layout.spots:
        if spot.shape == "spread":
            total += _pile_appeal(spot.cards[spot.hidden :]) + FACE_DOWN * spot.hidden
        elif spot.pile not in (STOCK, WASTE) and len(spot.cards) == 1:
            total += PARKED
    return total


@functools.lru_cache(maxsize=1 << 14)
def _pile_appeal(face_up: Pile) -> int:
    ranks = [RANK[card] for card in face_up if card in RANK]
    built = sum(lower == upper + 1 for lower, upper in pairwise(ranks))
    burying = sum(rank > min(ranks[:depth]) for depth, rank in enumerate(ranks) if depth)
    return BUILT * built + BURYING * burying if face_up else SPACE
