"""A rule of thumb. Of the moves that `list_moves` offers, play the first kind on this list:

1. turn up a face-down card, in the pile that has the most;
2. empty a pile for a waiting king;
3. with unlimited passes, lay a talon card that takes the run off a face-down card;
4. play a talon card, to its foundation if it can go there: the next one or, with unlimited
   passes, the last one, which leaves the others where they are;
5. play a tableau card to its foundation;
6. draw.

It never worries back. Safe moves to the foundations and a free look through the stock come before
all these, because `list_moves` then offers nothing else.
"""

from winnable.solvers.core.arrays import Bytes, Ints, Record
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel
from winnable.solvers.klondike.cardsets import parents
from winnable.solvers.klondike.fair.moves import (
    CARD_BITS,
    NEXT_PASS,
    TO_HOME,
    TURN,
    list_moves,
    make_move,
)
from winnable.solvers.klondike.fair.state import UNLIMITED, covering_cards, is_won, turn_up

MAX_LINE = 128  # 24 turns of the stock, and each card moved at most twice

_TURN_UP, _EMPTY, _CARRY, _TALON, _HOME, _DRAW, _NEVER = 500, 400, 300, 100, 2, 1, 0


@kernel(inline=True)
def appeal_of(state: Record, move: int) -> int:
    card, homeward = move & CARD_BITS, 1 if move & TO_HOME else 0
    if card == TURN:
        return _DRAW
    if (state.home >> card) & 1:
        return _NEVER
    for pile in range(7):
        if state.base[pile] == card:
            under = wide(state.down[pile])
            return (_TURN_UP + 2 * under if under else _EMPTY) + homeward
    if (state.up >> card) & 1:
        return _HOME
    place = 0
    while state.talon[place] != card:
        place += 1
    if state.redeals != UNLIMITED:
        return _TALON - 2 * (place + (24 if move & NEXT_PASS else 0)) + homeward
    carries = not homeward and (parents(covering_cards(state)) >> card) & 1
    return (_CARRY if carries else _TALON) + 2 * place + homeward


@kernel
def choose(state: Record, moves: Ints) -> int:
    """The move to play, or -1 to give up. `moves` is scratch space."""
    best, most = -1, _NEVER
    for index in range(list_moves(state, moves)):
        appeal = appeal_of(state, moves[index])
        if appeal > most:
            best, most = moves[index], appeal
    return best


@kernel
def deal_out(state: Record, hidden: Bytes, moves: Ints, line: Ints) -> int:
    """Be the dealer for one game: `choose` is handed the state alone. Return the line's length."""
    length = 0
    while not is_won(state):
        move = choose(state, moves)
        if move < 0:
            break
        line[length] = move
        length += 1
        make_move(state, move)
        turn_up(state, hidden)
    return length
