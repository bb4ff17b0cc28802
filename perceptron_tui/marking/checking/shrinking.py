"""Makes a failing case smaller, so that a student can follow it by hand."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from perceptron_tui.marking.checking.calling import CallFailed
from perceptron_tui.marking.checking.cases import MOST_ROWS, Case
from perceptron_tui.marking.checking.evidence import Returns
from perceptron_tui.marking.checking.expecting import CodeReading, endings
from perceptron_tui.support import Floats

_MOST_CALLS = 150


@dataclass(frozen=True)
class Counterexample:
    case: Case
    returned: Floats
    reading: CodeReading  # which it does not fit
    expected: list[Floats]  # any would do; empty if the orders are too many to list


def counterexample(returns: Returns, reading: CodeReading) -> Counterexample | None:
    failures = {case: w for case, w in returns.pairs if not returns.fits(reading, case, w)}
    if not failures:  # the reading could not be followed
        return None
    calls = itertools.count()

    def expected(case: Case) -> list[Floats]:
        return [ending.w for ending in endings(reading, case, case.epochs) or []]

    def still_fails(case: Case) -> bool:
        if next(calls) > _MOST_CALLS or len(expected(case)) > max(len(expected(first)), 1):
            return False  # more possible answers would be harder to follow
        w = returns.train(case)
        if returns.fits(reading, case, w):
            return False
        failures[case] = w
        return True

    first = min(failures, key=lambda case: (len(expected(case)) != 1, _effort(case)))
    case = _shrunk(first, still_fails, returns.train.takes_epochs)
    return Counterexample(case, failures[case], reading, expected(case))


def _effort(case: Case) -> int:
    """Of working it by hand. Two inputs are preferred, since the app can draw them."""
    steps = len(case) * (case.epochs or 1)
    return steps * (3 if case.has_fractions else 1) * (1 if case.inputs == 2 else 2)


def _shrunk(case: Case, still_fails: Callable[[Case], bool], takes_epochs: bool) -> Case:
    with suppress(CallFailed):  # the case so far will do
        while smaller := next(filter(still_fails, _smaller(case, takes_epochs)), None):
            case = smaller
    return case


def _smaller(case: Case, takes_epochs: bool) -> Iterator[Case]:
    """Part of a separable set is still separable."""
    if takes_epochs and case.epochs and case.epochs > 1:
        for epochs in sorted({1, case.epochs // 2, case.epochs - 1}):
            yield replace(case, epochs=epochs, is_long=False)
    sizes = (
        {1, len(case) // 2, len(case) // 4}
        if len(case) <= MOST_ROWS
        else {len(case) // 2, len(case) // 8}
    )
    for size in sorted(sizes - {0}, reverse=True):
        for first in reversed(range(0, len(case), size)):
            if (fewer := case.without_rows(first, first + size)).is_ordinary:
                yield fewer
