"""A study's deals, from the seed to the row, in one kernel.

A narrow beam decides nearly every deal with four reserves, and most with three or one. That is how
`solve` begins too, so a row is the same whichever way it was found. Other deals go to `solve`.
"""

import threading
from typing import NamedTuple

import numpy as np

from winnable.rules import hopscotch
from winnable.rules.cards import DECK, RANK
from winnable.rules.errors import IllegalMoveError
from winnable.rules.hopscotch import BASES, Rules
from winnable.rules.solitaire import DRAW, Move
from winnable.solvers.core.arrays import Bytes, Record, Words
from winnable.solvers.core.batch import (
    BATCH,
    HARD,
    NONE,
    UNWINNABLE,
    WINNABLE,
    BatchSolver,
    Row,
    Seeds,
    finish_deal,
)
from winnable.solvers.core.bits import wide
from winnable.solvers.core.budget import Budget
from winnable.solvers.core.kernel import kernel
from winnable.solvers.core.shuffle import shuffle
from winnable.solvers.hopscotch import referee
from winnable.solvers.hopscotch.beam import Beam, advance, begin, new_beam, trace
from winnable.solvers.hopscotch.network import solver_network
from winnable.solvers.hopscotch.plans import CHAIN, RESERVES, SLOTS
from winnable.solvers.hopscotch.referee import (
    CARD,
    FIRST_FOUNDATION,
    FIRST_RESERVE,
    SOURCE,
    STOCK_PILE,
    TARGET,
    WASTE_PILE,
)
from winnable.solvers.hopscotch.solve import GROWTH, NARROW, solve, warm_up
from winnable.solvers.hopscotch.task import task_of
from winnable.solvers.hopscotch.view import view_of

_RANK_OF = np.array([0 if card in BASES else RANK[card] for card in DECK])  # 0 is not in the stock
_NO_CARD = -1
_WHOLE_SWEEP = 1 << 30  # more work than a narrow sweep can take


class _Workspace(NamedTuple):
    beam: Beam
    bare: Words
    deck: Bytes
    cards: Words  # of the stock
    slots: Words  # that the plan found promises them
    reserves: Words  # and lays them on
    below: Words  # for each card on a reserve, the place in the stock of the one it covers
    tops: Words  # and for each reserve, of its top card
    filled: Words  # how many slots of each foundation
    line: Words
    piles: Words  # the referee's


def _new_workspace(rules: Rules) -> _Workspace:
    any_deal = hopscotch.deal(0)
    task = task_of(view_of(any_deal, rules), any_deal.stock)
    return _Workspace(
        new_beam(task, solver_network(task.ranks), NARROW),
        task.bare,
        deck=np.zeros(len(DECK), np.uint8),
        cards=np.zeros(SLOTS, np.int64),
        slots=np.zeros(SLOTS, np.int64),
        reserves=np.zeros(SLOTS, np.int64),
        below=np.zeros(SLOTS, np.int64),
        tops=np.zeros(len(hopscotch.RESERVES), np.int64),
        filled=np.zeros(len(BASES), np.int64),
        line=np.zeros((3 * SLOTS, CARD + 1), np.int64),
        piles=referee.new_piles(),
    )


class HopscotchBatch(BatchSolver):
    slice_work = 4000  # nodes

    def __init__(self, rules: Rules, budget: Budget, best_score: bool = False) -> None:
        super().__init__(budget)
        self._rules, self._best_score = rules, best_score
        self._threads = threading.local()
        warm_up()
        seeds, rows = np.zeros(1, np.uint64), np.zeros((1, 4), np.int64)
        _solve_seeds(self._space, np.zeros(1, BATCH)[0], seeds, rows, 0, NONE)  # compiles it

    @property
    def _space(self) -> _Workspace:
        """This thread's."""
        if not hasattr(self._threads, "space"):
            self._threads.space = _new_workspace(self._rules)
        space: _Workspace = self._threads.space
        return space

    def advance(self, batch: Record, seeds: Seeds, rows: Words) -> int:
        score = SLOTS if self._best_score else NONE
        return _solve_seeds(self._space, batch, seeds, rows, self.budget.max_nodes, score)

    def solve_singly(self, seed: int, begun: bool) -> Row:
        found = solve(hopscotch.deal(seed), self._rules, self.budget, self._best_score)
        length = len(found.moves) if found.verdict == "winnable" else None
        return found.verdict, found.nodes, length, found.best_score

    def audit(self, seed: int, length: int) -> None:
        moves = [
            Move(referee.PILES[source], referee.PILES[target], DECK[card]) if source else DRAW
            for source, target, card in self._space.line[:length].tolist()
        ]
        try:
            won = hopscotch.replay(hopscotch.deal(seed), moves, self._rules).is_won
        except IllegalMoveError:
            won = False
        if not won:
            raise RuntimeError(f"the two referees disagree about the line for seed {seed}")


@kernel(inline=True)
def _note(line: Words, length: int, source: int, target: int, card: int) -> int:
    line[length, SOURCE], line[length, TARGET], line[length, CARD] = source, target, card
    return length + 1


@kernel(inline=True)
def _fills(space: _Workspace, turn: int) -> int:
    """Fill the slot of this turn's card if it is next. Gives its foundation's pile, or else 0."""
    foundation, place = divmod(space.slots[turn], CHAIN)
    if space.filled[foundation] != place:
        return 0
    space.filled[foundation] += 1
    return int(FIRST_FOUNDATION + foundation)


@kernel(inline=True)
def _write_line(space: _Workspace) -> int:
    """Turn the plan into moves, and give their number."""
    line, tops, length = space.line, space.tops, 0
    for pile in range(len(tops)):
        tops[pile], space.filled[pile] = _NO_CARD, 0
    for turn in range(SLOTS):
        length = _note(line, length, STOCK_PILE, WASTE_PILE, _NO_CARD)
        target = _fills(space, turn)
        if not target:
            pile = space.reserves[turn]
            target, space.below[turn], tops[pile] = FIRST_RESERVE + pile, tops[pile], turn
        length = _note(line, length, WASTE_PILE, target, space.cards[turn])
        pile = 0
        while pile < len(tops):
            top = tops[pile]
            target = 0 if top == _NO_CARD else _fills(space, top)
            if target:
                length = _note(line, length, FIRST_RESERVE + pile, target, space.cards[top])
                tops[pile] = space.below[top]
            pile = 0 if target else pile + 1
    return length


@kernel(inline=True)
def _deal(space: _Workspace, seed: np.uint64) -> None:
    shuffle(seed, space.deck)
    timetable, turn = space.beam.network.timetable, 0
    for rank in range(len(timetable)):
        timetable[rank] = 0
    for card in space.deck:
        if _RANK_OF[card]:
            space.cards[turn], space.beam.ranks[turn] = card, _RANK_OF[card]
            timetable[_RANK_OF[card]] |= 1 << turn
            turn += 1


@kernel
def _solve_seeds(
    space: _Workspace, batch: Record, seeds: Seeds, rows: Words, max_nodes: int, score: int
) -> int:
    while True:
        _deal(space, seeds[batch.next])
        beam, state, zero = space.beam, space.beam.state[0], wide(0)
        nodes, width = 0, wide(1)
        while True:
            begin(beam, space.bare, width, zero, zero, zero == 0)
            advance(beam, wide(_WHOLE_SWEEP))
            nodes += state.nodes
            if nodes >= max_nodes:
                return HARD
            if state.count:
                break
            # A best score is looked for between sweeps, and those nodes count too.
            if score != NONE or (width == NARROW and not state.complete):
                return HARD
            if state.complete:
                break
            width *= GROWTH
        verdict, length = UNWINNABLE, NONE
        if state.count:
            trace(beam.history, zero, space.slots, space.reserves)
            verdict, length = WINNABLE, _write_line(space)
            line = space.line[:length]
            if referee.replay(space.deck, space.bare[RESERVES], line, space.piles) != SLOTS:
                raise RuntimeError("the solver planned a line that does not win")
        status = finish_deal(batch, rows, verdict, nodes, length, score, nodes)
        if status:
            return status
