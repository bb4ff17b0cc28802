"""One predictor at one step: its answers on the points that judge it, and its accuracy so far."""

import math
from dataclasses import replace

from perceptron_tui.analysis.grading import Grade
from perceptron_tui.analysis.history import PredictorResults
from perceptron_tui.analysis.report import confusion_counts
from perceptron_tui.render.plotdata.curves import Curves, Level, Role, Series, count_axis
from perceptron_tui.render.plotdata.progress import ACCURACY_AXIS
from perceptron_tui.setup.problem import Problem


def predictor_curves(
    results: PredictorResults, name: str, furthest: int, best: Level | None, alone: bool = False
) -> Curves:
    """The training curve and, unless it is `alone`, one to compare it with."""
    result = results.of[name]
    series = [_series("training", Role.TRAINING, result.curve)]
    if result.test_curve and not alone:
        series.append(_series("test", Role.TEST, result.test_curve))
    elif name != "last" and not alone:
        series.insert(0, replace(_series("last", Role.OTHER, results.of["last"].curve), now=None))
    # The best accuracy limits a line on the training points. A vote can bend, and a test be lucky.
    is_limited = name != "voted" and series[-1].role is not Role.TEST
    lowest = min(min(one.ys) for one in series)
    axis = replace(ACCURACY_AXIS, low=min(math.floor(10 * lowest) / 10, 0.8))
    return Curves(count_axis(furthest), axis, series, best if is_limited else None)


def _series(name: str, role: Role, points: list[tuple[int, float]]) -> Series:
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
