"""The learned value of a state.

Each card's rows are added up and rectified; the results are summed by group, and two dense layers
turn the sums into one number. All weights lie in one table of WIDTH columns.
"""

import math

import numpy as np

from winnable.solvers.core.arrays import Floats, Record
from winnable.solvers.core.bits import popcount, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.fair.features import (
    CARD_ROWS,
    DESCRIPTION,
    FEATURES,
    GROUPS,
    TABLE_ROWS,
    TABLE_START,
    TALON_ROWS,
    describe,
    has_order,
)
from winnable.solvers.learn.lanes import (
    Lanes,
    aligned_rows,
    gate,
    loader,
    spreader,
    store,
    total,
)

WIDTH = 32
load, spread = loader(WIDTH), spreader(WIDTH)

# The table's rows have a second copy, which makes a sum of its own beside the groups'.
SECOND_COPY = FEATURES - TABLE_START
FIRST_LAYER = FEATURES + SECOND_COPY  # each layer is a row for each input, then its bias
SECOND_LAYER = FIRST_LAYER + (GROUPS + 1) * WIDTH + 1
OUTPUT = SECOND_LAYER + WIDTH + 1
ROWS = OUTPUT + 2
POOLING = 0.25  # keeps a group's sum near the size of one card's

# Rows of `signals`: the cards from 0, then these.
SUMS = 52
FIRST_HIDDEN = SUMS + GROUPS + 1
SECOND_HIDDEN = FIRST_HIDDEN + 1

SCRATCH = np.dtype(
    [("signals", "f4", (SECOND_HIDDEN + 1, WIDTH)), ("description", DESCRIPTION)], align=True
)


def blank_table() -> Floats:
    return aligned_rows(ROWS, WIDTH)


@kernel(inline=True)
def _layer(weights: Floats, layer: int, signals: Floats, first: int, rows: int) -> Lanes:
    even, odd = load(weights, layer + rows * WIDTH), spread(0.0)
    for row in range(rows):
        for lane in range(0, WIDTH, 2):
            at = layer + row * WIDTH + lane
            even += spread(signals[first + row, lane]) * load(weights, at)
            odd += spread(signals[first + row, lane + 1]) * load(weights, at + 1)
    return gate(even + odd, even + odd)


@kernel
def predict(weights: Floats, state: Record, scratch: Record) -> float:
    """From 0 to 1: the chance of winning or, for money, the share of the other cards to go home."""
    description, signals = scratch.description, scratch.signals
    describe(state, description)
    context = table = spread(0.0)
    for index in range(TABLE_ROWS):
        context += load(weights, description.table[index])
        table += load(weights, description.table[index] + SECOND_COPY)
    store(signals, SUMS + GROUPS, gate(table, table))
    start = 0
    for group in range(GROUPS):
        pooled, end = spread(0.0), wide(description.ends[group])
        ordered = group == GROUPS - 1 and has_order(state)
        for card in range(start, end):
            signal, rows = context, description.cards[card]
            for index in range(CARD_ROWS):
                signal += load(weights, rows[index])
            if ordered:
                for index in range(CARD_ROWS, TALON_ROWS):
                    signal += load(weights, rows[index])
            store(signals, card, signal)
            pooled += gate(signal, signal)
        store(signals, SUMS + group, pooled * spread(POOLING))
        start = end
    hidden = _layer(weights, FIRST_LAYER, signals, SUMS, GROUPS + 1)
    store(signals, FIRST_HIDDEN, hidden)
    hidden += _layer(weights, SECOND_LAYER, signals, FIRST_HIDDEN, 1)
    store(signals, SECOND_HIDDEN, hidden)
    odds = total(hidden * load(weights, OUTPUT)) + weights[OUTPUT + 1, 0]
    return 1.0 / (1.0 + math.exp(-np.float64(odds)))


@kernel(inline=True)
def banked(state: Record) -> float:
    """The value of stopping now: nothing or, for money, the share of the cards that are home."""
    return popcount(state.home) / 52 if state.money else 0.0


@kernel
def worth(weights: Floats, state: Record, scratch: Record) -> float:
    """The chance of winning or, for money, the share of all the cards that ends up home."""
    cash = banked(state)
    return cash + (1 - cash) * predict(weights, state, scratch)
