"""Detects cycles: in a fixed order, a run loops once the same weights recur at the same place."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np

from perceptron_tui.core.log import UpdateLog
from perceptron_tui.core.models.primal import Primal
from perceptron_tui.core.orders import FirstMisclassifiedOrder, FixedOrder
from perceptron_tui.core.run import Run
from perceptron_tui.core.training import Training
from perceptron_tui.core.units import nearest

MAX_CYCLE_LENGTH = 2**17


@dataclass(frozen=True)
class Cycle:
    length: int  # in updates
    closes_at: int  # the first update that brings back earlier weights


def find_cycle(run: Run[Training]) -> Cycle | None:
    """The cycle that the run has entered by its latest update, if any."""
    order, learner, log = run.problem.order, run.problem.learner, run.log
    is_fixed = isinstance(order, FixedOrder | FirstMisclassifiedOrder)
    if not (is_fixed and learner.can_repeat and len(log)):
        return None
    period, latest = len(order.sequence) if isinstance(order, FixedOrder) else 1, len(log)
    if not learner.is_additive:
        return _cycle_among_recent_updates(run, period)
    now = log.state(latest)
    first = max(latest - MAX_CYCLE_LENGTH, 0)
    places = np.append(log.step_of(first), log.steps[first:]) % period
    candidates = np.flatnonzero(places[:-1] == places[-1])
    while len(candidates):
        differing = np.flatnonzero(log.state(first + int(candidates[-1])) != now)
        if not len(differing):
            break
        # One weight's history is cheap to replay, and rules out most of the other candidates.
        j, space = int(differing[0]), run.problem.space
        assert isinstance(space, Primal)
        changes = learner.rule.rate * (learner.labels * space.column(j)).take(log.rows[first:])
        history = np.add.accumulate(np.append(log.state(first)[j], changes))
        if space.units:
            history = nearest(history, space.units.weight)
        candidates = candidates[history[candidates] == now[j]]
    else:
        return None
    return _closed(run.log, period, latest - first - int(candidates[-1]))


def _cycle_among_recent_updates(run: Run[Training], period: int) -> Cycle | None:
    """Replaying is slow with this rule, so only short cycles are looked for."""
    log, latest = run.log, len(run.log)
    learner = run.problem.learner
    first = max(latest - min(learner.checkpoint_interval, 2**22 // len(learner.start) + 2), 0)
    places = np.append(log.step_of(first), log.steps[first:]) % period
    if not (places[:-1] == places[-1]).any():
        return None
    states = log.replay(first, latest)
    same = np.flatnonzero((places[:-1] == places[-1]) & (states[:-1] == states[-1]).all(axis=1))
    return _closed(log, period, latest - first - int(same[-1])) if len(same) else None


def _closed(log: UpdateLog, period: int, length: int) -> Cycle:
    def comes_back(update: int) -> bool:
        same_place = (log.step_of(update + length) - log.step_of(update)) % period == 0
        return same_place and np.array_equal(log.state(update), log.state(update + length))

    entry = bisect_left(range(len(log) - length), True, key=comes_back)
    return Cycle(length, entry + length)
