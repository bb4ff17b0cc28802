"""Reconstructs the details of each step from the log."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from perceptron_tui.arrays import Floats
from perceptron_tui.learn.needs import Need
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.simulation.run import Run
from perceptron_tui.work import batches


@dataclass(frozen=True, eq=False)
class Step:
    number: int  # from 1
    row: int  # from 0
    label: Any  # ±1, or a class's number
    score: Any  # before any update; with many classes, an array of their scores
    before: Floats
    after: Floats
    updated: bool
    updates: int  # so far, this step included
    is_pending: bool = False  # the point has been scored, and its update is still to be made


def steps(run: Run, start: int, stop: int) -> Iterator[Step]:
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
            label, score = learner.labels.item(row), learner.space.score(before, row)
            yield Step(number, row, label, score, before, state, updated, updates)


def update_steps(run: Run, start: int, stop: int) -> Iterator[Step]:
    """Yield the steps that made updates `start` + 1 to `stop`."""
    learner = run.problem.learner
    state = run.log.state(start)
    for update in range(start + 1, stop + 1):
        row, number = int(run.log.rows[update - 1]), run.log.step_of(update)
        before, state = state, learner.updated(state, row, number)
        label, score = learner.labels.item(row), learner.space.score(before, row)
        yield Step(number, row, label, score, before, state, True, update)


def step_at(run: Run, number: int) -> Step | None:
    return next(steps(run, number - 1, number), None) if number else None


def is_due(problem: Problem, step: Step) -> bool:
    """Whether the row caused an update or, in batch learning, was added to the epoch's sum."""
    c = problem.learner.coefficient(step.score, step.row)
    return step.updated or step.is_pending if c is None else bool(np.any(c))


class Change(NamedTuple):
    """What one step did to one vector of weights: after = before + (product of factors)·x."""

    vector: int
    before: Floats
    factors: tuple[float, ...]
    x: Floats  # the point; or, if there are no factors, simply the difference
    after: Floats

    @property
    def verb(self) -> str:
        return "moves" if not self.factors else "gains" if np.prod(self.factors) > 0 else "loses"


def changes(problem: Problem, step: Step | None) -> list[Change]:
    """List a step's changes to each weight vector, gains first. It needs explicit weights."""
    if step is None or not step.updated:
        return []
    before, after = problem.space.vectors(step.before), problem.space.vectors(step.after)
    x, rule, found = problem.point(step.row), problem.rule, []
    if rule.adds_the_point and problem.has(Need.ONLINE):
        c = np.ravel(problem.learner.coefficient(step.score, step.row))
        found = [
            Change(k, before[k], (rule.rate, c[k]), x, after[k]) for k in c.nonzero()[0].tolist()
        ]
    else:
        for k in np.flatnonzero((before != after).any(axis=1)).tolist():
            size = float((after[k] - before[k]) @ x / (x @ x or 1))
            is_along_x = np.allclose(after[k] - before[k], size * x, rtol=1e-9, atol=0)
            if is_along_x and problem.has(Need.ONLINE):
                found.append(Change(k, before[k], (size,), x, after[k]))
            else:
                found.append(Change(k, before[k], (), after[k] - before[k], after[k]))
    return sorted(found, key=lambda change: change.verb != "gains")


def shown_changes(problem: Problem, step: Step) -> list[Change]:
    """The same changes, in the run's notation."""
    weights, point = problem.notation.weights, problem.notation.point
    return [
        change._replace(
            before=weights(change.before), x=point(change.x), after=weights(change.after)
        )
        for change in changes(problem, step)
    ]
