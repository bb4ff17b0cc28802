"""Trains as on paper, by counting in whole units: tenths or cents, so to speak.

A twin of the run has the same points, rate and margin, each as a whole number. Floats get those
right, so the usual loops need no change. Only the weights are converted, on the way in and out.
"""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.core.models.space import LinearSpace, Space
from perceptron_tui.core.needs import Need
from perceptron_tui.core.points import is_sparse, side_by_side, sparse_points
from perceptron_tui.core.rules.rule import Rule
from perceptron_tui.core.schedules import Learner, Stretch, Sum
from perceptron_tui.core.units import (
    MOST_UNITS,
    Units,
    are_multiples,
    as_typed,
    common_unit,
    denominator,
    from_units,
    in_units,
)
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.support import Bools, Floats, Ints


def find_units(space: Space, start: Floats, base: int, slack: float) -> Units | None:
    """None if the run has no exact form, or its numbers have too many digits for one."""
    if not (isinstance(space, LinearSpace) and Need.PERCEPTRON in space.rule.meets):
        return None
    if space.kernel and space.kernel.name == "rbf":
        return None
    if not (space.magnitude < MOST_UNITS > base and 1e-50 < space.rule.rate < 1e50):  # nor NaN
        return None
    if not (scale := denominator(space.features, base, slack)):
        return None
    if space.kernel:
        size = space.kernel.largest(space.magnitude, space.features.shape[1]) + 1
        fits = space.kernel.denominator(scale**2) < MOST_UNITS / size
        return Units(Fraction(1), scale, base, slack) if fits else None
    unit, step = as_typed(space.rule.rate) / scale, space.rule.rate * space.magnitude
    if (largest := magnitude(start)) > 1e50:
        return None
    if largest and not are_multiples(start, unit):
        if not (given := denominator(start, base)):
            return None
        unit = common_unit(unit, Fraction(1, given))
    terms = space.features.size / max(len(space.features), 1) + 1
    fits = (largest + step) * space.magnitude * terms * scale < MOST_UNITS * unit
    return Units(unit, scale, base, slack) if fits else None


class Twin(NamedTuple):
    space: Space
    weight: Fraction  # what one of its units of weight is worth
    score: Fraction


def twin_of(space: Space) -> Twin | None:
    """None if floats cannot change this run."""
    units, rule = space.units, space.rule
    if units is None:
        return None
    if space.kernel:  # its counts are whole already, and it rounds its own scores
        scale = space.kernel.denominator(units.features**2)
        score = as_typed(rule.rate) / scale
        kind: Any = type(space)
        counted = _counting(rule, scale, score)
        counting = kind(space.features, space.bias, space.model, counted, space.kernel)
        counting.units = units
        return Twin(counting, units.weight, score) if rule.level else None
    if units.is_whole:
        return None
    score, rate = units.weight / units.features, as_typed(rule.rate) / units.features / units.weight
    features, bias = space.features, space.bias
    if units.features > 1:  # the constant 1 is counted in the same units, so it needs a column
        features, bias = _whole_features(features, bias, float(units.features)), False
    whole = type(space)(features, bias, space.model, _counting(rule, int(rate), score))
    return Twin(whole, units.weight, score)


def _counting(rule: Any, rate: int, score: Fraction) -> Rule:
    """The margin lies between two whole scores, where no rounding can reach it."""
    margin = rule.level and math.floor(as_typed(rule.level) / score) + 0.5
    return replace(rule, rate=float(rate), update_margin=margin)


def _whole_features(features: Floats, bias: bool, scale: float) -> Floats:
    if is_sparse(features):
        whole = sparse_points((features.matrix * scale).rint(), "The data")
        return side_by_side(whole, np.full((len(features), int(bias)), scale), "The data")
    whole = np.full((len(features), features.shape[1] + bias), scale)
    whole[:, : features.shape[1]] *= features
    return np.rint(whole, out=whole)


class InWholeUnits(Learner):
    """Any learner, with each of its decisions made by its twin."""

    twin: Twin
    whole: Learner

    def _in(self, state: Floats) -> Floats:
        return in_units(state, self.twin.weight)

    def _out(self, counts: Floats) -> Floats:
        return from_units(counts, self.twin.weight)

    def advance(self, state: Floats, *how_far: Any) -> Stretch:
        stretch = self.whole.advance(self._in(state), *how_far)
        return stretch._replace(state=self._out(stretch.state))

    def updated(self, state: Floats, row: int, step: int) -> Floats:
        return self._out(self.whole.updated(self._in(state), row, step))

    def replay(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        return self._out(self.whole.replay(self._in(state), rows, steps))

    def after(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        return self._out(self.whole.after(self._in(state), rows, steps))

    def weighted_sum(self, state: Floats, rows: Ints, steps: Ints, lasted: Ints) -> Floats:
        return self._out(self.whole.weighted_sum(self._in(state), rows, steps, lasted))

    def coefficient(self, score: Any, row: int) -> Any:
        return self.whole.coefficient(in_units(score, self.twin.score), row)

    def due(self, state: Floats) -> Bools:
        return self.whole.due(self._in(state))

    def is_settled(self, state: Floats, rows: Ints | None) -> bool:
        return self.whole.is_settled(self._in(state), rows)

    def sum_so_far(self, state: Floats, row: int) -> Sum | None:
        found, unit = (
            self.whole.sum_so_far(self._in(state), row),
            self.twin.score / self.twin.weight,
        )
        return found and found._replace(total=lambda: from_units(found.total(), unit))


def learner_on_paper(kind: type[Learner], space: Space, labels: Floats, start: Floats) -> Learner:
    if (twin := twin_of(space)) is None:
        return kind(space, labels, start)
    learner = _in_whole_units(kind)(space, labels, start)
    learner.twin, learner.whole = twin, kind(twin.space, labels, in_units(start, twin.weight))
    return learner


@cache
def _in_whole_units(kind: type[Learner]) -> type[InWholeUnits]:
    return type(kind.__name__, (InWholeUnits, kind), {})
