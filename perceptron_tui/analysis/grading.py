"""How a classifier does on labelled points."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.analysis.predictors import Pocket, Predictors
from perceptron_tui.arrays import Bools, Floats
from perceptron_tui.simulation.run import Run
from perceptron_tui.work import Work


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
