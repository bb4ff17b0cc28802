"""How a classifier does on labelled points."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.analysis.predictors import Pocket, Predictors
from perceptron_tui.core import Limits, Need, least_squares
from perceptron_tui.core.rounding import other_run
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.support import EPSILON, Bools, Floats, Work, finish


@dataclass(frozen=True, eq=False)
class Grade:
    state: Floats | None  # None for voted, which has no single set of weights
    scores: Floats
    wrong: Bools

    @property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @property
    def error_rate(self) -> float:
        return self.errors / len(self.wrong)

    @property
    def accuracy(self) -> float:
        return (len(self.wrong) - self.errors) / len(self.wrong)


class Grader:
    """Grades a run's predictors, or any other weights, on some fixed points."""

    def __init__(self, run: Run, features: Floats, labels: Floats, pocket: Pocket) -> None:
        self.features, self.labels, self.pocket = features, labels, pocket
        self._model = run.problem.model
        self._predictors = Predictors(run, features, pocket)

    def predictor(self, name: str, step: int) -> Work[Grade]:
        state, scores = yield from self._predictors.at(name, step)
        return Grade(state, scores, self._model.wrong(scores, self.labels))

    def weights(self, state: Floats) -> Grade:
        scores = self._predictors.scores(state)
        return Grade(state, scores, self._model.wrong(scores, self.labels))


def graders(run: Run) -> tuple[Grader, Grader | None]:
    """One for the training points, and one for the test points if there are any."""
    problem, pocket = run.problem, Pocket(run)
    on_train = Grader(run, problem.features, problem.train.labels, pocket)
    if problem.test is None or problem.test_features is None:
        return on_train, None
    return on_train, Grader(run, problem.test_features, problem.test.labels, pocket)


def rounding_changes_a_grade(frame: Frame) -> Work[bool]:
    """Whether the predictor's weights get other points wrong in the other arithmetic."""
    problem, name = frame.problem, frame.problem.setup.predictor
    if (other := other_run(problem)) is None:
        return False
    for grader in filter(None, graders(frame.run)):
        grade = yield from grader.predictor(name, frame.step)
        if problem.model.room(grade.scores, 0).min() <= 1e-9 * magnitude(grade.scores):
            finish(other.reach(Limits(steps=frame.step)))
            _, scores = yield from Predictors(other, grader.features).at(name, frame.step)
            if (problem.model.wrong(scores, grader.labels) != grade.wrong).any():
                return True
    return False


def loss(problem: Problem, scores: Floats) -> float | None:
    """The mean of (y - score)². None if the rule has no loss, or if it is too large for a float."""
    if not problem.has(Need.LOSS):
        return None
    with np.errstate(over="ignore"):
        mean = float(np.mean((problem.model.targets(problem.train.labels) - scores) ** 2))
    return mean if math.isfinite(mean) else None


def least_loss(problem: Problem) -> float | None:
    """None for sparse points, on which least squares would take far longer than the run."""
    if not problem.has(Need.DENSE) or problem.space.is_bias_fixed:
        return None
    targets = problem.model.targets(problem.train.labels)
    best = least_squares(problem.features, targets, problem.bias)
    return loss(problem, problem.space.scores(best)) or 0.0


class Attempt:
    """Weights that were chosen by hand, and how well they do on the training points."""

    def __init__(self, problem: Problem, weights: Floats) -> None:
        """The bias is the last of the `weights`."""
        self.problem, self.weights = problem, weights
        self.scores, labels = problem.space.scores(weights), problem.train.labels
        self.wrong = problem.model.wrong(self.scores, labels)
        self.errors = int(np.count_nonzero(self.wrong))
        self.worst_row = int((labels * self.scores).argmin())
        self.least = float(labels[self.worst_row] * self.scores[self.worst_row])  # y·score
        self.length = math.hypot(*weights)
        self.length_without_bias = math.hypot(*weights[: len(problem.feature_map)])

    @property
    def margin(self) -> float | None:
        """The smallest y·score divided by ‖w‖, bias included. δ is its largest possible value."""
        return self.least / self.length if self.length else None

    @property
    def gap(self) -> float | None:
        """The distance from the boundary to the worst point, negative if it is misclassified."""
        return self.least / self.length_without_bias if self.length_without_bias else None

    @cached_property
    def rounding_row(self) -> int | None:
        """A row whose score is so near 0 that rounding may have given it its sign."""
        sizes = np.abs(self.problem.z) @ np.abs(self.weights)
        close = (self.scores != 0) & (np.abs(self.scores) < len(self.weights) * EPSILON * sizes)
        return int(close.argmax()) if close.any() else None

    def beats(self, other: "Attempt") -> bool:
        """Whether this attempt misclassifies fewer points, or as many with a larger `gap`."""
        if self.errors != other.errors:
            return self.errors < other.errors
        return self.gap is not None and (other.gap is None or self.gap > other.gap)


def rounded_attempt(problem: Problem, weights: Floats) -> Attempt:
    """Round to 4 significant figures, or more if needed to misclassify the same points."""
    unrounded = Attempt(problem, weights)
    for figures in (4, 6, 9, 12):
        attempt = Attempt(problem, np.array([float(f"{w:.{figures}g}") for w in weights]))
        if (attempt.wrong == unrounded.wrong).all():
            return attempt
    return unrounded
