"""What a Perceptron has learned. The engine ranks classes as in a file, and numpy sorts them."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.analysis.predictors import (
    Pocket,
    Predictors,
    predictor_state,
    running_scores,
    steps_lasted,
)
from perceptron_tui.core import Need, numbered_columns
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.estimator import checks
from perceptron_tui.setup.options import PREDICTION_OPTIONS, Setup
from perceptron_tui.setup.problem import Frame, Problem, Run, Source
from perceptron_tui.support import Floats, InputError, Ints, finish
from perceptron_tui.support.work import batches


class PointsLeftOut(InputError, AttributeError):
    """Also an AttributeError, so that hasattr, and tools that list attributes, still work."""


class Fitted:
    def __init__(self, frame: Frame, classes: NDArray[Any], is_whole: bool = True) -> None:
        """Unless it `is_whole`, the frame came from a pickle, and can only predict."""
        self.frame, self.problem, self.is_whole = frame, frame.problem, is_whole
        self.classes, self.sorted_classes = classes, checks.in_numpys_order(classes)
        self.steps, self.updates = frame.step, frame.updates
        self._pocket = Pocket(frame.run)

    @classmethod
    def trained(
        cls,
        setup: Setup,
        X: Any,
        points: Floats,
        classes: NDArray[Any],
        places: Ints,
        start: Floats | None = None,
    ) -> "Fitted":
        columns = checks.column_names(X) or numbered_columns(points.shape[1])
        if setup.has_many_classes:
            names = tuple(map(str, classes))
            dataset = Dataset("X", points, places.astype(np.intp), columns, names, multiclass=True)
        else:
            dataset = Dataset("X", points, 2.0 * places - 1.0, columns)
        if setup.standardize or setup.scale or setup.init == "regression":
            checks.check_finite(points)
        try:
            run = Run(Problem(setup, Source(dataset), start))
        except InputError:
            checks.check_finite(points)  # a likelier cause, checked only now to save time
            raise
        return cls(Frame(run, finish(run.to_limit())), classes)

    def start_for(self, setup: Setup) -> Floats:
        """The present weights, for training to go on from."""
        must_stay = PREDICTION_OPTIONS - {"rate", "tie", "arithmetic"}
        changed = setup.texts(self.problem.setup).keys() & must_stay
        if changed or self.state is None:
            raise InputError(
                f"{min(changed, default='predictor')} has changed since the last fit, so "
                "partial_fit cannot go on from its weights. Call fit, or start with a clone."
            )
        return self.state

    def whole_run(self, subject: str) -> Frame:
        if not self.is_whole:
            kept = ", or read it before pickling" if subject in ("history", "alpha") else ""
            raise PointsLeftOut(
                f"{subject} needs the training points, which a pickle leaves out. Fit again{kept}."
            )
        return self.frame

    @cached_property
    def status(self) -> str:
        return self.frame.status

    @cached_property
    def epochs(self) -> int:
        return self.frame.epoch

    @cached_property
    def alpha(self) -> Ints | None:
        frame = self.whole_run("alpha")
        return frame.alpha.copy() if self.problem.counts_alpha else None

    @cached_property
    def history(self) -> Floats:
        frame, problem = self.whole_run("history"), self.problem
        log, stop = frame.run.log, frame.updates + 1
        if running := running_scores(problem, problem.features):
            cuts = batches(0, stop, running.at_once)
            right = [running.right_along(log.state(a), log.rows[a : b - 1]) for a, b in cuts]
        else:
            at_once = max(2**20 // (len(problem) * len(problem.model.vector_names)), 1)
            right = [
                (~problem.model.wrong(problem.space.scores(states), problem.labels)).sum(1)
                for _, states in log.states(0, stop, at_once)
            ]
        return (np.concatenate(right) / len(problem)).repeat(steps_lasted(frame.run, 0, frame.step))

    @cached_property
    def state(self) -> Floats | None:
        """The predictor's own. A vote has none."""
        frame, name = self.frame, self.problem.setup.predictor
        if name == "voted":
            return None
        return finish(predictor_state(frame.run, name, frame.step, self._pocket))

    def scores(self, points: Floats) -> Floats:
        features = self.problem.feature_map(self.problem.scaled(points))
        checks.check_finite(features)
        predictors = Predictors(self.frame.run, features, self._pocket)
        return finish(predictors.at(self.problem.setup.predictor, self.frame.step)).scores

    def predict(self, points: Floats) -> NDArray[Any]:
        scores = self.scores(points)
        if scores.ndim > 1:
            return self.classes[scores.argmax(axis=1)]
        return self.classes[self.problem.model.predict(scores).clip(0)]

    @cached_property
    def order(self) -> Ints:
        """Where the engine keeps each of the sorted classes."""
        return checks.places_among(self.classes, self.sorted_classes)

    def weights(self, states: Floats | None) -> Floats | None:
        if states is None or not self.problem.has(Need.WEIGHTS):
            return None
        w = self.problem.space.shaped(states + 0.0)
        return w[..., self.order, :] if self.problem.model.shape else w

    def by_class(self, values: Floats) -> Floats:
        """Scores or weights as scikit-learn lays them out. Many classes lie along the last axis."""
        if len(self.order) > 2:
            return values[..., self.order]
        if self.problem.model.shape:
            # With one-vs-rest, the two scores are s and -s, so halve their difference.
            values = (values[..., 1] - values[..., 0]) / (1 + self.problem.setup.one_vs_rest)
        return values if self.order[1] == 1 else -values

    def hyperplanes(self) -> tuple[Floats, Floats]:
        """The weights and biases that apply to X as it is given, before any scaling."""
        problem = self.problem
        if self.state is None or not problem.is_flat:
            raise AttributeError(
                "There is no coef_ or intercept_ for voted, added features or a non-linear kernel."
            )
        rows = np.atleast_2d(self.by_class(problem.space.shaped(self.state).T).T) + 0.0
        weights = rows[:, : problem.train.dim]
        biases = rows[:, -1] if problem.bias else np.zeros(len(rows))
        return problem.scaling.unscaled(weights, biases) if problem.scaling else (weights, biases)
