"""The view along w, in which data of any dimension have a straight boundary."""

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.plotdata.spread import main_spread
from perceptron_tui.simulation.problem import Problem


def along_w(problem: Problem, state: Floats, features: Floats, scores: Floats) -> Floats | None:
    """Each point's signed distance from the boundary, and its place along the main spread.

    None while w has no direction.
    """
    has_weights, width = problem.has(Need.WEIGHTS), features.shape[1]
    w = state[:width] if has_weights else np.zeros(width)
    length = float(np.linalg.norm(w)) if has_weights else problem.space.length(state)
    if not 0 < length < np.inf:
        return None
    spread = main_spread(features, features.mean(axis=0), w / length)
    return np.column_stack([scores / length, spread])
