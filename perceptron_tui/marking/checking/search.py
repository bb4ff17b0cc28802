"""Finds out how to call code by trying it, and keeping each change that takes it further."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.calling import Reach, Trainer
from perceptron_tui.marking.checking.cases import MOST_INPUTS, Case
from perceptron_tui.marking.checking.shapes import Message
from perceptron_tui.setup.options import Setup

_MOST_TRIALS = 800
_MOST_STOPS = 12
_MOST_LINES = 200_000  # of the code's own, in one call
_CENTRES = [2, -2, 2, -2, 2], [2, 2, -2, -2, 2]
_COSINE = 0.95
_SIDES = np.array([1.0, -1, -1, 1, -1, 1, 1])  # more rows than inputs, or X.T could pass for X
_EPOCHS = 6


@dataclass(frozen=True)
class CallPlan:
    """A way to call the code, and the kind of data to try it on."""

    way: Any
    inputs: int
    no_bias: bool
    labels: tuple[Any, ...]


@dataclass(frozen=True)
class TrialCall:
    plan: CallPlan
    reach: Reach
    lines: int  # how many of its lines ran
    outcome: str  # the same for two plans whose difference made none
    error: str
    other_forms: list[Any]  # the ways that differ in one choice about the data
    other_meanings: list[Any]  # and those that differ in any other choice

    @property
    def rank(self) -> tuple[int, int, bool]:
        return self.reach, 0 if self.reach else self.lines, not self.plan.no_bias


class CallSearch:
    def __init__(self, train: Trainer, setup: Setup) -> None:
        self._train, self._setup = train, setup
        self._trials: dict[str, TrialCall] = {}
        self._stops, self._seconds = 0, 2 * train.timeout

    @cached_property
    def first(self) -> TrialCall:
        setup, train = self._setup, self._train
        inputs = 2 if setup.init == "zero" else setup.init.count(",") + setup.no_bias
        return self._tried(CallPlan(train.way, inputs, setup.no_bias, tuple(train.labels)))

    def reach_beside(self, trial: TrialCall, way: Any) -> Reach:
        """On the same kind of data."""
        return self._tried(replace(trial.plan, way=way)).reach

    def furthest(self) -> Trainer:
        train = self._train.called_in(self.best.plan.way)
        return replace(train, reach=partial(self.reach_beside, self.best))

    def others(self, is_lost: bool) -> list[Any]:
        """The ways near the best one. If its weights were not always found, they look elsewhere."""
        plan = replace(self.best.plan, no_bias=self._setup.no_bias)
        trial = self._trial(plan, is_lost)
        return trial.other_forms + trial.other_meanings

    @cached_property
    def best(self) -> TrialCall:
        """A change that only brings a new error may be needed too, but such detours wait."""
        best, waiting, seen = self.first, [(0, self.first)], {self.first.outcome}
        end = time.monotonic() + self._seconds
        while waiting:
            detours, trial = max(waiting, key=lambda one: (-one[0], one[1].rank))
            waiting.remove((detours, trial))
            for plan in self._near(trial):
                is_spent = len(self._trials) >= _MOST_TRIALS or self._stops >= _MOST_STOPS
                if best.reach == Reach.LEARNS or is_spent or time.monotonic() > end:
                    return best
                new = self._tried(plan)
                is_further = (new.reach, new.lines) > (trial.reach, trial.lines)
                if new.outcome not in seen and not self.first.reach:
                    waiting.append((detours + (not is_further), new))
                seen.add(new.outcome)
                best = max(best, new, key=lambda one: one.rank)
        return best

    def _near(self, trial: TrialCall) -> Iterator[CallPlan]:
        plan = trial.plan
        yield from (replace(plan, way=way) for way in trial.other_forms)
        if self._setup.init == "zero":
            yield replace(plan, no_bias=True)
            yield from (replace(plan, inputs=n) for n in range(2, MOST_INPUTS + 1))
        if plan.labels == (-1, 1):
            yield replace(plan, labels=(0, 1))
        yield from (replace(plan, way=way) for way in trial.other_meanings)

    def _tried(self, plan: CallPlan) -> TrialCall:
        if (key := repr(plan)) not in self._trials:
            self._trials[key] = self._trial(plan)
        return self._trials[key]

    def _trial(self, plan: CallPlan, is_lost: bool = False) -> TrialCall:
        train, reach = replace(self._train.on_trial(), labels=plan.labels), Reach.LEARNS
        extra = {"way": plan.way, "most_lines": _MOST_LINES, "is_lost": is_lost}
        for case in _two_clusters(replace(self._setup, no_bias=plan.no_bias), plan.inputs):
            reply = train.code.answer(train.request(case) | extra)
            flipped = train.request(replace(case, labels=-case.labels)) | extra
            other = train.code.answer(flipped) if "weights" in reply else reply
            reply = reply if "weights" in other else other
            if (reach := _reach(case, reply, other)) < Reach.LEARNS:
                break
        self._stops += ("stopped" in reply) + _MOST_STOPS * ("near" not in reply)
        if reply.get("is_placed") and reach < Reach.LEARNS:  # any numbers could be there
            reach = Reach.FAILS
        outcome = reach, len(reply.get("weights", ())), *map(reply.get, ("path", "raised"))
        error = train.failure(reply, None, 0).located if "raised" in reply else ""
        lines, near = int(reply.get("lines", 0)), reply.get("near", ([], []))
        return TrialCall(plan, reach, lines, repr(outcome), error, *near)


def _reach(case: Case, reply: Message, flipped: Message) -> Reach:
    """The two runs have the same start, so their difference is made of updates alone."""
    w, other = (np.array(one.get("weights", []), float) for one in (reply, flipped))
    if not (w.shape == other.shape == case.start.shape and np.isfinite([w, other]).all()):
        return Reach.FAILS
    centre, change = case.labels @ case.points, w - other
    centre /= np.linalg.norm(centre)
    for part in change[: case.inputs], change[-case.inputs :]:  # the bias may be at either end
        if case.inputs > 1 and abs(part @ centre) > _COSINE * np.linalg.norm(part):
            return Reach.LEARNS
    return Reach.MOVES if change.any() else Reach.FAILS


@lru_cache
def _two_clusters(setup: Setup, inputs: int) -> list[Case]:
    """In each case every update points nearly the same way, whatever the order, rate or start."""
    spread = np.random.RandomState(0).randint(-2, 3, (len(_SIDES), inputs)) / 16
    return [Case(setup, np.outer(_SIDES, at[:inputs]) + spread, _SIDES, _EPOCHS) for at in _CENTRES]
