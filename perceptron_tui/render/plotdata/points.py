"""Points as the pictures need them: along w, in their own units, or as the mean of a class."""

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats


def along_w(
    problem: Problem, state: Floats, features: Floats, scores: Floats, mean: Floats
) -> Floats:
    """Each point's signed distance from the boundary, and its main spread around `mean`."""
    width, length = features.shape[1], problem.space.slope(state)
    w = state[:width] if problem.has(Need.WEIGHTS) else np.zeros(width)
    distance = scores / length if length else np.zeros(len(features))
    return np.column_stack([distance, main_spread(features, mean, w / (length or 1))])


def main_spread(features: Floats, mean: Floats, unit: Floats) -> Floats:
    """Each point's place along the widest direction at right angles to `unit`."""
    sample = features[:: max(features.size // 50_000, 1)] - mean
    sample = sample - np.outer(sample @ unit, unit)
    sample /= np.abs(sample).max() or 1
    direction = np.cos(np.arange(len(unit)) + 0.5)  # a fixed start keeps the picture from flipping
    for _ in range(20):
        direction = sample.T @ (sample @ direction)
        direction -= (direction @ unit) * unit
        direction /= np.linalg.norm(direction) or 1
    return features @ direction - mean @ direction


def most_varied_inputs(points: Floats) -> tuple[int, int]:
    """For pictures, whose first two pixels lie in a corner that is often blank."""
    across, up = np.argsort(-points[:2000].std(axis=0), kind="stable")[:2]
    return int(across), int(up)


def unscaled(problem: Problem, inputs: Floats) -> Floats:
    """In the data's own units."""
    scaling = problem.scaling
    return inputs if scaling is None else inputs * scaling.unit + scaling.origin


def target_scores(problem: Problem, inputs: Floats) -> Floats:
    target = problem.train.target
    assert target is not None
    return unscaled(problem, inputs) @ target[:-1] + target[-1]


def class_means(dataset: Dataset) -> Floats:
    """One row for each class: the mean of its points as they were read, or 0 if it has none."""
    members = dataset.class_numbers == np.arange(len(dataset.classes))[:, None]
    return members @ dataset.points / members.sum(axis=1, keepdims=True).clip(min=1)
