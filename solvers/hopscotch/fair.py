"""The fair player: a network's estimates, over many readings of the table, one card ahead.

A card in a reserve can fill any of up to four slots, and nothing obliges a player to decide which
until it leaves. So the player keeps its best readings from turn to turn, improves them by
exchanging slots, and judges a move by how well the readings together meet the next card. It makes
no foundation move before it has to. Once no win is left, it plays for the score.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from winnable.rules.cards import RANK, Pile
from winnable.rules.errors import check_range
from winnable.rules.hopscotch import STOCK_SIZE
from winnable.rules.solitaire import WASTE, Move
from winnable.solvers.core.arrays import Doubles, Words
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.hopscotch import readings as kernels
from winnable.solvers.hopscotch.beam import sweep
from winnable.solvers.hopscotch.ceiling import Ceiling, ceiling
from winnable.solvers.hopscotch.greedy import greedy_moves
from winnable.solvers.hopscotch.network import chance, player_network
from winnable.solvers.hopscotch.plans import CHAIN
from winnable.solvers.hopscotch.readings import FOUNDATION
from winnable.solvers.hopscotch.task import Keeper, Task, bare_plan, task_of
from winnable.solvers.hopscotch.view import View

DEFAULT_EFFORT = 32  # the readings that are kept from turn to turn
MOST_EFFORT = 1024
POLISHED = 8  # of every so many readings, the best has its neighbours tried
CONSULTED = 2  # and of every so many, the best meets the next card
CANDIDATES = 4  # placements that are looked into,
MARGIN = 1.0  # unless they trail the best by this much, in log-odds
RETRY_MARGIN = 0.25  # the same for placements of the next card, from one reading to another
READING_WIDTH = 8  # times the effort: the beam that reads a table afresh
SALVAGE_WIDTH = 16  # the beam that picks a move in a lost game
SALVAGE_STOCK = 8  # with more cards unseen, the rule of thumb scores more than that beam


class Tableau(NamedTuple):
    """The cards in the reserves, lower ones first, and the readings of them, best first."""

    bare: Words
    cards: Pile
    piles: Words
    readings: Words


class Placement(NamedTuple):
    moves: tuple[Move, ...]  # the last one places the waste's card
    estimate: float
    table: Tableau  # afterwards


class FairPlayer:
    """Plays one game. A move that has used up `budget` does without the look-ahead."""

    def __init__(self, effort: int = DEFAULT_EFFORT, budget: Budget | None = None) -> None:
        self.effort = check_range("the effort", effort, 1, MOST_EFFORT)
        self.budget = budget or Budget()
        self.nodes = 0
        self._network = player_network()
        self.table: Tableau | None = None  # as the last move left it, if it has readings
        self._lost = False

    def __call__(self, view: View) -> tuple[Move, ...]:
        """The moves that place the waste's card, or that end a game whose stock is empty."""
        if not view.waste:
            return () if view.unseen else self.finish(view)
        if not self._lost:
            table = self.table or self.read(view)
            self._lost, self.table = not len(table.readings), None
            if found := self.placements(view, table):
                self.table = found[0].table
                return found[0].moves
        return self.play_for_score(view) if self._lost else self.salvage(view)

    def read(self, view: View) -> Tableau:
        """Find readings from nothing. There are none only if no order of the stock wins."""
        task, meter = task_of(view), Meter(Budget())
        piles = np.array(task.piles, np.int64)
        readings = np.empty((0, task.laid), np.int64)
        if (top := self._ceiling(task)).score == STOCK_SIZE:
            found = sweep(task, self._network, READING_WIDTH * self.effort, 0, meter).slots
            readings = np.concatenate((found, np.array([top.slots], np.int64)))
            self.nodes += meter.nodes
        return Tableau(task.bare, task.cards, piles, self._polish(task.bare, piles, readings))

    def placements(self, view: View, table: Tableau, every: bool = False) -> list[Placement]:
        """The likely placements of the waste's card, or `every` one, that can win; best first."""
        meter, before = Meter(self.budget), self.nodes
        bare, _, piles, readings = table
        rank = RANK[view.waste[0]]
        found, odds = kernels.placements(self._network, bare, piles, readings, rank, every)
        self.nodes += len(found)
        longer = kernels.extended(bare, readings, rank)
        options = [
            self._follow(view, table, longer, found[index].tolist(), odds[index])
            for index in _distinct(view, found, odds, every)
        ]
        if len(options) == 1 and not every:
            return options
        weighed = []
        for option in options:
            meter.nodes = self.nodes - before
            if not meter.next_slice(1):
                return options
            weighed.append(option._replace(estimate=self.estimate(option.table)))
        return sorted(weighed, key=lambda option: -option.estimate)

    def estimate(self, table: Tableau) -> float:
        """The network's chance of a win, before the next card is turned."""
        if not len(table.readings):
            return 0.0
        readings = table.readings[: max(1, self.effort // CONSULTED)]
        estimate, nodes = kernels.look_ahead(
            self._network, table.bare, table.piles, readings, RETRY_MARGIN
        )
        self.nodes += nodes
        return estimate

    def play_for_score(self, view: View) -> tuple[Move, ...]:
        """The moves that place the waste's card in a game that cannot be won."""
        if view.unseen <= SALVAGE_STOCK:
            return self.salvage(view)
        moves: tuple[Move, ...] = ()
        while view.waste:
            moves += (step := greedy_moves(view))
            view = view.after(step)
        return moves

    def salvage(self, view: View) -> tuple[Move, ...]:
        """The placement of the waste's card that strands the fewest slots."""
        task, meter = task_of(view, view.waste), Meter(Budget())
        slots, piles, _ = sweep(task, self._network, SALVAGE_WIDTH, STOCK_SIZE, meter)
        self.nodes += meter.nodes
        moves = task.moves(slots[0].tolist(), piles[0].tolist())
        return moves[: [move.source for move in moves].index(WASTE) + 1]

    def finish(self, view: View) -> tuple[Move, ...]:
        """The best way to play out the reserves, once every card has been placed."""
        task = task_of(view)
        return task.moves(self._ceiling(task).slots, task.piles)

    def _ceiling(self, task: Task) -> Ceiling:
        top = ceiling(task, meter := Meter(Budget()))
        assert top is not None  # no table has as many states as that budget allows
        self.nodes += meter.nodes
        return top

    def _follow(
        self, view: View, table: Tableau, longer: Words, placement: list[int], odds: float
    ) -> Placement:
        """Make a placement, and bring the readings along."""
        (card,), (index, slot, target, cleared) = view.waste, placement
        reading = table.readings[index]
        laid = zip(table.cards, reading.tolist(), table.piles.tolist(), strict=True)
        keeper = Keeper(view.heights, list(laid))
        moves = keeper.clear(cleared)
        moves.append(keeper.place(card, slot, target, hold_back=target != FOUNDATION))

        guide, readings = np.append(reading, slot), longer.copy()
        kernels.conform(readings, guide, cleared)
        stays = ((cleared >> guide) & 1) == 0
        bare = bare_plan(keeper.heights, len(view.reserves))
        cards = tuple(card for card, kept in zip((*table.cards, card), stays, strict=True) if kept)
        piles = np.append(table.piles, target)[stays]
        readings = self._polish(bare, piles, np.ascontiguousarray(readings[:, stays]))
        return Placement(tuple(moves), chance(odds), Tableau(bare, cards, piles, readings))

    def _polish(self, bare: Words, piles: Words, readings: Words) -> Words:
        """The best of these readings and of the neighbours of their best."""
        readings, odds = self._best(readings, self._rate(bare, piles, readings))
        near = kernels.neighbours(bare, readings[: -(-self.effort // POLISHED)])
        odds = np.concatenate((odds, self._rate(bare, piles, near)))
        return self._best(np.concatenate((readings, near)), odds)[0]

    def _best(self, readings: Words, odds: Doubles) -> tuple[Words, Doubles]:
        """Readings with equal odds nearly always make the same plan, so one of them is kept."""
        costs, places = np.unique(-odds, return_index=True)
        places = places[costs < np.inf][: self.effort]
        return readings[places], odds[places]

    def _rate(self, bare: Words, piles: Words, readings: Words) -> Doubles:
        self.nodes += len(readings)
        return kernels.rate(self._network, bare, piles, readings)


def _distinct(view: View, found: Words, odds: Doubles, every: bool) -> Iterator[int]:
    """The numbers of the most promising placements that differ on the table.

    For `every` one, each pile is a candidate, and has as many ways as a whole turn otherwise does.
    """
    seen: dict[int, set[tuple[int, int]]] = {}
    order = np.argsort(-odds, kind="stable")
    if len(order) and not every:
        order = order[odds[order] >= odds[order[0]] - MARGIN]
    for index, (_, slot, target, cleared) in zip(order, found[order].tolist(), strict=True):
        if target == FOUNDATION:
            target += slot // CHAIN
        elif not view.reserves[target] and not every:
            target = view.reserves.index(())
        ways = seen.setdefault(target if every else 0, set())
        if len(ways) < CANDIDATES and (target, cleared) not in ways:
            ways.add((target, cleared))
            yield index
