"""Learning the network's weights from self-play, by temporal differences and Adam."""

import math

import numpy as np

from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.fair.features import (
    CARD_ROWS,
    GROUPS,
    TABLE_ROWS,
    TALON_ROWS,
    has_order,
)
from winnable.solvers.klondike.fair.lanes import WIDTH, gate, load, spread, store, total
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
    worth,
)
from winnable.solvers.klondike.fair.plan import search
from winnable.solvers.klondike.fair.state import (
    NO_CARD,
    PLACES,
    SETTLED,
    STATE,
    Array,
    Record,
    imagine,
    random_below,
    shuffle_unseen,
    turn_up_imagined,
)

MEMORY = 1 << 18  # examples kept
_MAX_TURNS = 46  # each decision but the last shows one of the 45 unseen cards
_MOMENTUM, _SMOOTHING, _EPSILON, _DECAY = 0.9, 0.998, 2e-3, 0.02
_TRICKLE = 1e-12  # keeps unused rows' averages from becoming subnormal, which is slow

SCHOOL = np.dtype(
    [
        ("states", STATE, MEMORY),
        ("targets", "f4", MEMORY),
        ("guesses", "f4", MEMORY),  # the network's value, when the example was made
        ("examples", "i8"),  # made so far; the newest MEMORY are kept
        ("generator", "i8", 1),
        ("hidden", "u1", PLACES),
        ("order", "u1", 52),
        ("paired", "u1", MEMORY),  # whether the next example is this one's rival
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
def _note(school: Record, state: Record, paired: bool) -> None:
    school.states[school.examples % MEMORY] = state
    school.paired[school.examples % MEMORY] = paired
    school.examples += 1


@kernel(inline=True)
def _set_out(root: Record, school: Record) -> None:
    """Deal the unseen cards at random, and turn up those that are due."""
    shuffle_unseen(root, school.generator, school.order)
    imagine(root, school.order, 0, school.hidden)
    turn_up_imagined(root, school.hidden)
    for pile in range(7):
        if root.down[pile] and root.base[pile] == NO_CARD:
            root.pending = pile
            turn_up_imagined(root, school.hidden)


@kernel
def open_question(school: Record, candidates: int) -> int:
    """Of a few examples drawn from memory, the one whose game is the least decided."""
    best, most = 0, -math.inf
    for _ in range(candidates):
        example = random_below(school.generator, min(school.examples, MEMORY))
        doubt = school.guesses[example] * (1 - school.guesses[example])
        if doubt > most:
            best, most = example, doubt
    return best


@kernel
def practise(weights: Array, tree: Record, school: Record, start: Record) -> float:
    """Play one imagined deal from `start`, and keep its examples. Return the result."""
    tree.states[0] = start
    root = tree.states[0]
    _set_out(root, school)
    turns = 0
    while True:
        preview(root, school.hidden)
        node = best = search(weights, tree, school.nodes, school.margin)
        first = school.firsts[turns] = school.examples
        school.best[turns] = tree.value[best]
        rivals = min(tree.end_count - 1, school.rivals)
        _note(school, tree.states[best], rivals > 0)
        if rivals > 0:
            _note(school, tree.states[tree.ends[1 + random_below(school.generator, rivals)]], False)
        while node:
            node = tree.parent[node]
            if tree.value[node] != tree.value[tree.parent[node]] or node == 0:  # not a forced move
                _note(school, tree.states[node], False)
        turns += 1
        if tree.states[best].pending == SETTLED:
            break
        if rivals > 0:
            tree.states[0] = school.states[(first + 1) % MEMORY]
            turn_up_imagined(root, school.hidden)
            preview(root, school.hidden)
            school.rival[turns - 1] = tree.value[search(weights, tree, school.nodes, school.margin)]
        tree.states[0] = school.states[first % MEMORY]
        turn_up_imagined(root, school.hidden)

    school.firsts[turns] = school.examples
    result = target = school.best[turns - 1]
    for turn in range(turns - 1, -1, -1):
        first = school.firsts[turn]
        for example in range(first, school.firsts[turn + 1]):
            school.targets[example % MEMORY] = target
            school.guesses[example % MEMORY] = school.best[turn]
        if school.paired[first % MEMORY]:
            school.targets[(first + 1) % MEMORY] += school.rival[turn] - school.best[turn + 1]
        target = school.trace * target + (1 - school.trace) * school.best[turn]
    return float(result)


@kernel(inline=True)
def _add(table: Array, row: int, lanes: Array) -> None:
    store(table, row, load(table, row) + lanes)


@kernel(inline=True)
def _through_layer(
    weights: Array, slopes: Array, layer: int, signals: Array, first: int, rows: int, blame: Array
) -> None:
    """Add a layer's gradient to `slopes`, and replace each of its inputs by that input's blame."""
    _add(slopes, layer + rows * WIDTH, blame)
    for row in range(rows):
        for lane in range(WIDTH):
            at, signal = layer + row * WIDTH + lane, signals[first + row, lane]
            _add(slopes, at, spread(signal) * blame)
            signals[first + row, lane] = total(load(weights, at) * blame) * (signal > 0)


@kernel
def add_gradient(
    weights: Array, slopes: Array, state: Record, scratch: Record, error: float
) -> None:
    """Add `error` times the gradient of the log odds last predicted in `scratch` to `slopes`."""
    description, signals = scratch.description, scratch.signals
    slopes[OUTPUT + 1, 0] += error
    first, second = load(signals, FIRST_HIDDEN), load(signals, SECOND_HIDDEN)
    _add(slopes, OUTPUT, second * spread(error))
    blame = load(weights, OUTPUT) * spread(error)
    gated = gate(blame, second + first * spread(-1.0))
    _through_layer(weights, slopes, SECOND_LAYER, signals, FIRST_HIDDEN, 1, gated)
    blame = load(signals, FIRST_HIDDEN) + gate(blame, first)
    _through_layer(weights, slopes, FIRST_LAYER, signals, SUMS, GROUPS + 1, blame)
    context, start = spread(0.0), 0
    for group in range(GROUPS):
        pooled, end = (
            load(signals, SUMS + group) * spread(POOLING),
            wide(description.ends[group]),
        )
        rows = TALON_ROWS if group == GROUPS - 1 and has_order(state) else CARD_ROWS
        for card in range(start, end):
            blame = gate(pooled, load(signals, card))
            context += blame
            for index in range(rows):
                _add(slopes, description.cards[card, index], blame)
        start = end
    for index in range(TABLE_ROWS):
        _add(slopes, description.table[index], context)
        _add(slopes, description.table[index] + SECOND_COPY, load(signals, SUMS + GROUPS))


@kernel
def study(weights: Array, slopes: Array, school: Record, examples: int) -> float:
    """Add the gradients of examples drawn from memory. Return their mean squared error."""
    errors = 0.0
    for _ in range(examples):
        example = random_below(school.generator, min(school.examples, MEMORY))
        if school.paired[(example - 1) % MEMORY]:
            example = (example - 1) % MEMORY
        state, scratch = school.states[example], school.scratch[0]
        error = worth(weights, state, scratch) - school.targets[example]
        errors += error * error
        if school.paired[example]:
            rival, spare = school.states[(example + 1) % MEMORY], school.scratch[1]
            other = worth(weights, rival, spare) - school.targets[(example + 1) % MEMORY]
            gap = school.contrast * (error - other)
            add_gradient(weights, slopes, rival, spare, other / 2 - gap)
            error = error / 2 + gap
        add_gradient(weights, slopes, state, scratch, error)
    return errors / examples


@kernel
def descend(weights: Array, slopes: Array, means: Array, squares: Array, rate: float) -> None:
    """One step of Adam with weight decay, on flat arrays. The slopes are cleared."""
    single = np.float32
    step, kept = single(rate), single(1 - rate * _DECAY)
    for index in range(weights.size):
        slope = slopes[index] + single(_TRICKLE)
        mean = means[index] + single(1 - _MOMENTUM) * (slope - means[index])
        square = squares[index] + single(1 - _SMOOTHING) * (slope * slope - squares[index])
        weights[index] = kept * weights[index] - step * mean / (
            math.sqrt(square) + single(_EPSILON)
        )
        slopes[index], means[index], squares[index] = 0, mean, square
