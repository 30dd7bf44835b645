"""Running the building search on one position."""

import threading
from typing import TypeAlias

import numpy as np

from winnable.rules.cards import Card
from winnable.rules.patience import Position, Rules, play
from winnable.rules.patience.position import CELL, DEAL_ROW, FOUNDATION, PILES, RESERVE
from winnable.rules.solitaire import DRAW, REDEAL, WASTE, CardMove, card_move
from winnable.solvers.core.arrays import Ints, Record, Records, Words
from winnable.solvers.core.budget import Meter
from winnable.solvers.patience import memory
from winnable.solvers.patience.building.costs import SCORES
from winnable.solvers.patience.building.describe import describe
from winnable.solvers.patience.building.frontier import FRONTIER
from winnable.solvers.patience.building.line import COLUMNS, TOO_LONG, shorten, spell, trace
from winnable.solvers.patience.building.search import SEARCH, run
from winnable.solvers.patience.building.state import BOARD, NO_CARD, SPACE
from winnable.solvers.patience.building.styles import Attempts, attempts_of, style_of
from winnable.solvers.patience.outcomes import PAUSED, WON
from winnable.solvers.patience.pruning import Pruning

SLICE = 1 << 16  # nodes between looks at the clock
TABLE_SHARE = 10  # the table takes one of so many parts of the memory
FIRST_STEPS = 1 << 12
STATE_BYTES = 200  # roughly, with its waiting moves

_PLACE_NAMES = (*PILES, CELL, RESERVE, WASTE, FOUNDATION)
_threads = threading.local()

Arguments: TypeAlias = tuple[Record, Records, Record, Record, Record, Words, Ints, Ints]


class Workspace:
    """The records of a thread's searches."""

    def __init__(self) -> None:
        self.board: Record = np.zeros(1, BOARD)[0]
        self.scores: Record = np.zeros(1, SCORES)[0]
        self.frontier: Record = np.zeros(1, FRONTIER)[0]
        self.search: Record = np.zeros(1, SEARCH)[0]

    def prepare(self, attempts: Attempts, size: int) -> Arguments:
        """Begin a search in so many bytes. Return the arguments of `run` that follow the game."""
        search, count = self.search, len(attempts.limits)
        search["nodes"] = search["attempt"] = search["stored"] = search["most_stored"] = 0
        search["attempts"], search["limits"][:count] = count, attempts.limits
        search["hasty"][:count] = attempts.hasty
        block = memory.block(size)
        table, nodes = block[: len(block) // TABLE_SHARE], block[len(block) // TABLE_SHARE :]
        arrays = nodes, nodes.view(np.int32), table.view(np.int32)
        return self.board, attempts.weights, self.scores, self.frontier, search, *arrays

    def finish(self) -> None:
        if self.search["most_stored"] * STATE_BYTES > memory.KEPT_BYTES:
            memory.release()


def workspace() -> Workspace:
    if not hasattr(_threads, "space"):
        _threads.space = Workspace()
    space: Workspace = _threads.space
    return space


def search(
    position: Position, rules: Rules, meter: Meter, prunings: Pruning, short: bool
) -> tuple[int, list[CardMove], Position]:
    """The outcome; and for a win its moves, and the position that the referee reaches by them."""
    games, cards = describe(position, rules, prunings)
    game, space = games[0], workspace()
    arguments = space.prepare(attempts_of(style_of(rules)), meter.budget.table_bytes)
    try:
        outcome = PAUSED
        while outcome == PAUSED and (nodes := meter.next_slice(SLICE)):
            outcome = run(game, *arguments, meter.nodes + nodes)
            meter.nodes = int(space.search["nodes"])
        if outcome != WON:
            return outcome, [], position
        steps = _won_steps(game, space, arguments[-3])
    finally:
        space.finish()
    if short:
        steps = _shortened(game, space.board, steps)
    return WON, *played(position, rules, _spelled(game, space.board, steps), cards)


def _won_steps(game: Record, space: Workspace, nodes: Words) -> Words:
    """The steps of the search that has just won."""
    steps, last = np.empty(FIRST_STEPS, np.int64), int(space.search["stored"]) - 1
    while (count := trace(game, space.board, nodes, last, steps)) == TOO_LONG:
        steps = np.empty(4 * len(steps), np.int64)
    return steps[:count]


def _shortened(game: Record, board: Record, steps: Words) -> Words:
    states = np.empty((len(steps) + 3) * (game["words"] + 1), np.int64)
    while (count := shorten(game, board, steps, states)) < len(steps):
        steps = steps[:count]
    return steps


def _spelled(game: Record, board: Record, steps: Words) -> Words:
    """A row of COLUMNS for each step of a win."""
    physical = np.empty(COLUMNS * len(steps), np.int64)
    if not spell(game, board, steps, physical):
        raise RuntimeError("the solver's line does not win")
    return physical.reshape(-1, COLUMNS)


def played(
    position: Position, rules: Rules, physical: Words, cards: list[Card]
) -> tuple[list[CardMove], Position]:
    """These rows as moves, and the position that the referee reaches by them."""
    moves: list[CardMove] = []
    for source, target, card, count, turns in physical.tolist():
        for _ in range(turns):
            moves.append(DRAW if position.stock else REDEAL)
            position = play(position, moves[-1], rules)
        if card != NO_CARD:
            piles = _PLACE_NAMES[source - SPACE], _PLACE_NAMES[target - SPACE]
            moves.append(card_move(*piles, cards[card], count))
        elif turns:
            continue
        else:
            moves.append(DEAL_ROW)
        position = play(position, moves[-1], rules)
    return moves, position
