"""A faster version of the most common case: the online perceptron with two classes."""

from functools import cached_property
from types import ModuleType

import numpy as np

from perceptron_tui.core.fast import uncompiled
from perceptron_tui.core.fast.compiled import compiled_loops
from perceptron_tui.core.fast.online import Additive
from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.schedules import Online, Stretch, Voter
from perceptron_tui.core.vectors import magnitude, with_constant, worst_rounding
from perceptron_tui.support import Bools, Floats, Ints

_CELLS_AT_ONCE = 2**17
_BLOCK = 512  # rows whose rough scores are summed side by side
_SCAN_PAYS_FROM = 18  # `scan` is the faster loop from this many steps per update
_EPSILON = float(np.finfo(np.float32).eps)


class FastPerceptron(Additive):
    space: Primal
    _steps_per_update = 1.0  # a recent average; it affects speed, never results

    @cached_property
    def _loops(self) -> ModuleType | None:
        return compiled_loops()

    @cached_property
    def z(self) -> Floats:
        return self.labels[:, None] * with_constant(self.space.features, self.space.bias)

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        if len(rows) == 1:
            return Online.train(self, state, rows, done, most)
        w, rate, most = state.copy(), self.rule.rate, min(most, len(rows))
        rounding = worst_rounding(w, most, rate, self.space.magnitude)
        if self._loops is None:
            return self._stretch(w, rows, done, self._uncompiled(w, rows, most, rounding), most)
        updates = np.empty(most, np.intp)
        x, y = self.space.features, self.labels
        made = self._loops.train(w, x, y, self._thresholds, rows, rate, rounding, updates)
        return self._stretch(w, rows, done, updates[:made], most)

    def _uncompiled(self, w: Floats, rows: Ints, most: int, rounding: float) -> list[int]:
        found: list[int] = []
        done, size = 0, _CELLS_AT_ONCE // len(w) + 1
        while done < len(rows) and len(found) < most:
            batch, wanted = rows[done : done + size], most - len(found)
            z, thresholds = self.z.take(batch, axis=0), self._thresholds.take(batch)
            changes = z if self.rule.rate == 1 else self.rule.rate * z
            spacing = self._steps_per_update
            if len(w) == 3 and spacing < _SCAN_PAYS_FROM:
                updates = uncompiled.walk_in_the_plane(w, z, thresholds, changes, wanted)
            else:
                updates = uncompiled.scan(w, z, thresholds, changes, wanted, rounding, spacing)
            if len(updates) < wanted:
                self._steps_per_update = len(batch) / (len(updates) + 0.5)
            found += [done + position for position in updates] if done else updates
            done += size
        return found

    @cached_property
    def _rough(self) -> "RoughScores":
        return RoughScores(self.z)

    def pick_due(self, state: Floats, draw: float) -> int | None:
        margin = self.rule.level
        # Above the level 0, the rough scores would wrongly select a row of zeros.
        if self._loops is None or (margin and not self.space.bias):
            return super().pick_due(state, draw)
        w, low, high = self._rough.scaled(state, sum(map(abs, state.tolist())), margin)
        rough = w, self._rough.by_column, low, high
        room = np.empty(_BLOCK, np.float32), np.empty(-(-len(self.labels) // _BLOCK), np.intp)
        row = self._loops.pick_due(state, self.z, self._thresholds, draw, *rough, *room)
        return None if row < 0 else row

    def sure_errors(self, states: Floats) -> Ints:
        wrong, _ = self._rough.sides(states)
        return wrong.view(np.uint8).sum(axis=1, dtype=np.uint32)

    def voter(self, features: Floats) -> Voter:
        phi = with_constant(features, self.space.bias)
        if not np.isfinite(phi).all():  # a formula feature may be undefined at some points
            return super().voter(features)
        rough = RoughScores(phi)

        def vote(states: Floats, votes: Ints) -> Floats:
            against, in_favour = rough.sides(states)
            signs = in_favour.view(np.int8) - against.view(np.int8)
            state, point = np.divmod(np.flatnonzero(against == in_favour), len(phi))
            if len(point):
                scores = self.space.close_calls(features, states[:, None], (state, point))
                signs[state, point] = self.model.ballots(scores)
            exact = np.float32 if votes.sum() < 2**24 else float  # float32 is exact below 2**24
            return (votes.astype(exact) @ signs.astype(exact)).astype(float)

        return vote


class RoughScores:
    """Points and weights are scaled to size 1 first, so that nothing overflows."""

    def __init__(self, points: Floats) -> None:
        self._size = magnitude(points) or 1.0
        self.by_column = (points.T / self._size).astype(np.float32, order="C")
        self._uncertainty = (points.shape[1] + 4) * _EPSILON

    def scaled(self, states: Floats, size: float, level: float) -> tuple[Floats, float, float]:
        """Return float32 weights and two limits. A rough score outside them proves that w·point
        is below or above `level`. `size` must be at least every state's Σ |w|."""
        size = size or 1.0
        level = min(level / size / self._size, 2.0)
        return (
            (states / size).astype(np.float32),
            level - self._uncertainty,
            level + self._uncertainty,
        )

    def sides(self, states: Floats) -> tuple[Bools, Bools]:
        """For each state, mark the points whose score is certainly below 0, and certainly above."""
        weights, low, high = self.scaled(states, float(np.abs(states).sum(axis=1).max()), 0.0)
        scores = weights @ self.by_column
        return scores < low, scores > high
