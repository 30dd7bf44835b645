"""A small satisfiability solver: conflict-driven clause learning, in resumable slices.

It has the usual parts (two watched literals, first-UIP learning, activity, saved phases, Luby
restarts, forgetting by glue), and stays within fixed arrays so that a memory budget holds. A node
is a decision or a conflict.

Variable v has the literals 2 * v and, negated, 2 * v + 1. A clause's first two literals are
watched, and when it is the reason for a literal, that one is first.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from winnable.solvers.core.arrays import Ints
from winnable.solvers.core.bits import wide
from winnable.solvers.core.kernel import kernel

UNDECIDED, SATISFIED, REFUTED = range(3)
RESTART_CONFLICTS = 64  # times the Luby sequence
ACTIVITY_DECAY = 0.95
KEPT_CLAUSES = 4000  # learned clauses, beyond which a restart forgets the worse half
KEPT_GROWTH = 300  # added to that each time
_MEAN_LENGTH = 8  # learned clauses have room for at least this many literals each
_MOST_GLUE = 64
_NONE = -1

_NEXT, _BLOCKER = range(2)  # the columns of `watches`
_LEVEL, _REASON, _PHASE, _SEEN, _STAMP = range(5)  # and of `variables`; _STAMP is of a level

STATE = np.dtype(
    [
        ("status", "i8"),
        ("given", "i8"),  # the clauses that are never forgotten
        ("clauses", "i8"),
        ("kept", "i8"),
        ("assigned", "i8"),
        ("propagated", "i8"),
        ("level", "i8"),
        ("conflicts", "i8"),
        ("restart_at", "i8"),  # conflicts
        ("luby", "i8", 2),  # Knuth's pair; the second is the sequence
        ("bump", "f8"),
    ]
)


class Solver(NamedTuple):
    state: NDArray[np.void]  # one STATE
    literals: Ints  # clause after clause
    starts: Ints  # of each clause, and the end of the last
    glue: Ints  # the decision levels in a learned clause, when it was learned
    watches: Ints  # linked lists: a head for each literal, then two entries for each clause
    values: NDArray[np.int8]  # of each literal: 1, -1, or 0 while it is open
    variables: Ints
    activity: NDArray[np.float64]
    trail: Ints


def new_solver(variables: int, literals: Ints, lengths: Ints, room: int) -> Solver:
    """A solver for these clauses, with `room` for so many learned literals."""
    room = max(room, 4 * variables)
    most = len(lengths) + room // _MEAN_LENGTH + 2
    solver = Solver(
        np.zeros(1, STATE),
        np.concatenate((literals, np.zeros(room, np.int32)), dtype=np.int32),
        np.zeros(most + 1, np.int32),
        np.zeros(most, np.int32),
        np.zeros((2 * variables + 2 * most, 2), np.int32),
        np.zeros(2 * variables, np.int8),
        np.zeros((variables + 1, _STAMP + 1), np.int32),
        np.zeros(variables),
        np.zeros(variables, np.int32),
    )
    solver.starts[1 : len(lengths) + 1] = np.cumsum(lengths)
    state = solver.state[0]
    state["given"] = state["clauses"] = len(lengths)
    state["kept"], state["luby"], state["bump"] = KEPT_CLAUSES, 1, 1.0
    state["restart_at"] = RESTART_CONFLICTS
    _watch_all(solver)
    return solver


@kernel(inline=True)
def _assign(solver: Solver, literal: int, reason: int) -> None:
    state = solver.state[0]
    solver.values[literal], solver.values[literal ^ 1] = 1, -1
    solver.variables[literal >> 1, _LEVEL] = state.level
    solver.variables[literal >> 1, _REASON] = reason
    solver.trail[state.assigned] = literal
    state.assigned += 1


@kernel(inline=True)
def _link(watches: Ints, literal: int, entry: int) -> None:
    watches[entry, _NEXT], watches[literal, _NEXT] = watches[literal, _NEXT], entry


@kernel(inline=True)
def _watch(solver: Solver, clause: int) -> None:
    for side in range(2):
        first, entry = solver.starts[clause], len(solver.values) + 2 * clause + side
        solver.watches[entry, _BLOCKER] = solver.literals[first + 1 - side]
        _link(solver.watches, solver.literals[first + side], entry)


@kernel
def _watch_all(solver: Solver) -> None:
    """Make the watch lists afresh, at level 0. What is assigned is then propagated again."""
    state = solver.state[0]
    state.propagated = 0
    for literal in range(len(solver.values)):
        solver.watches[literal, _NEXT] = _NONE
    for clause in range(state.clauses):
        first = solver.starts[clause]
        length = solver.starts[clause + 1] - first
        if length > 1:
            _watch(solver, clause)
        elif length == 0 or solver.values[solver.literals[first]] < 0:
            state.status = REFUTED
        elif solver.values[solver.literals[first]] == 0:
            _assign(solver, solver.literals[first], _NONE)


@kernel(inline=True)
def _propagate(solver: Solver) -> int:
    """Assign every literal that a clause forces. Gives a clause that is false, or _NONE."""
    state, literals = solver.state[0], solver.literals
    watches, values = solver.watches, solver.values
    while state.propagated < state.assigned:
        false = solver.trail[state.propagated] ^ 1
        previous = wide(false)
        state.propagated += 1
        while watches[previous, _NEXT] != _NONE:
            entry = watches[previous, _NEXT]
            if values[watches[entry, _BLOCKER]] <= 0:
                clause = (entry - len(values)) >> 1
                first, end = solver.starts[clause], solver.starts[clause + 1]
                other = literals[first] ^ literals[first + 1] ^ false
                literals[first], literals[first + 1], watches[entry, _BLOCKER] = other, false, other
                if values[other] <= 0:
                    place = first + 2
                    while place < end and values[literals[place]] < 0:
                        place += 1
                    if place < end:
                        literals[first + 1], literals[place] = literals[place], false
                        watches[previous, _NEXT] = watches[entry, _NEXT]
                        _link(watches, literals[first + 1], entry)
                        continue
                    if values[other] < 0:
                        return int(clause)
                    _assign(solver, other, clause)
            previous = entry
    return _NONE


@kernel(inline=True)
def _backtrack(solver: Solver, level: int) -> None:
    state = solver.state[0]
    while state.assigned:
        literal = solver.trail[state.assigned - 1]
        if solver.variables[literal >> 1, _LEVEL] <= level:
            break
        solver.values[literal] = solver.values[literal ^ 1] = 0
        solver.variables[literal >> 1, _PHASE] = 1 - (literal & 1)
        state.assigned -= 1
    state.level, state.propagated = level, min(state.propagated, state.assigned)


@kernel(inline=True)
def _resolve(solver: Solver, clause: int, first: int) -> int:
    """Resolve a false clause with reasons until one literal of this level is left.

    The result is written from `literals[first]`, that literal first, and its others are marked as
    seen. Gives its end.
    """
    state, literals, variables = solver.state[0], solver.literals, solver.variables
    end, place, unresolved, pivot = first + 1, state.assigned, 0, _NONE
    while True:
        for index in range(solver.starts[clause], solver.starts[clause + 1]):
            variable = literals[index] >> 1
            if variable != pivot and variables[variable, _LEVEL] and not variables[variable, _SEEN]:
                variables[variable, _SEEN] = 1
                solver.activity[variable] += state.bump
                if variables[variable, _LEVEL] == state.level:
                    unresolved += 1
                else:
                    literals[end] = literals[index]
                    end += 1
        place -= 1
        while not variables[solver.trail[place] >> 1, _SEEN]:
            place -= 1
        pivot = solver.trail[place] >> 1
        variables[pivot, _SEEN], clause = 0, variables[pivot, _REASON]
        unresolved -= 1
        if not unresolved:
            literals[first] = solver.trail[place] ^ 1
            return end


@kernel(inline=True)
def _is_implied(solver: Solver, variable: int) -> bool:
    """Whether all else in its reason is in the learned clause already, or false for good."""
    reason = solver.variables[variable, _REASON]
    if reason == _NONE:
        return False
    for index in range(solver.starts[reason], solver.starts[reason + 1]):
        other = solver.literals[index] >> 1
        if solver.variables[other, _LEVEL] and not solver.variables[other, _SEEN]:
            return False
    return True


@kernel(inline=True)
def _learn(solver: Solver, conflict: int) -> None:
    """Add the clause that a conflict teaches, and go back to where it forces its first literal."""
    state, literals, variables = solver.state[0], solver.literals, solver.variables
    clause = state.clauses
    first = solver.starts[clause]
    resolved, end = _resolve(solver, conflict, first), first + 1
    for index in range(first + 1, resolved):
        if not _is_implied(solver, literals[index] >> 1):
            literals[end], literals[index] = literals[index], literals[end]
            end += 1
    for index in range(first + 1, resolved):
        variables[literals[index] >> 1, _SEEN] = 0
    deepest, glue, stamp = 0, 1, 1 + state.conflicts % (1 << 30)
    for index in range(first + 1, end):
        level = variables[literals[index] >> 1, _LEVEL]
        glue += variables[level, _STAMP] != stamp
        variables[level, _STAMP] = stamp
        if level > deepest:
            deepest = level
            literals[first + 1], literals[index] = literals[index], literals[first + 1]
    _backtrack(solver, deepest)
    if end > first + 1:
        solver.starts[clause + 1], solver.glue[clause] = end, min(glue, _MOST_GLUE)
        state.clauses += 1
        _watch(solver, clause)
    _assign(solver, literals[first], clause if deepest else _NONE)


@kernel
def _forget(solver: Solver) -> None:
    """At level 0, keep the learned clauses of least glue, up to half their literals."""
    state, starts = solver.state[0], solver.starts
    given, clauses = state.given, state.clauses
    spare, worst = (starts[clauses] - starts[given]) // 2, 0
    while worst <= _MOST_GLUE:
        size = 0
        for clause in range(given, clauses):
            size += (starts[clause + 1] - starts[clause]) * (solver.glue[clause] == worst)
        if size > spare:
            break
        spare, worst = spare - size, worst + 1
    kept, end, most = given, starts[given], (given + len(solver.glue)) // 2
    for clause in range(given, clauses):
        first, end = end, starts[clause + 1]
        if solver.glue[clause] == worst:
            spare -= end - first
        if kept < most and solver.glue[clause] < worst + (spare >= 0):
            for index in range(end - first):
                solver.literals[starts[kept] + index] = solver.literals[first + index]
            starts[kept + 1], solver.glue[kept] = starts[kept] + end - first, solver.glue[clause]
            kept += 1
    state.clauses = kept
    state.kept += KEPT_GROWTH
    _watch_all(solver)


@kernel(inline=True)
def _is_full(solver: Solver) -> bool:
    """Whether the next learned clause might not fit."""
    clauses = solver.state[0].clauses
    spare = len(solver.literals) - solver.starts[clauses]
    return bool(clauses == len(solver.glue) or spare < len(solver.trail))


@kernel(inline=True)
def _restart(solver: Solver) -> None:
    state, luby = solver.state[0], solver.state[0].luby
    _backtrack(solver, 0)
    if (luby[0] & -luby[0]) == luby[1]:
        luby[0], luby[1] = luby[0] + 1, 1
    else:
        luby[1] *= 2
    state.restart_at = state.conflicts + RESTART_CONFLICTS * luby[1]
    if _is_full(solver) or state.clauses - state.given > state.kept:
        _forget(solver)


@kernel(inline=True)
def _decide(solver: Solver) -> None:
    """Give the most active open variable the value that it last had, or else false."""
    best, most = 0, -1.0
    for variable in range(len(solver.activity)):
        if solver.activity[variable] > most and not solver.values[2 * variable]:
            best, most = variable, solver.activity[variable]
    solver.state[0].level += 1
    _assign(solver, 2 * best + 1 - solver.variables[best, _PHASE], _NONE)


@kernel
def search(solver: Solver, most: int) -> int:
    """Carry on for up to `most` nodes, and give their number. The answer is in `status`."""
    state, nodes = solver.state[0], 0
    while state.status == UNDECIDED and nodes < most:
        nodes += 1
        conflict = _propagate(solver)
        if conflict == _NONE:
            if state.assigned == len(solver.trail):
                state.status = SATISFIED
            else:
                _decide(solver)
        elif state.level == 0:
            state.status = REFUTED
        else:
            state.conflicts += 1
            _learn(solver, conflict)
            state.bump /= ACTIVITY_DECAY
            if state.bump > 1e100:
                for variable in range(len(solver.activity)):
                    solver.activity[variable] /= state.bump
                state.bump = 1.0
            if state.conflicts >= state.restart_at or _is_full(solver):
                _restart(solver)
    return nodes
