"""The fewest real moves that carry out a plan: a line without its draws and crossings."""

import functools
from collections.abc import Iterator, Sequence

from winnable.rules.cards import Card
from winnable.rules.klondike import Position, Rules
from winnable.rules.solitaire import Move
from winnable.solvers.klondike.cardsets import BIT, CARD
from winnable.solvers.klondike.steps import Step, moves_for


def carry_out(position: Position, rules: Rules, plan: Sequence[Step]) -> Iterator[Move]:
    """The moves of a plan, each made by the referee. Raises IllegalMoveError if it has none."""
    for time, step in enumerate(plan):
        choose = functools.partial(_spare_a_crossing, step.card, plan[time + 1 :])
        for move, after in moves_for(position, rules, step, choose):
            position = after
            yield move


def _spare_a_crossing(card: Card, later: Sequence[Step], parents: Sequence[Card]) -> Card:
    """The parent for `card` that it need not leave for the other in the `later` steps."""
    twin, built = CARD[BIT[card] ^ 1], {card}
    for moved, home in later:
        if moved in (card, twin):
            built = built - {moved} if home else built | {moved}
        if not built:
            break
        if home and moved in parents:  # the one twin then built must lie on the other parent
            return parents[parents.index(moved) ^ (card in built)]
    return parents[0]
