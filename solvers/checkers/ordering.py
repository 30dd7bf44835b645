"""The order in which a position's moves are tried."""

from winnable.solvers.checkers.board import destination_of
from winnable.solvers.checkers.transpositions import NO_MOVE
from winnable.solvers.checkers.workspace import ROUTES
from winnable.solvers.core.arrays import Record
from winnable.solvers.core.bits import popcount, wide
from winnable.solvers.core.kernel import kernel

_HISTORY_LIMIT = 1 << 14
_LEAST_BONUS, _BONUS, _MOST_BONUS = 60, 32, 2048  # for a refutation, by the square of its depth
_FOR_SAFETY, _FOR_A_VICTIM = 800, 4 * _HISTORY_LIMIT
_TRIED = -(1 << 30)  # the end of the order
_DEFERRED = _TRIED + 1
_PLACE_BITS = 16


@kernel(inline=True)
def _history_key(frame: Record, move: int) -> int:
    """A step that offers a piece has a history of its own."""
    return int((move & (ROUTES - 1)) + ROUTES * ((frame.safe >> destination_of(move)) & 1))


@kernel(inline=True)
def choose(state: Record, frame: Record) -> int:
    """The place of the most promising move not yet tried. The caller then takes or defers it."""
    first, end, order = frame.first, frame.end, state.order
    if end == first + 1:
        return int(first)
    hinted = frame.hint != NO_MOVE
    if hinted and frame.tried == 0:  # it is usually the only one needed
        return int(first + frame.hint)
    if not frame.ordered:
        frame.ordered = True
        for place in range(first, end):
            move = state.moves[place]
            order[place] = (
                state.history[frame.side, _history_key(frame, move)]
                + ((frame.safe >> destination_of(move)) & 1) * _FOR_SAFETY
                + popcount(move >> 32) * _FOR_A_VICTIM
            )
        if hinted:
            order[first + frame.hint] = _TRIED
    best = _TRIED << _PLACE_BITS
    for place in range(first, end):
        best = max(best, (wide(order[place]) << _PLACE_BITS) | place)
    return best & ((1 << _PLACE_BITS) - 1)


@kernel(inline=True)
def take(state: Record, place: int) -> int:
    """Mark a move as tried, and return what its history was worth."""
    worth, state.order[place] = state.order[place], _TRIED
    return 0 if worth == _DEFERRED else int(worth)


@kernel(inline=True)
def defer(state: Record, place: int) -> bool:
    """Put a move last, unless that has been done before. Returns whether it did."""
    again = state.order[place] == _DEFERRED
    state.order[place] = _DEFERRED
    return not again


@kernel(inline=True)
def _credit(state: Record, frame: Record, move: int, bonus: int) -> None:
    """The further a count has gone, the less it moves that way."""
    history, key = state.history[frame.side], _history_key(frame, move)
    history[key] += bonus - history[key] * abs(bonus) // _HISTORY_LIMIT


@kernel(inline=True)
def reward(state: Record, frame: Record) -> None:
    """Move a refutation up the history, and the moves tried before it down."""
    bonus = min(_LEAST_BONUS + _BONUS * frame.depth * frame.depth, _MOST_BONUS)
    if frame.tried > 1:
        for place in range(frame.first, frame.end):
            if state.order[place] == _TRIED and place != frame.current:
                _credit(state, frame, state.moves[place], -bonus)
    _credit(state, frame, state.moves[frame.current], bonus)
