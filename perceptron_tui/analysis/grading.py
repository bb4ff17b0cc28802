"""How a classifier does on labelled points."""

import math
from dataclasses import dataclass

import numpy as np

from perceptron_tui.analysis.predictors import Pocket, Predictors
from perceptron_tui.core import Limits, Need, least_squares
from perceptron_tui.core.rounding import other_run
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.support import Bools, Floats, Work, finish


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
