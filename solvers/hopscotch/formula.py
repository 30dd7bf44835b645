"""Clauses written a whole array at a time, and handed to the solver of sat.py.

Here a literal is a variable's number, or minus that, so that `-x` reads as "not x".
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from winnable.solvers.core.arrays import Ints
from winnable.solvers.hopscotch.sat import Solver, new_solver

TRUE, FALSE = 1, -1


class Formula:
    def __init__(self) -> None:
        self._variables = TRUE + 1
        self._clauses: list[Ints] = []

    def variables(self, *shape: int, where: ArrayLike = True) -> Ints:
        """An array of new variables, with FALSE outside `where`."""
        literals = np.full(shape, FALSE, np.int32)
        wanted = np.broadcast_to(np.asarray(where, bool), shape)
        first, self._variables = self._variables, self._variables + int(wanted.sum())
        literals[wanted] = np.arange(first, self._variables)
        return literals

    def either(self, *literals: ArrayLike) -> None:
        """At each place of these arrays, broadcast together, one of the literals is true."""
        self.some(np.stack(np.broadcast_arrays(*literals), axis=-1))

    def some(self, literals: Ints) -> None:
        """Along the last axis, one of the literals is true."""
        clauses = literals.reshape(math.prod(literals.shape[:-1]), literals.shape[-1])
        self._clauses.append(clauses[(clauses != TRUE).all(axis=1)])

    def exactly_one(self, literals: Ints) -> None:
        """Along the last axis, one literal is true and no more."""
        self.some(literals)
        first, second = np.triu_indices(literals.shape[-1], 1)
        self.either(-literals[..., first], -literals[..., second])

    def solver(self, room: int) -> Solver:
        """`room` is for so many learned literals."""
        clauses = [np.array([[TRUE]]), *self._clauses]
        literals = np.concatenate([block[block != FALSE] for block in clauses])
        lengths = np.concatenate([(block != FALSE).sum(axis=1) for block in clauses])
        return new_solver(self._variables, _coded(literals), lengths, room)


def truth(solver: Solver, literals: Ints) -> NDArray[np.bool_]:
    """Which of these literals are true, once the solver has satisfied their formula."""
    values: NDArray[np.int8] = solver.values[_coded(literals)]
    return values > 0


def _coded(literals: Ints) -> Ints:
    return np.array(2 * np.abs(literals) + (literals < 0), np.int32)
