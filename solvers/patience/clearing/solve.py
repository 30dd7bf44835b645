"""Running the clearing search on one position."""

import functools
import threading
from itertools import accumulate, pairwise

import numpy as np

from winnable.rules.cards import KING, RANK, Card
from winnable.rules.patience import Position, Rules, play
from winnable.rules.patience.clearing import are_neighbours, free_cards
from winnable.rules.patience.position import FOUNDATION, GAP, HOLE, TURN, covering
from winnable.rules.solitaire import DRAW, REDEAL, CardMove, card_move
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.budget import Meter
from winnable.solvers.patience import memory
from winnable.solvers.patience.clearing.search import (
    ALL_CARDS,
    CARDS,
    GAME,
    HOLE_TIME_SHIFT,
    MOST_REDEALS,
    PAIRS_TIME_SHIFT,
    RANKS,
    SEARCH,
    run,
)
from winnable.solvers.patience.outcomes import PAUSED, WON
from winnable.solvers.patience.pruning import Pruning, sound_prunings

SLICE = 1 << 18  # nodes between looks at the clock

_threads = threading.local()


def search(
    position: Position, rules: Rules, meter: Meter, prunings: Pruning, short: bool
) -> tuple[int, list[CardMove], Position]:
    """The outcome; and for a win its moves, and the position that the referee reaches by them."""
    game, cards, start = _describe(position, rules, prunings & sound_prunings(rules))
    if not hasattr(_threads, "search"):
        _threads.search = np.zeros(1, SEARCH)[0]
    state = _threads.search
    for name in ("nodes", "depth", "stored", "first", "slots"):
        state[name] = 0
    state["path"][0], state["left"][0] = start, -1
    block, outcome = memory.block(meter.budget.table_bytes), PAUSED
    try:
        while outcome == PAUSED and (nodes := meter.next_slice(SLICE)):
            outcome = run(game, state, block, meter.nodes + nodes)
            meter.nodes = int(state["nodes"])
    finally:
        if state["slots"] * block.itemsize > memory.KEPT_BYTES:
            memory.release()
    if outcome != WON:
        return outcome, [], position
    moves: list[CardMove] = []
    for before, after in pairwise(state["path"][: state["depth"] + 1].tolist()):
        gone = [card for number, card in enumerate(cards) if ((before ^ after) >> number) & 1]
        position = _take(position, rules, gone, moves, bool(game["kings_first"]))
    return WON, moves, position


def _take(
    position: Position, rules: Rules, gone: list[Card], moves: list[CardMove], kings_first: bool
) -> Position:
    """Add the moves that remove these cards, turning the stock as far as that needs."""
    while True:
        free = free_cards(position, rules)
        shown = (*position.stock[:1], *position.waste[-1:])
        kings = [card for card in shown if kings_first and RANK[card] == KING]
        done = True
        if gone and are_neighbours(gone[0], position.hole, rules):
            move = card_move(free[gone[0]], HOLE, gone[0])
        elif rules.goal == "hole":
            move, done = TURN, not gone
        elif all(card in free for card in gone):
            partner = gone[0] if len(gone) > 1 else None
            move = card_move(free[gone[-1]], FOUNDATION, gone[-1], partner=partner)
        elif kings:
            move, done = card_move(free[kings[0]], FOUNDATION, kings[0]), False
        else:
            move, done = DRAW if position.stock else REDEAL, False
        moves.append(move)
        position = play(position, move, rules)
        if done:
            return position


def _describe(
    position: Position, rules: Rules, prunings: Pruning
) -> tuple[Record, list[Card], int]:
    """The GAME, the card that each number stands for, and the first state."""
    game, pairs = np.zeros(1, GAME)[0], rules.goal == "pairs"
    talon = position.waste + position.stock
    cards = list(talon)
    for pile, size in zip(position.tableau, rules.sizes, strict=True):
        cards += pile + (GAP,) * (size - len(pile))
    ranks = [RANK.get(card, 1) - 1 for card in cards]
    of_rank = [0] * RANKS
    for number, card in enumerate(cards):
        of_rank[ranks[number]] |= (card != GAP) << number
    left, talon_cards = sum(of_rank), (1 << len(talon)) - 1
    follows = [sum(of_rank[other] for other in others) for others in _related_ranks(rules)]

    covers, buries, apart = (np.array(sets, np.int64) << len(talon) for sets in _overlaps(rules))
    game["covers"][len(talon) : len(cards)], game["buries"][len(talon) : len(cards)] = (
        covers,
        buries,
    )
    game["partners"][: len(cards)] = [follows[rank] for rank in ranks]
    game["partners"][len(talon) : len(cards)] &= ~apart
    game["rank"][: len(cards)], game["of_rank"], game["follows"] = ranks, of_rank, follows
    game["table"], game["talon_size"] = ALL_CARDS & ~talon_cards, len(talon)
    game["pairs"], game["time_shift"] = pairs, PAIRS_TIME_SHIFT if pairs else HOLE_TIME_SHIFT
    game["earlier_stock"] = Pruning.EARLIER_STOCK in prunings
    game["kings_first"] = Pruning.KINGS_FIRST in prunings
    game["need_partners"] = Pruning.PARTNERS in prunings
    game["rank_counts"] = Pruning.RANK_COUNTS in prunings
    if not pairs:
        return game, cards, (left & ~talon_cards) | ((RANK[str(position.hole)] - 1) << CARDS)

    redeals = CARDS if rules.passes is None else rules.passes - position.pass_number
    game["unlimited"] = redeals >= MOST_REDEALS + len(RANK) // KING
    game["redeals"] = 0 if game["unlimited"] else redeals
    if game["kings_first"]:
        left &= ~(talon_cards & of_rank[KING - 1])
    time = 0 if game["unlimited"] else len(position.waste)
    return game, cards, left | (time << PAIRS_TIME_SHIFT)


@functools.lru_cache(maxsize=64)
def _related_ranks(rules: Rules) -> list[list[int]]:
    """For each rank, from 0, those that can go on it in the hole or that pair with it."""
    cards = rules.pack[:KING]
    if rules.goal == "pairs":
        return [[KING - 1 - RANK[card]] if RANK[card] < KING else [] for card in cards]
    return [[RANK[on] - 1 for on in cards if are_neighbours(on, card, rules)] for card in cards]


@functools.lru_cache(maxsize=64)
def _overlaps(rules: Rules) -> tuple[list[int], list[int], list[int]]:
    """For each place on the table: those above it, those below it, and both together."""
    starts = [0, *accumulate(rules.sizes)]
    above = [0] * starts[-1]
    for row, size in reversed(list(enumerate(rules.sizes))):
        for place in reversed(range(size)):
            if rules.overlaps:
                resting = [starts[row + 1] + other for other in covering(rules, row, place)]
            else:
                resting = [starts[row] + place + 1] if place + 1 < size else []
            for other in resting:
                above[starts[row] + place] |= above[other] | (1 << other)
    places = range(len(above))
    below = [sum(1 << other for other in places if (above[other] >> at) & 1) for at in places]
    return above, below, [over | under for over, under in zip(above, below, strict=True)]
