"""The greedy and fair players, who are handed only the state of a view."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from winnable.rules.cards import Card
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import Move
from winnable.solvers.klondike.fair.greedy import MAX_LINE, deal_out
from winnable.solvers.klondike.fair.moves import MAX_MOVES
from winnable.solvers.klondike.fair.planner import Planner
from winnable.solvers.klondike.fair.state import CODE, PLACES, SLOTS, Array
from winnable.solvers.klondike.fair.steps import Table, send_home, take_steps
from winnable.solvers.klondike.fair.view import encode


class Finished(NamedTuple):
    """A whole game. The rules took every move."""

    moves: tuple[Move, ...]
    end: Position
    nodes: int


def play_greedy(start: Position, rules: Rules, seen: Set[Card] | None = None) -> Finished:
    table = Table(start, rules, seen)
    line = np.empty(MAX_LINE, np.int32)
    state = encode(table.view(), rules)
    length = deal_out(state, dealt(start), np.empty(MAX_MOVES, np.int32), line)
    take_steps(table, line[:length].tolist())
    send_home(table)
    return Finished(tuple(table.moves), table.position, length)


class FairPolicy:
    """The fair player in one game. Given a view, it gives its moves until a new card shows."""

    def __init__(self, rules: Rules, planner: Planner) -> None:
        self._rules, self._planner, self._done = rules, planner, False

    def __call__(self, view: Position) -> list[Move]:
        table = Table.of_view(view, self._rules)
        if not self._done:
            line = self._planner.choose(encode(view, self._rules))
            take_steps(table, line.moves)
            self._done = line.is_last
        if self._done and not table.moves:
            send_home(table)
        return table.moves


def dealt(start: Position) -> Array:
    """The dealer's array of the cards in each place."""
    codes = bytearray(PLACES)
    for index, (pile, hidden) in enumerate(zip(start.tableau, start.face_down, strict=True)):
        codes[7 * index : 7 * index + hidden] = map(CODE.__getitem__, pile[:hidden])
    talon = start.waste + start.stock
    codes[SLOTS : SLOTS + len(talon)] = map(CODE.__getitem__, talon)
    return np.frombuffer(codes, np.uint8)
