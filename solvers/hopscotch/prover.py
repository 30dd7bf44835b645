"""Whether a game can be won, put as a formula for clause learning to satisfy or refute.

The search over plans goes card by card, and meets the same late obstacle under millions of early
choices. Clause learning finds the few cards that make the obstacle, wherever in the stock they are.

A loss rests on this: every winning line satisfies the formula. Read the variables off the line,
taking a card that goes straight to its foundation to be laid on any reserve and lifted at once.
Each clause below then states a plain fact about that line. A win rests on nothing, as it is
replayed.
"""

import itertools

import numpy as np

from winnable.solvers.core.arrays import Ints, Words
from winnable.solvers.core.budget import Meter
from winnable.solvers.hopscotch import sat
from winnable.solvers.hopscotch.formula import FALSE, TRUE, Formula, truth
from winnable.solvers.hopscotch.plans import CHAIN, SLOT_RANK, SLOTS
from winnable.solvers.hopscotch.task import Finding, Task

SLICE = 1 << 9
LEARNED_LITERALS = 1 << 20
BYTES = 16 << 20  # more than those and the formula take


class Prover:
    """Keeps what it has learned from one call of `search` to the next."""

    def __init__(self, task: Task) -> None:
        self._task, formula = task, Formula()
        heights = np.repeat(task.view.heights, CHAIN)
        self._slots = slots = np.flatnonzero(np.arange(SLOTS) % CHAIN >= heights)
        self._fills, turned = _promises(formula, np.array(task.ranks), SLOT_RANK[slots])
        self._lies_on, slot_lies_on = _reserves(formula, task, self._fills)
        ahead, gone = _timing(formula, self._fills, slots // CHAIN, task.laid)
        formula.either(-gone, turned)
        # The one rule of a reserve: a card that is laid over another leaves before it.
        for pile in range(len(task.view.reserves)):
            together = -self._lies_on[:, pile, None], -slot_lies_on[:, pile]
            formula.either(*together, -turned, gone, ahead)
        self._solver = formula.solver(LEARNED_LITERALS)

    def search(self, most: int, meter: Meter) -> Finding:
        """Carry on for up to `most` nodes. A complete finding with no moves proves a loss."""
        solver = self._solver
        state = solver.state[0]
        while state["status"] == sat.UNDECIDED and (nodes := meter.next_slice(min(most, SLICE))):
            nodes = sat.search(solver, nodes)
            meter.nodes, most = meter.nodes + nodes, most - nodes
        if state["status"] != sat.SATISFIED:
            return Finding((), complete=bool(state["status"] == sat.REFUTED))
        slots = self._slots[truth(solver, self._fills).argmax(axis=1)]
        piles = truth(solver, self._lies_on).argmax(axis=1)
        return Finding(self._task.moves(slots.tolist(), piles.tolist()), complete=False)


def warm_up() -> None:
    """Compile the kernels, or load them from the cache."""
    sat.search(Formula().solver(0), 1)


def _promises(formula: Formula, ranks: Words, wanted: Words) -> tuple[Ints, Ints]:
    """By card and slot: the card `fills` the slot; the slot's card was `turned` before this one."""
    fits = ranks[:, None] == wanted
    fills = formula.variables(*fits.shape, where=fits)
    formula.exactly_one(fills)
    # Row k: the slot's card is among the first k of its rank.
    counts, each = np.arange(5)[:, None], fits.sum(axis=0)
    among = formula.variables(5, len(wanted), where=(counts > 0) & (counts < each))
    among[counts >= each] = TRUE
    formula.either(-among[:-1], among[1:])
    so_far, slots = fits.cumsum(axis=0), np.arange(len(wanted))
    turned, by_now = among[so_far - fits, slots], among[so_far, slots]
    formula.either(-fills, by_now)
    formula.either(-fills, -turned)
    formula.either(fills[fits], turned[fits], -by_now[fits])
    return fills, turned


def _reserves(formula: Formula, task: Task, fills: Ints) -> tuple[Ints, Ints]:
    """By card and reserve: the card lies there. And the same by slot."""
    reserves = len(task.view.reserves)
    if reserves == 2:  # one variable says it all
        by_card, by_slot = formula.variables(2, len(fills), 1) * np.array([1, -1], np.int32)
    else:
        by_card, by_slot = both = formula.variables(2, len(fills), reserves)
        formula.exactly_one(both)
    formula.either(-fills[:, :, None], -by_card[:, None], by_slot)
    # While all reserves are empty they are alike, so the first card may as well take the first.
    known = task.piles[: task.laid] or (0,)
    formula.either(by_card[np.arange(len(known)), known])
    return by_card, by_slot


def _order(formula: Formula, foundations: Words) -> Ints:
    """By slot and slot: the first is filled no later than the second. It is a total order."""
    slots = np.arange(len(foundations))
    before = formula.variables(len(slots), len(slots), where=foundations[:, None] < foundations)
    before = np.where(foundations[:, None] > foundations, -before.T, before)
    before[(foundations[:, None] == foundations) & (slots[:, None] <= slots)] = TRUE
    follows = np.flatnonzero(foundations[1:] == foundations[:-1])
    formula.either(-before[:, follows], before[:, follows + 1])
    for three in itertools.combinations(range(4), 3):
        a, b, c = np.ix_(*(slots[foundations == foundation] for foundation in three))
        formula.either(-before[a, b], -before[b, c], before[a, c])
        formula.either(before[a, b], before[b, c], -before[a, c])
    return before


def _timing(formula: Formula, fills: Ints, foundations: Words, laid: int) -> tuple[Ints, Ints]:
    """By card and slot: the card leaves no later than the slot is filled (it is `ahead`); the
    slot is filled before the card is laid down (it is `gone`)."""
    before, follows = _order(formula, foundations), np.flatnonzero(np.diff(foundations) == 0)
    ahead = formula.variables(*fills.shape)
    cards, slots = np.nonzero(fills != FALSE)
    formula.either(-fills[cards, slots, None], -before[slots], ahead[cards])
    formula.either(-fills[cards, slots, None], before[slots], -ahead[cards])
    formula.either(-ahead[:, follows], ahead[:, follows + 1])
    gone = formula.variables(*fills.shape, where=np.arange(len(fills))[:, None] >= laid)
    formula.either(-gone, -ahead)
    formula.either(-gone[:-1], gone[1:])
    formula.either(-gone[:, follows + 1], gone[:, follows])
    return ahead, gone
