"""The fair player's ranking of the moves in one view, as physical steps."""

from collections.abc import Sequence
from typing import NamedTuple

from winnable.rules.cards import UNKNOWN
from winnable.rules.klondike import FOUNDATION, Position, Rules, replay
from winnable.rules.solitaire import DRAW, Move
from winnable.solvers.klondike.fair.calibration import calibrated
from winnable.solvers.klondike.fair.moves import CARD_BITS, TO_HOME, TURN, walk_talon
from winnable.solvers.klondike.fair.planner import Planner
from winnable.solvers.klondike.fair.state import CODE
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
            value = line.value if line.is_last else calibrated(line.value, view, rules)
            lines.append((tuple(table.moves), value))
    return Ranking(sorted(lines, key=lambda line: -line[1]), free_look)


def weigh_line(view: Position, rules: Rules, line: Sequence[Move], effort: int) -> float:
    """The value of any line whose last move shows an unseen card."""
    *before, last = line
    state = encode(replay(view, before, rules), rules)
    if last.card is None:
        move = walk_talon(state)[2]
    else:
        move = CODE[last.card] | (TO_HOME * (last.target == FOUNDATION))
    return calibrated(Planner(shipped(network_for(rules)), effort).weigh(state, move), view, rules)
