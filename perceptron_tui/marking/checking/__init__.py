"""Checks a student's own training code, by calling it on many data sets."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from numpy.typing import ArrayLike

from perceptron_tui.marking.checking.exercise import Requirements
from perceptron_tui.marking.checking.names import Unclear
from perceptron_tui.marking.checking.report import CheckResult, needs_an_adapter
from perceptron_tui.marking.checking.shapes import TrainingCode
from perceptron_tui.marking.diagnose.hypothesis import DEFAULT_ALLOWED, allowed_causes
from perceptron_tui.setup.options import OPTIONS, Setup
from perceptron_tui.setup.values import init_as_text
from perceptron_tui.support import InputError
from perceptron_tui.support.errors import naming_keywords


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
    max_epochs: int | None = None,
    predictor: str = "last",
    labels: Sequence[Any] = (-1, 1),
    allow: str | Iterable[str] = DEFAULT_ALLOWED,
    seed: int = 0,
    timeout: float = 5.0,
) -> CheckResult:
    """Find out whether `train` is the perceptron that the keywords describe.

    It is a function such as `train(X, y, epochs)`, a function of one step, or a class with `fit`.
    Each call is stopped after `timeout` seconds. The result prints as a report, and has `passed`,
    `verdict` and `causes`. Bad arguments raise ValueError.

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
    given = {
        "rate": rate, "tie": tie, "order": order, "no_bias": no_bias, "batch": batch, "seed": seed,
        "update_margin": update_margin,
    }  # fmt: skip
    with naming_keywords():
        if not callable(train):
            raise InputError(
                "check takes a function or a class, as in check(train). It calls that itself."
            )
        given["init"] = init if isinstance(init, str) else init_as_text(init)
        given |= {} if max_epochs is None else {"max_epochs": max_epochs}
        setup = Setup(**{name: OPTIONS[name].read(value) for name, value in given.items()})
        exercise = Requirements(setup, predictor, labels, allowed_causes(allow or ()), timeout)
        try:
            return exercise.check(TrainingCode(train))
        except Unclear as doubt:
            return needs_an_adapter(str(doubt))
