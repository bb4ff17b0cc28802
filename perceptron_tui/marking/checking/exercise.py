"""What the code is meant to be, and the whole check of one piece of code against that."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.calling import CallFailed, Code, Trainer, setting
from perceptron_tui.marking.checking.cases import cases_for
from perceptron_tui.marking.checking.evidence import Returns
from perceptron_tui.marking.checking.expecting import CodeReading
from perceptron_tui.marking.checking.judging import (
    PREDICTORS,
    Judgement,
    judge,
    plain_readings,
    predictor_that_fits,
)
from perceptron_tui.marking.checking.report import error_report, hint, report, unclear_report
from perceptron_tui.marking.checking.shrinking import Counterexample, counterexample
from perceptron_tui.marking.diagnose.hypothesis import passes
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import InputError, flag, listing, printable

_MOST_INPUTS = 5
_CONFIRMED = "match", "convention", "bug"  # every result is explained, so any guess was right


class CheckResult(str):
    """The report. It is a string because pytest cuts short any other message of an assert."""

    verdict: str
    causes: list[str]
    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return str(self)


def result(
    text: str, verdict: str, causes: Iterable[str] = (), passed: bool = False
) -> CheckResult:
    found = CheckResult(text)
    found.verdict, found.causes, found.passed = verdict, list(causes), passed
    return found


@dataclass(frozen=True)
class Requirements:
    setup: Setup
    predictor: str
    labels: Sequence[Any]
    allowed: frozenset[str]
    timeout: float

    def __post_init__(self) -> None:
        setup = self.setup
        if setup.start_kind not in ("zero", "given"):
            raise InputError(
                f"check reads a random start from the code itself. Drop {flag('init')}, or give "
                "it the numbers, so that it knows where they start."
            )
        start = [float(number) for number in setup.init.split(",")] if setup.init != "zero" else []
        if start and not 1 <= len(start) - (not setup.no_bias) <= _MOST_INPUTS:
            raise InputError(
                f"{flag('init')} takes 1 to {_MOST_INPUTS} weights, and then any bias."
            )
        if setup.tie == "first" or (setup.tie == "skip" and not any(start)):
            raise InputError(
                f"{setting('tie', setup.tie)} cannot learn two classes from zero. "
                "Use mistake, positive or negative."
            )
        if self.predictor not in PREDICTORS:
            raise InputError(f"For check, {flag('predictor')} takes {listing(PREDICTORS, 'or')}.")
        if self.predictor != "last" and (setup.order != "cyclic" or setup.batch):
            raise InputError(
                f"check follows the {self.predictor} weights only one row at a time, in order. "
                f"Drop {flag('batch' if setup.batch else 'order')}."
            )
        if np.shape(self.labels) != (2,) or self.labels[0] == self.labels[1]:
            raise InputError(
                f"{flag('labels')} takes the negative label, then the positive one, "
                f"as in {setting('labels', (0, 1))}."
            )
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout < math.inf:
            raise InputError(f"{flag('timeout')} takes a number of seconds above 0.")

    def check(self, code: Code) -> CheckResult:
        try:
            train = Trainer(code, code.facts(), self.labels, self.timeout)
        except CallFailed as failure:
            return _failed(None, failure, [])
        return self._checked(train)

    def _checked(self, train: Trainer, may_try_again: bool = True) -> CheckResult:
        try:
            returns = self._returns(train)
            found = judge(returns)
        except CallFailed as failure:
            at_once = may_try_again and not train.inputs_handled and " raised " in failure.lines[0]
            if at_once and "name" in (facts := train.code.answer({"timeout": self.timeout + 2})):
                return self._checked(Trainer(train.code, facts, self.labels, self.timeout), False)
            return _failed(train, failure, [] if failure.is_unclear else self._hints(train, None))
        passed = passes(found.verdict, found.causes, self.allowed)
        is_understood = found.verdict in ("match", "convention") or found.fault
        if found.fault and found.reading and any("epochs" in guess for guess in train.guesses):
            return _on_a_guess(train, f"it {found.fault.partition('.')[0]}")
        hints = [] if is_understood else self._hints(train, returns)
        if train.guesses and not (hints or is_understood or found.verdict in _CONFIRMED):
            return _on_a_guess(train, "its weights are not the perceptron's")
        shown = None if passed or hints else self._small_case(returns, found)
        text = report(returns, found, self.allowed, shown, hints)
        return result(text, found.verdict, found.causes, passed)

    def _returns(self, train: Trainer) -> Returns:
        return Returns(train, cases_for(self.setup, train.takes_epochs, self.predictor))

    def _hints(self, train: Trainer, returns: Returns | None) -> list[str]:
        """Any other keywords with which it would be right."""
        if returns and (name := predictor_that_fits(returns)):
            return [hint(None, name)]
        if list(self.labels) == [-1, 1]:
            with suppress(CallFailed):
                other = self._returns(Trainer(train.code, train.facts, (0, 1), self.timeout))
                readings = plain_readings(other, self.setup.order)
                if any(map(other.explain, readings)):
                    return [hint((0, 1), None)]
                if name := predictor_that_fits(other):
                    return [hint((0, 1), name)]
        return []

    def _small_case(self, returns: Returns, found: Judgement) -> Counterexample | None:
        """It shows the fault itself, so the function's harmless conventions are taken as given."""
        if found.so_far:
            return counterexample(returns, found.so_far)
        if found.verdict == "unchecked" or (found.fault and not found.reading):
            return None
        readings = list(plain_readings(returns, self.setup.order))
        if found.verdict == "convention":
            readings = [r for r in readings if self.allowed.issuperset(returns.causes(r))]
        if found.reading is None:
            return counterexample(returns, returns.closest(readings))
        theirs = found.reading.hypothesis

        def differences(reading: CodeReading) -> tuple[int, int]:
            return len(reading.hypothesis.causes(theirs)), len(returns.causes(reading))

        return counterexample(returns, min(readings, key=differences)) if readings else None


def _failed(train: Trainer | None, failure: CallFailed, hints: list[str]) -> CheckResult:
    if train and (not_run := train.facts.get("not_run")) and "NameError" in failure.lines[0]:
        return result(unclear_report([printable(str(not_run[0]))], False), "unchecked")
    if failure.is_unclear:
        is_slow = bool(failure.case and failure.case.about)
        return result(unclear_report(list(failure.lines), not is_slow), "unchecked")
    if train and train.guesses and not hints and "NameError" not in failure.lines[0]:
        return _on_a_guess(
            train,
            failure.lines[0].rstrip("."),
            [line for line in failure.lines if "to check" in line],
        )
    return result(error_report(train, failure, hints), "error")


def _on_a_guess(train: Trainer, outcome: str, advice: Sequence[str] = ()) -> CheckResult:
    doubt = f"If {listing(train.guesses)}, then {outcome}. But that is only a guess."
    return result(unclear_report([doubt, *advice]), "unchecked")
