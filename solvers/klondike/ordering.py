"""Which open state to expand first. Nothing here can change a verdict.

A state's priority has two parts. One weighs plain facts about it, among them how far it has strayed
from the *guide*, which is the last win of a relaxed game. The other rewards it for having moved
cards that few stored states have, since those are what the search is stuck on.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from winnable.solvers.core.arrays import Record, Records, Words
from winnable.solvers.core.bits import popcount, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import and_higher
from winnable.solvers.klondike.cardsets import (
    ALL,
    children,
    next_home,
    placeable,
    twins,
    uncovered,
    with_twins,
)
from winnable.solvers.klondike.prover import state_on_path
from winnable.solvers.klondike.pruning import stock_is_open
from winnable.solvers.klondike.state import (
    STOCK_PLACES,
    base_cards,
    dealt_cards,
    home_cards,
    moved_cards,
    stock_cards,
    stock_places,
)
from winnable.solvers.klondike.stock import REDEALS_SHIFT, reached_places
from winnable.solvers.klondike.weights import WEIGHTS


class Features(NamedTuple):
    """Counts of cards, unless they say otherwise. A card is *movable* if it has a place to go."""

    dealt: int
    home: int
    piles: int  # that still have a dealt card
    low_stock: int  # up to the fours
    movable_bases: int
    movable_stock: int
    reached: int
    uncovered: int
    rivals: int  # dealt, with a twin built
    bases_next: int  # not movable until a stock card in reach is built
    needed_down: int  # next on a foundation, and face down
    needed_reached: int
    needed_stock: int
    redeals: int
    last_pass: int  # whether it is
    waste: int
    last_waste: int  # the waste again, in the last pass
    deep: int
    awkward: int
    choices: int  # movable and in reach, up to three
    early: int  # moved from the piles before the guide moves them
    any_early: int
    unwanted: int  # built from the stock, with no use in the guide for a good while
    wanted: int  # in the stock, with such a use
    astray: int  # whether any card has moved that the guide's next move does not need


OPEN_STOCK, UNLIMITED, LIMITED = range(3)  # the columns of WEIGHTS
SHIPPED = np.array([WEIGHTS[name] for name in Features._fields]).T
UNIT_BITS = 6  # a step of priority is 64 units of weight
RARITY = 128  # the weight of a moved card, for each factor of e by which that is rare
SAMPLE = 500  # stored states from which rarity is counted

_LOW = (1 << 16) - 1
_STAGES = 48  # one for each dealt card, and room to look ahead
_UNWANTED_AHEAD, _WANTED_AHEAD = 6, 8  # stages

ORDERING = np.dtype(
    [
        ("weights", np.int64, SHIPPED.shape),
        ("column", np.int64),  # the one in use
        ("dealt", np.int64, _STAGES),  # the cards still dealt at each stage of the guide
        ("played", np.int64, _STAGES),  # the stock cards that it has played by then
        ("has_rarity", np.int64),
        ("moves", np.int64, 56),  # how many sampled states have moved each card
        ("rarity", np.int32, (7, 256)),  # by each byte of the moved cards
    ]
)


@kernel(inline=True)
def start_ordering(deal: Record, ordering: Record) -> None:
    ordering.column = LIMITED if deal.limited else OPEN_STOCK if stock_is_open(deal) else UNLIMITED
    ordering.has_rarity = 0
    for stage in range(_STAGES):
        ordering.dealt[stage], ordering.played[stage] = 0, ALL


@kernel
def take_guide(deal: Record, ordering: Record, prover: Record) -> None:
    """Follow the relaxed win that the prover has just found."""
    followed = stock_places(state_on_path(prover, wide(0)).key)
    stages = played = 0
    for depth in range(prover.depth + 1):
        state = state_on_path(prover, depth)
        dealt = dealt_cards(deal, state.key)
        played |= state.held | stock_cards(deal, followed ^ stock_places(state.key))
        if not stages or dealt != ordering.dealt[stages - 1]:
            ordering.dealt[stages], ordering.played[stages] = dealt, played
            stages += 1
    for stage in range(stages, _STAGES):
        ordering.dealt[stage], ordering.played[stage] = 0, played


@kernel
def count_rarity(deal: Record, ordering: Record, nodes: Records, stored: int) -> None:
    for card in range(len(ordering.moves)):
        ordering.moves[card] = 1
    sampled = 1
    for index in range(0, stored, 1 + stored // SAMPLE):
        sampled += 1
        moved = moved_cards(deal, nodes[index].key)
        for card in range(len(ordering.moves)):
            ordering.moves[card] += (moved >> card) & 1
    for card in range(len(ordering.moves)):
        table, stride = ordering.rarity[card >> 3], 1 << (card & 7)
        weight = int(RARITY * math.log(sampled / ordering.moves[card]))
        for lower in range(stride):
            table[np.uint64(stride + lower)] = table[np.uint64(lower)] + weight
    ordering.has_rarity = 1


@kernel(inline=True)
def features(deal: Record, ordering: Record, key: int, reach: int) -> Features:
    home, dealt, bases = home_cards(key), dealt_cards(deal, key), base_cards(deal, key)
    left = stock_places(key)
    stock, reached = stock_cards(deal, left), stock_cards(deal, reached_places(reach) & left)
    built = ALL ^ dealt ^ stock ^ home
    free, needed = uncovered(bases, built), next_home(home)
    room = placeable(bases, built, free)
    movable = room | needed
    redeals = reach >> REDEALS_SHIFT
    last_pass = deal.limited & wide(redeals == 0)
    now = reach & STOCK_PLACES
    waste = deal.limited * popcount(left & (now ^ (now - 1)))

    stage = 0  # the last at which the guide has moved no card that is still dealt here
    for step in (16, 8, 4, 2, 1):
        stage += 0 if dealt & ~ordering.dealt[np.uint64(stage + step)] else step
    early = ordering.dealt[np.uint64(stage)] & ~dealt
    placed = deal.talon_cards & ~stock & and_higher(dealt)
    needless = placed & ~with_twins(ordering.played[np.uint64(stage + 1)])
    return Features(
        popcount(dealt),
        popcount(home),
        popcount(bases),
        popcount(stock & _LOW),
        popcount(bases & movable),
        popcount(stock & movable),
        popcount(reached),
        popcount(free),
        popcount(dealt & twins(built)),
        popcount(bases & ~movable & children(reached & room)),
        popcount(needed & dealt & ~bases),
        popcount(needed & reached),
        popcount(needed & stock),
        redeals,
        last_pass,
        waste,
        waste * last_pass,
        popcount(dealt & deal.deep),
        popcount(dealt & deal.awkward),
        min(popcount(reached & movable), 3),
        popcount(early),
        wide(early != 0),
        popcount(placed & ~ordering.played[np.uint64(stage + _UNWANTED_AHEAD)]),
        popcount(stock & ordering.played[np.uint64(stage + _WANTED_AHEAD)]),
        wide((needless | early) != 0),
    )


def _sum_of_products(_context: Any, values: Any, weights: Any) -> Any:
    """Numba reads a tuple in a loop through a jump table, which took longer than all the rest."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(weights)(context, builder, arguments[1]).data
        total = context.get_constant(types.int64, 0)
        for index in range(len(values)):
            weight = builder.load(builder.gep(data, [context.get_constant(types.int64, index)]))
            value = builder.extract_value(arguments[0], index)
            total = builder.add(total, builder.mul(weight, value))
        return total

    return types.int64(values, weights), generate


_weighted_sum: Callable[[Features, Words], int] = intrinsic(_sum_of_products)


@kernel
def priority(deal: Record, ordering: Record, key: int, reach: int) -> int:
    weights = ordering.weights[np.uint64(ordering.column)]
    total = _weighted_sum(features(deal, ordering, key, reach), weights)
    if ordering.has_rarity:
        moved = moved_cards(deal, key)
        for byte in range(7):
            total += ordering.rarity[byte, (moved >> (8 * byte)) & 255]
    return total >> UNIT_BITS
