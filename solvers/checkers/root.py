"""Iterative deepening over the root's moves, which are kept best first."""

from winnable.solvers.checkers.moves import generate
from winnable.solvers.checkers.search import OPEN, descend, search
from winnable.solvers.checkers.workspace import INFINITE, LINE_PLIES, NO_ESTIMATE, PAST, Workspace
from winnable.solvers.core.arrays import Record, Records
from winnable.solvers.core.kernel import kernel

ASPIRATION_DEPTH, ASPIRATION_MARGIN = 5, 12
_WHOLE_WINDOW = 2 * INFINITE


@kernel
def set_root(space: Workspace, men: int, kings: int, quiet_plies: int, side: int) -> None:
    """Start on a position. The caller puts the `quiet_plies` before it at the end of the past."""
    state, frame = space.state[0], space.frames[0]
    frame.men, frame.kings, frame.quiet_plies, frame.side = men, kings, quiet_plies, side
    frame.estimate = NO_ESTIMATE
    state.trail[PAST] = kings
    state.root_moves = generate(men, kings, state.rules, state.moves, 0)
    for index in range(state.root_moves):
        entry = space.root[index]
        entry.move, entry.score, entry.bound, entry.length = state.moves[index], 0, True, 0
    state.nodes, state.ply, state.depth, state.root_index = 0, 0, 1, 0
    state.rising = -1
    state.age = (state.age + 1) & 3
    for key in range(state.history.shape[1]):
        state.history[0, key] >>= 1
        state.history[1, key] >>= 1


@kernel
def deepen(space: Workspace) -> bool:
    """Go on with the iteration under way. Returns whether it ended before `pause_at` nodes."""
    state, root = space.state[0], space.root
    while state.root_index < state.root_moves:
        index = state.root_index
        entry = root[index]
        if state.ply == 0:
            if index >= state.lines and entry.move != state.wanted:
                state.margin = 0
            elif state.depth < ASPIRATION_DEPTH or entry.bound:
                state.margin = _WHOLE_WINDOW
            else:
                state.margin = ASPIRATION_MARGIN
            state.began = state.nodes
            _open_window(space, entry, entry.score)
        score = search(space)
        if score == OPEN:
            return False
        score, entry.nodes = -score, state.nodes - state.began
        state.rising = entry.move if score >= state.high and state.lines == 1 else -1
        if state.low < score < state.high:
            entry.score, entry.bound = score, False
            entry.length = min(state.line_lengths[1], LINE_PLIES)
            for ply in range(entry.length):
                entry.line[ply] = state.best_lines[1, ply]
            while index and root[index].score > root[index - 1].score:
                index = _promote(root, index)
        elif state.margin == 0 and score <= state.low:
            entry.score, entry.bound = score, True
            # The move that was hardest to refute is the likeliest to take over.
            while index > state.lines and root[index].nodes > root[index - 1].nodes:
                index = _promote(root, index)
        else:
            state.margin = max(ASPIRATION_MARGIN, 2 * state.margin)
            _open_window(space, entry, score)
            continue
        state.root_index += 1
    state.depth, state.root_index = state.depth + 1, 0
    return True


@kernel(inline=True)
def _open_window(space: Workspace, entry: Record, guess: int) -> None:
    """Set up a root move's search: around `guess`, or only to see if it is among the best."""
    state, child = space.state[0], space.frames[1]
    if state.margin == 0:
        state.low = space.root[state.lines - 1].score
        state.high = state.low + 1
    else:
        state.low = max(-INFINITE, guess - state.margin)
        state.high = min(INFINITE, guess + state.margin)
    descend(space.frames[0], child, entry.move, state.rules)
    child.alpha, child.beta = -state.high, -state.low
    child.depth, child.first = state.depth - 1, 0
    state.ply = 1


@kernel(inline=True)
def _promote(root: Records, index: int) -> int:
    """Move an entry up, and return its new place. Copying a whole record is slow to compile."""
    a, b = root[index], root[index - 1]
    a.move, a.score, b.move, b.score = b.move, b.score, a.move, a.score
    a.nodes, b.nodes = b.nodes, a.nodes
    a.bound, a.length, b.bound, b.length = b.bound, b.length, a.bound, a.length
    for ply in range(LINE_PLIES):
        a.line[ply], b.line[ply] = b.line[ply], a.line[ply]
    return index - 1
