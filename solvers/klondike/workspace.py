"""One deal's search from start to line, and its memory: small and reused, and larger only while a
hard deal needs it."""

import numpy as np

from winnable.solvers.core.arrays import Record, Records, Words
from winnable.solvers.core.bits import wide
from winnable.solvers.core.budget import Meter
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.backjump import DIVE, can_dive, run_dive, start_dive
from winnable.solvers.klondike.deadends import DEAD_END
from winnable.solvers.klondike.line import WRITER, write_line
from winnable.solvers.klondike.movelist import CARD, KEY, MOVES
from winnable.solvers.klondike.ordering import SHIPPED
from winnable.solvers.klondike.plan import cheap_plan, leaving_order, trail_of_nodes
from winnable.solvers.klondike.prover import PROVER, start_proving
from winnable.solvers.klondike.pruning import settle
from winnable.solvers.klondike.referee import REFEREE, replay
from winnable.solvers.klondike.search import FULL, NODE, PAUSED, SEARCH, WON, best_place, run, start
from winnable.solvers.klondike.state import DEAL, stock_places
from winnable.solvers.klondike.stock import reach_of
from winnable.solvers.klondike.table import SLOT_BYTES

SLICE = 1 << 17  # nodes between looks at the clock
FIRST_STATES = 1 << 20
SLOTS_PER_STATE = 1.25  # when memory is short; otherwise twice that
STATE_BYTES = NODE.itemsize + int(SLOTS_PER_STATE * SLOT_BYTES)
MOST_STATES = 1 << 30  # nodes and slots are numbered in 31 bits
MOST_DEAD_ENDS = 1 << 22
PARTS = 8  # of the memory: one for dead ends, one for arrays being outgrown, the rest for states

SPACE = np.dtype(
    [
        ("is_diving", np.int64),  # which of the two searches is running
        ("length", np.int64),  # of a win, as the referee has counted it
        ("deal", DEAL),
        ("search", SEARCH),
        ("dive", DIVE),
        ("prover", PROVER),
        ("writer", WRITER),
        ("moves", MOVES),
    ]
)


@kernel
def begin(space: Record, nodes: Records, ends: Records) -> None:
    """Start a search of `space.deal`."""
    deal = space.deal
    key = settle(deal, deal.key, wide(-1))
    reach = reach_of(deal, stock_places(key), (1 << deal.waste) - 1, deal.redeals)
    space.search.nodes = 0
    space.is_diving = can_dive(deal, reach)
    start_proving(space.prover, ends)
    start_dive(space.dive, key, reach)
    start(deal, space.search, nodes, key, reach)


@kernel(inline=True)
def work_done(space: Record) -> int:
    """The nodes counted so far, real and relaxed."""
    return int(space.search.nodes + space.prover.steps)


@kernel
def advance(
    space: Record, referee: Record, nodes: Records, table: Words, ends: Records, until: int
) -> int:
    """Search on until about this much work has been done, and return the outcome.

    A win is written out, and replayed by the `referee`, who must hold the starting position.
    """
    deal, search, moves, dive = space.deal, space.search, space.moves, space.dive
    steps = 0
    if space.is_diving:
        outcome = run_dive(deal, dive, search, space.prover.known, ends, until)
        if outcome == FULL:  # the other search can use far more memory
            space.is_diving = False
            start_proving(space.prover, ends)
        elif outcome != WON:
            return outcome
        steps = dive.depth
        for step in range(steps):
            frame = dive.frames[step + 1]
            moves.trail[step, KEY], moves.trail[step, CARD] = frame.unsettled, frame.card
    if not space.is_diving:
        outcome = run(deal, moves, search, nodes, table, space.prover, ends, until)
        if outcome != WON:
            return outcome
        last = wide(search.tops[0, best_place(search, wide(0))])
        steps = trail_of_nodes(deal, moves, nodes, last)
    steps = cheap_plan(deal, moves, deal.key, leaving_order(deal, moves, steps))
    count = write_line(deal, space.writer, moves.plan, steps)
    space.length = replay(referee, space.writer.line, count)
    return WON


class Workspace:
    """The arrays of a search, which take memory only as far as they have been written to."""

    def __init__(self) -> None:
        self.space: Record = np.zeros(1, SPACE)[0]
        self.deal: Record = self.space["deal"]
        self.referee: Record = np.zeros(1, REFEREE)[0]
        self.space["search"]["ordering"]["weights"] = SHIPPED
        self.set_up_by: object = None  # the batch whose rules and memory these are, if any
        self._all_ends = np.empty(MOST_DEAD_ENDS, DEAD_END)
        self._first_nodes = np.empty(FIRST_STATES, NODE)
        self._first_table = np.empty(5 * FIRST_STATES, np.int64)

    def allow(self, memory: int) -> None:
        """Keep to so many bytes from now on, and give back the states that a hard deal took."""
        self._memory, self.set_up_by = memory, None
        self._most = min(memory // PARTS * (PARTS - 2) // STATE_BYTES, MOST_STATES)
        self.nodes = self._first_nodes[: self._most]
        self.table = self._first_table[: self._table_words(len(self.nodes))]
        self.ends = self._all_ends[: memory // PARTS // DEAD_END.itemsize]

    def finish(self, meter: Meter) -> int:
        """Go on with a search that has begun, until its outcome is known or the budget is spent."""
        outcome, space = PAUSED, self.space
        try:
            while outcome == PAUSED and (nodes := meter.next_slice(SLICE)):
                arrays = self.nodes, self.table, self.ends
                outcome = advance(space, self.referee, *arrays, meter.nodes + nodes)
                meter.nodes = self.work
                if outcome == FULL and self._enlarge():
                    outcome = PAUSED
        finally:
            self.allow(self._memory)
        return outcome

    @property
    def work(self) -> int:
        return int(self.space["search"]["nodes"] + self.space["prover"]["steps"])

    def _table_words(self, states: int) -> int:
        return 2 * int(SLOTS_PER_STATE * min(2 * states, self._most))

    def _enlarge(self) -> bool:
        if len(self.nodes) == self._most:
            return False
        # The last step is a long one, so that the old and new arrays never exceed the limit.
        states = self._most if 16 * len(self.nodes) > self._most else 4 * len(self.nodes)
        try:
            nodes = np.empty(states, NODE)
            table = np.empty(self._table_words(states), np.int64)
        except MemoryError:
            return False
        nodes.view(np.uint8)[: self.nodes.nbytes] = self.nodes.view(np.uint8)
        self.nodes, self.table = nodes, table
        self.space["search"]["slots"] = 0
        return True
