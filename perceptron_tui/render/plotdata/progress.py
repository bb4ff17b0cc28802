"""The charts of a run's progress: its accuracy, and its updates or its loss."""

import math
from collections.abc import Callable

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import least_loss, loss
from perceptron_tui.analysis.history import AccuracyHistory, sample
from perceptron_tui.render.numbers import at_most, nice_ceiling, number, percent
from perceptron_tui.render.plotdata.curves import Axis, Curves, Level, Role, Series, Timeline
from perceptron_tui.setup.problem import Run

ACCURACY_AXIS = Axis(0, 1, label=percent)
_LARGEST = 1e300


def _series(
    name: str, role: Role, timeline: Timeline, value_at: Callable[[int], float], samples: int
) -> Series:
    updates = sample(timeline.last_update, samples)
    xs, ys = timeline.series(updates, list(map(value_at, updates)))
    return Series(name, role, xs, ys, (timeline.now, value_at(timeline.frame.updates)))


def _curves(timeline: Timeline, y: Axis, series: list[Series], level: Level | None) -> Curves:
    now = timeline.now if timeline.now < timeline.end else None
    return Curves(timeline.axis, y, series, level, now)


def best_accuracy(findings: Findings) -> Level | None:
    """The best accuracy of any line, if it is known and below 100%."""
    if not findings.fewest_errors:
        return None
    best = 1 - findings.fewest_errors / len(findings.problem)
    return Level(f"best {percent(best)}", best)


def accuracy_curves(
    timeline: Timeline, train: AccuracyHistory, test: AccuracyHistory | None, best: Level | None
) -> Curves:
    """The accuracy of the last weights."""
    series = [_series("training", Role.TRAINING, timeline, train.at, train.samples)]
    if test is not None:
        series.append(_series("test", Role.TEST, timeline, test.at, train.samples))
    return _curves(timeline, ACCURACY_AXIS, series, best)


class UpdateCount:
    """The updates so far, under whichever bound holds. Without `findings` no bound is shown."""

    def __init__(self, timeline: Timeline, findings: Findings | None) -> None:
        self._timeline, self._findings = timeline, findings
        self.bound = None if findings is None else findings.bound
        self.hinge = self._hinge_at(timeline.frame.step)
        made = timeline.last_update
        # A bound thousands of times the count would flatten the count on a plain scale.
        if self.bound is not None:
            self.axis = Axis(0, max(self.bound, 1), self.bound > 60, whole=True, name_the_top=True)
        else:
            top = max(made, 5.0, self._hinge_at(timeline.furthest) or 0)
            self.axis = Axis(0, nice_ceiling(top), top > max(20 * made, 60), whole=True)

    def _hinge_at(self, step: int) -> float | None:
        findings = self._findings
        if findings is None or findings.separable:
            return None
        return findings.hinge_bound(self._timeline.frame.run, step)

    def curves(self) -> Curves:
        timeline, level = self._timeline, None
        series = [_series("updates", Role.COST, timeline, float, 64)]
        if self.bound is not None:
            level = Level(f"bound {at_most(self.bound)}", self.bound)
        if self.hinge is not None:
            steps = sample(timeline.furthest, 16 if self.axis.log else 6)
            bounds = [self._hinge_at(step) or 0 for step in steps]
            series.insert(0, Series("hinge bound", Role.LIMIT, [*map(timeline.at, steps)], bounds))
        return _curves(timeline, self.axis, series, level)


class LossHistory:
    """The delta rule has no mistakes to bound. It lowers this, and least squares is the floor."""

    def __init__(self, run: Run, samples: int) -> None:
        self._run, self._samples = run, samples
        self._known: dict[int, float] = {}
        least = least_loss(run.problem)
        self.floor = None if least is None else Level(f"least {number(least)}", least)

    def at(self, update: int) -> float:
        if update not in self._known:
            problem = self._run.problem
            found = loss(problem, problem.space.scores(self._run.log.state(update)))
            self._known[update] = math.inf if found is None else found
        return self._known[update]

    def curves(self, timeline: Timeline) -> Curves:
        series = _series("loss", Role.COST, timeline, self._drawable, self._samples)
        top = max(*series.ys, self._drawable(timeline.frame.updates), 1)
        return _curves(timeline, Axis(0, nice_ceiling(top), top > 100), [series], self.floor)

    def _drawable(self, update: int) -> float:
        return min(self.at(update), _LARGEST)
