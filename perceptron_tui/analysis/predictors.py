"""Last, pocket, averaged and voted: four classifiers from one run, worked out from its log."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from perceptron_tui.core import LinearSpace, Need
from perceptron_tui.core.run import Run
from perceptron_tui.core.training import Training
from perceptron_tui.core.units import nearest
from perceptron_tui.support import Floats, Ints, Work, batches

if TYPE_CHECKING:
    from perceptron_tui.core.fast.running import RunningScores

_PRODUCTS_AT_ONCE = 400_000


def running_scores(problem: Training, features: Floats) -> "RunningScores | None":
    from perceptron_tui.core.fast.running import where_it_pays  # a plain fit does without it

    return where_it_pays(problem.learner, features)


def _at_once(run: Run[Training], points: int) -> int:
    """How many states to score in one slice of work."""
    cost = points * (1 + run.problem.features.size // len(run.problem) // 16)
    cost *= math.prod(4 * classes for classes in run.problem.model.shape)
    cost = cost if run.problem.has(Need.WEIGHTS) else 10 * cost + 5000
    return max(_PRODUCTS_AT_ONCE // cost, 1)


class Pocket:
    """Tracks the earliest weights that misclassify the fewest training points."""

    def __init__(self, run: Run[Training]) -> None:
        self._run = run
        self._examined = 0  # how many states have been checked, including the initial one
        self._records: list[tuple[int, int]] = []  # each update that set a record, and its errors

    def catch_up(self, updates: int) -> Work[None]:
        for first, errors in self._errors(updates + 1):
            fewest_before = np.minimum.accumulate(np.append(self._fewest, errors))[:-1]
            records = np.flatnonzero(errors < fewest_before)
            self._records += [(first + i, int(errors[i])) for i in records.tolist()]
            self._examined = max(self._examined, first + len(errors))
            yield self._examined / (updates + 1)

    @property
    def _fewest(self) -> int:
        return self._records[-1][1] if self._records else len(self._run.problem) + 1

    @cached_property
    def _running(self) -> "RunningScores | None":
        return running_scores(self._run.problem, self._run.problem.features)

    def _errors(self, stop: int) -> Iterator[tuple[int, Ints]]:
        """Of the next states, in slices. One that cannot set a record may get a lower bound."""
        problem, log = self._run.problem, self._run.log
        if running := self._running:
            for first, last in batches(self._examined, stop, running.at_once):
                right = running.right_along(log.state(first), log.rows[first : last - 1])
                yield first, len(problem) - right
            return
        for first, states in log.states(self._examined, stop, _at_once(self._run, len(problem))):
            errors = problem.learner.sure_errors(states)
            hopeful = np.flatnonzero(errors < self._fewest)
            wrong = problem.model.wrong(problem.space.scores(states[hopeful]), problem.labels)
            errors[hopeful] = np.count_nonzero(wrong, axis=1)
            yield first, errors

    def best(self, updates: int) -> tuple[int, int]:
        """Return the best of the first `updates` updates, and its count of misclassified points."""
        return next(record for record in reversed(self._records) if record[0] <= updates)


class Averager:
    """Averages the weights over all the steps so far."""

    def __init__(self, run: Run[Training]) -> None:
        self._run = run
        self._totals = [np.zeros(len(run.problem.learner.start))]  # running sums, one per block

    def at(self, step: int) -> Work[Floats]:
        if step == 0:
            return self._run.problem.learner.start
        mean, units = (yield from self._total(step)) / step, self._run.problem.space.units
        return nearest(mean, units.weight, float(step)) if units else mean

    def _total(self, step: int) -> Work[Floats]:
        learner, log = self._run.problem.learner, self._run.log
        updates = log.updates_by(step)
        if learner.is_additive:  # each update counts once for every step from its own on
            assert isinstance(learner.space, LinearSpace)
            lasted = step + 1.0 - log.steps[:updates]
            alpha = np.bincount(log.rows[:updates], lasted, len(learner.labels))
            return step * learner.start + learner.space.change(alpha * learner.labels)
        block = learner.checkpoint_interval
        while (first := (len(self._totals) - 1) * block) + block <= updates:
            stop = log.step_of(first + block) - 1
            self._totals.append(self._totals[-1] + self._sum(first, stop))
            yield first / updates
        return self._totals[updates // block] + self._sum(updates // block * block, step)

    def _sum(self, first: int, step: int) -> Floats:
        """Sum the states from update `first` to `step`, each weighted by the steps it lasted."""
        log = self._run.log
        last = log.updates_by(step)
        lasted = np.diff([max(log.step_of(first), 1), *log.steps[first:last], step + 1])
        updates = log.rows[first:last], log.steps[first:last]
        return self._run.problem.learner.weighted_sum(log.state(first), *updates, lasted)


def steps_lasted(run: Run[Training], start: int, stop: int) -> Ints:
    """Count how many steps each state lasted, within steps `start` + 1 to `stop`."""
    updates = run.log.steps[run.log.updates_by(start) : run.log.updates_by(stop)]
    return np.diff(np.concatenate([[start + 1], updates, [stop + 1]]))


class VoteCounter:
    """Counts votes on some points. Each state gets one vote for every step that it lasted."""

    def __init__(self, run: Run[Training], features: Floats) -> None:
        self._run = run
        self._vote = run.problem.learner.voter(features)
        self._running = running_scores(run.problem, features)
        self._step = 0
        self._votes = np.zeros((len(features), *run.problem.model.shape))

    def votes(self, step: int) -> Work[Floats]:
        """Return the votes at `step`, by adding to or subtracting from the previous count."""
        log = self._run.log
        if step == 0:
            return self._vote(log.state(0)[None], np.ones(1))
        if step < self._step / 2:
            self._step, self._votes = 0, np.zeros_like(self._votes)
        origin, at_once = self._step, _at_once(self._run, len(self._votes))
        at_once = self._running.at_once if self._running else at_once
        while self._step != step:
            here, there = log.updates_by(self._step), step
            if step < self._step:
                there = max(step, log.step_of(max(here - at_once, 0)))
            elif here + at_once <= len(log):
                there = min(step, log.step_of(here + at_once))
            low, high = sorted((self._step, there))
            self._votes = self._votes + np.sign(there - self._step) * self._cast(low, high)
            self._step = there
            yield (there - origin) / (step - origin)
        return self._votes

    def _cast(self, start: int, stop: int) -> Floats:
        log = self._run.log
        first, last = log.updates_by(start), log.updates_by(stop)
        lasted = steps_lasted(self._run, start, stop)
        votes = np.zeros_like(self._votes, order="F")
        if self._running:
            along = self._running.ballots_along(log.state(first), log.rows[first:last])
            for n, ballots in zip(lasted, along):
                votes += float(n) * ballots
            return votes
        for update, states in log.states(first, last + 1, last + 1):
            votes += self._vote(states, lasted[update - first :][: len(states)])
        return votes


class Prediction(NamedTuple):
    state: Floats | None  # None for voted, which has no single set of weights
    scores: Floats


class Predictors:
    """Each predictor's scores on some fixed points, at any step of a run."""

    def __init__(self, run: Run[Training], features: Floats, pocket: Pocket | None = None) -> None:
        self.scores = run.problem.space.scorer(features)
        self._run, self._features, self._pocket = run, features, pocket or Pocket(run)
        self._averager = Averager(run)

    @cached_property
    def _counter(self) -> VoteCounter:
        return VoteCounter(self._run, self._features)

    def at(self, name: str, step: int) -> Work[Prediction]:
        if name == "voted":
            return Prediction(None, (yield from self._counter.votes(step)))
        if name == "averaged":
            state = yield from self._averager.at(step)
            if self._run.problem.space.units:
                return Prediction(state, self.scores(state, max(step, 1)))
        else:
            state = yield from predictor_state(self._run, name, step, self._pocket)
        return Prediction(state, self.scores(state))


def predictor_state(run: Run[Training], name: str, step: int, pocket: Pocket) -> Work[Floats]:
    if name == "averaged":
        return (yield from Averager(run).at(step))
    updates = run.log.updates_by(step)
    if name == "pocket":
        yield from pocket.catch_up(updates)
        updates = pocket.best(updates)[0]
    return run.log.state(updates)
