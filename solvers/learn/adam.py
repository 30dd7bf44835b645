"""Adam (Kingma and Ba), with decoupled weight decay (Loshchilov and Hutter)."""

import math

import numpy as np

from winnable.solvers.core.arrays import Floats
from winnable.solvers.core.kernel import kernel
from winnable.solvers.learn.lanes import aligned_rows

MEAN_RATE, SQUARE_RATE = 0.1, 0.002  # one minus the paper's two betas
_TRICKLE = 1e-12  # keeps unused rows' averages from becoming subnormal, which is slow


class Adam:
    """Moves one contiguous table of weights. Add to `gradient`, then take a `step`.

    `epsilon` is on the scale of the gradient. With `debias`, the first steps average the squares
    seen so far, where they otherwise start from zero and the caller warms the rate up.
    """

    def __init__(
        self, weights: Floats, epsilon: float, decay: float = 0.0, debias: bool = False
    ) -> None:
        self.weights, self.steps = weights, 0
        self.gradient = aligned_rows(1, weights.size).reshape(weights.shape)
        self._means, self._squares = np.zeros((2, weights.size), np.float32)
        self._epsilon, self._decay, self._debias = epsilon, decay, debias

    def step(self, rate: float) -> None:
        """Move the weights, and clear the gradient."""
        self.steps += 1
        square_rate = max(SQUARE_RATE, 1 / self.steps) if self._debias else SQUARE_RATE
        settings = np.array([rate, 1 - rate * self._decay, square_rate, self._epsilon], np.float32)
        _step(self.weights.ravel(), self.gradient.ravel(), self._means, self._squares, settings)


@kernel
def _step(
    weights: Floats, gradient: Floats, means: Floats, squares: Floats, settings: Floats
) -> None:
    rate, kept, square_rate, epsilon = settings
    for index in range(weights.size):
        slope = gradient[index] + np.float32(_TRICKLE)
        mean = means[index] + np.float32(MEAN_RATE) * (slope - means[index])
        square = squares[index] + square_rate * (slope * slope - squares[index])
        weights[index] = kept * weights[index] - rate * mean / (math.sqrt(square) + epsilon)
        gradient[index], means[index], squares[index] = 0, mean, square
