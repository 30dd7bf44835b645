"""Deciding a Hopscotch position with the stock known, and finding its best score.

Lines raise the score known to be reachable, and proofs lower the score not yet ruled out. The
search over plans, the search over tables and, once a narrow beam has failed, clause learning take
turns, with four times the room in each round.
"""

import functools

from winnable.rules import hopscotch
from winnable.rules.cards import UNKNOWN
from winnable.rules.errors import IllegalMoveError, InputError
from winnable.rules.hopscotch import FOUNDATIONS, STOCK_SIZE, Position, Rules
from winnable.rules.solitaire import Move
from winnable.solvers.core.budget import Budget, Meter, Solution, Verdict
from winnable.solvers.hopscotch import prover
from winnable.solvers.hopscotch.beam import BYTES_A_PLAN, MOST_WIDTH, sweep
from winnable.solvers.hopscotch.ceiling import ceiling
from winnable.solvers.hopscotch.exhaustive import BYTES_A_TABLE, explore
from winnable.solvers.hopscotch.network import solver_network
from winnable.solvers.hopscotch.task import Finding, task_of
from winnable.solvers.hopscotch.view import view_of

GROWTH = 4
MOST_TABLES = 1 << 30
# Tables searched in a round, for each unit of the beam's width. Only a small game can be searched
# to the end, so a large one gets a token share.
TABLES_IF_SMALL, TABLES_IF_LARGE = 4096, 8
SMALL_GAME = 1 << 20  # the ways to lay the cards to come on the reserves
NARROW = 16  # up to this width, the beam looks for a win alone
PROVER_NODES = 128  # in a round, for each unit of the beam's width


def solve(
    position: Position, rules: Rules, budget: Budget, best_score: bool = False, clauses: bool = True
) -> Solution:
    """Win `position` with a replayed line, prove it lost, or run out of budget.

    With `best_score`, a game that is not won comes with the best line found. `clauses=False`
    does without clause learning, for comparison.
    """
    hopscotch.check_position(position, rules)
    if UNKNOWN in position.stock:
        raise InputError("a position with unknown cards cannot be solved; ask for a hint instead")
    warm_up()
    return _Search(position, rules, Meter(budget), best_score).run(clauses)


@functools.cache
def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    search = _Search(hopscotch.deal(0), Rules(), Meter(Budget()), best_score=False)
    ceiling(search.task, search.meter)
    explore(search.task, 1, search.meter)
    search.run(clauses=False)
    prover.warm_up()


class _Search:
    def __init__(self, position: Position, rules: Rules, meter: Meter, best_score: bool) -> None:
        self.position, self.rules, self.meter, self.best_score = position, rules, meter, best_score
        self.task = task_of(view_of(position, rules), position.waste + position.stock)
        self.network = solver_network(self.task.ranks)
        self.line: tuple[Move, ...] = ()
        self.reached, self.possible = position.score, STOCK_SIZE
        self._prover: prover.Prover | None = None

    def run(self, clauses: bool) -> Solution:
        task, meter = self.task, self.meter
        if task.laid and (top := ceiling(task, meter)):
            self.possible = top.score
        small = (
            self.best_score and self.rules.reserves ** (len(task.cards) - task.laid) <= SMALL_GAME
        )
        clauses &= meter.budget.table_bytes >= 2 * prover.BYTES
        room = meter.budget.table_bytes - clauses * prover.BYTES
        widest = min(room // BYTES_A_PLAN, MOST_WIDTH)
        most = min(room // BYTES_A_TABLE, MOST_TABLES)
        width = 1
        while self._is_open():
            if self.possible == STOCK_SIZE:
                self._sweep(width, STOCK_SIZE)
            if clauses and width > NARROW:
                self._prove(width * PROVER_NODES)
            if self.best_score and self._is_open() and self.reached + 1 < STOCK_SIZE:
                self._sweep(width, self.reached + 1)
            if (self.best_score or width > NARROW) and self._is_open():
                tables = width * (TABLES_IF_SMALL if small else TABLES_IF_LARGE)
                tables = most if small and width == widest else min(tables, most)
                self._learn(explore(task, tables, meter), 0)
            if width == widest:
                break
            width = min(width * GROWTH, widest)
        if clauses:
            self._prove(meter.budget.max_nodes)
        return self._solution()

    def _is_open(self) -> bool:
        """Whether there is more to find out, and budget to do it with."""
        wanted = self.best_score or self.possible == STOCK_SIZE
        return wanted and self.reached < self.possible and self.meter.next_slice(1) > 0

    def _sweep(self, width: int, target: int) -> None:
        slots, piles, complete = sweep(
            self.task, self.network, width, STOCK_SIZE - target, self.meter
        )
        moves = self.task.moves(slots[0].tolist(), piles[0].tolist()) if len(slots) else ()
        self._learn(Finding(moves, complete), target)

    def _prove(self, nodes: int) -> None:
        if self.possible == STOCK_SIZE and self._is_open():
            self._prover = self._prover or prover.Prover(self.task)
            self._learn(self._prover.search(nodes, self.meter), STOCK_SIZE)

    def _learn(self, finding: Finding, target: int) -> None:
        """Take in what a search for lines that score `target` or more has found."""
        try:
            score = hopscotch.replay(self.position, finding.moves, self.rules).score
        except IllegalMoveError as error:
            raise RuntimeError(f"the solver planned an illegal move: {error}") from error
        if score > self.reached:
            last = max(n for n, move in enumerate(finding.moves) if move.target in FOUNDATIONS)
            self.reached, self.line = score, finding.moves[: last + 1]
        if finding.complete:
            self.possible = min(self.possible, max(score, target - 1))

    def _solution(self) -> Solution:
        won = self.reached == STOCK_SIZE
        verdict: Verdict = "unwinnable" if self.possible < STOCK_SIZE else "unknown"
        return Solution(
            "winnable" if won else verdict,
            self.line if won or self.best_score else (),
            self.meter.nodes,
            self.meter.seconds,
            self.reached if self.best_score else None,
            self.reached == self.possible if self.best_score else None,
        )
