"""Weights in a kernel's feature space. They are implicit: w = η Σ β·φ(x), summed over the rows.

The state is β, the sum of each row's coefficients so far. For two classes it is α·y, where α counts
the row's updates.
"""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.features import Kernel
from perceptron_tui.core.models.model import Model
from perceptron_tui.core.models.space import LinearSpace, Scorer, Terms
from perceptron_tui.core.models.sparse import NOT_DENSE
from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.points import gram, is_sparse
from perceptron_tui.core.rules.rule import Rule
from perceptron_tui.core.units import nearest
from perceptron_tui.core.vectors import dots, magnitude
from perceptron_tui.support import EPSILON, Bools, Floats, Ints, batches

_CELLS_AT_ONCE = 2**16


class Dual(LinearSpace):
    parameters = "every α"
    kernel: Kernel

    def __init__(
        self, features: Floats, bias: bool, model: Model, rule: Rule, kernel: Kernel
    ) -> None:
        super().__init__(features, bias, model, rule)
        self.kernel, self.title = kernel, f"the {kernel.name} kernel"
        self.width = len(features)
        self.magnitude = magnitude(features)

    @property
    def unmet(self) -> Unmet:
        return {Need.WEIGHTS: "weights, and a kernel perceptron keeps only the counts α"}

    def similarity(self, a: Floats, b: Floats) -> Floats:
        return self.kernel(a, b) + self.bias

    def gram(self, rows: Ints, points: Floats) -> Floats:
        """The similarity of each of these rows to each point."""
        return self.similarity(self.features[rows, None], points)

    def squared_lengths(self) -> Floats:
        return self.similarity(self.features, self.features)

    def score(self, state: Floats, row: int) -> Any:
        total = self.sums_for(state, self.features[row : row + 1])[0]
        if self.units:
            finer = self.kernel.denominator(float(self.units.features) ** 2)
            total = nearest(total, self.units.weight, finer)
        return self.rule.rate * total

    def sums_for(self, state: Floats, points: Floats) -> Floats:
        """Σ βᵢ (K(xᵢ, x) + 1) for each point, in order. Its score is η times this."""
        used = np.flatnonzero(self.vectors(state).any(axis=0))
        if not len(used):
            return np.zeros((len(points), *self.model.shape))
        return dots(self.shaped(state)[..., None, used], self.gram(used, points).T).T

    def terms(self, state: Floats, row: int, notation: Notation) -> Terms:
        beta = self.vectors(state)
        used = np.flatnonzero(beta.any(axis=0))
        return Terms(
            lambda j: f"row {used[j] + 1:,}",
            self.rule.rate * beta[:, used],
            self.gram(used, self.features[row : row + 1])[:, 0],
            headings=("η·α·y", "(K + 1)" if self.bias else "K"),
        )

    def counts(self, state: Floats, row: int) -> Floats:
        """With many classes they have signs. With two, the sign is y, and is left out."""
        beta = self.vectors(state)[:, row]
        return beta if self.model.shape else np.abs(beta)

    def in_words(self, eta: str, x: str) -> str:
        if self.model.shape:
            return (
                "w is never written out. Each class keeps a count for each row, which goes up "
                "by 1 where w would gain the point, and down where it would lose it."
            )
        return (
            f"w is never written out: each step scores a point as {eta}Σ α·y·"
            f"{'(K + 1)' if self.bias else 'K'}, where α counts each row's updates. "
            f"{self.rule.when('y·score')[0]}, the point's own α goes up by 1."
        )

    def updated(self, state: Floats, row: int, c: Any) -> Floats:
        beta = self.shaped(state).copy()
        beta[..., row] += c
        return beta.ravel()

    def change(self, c: Floats) -> Floats:
        return c

    def replay(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        changes = np.zeros((len(rows) + 1, len(state)))
        changes[0] = state
        changes[np.arange(1, len(rows) + 1), rows] = c[rows]
        return np.add.accumulate(changes, axis=0)

    def after(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        return state + c * np.bincount(rows, minlength=len(state))

    def scorer(self, features: Floats) -> Scorer:
        return _RunningScores(self, features)

    def scores_of(self, state: Floats, rows: Ints) -> Floats:
        return self.scores(state, among=rows)

    @cached_property
    def is_zero_row(self) -> Bools:
        return self.squared_lengths() == 0

    def slope(self, state: Floats) -> float:
        return self.length(state)  # the bias cannot be left out

    def length(self, state: Floats) -> float:
        squared = np.vdot(self.rule.rate * self.shaped(state).T, self.scores(state))
        return max(float(squared), 0.0) ** 0.5


class SparseDual(Dual):
    """Two sparse points meet only in the words that they share."""

    features: Any  # SparsePoints

    @property
    def unmet(self) -> Unmet:
        return super().unmet | NOT_DENSE

    def gram(self, rows: Ints, points: Any) -> Floats:
        total = gram(self.features, rows, points)
        if self.kernel.name == "rbf":
            total = self.features.squared_lengths[rows, None] + points.squared_lengths - 2 * total
        return self.kernel.of(total) + self.bias

    def squared_lengths(self) -> Floats:
        return (
            self.kernel.of(self.features.squared_lengths * (self.kernel.name != "rbf")) + self.bias
        )


class _RunningScores:
    """Kernel scores are expensive, so we cache one for each point and add only what has changed."""

    def __init__(self, space: Dual, points: Floats) -> None:
        self._space = space
        self._points: Any = points if is_sparse(points) else np.asfortranarray(points)
        if units := space.units:
            with np.errstate(over="ignore"):
                finer = space.kernel.denominator(units.features * units.denominators(points))
            self._finer = np.where(finer < 1e100, finer, np.nan)
        self._are_whole = bool(units and (self._finer == 1).all())  # then no sum is rounded
        self._reset()

    def _reset(self) -> None:
        shape = self._space.model.shape
        self._beta = np.zeros((*shape, self._space.width))
        self._sums = np.zeros((*shape, len(self._points)))
        self._mass = np.zeros(len(self._points))  # the size of all the terms, which bounds rounding
        self._terms = 0

    def __call__(self, state: Floats, steps: int = 1, among: Any = slice(None)) -> Floats:
        space = self._space
        if state.ndim == 2:
            return np.reshape([self(one) for one in state], (len(state), *self._sums.T.shape))
        beta = space.shaped(state)
        if np.count_nonzero(beta != self._beta) > np.count_nonzero(beta):
            self._reset()
        changed = np.flatnonzero(space.vectors(beta != self._beta).any(axis=0))
        for first, stop in batches(0, len(changed), _CELLS_AT_ONCE // len(self._points)):
            rows = changed[first:stop]
            change = beta[..., rows] - self._beta[..., rows]
            similarity = space.gram(rows, self._points)
            self._sums += change @ similarity
            self._mass += np.abs(change).reshape(-1, len(rows)).sum(axis=0) @ np.abs(similarity)
        self._terms += len(changed)
        self._beta = beta.copy()

        sums, rate = self._sums.T[among].copy(), space.rule.rate
        self._are_whole = self._are_whole and bool((np.rint(state) == state).all())
        if self._are_whole and self._mass.max(initial=0) < 2**53:
            return rate * sums
        rounding = 4 * (self._terms + 2) * EPSILON * rate * self._mass[among]
        close = np.flatnonzero(space.model.room(rate * sums, space.rule.level) < rounding)
        for first, stop in batches(0, len(close), _CELLS_AT_ONCE // (self._terms + 1)):
            points = np.arange(len(self._points))[among][close[first:stop]]
            sums[close[first:stop]] = space.sums_for(state, self._points[points])
        if space.units:
            sums = space.units.true_scores(sums, state, steps, self._finer[among])
        return rate * sums
