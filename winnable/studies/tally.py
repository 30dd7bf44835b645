"""Running totals of a study's rows. Their size does not depend on the number of deals."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from winnable.core.intervals import Interval, paired, wilson
from winnable.core.players import Outcome, Verdicts
from winnable.studies.plan import Plan

HISTORY_GROWTH = 1.03  # the estimate is noted each time the deals have grown by this factor


class Checkpoint(NamedTuple):
    deals: int
    won: int
    unknown: int


def two_figures(number: int) -> int:
    """`number` rounded down to two significant figures."""
    unit: int = 10 ** max(0, len(str(number)) - 2)
    return number - number % unit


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

    def add(self, outcome: Outcome) -> None:
        verdict, nodes, length, score, payout = outcome
        self.deals += 1
        self.nodes += nodes
        self.verdicts[verdict] += 1
        self.efforts[verdict][two_figures(nodes)] += 1
        if length is not None:
            self.lengths[length] += 1
        if score is not None:
            self.scores[score] += 1
        if payout is not None:
            self.payouts[payout] += 1
        if self.deals >= self._next_checkpoint:
            self._history.append(self.now)
            self._next_checkpoint = self.deals * HISTORY_GROWTH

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
        self.joint: Counter[tuple[str, ...]] = Counter()

    @property
    def deals(self) -> int:
        return self.sides[0].deals

    def add(self, row: Sequence[Outcome]) -> None:
        for side, outcome in zip(self.sides, row, strict=True):
            side.add(outcome)
        self.joint[tuple([outcome.verdict for outcome in row])] += 1

    def crossed(self, a: int, b: int, favoured: int | None = None) -> tuple[int, int, int, int]:
        """The deals won by both, only a, only b and neither.

        An unknown deal counts as won only for the `favoured` side.
        """

        def wins(side: int, verdicts: tuple[str, ...]) -> bool:
            words = self.sides[side].words
            return verdicts[side] in (words.won, words.unknown if side == favoured else None)

        cells: Counter[tuple[bool, bool]] = Counter()
        for verdicts, count in self.joint.items():
            cells[wins(a, verdicts), wins(b, verdicts)] += count
        return cells[True, True], cells[True, False], cells[False, True], cells[False, False]

    def difference(self, a: int, b: int, favoured: int | None = None) -> Interval:
        """The interval of a's rate less b's. Against a looser side that is one share of deals."""
        both, only_a, only_b, neither = self.crossed(a, b, favoured)
        first, second = self._plan.sides[a], self._plan.sides[b]
        if not only_b and first.is_looser(second):
            return wilson(only_a, self.deals)
        if not only_a and second.is_looser(first):
            low, high = wilson(only_b, self.deals)
            return Interval(-high, 0.0 - low)  # never -0.0
        return paired(both, only_a, only_b, neither)
