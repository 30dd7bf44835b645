"""A state as the network sees it: for each card not yet home, a few rows of the weight table.

No row names a suit, so what is learned about one card serves its three fellows. Cards are
described in four groups: unseen, built on another, bases, and in the talon.
"""

from itertools import accumulate

import numpy as np

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import (
    KINGS,
    top_home,
)
from winnable.solvers.klondike.fair.prospects import prospects
from winnable.solvers.klondike.fair.state import (
    SETTLED,
    SUIT_MASKS,
    TALON,
    UNLIMITED,
    UNSEEN,
    covering_cards,
    spaces,
    talon_cards,
    uncovered_counts,
)

GROUPS = 4
CARD_ROWS = 8
TALON_ROWS = 12  # a talon card has four more, for its place
TABLE_ROWS = 9  # about the whole table

# A card's standing. "Moves" means that `prospects` moved it.
_UNSEEN = 0
_BUILT = 1  # + 1 if it moves
_BASE = 3  # + 2 * cards under it, + 1 if it moves
_TALON = 17  # + one of eight grades, from playable now to out of reach with nowhere to go
_HOME, _LENDABLE, _NOTHING = 25, 26, 27
# The coarser standing by which a card is known to its neighbours.
_COARSE = np.array(
    [0, 1, 1, 2, 2, 3, 4, 3, 4, 5, 6, 5, 6, 5, 6, 5, 6, 7, 8, 9, 8, 8, 9, 10, 10, 11, 12, 13], "u1"
)
_NO_PAIR = 91  # 13 coarse standings make 91 pairs; beyond the kings, + the number of spaces
_PAIRS = np.array(
    [[max(a, b) * (max(a, b) + 1) // 2 + min(a, b) for a in range(13)] for b in range(13)], "u1"
)

# fmt: off
(
    _SELF, _READINESS, _KIN, _PARENTS, _CHILDREN, _GRANDPARENTS, _LOWER, _HIGHER,
    _PLACE, _SHIFT, _COVER, _ORDER,
    TABLE_START, _DOWN, _ROOM, _SIZE, _BLIND, _PASS, _RULES, _TURNS, _FLOW, FEATURES,
) = accumulate((
    0, 25 * 13, 4 * 45, 4 * 13 * 14, 4 * 96, 4 * 96, 4 * 96, 4 * 180, 4 * 36,
    4 * 15 * 3, 8 * 36, 100 * 3, 81 * 3,
    9, 22, 40, 25, 25, 4 * 25, 7 * 4, 32, 64,
))
# fmt: on
SELF_ROWS = _READINESS

DESCRIPTION = np.dtype(
    [
        ("cards", "u2", (52, TALON_ROWS)),
        ("table", "u2", TABLE_ROWS),
        ("ends", "u2", GROUPS),  # where each group's cards end
        ("standing", "u1", 64),
        ("coarse", "u1", 64),
        ("pairs", "u1", 32),  # of each class, from index 2
        ("place", "u1", UNSEEN + 24),
        ("grade", "u1", 26),  # of each place in the talon
    ],
    align=True,
)


@kernel(inline=True)
def _at_most(limit: int, cards: int) -> int:
    return min(limit, popcount(cards))


@kernel
def describe(state: Record, out: Record) -> None:
    """Fill a DESCRIPTION."""
    first, second, third, placed, near, reached, moved = prospects(state, out.place)
    talon, built = talon_cards(state), state.up & ~state.bases
    room = spaces(state)

    # 1. Each card's standing.
    lendable = top_home(state.home) if state.worry_back else 0
    for card in range(52):
        standing = ((built >> card) & 1) * (_BUILT + ((moved >> card) & 1))
        out.standing[card] = (
            standing + ((state.home >> card) & 1) * _HOME + ((lendable >> card) & 1)
        )
    down, covering = 0, covering_cards(state)
    for pile in range(7):
        card, under = wide(state.base[pile]), wide(state.down[pile])
        out.standing[card] = _BASE + 2 * under + ((moved >> card) & 1)
        down += under
    size = wide(state.size)
    for index in range(size):
        card = wide(state.talon[index])
        out.grade[index] = 8
        if card < UNSEEN:
            ready, moves = (first >> card) & 1, (moved >> card) & 1
            if (near >> card) & 1:
                grade = 2 - moves - ready
            else:
                grade = (
                    4 - ready
                    if moves
                    else 5
                    if (reached >> card) & 1
                    else 7 - ((placed >> card) & 1)
                )
            out.grade[index] = grade
            out.standing[card] = _TALON + grade
    out.grade[size] = out.grade[size + 1] = 9
    for card in range(52):
        out.coarse[card] = _COARSE[out.standing[card]]
    for pair in range(26):
        out.pairs[pair + 2] = _PAIRS[out.coarse[2 * pair], out.coarse[2 * pair + 1]]
    out.pairs[0] = out.pairs[1] = out.pairs[30] = out.pairs[31] = _NO_PAIR
    out.pairs[28] = out.pairs[29] = _NO_PAIR + 1 + min(room, 3)

    # 2. Each card among its neighbours: by building, then by suit.
    uncovered = uncovered_counts(state) | ((min(room, 2) * 5) << 52)
    stuck_talon, stuck_bases = talon & ~moved, covering & ~moved
    count = 0
    for group, cards in enumerate((state.unseen, built, state.bases, talon)):
        while cards:
            card = trailing_zeros(cards)
            cards &= cards - 1
            rows, pair = out.cards[count], card >> 1
            out.place[card] = count
            count += 1
            soon = ((first >> card) & 1) + ((second >> card) & 1) + ((third >> card) & 1)
            soon += (placed >> card) & 1
            free = 3 * ((uncovered >> (2 * pair)) & 3) + ((uncovered >> (2 * pair + 4)) & 3)
            previous = out.coarse[(card - 4) ^ 2] if card >= 4 else _COARSE[_NOTHING]
            lower = SUIT_MASKS[card] & ((1 << card) - 1) & ~state.home
            higher = SUIT_MASKS[card] & (-2 << card)
            twin_gap = _at_most(3, SUIT_MASKS[card ^ 1] & ((1 << (card ^ 1)) - 1) & ~state.home)
            rows[0] = _SELF + 13 * out.standing[card] + (card >> 2)
            rows[1] = _READINESS + 45 * group + 9 * soon + free
            rows[2] = _KIN + (13 * group + out.coarse[card ^ 1]) * 14 + previous
            rows[3] = _PARENTS + 96 * group + out.pairs[pair + 4]
            rows[4] = _CHILDREN + 96 * group + out.pairs[pair]
            rows[5] = _GRANDPARENTS + 96 * group + out.pairs[min(pair + 6, 31)]
            rows[6] = (
                _LOWER
                + 180 * group
                + 36 * _at_most(4, lower & state.unseen)
                + 12 * _at_most(2, lower & stuck_talon)
                + 4 * _at_most(2, lower & stuck_bases)
                + _at_most(3, lower & ~(state.unseen | stuck_talon | stuck_bases))
            )
            rows[7] = (
                _HIGHER
                + 36 * group
                + 12 * _at_most(2, higher & stuck_talon)
                + 4 * _at_most(2, higher & stuck_bases)
                + twin_gap
            )
        out.ends[group] = count

    # 3. The talon's order, and the table as a whole.
    passes = 3 if state.redeals == UNLIMITED else min(wide(state.redeals), 2)
    if has_order(state):
        _describe_order(state, out, passes, first & near, moved)
    pending = wide(state.pending)
    out.table[0] = TABLE_START + (
        wide(state.down[pending]) if pending < TALON else 0 if pending == SETTLED else 7
    )
    out.table[1] = _DOWN + down
    out.table[2] = (
        _ROOM
        + 10 * min(room, 3)
        + 2 * popcount(built & KINGS)
        + _at_most(1, state.bases & ~covering & moved)
    )
    out.table[3] = _SIZE + size
    out.table[4] = _BLIND + state.blind
    out.table[5] = _PASS + 25 * passes + size - state.cursor
    out.table[6] = _RULES + 4 * (state.draw - 1) + 2 * state.fan + state.worry_back
    out.table[7] = _TURNS + 8 * _at_most(3, covering & first) + popcount(covering & moved)
    out.table[8] = _FLOW + 13 * _at_most(3, first & near) + _at_most(12, talon & moved)


@kernel(inline=True)
def has_order(state: Record) -> bool:
    """Whether the talon's order matters."""
    return bool(state.draw > 1 or state.redeals != UNLIMITED)


@kernel(inline=True)
def _describe_order(state: Record, out: Record, passes: int, playable: int, moved: int) -> None:
    size, cursor, draw = wide(state.size), wide(state.cursor), wide(state.draw)
    talon = talon_cards(state)
    earlier = 0
    fresh = this = draw - 1  # cards over this one in its draw: in a fresh pass, and in this pass
    draws = 0  # that come before its own in this pass
    for index in range(size):
        card = wide(state.talon[index])
        if card < UNSEEN:
            rows, last = out.cards[out.place[card]], size - 1 - index
            over = min(fresh, last, 2) if passes else 0
            if index < cursor:
                now = min(cursor - 1 - index, 5)
            else:
                now = 6 + 3 * min(draws, 2) + min(this, last, 2)
            parents = 3 << ((card & ~1) + 4)
            lower = SUIT_MASKS[card] & ((1 << card) - 1)
            later = talon & ~earlier
            cover = wide(state.talon[index + 1]) if last else UNSEEN
            needs_it = 0
            if cover < UNSEEN:
                needs_it = 1 if (cover >> 1) == (card >> 1) - 2 else 0
                needs_it = 2 if ((SUIT_MASKS[card] & ~lower) >> cover) & 1 else needs_it
            shifts = 4 * _at_most(2, earlier & playable) + _at_most(3, earlier & moved)
            rows[8] = _PLACE + 45 * passes + 3 * now + over
            rows[9] = _SHIFT + 36 * (index // 3) + 3 * shifts + over
            rows[10] = _COVER + 30 * out.grade[index + 1] + 3 * out.grade[index + 2] + over
            rows[11] = (
                _ORDER
                + 81 * needs_it
                + 27 * popcount(parents & earlier)
                + 9 * popcount(parents & later)
                + 3 * _at_most(2, lower & earlier)
                + _at_most(2, lower & later)
            )
            earlier |= 1 << card
        fresh = fresh - 1 if fresh else draw - 1
        if index >= cursor:
            draws += 0 if this else 1
            this = this - 1 if this else draw - 1
