"""Decides whether the data are separable in a kernel's feature space, and by what margin."""

import math
from dataclasses import replace

import numpy as np

from perceptron_tui.core import Kernel, with_constant
from perceptron_tui.support import EPSILON, Floats
from perceptron_tui.theory.hull import nearest_point
from perceptron_tui.theory.kesler import by_rows, rows_and_rivals
from perceptron_tui.theory.margin import Verdict, decide

MAX_GRAM_ROWS = 2_000
_MAX_SPELLED_OUT = 500


def decide_with_kernel(
    x: Floats, y: Floats, kernel: Kernel, bias: bool, classes: int | None = None
) -> Verdict:
    """Decide separability. With `classes`, y holds class indices (Kesler's construction)."""
    if classes is None:
        rows, rivals, signs = np.arange(len(x)), None, y[:, None]
    else:
        rows, rivals = rows_and_rivals(y, classes)
        signs = np.eye(classes)[y[rows]] - np.eye(classes)[rivals]

    def as_state(verdict: Verdict) -> Floats:
        """Convert u, a combination of the z's, into a coefficient for each class and row."""
        beta, used = np.zeros((len(x), signs.shape[1])), np.array(verdict.rows)
        mixed = signs[used] * np.array(verdict.coefficients)[:, None]
        np.add.at(beta, rows[used], mixed)
        return beta.T

    features = kernel.feature_count(x.shape[1])
    radius = math.sqrt((kernel(x, x).max() + bias) * (2 if classes else 1))
    if features <= _MAX_SPELLED_OUT and features * signs.size <= 10_000_000:
        phi = with_constant(kernel.features(x), bias)
        verdict = decide((signs[:, :, None] * phi[rows, None]).reshape(len(rows), -1))
        if verdict.separator is not None:
            heights = phi @ verdict.separator.reshape(signs.shape[1], -1).T
            verdict = replace(
                verdict, separator=as_state(verdict).ravel(), heights=heights.T.ravel()
            )
    elif twins := _point_with_both_labels(x, y):
        others = () if classes is None else tuple(y[list(twins[::-1])].tolist())
        return Verdict(False, radius, rows=twins, coefficients=(0.5, 0.5), rivals=others)
    elif len(rows) > MAX_GRAM_ROWS:
        limit = f"{MAX_GRAM_ROWS * len(x) // len(rows):,} rows"
        return Verdict(None, radius, reason=f"this kernel's analysis has a limit of {limit}")
    else:
        gram = kernel(x[:, None], x) + bias
        verdict, length = _decide_by_gram(gram[np.ix_(rows, rows)] * (signs @ signs.T), radius)
        if verdict.separable:
            beta = as_state(verdict)
            verdict = replace(
                verdict, separator=beta.ravel(), heights=(beta @ gram).ravel() / length
            )
    return verdict if rivals is None else by_rows(verdict, rows, rivals)


def _decide_by_gram(gram: Floats, radius: float) -> tuple[Verdict, float]:
    """Decide using a factor of the Gram matrix in place of the z's. Also return ‖Σ λ z‖."""
    values, vectors = np.linalg.eigh(gram)
    real = values > 8 * EPSILON * values[-1]
    if not real.any():
        return Verdict(None, radius), 0.0
    nearest = nearest_point(vectors[:, real] * np.sqrt(values[real]), radius)
    rows, mixture = nearest.rows, nearest.mixture
    # The factor is approximate, so check u = Σ λ z / ‖Σ λ z‖ against the Gram matrix itself.
    heights = gram[:, rows] @ mixture
    uncertainty = (math.sqrt(len(rows)) + 8) * EPSILON * radius**2
    lowest = float(heights.min())
    if lowest <= 4 * uncertainty:
        return Verdict(None, radius), 0.0
    length = math.sqrt(mixture @ heights[rows] + uncertainty)
    margin = (lowest - uncertainty) / length
    verdict = Verdict(
        True,
        radius,
        margin,
        margin_is_best=margin > 0.999 * length,
        rows=tuple(rows.tolist()),
        coefficients=tuple(mixture.tolist()),
    )
    return verdict, length


def _point_with_both_labels(x: Floats, y: Floats) -> tuple[int, int] | None:
    order = np.lexsort(x.T)
    clash = (x[order[1:]] == x[order[:-1]]).all(axis=1) & (y[order[1:]] != y[order[:-1]])
    if not clash.any():
        return None
    first = int(clash.argmax())
    return int(order[first]), int(order[first + 1])
