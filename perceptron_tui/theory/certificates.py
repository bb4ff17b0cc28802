"""Checks a solver's answer against the data, allowing for rounding."""

from fractions import Fraction

import numpy as np

from perceptron_tui.support import EPSILON, Floats, Ints

_MAX_EXACT_ROWS = 16


def least_margin(z: Floats, u: Floats) -> float:
    """Return the smallest u·z, or 0 if rounding leaves any doubt that it is positive."""
    heights = z @ u
    lowest = float(heights.min())
    if not lowest > 0:
        return 0.0
    rounding = (len(u) + 2) * EPSILON
    largest = max(float(z.max()), -float(z.min()))
    near = np.flatnonzero(heights <= lowest + 2 * rounding * largest * np.abs(u).sum())
    uncertainty = rounding * (np.abs(z[near]) @ np.abs(u))
    if uncertainty.max() < 1e-11 * lowest:
        return lowest
    return max(float((heights[near] - uncertainty).min()), 0.0)


def _system(z: Floats) -> Floats:
    """The equations Σ λ z = 0 and Σ λ = 1, each scaled to size 1."""
    sizes = np.abs(z).max(axis=0)
    return np.vstack([(z[:, sizes > 0] / sizes[sizes > 0]).T, np.ones(len(z))])


def refined_witness(z: Floats, rows: Ints, mixture: Floats) -> tuple[Ints, Floats]:
    """Drop the rows with tiny coefficients, and solve for the others to full precision."""
    keep = mixture > 1e-13
    rows, mixture = rows[keep], mixture[keep]
    system = _system(z[rows])
    target = np.append(np.zeros(len(system) - 1), 1)
    better = mixture + np.linalg.lstsq(system, target - system @ mixture, rcond=None)[0]
    best = better if better.min() > 0 else mixture
    return rows, best / best.sum()


def witness_holds(z: Floats, mixture: Floats, white: Floats | None) -> bool:
    """Whether a convex combination of these rows is 0. `white` is the same rows, whitened."""
    rows, dim = z.shape
    residual = np.abs(mixture @ z)
    if rows > dim + 1 or (residual > 1e-11 * np.abs(z).max(axis=0)).any():
        return False
    spanning = z if white is None else white
    if rows == spanning.shape[1] + 1 and _encloses_origin(spanning):
        return True
    # The origin may lie on a face of the hull, so use exact arithmetic if there are few rows.
    if rows > _MAX_EXACT_ROWS:
        return white is not None
    as_stored = [[Fraction(value) for value in column] for column in z.T.tolist()]
    as_written = [[Fraction(repr(value)) for value in column] for column in z.T.tolist()]
    return _mixes_to_zero(as_written) or _mixes_to_zero(as_stored)


def _encloses_origin(z: Floats) -> bool:
    """Whether the origin is further inside this simplex than rounding could move it."""
    system = _system(z)
    if len(system) != len(z) or (condition := np.linalg.cond(system)) > 1e14:
        return False
    mixture = np.linalg.solve(system, np.eye(len(z))[-1])
    return bool(mixture.min() > 16 * EPSILON * condition)


def _mixes_to_zero(columns: list[list[Fraction]]) -> bool:
    """Solve Σ λ z = 0, Σ λ = 1 in exact arithmetic, and see that λ ≥ 0."""
    unknowns = len(columns[0])
    equations = [[*column, Fraction(0)] for column in columns] + [[Fraction(1)] * (unknowns + 1)]
    solved: list[list[Fraction]] = []
    for j in range(unknowns):
        pivot = next((equation for equation in equations if equation[j]), None)
        if pivot is None:
            continue
        pivot = [value / pivot[j] for value in pivot]
        equations, solved = (
            [[a - row[j] * b for a, b in zip(row, pivot)] if row[j] else row for row in group]
            for group in (equations, solved)
        )
        solved.append(pivot)
    return not any(row[-1] for row in equations) and all(row[-1] >= 0 for row in solved)
