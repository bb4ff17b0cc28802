"""Runs several setups one after another: for comparisons, sweeps, and trials with many seeds."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.analysis.grading import Grader, graders
from perceptron_tui.analysis.report import Report, data_report
from perceptron_tui.setup.arguments import command_for
from perceptron_tui.setup.loading import draw_sample
from perceptron_tui.setup.options import FEATURES, OPTIONS
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.setup.source import Cursor, generator_of
from perceptron_tui.support import Work, finish
from perceptron_tui.support.streams import Stream, uniforms
from perceptron_tui.support.work import T, at_share
from perceptron_tui.theory.generalisation import disagreement

_ENDINGS = "converged", "stuck", "stalled", "diverged", "limit"
_GEOMETRY = (
    *(name for name, option in OPTIONS.items() if option.group == FEATURES),
    *("scale", "scale_columns", "one_vs_rest", "test_fraction"),
)
MAX_TRIALS = 1_000_000
FRESH_POINTS = 2000  # drawn from a generator for each trial, to estimate E_out


def run_each(
    problems: Iterable[Problem], count: int, result: Callable[[Frame], Work[T]]
) -> Work[list[T]]:
    """Only the results are kept, so the problems may be made one at a time."""

    def one(problem: Problem) -> Work[T]:
        run = Run(problem)
        return (yield from result(Frame(run, (yield from run.to_limit()))))

    results: list[T] = []
    for problem in problems:
        results.append((yield from at_share(one(problem), len(results) / count)))
    return results


def last_frames(problems: list[Problem]) -> Work[list[Frame]]:
    def with_any_cycle(frame: Frame) -> Work[Frame]:
        yield from (cursor := Cursor(frame.run, frame.step)).to_limit()
        return cursor.frame

    return run_each(problems, len(problems), with_any_cycle)


class SharedFindings:
    """The solvers work only once for runs that follow one another on the same features."""

    def __init__(self, slack: bool) -> None:
        self._slack = slack
        self._last: tuple[Hashable, Findings] | None = None

    def of(self, problem: Problem) -> Findings:
        setup, findings = problem.setup, Findings(problem)
        seed = setup.test_fraction and setup.seed
        key = problem.source.dataset, seed, *(getattr(setup, name) for name in _GEOMETRY)
        if self._last is None or self._last[0] != key:
            self._last = key, Findings(problem).solve(remedy=False, slack=self._slack, fewest=False)
        solved = self._last[1]
        findings.verdict, findings.slack, findings.complete = solved.verdict, solved.slack, True
        return findings


@dataclass(frozen=True, slots=True)
class Trial:
    seed: int
    status: str
    updates: int
    steps: int
    error_in: float
    error_out: float | None
    bound: float | None


def with_seed(problem: Problem, seed: int) -> Problem:
    setup, source = replace(problem.setup, seed=seed), problem.source
    if generator_of(problem):
        source = replace(source, dataset=draw_sample(setup))
    return Problem(setup, source)


def run_trials(base: Problem, count: int, with_bounds: bool = True) -> Work[list[Trial]]:
    seeds = (uniforms(base.setup.seed, Stream.TRIALS, 0, count) * 2**40).astype(int).tolist()
    solved = SharedFindings(slack=False)

    def result(frame: Frame) -> Work[Trial]:
        return outcome(frame, solved.of(frame.problem).bound if with_bounds else None)

    return run_each((with_seed(base, seed) for seed in seeds), count, result)


def outcome(frame: Frame, bound: float | None = None) -> Work[Trial]:
    run, problem, name = frame.run, frame.problem, frame.problem.setup.predictor
    on_train, on_test = graders(run)
    grade = yield from on_train.predictor(name, frame.step)
    error_out, method = None, error_out_method(problem)
    if on_test is not None:
        error_out = (yield from on_test.predictor(name, frame.step)).error_rate
    elif method == "exact":
        assert problem.train.target is not None and grade.state is not None
        error_out = disagreement(problem.train.target, np.append(grade.state, 0)[:3])
    elif method == "fresh":
        fresh = draw_sample(problem.setup, Stream.FRESH_POINTS, FRESH_POINTS)
        features = problem.feature_map(problem.scaled(fresh.points))
        with np.errstate(all="ignore"):  # a point with an undefined feature counts as wrong
            on_fresh = Grader(run, features, fresh.labels, on_train.pocket)
            error_out = finish(on_fresh.predictor(name, frame.step)).error_rate
    seed = problem.setup.seed
    return Trial(seed, frame.status, frame.updates, frame.step, grade.error_rate, error_out, bound)


def error_out_method(problem: Problem) -> str | None:
    """Where E_out comes from: "test", "exact" (an area), "fresh" (new points), or nowhere."""
    if problem.test is not None:
        return "test"
    if not ((entry := generator_of(problem)) and entry.has_fresh_points):
        return None
    setup = problem.setup
    whole_square = problem.train.target is not None and not setup.gap and not setup.flip
    straight = problem.is_a_line and problem.scaling is None and setup.predictor != "voted"
    return "exact" if whole_square and straight else "fresh"


def trials_report(base: Problem, trials: list[Trial]) -> Report:
    statuses = [trial.status for trial in trials]
    slowest = max(trials, key=lambda trial: trial.updates)
    return {
        "data": data_report(base),
        "trials": len(trials),
        **{ending: statuses.count(ending) for ending in _ENDINGS},
        "all_alike": not base.setup.uses_seed and not generator_of(base),
        "updates": _statistics([trial.updates for trial in trials]),
        "error_in": _statistics([trial.error_in for trial in trials]),
        "error_out": _statistics([t.error_out for t in trials if t.error_out is not None]),
        "error_out_method": error_out_method(base),
        "bounded": sum(bool(trial.bound) for trial in trials),
        "share_of_bound": _statistics([t.updates / t.bound for t in trials if t.bound]),
        "slowest": {
            "seed": slowest.seed,
            "updates": slowest.updates,
            "command": command_for(with_seed(base, slowest.seed)),
        },
    }


def _statistics(values: list[float]) -> Report | None:
    if not values:
        return None
    return {
        "mean": float(np.mean(values)),
        "median": float(np.median(values)),
        "std": float(np.std(np.subtract(values, values[0]))),  # exactly 0 if all are equal
        "min": min(values),
        "max": max(values),
    }
