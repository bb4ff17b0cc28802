"""What the solvers have found out about a problem, and the bounds that follow for its run."""

import math
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from perceptron_tui.core import LinearSpace, Need, is_sparse, with_constant
from perceptron_tui.core.models.dual import SparseDual
from perceptron_tui.core.models.many_classes import Multiclass
from perceptron_tui.core.models.sparse import Sparse
from perceptron_tui.core.orders import FixedOrder, ShuffledOrder
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.support import Floats, batches
from perceptron_tui.support.work import T
from perceptron_tui.theory.fewest_errors import MAX_SWEEP_ROWS, fewest_errors
from perceptron_tui.theory.kesler import why_too_large
from perceptron_tui.theory.margin import Verdict, decide, hinge_bound, mistake_bound
from perceptron_tui.theory.separability import decide_for, find_remedy, shown_by
from perceptron_tui.theory.slack import (
    MAX_SLACK_CELLS,
    MAX_SLACK_ROWS,
    Slack,
    least_slack,
    no_slack,
    within_slack_limit,
)

Job = Callable[[], Any]  # picklable, so that another process can do it

Jobs = Generator[Job, Any, T]
_BLOCK = 2**16
_MAX_SPARSE_CELLS = 500_000  # the solver needs them written out
_MAX_DENSE_CELLS = 25_000_000  # the solver makes several copies of them
_QUICK_WORK = 2 * 10**10  # three times what the ten classes of `digits` need
_IDLE_STEPS_COUNTED = 10**7


def _why_out_of_reach(problem: Problem) -> str | None:
    """It is told from the sizes alone, before the points are copied or sent to a solver."""
    rows, dim = problem.features.shape
    if is_sparse(problem.features):
        is_too_large = rows * dim * len(problem.model.vector_names) ** 2 > _MAX_SPARSE_CELLS
    elif isinstance(problem.model, Multiclass) and problem.kernel is None:
        return why_too_large(rows * (dim + problem.bias), len(problem.model.classes))
    else:
        is_too_large = rows * problem.train.dim > _MAX_DENSE_CELLS
    return "the data are too large for the solver" if is_too_large else None


def _solver_work(problem: Problem) -> int:
    """Roughly how many products the verdict takes: a solver works on a table of z's."""
    rows, width, vectors = len(problem), problem.space.width, len(problem.model.vector_names)
    if isinstance(problem.model, Multiclass):
        rows, width, vectors = rows * (vectors - 1), width * vectors, 1
    if problem.kernel is not None:
        width = int(min(width, problem.kernel.feature_count(problem.train.dim)))
    return vectors * rows * width * min(rows, width)


def _radius(problem: Problem) -> float:
    space, features = problem.space, problem.features
    assert isinstance(space, LinearSpace)
    if isinstance(space, Sparse | SparseDual):
        longest = space.squared_lengths().max()
    else:
        cuts = batches(0, len(problem), 2**20 // features.shape[1])
        longest = max(space.similarity(features[a:b], features[a:b]).max() for a, b in cuts)
    # With many classes, an update changes two vectors.
    changed = 2 if problem.model.shape and problem.has(Need.ONE_LEARNER) else 1
    return math.sqrt(changed * longest)


class Findings:
    """The solvers' results for one problem. They are filled in one at a time, quickest first."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.verdict: Verdict | None = None
        self.remedy: str | None = None  # a value of --features that is confirmed to separate
        self.bias_separates = False  # under --no-bias, whether a bias is all that is missing
        self.slack: Slack | None = None
        self.fewest_errors: int | None = None
        self.complete = False
        self._block_losses = [0.0]

    def jobs(self, remedy: bool = True, slack: bool = True, fewest: bool = True) -> Jobs[None]:
        """Yield each solver job in turn. The caller runs it and sends back the result."""
        problem = self.problem
        features = problem.features
        if not problem.has(Need.LINEAR):
            self.leave_undecided("the solver covers only weights and kernels")
            return
        if why := _why_out_of_reach(problem):
            self.leave_undecided(why)
            return
        if is_sparse(features):
            features = features.dense("The verdict")
        data = features, problem.train.labels, problem.bias, problem.kernel
        verdict: Verdict = yield partial(decide_for, problem.model, *data)
        self._take(verdict)
        if not verdict.separable and problem.has(Need.ONE_VECTOR | Need.DENSE):
            yield from self._jobs_for_inseparable_data(remedy, slack, fewest)
        self.complete = True

    def _take(self, verdict: Verdict) -> None:
        self.verdict = verdict
        if verdict.separable and self.problem.has(Need.WEIGHTS):
            self.fewest_errors, self.remedy, self.bias_separates = 0, None, False
            if self.problem.has(Need.ONE_VECTOR):
                self.slack = no_slack(verdict, len(self.problem))

    def leave_undecided(self, reason: str) -> None:
        radius = _radius(self.problem) if self.problem.has(Need.LINEAR) else 0.0
        self.verdict, self.complete = Verdict(None, radius, reason=reason), True

    @property
    def would_take_long(self) -> bool:
        problem = self.problem
        in_reach = problem.has(Need.LINEAR) and not _why_out_of_reach(problem)
        return in_reach and _solver_work(problem) > _QUICK_WORK

    def learn_from(self, frame: Frame) -> None:
        """If the solvers could not decide, a run that has converged settles the question."""
        verdict, problem = self.verdict, self.problem
        is_open = self.complete and verdict and verdict.separable is None and verdict.radius
        if verdict and is_open and frame.status == "converged":
            shown = shown_by(problem.space, frame.state, problem.train.labels, verdict.radius)
            self._take(shown or verdict)

    def _jobs_for_inseparable_data(self, remedy: bool, slack: bool, fewest: bool) -> Jobs[None]:
        problem, labels = self.problem, self.problem.train.labels
        if remedy and not problem.bias:
            z = labels[:, None] * with_constant(problem.features, True)
            self.bias_separates = bool((yield partial(decide, z)).separable)
        if remedy and not problem.setup.add_feature:
            job = partial(find_remedy, problem.inputs, labels, problem.bias, problem.setup.features)
            self.remedy = yield job
        if slack and not self.why_no_slack():
            self.slack = yield partial(least_slack, problem.z)
        if fewest and not self.why_no_fewest_errors():
            # Scaling cannot change the count, but its rounding could hide collinear points.
            unscaled = problem.bias and problem.feature_map.is_identity
            x = problem.train.points if unscaled else problem.features
            self.fewest_errors = yield partial(fewest_errors, x, labels, problem.bias)

    def solve(self, remedy: bool = True, slack: bool = True, fewest: bool = True) -> "Findings":
        """Run all the jobs now, in this process."""
        jobs, result = self.jobs(remedy, slack, fewest), None
        with suppress(StopIteration):
            while True:
                result = jobs.send(result)()
        return self

    def solve_verdict(self) -> "Findings":
        return self.solve(remedy=False, slack=False, fewest=False)

    def why_no_slack(self) -> str | None:
        if why := self.problem.why_not("Finding the least slack", Need.ONE_VECTOR | Need.DENSE):
            return why
        if not within_slack_limit(len(self.problem), len(self.problem.learner.start)):
            return (
                f"Finding the least slack has a limit of {MAX_SLACK_ROWS:,} rows and "
                f"{MAX_SLACK_CELLS:,} cells (rows × weights)."
            )
        return None

    def why_no_fewest_errors(self) -> str | None:
        problem = self.problem
        if why := problem.why_not("Finding the best accuracy", Need.ONE_VECTOR | Need.DENSE):
            return why
        if problem.features.shape[1] > 2:
            return (
                "The best accuracy is found for one or two features only: with d features "
                "the cost grows like n^d, and the general problem is NP-hard."
            )
        if not problem.bias and problem.setup.tie in ("positive", "negative"):
            noun = problem.notation.noun
            return f"With no {noun}, the best accuracy is not found if a tie predicts a class."
        if problem.bias and problem.features.shape[1] == 2 and len(problem) > MAX_SWEEP_ROWS:
            return f"Finding the best accuracy has a limit of {MAX_SWEEP_ROWS:,} rows."
        return None

    @property
    def separable(self) -> bool | None:
        return self.verdict.separable if self.verdict else None

    @property
    def bound(self) -> float | None:
        """The most updates that this run can make, from its own start and update margin."""
        verdict, problem, rule = self.verdict, self.problem, self.problem.rule
        if verdict is None or verdict.margin is None or not problem.has(Need.BOUND):
            return None
        # A batch update sums up to n rows, which multiplies R by √n in the bound.
        radius = verdict.radius * (1 if problem.has(Need.ONLINE) else math.sqrt(len(problem)))
        parts, bound = verdict.parts or (verdict,), 0.0
        for part, start in zip(parts, problem.learner.start.reshape(len(parts), -1)):
            assert part.margin is not None and part.separator is not None
            along, length = float(start @ part.separator), float(np.linalg.norm(start))
            bound += mistake_bound(radius, part.margin, rule.rate, rule.level, along, length)
        return bound if math.isfinite(bound) else None

    @property
    def separator(self) -> Floats | None:
        """The unit separator u, in the form of a state so that it can score points."""
        return self.verdict.separator if self.verdict else None

    @property
    def signs(self) -> Floats | None:
        """Each row's label ±1 in the two-class problem behind the verdict. None for multiclass."""
        assert self.verdict is not None
        if self.verdict.rivals:
            return None
        targets = self.problem.model.targets(self.problem.train.labels)
        return targets.reshape(len(self.problem), -1)[:, self.verdict.against or 0]

    def along_separator(self, state: Floats) -> float:
        """Return w·u, the component of these weights along the separator."""
        assert self.verdict is not None
        if self.verdict.heights is None:
            return float(state @ self.verdict.separator)
        return self.problem.rule.rate * float(state @ self.verdict.heights)

    def hinge_bound(self, run: Run, step: int) -> float | None:
        """Bound the updates in the first `step` steps. It holds even for inseparable data."""
        if self.verdict is None or self.slack is None or not self.problem.is_textbook:
            return None
        if self.verdict.separable:
            return self.bound
        loss = self._hinge_loss(run, step, self.slack.slacks)
        length = float(np.linalg.norm(self.slack.weights))
        bound = hinge_bound(loss, self.verdict.radius, length)
        return bound if math.isfinite(bound) else None

    def _hinge_loss(self, run: Run, step: int, slacks: Floats) -> float:
        order = self.problem.order
        if isinstance(order, FixedOrder | ShuffledOrder):  # every full pass adds the same loss
            lap = slacks[order.sequence] if isinstance(order, FixedOrder) else slacks
            laps = step // len(lap)
            counted, loss = laps * len(lap), laps * float(lap.sum())
        else:
            if run.is_settled(len(run.log)):  # steps after the last update only loosen the bound
                step = min(step, max(run.log.step_of(len(run.log)), _IDLE_STEPS_COUNTED))
            losses = self._block_losses
            for block in range(len(losses), step // _BLOCK + 1):
                rows = run.rows((block - 1) * _BLOCK, block * _BLOCK)
                losses.append(losses[-1] + float(slacks[rows].sum()))
            counted, loss = step // _BLOCK * _BLOCK, losses[step // _BLOCK]
        return loss + float(slacks[run.rows(counted, step)].sum())

    @property
    def standardizing_may_help(self) -> bool:
        """Whether the bound is huge and the columns are far from 0 or differ greatly in scale."""
        if (self.bound or 0) < 1e5 or self.problem.scaling or not self.problem.has(Need.DENSE):
            return False
        sample = self.problem.inputs[:: max(len(self.problem) // 500, 1)]
        spreads = sample.std(axis=0)
        spreads = np.append(spreads[spreads > 0], 1.0)
        return bool(max(np.abs(sample).max(), 1.0) > 30 * spreads.min())
