"""The record of a run: the step and row of each update. All else can be derived from it."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from perceptron_tui.core.schedules import Learner
from perceptron_tui.core.training import MAX_UPDATES
from perceptron_tui.support import Floats, Ints, batches


class UpdateLog:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner
        self._size = 0
        self._steps = np.empty(64, np.int64)
        self._rows = np.empty(64, np.int32)
        # Going back replays from a checkpoint, because subtracting floats is not an exact undo.
        self._checkpoints = [learner.start]
        self._interval = learner.checkpoint_interval
        # A frame asks for the states before and after its update, in either order.
        self._recent = deque([(0, learner.start)], maxlen=2)

    def __len__(self) -> int:
        return self._size

    @property
    def steps(self) -> Ints:
        """Each update's step, from 1."""
        return self._steps[: self._size]

    @property
    def rows(self) -> Ints:
        """Each update's row, from 0."""
        return self._rows[: self._size]

    @property
    def room(self) -> int:
        """How many updates may be added before the next checkpoint is due."""
        return self._interval - self._size % self._interval

    def append(self, steps: Ints, rows: Ints, state: Floats) -> None:
        """Add at most `room` updates, which led to `state`."""
        size = self._size + len(rows)
        if size > len(self._rows):
            # Copying a long log is slow, so grow it to full size once. Unused pages cost no memory.
            room = 2 * size if size < 2**20 else max(MAX_UPDATES + self._interval, size)
            self._steps, self._rows = _grown(self._steps, room), _grown(self._rows, room)
        self._steps[self._size : size] = steps
        self._rows[self._size : size] = rows
        self._size = size
        self._recent.append((size, state))
        if size == len(self._checkpoints) * self._interval:
            self._checkpoints.append(state)

    def step_of(self, update: int) -> int:
        return int(self._steps[update - 1]) if update else 0

    def updates_by(self, step: int) -> int:
        return int(self.steps.searchsorted(step, "right"))

    def alpha(self, updates: int) -> Ints:
        return np.bincount(self.rows[:updates], minlength=len(self._learner.labels))

    def state(self, updates: int) -> Floats:
        """The state after this many updates."""
        checkpoint = updates // self._interval
        known, state = checkpoint * self._interval, self._checkpoints[checkpoint]
        for recent in self._recent:
            if known <= recent[0] <= updates:
                known, state = recent
        if known < updates:
            state = self._learner.after(state, self.rows[known:updates], self.steps[known:updates])
            self._recent.append((updates, state))
        return state

    def replay(self, first: int, last: int) -> Floats:
        """Return the state after k updates, for each k from `first` to `last` inclusive."""
        updates = slice(first, last)
        return self._learner.replay(self.state(first), self.rows[updates], self.steps[updates])

    def states(self, first: int, stop: int, at_once: int) -> Iterator[tuple[int, Floats]]:
        """Yield the states after first..stop-1 updates in chunks, as (first update, states)."""
        at_once = min(at_once, 2**20 // len(self._learner.start))
        if not self._learner.is_additive:
            at_once = min(at_once, self._interval)
        for start, end in batches(first, stop, at_once):
            states = self.replay(start, end - 1)
            self._recent.append((end - 1, states[-1].copy()))
            yield start, states


def _grown(values: Ints, size: int) -> Ints:
    grown = np.empty(size, values.dtype)
    grown[: len(values)] = values
    return grown
