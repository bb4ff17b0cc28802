"""Online learning with any model: by scoring many rows at once, or in the compiled loop."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from perceptron_tui.core.fast.compiled import compiled_loops
from perceptron_tui.core.models.many_classes import Multiclass
from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.models.space import LinearSpace
from perceptron_tui.core.needs import Need
from perceptron_tui.core.schedules import LARGEST_WEIGHT, Online, Stretch
from perceptron_tui.support import Floats, Ints

if TYPE_CHECKING:
    from perceptron_tui.core.fast.running import RunningScores


class Scanning(Online):
    """Scores many rows at once to find the next update, since most steps change nothing."""

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        places: list[int] = []
        least = 48 if isinstance(self.space, Primal) else 16
        place, window = 0, least
        while place < len(rows) and len(places) < most:
            ahead = rows[place : place + window]
            scores = self.space.scores_of(state, ahead)
            c = self.model.coefficients(self.rule, scores, self.labels[ahead])
            due = self._are_due(c, ahead)
            if due[first := int(due.argmax())]:
                state = self.space.updated(state, int(ahead[first]), c[first])
                places.append(place + first)
            place += first + 1 if due[first] else window
            window = least if due[first] else min(2 * window, 4096)
        return self._stretch(state, rows, done, places, most)

    @cached_property
    def _running(self) -> "RunningScores | None":
        from perceptron_tui.core.fast.running import where_it_pays

        return where_it_pays(self, self.space.features)

    def pick_rows(self, state: Floats, draws: Floats, done: int) -> tuple[Floats, list[int]]:
        if (running := self._running) is None:
            return super().pick_rows(state, draws, done)
        rows: list[int] = []
        running.start(state)
        for draw in draws.tolist():
            if not len(due := running.due().nonzero()[0]):
                break
            rows.append(int(due[int(draw * len(due))]))
            running.update(rows[-1], running.gram_rows(np.array(rows[-1:]))[0])
        return running.state, rows


class Additive(Scanning):
    """Replays updates without scores: with two classes, an update's c is its row's label."""

    space: LinearSpace
    is_additive = True

    @cached_property
    def _thresholds(self) -> Floats:
        return np.where(self.space.is_zero_row, -np.inf, self.rule.threshold(self.labels))

    @property
    def checkpoint_interval(self) -> int:
        size = len(self.start)
        interval = 8192 if size <= 16 else 2048 if size <= 64 else 512
        return interval if isinstance(self.space, Primal) else max(interval, size)

    def updated(self, state: Floats, row: int, step: int) -> Floats:
        return self.space.updated(state, row, self.labels.item(row))

    def replay(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        return self.space.replay(state, rows, self.labels)

    def after(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        return self.space.after(state, rows, self.labels)


class Compiled(Scanning):
    """Runs the delta rule, or the perceptron with many classes, in the compiled loop."""

    space: Primal

    def train(self, state: Floats, rows: Ints, done: int, most: int) -> Stretch:
        is_delta = Need.LOSS in self.rule.meets
        if len(rows) == 1 or (loops := compiled_loops()) is None:
            plain = Online.train if is_delta or len(rows) == 1 else Scanning.train
            return plain(self, state, rows, done, most)
        kind = loops.MULTICLASS if isinstance(self.model, Multiclass) else loops.AGAINST_THE_REST
        vectors = self.space.vectors(state)
        w = np.zeros((self.space.width, -(-len(vectors) // loops.LANES) * loops.LANES))
        w[:, : len(vectors)] = vectors.T
        # With two classes the one vector is for +1, which the loop must see as class 0.
        classes = self.labels if self.model.shape else self._is_negative
        places = np.empty(min(most, len(rows)), np.intp)
        made = loops.train_classes(
            loops.DELTA if is_delta else kind, w, len(vectors), self.space.bias, *self._points,
            classes, rows,
            self.rule.rate, float(self.rule.threshold(1.0)), float(self.rule.threshold(-1.0)),
            LARGEST_WEIGHT, places,
        )  # fmt: skip
        return self._stretch(w[:, : len(vectors)].T.ravel(), rows, done, places[:made], most)

    @property
    def _points(self) -> tuple[Any, ...]:
        """Dense points for the loop, or else the three arrays of sparse ones."""
        return self.space.features, None, None, None

    @cached_property
    def _is_negative(self) -> Ints:
        return (self.labels < 0).astype(np.intp)

    def after(self, state: Floats, rows: Ints, steps: Ints) -> Floats:
        if len(rows) < 2 or compiled_loops() is None:
            return super().after(state, rows, steps)
        return self.train(state, rows.astype(np.intp), 0, len(rows)).state  # every row updates
