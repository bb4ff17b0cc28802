"""Single-precision scores: twice as fast, and accurate enough to classify most points."""

import numpy as np

from perceptron_tui.arrays import Bools, Floats
from perceptron_tui.learn.vectors import magnitude

_EPSILON = float(np.finfo(np.float32).eps)


class RoughScores:
    """Points and weights are scaled to size 1 first, so that nothing overflows."""

    def __init__(self, points: Floats) -> None:
        self._size = magnitude(points) or 1.0
        self.by_column = (points.T / self._size).astype(np.float32, order="C")
        self._uncertainty = (points.shape[1] + 4) * _EPSILON

    def scaled(self, states: Floats, size: float, level: float) -> tuple[Floats, float, float]:
        """Return float32 weights and two limits. A rough score outside them proves that w·point
        is below or above `level`. `size` must be at least every state's Σ |w|."""
        size = size or 1.0
        level = min(level / size / self._size, 2.0)
        return (
            (states / size).astype(np.float32),
            level - self._uncertainty,
            level + self._uncertainty,
        )

    def sides(self, states: Floats) -> tuple[Bools, Bools]:
        """For each state, mark the points whose score is certainly below 0, and certainly above."""
        weights, low, high = self.scaled(states, float(np.abs(states).sum(axis=1).max()), 0.0)
        scores = weights @ self.by_column
        return scores < low, scores > high
