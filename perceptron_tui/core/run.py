"""The one training loop, for the app, the commands and the Python API."""

from time import perf_counter
from typing import Generic

from perceptron_tui.core.log import UpdateLog
from perceptron_tui.core.orders import MisclassifiedOrder
from perceptron_tui.core.training import DEFAULT_EPOCHS, MAX_UPDATES, NEVER, Limits, P
from perceptron_tui.support import InputError, Ints, Work

_SLICE_SECONDS = 0.004
_MAX_SLICE_STEPS = 2**18


class Run(Generic[P]):
    """Trains on demand and logs the updates. It has no current step, and can go past limits."""

    def __init__(self, problem: P) -> None:
        self.problem = problem
        self.log = UpdateLog(problem.learner)
        self.steps = 0  # the number of steps computed so far
        self._state = problem.learner.start
        self._settled = False
        self._checked_at = -1  # the number of updates when _settled was last worked out
        self._slice = problem.learner.first_slice  # steps per slice; it affects only timing
        self.stalled_at = NEVER  # the step at which its patience ran out
        self._patience = None
        if problem.patience:
            from perceptron_tui.core.patience import Patience

            self._patience = Patience(problem, self.log)

    def reach(self, goal: Limits) -> Work[int]:
        """Train until the goal or the end of the run, and return the step reached."""
        log, n = self.log, len(self.problem)
        while not (self._has_ended or goal.reached(self.steps, len(log))):
            began, stop = perf_counter(), self._patience.next_look if self._patience else NEVER
            stop = min(self.steps + self._slice, goal.steps, stop)
            taken = self._advance(stop - self.steps, goal.updates - len(log))
            self._note_stalling()
            if not taken or self.steps - log.step_of(len(log)) >= n:
                self.is_settled(len(log))
            self._pace(perf_counter() - began)
            yield max(self.steps / goal.steps, len(log) / goal.updates)
        if len(log) >= goal.updates:
            return min(log.step_of(goal.updates), goal.steps)
        if goal.steps > log.step_of(len(log)) and self.is_settled(len(log)):
            return min(goal.steps, self._last_step())
        return min(goal.steps, self.stalled_at)

    @property
    def _has_ended(self) -> bool:
        return self._settled or self.steps >= self.stalled_at

    def to_limit(self) -> Work[int]:
        return self.reach(self.problem.limits)

    def is_settled(self, updates: int) -> bool:
        """Whether no update follows this many, because no row causes one or the run diverged."""
        if updates < len(self.log):
            return False
        if self._checked_at != updates:
            listed = self.problem.order.listed
            self._settled = self.problem.learner.is_settled(self._state, listed)
            self._checked_at = updates
        return self._settled

    def is_over(self, step: int) -> bool:
        if step >= self.stalled_at:
            return True
        return self.is_settled(self.log.updates_by(step)) and step >= self._last_step()

    def rows(self, start: int, stop: int) -> Ints:
        """The rows visited by these steps. Fewer, if no misclassified point is left to pick."""
        order = self.problem.order
        if isinstance(order, MisclassifiedOrder):
            return self.log.rows[start:stop]
        return order.rows(start, stop)

    def restore(self, steps: Ints, rows: Ints, position: int) -> None:
        """Rebuild the run so far from a saved log of updates."""
        while (done := len(self.log)) < len(rows):
            batch = slice(done, done + self.log.room)
            self._state = self.problem.learner.after(self._state, rows[batch], steps[batch])
            self.log.append(steps[batch], rows[batch], self._state)
        self.steps = position
        self._note_divergence()
        self._note_stalling()

    def _last_step(self) -> int:
        """Where a settled run ends: at its last update, unless told to keep going."""
        last_update, limit = self.log.step_of(len(self.log)), self.problem.limits.steps
        if not self.problem.keep_going or self.problem.learner.has_diverged(self._state):
            return last_update
        return max(last_update, DEFAULT_EPOCHS * len(self.problem) if limit == NEVER else limit)

    def _advance(self, steps: int, updates: int) -> int:
        """Take up to `steps` steps or `updates` updates, and return the number of steps taken."""
        if len(self.log) >= MAX_UPDATES:
            raise InputError(f"A run keeps at most {MAX_UPDATES:,} updates. Set a lower limit.")
        problem, done, most = self.problem, self.steps, min(updates, self.log.room)
        stretch = problem.learner.advance(self._state, problem.order, done, steps, most)
        if len(stretch.update_rows):
            self._state = stretch.state
            self.log.append(stretch.update_steps, stretch.update_rows, self._state)
            self._note_divergence()
        self.steps = stretch.last_step
        return self.steps - done

    def _note_stalling(self) -> None:
        patience = self._patience
        if patience and patience.runs_out_by(self.steps) and not self.is_settled(len(self.log)):
            self.stalled_at = self.steps

    def _note_divergence(self) -> None:
        if self.problem.learner.has_diverged(self._state):
            self._settled, self._checked_at = True, len(self.log)

    def _pace(self, seconds: float) -> None:
        if seconds > _SLICE_SECONDS:
            self._slice = max(self._slice // 2, self.problem.learner.least_slice)
        elif seconds < _SLICE_SECONDS / 3:
            # Grow the slice gradually, or a short run would waste time scanning past its end.
            longer = min(4 * self._slice, 8 * self.steps + 32, _MAX_SLICE_STEPS)
            self._slice = max(longer, self.problem.learner.least_slice)
