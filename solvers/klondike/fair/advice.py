"""The fair player's ranking of the moves in one view, as physical steps."""

from typing import NamedTuple

from winnable.rules.cards import UNKNOWN
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import DRAW, Move
from winnable.solvers.klondike.fair.moves import CARD_BITS, TURN
from winnable.solvers.klondike.fair.planner import Planner
from winnable.solvers.klondike.fair.steps import Table, send_home, take_steps
from winnable.solvers.klondike.fair.view import encode
from winnable.solvers.klondike.fair.weights import network_for, shipped


class Ranking(NamedTuple):
    lines: list[tuple[tuple[Move, ...], float]]  # steps and their value, the best first
    free_look: bool  # whether the one line turns through the stock at no cost


def rank_lines(view: Position, rules: Rules, effort: int) -> Ranking:
    """Each line runs until an unseen card shows. Lines that are sure to lose are left out."""
    ranked = Planner(shipped(network_for(rules)), effort).rank(encode(view, rules))
    free_look = (
        rules.passes is None
        and (not view.stock or len(view.waste) % rules.draw == 0)
        and [move & CARD_BITS for move in ranked[0].moves] == [TURN]
        and len(ranked) == 1
    )
    lines = []
    for line in ranked:
        table = Table.of_view(view, rules)
        take_steps(table, line.moves)
        if line.is_last:
            send_home(table)
        while free_look and UNKNOWN in table.position.stock:
            table.play(DRAW)
        if line.value or not line.is_last:
            lines.append((tuple(table.moves), line.value))
    return Ranking(lines, free_look)
