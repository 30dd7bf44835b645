"""A test for cards that block each other for good, by an easier game.

In it a card that has left its place takes no room, and a card that has been uncovered once is on
offer as a parent for ever. No move can then hurt, so making them all decides it.
"""

from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import trailing_zeros, wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.patience.building.state import (
    ALL_FACES,
    FACE_DOWN,
    FOUNDATIONS,
    NO_CARD,
    ONE_SUIT,
    SPACE,
    SUITS,
    under,
)


@kernel(inline=True)
def _can_go_home(covered: int) -> int:
    """The faces that are lower than every covered card of their suit."""
    faces = 0
    for suit in range(SUITS):
        own = covered & (ONE_SUIT << suit)
        faces |= ((own & -own) - 1) & (ONE_SUIT << suit)
    return faces


@kernel
def is_knotted(game: Record, board: Record) -> bool:
    """Whether a card that has to leave its place never can. There is one copy of each card."""
    covered = needed = 0  # faces: still under the card that is on them now; those that must not be
    for pile in range(game.piles):
        card = wide(board.foot[pile])
        while card != NO_CARD and board.over[card] != NO_CARD:
            face, above = wide(game.face[card]), wide(board.over[card])
            covered |= 1 << face
            stays = game.face[above] + SUITS == face and board.state[card] < FACE_DOWN
            needed |= (game.goal == FOUNDATIONS or not stays) << face
            card = above
    placed = game.fills if board.spaces else 0  # the faces that have somewhere to go
    gone = 0 if game.worry_back else board.layers[0]
    fresh = ALL_FACES & ~covered & ~gone
    while covered & needed:
        before, unplaced = covered, ~placed
        while fresh:
            placed |= game.children[trailing_zeros(fresh)]
            fresh &= fresh - 1
        home = _can_go_home(covered) if game.goal == FOUNDATIONS else 0
        for pile in range(game.piles):
            card, free = wide(board.top[pile]), True
            while card < SPACE:
                face, below = wide(game.face[card]), under(board, card)
                free = free or not (covered >> face) & 1
                leaves = (((placed if free else 0) | home) >> face) & 1
                if below >= SPACE:
                    placed |= game.fills if leaves else 0
                else:
                    bit = 1 << game.face[below]
                    covered &= ~bit if leaves else -1
                    carried = game.carriers[face] & bit != 0 and board.state[below] < FACE_DOWN
                    free = free and carried
                card = below
        fresh = before ^ covered
        if not fresh and not placed & unplaced:
            return True
    return False
