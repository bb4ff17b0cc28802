"""The directions in which points differ most, for the axes of a picture."""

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


def most_varied_inputs(points: Floats) -> tuple[int, int]:
    """For pictures, whose first two pixels lie in a corner that is often blank."""
    across, up = np.argsort(-points[:2000].std(axis=0), kind="stable")[:2]
    return int(across), int(up)
