"""A plain search through the referee, for a game that has no solver of its own."""

from collections import deque
from typing import Any

from winnable.core.game import AnyGame
from winnable.solvers.core.budget import Budget, Meter, Solution

POSITION_BYTES = 1000  # a generous guess at what remembering one position costs


def search_all(game: AnyGame, start: Any, rules: Any, budget: Budget) -> Solution:
    """Breadth first, so a win is a shortest one. Positions must be hashable."""
    meter = Meter(budget)
    reached_by: dict[Any, tuple[Any, Any] | None] = {start: None}
    waiting = deque([start])
    while waiting:
        if not meter.next_slice(1) or len(reached_by) * POSITION_BYTES > budget.table_bytes:
            return Solution("unknown", (), meter.nodes, meter.seconds)
        position = waiting.popleft()
        meter.nodes += 1
        if game.is_won(position, rules):
            line = []
            while step := reached_by[position]:
                position, move = step
                line.append(move)
            return Solution("winnable", tuple(reversed(line)), meter.nodes, meter.seconds)
        for move in game.legal_moves(position, rules):
            if (after := game.play(position, move, rules)) not in reached_by:
                reached_by[after] = position, move
                waiting.append(after)
    return Solution("unwinnable", (), meter.nodes, meter.seconds)
