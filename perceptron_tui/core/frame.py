"""An immutable picture of one moment of a run."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic

import numpy as np

from perceptron_tui.core.cycles import Cycle
from perceptron_tui.core.needs import Need
from perceptron_tui.core.rounding import row_right_by_rounding
from perceptron_tui.core.run import Run
from perceptron_tui.core.training import P
from perceptron_tui.core.working import Working, step_at
from perceptron_tui.support import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Frame(Generic[P]):
    """The moment just after a step. Whatever costs time is worked out when first asked for."""

    run: Run[P]
    step: int
    cycle: Cycle | None = None  # set once the run has repeated itself
    pending: Working | None = None  # the next step, if the run has stopped to show its mistake

    @property
    def problem(self) -> P:
        return self.run.problem

    @cached_property
    def updates(self) -> int:
        return self.run.log.updates_by(self.step)

    @property
    def epoch(self) -> int:
        return -(-self.step // len(self.problem))

    @cached_property
    def state(self) -> Floats:
        return self.run.log.state(self.updates)

    @cached_property
    def previous_state(self) -> Floats | None:
        """The state before the latest update."""
        return self.run.log.state(self.updates - 1) if self.updates else None

    @cached_property
    def visit(self) -> Working | None:
        """This step's point and what came of it."""
        if (step := self.pending) is not None:
            return replace(
                step, after=step.before, updated=False, updates=self.updates, is_pending=True
            )
        return step_at(self.run, self.step)

    @cached_property
    def scores(self) -> Floats:
        return self.problem.space.scores(self.state)

    @cached_property
    def wrong(self) -> Bools:
        return self.problem.model.wrong(self.scores, self.problem.labels)

    @cached_property
    def errors(self) -> int:
        return int(np.count_nonzero(self.wrong))

    @cached_property
    def alpha(self) -> Ints:
        return self.run.log.alpha(self.updates)

    @property
    def has_boundary(self) -> bool:
        """False while every score is 0."""
        return bool((self.state if self.problem.has(Need.WEIGHTS) else self.scores).any())

    @cached_property
    def status(self) -> str:
        if self.problem.learner.has_diverged(self.state):
            return "diverged"
        if self.run.is_settled(self.updates):
            return "stuck" if self.errors else "converged"
        if self.step >= self.run.stalled_at:
            return "stalled"
        return "limit" if self.problem.limits.reached(self.step, self.updates) else "paused"

    @property
    def is_settled(self) -> bool:
        return self.status in ("converged", "stuck")

    @cached_property
    def rounding_row(self) -> int | None:
        """Once the run has settled, a row that would still cause an update but for rounding."""
        if not self.is_settled:
            return None
        return row_right_by_rounding(self.problem, self.state)

    @property
    def summed_rows(self) -> Ints:
        """In batch, the rows that this epoch has put in its sum so far."""
        return self.visit.batch.rows if self.visit and self.visit.batch else np.empty(0, np.intp)

    @cached_property
    def length(self) -> float:
        return self.problem.space.length(self.state)
