"""Solving a study's deals in compiled code, from the seed to the row.

A game supplies one kernel. For each seed it shuffles, searches, has its compiled referee replay the
win, and calls `finish_deal`:

    while True:
        shuffle(seeds[batch.next], cards)
        ...  # return HARD if the deal needs more than a slice of work, or more memory
        status = finish_deal(batch, rows, verdict, nodes, length, NONE, work)
        if status:
            return status

It comes back to Python only to let Ctrl-C be seen, to hand over a hard deal, which is finished
under a `Meter`, and to have one win in AUDIT_EVERY replayed by `rules` as well.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from winnable.rules.errors import check_range
from winnable.rules.shuffle import MAX_SEED
from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.budget import Budget, Verdict, before_slice
from winnable.solvers.core.kernel import kernel

AUDIT_EVERY = 100  # wins, beginning with the first
SLICE_SECONDS = 0.05  # more than a slice takes. Under a shorter time limit, deals are played singly

VERDICTS: tuple[Verdict, ...] = ("winnable", "unwinnable", "unknown")
WINNABLE, UNWINNABLE, UNKNOWN = range(3)
GO_ON, BREAK, AUDIT, HARD = range(4)  # what a kernel does next, or why it has come back
VERDICT, NODES, LENGTH, SCORE = range(4)  # the columns of `rows`
NONE = -1  # for a length or a score

BATCH = np.dtype(
    [
        ("next", np.int64),  # the place of the seed in hand
        ("work_left", np.int64),  # before a break
        ("wins", np.int64),
    ]
)

Seeds: TypeAlias = NDArray[np.uint64]
Row: TypeAlias = tuple[Verdict, int, int | None, int | None]  # with nodes, length and score


@kernel(inline=True)
def finish_deal(
    batch: Record, rows: Words, verdict: int, nodes: int, length: int, score: int, work: int
) -> int:
    """Write the row of the deal in hand. Return GO_ON, or else what the kernel must return.

    `work` is all that the deal cost, in the units of `BatchSolver.slice_work`.
    """
    row = rows[batch.next]
    row[VERDICT], row[NODES], row[LENGTH], row[SCORE] = verdict, nodes, length, score
    batch.next += 1
    batch.work_left -= work
    if verdict == WINNABLE:
        batch.wins += 1
        if (batch.wins - 1) % AUDIT_EVERY == 0:
            return AUDIT
    return BREAK if batch.work_left <= 0 or batch.next == len(rows) else GO_ON


class BatchSolver(ABC):
    """Called with native seeds, gives their rows. A row does not depend on the other seeds.

    A cluster's worker may call one solver from several threads, so each needs its own arrays.
    """

    slice_work: int  # about 10 ms of it

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._wins = 0

    @abstractmethod
    def advance(self, batch: Record, seeds: Seeds, rows: Words) -> int:
        """Run the game's kernel, and return what it does."""

    @abstractmethod
    def solve_singly(self, seed: int, begun: bool) -> Row:
        """Solve one deal under a `Meter`, with any win replayed by `rules`.

        `begun`: the kernel has just given this deal up as HARD, so its search can be resumed.
        """

    @abstractmethod
    def audit(self, seed: int, length: int) -> None:
        """Have `rules` deal `seed` and replay the kernel's last line. Raise RuntimeError unless it
        wins at this length."""

    def __call__(self, seeds: Sequence[int]) -> list[Row]:
        if not seeds:
            return []
        for seed in (min(seeds), max(seeds)):
            check_range("a seed", seed, 0, MAX_SEED)
        if (self.budget.time_limit or SLICE_SECONDS) < SLICE_SECONDS:
            return [self.solve_singly(seed, begun=False) for seed in seeds]
        batch, numbers = np.zeros(1, BATCH)[0], np.array(seeds, np.uint64)
        batch["wins"] = self._wins
        rows = np.zeros((len(seeds), SCORE + 1), np.int64)
        hard: dict[int, Row] = {}
        place = 0
        while place < len(seeds):
            before_slice.get()()
            batch["next"], batch["work_left"] = place, self.slice_work
            status = self.advance(batch, numbers, rows)
            place = int(batch["next"])
            if status == AUDIT:
                self.audit(seeds[place - 1], int(rows[place - 1, LENGTH]))
            elif status == HARD:
                hard[place] = self.solve_singly(seeds[place], begun=True)
                place += 1
        self._wins = int(batch["wins"])
        found: list[Row] = [
            (VERDICTS[verdict], nodes, None if length < 0 else length, None if score < 0 else score)
            for verdict, nodes, length, score in rows.tolist()
        ]
        for place, row in hard.items():
            found[place] = row
        return found
