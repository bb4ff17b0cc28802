"""The second axis of a picture whose first axis is the direction of some weights."""

import numpy as np

from perceptron_tui.arrays import Floats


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
