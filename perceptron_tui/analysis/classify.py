"""Labels new points with the chosen predictor."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.analysis.predictors import Predictors
from perceptron_tui.analysis.report import Report
from perceptron_tui.core import NO_CLASS, is_sparse
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.tables.matching import points_like, table_like
from perceptron_tui.setup.problem import Frame, Problem
from perceptron_tui.support import Bools, Floats, InputError, Work


@dataclass(frozen=True, eq=False)
class NewPoints:
    table: Table
    features: Floats
    notes: list[str]


@dataclass(frozen=True)
class Classified:
    label: str | None  # None for a tie that predicts nothing
    score: float  # with many classes, the highest score

    def report(self) -> Report:
        return {"label": self.label, "score": self.score}


def read_new_points(problem: Problem, path: str) -> NewPoints:
    table, points, notes = points_like(table_like(problem.train, path), problem.train)
    features = problem.feature_map(problem.scaled(points))
    if isinstance(features, np.ndarray):
        features = np.ascontiguousarray(features)
    if not (is_usable := _is_in_range(features)).all():
        place = table.place(int(is_usable.argmin()))
        raise InputError(
            f"{place}: a feature is undefined or too large there. Correct or remove that row."
        )
    return NewPoints(table, features, notes)


def _is_in_range(features: Floats) -> Bools:
    if is_sparse(features):
        return abs(features.matrix).sum(axis=1) < 1e100
    return np.asarray((np.abs(features) < 1e100).all(axis=1))


def classify(frame: Frame, new: NewPoints) -> Work[list[Classified]]:
    problem, classes = frame.problem, frame.problem.train.classes
    predictors = Predictors(frame.run, new.features)
    _, scores = yield from predictors.at(problem.setup.predictor, frame.step)
    if not np.isfinite(scores).all():
        raise InputError(f"{new.table.name}: the scores overflow. Use smaller numbers.")
    labels = [None if k == NO_CLASS else classes[k] for k in problem.model.predict(scores).tolist()]
    best = scores.reshape(len(scores), -1).max(axis=1)
    return list(map(Classified, labels, (best + 0.0).tolist()))
