"""A quick test of a relaxed state: one playout in which no further move takes any room.

It sees at once that a move has blocked some card for good, where the search would first try every
order of the other moves. See docs/pruning.md.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.arrangement import and_higher
from winnable.solvers.klondike.cardsets import (
    ALL,
    KINGS,
    PILE_COUNT,
    both_twins,
    next_home,
    twins,
    with_twins,
)
from winnable.solvers.klondike.relaxation import Relaxed, alike_twins, unmoved_cards
from winnable.solvers.klondike.state import HEIGHTS, base_cards, dealt_cards, leave_step


@kernel
def is_jammed(deal: Record, state: Relaxed) -> bool:
    """Whether some dealt card can never leave."""
    unmoved = unmoved_cards(deal, state.key)
    moved = (ALL ^ (unmoved | deal.talon_cards)) | state.held
    parents = fixed = moved & and_higher(unmoved | state.pinned)
    # One held card may stand for either of two twins. It takes room only while both would.
    either = fixed & ~twins(fixed) & alike_twins(deal, state.key)
    heights = state.key & HEIGHTS
    dealt = dealt_cards(deal, heights)
    while heights:
        bases, away = base_cards(deal, heights), and_higher(dealt)
        built = fixed & away & (twins(away) | ~either)
        parents |= bases
        loads = (built << 4) & ALL
        free = (with_twins(parents) & ~with_twins(loads)) | (
            both_twins(parents) & ~both_twins(loads)
        )
        room = (free >> 4) | (KINGS if popcount(bases | (built & KINGS)) < PILE_COUNT else 0)
        lent = room & ~(dealt | parents)
        leaving = bases & (room | next_home(ALL ^ away))
        if not lent | leaving:
            return True
        staying = dealt ^ leaving
        while leaving:
            heights -= leave_step(deal, leaving)
            leaving &= leaving - 1
        dealt = dealt_cards(deal, heights)
        bared_kings = staying ^ dealt
        fixed |= bared_kings
        parents |= lent | bared_kings
    return False
