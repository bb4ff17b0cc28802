"""What a function returned on each case, and which readings fit all of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from perceptron_tui.core import TIES
from perceptron_tui.marking.checking.calling import Trainer
from perceptron_tui.marking.checking.cases import TINY_ROWS, Case, with_unused_inputs
from perceptron_tui.marking.checking.expecting import CodeReading, Expectations, is_settled
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis, layouts
from perceptron_tui.support import Floats

_DRIFT = 2e-5  # of the largest weight: more than float32 loses in a few hundred updates

Forms = Callable[[Hypothesis], Iterable[Hypothesis]]
EpochsRun = Callable[[int | None], int | None]  # from the number that was asked for


def as_asked(epochs: int | None) -> int | None:
    return epochs


class Returns:
    def __init__(self, train: Trainer, cases: list[Case]) -> None:
        self.train, self.cases, self.setup = train, cases, cases[0].setup
        self.first = [train(case) for case in cases]
        # Backwards, so that a function which remembers its last call gives itself away.
        self.second = [train(case) for case in reversed(cases)][::-1]
        self.base = Hypothesis(
            self.setup.tie, self.setup.learning_rate, any_order=False, batch=self.setup.batch
        )
        self.expected = Expectations()

    @cached_property
    def pairs(self) -> list[tuple[Case, Floats]]:
        pairs = []
        for case, first, second in zip(self.cases, self.first, self.second):
            pairs += [(case, first)] + [(case, second)] * (not np.allclose(first, second, 1e-9, 0))
        return pairs

    @property
    def are_repeatable(self) -> bool:
        return len(self.pairs) == len(self.cases)

    @property
    def never_move(self) -> bool:
        return all(np.array_equal(w, case.problem.learner.start) for case, w in self.pairs)

    def explain(self, reading: CodeReading, epochs_run: EpochsRun = as_asked) -> bool:
        return all(self.fits(reading, case, w, epochs_run) for case, w in self.pairs)

    def fits(
        self, reading: CodeReading, case: Case, w: Floats, epochs_run: EpochsRun = as_asked
    ) -> bool:
        w = reading.hypothesis.as_ours(w)
        endings = self.expected.endings(reading, case, epochs_run(case.epochs))
        if endings is None:
            return not case.must_converge or (bool(w.any()) and is_settled(reading, case, w))
        step = reading.hypothesis.rate * np.abs(case.problem.z).max()
        return any(
            np.abs(w - ending.w).max()
            <= _DRIFT * max(np.abs(ending.w).max(), step) + self._rounding * ending.updates
            for ending in endings
        )

    def readings(self, order: str, forms: Forms) -> Iterator[CodeReading]:
        """These forms of the rule, with each layout, tie and likely rate."""
        problem = self.cases[0].problem
        # From zero, "skip" learns nothing. With an update margin, ties do not matter.
        ties = [tie for tie in TIES if tie != "skip" or problem.learner.start.any()]
        for layout in layouts(self.base, problem):
            for rate in self._rates:
                for tie in [self.base.tie] if self.setup.update_margin else ties:
                    for form in forms(layout._replace(rate=rate, tie=tie)):
                        if not form.half_step_at_ties or tie == "mistake":
                            yield CodeReading(form, order)

    def closest(self, readings: Iterable[CodeReading]) -> CodeReading:
        """The one that fits the most tiny cases. A few fit any cause by chance."""
        return max(readings, key=lambda r: self.share_fitted(r) - len(self.causes(r)) / 10)

    def share_fitted(self, reading: CodeReading) -> float:
        tiny = [(case, w) for case, w in self.pairs if len(case) <= TINY_ROWS]
        return sum(self.fits(reading, case, w) for case, w in tiny) / len(tiny)

    def causes(self, reading: CodeReading) -> tuple[str, ...]:
        return reading.hypothesis.causes(self.base)

    def start_elsewhere(self) -> bool:
        """Whether the weight of an input that is always 0 comes back as a number of its own."""
        if self.setup.init != "zero":
            return False
        cases = [with_unused_inputs(case) for case in self.cases[:5]]
        # The second place belongs to such an input, whether the bias comes first or last.
        found = {float(self.train(case)[1]) for case in cases}
        return 0 not in found and (len(found) == 1 or not self.are_repeatable)

    @cached_property
    def _rates(self) -> list[float]:
        """On whole numbers, the smallest change is one step, or half of one at a tie."""
        whole = [(case, w) for case, w in self.pairs if not case.has_fractions]
        changes = np.abs(np.concatenate([w - case.problem.learner.start for case, w in whole]))
        changes = changes[changes > 1e-5 * changes.max()]
        smallest = [float(f"{changes.min():.5g}")] if len(changes) else []
        return list(dict.fromkeys([self.base.rate, *smallest, *(2 * rate for rate in smallest)]))

    @cached_property
    def _rounding(self) -> float:
        """Half of the last decimal place, if the function rounds far more finely than it steps."""
        numbers = np.concatenate(self.first)
        for places in range(2, 9):
            is_rounded = np.allclose(numbers.round(places), numbers, rtol=1e-6, atol=0)
            if is_rounded and 10.0**-places <= self.base.rate / 50:
                return 0.5 * 10.0**-places
        return 0.0
