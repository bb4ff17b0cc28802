"""Tests one hypothesis about someone's program against the weights that it printed."""

from dataclasses import dataclass

import numpy as np

from perceptron_tui.core import NEVER
from perceptron_tui.marking.diagnose.hypothesis import Hypothesis
from perceptron_tui.marking.diagnose.printout import Printout
from perceptron_tui.marking.diagnose.program import Moment, Program
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Bools, Floats

_MAX_UNSEEN_MOVES = 1000  # in a row, each too small to show in what was printed
_MAX_BRANCHES = 24  # of a run in which rounding could decide several ties


@dataclass(frozen=True, eq=False)
class ReplayResult:
    last: Moment  # the last that the hypothesis reproduces
    rows_checked: int
    unexplained: int | None  # the first printed row that it does not reproduce
    next_row: int | None = None  # the row that should cause the next update, if any should
    next_step: int = NEVER  # the step at which it should, in a fixed order

    @property
    def whole(self) -> bool:
        return self.unexplained is None


def seems_exact(printout: Printout, rate: float) -> bool:
    """At rate 0.1, a printed 0.1 is hardly ever 0.13 rounded, and reading it so excuses faults."""
    steps = printout.rows[:20] / rate
    return bool(printout.rounding[0].min() > rate / 4 or np.abs(steps - steps.round()).max() < 1e-9)


class Replay:
    def __init__(
        self, problem: Problem, printout: Printout, hypothesis: Hypothesis, max_moves: int = 2000
    ) -> None:
        """`max_moves` limits the work on updates that were not printed."""
        self.problem, self.hypothesis, self._moves_left = problem, hypothesis, max_moves
        error = printout.noise
        if hypothesis.is_blurred or not seems_exact(printout, hypothesis.rate):
            error = error + printout.rounding
        self.rows, self.error = hypothesis.as_ours(printout.rows), np.abs(hypothesis.as_ours(error))
        w, uncertainty = problem.learner.start, np.zeros(self.rows.shape[1])
        if hypothesis.own_start:
            w, uncertainty = self.rows[0], self.error[0].copy()
        if printout.lacks_bias:
            self.error[:, -1] = 1e150
        self.program = Program(problem, hypothesis, w)
        self._start = Moment(w, uncertainty, updates=int(hypothesis.own_start == "hidden"))
        self._first = int(self._matches(w, uncertainty, 0))

    def run(self) -> ReplayResult:
        moment, reached = self._follow(len(self.rows))
        return self._result(moment, reached, reached if reached < len(self.rows) else None)

    def begins_well(self, rows: int) -> bool:
        rows = min(rows, len(self.rows))
        return self._follow(rows)[1] == rows

    def could_end(self) -> bool:
        """Whether the program, had it reached the last row, would make no more updates."""
        return not self.program.due(Moment(self.rows[-1], self.error[-1]))[0].any()

    def _follow(self, rows: int) -> tuple[Moment, int]:
        """The last moment that fits the first `rows`, and the number of them that fit."""
        if self.hypothesis.prints_running_sums:
            return self._follow_running_sums(rows)
        moment = self._start
        for i in range(self._first, rows):
            if (after := self._next(moment, i)) is None:
                return moment, i
            moment = after
        return moment, rows

    def _follow_running_sums(self, rows: int) -> tuple[Moment, int]:
        """A batch then takes several rows, and all of them must fit."""
        moment, i = self._start, self._first
        while i < rows:
            for sums in self.program.running_sums(moment):
                part = np.s_[i : i + len(sums)]
                if (
                    part.stop <= len(self.rows)
                    and self._matches(sums, moment.uncertainty, part).all()
                ):
                    break
            else:
                return moment, i
            step, i = moment.step + len(self.program.order), part.stop
            moment = Moment(sums[-1], moment.uncertainty, step, moment.updates + 1)
        return moment, rows

    def _next(self, moment: Moment, i: int) -> Moment | None:
        """The moment at which the program would print row i, if it would."""
        hypothesis = self.hypothesis
        if hypothesis.printed != "updates":
            return self._after_epochs(moment, i)
        if hypothesis.any_order:
            return self._in_any_order(moment, i)
        if hypothesis.own_start == "hidden" and i == 1:
            return self._from_any_step(moment, i)
        return self._in_fixed_order(moment, i)

    def _matches(self, w: Floats, uncertainty: Floats, i: int | slice) -> Bools:
        return (np.abs(w - self.rows[i]) <= self.error[i] + uncertainty).all(axis=-1)

    def _in_fixed_order(self, moment: Moment, i: int) -> Moment | None:
        idle_until = moment.step + 2 * len(self.program.order)
        for _ in range(_MAX_UNSEEN_MOVES):
            for after in self.program.moves(moment):
                if after.w is not moment.w and self._matches(after.w, after.uncertainty, i):
                    return after
            if after.updates > moment.updates and (after.w != moment.w).any():
                # An update too small to show in the rounded print was dropped as a repeat.
                if not (i > 0 and self._matches(after.w, after.uncertainty, i - 1)):
                    return None
                idle_until = after.step + 2 * len(self.program.order)
            if after.step > idle_until:
                return None
            moment = after
        return None

    def _from_any_step(self, moment: Moment, i: int) -> Moment | None:
        order = self.program.order
        for place in np.flatnonzero(self.program.due(moment)[1][order]).tolist():
            for w in self.program.results(moment, order[place : place + 1]):
                if self._matches(w, moment.uncertainty, i):
                    return Moment(
                        w, moment.uncertainty, place + 1, moment.updates + 1, int(order[place])
                    )
        return None

    def _in_any_order(self, moment: Moment, i: int) -> Moment | None:
        results = self.program.results(moment, self.program.due(moment)[1].nonzero()[0])
        results = results[self._matches(results, moment.uncertainty, i)]
        if not len(results):
            return None
        if len(results) == 1 and not moment.uncertainty.any():
            return Moment(results[0], moment.uncertainty, updates=moment.updates + 1)
        low, high = results.min(axis=0), results.max(axis=0)
        low = np.maximum(low - moment.uncertainty, self.rows[i] - self.error[i])
        high = np.minimum(high + moment.uncertainty, self.rows[i] + self.error[i])
        return Moment((low + high) / 2, np.abs(high - low) / 2, updates=moment.updates + 1)

    def _after_epochs(self, moment: Moment, i: int) -> Moment | None:
        """At the end of the next epoch; or, for the final weights, of the last one that fits."""
        is_final, limits = self.hypothesis.printed == "final", self.problem.limits
        target = self.rows[i]
        only_approaches = bool((self.program.changes @ target >= 0).all())
        found, moments, seen = None, [moment], set()
        while moments:
            ends = self._epoch_ends(moments)
            found = next((end for end in ends if self._matches(end.w, end.uncertainty, i)), found)
            key = b"".join(end.w.tobytes() for end in ends)
            if not is_final or ((found or key in seen) and not has_own_limit(self.problem)):
                break
            seen.add(key)
            if only_approaches:
                slack = self.error[i] @ np.abs(target)
                ends = [end for end in ends if (end.w - target) @ target <= slack]
            moments = [
                end
                for end in ends
                if not limits.reached(end.step, end.updates)
                and self.program.next_update(end) is not None
            ]
        return found

    def _epoch_ends(self, moments: list[Moment]) -> list[Moment]:
        """Where each of these could be once its epoch is over, or the run's limit comes."""
        limits, n = self.problem.limits, len(self.program.order)
        ends, going = {}, list(moments)
        while going and self._moves_left > 0:
            self._moves_left -= 1
            moment = going.pop()
            for after in self.program.moves(moment):
                if moment.step < limits.steps < after.step:
                    after = moment._replace(step=limits.steps)
                is_last_update = moment.updates < after.updates == limits.updates
                is_epoch_over = after.step > moment.step and not after.step % n
                if is_epoch_over or is_last_update or after.step == limits.steps:
                    ends[(after.w + 0.0).astype(np.float32).tobytes()] = after
                else:
                    going.append(after)
        return list(ends.values())[-_MAX_BRANCHES:]

    def _result(self, moment: Moment, reached: int, unexplained: int | None) -> ReplayResult:
        rows_checked = reached - self._first
        if self.hypothesis.any_order:
            due = np.flatnonzero(self.program.due(moment)[0])
            row = int(due[0]) if len(due) else None
            return ReplayResult(moment, rows_checked, unexplained, row)
        after = self.program.next_update(moment)
        if after is None:
            return ReplayResult(moment, rows_checked, unexplained)
        step = after.step
        if self.hypothesis.printed == "epochs" and unexplained is None:
            ends = self._epoch_ends([moment])
            if any(np.allclose(end.w, moment.w, rtol=1e-9, atol=0) for end in ends):
                step = NEVER + 1  # each epoch ends where it began, so nothing new gets printed
        return ReplayResult(moment, rows_checked, unexplained, after.row, step)


def has_own_limit(problem: Problem) -> bool:
    setup = problem.setup
    return (setup.max_steps, setup.max_epochs, setup.max_updates) != (None, None, None)
