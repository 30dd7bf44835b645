"""The search as Python sees it: positions and moves of the rules in, scored lines out."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from winnable.rules.checkers import (
    NO_PROGRESS_PLIES,
    Move,
    Position,
    Variant,
    after,
    legal_moves,
    since_progress,
    start,
)
from winnable.rules.errors import check_range
from winnable.solvers.checkers.board import encode, encode_move, variant_flags
from winnable.solvers.checkers.endgames.store import EndgameTables
from winnable.solvers.checkers.endgames.wdl_index import DRAWN, LOSS, WON
from winnable.solvers.checkers.network import Network
from winnable.solvers.checkers.root import deepen, set_root
from winnable.solvers.checkers.threads import Team
from winnable.solvers.checkers.workspace import (
    COUNTED,
    DISTANT_WIN,
    MAX_DEPTH,
    PAST,
    PROVED,
    WIN,
    new_transpositions,
    new_workspace,
)
from winnable.solvers.core.budget import Budget, Meter

MAX_JOBS = 256

_NODES_A_SECOND = 10_000_000  # roughly; used only to size the table and the slices
_TABLE_BYTES_A_NODE = 8
_TABLE_BYTES = (1 << 16, 1 << 29)
_SLICES, _SLICE_NODES = 50, (256, 1 << 18)


class Scored(NamedTuple):
    """A root move as the search left it. With `bound`, the score is only an upper limit."""

    words: list[int]  # the move and the line that follows it
    score: int
    bound: bool


def check_depth(depth: int | None) -> int:
    return MAX_DEPTH if depth is None else check_range("the depth", depth, 1, MAX_DEPTH)


def table_bytes(budget: Budget, depth: int | None = None) -> int:
    """What a search of this size can use, within a quarter of its memory."""
    nodes = min(float(budget.max_nodes), 2 ** (10 + 0.75 * check_depth(depth)))
    if budget.time_limit is not None:
        nodes = min(nodes, budget.time_limit * _NODES_A_SECOND)
    least, most = _TABLE_BYTES
    return min(max(int(nodes) * _TABLE_BYTES_A_NODE, least), most, budget.memory // 4)


class Engine:
    """One variant's search. What it learns in one search helps the next, until `forget`.

    With more than one of `jobs`, threads share each search, and its result can vary.
    """

    def __init__(
        self, variant: Variant, tables: EndgameTables, network: Network, size: int, jobs: int = 1
    ) -> None:
        self.variant, self.tables, self.network, self.size = variant, tables, network, size
        self.jobs = check_range("the number of jobs", jobs, 1, MAX_JOBS)
        self._space = new_workspace(
            variant_flags(variant), network, new_transpositions(size), tables
        )
        self._state, self._team = self._space.state[0], Team(self._space, jobs)
        self._values: dict[int, int] = {}  # after each root move, by the win, draw and loss tables
        set_root(self._space, *encode(start(variant)), 0, 0)
        deepen(self._space)  # searches nothing, but compiles before any clock starts
        self._state["age"] = 0

    def forget(self) -> None:
        self._space.transpositions.fill(0)
        self._state["history"], self._state["age"] = 0, 0

    def search_exactly(self, horizon: int) -> None:
        """From now on search every move in full, scoring `horizon` wherever the search stops."""
        self.forget()
        self._state["exact"], self._state["horizon"] = True, horizon

    def iterations(
        self,
        game: Sequence[Position],
        meter: Meter,
        depth: int | None = None,
        lines: int = 1,
        wanted: Move | None = None,
    ) -> Iterator[int]:
        """Search the last position of a game ever deeper, yielding each depth as it is finished.

        The best `lines` moves, and `wanted`, get exact scores.
        """
        state, last = self._state, check_depth(depth)
        *past, position = since_progress(list(game[-NO_PROGRESS_PLIES:]))
        state["trail"][PAST - len(past) : PAST] = [encode(earlier)[1] for earlier in past]
        state["lines"] = lines
        state["wanted"] = encode_move(position, wanted) if wanted else -1
        set_root(self._space, *encode(position), len(past), int(position.turn == "white"))
        self._values = {}
        if self.tables.pieces < position.pieces <= self.tables.wdl.pieces:
            for move in legal_moves(position, self.variant):
                self._values[encode_move(position, move)] = self.tables.value(after(position, move))
        least, most = _SLICE_NODES
        seconds = meter.budget.time_limit
        if seconds is not None:
            most = int(max(least, min(most, seconds * _NODES_A_SECOND / _SLICES)))
        while state["depth"] <= last:
            # The first ply is owed a slice even if the clock has run out.
            allowed = meter.next_slice(most * self.jobs) or (
                min(least, meter.budget.max_nodes - meter.nodes) * (meter.nodes == 0)
            )
            if not allowed:
                return
            finished, nodes = self._team.deepen(allowed)
            meter.nodes += nodes
            if state["damaged"]:
                self.tables.wdl.warn()
            if finished:
                yield int(state["depth"]) - 1

    def root_moves(self) -> list[Scored]:
        """Best first."""
        entries = self._space.root[: self._state["root_moves"]].tolist()
        ranked = [
            Scored([move, *line[:length].tolist()], score, bool(bound))
            for move, score, bound, _, length, line in entries
        ]
        if not self._values:
            return ranked
        return sorted(map(self._with_table_value, ranked), key=lambda entry: -entry.score)

    def _with_table_value(self, entry: Scored) -> Scored:
        """Within the win, draw and loss tables, the search only chooses among equal moves."""
        value = self._values[entry.words[0]]
        if value == DRAWN:
            return Scored(entry.words[:1], 0, False)
        if value == LOSS and (entry.bound or entry.score < PROVED):
            return Scored(entry.words[:1], DISTANT_WIN, False)
        if value == WON and entry.score > -PROVED:
            return Scored(entry.words[:1], -DISTANT_WIN, False)
        return entry

    def best_move(
        self,
        game: Sequence[Position],
        meter: Meter,
        depth: int | None = None,
        report: Callable[[int], None] | None = None,
    ) -> Move:
        """The move to play in a game that is not over. `report` is told each depth finished."""
        position = game[-1]
        moves = legal_moves(position, self.variant)
        if len(moves) == 1:
            return moves[0]
        best = self._space.root[0]
        for reached in self.iterations(game, meter, depth):
            if report:
                report(reached)
            score = abs(int(best["score"]))
            if position.pieces <= self.tables.pieces or (
                score > COUNTED and WIN - score <= reached
            ):
                break
        if self._values:
            return _decode(position, moves, self.root_moves()[0].words[0])
        rising = int(self._state["rising"])
        return _decode(position, moves, int(best["move"]) if rising < 0 else rising)

    def replay(self, position: Position, words: Sequence[int]) -> list[Move]:
        """A line of the search as moves of the rules, played out if it reaches a tabled win."""
        line = []
        for word in words:
            line.append(_decode(position, legal_moves(position, self.variant), word))
            position = after(position, line[-1])
        plies = self.tables.plies(position) if position.pieces <= self.tables.pieces else None
        for left in reversed(range(plies or 0)):
            moves = legal_moves(position, self.variant)
            line.append(next(m for m in moves if self.tables.plies(after(position, m)) == left))
            position = after(position, line[-1])
        return line


def _decode(position: Position, moves: Sequence[Move], word: int) -> Move:
    for move in moves:
        if encode_move(position, move) == word:
            return move
    raise AssertionError(f"the search made a move that the rules do not allow in {position}")
