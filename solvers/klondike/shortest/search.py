"""The Python side of the search in `frontier`: its memory, its slices, and the plan it finds."""

import contextlib
import functools
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from winnable.rules import klondike
from winnable.rules.cards import DECK, RANK
from winnable.rules.klondike import FOUNDATION, Position, Rules
from winnable.rules.solitaire import STOCK, Move
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.klondike.cardsets import (
    ALL,
    BIT,
    CARD,
    SUIT_CARDS,
)
from winnable.solvers.klondike.shortest.bounds import fill_pile_table
from winnable.solvers.klondike.shortest.frontier import (
    FRONTIER,
    NODE,
    REPLACED,
    expand,
    offer,
    reindex,
)
from winnable.solvers.klondike.shortest.moves import MAX_STEPS
from winnable.solvers.klondike.shortest.state import HEIGHTS_SHIFT, describe_deal, pack
from winnable.solvers.klondike.steps import Step

SLICE = 1 << 19  # nodes between looks at the clock
FIRST_SLOTS = 1 << 14
MOST_SLOTS = 1 << 31  # nodes are numbered in 31 bits
LOAD = 0.7  # of the table
SLOT_BYTES = 8
_LOWEST_FIRST = sorted(CARD, key=lambda card: (RANK[card], BIT["A" + card[1]]))


class Search:
    """A search for the fewest moves that get `goal` cards home or, given a `floor` of the cards
    that must be left out, for the best score."""

    def __init__(
        self, start: Position, rules: Rules, floor: int | None = None, goal: int = len(DECK)
    ) -> None:
        self._start, self._rules = start, rules
        self._deal = describe_deal(start, rules, floor, goal)
        self._piles = np.zeros(self._deal["strides"][-1], np.uint8)
        self._to_win = floor is None and goal == len(DECK)
        if self._to_win:
            fill_pile_table(self._deal, self._piles)
        self._front: Record = np.zeros(1, FRONTIER)[0]
        self._front["stored"], self._front["bound"] = 1, REPLACED
        self._table = np.zeros(FIRST_SLOTS, np.int64)
        self._nodes = np.empty(int(LOAD * FIRST_SLOTS), NODE)
        self._followed: list[Step] = []
        self._open(start, ALL, 0)

    @property
    def bound(self) -> int:
        """The best line's length, or the cards that it leaves out."""
        return int(self._front["bound"])

    @property
    def is_proved(self) -> bool:
        return not self._front["open"] or self.bound <= int(self._deal["floor"])

    def follow(self, win: Sequence[Move]) -> None:
        """Take a line to the goal as the one to beat, and search from each position on it too."""
        position, unmoved, length = self._start, pack(self._start, self._rules)[0] & ALL, 0
        for move in win:
            position = klondike.play(position, move, self._rules)
            length += move.target != STOCK
            bit = 1 << BIT[move.card] if move.card else 0
            if bit & unmoved or FOUNDATION in (move.source, move.target):
                unmoved &= ~bit
                self._followed.append(Step(move.card or "", move.target == FOUNDATION))
                self._open(position, unmoved, length)

    def run(self, meter: Meter) -> None:
        """Search until the best line is proved, or the meter's budget runs out."""
        front = self._front
        while not self.is_proved and (count := meter.next_slice(SLICE)):
            if front["stored"] + MAX_STEPS > len(self._nodes) and not self._enlarge(meter):
                break
            before, room = int(front["searched"]), len(self._nodes)
            expand(self._deal, front, self._nodes, self._table, self._piles, before + count, room)
            meter.nodes += int(front["searched"]) - before

    def plan(self) -> list[Step]:
        """The steps of the best line."""
        chain, index = [], int(self._front["best"])
        while index > 0:
            first, second, index = self._nodes[index].item()[:3]
            chain.append((first & ALL, _home(second)))
        plan = self._followed[:~index]
        for (unmoved, home), (left, now_home) in pairwise(chain[::-1]):
            card = home ^ now_home or unmoved ^ left
            plan.append(Step(CARD[card.bit_length() - 1], now_home > home))
        if self._to_win:
            plan += [
                Step(card, True) for card in _LOWEST_FIRST if not (chain[0][1] >> BIT[card]) & 1
            ]
        return plan

    def _open(self, position: Position, unmoved: int, cost: int) -> None:
        self._front["steps"][0, :3] = *pack(position, self._rules, unmoved), cost
        parent = ~len(self._followed)
        offer(self._deal, self._front, self._nodes, self._table, self._piles, 1, parent)

    def _enlarge(self, meter: Meter) -> bool:
        """Make room for more nodes, if memory and time allow. If not, the search cannot go on."""
        memory, stored = meter.budget.table_bytes, int(self._front["stored"])
        slots = min(2 * len(self._table), MOST_SLOTS)
        # The table is freed while the nodes are copied, and new nodes take memory only once used.
        if 2 * self._nodes.nbytes > memory:
            return False
        if (
            room := min(LOAD * slots, (memory - SLOT_BYTES * slots) / NODE.itemsize)
        ) < 1.1 * stored:
            return False
        with contextlib.suppress(MemoryError):
            nodes = np.empty(int(room), NODE)
            self._table = np.zeros(slots, np.int64)
            nodes.view(np.uint8)[: self._nodes.nbytes] = self._nodes.view(np.uint8)
            self._nodes = nodes
            for first in range(1, stored, 4 * SLICE):
                if not meter.next_slice(1):
                    return False
                reindex(self._deal, nodes, self._table, first, min(first + 4 * SLICE, stored))
            return True
        return False


def _home(second: int) -> int:
    heights = ((second >> (HEIGHTS_SHIFT + 4 * suit)) & 15 for suit in range(4))
    suits = zip(SUIT_CARDS.tolist(), heights, strict=True)
    return sum(cards & ((1 << (4 * height)) - 1) for cards, height in suits)


@functools.cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    search = Search(klondike.deal(0), Rules())
    search.run(Meter(Budget(max_nodes=1)))
    reindex(search._deal, search._nodes, search._table, 1, 1)
