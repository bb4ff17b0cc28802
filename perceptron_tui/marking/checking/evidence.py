"""What a function returned on each case, and which readings fit all of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_tui.core import TIES
from perceptron_tui.marking.checking.calling import Trainer
from perceptron_tui.marking.checking.cases import TINY_ROWS, Case, with_unused_inputs
from perceptron_tui.marking.checking.expecting import CodeReading, endings, is_settled
from perceptron_tui.marking.checking.starts import find_start
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, layouts
from perceptron_tui.marking.diagnose.program import Moment
from perceptron_tui.support import Floats

_DRIFT = 2e-5  # of the largest weight: more than float32 loses in a few hundred updates
_FEWEST_COMPARED = 10
_LARGEST_FACTOR = 1000  # of a rate: beside a larger one, any result would count as drift

Forms = Callable[[Hypothesis], Iterable[Hypothesis]]
EpochsRun = Callable[[int | None], int | None]  # from the number that was asked for


def as_asked(epochs: int | None) -> int | None:
    return epochs


class Returns:
    def __init__(self, train: Trainer, cases: list[Case]) -> None:
        self.train, self.setup, self.predictor = train, cases[0].setup, cases[0].predictor
        self.base = Hypothesis(
            self.setup.tie, self.setup.learning_rate, any_order=False, batch=self.setup.batch
        )
        train(cases[0])  # if this fails, it says more than a failure at 0 epochs would
        self.start_kind, self._read_start = find_start(train, cases[0], self.base)
        self.cases: list[Case] = []
        self.pairs: list[tuple[Case, Floats]] = []
        self.add(cases)
        # Backwards, so that a function which remembers its last call gives itself away.
        # Another seed shows a random order, but would change a random start.
        for case, first in self.pairs[::-1]:
            again = train(
                case if self.start_kind == "random" else replace(case, seed=case.seed + 99)
            )
            self.pairs += [(case, again)] * (not np.allclose(first, again, 1e-9, 0))
        self.are_repeatable = len(self.pairs) == len(self.cases)

    def add(self, cases: list[Case]) -> None:
        for case in map(self._started, cases):
            self.pairs.append((case, self.train(case)))
            self.cases.append(case)

    def _started(self, case: Case) -> Case:
        return replace(case, own_start=self._read_start(case)) if self._read_start else case

    @property
    def never_move(self) -> bool:
        return all(np.array_equal(w, case.start) for case, w in self.pairs)

    def explain(self, reading: CodeReading, epochs_run: EpochsRun = as_asked) -> bool:
        """A reading that cannot be followed on enough cases explains nothing."""
        compared = 0
        for place, (case, w) in enumerate(self.pairs):
            compared += endings(reading, case, epochs_run(case.epochs)) is not None
            if not self.fits(reading, case, w, epochs_run):
                return False
            if place == 2 * _FEWEST_COMPARED and compared < _FEWEST_COMPARED:
                return False
        return True

    def fits(
        self, reading: CodeReading, case: Case, w: Floats, epochs_run: EpochsRun = as_asked
    ) -> bool:
        w = reading.hypothesis.as_ours(w)
        possible = endings(reading, case, epochs_run(case.epochs))
        if possible is None:
            has_no_limit = case.epochs is None and not reading.has_random_order
            may_be_slow = has_no_limit and case.own_start is not None
            is_cut_short = (epochs_run(case.epochs) or np.inf) < (case.epochs or np.inf)
            must_converge = case.must_converge and not is_cut_short
            if reading.predictor == "averaged" or may_be_slow or not must_converge:
                return True
            return bool(w.any()) and is_settled(reading, case, w)
        return any(self._is_near(reading, case, w, ending) for ending in possible)

    def is_a_longest_run(self, reading: CodeReading, case: Case, w: Floats) -> bool:
        """Whether no order of the rows makes more updates."""
        possible, w = endings(reading, case, case.epochs) or [], reading.hypothesis.as_ours(w)
        most = max((ending.updates for ending in possible), default=0)
        longest = (ending for ending in possible if ending.updates == most)
        return not most or any(self._is_near(reading, case, w, ending) for ending in longest)

    def _is_near(self, reading: CodeReading, case: Case, w: Floats, ending: Moment) -> bool:
        step = reading.on(case).rate * np.abs(case.problem.z).max()
        largest, scale = np.abs(ending.w).max(), 1.0
        if reading.predictor == "averaged" and w.any() and largest:  # any positive factor
            scale = largest / np.abs(w).max()
        drift = _DRIFT * max(largest, step) * max(ending.updates / 200, 1)
        return bool(np.abs(scale * w - ending.w).max() <= drift + scale * self._rounding)

    def readings(self, order: str, forms: Forms) -> Iterator[CodeReading]:
        """These forms of the rule, with each layout, tie and likely rate."""
        problem = self.cases[0].problem
        # From zero, "skip" learns nothing. With an update margin, ties do not matter.
        ties = [tie for tie in TIES if tie != "skip" or self.cases[0].start.any()]
        # A random start is a difference only if the exercise states a start of its own.
        differs = self.start_kind == "fixed" or (
            self.start_kind == "random" and problem.learner.start.any()
        )
        for layout in layouts(self.base._replace(own_start="printed" * bool(differs)), problem):
            for rate in self._rates:
                for tie in [self.base.tie] if self.setup.update_margin else ties:
                    for form in forms(layout._replace(rate=rate, tie=tie)):
                        if not form.half_step_at_ties or tie == "mistake":
                            yield CodeReading(form, order, self.predictor)

    def closest(self, readings: Iterable[CodeReading]) -> CodeReading:
        """The one that fits the most tiny cases. A few fit any cause by chance."""
        return max(readings, key=lambda r: self.share_fitted(r) - len(self.causes(r)) / 10)

    def share_fitted(self, reading: CodeReading) -> float:
        tiny = [(c, w) for c, w in self.pairs if len(c) <= TINY_ROWS and not c.has_fractions]
        return sum(self.fits(reading, case, w) for case, w in tiny) / len(tiny)

    def causes(self, reading: CodeReading) -> tuple[str, ...]:
        return reading.hypothesis.causes(self.base)

    def start_elsewhere(self) -> bool:
        """Whether the weight of an input that is always 0 comes back as a number of its own."""
        if self.setup.init != "zero" or self.start_kind != "stated":
            return False
        cases = [with_unused_inputs(case) for case in self.cases[:5]]
        # The second place belongs to such an input, whether the bias comes first or last.
        found = {float(self.train(case)[1]) for case in cases}
        return 0 not in found and (len(found) == 1 or not self.are_repeatable)

    @cached_property
    def _rates(self) -> list[float]:
        """On whole numbers, the smallest change is one step, or half of one at a tie."""
        if self.predictor == "averaged":
            return [self.base.rate]
        whole = [(case, w) for case, w in self.pairs if not case.has_fractions]
        changes = np.abs(np.concatenate([w - case.start for case, w in whole]))
        changes = changes[changes > 1e-5 * changes.max()]
        smallest = [float(f"{changes.min():.5g}")] if len(changes) else []
        smallest = [rate for rate in smallest if rate <= _LARGEST_FACTOR * self.base.rate]
        doubled = [2 * rate for rate in [*smallest, self.base.rate]]
        return list(dict.fromkeys([self.base.rate, *smallest, *doubled]))

    @cached_property
    def _rounding(self) -> float:
        """Half of the last decimal place, if the result is rounded far more finely than a step."""
        numbers = np.concatenate([w for _, w in self.pairs])
        for places in range(2, 9):
            is_rounded = np.allclose(numbers.round(places), numbers, rtol=1e-6, atol=0)
            if is_rounded and 10.0**-places <= self.base.rate / 50:
                return 0.5 * 10.0**-places
        return 0.0
