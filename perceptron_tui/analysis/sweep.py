"""Runs several setups, one after another. Comparisons, sweeps and trials all use this."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from perceptron_tui.analysis.findings import Findings
from perceptron_tui.setup.options import FEATURES, OPTIONS
from perceptron_tui.setup.problem import Frame, Problem, Run
from perceptron_tui.setup.source import Cursor
from perceptron_tui.support import Work
from perceptron_tui.support.work import at_share

T = TypeVar("T")
_GEOMETRY = (
    *(name for name, option in OPTIONS.items() if option.group == FEATURES),
    *("scale", "scale_columns", "one_vs_rest", "test_fraction"),
)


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
