"""Scores in single precision: twice as quick, and enough to place all but a few points."""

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
        """Rough weights, and the rough scores past which w·point is surely below or above
        the level. `size` is at least any state's Σ |w|."""
        size = size or 1.0
        level = min(level / size / self._size, 2.0)
        return (
            (states / size).astype(np.float32),
            level - self._uncertainty,
            level + self._uncertainty,
        )

    def sides(self, states: Floats) -> tuple[Bools, Bools]:
        """For a stack of states, where w·point is surely below 0, and where surely above."""
        weights, low, high = self.scaled(states, float(np.abs(states).sum(axis=1).max()), 0.0)
        scores = weights @ self.by_column
        return scores < low, scores > high
