"""Sums that come out the same on every machine, and the constant feature."""

from collections.abc import Iterable
from typing import Any, cast

import numpy as np

from perceptron_tui.core.points import is_sparse, side_by_side, stored_values
from perceptron_tui.support import EPSILON, Floats


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    """Compute a dot product in index order, so that every machine rounds it the same way."""
    total = 0.0
    for aj, bj in zip(a, b):  # not sum(), which rounds differently since Python 3.12
        total += aj * bj
    return total


def dots(a: Floats, b: Floats) -> Floats:
    """Compute `dot` row by row, bit for bit. Unlike np.sum, accumulate adds in index order."""
    return np.add.accumulate(a * b, axis=-1)[..., -1] + 0.0


def worst_rounding(w: Floats, updates: int, rate: float, magnitude: float) -> float:
    """Bound how much the order of addition can change a score in the next `updates` updates."""
    largest_w = float(np.abs(w).sum()) + updates * rate * len(w) * magnitude
    return 2 * len(w) * EPSILON * magnitude * largest_w


def magnitude(values: Floats) -> float:
    """The largest absolute value; NaN if there is a NaN."""
    values = stored_values(values)
    return max(float(values.max()), -float(values.min())) if values.size else 0.0


def with_constant(features: Floats, bias: bool) -> Floats:
    if not bias:
        return features
    phi = np.empty((*features.shape[:-1], features.shape[-1] + 1))
    phi[..., :-1] = features
    phi[..., -1] = 1
    return phi


def least_squares(features: Floats, targets: Floats, bias: bool) -> Floats:
    """Fit weights by least squares. With many classes, their weights are concatenated."""
    columns = targets.reshape(len(targets), -1).T
    if is_sparse(features):
        from scipy.sparse.linalg import lsqr

        some: Any = side_by_side(
            cast(Floats, features), np.ones((len(features), int(bias))), "The data"
        )
        return np.ravel([lsqr(some.matrix, y, atol=1e-10, btol=1e-10)[0] for y in columns])
    phi = with_constant(features, bias)
    w = np.array([np.linalg.lstsq(phi, y, rcond=None)[0] for y in columns])
    # On XOR the answer is 0, and its rounding noise would be drawn as a line.
    return np.where(np.abs(w) * np.abs(phi).max(axis=0) < 16 * EPSILON, 0.0, w).ravel()
