"""The generalisation study: fit on N points, then test on many fresh sets of N points."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron_tui.analysis.report import Report
from perceptron_tui.core import least_squares
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.setup.options import Setup
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.setup.source import load_source
from perceptron_tui.support import Floats, InputError, Ints, Work, batches
from perceptron_tui.support.streams import Stream, random_state
from perceptron_tui.support.work import at_share
from perceptron_tui.theory import generalisation

LEARNERS = ("perceptron", "regression")
SWEEP_SIZES = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
MAX_N = 100_000
MAX_DIM = 100
MAX_TEST_SETS = 1_000_000
MAX_COORDINATES = 5 * 10**9  # N × test sets × dimension

_COORDINATES_AT_ONCE = 2**16


@dataclass(frozen=True)
class Design:
    epsilon: float = 0.05
    confidence: float = 0.9973
    given_n: int | None = None
    test_sets: int = 1000
    dim: int = 2
    seed: int = 0

    def __post_init__(self) -> None:
        if self.n > MAX_N:
            way = "Use a smaller --n" if self.given_n else "Use a larger ε or a lower confidence"
            raise InputError(f"N = {self.n:,} is over the limit of {MAX_N:,} points. {way}.")
        if self.n * self.test_sets * self.dim > MAX_COORDINATES:
            raise InputError(
                f"N × test sets × dimension is over the limit of {MAX_COORDINATES:,}. "
                "Use fewer --test-sets."
            )

    @property
    def n(self) -> int:
        return self.given_n or generalisation.hoeffding_sample_size(self.epsilon, self.confidence)


@dataclass(eq=False)
class TestedLine:
    """One learner's line, and its errors on each test set so far."""

    weights: Floats
    errors_in: int
    exact: float | None  # E_out, in two dimensions
    n: int
    test_errors: Ints

    @property
    def gap_counts(self) -> Ints:
        """|E_test - E_in| for each test set, as a number of points out of N."""
        return np.abs(self.test_errors - self.errors_in)

    def report(self, epsilon: float) -> Report:
        gaps, errors = self.gap_counts / self.n, self.test_errors / self.n
        misses = None if self.exact is None else np.abs(errors - self.exact)
        return {
            "weights": self.weights[:-1].tolist(),
            "bias": float(self.weights[-1]),
            "error_in": self.errors_in / self.n,
            "error_out_exact": self.exact,
            "error_out_mean": float(errors.mean()),
            "mean_gap": float(gaps.mean()),
            "max_gap": float(gaps.max()),
            "exceed_rate": float((gaps > epsilon).mean()),
            "test_spread": float(errors.std()),
            "test_exceed_rate": None if misses is None else float((misses > epsilon).mean()),
        }


class Study:
    """The study's results. `carry_out` fills them in gradually, so they can be drawn early."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.learners: dict[str, TestedLine] = {}  # empty until the first test sets are in
        self.fit: Frame | None = None
        self.sweep: list[Report] = []
        # Limit the updates: a few samples need very many, and each costs a pass over the sample.
        most = min(2_000_000, 2 * 10**10 // (design.n * design.dim))
        self._setup = Setup(
            "line", design.seed, design.n, design.dim, order="misclassified", max_updates=most
        )

    @cached_property
    def _problem(self) -> Problem:
        return Problem(self._setup, load_source(self._setup))

    @property
    def sample(self) -> Dataset:
        return self._problem.train

    @property
    def sets_done(self) -> int:
        return len(self.learners["perceptron"].test_errors) if self.learners else 0

    def carry_out(self) -> Work[None]:
        design, sample, run = self.design, self.sample, Run(self._problem)
        yield from at_share(run.to_limit(), 0.0)
        self.fit = Frame(run, run.log.step_of(len(run.log)))
        lines = np.array([self.fit.state, least_squares(sample.points, sample.labels, True)])
        assert sample.target is not None
        scores = self._problem.space.scores(lines)
        errors_in = self._problem.model.wrong(scores, sample.labels).sum(axis=1).tolist()
        exact = [
            generalisation.disagreement(sample.target, line) if design.dim == 2 else None
            for line in lines
        ]
        # The same three hyperplanes, for points drawn from [0, 1) instead of [-1, 1).
        planes = np.vstack([sample.target, lines])
        slopes, levels = 2 * planes[:, :-1], (planes[:, :-1].sum(axis=1) - planes[:, -1])[:, None]
        random = random_state(design.seed, Stream.FRESH_POINTS)
        errors = np.empty((2, design.test_sets), int)
        at_once = _COORDINATES_AT_ONCE // (design.n * design.dim)
        for first, stop in batches(0, design.test_sets, at_once):
            points = random.random_sample(((stop - first) * design.n, design.dim))
            positive = slopes @ points.T > levels
            wrong = (positive[1:] != positive[0]).reshape(2, stop - first, design.n)
            errors[:, first:stop] = wrong.sum(axis=2, dtype=np.int32)
            self.learners = {
                name: TestedLine(lines[i], errors_in[i], exact[i], design.n, errors[i, :stop])
                for i, name in enumerate(LEARNERS)
            }
            yield stop / design.test_sets

    def sweep_sizes(self) -> Work[None]:
        """Repeat the study for other values of N, and record the ε that each bound gives."""
        design, risk = self.design, 1 - self.design.confidence
        for done, n in enumerate(SWEEP_SIZES):
            study = Study(replace(design, given_n=n, test_sets=min(design.test_sets, 1000)))
            yield from at_share(study.carry_out(), done / len(SWEEP_SIZES))
            self.sweep.append({
                "n": n,
                "hoeffding_gap": generalisation.hoeffding_gap(n, risk),
                "vc_gap": generalisation.vc_gap(n, risk, design.dim),
                "learners": study.report()["learners"],
            })  # fmt: skip

    def report(self) -> Report:
        design = self.design
        assert self.fit is not None
        vc = generalisation.log10_vc_bound(design.n, design.epsilon, design.dim)
        return {
            "n": design.n,
            "epsilon": design.epsilon,
            "confidence": design.confidence if self.sweep or not design.given_n else None,
            "test_sets": self.sets_done,
            "dim": design.dim,
            "seed": design.seed,
            "hoeffding_bound": generalisation.hoeffding_bound(design.n, design.epsilon),
            "vc_bound": 10 ** min(vc, 308),
            "perceptron_status": self.fit.status,
            "perceptron_updates": self.fit.updates,
            "learners": {name: t.report(design.epsilon) for name, t in self.learners.items()},
            "sweep": self.sweep or None,
        }
