"""The setup's own run, and what it says of the data. One serves a whole class."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.core import TIES, Limits
from perceptron_tui.core.orders import FixedOrder
from perceptron_tui.marking.diagnose.hypothesis import BUGS, Hypothesis, faulty
from perceptron_tui.marking.diagnose.printout import Printout
from perceptron_tui.marking.diagnose.program import Moment, Program
from perceptron_tui.marking.diagnose.replay import Replay
from perceptron_tui.setup.problem import Problem, Run
from perceptron_tui.support import Floats, finish

_MAX_UPDATES = 50_000
_COMPARED_UPDATES = 500


class Reference:
    def __init__(self, problem: Problem) -> None:
        self.problem, setup = problem, problem.setup
        # Nobody's program can match this one's random numbers, so a random order is left free.
        self.hypothesis = Hypothesis(setup.tie, setup.learning_rate, setup.order != "cyclic")
        self._run = self._run_with(setup.tie)
        self._converges = self._run.is_settled(len(self._run.log))
        self._exposed: dict[Hypothesis, bool] = {}

    def _run_with(self, tie: str) -> Run:
        problem, limits = self.problem, self.problem.limits
        if tie != problem.setup.tie:
            problem = Problem(
                replace(problem.setup, tie=tie), problem.source, problem.learner.start
            )
        run = Run(problem)
        finish(run.reach(Limits(limits.steps, min(limits.updates, _MAX_UPDATES))))
        return run

    @property
    def last_weights(self) -> Floats:
        return self._run.log.state(len(self._run.log))

    @cached_property
    def is_endless(self) -> bool:
        """Whether the data are inseparable, so that no program can converge."""
        if self._converges and len(self._run.log) and self.problem.setup.tie == "mistake":
            return False  # which spares loading the solvers
        return Findings(self.problem).solve_verdict().separable is False

    @property
    def may_stop_unconverged(self) -> bool:
        """Whether a correct program, in an order of its own, might well reach the limit first."""
        log, limits = self._run.log, self.problem.limits
        return not self._converges or limits.reached(4 * log.step_of(len(log)), 4 * len(log))

    @property
    def epochs_cancel(self) -> bool:
        """Whether the first epoch's updates add up to nothing, as on XOR."""
        log = self._run.log
        updates = log.updates_by(len(self.problem))
        return updates > 0 and np.allclose(log.state(updates), log.state(0))

    @cached_property
    def landmarks(self) -> list[Floats]:
        """The weights after the first epoch and at the end, under each rule for ties."""
        if not isinstance(self.problem.order, FixedOrder):
            return []
        logs = [self._run_with(tie).log for tie in TIES]
        n = len(self.problem)
        return [log.state(updates) for log in logs for updates in (log.updates_by(n), len(log))]

    def exposes(self, bug: Hypothesis) -> bool:
        """Whether these data are a test for it: with this bug, the setup's run cannot end well."""
        fields = {field: getattr(bug, field) for field in BUGS}
        alone = self.hypothesis._replace(any_order=False, **fields)
        if alone not in self._exposed:
            self._exposed[alone] = self._converges and not self._ends_well(alone)
        return self._exposed[alone]

    def _ends_well(self, hypothesis: Hypothesis) -> bool:
        start = self.problem.learner.start
        program, moment = Program(self.problem, hypothesis, start), Moment(start, 0 * start)
        for _ in range(min(4 * len(self._run.log) + 50, _MAX_UPDATES)):
            moment = program.next_update(moment) or moment
            if (self.problem.z @ moment.w > 0).all():
                return True
        return False

    @cached_property
    def unrevealed(self) -> list[str]:
        """The faults that leave this setup's weight sequence exactly as it is."""
        problem, log, base = self.problem, self._run.log, self.hypothesis
        rows = log.replay(0, min(len(log), _COMPARED_UPDATES))
        own = Printout(rows, 1e-9 * np.abs(rows), 0 * rows, [], [])
        is_settled = self._converges and len(log) <= _COMPARED_UPDATES
        faults = [(f"tie {tie}", base._replace(tie=tie)) for tie in TIES if tie != base.tie]
        faults += [(bug.bugs[0], bug) for bug in faulty(base, problem) if bug.can_happen(problem)]
        hidden = []
        for name, hypothesis in faults:
            outcome = Replay(problem, own, hypothesis).run()
            if outcome.whole and (outcome.next_row is None or not is_settled):
                hidden.append(name)
        if is_settled and log.step_of(len(log)) <= len(problem):
            hidden.append("single-epoch")
        return list(dict.fromkeys(hidden))
