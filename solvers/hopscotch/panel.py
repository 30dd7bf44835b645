"""The imperfect players who grade a deal. None looks at the stock.

Each follows the rule of thumb in `greedy`, and misjudges every pile by a whim of its own size. All
is done in integers, so that a grade is the same on every machine.
"""

import numpy as np

from winnable.rules.cards import KING, RANK
from winnable.rules.hopscotch import SEQUENCES, STOCK_SIZE, Position, Rules
from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.chance import random_below
from winnable.solvers.core.kernel import kernel
from winnable.solvers.hopscotch.greedy import RESERVES_WITH_KINGS

WHIMS = np.array([2, 6, 16, 40])
GAMES = 256 * len(WHIMS)
COVERING = 16  # the harm of covering a card that is needed sooner; a gap between waits counts 1
NO_WAIT = 99  # of a rank that no foundation needs any more

_RANKS = np.array([(*ranks, 0) for ranks in SEQUENCES])  # by foundation and height
_PLACES = np.array([[(0, *ranks).index(rank) - 1 for rank in range(14)] for ranks in SEQUENCES])
TABLE = np.dtype([("heights", "i8", 4), ("sizes", "i8", 4), ("piles", "i8", (4, STOCK_SIZE))])


@kernel(inline=True)
def _wait(table: Record, rank: int) -> int:
    """How many cards a foundation must take before it needs this rank."""
    least = NO_WAIT
    for foundation in range(4):
        ahead = _PLACES[foundation, rank] - table.heights[foundation]
        if 0 <= ahead < least:
            least = ahead
    return least


@kernel(inline=True)
def _play_home(table: Record, rank: int) -> bool:
    """Play a card to the shortest foundation that takes it, if any does."""
    best = -1
    for foundation in range(4):
        height = table.heights[foundation]
        if _RANKS[foundation, height] == rank and (best < 0 or height < table.heights[best]):
            best = foundation
    if best >= 0:
        table.heights[best] += 1
    return best >= 0


@kernel(inline=True)
def _clear_reserves(table: Record) -> None:
    pile = 0
    while pile < 4:
        if table.sizes[pile] and _play_home(table, table.piles[pile, table.sizes[pile] - 1]):
            table.sizes[pile] -= 1
            pile = 0
        else:
            pile += 1


@kernel(inline=True)
def _lay(table: Record, rank: int, reserves: int, whim: int, generator: Words) -> None:
    first, stop = 0, reserves
    if reserves >= RESERVES_WITH_KINGS:
        first, stop = (reserves - 1, reserves) if rank == KING else (0, reserves - 1)
    wait, best, least = _wait(table, rank), first, 1 << 30
    for pile in range(first, stop):
        harm, gap = random_below(generator, whim), KING
        for depth in range(table.sizes[pile]):
            other = _wait(table, table.piles[pile, depth])
            harm += COVERING * (other < wait)
            gap = abs(other - wait)
        if harm + gap < least:
            best, least = pile, harm + gap
    table.piles[best, table.sizes[best]] = rank
    table.sizes[best] += 1


@kernel
def _play_all(tables: Record, stock: Words, reserves: int, generator: Words) -> tuple[int, int]:
    """Deal every game from `tables[0]`. Count the wins, and the cards scored."""
    wins = scored = 0
    for game in range(GAMES):
        tables[1] = tables[0]
        table = tables[1]
        _clear_reserves(table)
        for rank in stock:
            if _play_home(table, rank):
                _clear_reserves(table)
            else:
                _lay(table, rank, reserves, WHIMS[game % len(WHIMS)], generator)
        score = STOCK_SIZE
        for pile in range(4):
            score -= table.sizes[pile]
        wins += score == STOCK_SIZE
        scored += score
    return wins, scored


def try_deal(start: Position, rules: Rules) -> tuple[int, int, float]:
    """The games played, those won, and the mean score as a share of a win's."""
    tables = np.zeros(2, TABLE)
    tables["heights"] = [len(pile) for pile in start.foundations]
    for index, pile in enumerate(start.reserves):
        tables["sizes"][:, index] = len(pile)
        tables["piles"][:, index, : len(pile)] = [RANK[card] for card in pile]
    stock = np.array([RANK[card] for card in start.waste + start.stock], np.int64)
    wins, scored = _play_all(tables, stock, rules.reserves, np.ones(1, np.int64))
    return GAMES, wins, scored / (STOCK_SIZE * GAMES)
