"""Online learning on sparse points, in which a step costs as much as its row's non-zeros."""

from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.fast.compiled import compiled_loops
from perceptron_tui.core.fast.online import Additive, Compiled
from perceptron_tui.core.models.sparse import Sparse
from perceptron_tui.core.schedules import Online, Stretch
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.support import EPSILON, Floats, Ints


class SparseOnline(Online):
    """The plain loop, but it changes one copy of the weights in place."""

    space: Sparse

    @property
    def checkpoint_interval(self) -> int:
        """A checkpoint then takes no more memory than the log of the updates before it."""
        return max(len(self.start) // 2, 256)

    @property
    def least_slice(self) -> int:
        return self.space.width // 64 + 1

    @property
    def first_slice(self) -> int:
        return max(super().first_slice, self.least_slice)

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        state, places = state.copy(), []
        for place, row in enumerate(rows.tolist()):
            c = self.coefficient(self.space.score(state, row), row)
            if np.count_nonzero(c):
                self.space.update_in_place(state, row, c)
                places.append(place)
                changed = self.space.vectors(state)[:, self.space.non_zeros(row)[0]]
                if len(places) == most or self.has_diverged(changed):
                    break
        return self._stretch(state, rows, done, places, most)

    def weighted_sum(self, state: Floats, rows: Ints, steps: Ints, lasted: Ints) -> Floats:
        """Each change counts once for every step from its own on, so no step reads all of w."""
        space, remaining = self.space, np.cumsum(lasted[::-1])[::-1].tolist()
        total, state = remaining[0] * state, state.copy()
        for row, steps_left in zip(rows.tolist(), remaining[1:]):
            c = self.coefficient(space.score(state, row), row)
            space.update_in_place(state, row, c)
            space.update_in_place(total, row, steps_left * c)
        return total


class SparsePerceptron(SparseOnline, Additive):
    """The perceptron of two classes."""

    space: Sparse

    @cached_property
    def _most_terms(self) -> int:
        return int(np.diff(self.space.features.matrix.indptr).max()) + 1

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        if (loops := compiled_loops()) is None:
            return super().train(state, rows, done, most)
        w, x = state.copy(), self.space.features.matrix
        places = np.empty(min(most, len(rows)), np.intp)
        rate, terms, size = self.rule.rate, self._most_terms, self.space.magnitude
        largest_weight = magnitude(w) + len(places) * rate * size
        rounding = 2 * terms * EPSILON * terms * size * largest_weight
        made = loops.train_sparse(
            w, self.space.bias, x.data, x.indices, x.indptr, self.labels, self._thresholds, rows,
            rate, rounding, places,
        )  # fmt: skip
        return self._stretch(w, rows, done, places[:made], most)


class SparseCompiled(SparseOnline, Compiled):
    """The delta rule, or the perceptron with many classes."""

    space: Sparse

    @property
    def _points(self) -> tuple[Any, ...]:
        x = self.space.features.matrix
        return None, x.data, x.indices, x.indptr

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        is_plain = len(rows) < self.least_slice // 8 + 2 or compiled_loops() is None
        kind = SparseOnline if is_plain else Compiled
        return kind.train(self, state, rows, done, most)

    def after(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        return self.train(state, rows.astype(np.intp), 0, len(rows)).state  # every row updates
