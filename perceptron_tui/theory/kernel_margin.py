"""The verdict in a kernel's space."""

import math
from dataclasses import replace

import numpy as np

from perceptron_tui.arrays import EPSILON, Floats
from perceptron_tui.learn.kernels import Kernel
from perceptron_tui.learn.vectors import with_constant
from perceptron_tui.theory.hull import nearest_point
from perceptron_tui.theory.margin import Verdict, decide

MAX_GRAM_ROWS = 2_000
_MAX_SPELLED_OUT = 500


def decide_with_kernel(x: Floats, y: Floats, kernel: Kernel, bias: bool) -> Verdict:
    features = kernel.feature_count(x.shape[1])
    if features <= _MAX_SPELLED_OUT and features * len(x) <= 10_000_000:
        z = y[:, None] * with_constant(kernel.features(x), bias)
        verdict = decide(z)
        if verdict.separator is None:
            return verdict
        return replace(verdict, separator=None, heights=z @ verdict.separator)

    radius = math.sqrt(kernel(x, x).max() + bias)
    if twins := _point_with_both_labels(x, y):
        return Verdict(False, radius, rows=twins, coefficients=(0.5, 0.5))
    if len(x) > MAX_GRAM_ROWS:
        reason = f"this kernel's analysis has a limit of {MAX_GRAM_ROWS:,} rows"
        return Verdict(None, radius, reason=reason)
    return _decide_by_gram((kernel(x[:, None], x) + bias) * np.outer(y, y), radius)


def _decide_by_gram(gram: Floats, radius: float) -> Verdict:
    """Any factor of the Gram matrix stands in for the z's."""
    values, vectors = np.linalg.eigh(gram)
    real = values > 8 * EPSILON * values[-1]
    if not real.any():
        return Verdict(None, radius)
    nearest = nearest_point(vectors[:, real] * np.sqrt(values[real]), radius)
    rows, mixture = nearest.rows, nearest.mixture
    # The factor is only close, so the check goes back to the matrix: u = Σ λ z / ‖Σ λ z‖.
    heights = gram[:, rows] @ mixture
    uncertainty = (math.sqrt(len(rows)) + 8) * EPSILON * radius**2
    lowest = float(heights.min())
    if lowest <= 4 * uncertainty:
        return Verdict(None, radius)
    length = math.sqrt(mixture @ heights[rows] + uncertainty)
    margin = (lowest - uncertainty) / length
    return Verdict(
        True,
        radius,
        margin,
        margin_is_best=margin > 0.999 * length,
        rows=tuple(rows.tolist()),
        coefficients=tuple(mixture.tolist()),
        heights=heights / length,
    )


def _point_with_both_labels(x: Floats, y: Floats) -> tuple[int, int] | None:
    order = np.lexsort(x.T)
    clash = (x[order[1:]] == x[order[:-1]]).all(axis=1) & (y[order[1:]] != y[order[:-1]])
    if not clash.any():
        return None
    first = int(clash.argmax())
    return int(order[first]), int(order[first + 1])
