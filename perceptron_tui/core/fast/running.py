"""Scores that follow a run: an update by row i adds η·c·(xᵢ·x) to the score of every point x.

That is one row of the Gram matrix for each update, in place of a whole X @ W.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.needs import Need
from perceptron_tui.core.points import gram, is_sparse
from perceptron_tui.core.schedules import Learner
from perceptron_tui.core.units import denominator
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.support import EPSILON, Bools, Floats, Ints

_LEAST_PRODUCTS, _LEAST_INPUTS = 2**18, 32  # below these, scoring afresh costs no more


def where_it_pays(learner: Learner, features: Floats) -> "RunningScores | None":
    """For one dense vector, a Gram row costs as much as X @ w."""
    space, vectors = learner.space, len(learner.model.vector_names)
    is_plain = Need.PERCEPTRON in space.rule.meets and Need.ONLINE not in learner.unmet
    if not (is_plain and isinstance(space, Primal)) or space.is_bias_fixed:
        return None
    products = (features.size + 16 * space.dim) * vectors
    is_large = products >= _LEAST_PRODUCTS and space.dim >= _LEAST_INPUTS
    pays = is_large and (vectors > 1 or is_sparse(features))
    return RunningScores(learner, space, features) if pays else None


class RunningScores:
    """The sums drift by rounding, so a point that is close to a tie is scored afresh."""

    def __init__(self, learner: Learner, space: Primal, features: Floats) -> None:
        self._learner, self._space, self._features = learner, space, features
        self._largest = max(magnitude(features), 1.0)
        self._are_whole = bool(space.units and space.units.is_whole and denominator(features) == 1)
        self.at_once = int(np.clip(2**21 // len(features), 16, 256))  # Gram rows in one product
        self.state: Any = None

    @cached_property
    def _factors(self) -> tuple[Floats, Floats]:
        """The rows and the points. Single precision is twice as fast, and is exact for pixels."""
        rows, points = self._space.features, self._features
        if is_sparse(points) or not self._are_whole:
            return rows, points
        if max(np.einsum("ij,ij->i", x, x).max() for x in (rows, points)) >= 2**24 - 1:
            return rows, points
        small: Any = points.astype(np.float32)
        return small if rows is points else rows.astype(np.float32), small

    def start(self, state: Floats) -> None:
        if np.array_equal(state, self.state):
            return
        scores = self._space.quick_scores(self._features, state)
        self.state, self._sums = state, scores.reshape(len(scores), -1).T.copy()
        self._size = float(np.abs(self._space.vectors(state)).sum(axis=1).max())
        self._terms = self._space.width + 16

    def gram_rows(self, rows: Ints) -> Floats:
        return gram(self._factors[0], rows, self._factors[1])

    def update(self, row: int, products: Floats) -> None:
        space = self._space
        c = np.ravel(self._learner.coefficient(space.score(self.state, row), row))
        change = space.rule.rate * np.add(products, space.bias, dtype=float)
        for k in np.flatnonzero(c).tolist():
            self._sums[k] += c[k] * change
        self.state = self._learner.updated(self.state, row, 0)  # the perceptron ignores the step
        self._size += space.rule.rate * space.width * space.magnitude
        self._terms += 2

    def ballots_along(self, state: Floats, rows: Ints) -> Iterator[Floats]:
        """The points' predictions, as `Model.ballots`, in this state and after each update."""
        self.start(state)
        yield self._ballots()
        for update in zip(rows.tolist(), self.gram_rows(rows)):
            self.update(*update)
            yield self._ballots()

    def right_along(self, state: Floats, rows: Ints) -> Ints:
        """How many training points are right, in this state and after each update."""
        model, labels = self._space.model, self._learner.labels
        ballots = self.ballots_along(state, rows)
        if not model.shape:
            return np.array([np.count_nonzero(labels == cast) for cast in ballots])
        is_own = np.asfortranarray(model.targets(labels) > 0)  # laid out as the ballots are
        return np.array([np.count_nonzero(is_own & cast) for cast in ballots])

    def due(self) -> Bools:
        """Which training rows would cause an update."""
        model, labels, rule = self._space.model, self._learner.labels, self._space.rule
        lead = model.least_margin(self._scores, labels) - rule.level
        due = lead < 0
        if len(close := np.flatnonzero(np.abs(lead) <= self._rounding)):
            c = model.coefficients(rule, self._true_scores(close), labels[close])
            due[close] = c.reshape(len(close), -1).any(axis=1)
        return due & ~self._space.is_zero_row

    def _ballots(self) -> Floats:
        sums, model = self._sums, self._space.model
        if model.shape:
            on_top = sums >= sums.max(axis=0) - self._rounding
            ballots, is_close = on_top.T, on_top.sum(axis=0, dtype=np.uint16) != 1
        else:
            ballots, is_close = np.sign(sums[0]), np.abs(sums[0]) <= self._rounding
        if len(close := np.flatnonzero(is_close)):
            ballots[close] = model.ballots(self._true_scores(close))
        return ballots

    @property
    def _scores(self) -> Floats:
        return self._sums.T if self._space.model.shape else self._sums[0]

    @property
    def _rounding(self) -> float:
        """How far a difference of two scores may be from the one that training would find."""
        reach = self._largest * self._size
        return 0.0 if self._are_whole and reach < 2**53 else 8 * self._terms * EPSILON * reach

    def _true_scores(self, points: Ints) -> Floats:
        if self._rounding == 0:
            return self._scores[points]
        return self._space.scorer(self._features[points])(self.state)
