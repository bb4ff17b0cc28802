"""Finds where rounding, not the maths, decided whether a point caused an update."""

import math

import numpy as np

from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.needs import Need
from perceptron_tui.core.run import Run
from perceptron_tui.core.training import Training
from perceptron_tui.core.vectors import dots
from perceptron_tui.core.working import Working
from perceptron_tui.support import EPSILON, Bools, Floats, Ints

_STEPS_CHECKED_FOR_ROUNDING = 20_000


def _applies(problem: Training) -> bool:
    """The check covers only the online two-class perceptron with explicit weights."""
    return problem.has(Need.DUAL_FORM | Need.WEIGHTS)


def rounding_decided(problem: Training, step: Working) -> bool:
    """Whether the score is within rounding of a tie, and an exact tie would act differently."""
    if not _applies(problem):
        return False
    row = np.array([step.row])
    return bool(_decided_by_rounding(problem, step.before[None], row, step.updates)[0])


def row_right_by_rounding(problem: Training, state: Floats, updates: int) -> int | None:
    """Find a row that would still cause an update in exact arithmetic, if there is one."""
    if not _applies(problem):
        return None
    margins = problem.labels * problem.space.scores(state)
    rows = np.flatnonzero(~problem.learner.due(state))
    rows = (
        rows[margins[rows].argsort()[:8]] if len(rows) < 10_000 else rows[[margins[rows].argmin()]]
    )
    decided = rows[_decided_by_rounding(problem, state[None], rows, updates)]
    return int(decided.min()) if len(decided) else None


def first_rounding_step(run: Run[Training], stop: int) -> int | None:
    """The first step that rounding decided, looking at the start of the run only."""
    problem, log = run.problem, run.log
    if not _applies(problem):
        return None
    stop = min(stop, _STEPS_CHECKED_FOR_ROUNDING, 2**21 // len(problem.learner.start))
    rows = run.rows(0, stop)
    earlier = log.steps.searchsorted(np.arange(1, len(rows) + 1))
    states = log.replay(0, log.updates_by(stop))
    decided = _decided_by_rounding(problem, states[earlier], rows, len(states))
    return int(decided.argmax()) + 1 if decided.any() else None


def _decided_by_rounding(problem: Training, states: Floats, rows: Ints, updates: int) -> Bools:
    rule, y = problem.rule, problem.labels[rows]
    assert isinstance(problem.space, Primal)
    phi = problem.space.points(rows)
    scores, tie = dots(states, phi), y * rule.level
    size = dots(np.abs(states) + rule.rate * np.abs(phi), np.abs(phi))
    nearly_tied = np.abs(scores - tie) <= 8 * EPSILON * math.sqrt(updates) * size
    decided = nearly_tied & (rule.coefficient(scores, y) != rule.coefficient(tie, y))
    return decided & ~problem.space.is_zero_row[rows]
