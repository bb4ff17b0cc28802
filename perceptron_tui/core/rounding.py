"""Finds where floating point and the run on paper part, by making both runs."""

from bisect import bisect_left
from functools import lru_cache

import numpy as np

from perceptron_tui.core.needs import Need
from perceptron_tui.core.run import Run
from perceptron_tui.core.training import Limits, Training
from perceptron_tui.core.vectors import magnitude
from perceptron_tui.core.working import Working
from perceptron_tui.support import Floats, finish

_STEPS_COMPARED = 20_000
_CELLS_COMPARED = 10_000_000  # small data are compared for longer


def rounding_decided(problem: Training, step: Working) -> bool:
    """Whether this step, made in floating point, would have gone otherwise on paper."""
    if (paper := _on_paper(problem)) is None:
        return False
    score = paper.space.score(step.before, step.row)
    return not np.array_equal(paper.learner.coefficient(score, step.row), step.coefficient)


def row_right_by_rounding(problem: Training, state: Floats) -> int | None:
    """A row that causes no update in floating point, and would cause one on paper."""
    if (paper := _on_paper(problem)) is None:
        return None
    rows = paper.learner.due(state) & ~problem.learner.due(state)
    return int(rows.argmax()) if rows.any() else None


def _on_paper(problem: Training) -> Training | None:
    return None if problem.space.units else problem.in_other_arithmetic


@lru_cache(1)
def other_run(problem: Training) -> Run[Training] | None:
    """The same run in the other arithmetic, if there is another."""
    return None if (other := problem.in_other_arithmetic) is None else Run(other)


def parting_step(run: Run[Training], stop: int) -> int | None:
    """The first step, up to about `stop`, at which the two arithmetics act differently."""
    problem = run.problem
    if (other := other_run(problem)) is None:
        return None
    units = problem.space.units or other.problem.space.units
    assert units is not None
    space = problem.space
    may_round = space.kernel and (space.rule.level or space.kernel.denominator(1) != 1)
    if units.is_whole and not may_round:
        return None
    if run.is_over(stop):  # the other may find one more mistake
        stop = max(stop, min(stop + 20 * len(problem), problem.limits.steps))
    most = _CELLS_COMPARED * len(problem) // max(problem.features.size, 1)
    stop = min(stop, max(most if problem.has(Need.WEIGHTS) else 0, _STEPS_COMPARED))
    finish(other.reach(Limits(stop, run.log.updates_by(stop) + 1)))
    logs = run.log, other.log
    ours, theirs = (log.updates_by(stop) for log in logs)
    both = slice(min(ours, theirs))
    differs = (run.log.steps[both] != other.log.steps[both]) | (
        run.log.rows[both] != other.log.rows[both]
    )
    shared = int(np.append(differs, True).argmax())

    def have_parted(update: int) -> bool:
        """With many classes or a batch, the same row can cause different updates."""
        a, b = (log.state(update) for log in logs)
        return magnitude(a - b) > units.weight / 2 + 1e-9 * magnitude(a)

    if have_parted(shared):
        return run.log.step_of(bisect_left(range(shared), True, key=have_parted))
    later = [log.step_of(shared + 1) for log, made in zip(logs, (ours, theirs)) if made > shared]
    return min(later, default=None)
