"""Guesses a program's constants, its rate and any threshold, from the weights that it printed."""

from functools import cached_property

import numpy as np

from perceptron_tui.marking.diagnose.hypothesis import Hypothesis
from perceptron_tui.marking.diagnose.printout import Printout
from perceptron_tui.marking.diagnose.reference import Reference
from perceptron_tui.support import Floats

_COMMON_RATES = (2, 1, 0.5, 0.3, 0.25, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.001)
_COMMON_THRESHOLDS = (0.5, 1, 0.2, 0.1, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.25, 0.75, 2, 3, 4, 5)
_CHANGES_EXAMINED = 40


class Constants:
    """For one layout of the printed numbers."""

    def __init__(self, reference: Reference, printout: Printout, layout: Hypothesis) -> None:
        self._reference, self._problem = reference, reference.problem
        start, error = self._problem.learner.start, printout.noise + printout.rounding
        self._rows, self._error = layout.as_ours(printout.rows), np.abs(layout.as_ours(error))
        self._sign = -1 if layout.swapped_labels else 1
        self._z = self._sign * self._problem.z
        self._tolerance = 2 * self._error[:3].max(axis=0) + 1e-12 * np.abs(self._rows[:3]).max()
        self.shows_start = bool((np.abs(self._rows[0] - start) <= self._error[0]).all())
        self._path = np.vstack([start, self._rows[self.shows_start :][:_CHANGES_EXAMINED]])
        self._changes = np.diff(self._path, axis=0)

    def rates(self, hypothesis: Hypothesis) -> list[float]:
        """As people would write them."""
        if hypothesis.truncates:
            if (np.diff(self._rows[:3], axis=0).round(9) % 1).any():
                return []
            return list(dict.fromkeys([self._problem.rule.rate, 1, 0.5, 0.25, 0.2, 0.3, 0.1]))
        if hypothesis.printed != "updates":
            return self._rates_of_sums
        if hypothesis.batch and not hypothesis.prints_running_sums:
            return self._batch_rates
        rates = self._single_rates
        if hypothesis.overwrites:
            rates = [*rates, *(rate for w in self._rows[:2] for rate in self._rates_of(w))]
        if hypothesis.half_step_at_ties or hypothesis.decay:
            rates = [*rates, *(2 * rate for rate in rates)]
        if hypothesis.label_mismatch == "error":
            rates = [*rates, *(rate / 2 for rate in rates)]
        return list(dict.fromkeys(rates))

    @cached_property
    def _single_rates(self) -> list[float]:
        """Those at which one row would make the first change, or the second."""
        rates = [rate for change in self._changes[:2] for rate in self._rates_of(change)]
        bias_steps = np.abs(self._changes[1:, -1])
        if rates and len(bias_steps) and np.ptp(bias_steps) <= 2 * self._tolerance[-1]:
            rates += self._written(float(bias_steps.mean()), self._tolerance[-1] / len(bias_steps))
        return list(dict.fromkeys(rates))

    def _rates_of(self, change: Floats) -> list[float]:
        """Signs are left out, and so is the bias if need be, since bugs spoil them."""
        x = np.abs(self._problem.features)
        size, tolerance = np.abs(change[: x.shape[1]]), self._tolerance[: x.shape[1]]
        if self._problem.bias and change[-1]:  # the bias usually moves by exactly the rate
            step, slack = abs(change[-1]), self._tolerance[-1]
            if (np.abs(step * x - size) <= tolerance + slack * x).all(axis=1).any():
                return self._written(step, slack)
        scales = x @ size / np.maximum((x * x).sum(axis=1), 1e-300)
        misfits = (np.abs(scales[:, None] * x - size) - 2 * tolerance).max(axis=1)
        rows = [row for row in misfits.argsort()[:3] if misfits[row] <= 0 < scales[row]]
        slacks = tolerance.max() / x[rows].max(axis=1)
        return [
            rate for row, slack in zip(rows, slacks) for rate in self._written(scales[row], slack)
        ]

    @cached_property
    def _batch_rates(self) -> list[float]:
        rates = []
        for w, change in zip(self._path[:2], self._changes):
            margins, is_plus = self._z @ w, self._problem.train.labels > 0
            for ties in (True, is_plus, ~is_plus, False):
                total = self._z[(margins < 0) | ((margins == 0) & ties)].sum(axis=0)
                rates += self._scaled(change, total)
        return list(dict.fromkeys(rates))

    @cached_property
    def _rates_of_sums(self) -> list[float]:
        """Each change is then many updates, so the bias moves by a whole number of rates."""
        if not len(self._changes):
            return []
        problem = self._problem
        rates = [problem.rule.rate]
        for landmark in [] if problem.learner.start.any() else self._reference.landmarks:
            rates += self._scaled(self._changes[0], landmark / problem.rule.rate)
        is_whole = ~(self._z % 1).any(axis=0)
        sums = self._changes[not self.shows_start and len(self._rows) > 1 :, is_whole]
        slack = np.minimum(self._tolerance[is_whole], 1e-3)
        dividing = [
            rate
            for rate in _COMMON_RATES
            if (
                np.abs(sums - rate * np.round(sums / rate)) <= np.minimum(slack * 10, rate / 5)
            ).all()
        ]
        return list(dict.fromkeys([*rates, *dividing[: 2 if is_whole.all() else 6]]))

    def _scaled(self, change: Floats, unit: Floats) -> list[float]:
        """The rate that takes `unit` to the change, if one does."""
        if not unit.any():
            return []
        rate = float(change @ unit / (unit @ unit))
        fits = (np.abs(rate * unit - change) <= 2 * self._tolerance.max()).all()
        return self._written(rate, self._tolerance.max() / np.abs(unit).max()) if fits else []

    def _written(self, estimate: float, slack: float) -> list[float]:
        short = [float(f"{estimate:.{digits}g}") for digits in (1, 2, 3)]
        close = [rate for rate in short if abs(rate - estimate) <= slack]
        if abs(self._problem.rule.rate - estimate) <= min(slack, estimate / 10):
            close.insert(0, self._problem.rule.rate)
        return [rate for rate in close or [float(f"{estimate:.12g}")] if 0 < rate < 1e100]

    @cached_property
    def thresholds(self) -> list[float]:
        """The usual one, and any others that would make the last weights get every row right."""
        # A large one would excuse a few updates on one class, which is a common bug's mark.
        likely = [t for t in _COMMON_THRESHOLDS if t <= 1 or len(self._rows) > 12]
        return [t for t in likely if t == 0.5 or self._separates_at(t)]

    @cached_property
    def end_separates(self) -> bool:
        return any(map(self._separates_at, (0, *_COMMON_THRESHOLDS)))

    def _separates_at(self, threshold: float) -> bool:
        """Whether the last weights get every row right, as far as their digits show."""
        w, error = self._rows[-1], self._error[-1]
        is_coarse = (error > np.abs(w).max() / 20).any()
        band = np.abs(self._z) @ np.minimum(error, 1e-9 if is_coarse else np.inf)
        margins = self._z @ w - threshold * self._sign * self._problem.train.labels
        tied = self._problem.train.labels[margins + band == 0]  # a rule for ties saves one class
        return bool(w.any() and (margins + band >= 0).all() and len(set(tied)) < 2)

    @property
    def leans_to_the_end(self) -> bool:
        """A right update brings w towards any weights that separate, and so does a sum of them."""
        w, gains = self._rows[-1], np.diff(self._rows, axis=0) @ self._rows[-1]
        return bool((gains >= -4 * self._error.max() * np.abs(w).sum()).all())

    @cached_property
    def share_of_single_updates(self) -> float:
        """Of the changes from one printed row to the next: how many are some row's update."""
        changes = np.diff(self._rows[:_CHANGES_EXAMINED], axis=0)
        tolerance = 2 * self._error[:_CHANGES_EXAMINED].max() + 1e-9 * np.abs(self._path).max()

        def is_single(change: Floats, rate: float) -> bool:
            misfits = np.abs(rate * self._z - change).max(axis=1)
            return bool(misfits.min() <= min(tolerance, rate / 2))

        rates = self._single_rates if len(changes) else []
        shares = [np.mean([is_single(change, rate) for change in changes]) for rate in rates]
        return float(max(shares, default=0))
