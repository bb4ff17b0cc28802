"""The view along w, in which data of any dimension have a straight boundary."""

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.plotdata.spread import main_spread
from perceptron_tui.simulation.problem import Problem


def length_without_bias(problem: Problem, state: Floats) -> float:
    """It is 0 while w has no direction. A kernel's bias cannot be left out."""
    if problem.has(Need.WEIGHTS):
        return float(np.linalg.norm(state[: len(problem.feature_map)]))
    return problem.space.length(state)


def along_w(
    problem: Problem, state: Floats, features: Floats, scores: Floats, mean: Floats
) -> Floats:
    """Each point's signed distance from the boundary, and its main spread around `mean`."""
    width, length = features.shape[1], length_without_bias(problem, state)
    w = state[:width] if problem.has(Need.WEIGHTS) else np.zeros(width)
    distance = scores / length if length else np.zeros(len(features))
    return np.column_stack([distance, main_spread(features, mean, w / (length or 1))])
