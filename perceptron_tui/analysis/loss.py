"""The squared error that the delta rule minimises, and its smallest possible value."""

import math

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.needs import Need
from perceptron_tui.learn.regression import least_squares
from perceptron_tui.simulation.problem import Problem


def loss(problem: Problem, scores: Floats) -> float | None:
    """The mean of (y - score)². None if the rule has no loss, or if it is too large for a float."""
    if not problem.has(Need.LOSS):
        return None
    with np.errstate(over="ignore"):
        mean = float(np.mean((problem.model.targets(problem.train.labels) - scores) ** 2))
    return mean if math.isfinite(mean) else None


def least_loss(problem: Problem) -> float | None:
    """None for sparse points, on which least squares would take far longer than the run."""
    if not problem.has(Need.DENSE):
        return None
    targets = problem.model.targets(problem.train.labels)
    best = least_squares(problem.features, targets, problem.bias)
    return loss(problem, problem.space.scores(best)) or 0.0
