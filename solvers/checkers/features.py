"""What the network is told about a position, beyond where the pieces are."""

from winnable.solvers.checkers.board import (
    BOARD,
    FLYING_KINGS,
    MEN_CAPTURE_BACKWARDS,
    MEN_SPARE_KINGS,
    step,
    theirs,
    turned,
    vacant,
)
from winnable.solvers.checkers.moves import jumpers
from winnable.solvers.core.bits import popcount
from winnable.solvers.core.kernel import kernel

# Each phase has its own input weights: without kings and with them, many pieces and then fewer.
PHASES = 4
_MANY_MEN, _MANY_WITH_KINGS = 17, 10

# A phase's inputs: each bit of `men` and of `kings`, then one for mobility and one for balance.
KING_INPUTS, SQUARE_INPUTS = 64, 128
_MOST_STEPS, _MOST_LEAD = 6, 2
FIRST_BALANCE = SQUARE_INPUTS + (_MOST_STEPS + 1) ** 2
INPUTS = FIRST_BALANCE + 4 * (2 * _MOST_LEAD + 1)

# The output weights go by the number of pieces, and by which sides have kings.
PIECES_A_STAGE, KING_CASES = 2, 4
STAGES = (24 // PIECES_A_STAGE + 1) * KING_CASES

_EVEN_ROWS = 0x0F0F0F0F0F0F0F0F


@kernel(inline=True)
def phase_of(men: int, kings: int) -> int:
    many = _MANY_WITH_KINGS if kings else _MANY_MEN
    return 2 * (kings != 0) + (popcount(men | kings) < many)


@kernel(inline=True)
def stage_of(men: int, kings: int) -> int:
    case = ((kings & BOARD) != 0) + 2 * (theirs(kings) != 0)
    return (popcount(men | kings) // PIECES_A_STAGE) * KING_CASES + case


@kernel(inline=True)
def survey(men: int, kings: int, rules: int) -> tuple[int, int, bool]:
    """The mobility input, the squares that the mover's safe steps reach, and whether the other
    side threatens a capture.

    A step is safe if no neighbour could then jump the piece. Mobility is each side's count of them.
    """
    empty, own, enemy = vacant(men, kings), (men | kings) & BOARD, theirs(men | kings)
    # Each side's reach in each direction, and then the squares that it attacks that way.
    own0, own1, enemy2, enemy3 = step(0, own), step(1, own), step(2, enemy), step(3, enemy)
    own2 = own3 = enemy0 = enemy1 = 0
    if kings:
        own2, own3 = step(2, kings), step(3, kings)
        enemy0, enemy1 = step(0, theirs(kings)), step(1, theirs(kings))
    ours2, ours3, theirs0, theirs1 = own2, own3, enemy0, enemy1
    if rules & MEN_CAPTURE_BACKWARDS:
        ours2, ours3, theirs0, theirs1 = step(2, own), step(3, own), step(0, enemy), step(1, enemy)

    # A piece can be jumped along a diagonal if there is room to land beyond it.
    room0, room1, room2, room3 = step(3, empty), step(2, empty), step(1, empty), step(0, empty)
    risk03, risk12 = (theirs0 & room0) | (enemy3 & room3), (theirs1 & room1) | (enemy2 & room2)
    prey03, prey12 = (own0 & room0) | (ours3 & room3), (own1 & room1) | (ours2 & room2)

    # A step makes room behind itself. Two sets of squares share each word, to be counted at once.
    ahead = (own0 & empty & ~(enemy3 | risk12)) | ((own1 & empty & ~(enemy2 | risk03)) << 32)
    back = (own3 & empty & ~(theirs0 | risk12)) | ((own2 & empty & ~(theirs1 | risk03)) << 32)
    on = (enemy3 & empty & ~(own0 | prey12)) | ((enemy2 & empty & ~(own1 | prey03)) << 32)
    off = (enemy0 & empty & ~(ours3 | prey12)) | ((enemy1 & empty & ~(ours2 | prey03)) << 32)
    steps = min(popcount(ahead) + popcount(back), _MOST_STEPS)
    their_steps = min(popcount(on) + popcount(off), _MOST_STEPS)

    threatened = (own & (risk03 | risk12)) != 0
    if kings and rules & (FLYING_KINGS | MEN_SPARE_KINGS):
        threatened = jumpers(turned(men), turned(kings), rules) != 0
    safe = ((ahead | back) & BOARD) | theirs(ahead | back)
    return SQUARE_INPUTS + steps * (_MOST_STEPS + 1) + their_steps, safe, threatened


@kernel(inline=True)
def balance_input(men: int, kings: int, threatened: bool) -> int:
    """The lead in pieces, who has the opposition, and whether a capture is threatened."""
    pieces = men | kings
    lead = max(-_MOST_LEAD, min(_MOST_LEAD, popcount(pieces & BOARD) - popcount(theirs(pieces))))
    opposition = popcount(pieces & _EVEN_ROWS) & 1
    return FIRST_BALANCE + 4 * (lead + _MOST_LEAD) + 2 * opposition + threatened
