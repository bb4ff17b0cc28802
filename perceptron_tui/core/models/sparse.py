"""Explicit weights on sparse points. A step reads and changes only the weights of its non-zeros.

Adding 0 changes no sum, so an online run is the same as on dense points, to the bit.
"""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.models.space import Terms
from perceptron_tui.core.needs import Need, Unmet
from perceptron_tui.core.notation import Notation
from perceptron_tui.core.vectors import dots, with_constant
from perceptron_tui.support import Bools, Floats, Ints

NOT_DENSE = {Need.DENSE: "a table of a few inputs, and these points are sparse"}


class Sparse(Primal):
    features: Any  # SparsePoints

    @property
    def unmet(self) -> Unmet:
        return NOT_DENSE

    def non_zeros(self, row: int) -> tuple[Ints, Floats]:
        """The places in w of a row's non-zeros and of its constant, and their values."""
        columns, values = self.features.row(row)
        if self.bias:
            return np.append(columns, self.dim), np.append(values, 1.0)
        return (columns, values) if len(columns) else (np.zeros(1, int), np.zeros(1))

    def terms(self, state: Floats, row: int, notation: Notation) -> Terms:
        columns, values = self.features.row(row)
        some = replace(notation, features=[notation.features[j] for j in columns.tolist()])
        places = np.append(columns, self.dim) if self.bias else columns
        w, x = self.vectors(state)[:, places], with_constant(values, self.bias)
        return Terms(some.names.__getitem__, some.weights(w), some.point(x), some.place)

    def points(self, rows: int | Ints) -> Floats:
        some = self.features[rows]
        return with_constant(some if np.ndim(rows) == 0 else some.matrix.toarray(), self.bias)

    def _plain_sum(self, state: Floats, row: int) -> Any:
        places, x = self.non_zeros(row)
        return dots(self.shaped(state)[..., places], x)[()]

    def updated(self, state: Floats, row: int, c: Any) -> Floats:
        if not self.rule.adds_the_point:  # it may change any weight
            return super().updated(state, row, c)
        state = state.copy()
        self.update_in_place(state, row, c)
        return state

    def update_in_place(self, state: Floats, row: int, c: Any) -> None:
        (places, x), w, c = self.non_zeros(row), self.vectors(state), np.ravel(c)
        for k in c.nonzero()[0].tolist():
            w[k, places] = self.rule.update(w[k, places], x, c[k])

    def summed(self, rows: Ints, c: Floats) -> Floats:
        every = np.zeros((len(self.features), *self.model.shape))
        every[rows] = c
        total = np.empty((*self.model.shape, self.width))
        total[..., -1] = c.sum(axis=0)  # without a bias, the next line writes over it
        total[..., : self.dim] = (self.features.matrix.T @ every).T
        return total.ravel()

    def change(self, c: Floats) -> Floats:
        return self.rule.rate * self.summed(np.arange(len(c)), c)

    def replay(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        states = np.empty((len(rows) + 1, len(state)))
        states[0] = state
        for k, row in enumerate(rows.tolist(), 1):
            states[k] = states[k - 1]
            self.update_in_place(states[k], row, c[row])
        return states

    def after(self, state: Floats, rows: Ints, c: Floats) -> Floats:
        state, x, sizes = state.copy(), self.features.matrix[rows], self.rule.rate * c.take(rows)
        # Unlike a sum, add.at makes the additions one at a time and in order.
        np.add.at(state, x.indices, np.repeat(sizes, np.diff(x.indptr)) * x.data)
        if self.bias:
            state[-1] = np.add.accumulate(np.append(state[-1], sizes))[-1]
        return state

    def column(self, j: int) -> Floats:
        if j == self.dim:
            return np.ones(len(self.features))
        return self.features.matrix[:, [j]].toarray().ravel()

    def quick_scores(self, features: Any, state: Floats) -> Floats:
        w = state.reshape(-1, self.width)
        scores = features.matrix @ np.ascontiguousarray(w[:, : self.dim].T)
        if self.bias:
            scores += w[:, -1]
        scores = scores.reshape(len(features), *state.shape[:-1], *self.model.shape)
        return np.moveaxis(scores, 0, state.ndim - 1)

    def _plain_sums(self, features: Any, w: Floats, close: tuple[Ints, ...]) -> Floats:
        *moments, points = close
        x = features.matrix[points]
        owners = np.repeat(np.arange(len(points)), np.diff(x.indptr))
        scores = []
        for k in range(w.shape[-2]):
            own = w[..., k, :]
            products = own[(*(moment[owners] for moment in moments), x.indices)] * x.data
            # bincount adds each row's products one at a time and in order, as the plain sum does.
            total = np.bincount(owners, products, len(points))
            scores.append(total + (own[(*moments, -1)] if self.bias else 0.0))
        return np.transpose(scores)

    def squared_lengths(self) -> Floats:
        return self.features.squared_lengths + self.bias

    @cached_property
    def is_zero_row(self) -> Bools:
        if self.bias:
            return np.zeros(len(self.features), bool)
        return abs(self.features.matrix).sum(axis=1) == 0
