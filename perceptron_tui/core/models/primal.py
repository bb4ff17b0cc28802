"""Explicit weights (the primal form), with the bias last."""

from functools import cached_property, partial
from typing import Any

import numpy as np

from perceptron_tui.core.models.model import Model
from perceptron_tui.core.models.space import LinearSpace, Scorer, Terms
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.rules.rule import Rule
from perceptron_tui.core.units import nearest
from perceptron_tui.core.vectors import dot, dots, magnitude, with_constant
from perceptron_tui.support import EPSILON, Bools, Floats, Ints


class Primal(LinearSpace):
    parameters = "every weight"

    def __init__(self, features: Floats, bias: bool, model: Model, rule: Rule) -> None:
        super().__init__(features, bias, model, rule)
        self.dim = features.shape[1]
        self.width = self.dim + bias

    def points(self, rows: int | Ints) -> Floats:
        """Return these rows' features, with the constant 1 appended if there is a bias."""
        return with_constant(self.features[rows], self.bias)

    @cached_property
    def all_points(self) -> Floats:
        return with_constant(self.features, self.bias)

    def score(self, state: Floats, row: int) -> Any:
        score, units = self._plain_sum(state, row), self.units
        if units is None or units.is_whole:
            return score
        return nearest(score, units.weight, float(units.features))

    def _plain_sum(self, state: Floats, row: int) -> Any:
        if self.model.shape:
            return dots(self.vectors(state), self.points(row))
        return dot(state.tolist(), [*self.features[row].tolist(), 1.0])  # quicker for one vector

    def updated(self, state: Floats, row: int, c: Any) -> Floats:
        x = self.points(row)
        if not self.model.shape:
            return self.rule.update(state, x, c)
        w = self.vectors(state).copy()
        for k in c.nonzero()[0].tolist():
            w[k] = self.rule.update(w[k], x, c[k])
        return w.ravel()

    def summed(self, rows: Ints, c: Floats) -> Floats:
        """Σ c·x over some rows, given their coefficients."""
        x = self.features if len(rows) == len(self.features) else self.features.take(rows, axis=0)
        total = np.empty((*self.model.shape, self.width))
        total[..., -1] = c.sum(axis=0)  # without a bias, the next line writes over it
        total[..., : self.dim] = c.T @ x
        return total.ravel()

    def change(self, c: Floats) -> Floats:
        # Multiply by η last, so that whole numbers that cancel give exactly 0.
        return self.rule.rate * (c @ self.all_points)

    def replay(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        states = np.empty((len(rows) + 1, len(state)))
        states[0] = state
        sizes = self.rule.rate * c.take(rows)
        states[1:, -1] = sizes
        np.multiply(self.features.take(rows, axis=0), sizes[:, None], out=states[1:, : self.dim])
        return np.add.accumulate(states, axis=0, out=states)

    def scorer(self, features: Floats) -> Scorer:
        largest = self.magnitude if features is self.features else max(magnitude(features), 1.0)
        terms = self.width + 16 * bool(self.units)  # there, the points may be rounded too
        rounding = (4 if self.model.shape else 2) * terms * EPSILON * largest
        return partial(self._scores, features, rounding)

    def quick_scores(self, features: Floats, state: Floats) -> Floats:
        """Score with a matrix product. It is fast, but its rounding can differ between machines."""
        w = self.shaped(state)
        if self.model.shape:
            scores = features @ w[..., : self.dim].swapaxes(-1, -2)
            bias = w[..., None, :, -1]
        else:
            scores, bias = w[..., : self.dim] @ features.T, w[..., -1:]
        if self.bias:
            scores += bias
        return scores

    def _scores(self, features: Floats, rounding: float, state: Floats, steps: int = 1) -> Floats:
        scores = self.quick_scores(features, state)
        w = state.reshape(*state.shape[:-1], len(self.model.vector_names), self.width)
        size = np.abs(w).sum(axis=-1).max(axis=-1, keepdims=True)
        close = self.model.room(scores, self.rule.level) < rounding * size
        if close.any():
            scores[close] = self.close_calls(features, w, np.nonzero(close), steps)
        return scores

    def close_calls(
        self, features: Floats, w: Floats, close: tuple[Ints, ...], steps: int = 1
    ) -> Floats:
        """Scores near a tie. `close` lists the moments, if w has several, and the points."""
        scores, units = (
            self._plain_sums(features, w, close).reshape(-1, *self.model.shape),
            self.units,
        )
        if units is None:
            return scores
        if features is not self.features:
            return units.true_scores(scores, w, steps, units.denominators(features[close[-1]]))
        return units.true_scores(scores, w, steps, np.array(float(units.features)))

    def _plain_sums(self, features: Floats, w: Floats, close: tuple[Ints, ...]) -> Floats:
        *moment, point = close
        x = with_constant(features[point], self.bias)
        return np.transpose([dots(w[..., k, :][tuple(moment)], x) for k in range(w.shape[-2])])

    def column(self, j: int) -> Floats:
        """Every row's value for one weight."""
        return self.features[:, j] if j < self.dim else np.ones(len(self.features))

    def squared_lengths(self) -> Floats:
        return np.einsum("ij,ij->i", self.all_points, self.all_points)

    def similarity(self, a: Floats, b: Floats) -> Floats:
        return np.einsum("...j,...j", a, b) + self.bias

    @cached_property
    def is_zero_row(self) -> Bools:
        if self.bias:
            return np.zeros(len(self.features), bool)
        return np.count_nonzero(self.features, axis=1) == 0

    def slope(self, state: Floats) -> float:
        return float(np.linalg.norm(state[: self.dim]))

    def terms(self, state: Floats, row: int, notation: Notation) -> Terms:
        w, x = notation.weights(self.vectors(state)), notation.point(self.points(row))
        return Terms(notation.names.__getitem__, w, x, notation.place, is_complete=True)

    def in_words(self, eta: str, x: str) -> str:
        return self.model.in_words(self.rule, f"{eta}{{c}}{x}")
