"""Learning the network's weights from self-play, by temporal differences."""

import math

import numpy as np

from winnable.solvers.core.arrays import Floats, Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.chance import random_below
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.fair.features import (
    CARD_ROWS,
    GROUPS,
    TABLE_ROWS,
    TALON_ROWS,
    has_order,
)
from winnable.solvers.klondike.fair.moves import preview
from winnable.solvers.klondike.fair.network import (
    FIRST_HIDDEN,
    FIRST_LAYER,
    OUTPUT,
    POOLING,
    SCRATCH,
    SECOND_COPY,
    SECOND_HIDDEN,
    SECOND_LAYER,
    SUMS,
    WIDTH,
    load,
    spread,
    worth,
)
from winnable.solvers.klondike.fair.plan import search
from winnable.solvers.klondike.fair.state import (
    NO_CARD,
    PLACES,
    SETTLED,
    STATE,
    imagine,
    shuffle_unseen,
    turn_up_imagined,
)
from winnable.solvers.learn.lanes import Lanes, add_to_row, gate, total

CAPACITY = 1 << 18  # examples kept
_MAX_TURNS = 46  # each decision but the last shows one of the 45 unseen cards

REPLAY_BUFFER = np.dtype(
    [
        ("states", STATE, CAPACITY),
        ("targets", "f4", CAPACITY),
        ("guesses", "f4", CAPACITY),  # the network's value, when the example was made
        ("examples", "i8"),  # made so far; the newest CAPACITY are kept
        ("generator", "i8", 1),
        ("hidden", "u1", PLACES),
        ("order", "u1", 52),
        ("paired", "u1", CAPACITY),  # whether the next example is this one's rival
        ("firsts", "i8", _MAX_TURNS + 1),  # each decision's first example: the end it played to
        ("best", "f8", _MAX_TURNS),  # the value of that end
        ("rival", "f8", _MAX_TURNS),  # the value of its rival, one decision later
        ("scratch", SCRATCH, 2),
        ("nodes", "i8"),  # for each search
        ("margin", "f8"),
        ("trace", "f8"),  # the lambda of TD(lambda)
        ("rivals", "i8"),  # the rival is one of this many next best ends
        ("contrast", "f8"),  # the weight of the error in a pair's difference
    ],
    align=True,
)


@kernel(inline=True)
def _note(buffer: Record, state: Record, paired: bool) -> None:
    buffer.states[buffer.examples % CAPACITY] = state
    buffer.paired[buffer.examples % CAPACITY] = paired
    buffer.examples += 1


@kernel(inline=True)
def _set_out(root: Record, buffer: Record) -> None:
    """Deal the unseen cards at random, and turn up those that are due."""
    shuffle_unseen(root, buffer.generator, buffer.order)
    imagine(root, buffer.order, 0, buffer.hidden)
    turn_up_imagined(root, buffer.hidden)
    for pile in range(7):
        if root.down[pile] and root.base[pile] == NO_CARD:
            root.pending = pile
            turn_up_imagined(root, buffer.hidden)


@kernel
def least_decided(buffer: Record, candidates: int) -> int:
    """Of a few examples drawn from the buffer, the one whose game is the least decided."""
    best, most = 0, -math.inf
    for _ in range(candidates):
        example = random_below(buffer.generator, min(buffer.examples, CAPACITY))
        doubt = buffer.guesses[example] * (1 - buffer.guesses[example])
        if doubt > most:
            best, most = example, doubt
    return best


@kernel
def self_play(weights: Floats, tree: Record, buffer: Record, start: Record) -> float:
    """Play one imagined deal from `start`, and keep its examples. Return the result."""
    tree.states[0] = start
    root = tree.states[0]
    _set_out(root, buffer)
    turns = 0
    while True:
        preview(root, buffer.hidden)
        node = best = search(weights, tree, buffer.nodes, buffer.margin)
        first = buffer.firsts[turns] = buffer.examples
        buffer.best[turns] = tree.value[best]
        rivals = min(tree.end_count - 1, buffer.rivals)
        _note(buffer, tree.states[best], rivals > 0)
        if rivals > 0:
            _note(buffer, tree.states[tree.ends[1 + random_below(buffer.generator, rivals)]], False)
        while node:
            node = tree.parent[node]
            if tree.value[node] != tree.value[tree.parent[node]] or node == 0:  # not a forced move
                _note(buffer, tree.states[node], False)
        turns += 1
        if tree.states[best].pending == SETTLED:
            break
        if rivals > 0:
            tree.states[0] = buffer.states[(first + 1) % CAPACITY]
            turn_up_imagined(root, buffer.hidden)
            preview(root, buffer.hidden)
            buffer.rival[turns - 1] = tree.value[search(weights, tree, buffer.nodes, buffer.margin)]
        tree.states[0] = buffer.states[first % CAPACITY]
        turn_up_imagined(root, buffer.hidden)

    buffer.firsts[turns] = buffer.examples
    result = target = buffer.best[turns - 1]
    for turn in range(turns - 1, -1, -1):
        first = buffer.firsts[turn]
        for example in range(first, buffer.firsts[turn + 1]):
            buffer.targets[example % CAPACITY] = target
            buffer.guesses[example % CAPACITY] = buffer.best[turn]
        if buffer.paired[first % CAPACITY]:
            buffer.targets[(first + 1) % CAPACITY] += buffer.rival[turn] - buffer.best[turn + 1]
        target = buffer.trace * target + (1 - buffer.trace) * buffer.best[turn]
    return float(result)


@kernel(inline=True)
def _through_layer(
    weights: Floats,
    gradient: Floats,
    layer: int,
    signals: Floats,
    first: int,
    rows: int,
    delta: Lanes,
) -> None:
    """Add a layer's part to `gradient`, and replace each of its inputs by that input's delta."""
    add_to_row(gradient, layer + rows * WIDTH, delta)
    for row in range(rows):
        for lane in range(WIDTH):
            at, signal = layer + row * WIDTH + lane, signals[first + row, lane]
            add_to_row(gradient, at, spread(signal) * delta)
            signals[first + row, lane] = total(load(weights, at) * delta) * (signal > 0)


@kernel
def add_gradient(
    weights: Floats, gradient: Floats, state: Record, scratch: Record, error: float
) -> None:
    """Add `error` times the gradient of the log odds last predicted in `scratch`."""
    description, signals = scratch.description, scratch.signals
    gradient[OUTPUT + 1, 0] += error
    first, second = load(signals, FIRST_HIDDEN), load(signals, SECOND_HIDDEN)
    add_to_row(gradient, OUTPUT, second * spread(error))
    delta = load(weights, OUTPUT) * spread(error)
    gated = gate(delta, second + first * spread(-1.0))
    _through_layer(weights, gradient, SECOND_LAYER, signals, FIRST_HIDDEN, 1, gated)
    delta = load(signals, FIRST_HIDDEN) + gate(delta, first)
    _through_layer(weights, gradient, FIRST_LAYER, signals, SUMS, GROUPS + 1, delta)
    context, start = spread(0.0), 0
    for group in range(GROUPS):
        pooled, end = (
            load(signals, SUMS + group) * spread(POOLING),
            wide(description.ends[group]),
        )
        rows = TALON_ROWS if group == GROUPS - 1 and has_order(state) else CARD_ROWS
        for card in range(start, end):
            delta = gate(pooled, load(signals, card))
            context += delta
            for index in range(rows):
                add_to_row(gradient, description.cards[card, index], delta)
        start = end
    for index in range(TABLE_ROWS):
        add_to_row(gradient, description.table[index], context)
        add_to_row(gradient, description.table[index] + SECOND_COPY, load(signals, SUMS + GROUPS))


@kernel
def add_batch(weights: Floats, gradient: Floats, buffer: Record, examples: int) -> float:
    """Add the gradients of examples drawn from the buffer. Return their mean squared error."""
    errors = 0.0
    for _ in range(examples):
        example = random_below(buffer.generator, min(buffer.examples, CAPACITY))
        if buffer.paired[(example - 1) % CAPACITY]:
            example = (example - 1) % CAPACITY
        state, scratch = buffer.states[example], buffer.scratch[0]
        error = worth(weights, state, scratch) - buffer.targets[example]
        errors += error * error
        if buffer.paired[example]:
            rival, spare = buffer.states[(example + 1) % CAPACITY], buffer.scratch[1]
            other = worth(weights, rival, spare) - buffer.targets[(example + 1) % CAPACITY]
            gap = buffer.contrast * (error - other)
            add_gradient(weights, gradient, rival, spare, other / 2 - gap)
            error = error / 2 + gap
        add_gradient(weights, gradient, state, scratch, error)
    return errors / examples
