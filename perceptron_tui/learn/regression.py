"""Least squares: a start for the perceptron, and a learner to compare it with."""

import numpy as np

from perceptron_tui.arrays import EPSILON, Floats
from perceptron_tui.learn.vectors import with_constant


def least_squares(features: Floats, targets: Floats, bias: bool) -> Floats:
    """Fit weights by least squares. With many classes, their weights are concatenated."""
    phi = with_constant(features, bias)
    columns = targets.reshape(len(targets), -1).T
    w = np.array([np.linalg.lstsq(phi, y, rcond=None)[0] for y in columns])
    # On XOR the answer is 0, and its rounding noise would be drawn as a line.
    return np.where(np.abs(w) * np.abs(phi).max(axis=0) < 16 * EPSILON, 0.0, w).ravel()
