"""The fewest errors that any line can make, exactly, for one or two features."""

from fractions import Fraction

import numpy as np

from perceptron_tui.support import EPSILON, Floats

MAX_SWEEP_ROWS = 5_000


def fewest_errors(x: Floats, y: Floats, bias: bool = True) -> int:
    """Find the fewest points that any line misclassifies. A point on the line is misclassified.

    Any line can slide until it touches one point without crossing another. So it is enough
    to turn a line about each point in turn, and let that point fall on its better side.
    """
    points, place = np.unique(x + 0.0, axis=0, return_inverse=True)
    positives = np.bincount(place.ravel(), y > 0, len(points))
    negatives = np.bincount(place.ravel(), y < 0, len(points))
    if x.shape[1] == 1:
        if bias:
            return _best_cut(positives.sum(), negatives - positives, len(y))
        points = np.column_stack([points, np.zeros(len(points))])
    points, whole = _as_whole_numbers(points)
    fewest = len(y)
    for pivot in points if bias else np.zeros((1, 2)):
        others = (points != pivot).any(axis=1)
        here = positives[~others].sum(), negatives[~others].sum()
        turning = _turn(points[others], pivot, positives[others], negatives[others], whole)
        fewest = min(fewest, turning + int(min(here) if bias else sum(here)))
    return fewest


def _turn(points: Floats, pivot: Floats, positives: Floats, negatives: Floats, whole: bool) -> int:
    """The fewest errors of a line through the pivot that touches no other point."""
    if not len(points):
        return 0
    dx, dy = (points - pivot).T
    above = (dy > 0) | ((dy == 0) & (dx > 0))
    with np.errstate(all="ignore"):
        angle = np.where(dy == 0, -np.inf, -dx / dy)  # rises with the angle, over half a turn
        order = angle.argsort()
        angle = angle[order]
        together = angle[1:] == angle[:-1]
        if not whole:
            together |= np.diff(angle) <= 8 * EPSILON * np.abs(angle[1:])
    if not whole and together.any():
        # Floats cannot tell these directions apart, so compare them as exact fractions.
        doubtful = np.flatnonzero(np.append(together, False) | np.append(False, together))
        exact = sorted((_exact_angle(points[i], pivot), i) for i in order[doubtful])
        order[doubtful] = [i for _, i in exact]
        together[doubtful[:-1]] = [a[0] == b[0] for a, b in zip(exact, exact[1:])]  # noqa: RUF007
    errors = np.where(above, negatives, positives).sum()
    crossing = np.where(above, positives - negatives, negatives - positives)[order]
    groups = np.add.reduceat(crossing, np.flatnonzero(np.append(True, ~together)))
    return _best_cut(errors, groups, positives.sum() + negatives.sum())


def _best_cut(errors: float, changes: Floats, total: float) -> int:
    """Return the fewest errors over all cuts, trying each side of the line as positive."""
    counts = errors + np.append(0, changes.cumsum())
    return int(min(counts.min(), total - counts.max()))


def _exact_angle(point: Floats, pivot: Floats) -> tuple[bool, Fraction]:
    dx, dy = (Fraction(a) - Fraction(b) for a, b in zip(point.tolist(), pivot.tolist()))
    return (True, -dx / dy) if dy else (False, Fraction(0))


def _as_whole_numbers(points: Floats) -> tuple[Floats, bool]:
    """Scale short decimals to integers, so slopes compare exactly. Also say if that worked."""
    for decimals in range(8):
        scaled = (points * 10**decimals).round()
        if np.abs(scaled).max() >= 2**24:
            break
        if np.allclose(scaled / 10**decimals, points, rtol=2 * EPSILON, atol=0):
            return (
                (scaled, True) if len(np.unique(scaled, axis=0)) == len(points) else (points, False)
            )
    return points, False
