"""Data for code that is right on the small cases. Each group shows faults that those cannot."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from perceptron_tui.marking.checking.cases import (
    MOST_EPOCHS,
    TINY_ROWS,
    Case,
    Drawing,
    converged_run,
)
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import Floats

SHORT_RUNS = "on every run of two epochs"
_REPEATS = 300  # each shows a step too many with a chance of 1 in 32, or more
_MANY = 1100  # rows or epochs, since 1,000 is a common limit to build in
_CROWD = 225  # rows of each class
_POCKET_RUNS = 100
_MOST_STEPS = 50_000  # that are followed on data that may never converge
_UNIT = 1 / 64  # fine enough for ties to be rare, and coarse enough for float32


@lru_cache(maxsize=8)
def hard_cases(
    setup: Setup, takes_epochs: bool, takes_rate: bool, predictor: str
) -> list[list[Case]]:
    drawing = _HardDrawing(replace(setup, seed=setup.seed ^ 1))
    is_limited = takes_epochs or bool(setup.max_epochs)
    groups = {
        "at another learning rate": drawing.other_rates() if takes_rate else [],
        "on numbers with many decimals": drawing.decimals(),
        "on large numbers": drawing.large_numbers(),
        "on points that no line separates": drawing.inseparable(predictor) if is_limited else [],
        SHORT_RUNS: drawing.short_runs() if takes_epochs else [],
        "on hundreds of rows": drawing.many_rows(),
        "over hundreds of epochs": drawing.many_epochs() if takes_epochs else [],
    }
    if is_limited and not takes_epochs:  # first, so that nothing else is blamed for other epochs
        groups = {"on points that need all the stated epochs": drawing.many_epochs()} | groups
    found = []
    for about, drawn in groups.items():
        cases = [
            replace(case, setup=setup, seed=seed, predictor=predictor, about=about)
            for seed, case in enumerate(drawn)
        ]
        found.append(cases if takes_epochs else [*filter(None, map(_for_its_own_epochs, cases))])
    return found


def from_ones(cases: list[Case]) -> list[Case]:
    """For code that is given its first weights. Ones mean the same wherever it keeps its bias."""
    tiny, found = [case for case in cases if len(case) <= TINY_ROWS], []
    for case in tiny[::3]:
        ones = np.ones(len(case.start))
        setup = replace(case.setup, init=",".join("1" * len(ones)))
        found.append(replace(case, setup=setup, own_start=ones, about="from other first weights"))
    return found


def _for_its_own_epochs(case: Case) -> Case | None:
    if 0 < len(case) * (case.setup.max_epochs or 0) <= _MOST_STEPS:
        return case.for_the_stated_epochs()
    epochs = min(case.setup.max_epochs or MOST_EPOCHS, MOST_EPOCHS)
    return replace(case, epochs=None) if converged_run(case, case.setup, epochs) else None


class _HardDrawing(Drawing):
    def other_rates(self) -> Iterator[Case]:
        for factor in (1 / 4, 2, 1 / 2, 1 / 8) * 2:
            yield replace(self.draw(TINY_ROWS, 2, 3, most_epochs=8)[0], rate_factor=factor)
        yield replace(self.draw(12, 3, 5, 1 / 8, 24)[0], rate_factor=1 / 4)

    def decimals(self) -> Iterator[Case]:
        """Rounding at each update adds up, and small inputs feel it most."""
        for rows, epochs in [(TINY_ROWS, 3), (16, 12)] * 2:
            case = self.draw(rows, 3, epochs, 1e-6, 10**6)[0]
            yield replace(case, points=case.points.round(6))
        yield replace(self._noisy(12, 2, 15), points=self._points(12, 2).round(6) / 10)

    def large_numbers(self) -> Iterator[Case]:
        for rows in (3, TINY_ROWS, 8):
            yield self.draw(rows, 3, 3, 2**17, 64)[0]

    def inseparable(self, predictor: str) -> Iterator[Case]:
        for rows, epochs in [(TINY_ROWS, 2), (TINY_ROWS, 3), (10, 6), (12, 25)]:
            case = self._noisy(rows, 2, epochs)
            case.points[-1], case.labels[-1] = case.points[0], -case.labels[0]
            yield case
        if predictor == "pocket" and self.setup.order not in ("cyclic", "first"):
            # Most last weights are the best of some other order, so it takes many runs to tell.
            for _ in range(_POCKET_RUNS):
                case = self._noisy(3, 2, 1)
                case.points[:] = np.outer([1, 2, 3], case.points[0])
                case.labels[:] = case.labels[0] * np.array([1, -1, 1])
                yield case

    def short_runs(self) -> list[Case]:
        """A row that is drawn at random may need no update, so only some runs show every step."""
        if self.setup.order != "random":
            return []
        return [replace(self.slowest(), epochs=2)] * _REPEATS

    def many_rows(self) -> Iterator[Case]:
        """An epoch with a single mistake shows a program that stops when few are left."""
        if self.setup.order not in ("cyclic", "first"):
            for _ in range(3):
                case = self.draw(120, 2, 1, _UNIT, 128, margin=0.3)[0]
                yield replace(case, epochs=self.most_updates(case, margin=0.3), is_long=True)
            return
        for _ in range(3000):  # about one in a hundred has such an epoch
            case, run = self.draw(300, 2, 12, _UNIT, 128, margin=0.06, most_epochs=12)
            if 1 in np.bincount((run.log.steps[: len(run.log)] - 1) // len(case))[:-1]:
                break
        yield case
        yield self.draw(40, 24, 4, _UNIT, 128, margin=0.3)[0]
        longest = self.draw(_MANY, 2, 1, _UNIT, 128, margin=0.3)[0]
        longest.labels[[-40, -1]] *= -1
        yield longest
        # Two close points go on causing the only mistakes, among many that are soon right.
        slow = self.slowest()
        easy = np.tile(slow.labels, _CROWD)
        crowd = np.zeros((len(easy), slow.inputs))
        crowd[:, 0] = 64 * easy
        points, labels = np.vstack([slow.points, crowd]), np.append(slow.labels, easy)
        yield Case(self.setup, points, labels, 25)

    def many_epochs(self) -> Iterator[Case]:
        """Two points far from 0 need thousands of epochs, and the weights never repeat."""
        if self.setup.order == "cyclic":
            points = self._points(2, 2 - self.bias)
            points[:] = [[25 + 3 * _UNIT], [25.5 + 7 * _UNIT]]
            if not self.bias and points.shape[1] > 1:
                points[:, -1] = 1
            yield Case(self.setup, points, np.array([-1.0, 1.0]), _MANY)

    def _points(self, rows: int, inputs: int) -> Floats:
        inputs = len(self.start) - self.bias if len(self.start) else inputs
        return self.random.uniform(-2, 2, (rows, inputs))

    def _noisy(self, rows: int, inputs: int, epochs: int) -> Case:
        points = np.rint(self._points(rows, inputs) / _UNIT) * _UNIT
        return Case(
            self.setup, points, self.random.permutation(np.resize([1.0, -1.0], rows)), epochs
        )
