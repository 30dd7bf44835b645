"""A depth-first search of the games that clear the table.

Cards are numbered with the talon first, in the order of drawing, and then the table. A state is a
*key* and a *time*. The key is the set of cards left and, in a hole game, the hole's rank; the
stock's cards are not in that set. The time is how far the stock has been turned: the number of its
next card, plus PASS for each redeal. A word holds both, and the table holds such words whole.
"""

import numpy as np

from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.bits import leading_zeros, popcount, prefetch, trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.outcomes import FULL, LOST, PAUSED, WON

CARDS, RANKS, KING = 52, 13, 12
ALL_CARDS = (1 << CARDS) - 1
PASS = 64
# A hole game's state is cards (52 bits), rank (4) and time (6); a pairing game's, cards and time.
HOLE_TIME_SHIFT, PAIRS_TIME_SHIFT = CARDS + 4, CARDS
MOST_REDEALS = CARDS // 2  # a pair leaves after each redeal that is worth making
MOST_DEPTH, MOST_MOVES = 2 * CARDS + 1, 4 * CARDS
FIRST_SLOTS = 1 << 10
WAIT_COST = 16  # of each card turned, in a hole move's merit
_GOLDEN = 0x9E3779B97F4A7C15 - (1 << 64)

GAME = np.dtype(
    [
        ("table", np.int64),  # the cards that must be cleared
        ("talon_size", np.int64),
        ("redeals", np.int64),
        ("time_shift", np.int64),
        ("rank", np.int64, CARDS),
        ("covers", np.int64, CARDS),  # the cards that must leave before each
        ("buries", np.int64, CARDS),  # the cards that cannot leave before each
        ("partners", np.int64, CARDS),  # the cards that each could ever leave with
        ("of_rank", np.int64, RANKS),
        ("follows", np.int64, RANKS),  # the cards that can go on a hole of each rank, or pair it
        ("pairs", np.bool_),
        ("unlimited", np.bool_),
        ("earlier_stock", np.bool_),
        ("kings_first", np.bool_),
        ("need_partners", np.bool_),
        ("rank_counts", np.bool_),
    ],
    align=True,
)
SEARCH = np.dtype(
    [
        ("nodes", np.int64),
        ("depth", np.int64),  # path[depth] is the state being searched
        ("stored", np.int64),
        ("first", np.int64),  # the table's first word in the block
        ("slots", np.int64),
        ("path", np.int64, MOST_DEPTH),
        ("left", np.int64, MOST_DEPTH),  # moves not yet tried at each depth, or -1 before listing
        ("next", np.int64, (MOST_DEPTH, MOST_MOVES)),  # the states that they make, best last
        ("merit", np.int64, MOST_MOVES),
    ]
)


@kernel(inline=True)
def _slot(game: Record, search: Record, state: int) -> int:
    key = state & ((1 << game.time_shift) - 1)
    mixed = (key ^ (key >> 29)) * _GOLDEN
    return int((((mixed >> 33) & 0x7FFFFFFF) * search.slots) >> 31)


@kernel
def _record(game: Record, search: Record, block: Words, state: int) -> bool:
    """Enter a state, and return whether it is new. No state that is entered is 0."""
    slot = _slot(game, search, state)
    same = (1 << game.time_shift) - 1 if game.earlier_stock else -1
    known = block[np.uint64(search.first + slot)]
    while known:
        if (known ^ state) & same == 0:
            if known <= state:
                return False
            break
        slot = slot + 1 if slot + 1 < search.slots else 0
        known = block[np.uint64(search.first + slot)]
    block[np.uint64(search.first + slot)] = state
    search.stored += known == 0
    return True


@kernel(inline=True)
def _enlarge(game: Record, search: Record, block: Words) -> None:
    """Move the table to the block's other end, larger, if there is room for both."""
    first, slots = search.first, search.slots
    larger = max(4 * slots, FIRST_SLOTS)
    if 5 * larger > len(block):
        larger = len(block) - slots
    if larger <= slots:
        return
    search.first, search.slots = 0 if first or not slots else len(block) - larger, larger
    search.stored = 0
    for slot in range(search.first, search.first + larger):
        block[slot] = 0
    for slot in range(first, first + slots):
        if block[slot]:
            _record(game, search, block, block[slot])


@kernel
def _add(search: Record, state: int, merit: int) -> None:
    depth = search.depth
    place = search.left[depth]
    while place and search.merit[place - 1] > merit:
        search.next[depth, place] = search.next[depth, place - 1]
        search.merit[place] = search.merit[place - 1]
        place -= 1
    search.next[depth, place], search.merit[place] = state, merit
    search.left[depth] += 1


@kernel(inline=True)
def _free(game: Record, left: int, among: int) -> int:
    """Those of these cards that are on the table and uncovered."""
    free, cards = 0, left & among & game.table
    while cards:
        free |= (cards & -cards) if not game.covers[trailing_zeros(cards)] & left else 0
        cards &= cards - 1
    return free


@kernel(inline=True)
def _ranks_suffice(game: Record, left: int, top: int, time: int) -> bool:
    """Whether each rank has as many cards to follow as it has cards on the table."""
    to_come = left | (((1 << game.talon_size) - 1) & -(1 << time))
    for rank in range(RANKS):
        after_hole = game.follows[top] & game.of_rank[rank] != 0
        before = popcount(to_come & game.follows[rank]) + after_hole
        if popcount(left & game.of_rank[rank]) > before:
            return False
    return True


@kernel(inline=True)
def _hole_moves(game: Record, search: Record, state: int) -> None:
    left, top, time = state & ALL_CARDS, (state >> CARDS) & 15, state >> HOLE_TIME_SHIFT
    if game.rank_counts and not _ranks_suffice(game, left, top, time):
        return
    if time < game.talon_size and not game.earlier_stock:
        turned = left | (game.rank[time] << CARDS) | ((time + 1) << HOLE_TIME_SHIFT)
        _add(search, turned, wide(-WAIT_COST * CARDS))
    untried = left
    for wait in range(1 + (game.talon_size - time) * game.earlier_stock):
        fitting = game.follows[game.rank[time + wait - 1] if wait else top] & untried
        cards, untried = _free(game, left, fitting), untried ^ fitting
        while cards:
            card = trailing_zeros(cards)
            cards &= cards - 1
            rank = game.rank[card]
            merit = 2 * popcount(game.buries[card]) + popcount(left & game.of_rank[rank])
            after = (left ^ (1 << card)) | (rank << CARDS) | ((time + wait) << HOLE_TIME_SHIFT)
            _add(search, after, merit - WAIT_COST * wait)


@kernel(inline=True)
def _all_have_partners(game: Record, left: int, rank: int) -> bool:
    """Whether the table's cards of this rank can each be given a partner, by Hall's theorem."""
    needy = left & game.table & game.of_rank[rank]
    group = needy if rank != KING else 0
    while group:
        partners, cards = 0, group
        while cards:
            partners |= game.partners[trailing_zeros(cards)]
            cards &= cards - 1
        if popcount(partners & left) < popcount(group):
            return False
        group = (group - 1) & needy
    return True


@kernel
def _add_pair(game: Record, search: Record, left: int, gone: int, time: int, wait: int) -> None:
    """List the state after the cards `gone` leave, `wait` draws from now."""
    left ^= gone
    rank = game.rank[trailing_zeros(gone)]
    if game.need_partners and rank != KING:
        for side in (rank, KING - 1 - rank):
            if not _all_have_partners(game, left, side):
                return
    # The time is put back to just after the waste's top card, so that equal states are equal.
    waste = left & ((1 << (time % PASS)) - 1)
    time = 0 if game.unlimited else time - time % PASS + 64 - leading_zeros(waste)
    merit = 64 * popcount(gone & game.table) - wait
    _add(search, left | (time << PAIRS_TIME_SHIFT), merit)


@kernel(inline=True)
def _pair_with(
    game: Record, search: Record, left: int, card: int, others: int, time: int, wait: int
) -> None:
    if game.rank[card] == KING:
        _add_pair(game, search, left, 1 << card, time, wait)
    others &= game.follows[game.rank[card]]
    while others:
        _add_pair(game, search, left, (1 << card) | (others & -others), time, wait)
        others &= others - 1


@kernel(inline=True)
def _pair_moves(game: Record, search: Record, state: int) -> None:
    """Each pair, or king, at the earliest time that it is in play."""
    left, now = state & ALL_CARDS, state >> PAIRS_TIME_SHIFT
    free = cards = _free(game, left, left)
    if game.kings_first and free & game.of_rank[KING]:
        _add_pair(game, search, left, 1 << trailing_zeros(free & game.of_rank[KING]), now, wide(0))
        return
    while cards:
        card = trailing_zeros(cards)
        cards &= cards - 1
        _pair_with(game, search, left, card, cards, now, wide(0))

    # A talon card is first in play on top of the stock, where it can also meet the waste's card.
    talon, start = left & ~game.table, now - now % PASS
    waste = talon & ((1 << (now % PASS)) - 1)
    if waste:
        _pair_with(game, search, left, 63 - leading_zeros(waste), free, now, wide(0))
    wait, passes = wide(0), 2 if now // PASS < game.redeals else 1
    for later in range(passes):
        cards = waste if later else talon ^ waste
        while cards:
            card = trailing_zeros(cards)
            cards &= cards - 1
            drawn = talon & ((1 << card) - 1)
            beside = 1 << (63 - leading_zeros(drawn)) if drawn else 0
            others = beside if later and not cards else beside | free
            _pair_with(game, search, left, card, others, start + later * PASS + card, wait)
            wait += 1


@kernel
def run(game: Record, search: Record, block: Words, until: int) -> int:
    """Search on from `path`, until the outcome is known, memory is full or `until` nodes."""
    while search.depth >= 0:
        depth = search.depth
        if search.left[depth] < 0:
            state = search.path[depth]
            if not state & game.table:
                return WON
            if search.nodes >= until:
                return PAUSED
            if 2 * search.stored >= search.slots:
                _enlarge(game, search, block)
            if 8 * search.stored >= 7 * search.slots:
                return FULL
            search.left[depth] = 0
            if game.pairs:
                _pair_moves(game, search, state)
            else:
                _hole_moves(game, search, state)
            for move in range(search.left[depth]):
                prefetch(block, search.first + _slot(game, search, search.next[depth, move]))
        if not search.left[depth]:
            search.depth -= 1
            continue
        search.left[depth] -= 1
        search.nodes += 1
        state = search.next[depth, search.left[depth]]
        if not state & game.table or _record(game, search, block, state):
            search.depth, search.path[depth + 1], search.left[depth + 1] = depth + 1, state, -1
    return LOST
