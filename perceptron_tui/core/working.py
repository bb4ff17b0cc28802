"""One step of a run, worked out once. Panels, tables and figures only lay it out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.core.models.space import Terms
from perceptron_tui.core.needs import Need
from perceptron_tui.core.run import Run
from perceptron_tui.core.schedules import Sum
from perceptron_tui.core.training import Training
from perceptron_tui.support import Floats, batches


class Change(NamedTuple):
    """What a step did to one vector, term by term: after = before + (product of factors)·x."""

    vector: int
    before: Floats
    factors: tuple[float, ...]
    x: Floats  # the point; or, if there are no factors, simply the difference
    after: Floats

    @property
    def size(self) -> float:
        return math.prod(self.factors)

    @property
    def verb(self) -> str:
        return "moves" if not self.factors else "gains" if self.size > 0 else "loses"


@dataclass(frozen=True, eq=False)
class Working:
    """One visit to a point, whatever the rule, schedule or model."""

    training: Training
    number: int  # from 1
    row: int  # from 0
    before: Floats
    after: Floats
    updated: bool
    updates: int  # so far, this step included
    is_pending: bool = False  # the point has been scored, and its update is still to be made

    @property
    def label(self) -> Any:
        """±1, or a class's number."""
        return self.training.labels.item(self.row)

    @cached_property
    def score(self) -> Any:
        """Before any update. With many classes, it is an array of their scores."""
        return self.training.space.score(self.before, self.row)

    @cached_property
    def score_after(self) -> Any:
        return self.training.space.score(self.after, self.row) if self.updated else self.score

    @cached_property
    def terms(self) -> Terms | None:
        return self.terms_of(self.before)

    def terms_of(self, state: Floats) -> Terms | None:
        return self.training.space.terms(state, self.row, self.training.notation)

    @property
    def prediction(self) -> int:
        """A class's number, or NO_CLASS."""
        return int(self.training.model.predict(self.score))

    @property
    def rival(self) -> int:
        return int(self.training.model.rival(self.score, self.label))

    @property
    def is_mistake(self) -> bool:
        return bool(self.training.model.wrong(self.score, self.label))

    @property
    def error(self) -> float | None:
        """y - score, if that one number is what the rule learns from."""
        return self.label - self.score if self.training.has(Need.LOSS | Need.TWO_CLASSES) else None

    @cached_property
    def coefficient(self) -> Any:
        """The c of w ← w + η·c·x for each vector, or None if the rule has no c."""
        return self.training.learner.coefficient(self.score, self.row)

    @property
    def is_due(self) -> bool:
        """Whether the row causes an update or, in batch learning, is added to the epoch's sum."""
        c = self.coefficient
        return self.updated or self.is_pending if c is None else bool(np.any(c))

    @cached_property
    def batch(self) -> Sum | None:
        return self.training.learner.sum_so_far(self.before, self.row)

    @property
    def counts(self) -> tuple[Floats, Floats] | None:
        """The row's counts before and after, if the model keeps counts in place of weights."""
        old, new = (self.training.space.counts(w, self.row) for w in (self.before, self.after))
        return None if old is None or new is None else (old, new)

    @cached_property
    def changes(self) -> list[Change]:
        """Of explicit weights, with the gains first. Other models have none."""
        if not (self.updated and self.training.has(Need.WEIGHTS)):
            return []
        old, new, found = self.terms, self.terms_of(self.after), []
        assert old is not None and new is not None
        x = old.inputs
        if self.training.space.is_bias_fixed:
            x = np.where(np.arange(len(x)) == old.bias, 0, x)
        for k, factors in self._factors():
            before, after = old.weights[k], new.weights[k]
            found.append(Change(k, before, factors, x if factors else after - before, after))
        return sorted(found, key=lambda change: change.verb != "gains")

    def _factors(self) -> Iterator[tuple[int, tuple[float, ...]]]:
        """Each vector that changed, and the multiple of the point that it gained, if it did."""
        training, is_online = self.training, self.training.has(Need.ONLINE)
        if training.rule.adds_the_point and is_online:
            c = np.ravel(self.coefficient)
            yield from ((k, (training.rule.rate, c[k])) for k in c.nonzero()[0].tolist())
            return
        x, moves = training.point(self.row), training.space.vectors(self.after - self.before)
        for k in np.flatnonzero(moves.any(axis=1)).tolist():
            size = float(moves[k] @ x / (x @ x or 1))
            is_along_x = is_online and np.allclose(moves[k], size * x, rtol=1e-9, atol=0)
            yield k, (size,) if is_along_x else ()


def steps(run: Run[Training], start: int, stop: int) -> Iterator[Working]:
    """Yield steps `start` + 1 to `stop`."""
    log, learner = run.log, run.problem.learner
    updates = log.updates_by(start)
    state = log.state(updates)
    for first, last in batches(start, stop, 4096):
        for number, row in enumerate(run.rows(first, last).tolist(), first + 1):
            before = state
            updated = updates < len(log) and log.step_of(updates + 1) == number
            if updated:
                updates += 1
                state = learner.updated(state, row, number)
            yield Working(run.problem, number, row, before, state, updated, updates)


def update_steps(run: Run[Training], start: int, stop: int) -> Iterator[Working]:
    """Yield the steps that made updates `start` + 1 to `stop`."""
    learner = run.problem.learner
    state = run.log.state(start)
    for update in range(start + 1, stop + 1):
        row, number = int(run.log.rows[update - 1]), run.log.step_of(update)
        before, state = state, learner.updated(state, row, number)
        yield Working(run.problem, number, row, before, state, True, update)


def step_at(run: Run[Training], number: int) -> Working | None:
    return next(steps(run, number - 1, number), None) if number else None
