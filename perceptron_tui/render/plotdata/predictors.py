"""One predictor at one step: its answers on the points that judge it, and its accuracy so far."""

from dataclasses import dataclass

from perceptron_tui.analysis.grading import Grade
from perceptron_tui.analysis.history import PredictorResults
from perceptron_tui.analysis.report import confusion_counts
from perceptron_tui.simulation.problem import Problem


@dataclass(frozen=True)
class Curve:
    name: str  # "training", "test", or "last" for the last weights' training accuracy
    steps: tuple[int, ...]
    accuracies: tuple[float, ...]


def accuracy_curves(results: PredictorResults, name: str) -> list[Curve]:
    """The training curve, and then the one to compare it with: the test curve if there is one."""
    result = results.of[name]
    series = {"training": result.curve}
    if result.test_curve:
        series["test"] = result.test_curve
    elif name != "last":
        series["last"] = results.of["last"].curve
    return [
        Curve(label, tuple(step for step, _ in points), tuple(value for _, value in points))
        for label, points in series.items()
    ]


def judged_grade(results: PredictorResults, name: str) -> Grade:
    """On the test points, or on the training points if there are none."""
    return results.of[name].test_grade or results.of[name].grade


def best_predictors(results: PredictorResults) -> list[str]:
    errors = {name: judged_grade(results, name).errors for name in results.of}
    return [name for name in errors if errors[name] == min(errors.values())]


def confusion(problem: Problem, grade: Grade) -> list[list[int]]:
    """`grade` is on the test points, or on the training points if there are none."""
    points = problem.train if problem.test is None else problem.test
    return confusion_counts(problem.model, points.labels, grade)
