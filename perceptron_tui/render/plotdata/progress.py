"""The charts of a run's progress: its accuracy, its updates or its loss, and the proof."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import Grade, least_loss, loss
from perceptron_tui.analysis.history import AccuracyHistory, PredictorResults, sample
from perceptron_tui.analysis.report import confusion_counts, proof_limits
from perceptron_tui.render.numbers import at_most, nice_ceiling, number, percent
from perceptron_tui.render.plotdata.curves import (
    Axis,
    Curves,
    Level,
    Role,
    Series,
    Timeline,
    count_axis,
)
from perceptron_tui.setup.problem import Frame, Problem, Run

ACCURACY_AXIS = Axis(0, 1, label=percent)
_LARGEST = 1e300
_PLAIN_SCALE_UP_TO = 40

Measured = dict[int, tuple[float, float]]  # w·u and ‖w‖, by update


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


def predictor_curves(
    results: PredictorResults, name: str, furthest: int, best: Level | None, alone: bool = False
) -> Curves:
    """The training curve and, unless it is `alone`, one to compare it with."""
    result = results.of[name]
    series = [_by_step("training", Role.TRAINING, result.curve)]
    if result.test_curve and not alone:
        series.append(_by_step("test", Role.TEST, result.test_curve))
    elif name != "last" and not alone:
        series.insert(0, replace(_by_step("last", Role.OTHER, results.of["last"].curve), now=None))
    # The best accuracy limits a line on the training points. A vote can bend, and a test be lucky.
    is_limited = name != "voted" and series[-1].role is not Role.TEST
    lowest = min(min(one.ys) for one in series)
    axis = replace(ACCURACY_AXIS, low=min(math.floor(10 * lowest) / 10, 0.8))
    return Curves(count_axis(furthest), axis, series, best if is_limited else None)


def _by_step(name: str, role: Role, points: list[tuple[int, float]]) -> Series:
    # At step 0 the accuracy is usually 0, which would squeeze the rest into a line or two.
    steps, accuracies = zip(*(points[1:] or points))
    return Series(name, role, steps, accuracies, points[-1])


def judged_grade(results: PredictorResults, name: str) -> Grade:
    """On the test points, or on the training points if there are none."""
    return results.of[name].test_grade or results.of[name].grade


def best_predictors(results: PredictorResults) -> list[str]:
    errors = {name: judged_grade(results, name).errors for name in results.of}
    return [name for name in errors if errors[name] == min(errors.values())]


def confusion(problem: Problem, grade: Grade) -> list[list[int]]:
    """`grade` is on the test points, or on the training points if there are none."""
    points = problem.train if problem.test is None else problem.test
    return confusion_counts(problem.model, points, grade)


def proof_curves(frame: Frame, findings: Findings, known: Measured) -> Curves:
    """kηδ ≤ w·u ≤ ‖w‖ ≤ ηR√k. What is measured is added to `known`, to be used again."""
    assert findings.bound is not None
    run, now, end = frame.run, frame.updates, max(findings.bound, 1)
    log = end > _PLAIN_SCALE_UP_TO
    ks = (np.geomspace(1, end, 40) if log else np.linspace(0, end, 40)).tolist()
    floors, ceilings = zip(*(proof_limits(findings, k) for k in ks))
    top = ceilings[-1]
    bottom = max(floors[0], top / end, top * 1e-200) if log else min(floors[0], 0)

    # The same updates are measured whatever the moment, so each is worked out once.
    marks = map(int, np.unique(np.geomspace(1, end, 80).round()))
    taken = [k for k in (0, *marks) if k < now] + [now]
    taken = [k for k in taken if k or not log]
    for k in taken:
        if k not in known:
            earlier = Frame(run, run.log.step_of(k))
            known[k] = findings.along_separator(earlier.state), earlier.length

    def measured(name: str, role: Role, place: int) -> Series:
        values = [known[k][place] for k in taken]
        return Series(name, role, taken, values, (now, values[-1]) if taken else None)

    floor, ceiling = ("kηδ", "ηR√k") if frame.problem.is_textbook else ("floor", "ceiling")
    series = [
        Series(ceiling, Role.UPPER_LIMIT, ks, ceilings),
        Series(floor, Role.LIMIT, ks, floors),
        measured("w·u", Role.ALONG, 0),
        measured("‖w‖", Role.LENGTH, 1),
    ]
    return Curves(Axis(float(log), end, log, whole=True), Axis(bottom, top, log), series)
