"""Trying a line on imagined deals.

The unseen cards are dealt at random behind the line's end, and play goes on for a few decisions.
Each of them is made from what would have been seen by then, so finding cards out keeps its worth.
"""

import numpy as np

from winnable.solvers.core.arrays import Doubles, Floats, Record, Records
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.fair.moves import preview
from winnable.solvers.klondike.fair.plan import search
from winnable.solvers.klondike.fair.state import (
    PLACES,
    SETTLED,
    imagine,
    shuffle_unseen,
    turn_up_imagined,
)

TRIAL = np.dtype(
    [
        ("nodes", "i8"),  # for each search
        ("margin", "f8"),
        ("depth", "i8"),  # decisions
        ("trace", "f8"),  # the weight of each decision's value, against the one before
        ("generator", "i8", 1),
        ("order", "u1", 52),
        ("hidden", "u1", PLACES),
    ],
    align=True,
)


@kernel(inline=True)
def _roll_out(weights: Floats, tree: Record, trial: Record) -> float:
    root = tree.states[0]
    estimate, weight = 0.0, 1.0
    value = 0.0
    for _ in range(trial.depth):
        turn_up_imagined(root, trial.hidden)
        preview(root, trial.hidden)
        end = search(weights, tree, trial.nodes, trial.margin)
        value = tree.value[end]
        if tree.states[end].pending == SETTLED:
            break
        estimate += weight * (1 - trial.trace) * value
        weight *= trial.trace
        tree.states[0] = tree.states[end]
    return estimate + weight * value


@kernel
def try_ends(weights: Floats, tree: Record, trial: Record, ends: Records, values: Doubles) -> None:
    """Fill `values[end, deal]` for one round: as many deals as there are unseen cards.

    Every end meets the same deals, and over a round each card lies once in each place.
    """
    shuffle_unseen(ends[0], trial.generator, trial.order)
    for deal in range(values.shape[1]):
        imagine(ends[0], trial.order, deal, trial.hidden)
        for end in range(len(ends)):
            tree.states[0] = ends[end]
            values[end, deal] = _roll_out(weights, tree, trial)
