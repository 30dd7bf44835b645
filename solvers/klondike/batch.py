"""A study's deals, from the seed to the row in one kernel."""

import functools

import numpy as np

from winnable.rules import klondike
from winnable.rules.cards import DECK
from winnable.rules.klondike import Rules
from winnable.rules.solitaire import line_length
from winnable.solvers.core.arrays import Bytes, Record, Records, Words
from winnable.solvers.core.batch import (
    HARD,
    NONE,
    UNWINNABLE,
    WINNABLE,
    BatchSolver,
    Row,
    Seeds,
    finish_deal,
)
from winnable.solvers.core.budget import Budget, Meter
from winnable.solvers.core.kernel import kernel
from winnable.solvers.core.shuffle import shuffle
from winnable.solvers.klondike.pruning import ALL_PRUNINGS
from winnable.solvers.klondike.referee import NOT_A_WIN, adopt_rules, deal_out
from winnable.solvers.klondike.search import LOST, WON
from winnable.solvers.klondike.solve import checked_line, solve, verdict_of, workspace
from winnable.solvers.klondike.state import describe_shuffle, set_rules
from winnable.solvers.klondike.workspace import SLICE, advance, begin, work_done

DEAL_WORK = 500  # dealing, planning and replaying take about as long as so many nodes
TIMED_SLICE = 1 << 13  # under a time limit: the nodes that a deal gets before its clock starts


@kernel
def _solve_seeds(
    batch: Record,
    seeds: Seeds,
    rows: Words,
    deck: Bytes,
    space: Record,
    referee: Record,
    nodes: Records,
    table: Words,
    ends: Records,
    until: int,
) -> int:
    while True:
        shuffle(seeds[batch.next], deck)
        describe_shuffle(space.deal, deck)
        deal_out(referee, deck)
        begin(space, nodes, ends)
        outcome = advance(space, referee, nodes, table, ends, until)
        is_won = outcome == WON and space.length != NOT_A_WIN
        if not is_won and outcome != LOST:
            return HARD  # a refused line too, which is raised from Python
        verdict, length = (WINNABLE, space.length) if is_won else (UNWINNABLE, NONE)
        work = work_done(space)
        status = finish_deal(batch, rows, verdict, work, length, NONE, work + DEAL_WORK)
        if status:
            return status


class KlondikeBatch(BatchSolver):
    """Its rows are those that `solve` gives for the same deals."""

    slice_work = SLICE

    def __init__(self, rules: Rules, budget: Budget) -> None:
        super().__init__(budget)
        self._rules = rules

    def advance(self, batch: Record, seeds: Seeds, rows: Words) -> int:
        work = workspace()
        if work.set_up_by is not self:
            work.allow(self.budget.table_bytes)
            work.deal["prunings"], work.deal["eager"] = ALL_PRUNINGS, False
            set_rules(work.deal, self._rules)
            adopt_rules(work.referee, self._rules)
            work.set_up_by = self
        search = work.space, work.referee, work.nodes, work.table, work.ends
        until = min(TIMED_SLICE if self.budget.time_limit else SLICE, self.budget.max_nodes)
        deck = np.empty(len(DECK), np.uint8)
        return _solve_seeds(batch, seeds, rows, deck, *search, until)

    def solve_singly(self, seed: int, begun: bool) -> Row:
        position, work = klondike.deal(seed), workspace()
        if begun:
            meter = Meter(self.budget)
            meter.nodes = work.work
            verdict, nodes = verdict_of(work, work.finish(meter)), meter.nodes
            line = checked_line(work, position, self._rules) if verdict == "winnable" else ()
        else:
            found = solve(position, self._rules, self.budget)
            verdict, nodes, line = found.verdict, found.nodes, found.moves
        return verdict, nodes, line_length(line) if verdict == "winnable" else None, None

    def audit(self, seed: int, length: int) -> None:
        checked_line(workspace(), klondike.deal(seed), self._rules)


@functools.cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    KlondikeBatch(Rules(), Budget())([0])
