"""What a program would do next, if a hypothesis about it were true."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from perceptron_tui.core import Rule
from perceptron_tui.core.orders import FixedOrder
from perceptron_tui.marking.diagnose.hypothesis import ANY_TIE, Hypothesis
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Bools, Floats, Ints

_PARTS = {"both": np.s_[:], "weights": np.s_[:-1], "bias": np.s_[-1:]}


class Moment(NamedTuple):
    """The program's weights are known only to a box, `w` ± `uncertainty`, if they were rounded."""

    w: Floats
    uncertainty: Floats
    step: int = 0
    updates: int = 0
    row: int | None = None  # that caused the last update


class Program:
    def __init__(self, problem: Problem, hypothesis: Hypothesis, start: Floats) -> None:
        self.hypothesis, self.start = hypothesis, start
        is_swapped = hypothesis.swapped_labels or hypothesis.wrong_sign == "labels"
        self.labels = -problem.train.labels if is_swapped else problem.train.labels
        self.z = -problem.z if is_swapped else problem.z
        if hypothesis.unit_length:
            self.z = self.z / np.linalg.norm(self.z, axis=1, keepdims=True).clip(1e-300)
        self._inputs = problem.features.shape[1]
        self.changes = self._changes()
        if hypothesis.score_without_bias:
            self.z = self.z * np.append(np.ones(len(start) - 1), 0)
        self._sizes = np.abs(self.z)
        self._sure_up_to, self._maybe_up_to = self._thresholds(problem.rule)
        order = problem.order
        self.order = order.sequence if isinstance(order, FixedOrder) else np.arange(len(problem))
        # Sums of small binary fractions are exact, so that a tie is a tie in every program.
        rounds = hypothesis.decay or hypothesis.batch_mean or hypothesis.bias_steps_by_radius
        is_exact = not rounds and not any(
            (values * 1024 % 1).any() for values in (self.z, self.changes, start)
        )
        self._slip = 0.0 if is_exact else 1e-6

    def _changes(self) -> Floats:
        """What each row adds to the weights."""
        hypothesis = self.hypothesis
        changes = hypothesis.rate * self.z
        if hypothesis.bias_steps_by_1:
            changes[:, -1] = self.labels
        if hypothesis.bias_steps_by_radius:
            changes[:, -1] *= np.square(self.z[:, :-1]).sum(axis=1).max()
        if hypothesis.bias_per_input:
            changes[:, -1] *= self._inputs
        if hypothesis.skips_weight:
            changes[:, 0 if hypothesis.skips_weight == "first" else self._inputs - 1] = 0
        if hypothesis.wrong_sign in _PARTS:
            changes[:, _PARTS[hypothesis.wrong_sign]] *= -1
        if hypothesis.no_bias:
            changes[:, -1] = 0
        if hypothesis.zero_one_labels:
            changes[self.labels < 0] = 0
        if hypothesis.skips_row:
            changes[hypothesis.skips_row - 1] = 0
        return np.trunc(changes) if hypothesis.truncates == "change" else changes

    def _thresholds(self, rule: Rule) -> tuple[Floats, Floats]:
        """The y·score up to which each row surely causes an update, and up to which it may."""
        hypothesis, y = self.hypothesis, self.labels
        extra = np.zeros(len(y))
        if hypothesis.threshold:
            extra += y * hypothesis.threshold
        if hypothesis.always_updates:
            extra[:] = np.inf
        if hypothesis.label_mismatch:  # a prediction of 0 or 1 never equals -1
            extra[y < 0] = np.inf
        extra[~self.changes.any(axis=1)] = -np.inf
        ties = ("skip", "mistake") if hypothesis.tie == ANY_TIE else (hypothesis.tie,) * 2
        sure, maybe = (replace(rule, tie=tie).threshold(y) for tie in ties)
        return _shifted(sure, extra), _shifted(maybe, extra)

    def due(self, moment: Moment) -> tuple[Bools, Bools]:
        """The rows that surely cause an update, and those that may."""
        margins, band = self._margins(moment, np.s_[:])
        return margins + band <= self._sure_up_to, margins - band <= self._maybe_up_to

    def _margins(self, moment: Moment, rows: Ints | slice) -> tuple[Floats, Floats]:
        """Each y·score, and how far the program's own may be from it."""
        uncertainty = (
            moment.uncertainty + self._slip * np.abs(moment.w).max()
            if self._slip
            else moment.uncertainty
        )
        return self.z[rows] @ moment.w, self._sizes[rows] @ uncertainty

    def results(self, moment: Moment, rows: Ints | slice) -> Floats:
        """The weights that an update on one of these rows could give."""
        hypothesis, changes = self.hypothesis, self.changes[rows]
        if hypothesis.half_step_at_ties:
            margins, band = self._margins(moment, rows)
            maybe_tied, surely_tied = np.abs(margins) <= band, (margins == 0) & (band == 0)
            changes = np.vstack([changes[maybe_tied] / 2, changes[~surely_tied]])
        if hypothesis.label_mismatch == "error":  # y - ŷ is -2 when a -1 is called a 1
            margins, band = self._margins(moment, rows)
            is_minus = self.labels[rows] < 0
            twice, once = is_minus & (margins <= band), ~is_minus | (margins >= -band)
            changes = np.vstack([2 * changes[twice], changes[once]])
        if hypothesis.decay:
            done = moment.updates if hypothesis.decay == "update" else self.epochs_done(moment)
            changes = changes / (done + 1)
        results = moment.w + changes
        if hypothesis.overwrites:
            part = _PARTS[hypothesis.overwrites]
            results[:, part] = changes[:, part]
        return np.trunc(results) if hypothesis.truncates == "weights" else results

    def epochs_done(self, moment: Moment) -> int:
        return moment.step // len(self.order)

    def moves(self, moment: Moment) -> Iterator[Moment]:
        """Each way to go on in a fixed order: to the next update, or to the end of the epoch.

        There are several where rounding could decide. The last is where no doubtful row is due.
        """
        w, uncertainty, step, updates, _ = moment
        n = len(self.order)
        done = step % n
        if self.hypothesis.resets and not done and w is not self.start:
            yield moment._replace(w=self.start)
            return
        surely, maybe = self.due(moment)
        if self.hypothesis.batch:
            for due in self._batches(surely, maybe):
                rows = self.order[due[self.order]]
                if len(rows):
                    divisor = {"mistakes": len(rows), "rows": n}.get(self.hypothesis.batch_mean, 1)
                    total = self.changes[rows].sum(axis=0) / divisor
                    yield Moment(w + total, uncertainty, step + n, updates + 1, int(rows[0]))
            if surely[self.order].any():
                return
        else:
            for wait in maybe[self.order[done:]].nonzero()[0].tolist():
                row = int(self.order[done + wait])
                for result in self.results(moment, np.s_[row : row + 1]):
                    yield Moment(result, uncertainty, step + wait + 1, updates + 1, row)
                if surely[row]:
                    return
        yield moment._replace(step=step - done + n)

    def running_sums(self, moment: Moment) -> Iterator[Floats]:
        """Each way for the next batch to go: the new weights as each mistake is added to them."""
        for due in self._batches(*self.due(moment)):
            if len(rows := self.order[due[self.order]]):
                yield moment.w + self.changes[rows].cumsum(axis=0)

    def _batches(self, surely: Bools, maybe: Bools) -> Iterator[Bools]:
        """Rounding decides a few ties one by one. Many are at w = 0, where their label does."""
        doubtful = np.flatnonzero(maybe & ~surely)
        groups = list(doubtful[:, None])
        if len(doubtful) > 4:
            groups = [doubtful[self.labels[doubtful] == y] for y in (1, -1)]
        for choices in product((True, False), repeat=len(groups)):
            due = surely.copy()
            for rows, is_due in zip(groups, choices):
                due[rows] = is_due
            yield due

    def next_update(self, moment: Moment) -> Moment | None:
        """The next that is sure to come, in a fixed order."""
        after = moment
        for _ in range(3):  # the rest of this epoch, any reset, and the next epoch
            *_, after = self.moves(after)
            if after.updates > moment.updates:
                return after
        return None


def _shifted(thresholds: Floats | float, by: Floats) -> Floats:
    """A threshold that is just below 0, which means <, stays just below when it is moved."""
    moved = thresholds + by
    return np.where((thresholds < 0) & (by != 0), np.nextafter(moved, -np.inf), moved)
