"""Ties as they are on paper.

If the points, the rate and the start are short decimals, every weight and every score is a whole
multiple of some unit. So rounding a float to the nearest multiple gives back its true value.
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from perceptron_tui.core.points import is_sparse, stored_values
from perceptron_tui.support import EPSILON, Bools, Floats

_DIGITS = 14  # of the 15 to 16 that a float holds. The rest is room for long sums
MOST_UNITS = 10.0**_DIGITS
SLACK = 16 * EPSILON  # how far a computed number, such as 0.1·0.1, may lie from its true value
_BLOCK = 2**15  # values that are tested at once, within the cache


def as_typed(value: float) -> Fraction:
    """The float 0.1 is not quite a tenth, but a tenth is what was typed."""
    return Fraction(Decimal(repr(float(value))))


def common_unit(a: Fraction, b: Fraction) -> Fraction:
    """The largest number of which both are whole multiples."""
    return Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator))


def in_units(values: Any, unit: Fraction, finer: Any = 1.0) -> Any:
    """Count the nearest whole number of unit / finer."""
    return np.rint(values * (finer * unit.denominator / unit.numerator))


def from_units(counts: Any, unit: Fraction, finer: Any = 1.0) -> Any:
    """It divides last, so that 3 tenths is 0.3, and not 0.30000000000000004."""
    return counts * float(unit.numerator) / (finer * unit.denominator) + 0.0


def nearest(values: Any, unit: Fraction, finer: Any = 1.0) -> Any:
    return from_units(in_units(values, unit, finer), unit, finer)


def are_multiples(values: Floats, unit: Fraction) -> bool:
    return bool((np.abs(nearest(values, unit) - values) <= SLACK * np.abs(values)).all())


def _are_whole(values: Floats, scale: Any, slack: float) -> Bools:
    """Which values become whole numbers when they are multiplied by `scale`."""
    if not slack and np.ndim(scale) == 0 and scale == 1:
        return np.rint(values) == values
    found = np.rint(values * scale) / scale
    return np.abs(found - values) <= slack * np.abs(values) if slack else found == values


def denominator(values: Floats, base: int = 1, slack: float = 0.0) -> int | None:
    """The least base·10^k that makes every value whole. None if they are not short decimals."""
    flat, scale, done = stored_values(values).ravel(), base, 0
    while done < len(flat):
        block = flat[done : done + (_BLOCK if done or scale > base else 16)]
        if (fits := _are_whole(block, float(scale), slack)).all():
            done += len(block)
            continue
        value = float(block[fits.argmin()]) * base
        places = -int(Decimal(f"{value:.{_DIGITS - 1}g}").as_tuple().exponent)
        if not 0 < places <= 22 or base * 10**places <= scale:  # 10^23 is no float
            return None
        scale = base * 10**places
    return scale


@dataclass(frozen=True)
class Units:
    """The units of one run."""

    weight: Fraction  # every number in a state is a whole multiple of this
    features: int  # the training features are whole when they are multiplied by this
    base: int = 1  # any point's features are decimals when multiplied by this, as by 255
    slack: float = 0.0  # for features that were computed, and not typed

    @property
    def is_whole(self) -> bool:
        """Floats add and multiply whole numbers exactly, so such a run needs no help."""
        return self.features == self.weight.denominator == 1

    def denominators(self, points: Floats) -> Floats:
        """One for each point, since new points have decimals of their own. NaN if it has none."""
        values, n = stored_values(points).ravel(), len(points)
        widths = np.diff(points.matrix.indptr) if is_sparse(points) else points.shape[1]
        owners, scales = np.repeat(np.arange(n), widths), np.full(n, float(self.features))
        for _ in range(_DIGITS):
            is_off = ~_are_whole(values, scales[owners], self.slack)
            if not is_off.any():
                return scales
            values, owners = values[is_off], owners[is_off]
            scales[owners] *= 10
        scales[owners] = np.nan
        return scales

    def true_scores(self, scores: Floats, state: Floats, steps: int, finer: Floats) -> Floats:
        """Remove the rounding from each point's scores, given how finely that point is divided.

        The state is one of the run's own, their mean over some `steps`, or chosen by hand.
        """
        unit = self.weight / steps
        if not are_multiples(state, unit):
            if (own := denominator(state)) is None:
                return scores
            unit = Fraction(1, own)
        return np.where(np.isnan(finer), scores.T, nearest(scores.T, unit, finer)).T
