"""Checks a student's own training function, by calling it on many small data sets."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_tui.marking.checking.calling import CallFailed, Trainer
from perceptron_tui.marking.checking.cases import cases_for
from perceptron_tui.marking.checking.evidence import Returns
from perceptron_tui.marking.checking.expecting import CodeReading
from perceptron_tui.marking.checking.judging import Judgement, judge, plain_readings
from perceptron_tui.marking.checking.report import error_report, report
from perceptron_tui.marking.checking.shrinking import Counterexample, counterexample
from perceptron_tui.marking.diagnose.hypothesis import DEFAULT_ALLOWED, allowed_causes, passes
from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.setup.values import init_as_text
from perceptron_tui.support import InputError, listing
from perceptron_tui.support.errors import naming_keywords

_MOST_INPUTS = 5


class CheckResult(str):
    """The report. It is a string because pytest cuts short any other message of an assert."""

    verdict: str
    causes: list[str]
    passed: bool

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return str(self)


def check(
    train: Callable[..., Any],
    *,
    rate: float = 1.0,
    tie: str = "mistake",
    order: str = "cyclic",
    init: str | ArrayLike = "zero",
    no_bias: bool = False,
    update_margin: float = 0.0,
    batch: bool = False,
    labels: Sequence[Any] = (-1, 1),
    allow: str | Iterable[str] = DEFAULT_ALLOWED,
    seed: int = 0,
    timeout: float = 5.0,
) -> CheckResult:
    """Find out whether `train(X, y, epochs)` is the perceptron that the keywords describe.

    `train` returns the weights with the bias last, or `(w, b)`. A function of `(X, y)` alone must
    train until it converges. Each call is stopped after `timeout` seconds. The result prints as a
    report, and has `passed`, `verdict` and `causes`. Bad arguments raise ValueError.

    >>> def train(X, y, epochs):
    ...     w, b = 0 * X[0], 0
    ...     for _ in range(epochs):
    ...         for x, label in zip(X, y):
    ...             if label * (w @ x + b) <= 0:
    ...                 w = w + label * x
    ...     return w, b
    >>> result = check(train)
    >>> result.passed, result.verdict, result.causes
    (False, 'bug', ['no-bias'])
    """
    with naming_keywords():
        setup = _setup(
            rate=rate, tie=tie, order=order, init=init, no_bias=no_bias,
            update_margin=update_margin, batch=batch, seed=seed,
        )  # fmt: skip
        allowed, trainer = allowed_causes(allow or ()), _trainer(train, labels, timeout)
    try:
        returns = Returns(trainer, cases_for(setup, trainer.takes_epochs))
    except CallFailed as failure:
        return _result(error_report(trainer, failure), Judgement("error"), passed=False)
    found = judge(returns)
    passed = passes(found.verdict, found.causes, allowed)
    shown = None if passed else _small_case(returns, found, allowed)
    return _result(report(returns, found, allowed, shown), found, passed)


def _result(text: str, found: Judgement, passed: bool) -> CheckResult:
    result = CheckResult(text)
    result.verdict, result.causes, result.passed = found.verdict, list(found.causes), passed
    return result


def _small_case(
    returns: Returns, found: Judgement, allowed: frozenset[str]
) -> Counterexample | None:
    """It shows the fault itself, so the function's harmless conventions are taken as given."""
    if found.verdict == "unchecked":
        return None
    readings = list(plain_readings(returns, returns.setup.order))
    if found.verdict == "convention":
        readings = [r for r in readings if allowed.issuperset(returns.causes(r))]
    if found.reading is None:
        return counterexample(returns, returns.closest(readings))
    theirs = found.reading.hypothesis

    def differences(reading: CodeReading) -> tuple[int, int]:
        return len(reading.hypothesis.causes(theirs)), len(returns.causes(reading))

    return counterexample(returns, min(readings, key=differences))


def _setup(**given: Any) -> Setup:
    if not isinstance(given["init"], str):
        given["init"] = init_as_text(given["init"])
    setup = Setup(**{name: OPTIONS[name].read(value) for name, value in given.items()})
    if setup.start_kind not in ("zero", "given"):
        raise InputError(
            "check compares weights, so it must know where they start. Start the function from "
            "zero and drop init, or give init the numbers."
        )
    start = [float(number) for number in setup.init.split(",")] if setup.init != "zero" else []
    if start and not 1 <= len(start) - (not setup.no_bias) <= _MOST_INPUTS:
        raise InputError(f"init takes 1 to {_MOST_INPUTS} weights, and then any bias.")
    if setup.tie == "first" or (setup.tie == "skip" and not any(start)):
        ties = listing((f'"{tie}"' for tie in ("mistake", "positive", "negative")), "or")
        raise InputError(f'tie="{setup.tie}" cannot learn two classes from zero. Use {ties}.')
    return setup


def _trainer(train: Any, labels: Any, timeout: Any) -> Trainer:
    if not callable(train):
        raise InputError("check takes a function, as in check(train). It calls train itself.")
    if np.shape(labels) != (2,) or labels[0] == labels[1]:
        raise InputError("labels takes the negative label, then the positive one, such as (0, 1).")
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise InputError("timeout takes a number of seconds above 0.")
    return Trainer(train, list(labels), timeout)
