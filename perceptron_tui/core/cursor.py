"""A position on a run's timeline, and the moves that change it."""

from typing import Generic

from perceptron_tui.core.cycles import Cycle, find_cycle
from perceptron_tui.core.frame import Frame
from perceptron_tui.core.run import Run
from perceptron_tui.core.training import DEFAULT_EPOCHS, NEVER, Limits, P
from perceptron_tui.core.working import Working, step_at
from perceptron_tui.support import InputError, Work

_BEATS_KEPT = 100
_ALWAYS_SEARCH_BELOW = 2000  # updates; longer logs are searched for a cycle as they grow


class Cursor(Generic[P]):
    def __init__(self, run: Run[P], step: int = 0) -> None:
        self.run = run
        self.furthest = 0  # the latest step that has been shown
        self._cycle: Cycle | None = None
        self._searched = 0
        self._before_beats: list[Frame[P]] = []  # what each of the latest beats started from
        self._move_to(step)

    def forward(self, steps: int = NEVER, updates: int = NEVER) -> Work[None]:
        """Go on by so many steps or updates. A limit stops one move; the next goes past it."""
        return self._advance_to(self._goal(steps, updates), stop_at_cycle=False)

    def next_beat(self) -> Work[None]:
        """Make the next update in two beats: stop at its mistake, and then change the weights."""
        start, earlier, run = self.frame, self._before_beats, self.run
        end = yield from run.reach(self._goal(NEVER, 1))
        if start.pending is None and (mistake := self._mistake_behind(end)):
            self._move_to(mistake.number - 1, mistake)
        else:
            yield from self.forward(updates=1)
        has_moved = (self.frame.step, self.frame.pending) != (start.step, start.pending)
        self._before_beats = [*earlier[-_BEATS_KEPT:], start] if has_moved else earlier

    def _mistake_behind(self, end: int) -> Working | None:
        """The step that causes the next update, if that is made at step `end`."""
        if self.run.log.updates_by(end) == self.frame.updates:
            return None
        step = step_at(self.run, end)
        assert step is not None
        # A batch updates at the epoch's last row, which need not be in its sum.
        return step_at(self.run, end - step.row + int(step.batch.rows[-1])) if step.batch else step

    @property
    def is_after_second_beat(self) -> bool:
        return bool(self._before_beats and self._before_beats[-1].pending)

    def to_end(self) -> Work[None]:
        """Go to the end, the next limit, or the moment when the run first repeats itself."""
        return self._advance_to(self._next_limits(), stop_at_cycle=self.frame.cycle is None)

    def to_limit(self) -> Work[None]:
        """Go to the end or the setup's limit, unless already past it."""
        limits, frame = self.run.problem.limits, self.frame
        if not limits.reached(frame.step, frame.updates):
            yield from self._advance_to(limits, stop_at_cycle=False)
        self._search_for_cycle(thorough=True)
        self._move_to(self.frame.step)

    def to_update(self, update: int) -> Work[None]:
        return self._advance_to(Limits(updates=update), stop_at_cycle=False)

    def to_step(self, step: int) -> Work[None]:
        return self._advance_to(Limits(steps=step), stop_at_cycle=False)

    def back_steps(self, steps: int) -> None:
        self._move_to(max(self.frame.step - steps, 0))

    def back_update(self) -> None:
        """Undo a beat, or go to the nearest update before this step, or to the start."""
        if self._before_beats:
            self.frame = self._before_beats.pop()
        else:
            log = self.run.log
            self._move_to(log.step_of(log.updates_by(self.frame.step - 1)))

    def rewind(self) -> None:
        self._move_to(0)

    def show(self, step: int) -> None:
        """Go to a step that the run has reached already."""
        self._move_to(step)

    @property
    def has_beats(self) -> bool:
        return bool(self._before_beats)

    @property
    def is_over(self) -> bool:
        return self.run.is_over(self.frame.step)

    @property
    def is_at_an_end(self) -> bool:
        """At the run's own end, or exactly on a limit."""
        frame, limits = self.frame, self._allowance()
        on_update = self.run.log.step_of(frame.updates) == frame.step
        on_limit = frame.step % limits.steps == 0 or (
            frame.updates % limits.updates == 0 and on_update
        )
        return self.run.is_over(frame.step) or (frame.step > 0 and on_limit)

    def _allowance(self) -> Limits:
        """The limits. If they allow nothing, going on past them needs the default ones."""
        problem = self.run.problem
        if problem.limits.reached(0, 0):
            return Limits(steps=DEFAULT_EPOCHS * len(problem))
        return problem.limits

    def _next_limits(self) -> Limits:
        """The limits, or once they are passed, the same allowance again."""
        allowance, frame = self._allowance(), self.frame
        steps, updates = allowance.steps, allowance.updates
        return Limits((frame.step // steps + 1) * steps, (frame.updates // updates + 1) * updates)

    def _goal(self, steps: int, updates: int) -> Limits:
        limits, frame = self._next_limits(), self.frame
        return Limits(
            min(frame.step + steps, limits.steps), min(frame.updates + updates, limits.updates)
        )

    def _advance_to(self, goal: Limits, stop_at_cycle: bool) -> Work[None]:
        log, work = self.run.log, self.run.reach(goal)
        while True:
            try:
                progress, end = next(work), None
            except StopIteration as done:
                progress, end = 1.0, done.value
            except InputError:  # a user's rule has failed, so show the last step that worked
                self._move_to(self.run.steps)
                raise
            step = max(self.frame.step, log.step_of(len(log))) if end is None else end
            self._search_for_cycle(thorough=end is not None and stop_at_cycle)
            if stop_at_cycle and self._cycle and log.step_of(self._cycle.closes_at) <= step:
                step = end = log.step_of(self._cycle.closes_at)
            self._move_to(step)
            if end is not None:
                return
            yield progress

    def _search_for_cycle(self, thorough: bool) -> None:
        updates = len(self.run.log)
        is_cheap = updates < (_ALWAYS_SEARCH_BELOW if self.run.problem.learner.is_additive else 50)
        due = thorough or is_cheap or updates > 1.1 * self._searched
        if self._cycle is None and updates > self._searched and due:
            self._cycle, self._searched = find_cycle(self.run), updates

    def _move_to(self, step: int, pending: Working | None = None) -> None:
        self._before_beats = []
        self._search_for_cycle(thorough=False)
        cycle = self._cycle
        repeated = cycle is not None and step >= self.run.log.step_of(cycle.closes_at)
        self.frame = Frame(self.run, step, cycle if repeated else None, pending)
        self.furthest = max(self.furthest, step)
