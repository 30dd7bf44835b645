"""The memory of one search: small and reused, and larger only while a hard deal needs it."""

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.klondike.deadends import DEAD_END
from winnable.solvers.klondike.moves import MOVES
from winnable.solvers.klondike.prover import JOINS_AT, MOST_DEPTH, PROVER
from winnable.solvers.klondike.relaxed_moves import OPTIONS
from winnable.solvers.klondike.search import FULL, NODE, PAUSED, SEARCH, run, start
from winnable.solvers.klondike.state import DEAL
from winnable.solvers.klondike.table import SLOT_BYTES

FIRST_STATES = 1 << 20
SLOTS_PER_STATE = 1.25  # when memory is short; otherwise twice that
STATE_BYTES = NODE.itemsize + int(SLOTS_PER_STATE * SLOT_BYTES)
MOST_STATES = 1 << 30  # nodes and slots are numbered in 31 bits
MOST_DEAD_ENDS = 1 << 22
PARTS = 8  # of the memory: one for dead ends, one for arrays being outgrown, the rest for states


class Workspace:
    """A search that can be started, run in slices, and started again.

    Its arrays take memory only as far as they have been written to.
    """

    def __init__(self) -> None:
        self.deal: Record = np.zeros(1, DEAL)[0]
        self.moves: Record = np.zeros(1, MOVES)[0]
        self.search: Record = np.zeros(1, SEARCH)[0]
        self._prover: Record = np.zeros(1, PROVER)[0]
        self._path = np.zeros(MOST_DEPTH, OPTIONS)
        self._all_ends = np.empty(MOST_DEAD_ENDS, DEAD_END)
        self._first_nodes = np.empty(FIRST_STATES, NODE)
        self._first_table = np.empty(5 * FIRST_STATES, np.int64)
        self.release()

    def release(self) -> None:
        """Give back the states that a hard deal took."""
        self.nodes, self._table = self._first_nodes, self._first_table

    def start(self, key: int, reach: int, memory: int, eager: bool = False) -> None:
        """Begin a search of `deal` from this state, in so many bytes."""
        self._most = min(memory // PARTS * (PARTS - 2) // STATE_BYTES, MOST_STATES)
        self.nodes = self._first_nodes[: self._most]
        self._table = self._first_table[: self._table_words(len(self.nodes))]
        self._ends = self._all_ends[: memory // PARTS // DEAD_END.itemsize]
        self._prover["games"] = self._prover["steps"] = 0
        self._prover["head_start"] = JOINS_AT[-1] if eager else 0
        start(self.deal, self.search, self.nodes, key, reach)

    @property
    def work(self) -> int:
        """The nodes counted so far, real and relaxed."""
        return int(self.search["nodes"] + self._prover["steps"])

    def run(self, until: int) -> int:
        """Search on until about this much `work` has been done, and return the outcome."""
        real = self.moves, self.search, self.nodes, self._table
        outcome = run(self.deal, *real, self._prover, self._ends, self._path, until)
        return PAUSED if outcome == FULL and self._enlarge() else outcome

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
        self.nodes, self._table = nodes, table
        self.search["slots"] = 0
        return True
