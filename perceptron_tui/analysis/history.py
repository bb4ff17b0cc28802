"""Accuracy over a run, worked out only at the moments that a chart or a table asks for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from perceptron_tui.analysis.grading import Grade, Grader, graders, loss
from perceptron_tui.analysis.predictors import VoteCounter
from perceptron_tui.analysis.report import Report, weights_report
from perceptron_tui.core import Need
from perceptron_tui.setup.options import PREDICTORS
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.support import Floats, Work, batches, finish

Curve = list[tuple[int, float]]  # step and accuracy

MAX_COMPARED_UPDATES = 200_000
MAX_COMPARED_PRODUCTS = 10**10  # updates × rows × features
_PRODUCTS_IN_A_FRAME = 5 * 10**7
_CELLS_IN_A_SLICE = 400_000


def sample(last: int, most: int) -> list[int]:
    """Pick 0, `last` and multiples of a power of two, so samples can be reused as a run grows."""
    stride = 1
    while last > most * stride:
        stride *= 2
    return [*range(0, last, stride), last]


class AccuracyHistory:
    """Caches the accuracy on some points of the weights after each update."""

    def __init__(self, run: Run, grader: Grader) -> None:
        self._run, self._grader = run, grader
        self._known: dict[int, float] = {}
        cost = (grader.features.size + 8 * len(grader.labels)) * len(run.problem.model.vector_names)
        self.samples = int(np.clip(10**7 // cost, 4, 64))
        self.is_slow = cost > _PRODUCTS_IN_A_FRAME and run.problem.has(Need.WEIGHTS | Need.DENSE)
        self.is_deferred = False  # if so, only `work_out` scores, and `at` gives the nearest result

    def nearest(self, update: int) -> int | None:
        """The update whose accuracy `at` gives for this one. None if nothing is known yet."""
        if not self.is_deferred or update in self._known:
            return update
        return min(self._known, key=lambda known: abs(known - update), default=None)

    def errors(self, update: int) -> int:
        return round((1 - self.at(update)) * len(self._grader.labels))

    def work_out(self, updates: list[int]) -> Work[None]:
        """Score the points a slice at a time, for each of these updates that is not known."""
        problem, features, labels = self._run.problem, self._grader.features, self._grader.labels
        for update in (update for update in updates if update not in self._known):
            state, errors = self._run.log.state(update), 0
            for first, stop in batches(0, len(labels), _CELLS_IN_A_SLICE // features.shape[1]):
                scores = problem.space.scorer(features[first:stop])(state)
                errors += int(np.count_nonzero(problem.model.wrong(scores, labels[first:stop])))
                yield first / len(labels)
            if len(self._known) > 1000:  # `nearest` looks through them all
                del self._known[next(iter(self._known))]
            self._known[update] = (len(labels) - errors) / len(labels)

    def at(self, update: int) -> float:
        if self.is_deferred:
            nearest = self.nearest(update)
            return 0.0 if nearest is None else self._known[nearest]
        if update not in self._known:
            if len(self._known) > 20_000:
                self._known.clear()
            self._known[update] = self._grader.weights(self._run.log.state(update)).accuracy
        return self._known[update]


@dataclass(frozen=True, eq=False)
class PredictorResult:
    """How one predictor does at one step."""

    grade: Grade
    test_grade: Grade | None
    curve: Curve
    test_curve: Curve  # empty if there are no test points


@dataclass(frozen=True, eq=False)
class PredictorResults:
    step: int
    of: dict[str, PredictorResult]
    pocket_update: int
    grid_points: Floats | None  # some points that are drawn, and the votes on them
    grid_votes: Floats | None


class PredictorComparison:
    """Compares the last, pocket, averaged and voted predictors."""

    def __init__(self, run: Run, on_train: Grader, on_test: Grader | None) -> None:
        self._run, self._on_train, self._on_test = run, on_train, on_test
        self._known: dict[tuple[Grader, str, int], float] = {}
        self._counter: tuple[Floats, VoteCounter] | None = None

    @property
    def most_updates(self) -> int:
        problem = self._run.problem
        products = problem.features.size * len(problem.model.vector_names)
        return min(MAX_COMPARED_UPDATES, MAX_COMPARED_PRODUCTS // products)

    def _curve(self, grader: Grader, name: str, step: int) -> Work[tuple[Grade, Curve]]:
        """The grade at this step, and the accuracy on the way there."""
        steps = sample(step, 48)
        for earlier in steps:
            if (grader, name, earlier) not in self._known or earlier == step:
                grade = yield from grader.predictor(name, earlier)
                self._known[grader, name, earlier] = grade.accuracy
                yield 0.0
        return grade, [(earlier, self._known[grader, name, earlier]) for earlier in steps]

    def results(self, step: int, grid_points: Floats | None) -> Work[PredictorResults]:
        results = {}
        for name in PREDICTORS:
            grade, curve = yield from self._curve(self._on_train, name, step)
            tested: tuple[Grade | None, Curve] = None, []
            if self._on_test:
                tested = yield from self._curve(self._on_test, name, step)
            results[name] = PredictorResult(grade, tested[0], curve, tested[1])
        votes = None
        if grid_points is not None:
            if self._counter is None or self._counter[0] is not grid_points:
                finite = np.nan_to_num(grid_points, posinf=0, neginf=0)
                self._counter = grid_points, VoteCounter(self._run, finite)
            votes = yield from self._counter[1].votes(step)
        pocket_update, _ = self._on_train.pocket.best(self._run.log.updates_by(step))
        return PredictorResults(step, results, pocket_update, grid_points, votes)


@dataclass(frozen=True, eq=False)
class Milestone:
    """The chosen predictor at the end of an epoch, or after some number of steps."""

    step: int
    epoch: int
    updates: int
    accuracy: float
    test_accuracy: float | None
    loss: float | None
    state: Floats | None

    def report(self, problem: Problem) -> Report:
        fields = {name: value for name, value in vars(self).items() if name != "state"}
        return fields | weights_report(problem, self.state)


def count_milestones(frame: Frame, every: int | None) -> int:
    return -(-frame.step // (every or len(frame.problem)))


def milestones(frame: Frame, every: int | None) -> Iterator[Milestone]:
    """Yield results every `every` steps (by default, each epoch) and at the frame's own step."""
    problem, (on_train, on_test) = frame.problem, graders(frame.run)
    name, every = problem.setup.predictor, every or len(problem)
    for step in chain(range(every, frame.step, every), [frame.step] if frame.step else []):
        then, grade = Frame(frame.run, step), finish(on_train.predictor(name, step))
        tested = finish(on_test.predictor(name, step)).accuracy if on_test else None
        cost = None if grade.state is None else loss(problem, grade.scores)
        yield Milestone(step, then.epoch, then.updates, grade.accuracy, tested, cost, grade.state)
