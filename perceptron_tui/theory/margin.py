"""Whether the data are separable, and by what margin.

δ is the distance from the origin to the convex hull of the z's. If the nearest point of the
hull is p, then p/‖p‖ is the best separator; if p is the origin, the convex combination of z's
that gives p is a witness: a proof that the data are not separable.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.support import EPSILON, Floats, Ints
from perceptron_tui.theory.certificates import least_margin, refined_witness, witness_holds
from perceptron_tui.theory.hull import Nearest, nearest_point, whiten

_CLOSE = 1e-6  # δ counts as found when its lower and upper bounds are this close (relative)


@dataclass(frozen=True, eq=False)
class Verdict:
    separable: bool | None  # None is undecided
    radius: float
    margin: float | None = None  # never more than the true δ, so the bound is never too small
    margin_is_best: bool = True  # False if rounding hid the best separator, and δ may be larger
    separator: Floats | None = None  # u, of unit length; in a kernel's space, a mixture of rows
    rows: tuple[int, ...] = ()  # from 0: the rows at the margin δ, or the witness
    coefficients: tuple[float, ...] = ()  # the coefficients of those rows, which sum to 1
    rivals: tuple[int, ...] = ()  # with many classes, the other class that goes with each row
    heights: Floats | None = None  # in a kernel's space: u's scores, laid out as a state is
    parts: tuple["Verdict", ...] = ()  # with one against the rest: each class's, if separable
    against: int | None = None  # with one against the rest: the class that `rows` are about
    reason: str = "rounding errors are too large to tell"  # why it is undecided


def decide(z: Floats) -> Verdict:
    radius = math.sqrt(np.einsum("ij,ij->i", z, z).max())
    if not z[:, -1].all() and len(zero_rows := np.flatnonzero(~z.any(axis=1))):
        return Verdict(False, radius, rows=(int(zero_rows[0]),), coefficients=(1.0,))
    if radius == 0:
        return Verdict(None, radius)
    nearest = nearest_point(z, radius)
    found = _separable(z, radius, nearest) or _inseparable(z, radius, nearest)
    if found is not None and found.margin_is_best:
        return found
    if nearest.gave_up:
        return found or Verdict(None, radius, reason="the solver reached its limit of work")
    again = _decide_whitened(z, radius)
    if found is None or (again.margin or 0) > (found.margin or 0):
        return again
    return found


def _decide_whitened(z: Floats, radius: float) -> Verdict:
    """Try again in well-scaled coordinates, which does not change whether data are separable."""
    white, back = whiten(z)
    usable = np.arange(len(z))
    for _ in range(min(len(z), 4)):
        nearest = nearest_point(white[usable], float(np.linalg.norm(white, axis=1).max()))
        nearest = replace(nearest, rows=usable[nearest.rows], direction=back @ nearest.direction)
        if found := _separable(z, radius, nearest) or _inseparable(z, radius, nearest, white):
            return found
        # Rounding leaves these rows inconclusive, so drop the main one and try again.
        usable = usable[usable != nearest.rows[nearest.mixture.argmax()]]
    return Verdict(None, radius)


def _separable(z: Floats, radius: float, nearest: Nearest) -> Verdict | None:
    rows, mixture, u = nearest.rows, nearest.mixture, nearest.direction
    largest = float(np.abs(u).max())
    if not 0 < largest < math.inf:
        return None
    u = u / largest
    u /= np.linalg.norm(u)
    tidy = np.where(np.abs(u) < 4 * EPSILON, 0.0, u)  # so that an exact 0 prints as one
    margin, u = max((least_margin(z, tidy), tidy), (least_margin(z, u), u), key=lambda m: m[0])
    if margin <= 0 or radius / margin > 1e150:
        return None
    keep = mixture > 1e-12
    verdict = Verdict(True, radius, margin, True, u, *_listed(rows[keep], mixture[keep]))
    at_most = float(np.linalg.norm(mixture @ z[rows]))
    if at_most > margin * (1 + _CLOSE) + 8 * EPSILON * radius or margin < 1e4 * EPSILON * radius:
        return replace(verdict, margin_is_best=False)
    return verdict


def _inseparable(
    z: Floats, radius: float, nearest: Nearest, white: Floats | None = None
) -> Verdict | None:
    rows, mixture = refined_witness(z if white is None else white, nearest.rows, nearest.mixture)
    if witness_holds(z[rows], mixture, None if white is None else white[rows]):
        listed, coefficients = _listed(rows, mixture)
        return Verdict(False, radius, rows=listed, coefficients=coefficients)
    return None


def _listed(rows: Ints, mixture: Floats) -> tuple[tuple[int, ...], tuple[float, ...]]:
    return tuple(rows.tolist()), tuple(mixture.tolist())


def mistake_bound(
    radius: float,
    margin: float,
    rate: float = 1.0,
    update_margin: float = 0.0,
    start_along: float = 0.0,
    start_length: float = 0.0,
) -> float:
    """The larger root k of (w₀·u + kηδ)² = ‖w₀‖² + k(η²R² + 2ηγ). From zero, it is R²/δ²."""
    unit = rate * margin
    along, length = start_along / unit, start_length / unit
    middle = ((radius / margin) ** 2 + 2 * update_margin / unit / margin) / 2 - along
    across = math.sqrt(max(length - abs(along), 0)) * math.sqrt(length + abs(along))
    bound = middle + math.hypot(middle, across)
    # Update counts are integers, so 3.9999999999999996 must not read as "fewer than 4".
    whole = round(bound) if math.isfinite(bound) else bound
    return float(whole) if math.isclose(bound, whole, rel_tol=1e-10) else bound


def hinge_bound(loss: float, radius: float, length: float) -> float:
    """L + c√L + c² with c = R‖u‖, where L is u's hinge loss summed over the steps taken."""
    c = radius * length
    return loss + c * math.sqrt(loss) + c * c
