"""Principal-variation search below the root, on an explicit stack so that it can pause anywhere.

Pruning and reductions only ever stand in for a search with a heuristic score. A loss is returned
only when every move has been shown to lose, so a score beyond PROVED is a proof at any depth.
"""

from winnable.rules.checkers import NO_PROGRESS_PLIES
from winnable.solvers.checkers.board import BOARD, origin_of, play
from winnable.solvers.checkers.endgames.index import DRAW, index_of
from winnable.solvers.checkers.endgames.wdl_blocks import probe
from winnable.solvers.checkers.endgames.wdl_index import DAMAGED, DRAWN, UNKNOWN
from winnable.solvers.checkers.features import survey
from winnable.solvers.checkers.moves import can_step, captures, jumpers, steps
from winnable.solvers.checkers.network import evaluate, material
from winnable.solvers.checkers.ordering import choose, defer, reward, take
from winnable.solvers.checkers.selectivity import (
    PROBE_DEPTH,
    PROBE_LEAD,
    PROBE_MARGIN,
    PROBE_PERCENT,
    STEP_GAIN,
    is_futile_step,
    reduction,
    stands,
)
from winnable.solvers.checkers.transpositions import (
    LOWER,
    NO_MOVE,
    UPPER,
    age_of,
    bucket_of,
    depth_of,
    find,
    hash_of,
    move_of,
    score_of,
    store,
)
from winnable.solvers.checkers.workspace import (
    INFINITE,
    LINE_PLIES,
    MAX_PLY,
    NO_ESTIMATE,
    PAST,
    PROVED,
    TABLE_WIN,
    WIN,
    Workspace,
)
from winnable.solvers.core.arrays import Record, Words
from winnable.solvers.core.bits import popcount, prefetch
from winnable.solvers.core.kernel import kernel

OPEN = 1 << 20  # in place of a score: the position is still being searched

# Added to the evaluation of a position that the win, draw and loss tables call won.
WON_BONUS = 1000
POINTS_A_PLY = 10  # of material, which a win from those tables will wait a ply longer for

CLAIM_DEPTH = 4  # a thread leaves a move this deep for later if another is searching it

_IN_A_CAPTURE = (0, 0, False)  # in place of a survey


@kernel
def search(space: Workspace) -> int:
    """Search the position in frame 1. Returns its score, or OPEN on reaching `pause_at` nodes."""
    state, frames = space.state[0], space.frames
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
            score = OPEN if again else _absorb(space, state, frame, ply, -score)
        if not again:
            _next_move(space, state, frames[ply], frames[ply + 1])
        ply += 1
    state.ply = ply
    return OPEN


@kernel(inline=True)
def descend(frame: Record, child: Record, move: int, rules: int) -> None:
    child.men, child.kings = play(frame.men, frame.kings, move)
    child.movers = jumpers(child.men, child.kings, rules)
    child.side = 1 - frame.side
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
    movers, bonus = frame.movers, 0
    if not movers and not can_step(men, kings):
        return ply - WIN
    if not movers and popcount(men | kings) <= state.wdl_pieces:
        value = probe(space.wdl, men, kings)
        state.damaged |= value == DAMAGED
        if value == DRAWN:
            return 0
        if value > UNKNOWN:
            # A win ends the line only once a capture or a man's move has brought it nearer.
            sign = value - DRAWN
            if frame.quiet_plies < ply or state.exact:
                lead = sign * material(men, kings, rules)
                return int(sign * (TABLE_WIN - ply + lead // POINTS_A_PLY))
            bonus = sign * WON_BONUS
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

    # 3. Evaluate a quiet position, and decide how far to search it.
    frame.probe_of, frame.estimate = 0, NO_ESTIMATE
    mobility, frame.safe, threatened = survey(men, kings, rules) if not movers else _IN_A_CAPTURE
    frame.threatened = threatened
    if state.exact:
        if (depth <= 0 and not movers) or ply >= MAX_PLY:
            return int(-state.horizon if ply & 1 else state.horizon)
    elif ply >= MAX_PLY:
        return bonus + material(men, kings, rules)
    elif not movers and (depth <= 0 or (scouting and abs(beta) < PROVED)):
        parent, sums = space.frames[ply - 1], space.sums[ply & 1]
        if depth <= 0 and not threatened and is_futile_step(parent, frame):
            return int(-parent.estimate - STEP_GAIN)
        frame.estimate = bonus + evaluate(
            space.network, sums, men, kings, rules, mobility, threatened
        )
        if stands(frame):
            return int(frame.estimate)
        if depth >= PROBE_DEPTH and frame.estimate >= beta + PROBE_LEAD:
            frame.probe_of, frame.probe_margin = depth, PROBE_MARGIN + depth
            frame.depth = depth * PROBE_PERCENT // 100
            frame.alpha += frame.probe_margin
            frame.beta += frame.probe_margin
        elif depth >= PROBE_DEPTH and frame.hint == NO_MOVE:
            frame.depth -= 1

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
    frame.tried, frame.ordered = 0, False


@kernel(inline=True)
def _claim(state: Record, claims: Words, frame: Record, child: Record) -> bool:
    """Tell other threads that this one is searching a move, or else leave it for later."""
    key = hash_of(child.men, child.kings)
    slot = key & (len(claims) - 1)
    if claims[slot] == key and defer(state, frame.current):
        return False
    claims[slot], frame.claim = key, slot
    return True


@kernel(inline=True)
def _next_move(space: Workspace, state: Record, frame: Record, child: Record) -> None:
    """Set up the search of the next move. Only the first gets the whole window."""
    table = space.transpositions
    shared, frame.claim = state.threaded and frame.tried and frame.depth >= CLAIM_DEPTH, -1
    while True:
        frame.current = choose(state, frame)
        descend(frame, child, state.moves[frame.current], state.rules)
        if not shared or _claim(state, space.claims, frame, child):
            break
    history = take(state, frame.current)
    capture, forced = frame.movers != 0, frame.end == frame.first + 1
    frame.next_depth = depth = frame.depth - (not (capture and forced))
    if frame.tried and depth >= 2 and not capture and not state.exact:
        depth = max(1, depth - reduction(frame, child, history))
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
def _absorb(space: Workspace, state: Record, frame: Record, ply: int, score: int) -> int:
    """Take in a move's score. Returns the position's, or OPEN if there is more to search."""
    if frame.claim >= 0:
        space.claims[frame.claim] = 0
    frame.best = max(frame.best, score)
    if score > frame.alpha:
        frame.alpha, frame.best_index = score, frame.current - frame.first
        if score < frame.beta:
            _extend_line(state, ply, state.moves[frame.current])
        elif frame.depth > 0 and frame.end > frame.first + 1:
            reward(state, frame)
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
        store(space.transpositions, frame, bound, ply, ply & 1 if state.exact else state.age)
    return int(frame.best)


@kernel(inline=True)
def _extend_line(state: Record, ply: int, move: int) -> None:
    length = min(state.line_lengths[ply + 1], LINE_PLIES - 1)
    state.best_lines[ply, 0] = move
    for index in range(length):
        state.best_lines[ply, index + 1] = state.best_lines[ply + 1, index]
    state.line_lengths[ply] = length + 1
