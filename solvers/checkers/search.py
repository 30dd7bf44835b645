"""Principal-variation search below the root, on an explicit stack so that it can pause anywhere.

Pruning and reductions only ever stand in for a search with a heuristic score. A loss is returned
only when every move has been shown to lose, so a score beyond PROVED is a proof at any depth.
"""

import math

import numpy as np

from winnable.rules.checkers import NO_PROGRESS_PLIES
from winnable.solvers.checkers.board import BOARD, origin_of, play, turned
from winnable.solvers.checkers.endgames.index import DRAW, index_of
from winnable.solvers.checkers.moves import can_step, captures, jumpers, steps
from winnable.solvers.checkers.network import evaluate
from winnable.solvers.checkers.transpositions import (
    LOWER,
    NO_MOVE,
    UPPER,
    age_of,
    bucket_of,
    depth_of,
    find,
    move_of,
    score_of,
    store,
)
from winnable.solvers.checkers.workspace import (
    INFINITE,
    LINE_PLIES,
    MAX_DEPTH,
    MAX_PLY,
    PAST,
    PROVED,
    WIN,
    Workspace,
)
from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.bits import popcount, prefetch, wide
from winnable.solvers.core.kernel import kernel

OPEN = 1 << 20  # in place of a score: the position is still being searched

# Near the leaves, a quiet position this far above beta for each ply left is not searched.
FUTILITY_DEPTH, FUTILITY_MARGIN = 3, 25
# Further up, a shallow probe that beats beta by a margin stands in for the full search.
PROBE_DEPTH, PROBE_MARGIN, PROBE_MARGIN_A_PLY = 4, 20, 3

_HISTORY_LIMIT = 1 << 14
_HINTED, _TRIED = 1 << 30, -(1 << 30)  # the ends of the move order

# Plies taken off a late quiet move, by depth and by the number of moves tried before it.
_LATEST = 15
_REDUCTIONS = np.array(
    [
        [int(0.6 + math.log(max(depth, 1)) * math.log(tried + 1) / 2) for tried in range(16)]
        for depth in range(MAX_DEPTH + 1)
    ],
    np.int8,
)


@kernel
def search(space: Workspace) -> int:
    """Search the position in frame 1. Returns its score, or OPEN on reaching `pause_at` nodes."""
    state, frames, table = space.state[0], space.frames, space.transpositions
    ply = state.ply
    while state.nodes < state.pause_at:
        state.nodes += 1
        score = _enter(space, state, frames[ply], ply)
        again = False
        while score != OPEN:
            ply -= 1
            if ply == 0:
                state.ply = 0
                return score
            frame = frames[ply]
            again = _search_again(frame, frames[ply + 1], -score)
            score = OPEN if again else _absorb(state, frame, table, ply, -score)
        if not again:
            _next_move(state, frames[ply], frames[ply + 1], table, ply)
        ply += 1
    state.ply = ply
    return OPEN


@kernel(inline=True)
def descend(frame: Record, child: Record, move: int) -> None:
    child.men, child.kings = play(frame.men, frame.kings, move)
    reversible = (move >> 32) == 0 and ((frame.kings >> origin_of(move)) & 1) != 0
    child.quiet_plies = frame.quiet_plies + 1 if reversible else 0


@kernel(inline=True)
def _enter(space: Workspace, state: Record, frame: Record, ply: int) -> int:
    """Score a position at once, or list its moves and return OPEN."""
    men, kings, depth, rules = frame.men, frame.kings, frame.depth, state.rules
    alpha, beta = frame.alpha, frame.beta
    scouting = beta == alpha + 1
    state.line_lengths[ply] = 0

    # 1. Ends of the game, and the endgame tables.
    if not (men | kings) & BOARD:
        return ply - WIN
    state.trail[PAST + ply] = kings
    if frame.quiet_plies >= 4 and not state.exact and _is_drawn(state, frame, ply):
        return 0
    if popcount(men | kings) <= state.table_pieces:
        value = int(space.endgames[index_of(men, kings)])
        score = WIN - ply - (value - 1)
        return 0 if value == DRAW else -score if value & 1 else score
    movers = jumpers(men, kings, rules)
    if not movers and not can_step(men, kings):
        return ply - WIN
    if alpha >= WIN - ply - 1:  # a quicker win is known already
        return WIN - ply - 1
    if beta <= ply + 2 - WIN:
        return ply + 2 - WIN

    # 2. The transposition table.
    frame.hint = NO_MOVE
    entry = find(space.transpositions, men, kings) if depth > 0 else 0
    if entry and not (state.exact and age_of(entry) != (ply & 1)):
        frame.hint = move_of(entry)
        score = score_of(entry, ply)
        deep_enough = depth_of(entry) >= depth
        if scouting and entry & LOWER and score >= beta and (deep_enough or score > PROVED):
            return score
        if scouting and entry & UPPER and score <= alpha and (deep_enough or score < -PROVED):
            return score

    # 3. Evaluate a quiet position. One under threat of capture gets a ply more to meet it.
    frame.probe_of = 0
    if state.exact:
        if (depth <= 0 and not movers) or ply >= MAX_PLY:
            return int(-state.horizon if ply & 1 else state.horizon)
    elif ply >= MAX_PLY or (not movers and (depth <= 0 or (scouting and abs(beta) < PROVED))):
        score = evaluate(space.network[0], space.sums[ply & 1], men, kings, rules)
        if depth < 0 or ply >= MAX_PLY:
            return score
        futile = depth <= FUTILITY_DEPTH and score - FUTILITY_MARGIN * depth >= beta
        if (depth == 0 or futile) and not jumpers(turned(men), turned(kings), rules):
            return score
        if depth >= PROBE_DEPTH and score >= beta:
            frame.probe_of, frame.probe_margin = depth, PROBE_MARGIN + PROBE_MARGIN_A_PLY * depth
            frame.depth = depth * 2 // 5
            frame.alpha += frame.probe_margin
            frame.beta += frame.probe_margin

    # 4. List the moves.
    if movers:
        frame.end = captures(men, kings, rules, movers, state.moves, frame.first)
    else:
        frame.end = steps(men, kings, rules, state.moves, frame.first)
    _begin(frame)
    return OPEN


@kernel(inline=True)
def _is_drawn(state: Record, frame: Record, ply: int) -> bool:
    """The search takes a position's second occurrence for a draw."""
    if frame.quiet_plies >= NO_PROGRESS_PLIES:
        return can_step(frame.men, frame.kings)
    back = 4
    while back <= frame.quiet_plies and state.trail[PAST + ply - back] != frame.kings:
        back += 2
    return bool(back <= frame.quiet_plies)


@kernel(inline=True)
def _begin(frame: Record) -> None:
    frame.first_alpha, frame.best, frame.best_index = frame.alpha, -INFINITE, frame.hint
    frame.tried = 0


@kernel(inline=True)
def _choose(state: Record, frame: Record, ply: int) -> int:
    """The place of the most promising move not yet tried."""
    first, end, order = frame.first, frame.end, state.order
    if frame.tried == 0:
        if end == first + 1:
            return int(first)
        for place in range(first, end):
            move = state.moves[place]
            order[place] = state.history[ply & 1, move & 2047] + (popcount(move >> 32) << 16)
        if frame.hint != NO_MOVE:
            order[first + frame.hint] = _HINTED
    best = _TRIED << 16
    for place in range(first, end):
        best = max(best, (wide(order[place]) << 16) | place)
    order[best & 0xFFFF] = _TRIED
    return best & 0xFFFF


@kernel(inline=True)
def _next_move(state: Record, frame: Record, child: Record, table: Words, ply: int) -> None:
    """Set up the search of the next move. Only the first gets the whole window."""
    frame.current = _choose(state, frame, ply)
    move = state.moves[frame.current]
    descend(frame, child, move)
    capture, forced = (move >> 32) != 0, frame.end == frame.first + 1
    frame.next_depth = depth = frame.depth - (not (capture and forced))
    if frame.tried and depth >= 2 and not capture and not state.exact:
        reduction = _REDUCTIONS[frame.depth, min(frame.tried, _LATEST)]
        depth = max(1, depth - max(0, reduction - (frame.beta > frame.alpha + 1)))
    if depth > 0:
        prefetch(table, bucket_of(table, child.men, child.kings))
    child.depth, child.first = depth, frame.end
    child.alpha = -frame.alpha - 1 if frame.tried else -frame.beta
    child.beta = -frame.alpha
    frame.scouted = frame.tried > 0
    frame.reduced = depth < frame.next_depth
    frame.tried += 1


@kernel(inline=True)
def _search_again(frame: Record, child: Record, score: int) -> bool:
    """Set up a deeper or wider search of a move that did better than expected, if it needs one."""
    if score <= frame.alpha:
        return False
    if frame.reduced:
        frame.reduced = False
        child.alpha = -frame.alpha - 1
    elif frame.scouted and score < frame.beta:
        frame.scouted = False
        child.alpha = -frame.beta
    else:
        return False
    child.beta, child.depth = -frame.alpha, frame.next_depth
    return True


@kernel(inline=True)
def _absorb(state: Record, frame: Record, table: Words, ply: int, score: int) -> int:
    """Take in a move's score. Returns the position's, or OPEN if there is more to search."""
    frame.best = max(frame.best, score)
    if score > frame.alpha:
        frame.alpha, frame.best_index = score, frame.current - frame.first
        if score < frame.beta:
            _extend_line(state, ply, state.moves[frame.current])
        elif frame.depth > 0 and frame.end > frame.first + 1:
            _reward(state, frame, ply)
    if score < frame.beta and frame.tried < frame.end - frame.first:
        return OPEN

    if frame.probe_of:
        if frame.best >= frame.beta:
            return int(frame.best if frame.best > PROVED else frame.best - frame.probe_margin)
        frame.beta -= frame.probe_margin
        frame.alpha, frame.depth, frame.probe_of = frame.beta - 1, frame.probe_of, 0
        _begin(frame)
        return OPEN
    if frame.depth > 0:
        bound = LOWER * (frame.best > frame.first_alpha) + UPPER * (frame.best < frame.beta)
        # The horizon of an exact search favours one side, so its entries note whose turn it is.
        store(table, frame, bound, ply, ply & 1 if state.exact else state.age)
    return int(frame.best)


@kernel(inline=True)
def _extend_line(state: Record, ply: int, move: int) -> None:
    length = min(state.line_lengths[ply + 1], LINE_PLIES - 1)
    state.best_lines[ply, 0] = move
    for index in range(length):
        state.best_lines[ply, index + 1] = state.best_lines[ply + 1, index]
    state.line_lengths[ply] = length + 1


@kernel(inline=True)
def _reward(state: Record, frame: Record, ply: int) -> None:
    """Move a refutation up the history, and the moves tried before it down."""
    history, bonus = state.history[ply & 1], min(32 * frame.depth * frame.depth, 2048)
    if frame.tried > 1:
        for place in range(frame.first, frame.end):
            if state.order[place] == _TRIED and place != frame.current:
                key = state.moves[place] & 2047
                history[key] -= bonus + history[key] * bonus // _HISTORY_LIMIT
    key = state.moves[frame.current] & 2047
    history[key] += bonus - history[key] * bonus // _HISTORY_LIMIT
