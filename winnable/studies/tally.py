"""Running totals of a study's rows. Their size does not depend on the number of deals."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from winnable.core.intervals import Interval, paired, wilson
from winnable.core.players import Verdicts
from winnable.solvers.core.arrays import Words
from winnable.studies.plan import Plan
from winnable.studies.rows import LENGTH, NODES, NONE, PAYOUT, SCORE, UNKNOWN, VERDICT, WON, Rows

HISTORY_GROWTH = 1.03  # the estimate is noted each time the deals have grown by this factor
_POWERS = 10 ** np.arange(19)


class Checkpoint(NamedTuple):
    deals: int
    won: int
    unknown: int


def two_figures(numbers: Words) -> Words:
    """Each rounded down to two significant figures."""
    units = _POWERS[np.maximum(0, _POWERS.searchsorted(numbers, side="right") - 2)]
    rounded: Words = numbers - numbers % units
    return rounded


def count_into(counter: Counter[int], numbers: Words) -> None:
    """Count those that are not NONE."""
    if len(numbers := numbers[numbers != NONE]):
        found, counts = np.unique(numbers, return_counts=True)
        counter.update(dict(zip(found.tolist(), counts.tolist(), strict=True)))


class SideTally:
    def __init__(self, words: Verdicts) -> None:
        self.words = words
        self.deals = 0
        self.nodes = 0
        self.verdicts: Counter[str | None] = Counter()
        self.efforts: dict[str, Counter[int]] = {word: Counter() for word in words if word}
        self.lengths: Counter[int] = Counter()
        self.scores: Counter[int] = Counter()
        self.payouts: Counter[int] = Counter()
        self._history: list[Checkpoint] = []
        self._next_checkpoint = 1.0

    def add(self, values: Words) -> None:
        """Take in this side's values, by deal and column."""
        verdicts, before = values[:, VERDICT], self.now
        while (deals := math.ceil(self._next_checkpoint)) <= before.deals + len(values):
            so_far = np.bincount(verdicts[: deals - before.deals], minlength=len(self.words))
            won, unknown = before.won + int(so_far[WON]), before.unknown + int(so_far[UNKNOWN])
            self._history.append(Checkpoint(deals, won, unknown))
            self._next_checkpoint = deals * HISTORY_GROWTH
        self.deals += len(values)
        self.nodes += int(values[:, NODES].sum())
        efforts = two_figures(values[:, NODES])
        for code, word in enumerate(self.words):
            if word and len(nodes := efforts[verdicts == code]):
                self.verdicts[word] += len(nodes)
                count_into(self.efforts[word], nodes)
        count_into(self.lengths, values[:, LENGTH])
        count_into(self.scores, values[:, SCORE])
        count_into(self.payouts, values[:, PAYOUT])

    @property
    def now(self) -> Checkpoint:
        won, unknown = self.verdicts[self.words.won], self.verdicts[self.words.unknown]
        return Checkpoint(self.deals, won, unknown)

    @property
    def history(self) -> list[Checkpoint]:
        """The totals as the deals accumulated, ending with the present ones."""
        return [point for point in self._history if point.deals < self.deals] + [self.now]


class Tally:
    """Each side's totals, and how often each combination of their verdicts came up."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.sides = [SideTally(side.player.verdicts) for side in plan.sides]
        self.joint: Counter[bytes] = Counter()  # a byte for each side's verdict

    @property
    def deals(self) -> int:
        return self.sides[0].deals

    def add(self, rows: Rows) -> None:
        for index, side in enumerate(self.sides):
            side.add(rows.values[:, index])
        verdicts = np.ascontiguousarray(rows.values[:, :, VERDICT], np.uint8)
        self.joint.update(verdicts.view(f"V{len(self.sides)}").ravel().tolist())

    def crossed(self, a: int, b: int, favoured: int | None = None) -> tuple[int, int, int, int]:
        """The deals won by both, only a, only b and neither.

        An unknown deal counts as won only for the `favoured` side.
        """

        def wins(side: int, verdicts: bytes) -> bool:
            return verdicts[side] == WON or (verdicts[side] == UNKNOWN and side == favoured)

        cells: Counter[tuple[bool, bool]] = Counter()
        for verdicts, count in self.joint.items():
            cells[wins(a, verdicts), wins(b, verdicts)] += count
        return cells[True, True], cells[True, False], cells[False, True], cells[False, False]

    def looser(self, a: int, b: int, favoured: int | None = None) -> int | None:
        """The one of two sides that is bound to win whatever the other does, if either is."""
        _, only_a, only_b, _ = self.crossed(a, b, favoured)
        first, second = self._plan.sides[a], self._plan.sides[b]
        if not only_b and first.is_looser(second):
            return a
        return b if not only_a and second.is_looser(first) else None

    def difference(self, a: int, b: int, favoured: int | None = None) -> Interval:
        """The interval of a's rate less b's. Against a looser side that is one share of deals."""
        both, only_a, only_b, neither = self.crossed(a, b, favoured)
        if (looser := self.looser(a, b, favoured)) == a:
            return wilson(only_a, self.deals)
        if looser == b:
            low, high = wilson(only_b, self.deals)
            return Interval(-high, 0.0 - low)  # never -0.0
        return paired(both, only_a, only_b, neither)
