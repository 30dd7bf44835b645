"""The fair player's decision: find the best lines, then race them on imagined deals."""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from winnable.solvers.core.arrays import Floats, Record
from winnable.solvers.klondike.fair.moves import list_alternatives, list_moves, make_move
from winnable.solvers.klondike.fair.network import worth
from winnable.solvers.klondike.fair.plan import TREE, search
from winnable.solvers.klondike.fair.rollouts import TRIAL, try_ends
from winnable.solvers.klondike.fair.state import SETTLED, STATE

ROOT_SHARE = 8  # finding the lines takes one part in this many of the effort
MIN_ROOT_NODES, MAX_ROOT_NODES = 30, 1000
ROOT_MARGIN = 1.5
ROLLOUT = {"nodes": 20, "margin": 0.15, "depth": 3, "trace": 0.8}

NETWORK_ERROR = 0.25  # in the log odds of one line against another
PRIOR = 5.0  # the network's own value counts as this many deals
DOUBT = 1.5  # a line stays in the race if, this many standard errors better,
TRIFLE = 0.001  # it would lead by this much
MAX_ROUNDS = 2000


class Candidate(NamedTuple):
    """Moves up to the next unseen card, or to the end of the game."""

    moves: tuple[int, ...]
    end: Record
    value: float  # the chance of winning or, for money, the share of the cards that get home

    @property
    def is_last(self) -> bool:
        return bool(self.end["pending"] == SETTLED)


class Planner:
    """Its choice depends on the state alone, which also seeds the imagined deals."""

    def __init__(self, weights: Floats, effort: int) -> None:
        self.weights = weights
        self.effort = effort  # nodes for one decision
        self._tree = np.zeros(1, TREE)[0]
        self._trial = np.zeros(1, TRIAL)[0]
        for name, value in ROLLOUT.items():
            self._trial[name] = value

    @property
    def nodes(self) -> int:
        """The nodes made so far."""
        return int(self._tree["nodes"])

    def choose(self, state: Record) -> Candidate:
        """The line to play. A round of deals, once begun, is finished whatever the effort."""
        limit = self.nodes + self.effort
        best, *others = self._lines(state)
        cash = int(state["home"]).bit_count() / 52 if state["money"] else 0
        stake = (best.value - cash) * (1 - best.value)
        bar = best.value + TRIFLE - DOUBT * NETWORK_ERROR * stake
        rivals = [line for line in others if line.value > bar]
        return self._race(state, [best, *rivals], limit, survivors=1)[0] if rivals else best

    def rank(self, state: Record) -> list[Candidate]:
        """The best line that starts with each move worth weighing, the best first."""
        limit = self.nodes + self.effort
        lines = self._lines(state)
        if lines[0].is_last:
            return lines
        moves = self._tree["moves"]
        sure = moves[:1].tolist() if list_moves(state, moves) == 1 else []
        firsts = moves[: list_alternatives(state, moves)].tolist()
        lines += [self._best_after(state, move) for move in firsts]

        # Moves in another order may lead to the same end, which needs to run only once.
        ends = {line.end.tobytes(): line for line in lines if not line.is_last}
        raced = self._race(state, list(ends.values()), limit, survivors=0)
        values = {line.end.tobytes(): line.value for line in raced}
        lines = [line._replace(value=values.get(line.end.tobytes(), line.value)) for line in lines]
        # No line is better than one that starts with a move that cannot hurt.
        most = max(line.value for line in lines if line.moves[0] in sure or not sure)
        lines = [line._replace(value=min(line.value, most)) for line in lines]
        lines.sort(key=lambda line: (-line.value, line.moves[0] not in sure, len(line.moves)))
        ranked: list[Candidate] = []
        for line in lines:
            if not any(line.moves[0] == old.moves[0] or line.end == old.end for old in ranked):
                ranked.append(line)
        return ranked

    def weigh(self, state: Record, move: int) -> float:
        """The value that `rank` would give the best line that starts with any legal move."""
        limit, line = self.nodes + self.effort, self._best_after(state, move)
        return (line if line.is_last else self._race(state, [line], limit, survivors=0)[0]).value

    def _best_after(self, state: Record, move: int) -> Candidate:
        after = np.array([state], STATE)[0]
        make_move(after, move)
        if after["pending"] != SETTLED:
            return Candidate((move,), after, worth(self.weights, after, self._tree["scratch"]))
        rest = self._lines(after)[0]
        return rest._replace(moves=(move, *rest.moves))

    def _lines(self, state: Record) -> list[Candidate]:
        """The best few lines, in the network's order."""
        tree = self._tree
        tree["states"][0] = state
        nodes = min(max(self.effort // ROOT_SHARE, MIN_ROOT_NODES), MAX_ROOT_NODES)
        best = search(self.weights, tree, nodes, ROOT_MARGIN)
        if not tree["end_count"] and nodes < MAX_ROOT_NODES:  # look hard before giving up
            best = search(self.weights, tree, MAX_ROOT_NODES, ROOT_MARGIN)
        ends = tree["ends"][: tree["end_count"]].tolist() or [best]
        return [self._line_to(end) for end in ends]

    def _line_to(self, end: int) -> Candidate:
        tree, moves, node = self._tree, [], end
        while node:
            moves.append(int(tree["move"][node]))
            node = tree["parent"][node]
        return Candidate(tuple(moves[::-1]), tree["states"][[end]][0], float(tree["value"][end]))

    def _race(
        self, state: Record, lines: Sequence[Candidate], limit: int, survivors: int
    ) -> list[Candidate]:
        """Value the lines on the same imagined deals, dropping those that fall behind.

        It ends at `limit` nodes, or when only `survivors` are left. The best line comes first.
        """
        ends = np.array([line.end for line in lines], STATE)
        priors = np.array([line.value for line in lines])
        values, running = priors.copy(), np.arange(len(lines))
        deals = int(state["unseen"]).bit_count()
        results = np.empty((len(lines), 0))
        self._trial["generator"] = zlib.crc32(state.tobytes())
        # A few unseen cards can lie in only a few orders.
        for _ in range(min(2 * math.factorial(deals - 1), MAX_ROUNDS)):
            if len(running) <= survivors or self.nodes >= limit:
                break
            latest = np.empty((len(running), deals))
            try_ends(self.weights, self._tree, self._trial, ends[running], latest)
            results = np.hstack([results, latest])
            count = results.shape[1]
            means = (results.sum(axis=1) + PRIOR * priors[running]) / (count + PRIOR)
            leader = means.argmax()
            # A line that has left keeps its distance from the leader.
            values += means[leader] - values[running].max()
            values[running] = means
            errors = (results - results[leader]).std(axis=1) / np.sqrt(count)
            kept = means + DOUBT * errors > means[leader] + TRIFLE
            kept[leader] = True
            running, results = running[kept], results[kept]
        raced = zip(lines, values.clip(0, 1).tolist(), strict=True)
        return sorted((line._replace(value=v) for line, v in raced), key=lambda line: -line.value)
