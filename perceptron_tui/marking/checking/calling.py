"""Calls a student's function, and turns whatever happens into weights or a sentence."""

import inspect
import os
import site
import sysconfig
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.cases import Case
from perceptron_tui.support import Floats, count, printable, shorten
from perceptron_tui.support.time_limit import TookTooLong, time_limit

_NAMES_OF_A_RATE = ("rate", "learning_rate", "lr", "eta", "alpha")
_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[2]),
    "<frozen",
)
_WHAT_TO_RETURN = "Return the weights with the bias last, or (w, b), and nothing else."


class CallFailed(Exception):
    """The function raised an error, returned something other than weights, or was stopped."""

    def __init__(self, case: Case, *lines: str) -> None:
        self.case, self.lines = case, lines


class Trainer:
    def __init__(self, function: Callable[..., Any], labels: Sequence[Any], timeout: float) -> None:
        self.function, self.labels, self.timeout = function, np.array(labels), timeout
        name = getattr(function, "__name__", "")
        self.name = name if name.isidentifier() else "train"
        self.inputs_handled: set[int] = set()  # by the calls that gave weights
        self.signature = inspect.signature(function)
        self.epochs_keyword, self.takes_epochs = _place_of_epochs(self.signature)

    def labels_of(self, case: Case) -> Any:
        return self.labels[(case.labels > 0).astype(int)]

    def extra_arguments(self, case: Case) -> tuple[list[int], dict[str, int]]:
        if case.epochs is None:
            return [], {}
        return (
            ([], {self.epochs_keyword: case.epochs}) if self.epochs_keyword else ([case.epochs], {})
        )

    def __call__(self, case: Case) -> Floats:
        extra, keywords = self.extra_arguments(case)
        arguments = [case.points.copy(), self.labels_of(case), *extra]
        try:
            self.signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise CallFailed(
                case,
                f"{self.name} cannot be called with X, y and epochs alone ({error}).",
                "Give that argument a default value, or wrap the function in a lambda.",
            ) from None
        try:
            with (
                open(os.devnull, "w", encoding="utf-8") as nowhere,
                redirect_stdout(nowhere),
                redirect_stderr(nowhere),
                warnings.catch_warnings(),
                time_limit(self.timeout),
            ):
                warnings.simplefilter("ignore")
                returned = self.function(*arguments, **keywords)
        except TookTooLong as error:
            raise CallFailed(
                case,
                f"{self.name} was stopped after {self.timeout:g} s. These points are separable, "
                "so look for a loop that never ends. It was here:",
                *_own_line(error),
            ) from None
        except (Exception, SystemExit) as error:
            message = printable(shorten(f"{type(error).__name__}: {error}".strip(" :"), 300))
            raise CallFailed(case, f"{self.name} raised {message}", *_own_line(error)) from None
        weights = self._as_weights(returned, case)
        self.inputs_handled.add(case.inputs)
        return weights

    def _as_weights(self, returned: Any, case: Case) -> Floats:
        try:
            weights = _flattened(returned)
        except (TypeError, ValueError, RuntimeError):
            what = "nothing" if returned is None else printable(shorten(repr(returned), 60))
            wrap = "If the weights are kept in an object, write a function that returns them."
            raise CallFailed(case, f"{self.name} returned {what}.", _WHAT_TO_RETURN, wrap) from None
        size = len(case.problem.learner.start)
        if len(weights) != size:
            advice = [_WHAT_TO_RETURN]
            if len(weights) == case.inputs:
                advice.append("If it is meant to have no bias, add no_bias=True to check.")
            raise CallFailed(
                case,
                f"{self.name} returned {count(len(weights), 'number')} for "
                f"{count(case.inputs, 'input')}, and {size} were expected.",
                *(advice if case.problem.bias else ["With no_bias=True, return only w."]),
            )
        if not np.isfinite(weights).all():
            raise CallFailed(
                case,
                f"{self.name} returned a weight that is NaN or infinite.",
                "Look for a division by 0 or an overflow.",
            )
        return weights


def _place_of_epochs(signature: inspect.Signature) -> tuple[str | None, bool]:
    """The keyword for the epochs unless they come third, and whether they are taken at all."""
    rest = list(signature.parameters.values())[2:]
    named = [p for p in rest if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    choices = [p for p in named if "epoch" in p.name.lower()] or [
        p for p in named if p.name.lower() not in _NAMES_OF_A_RATE
    ]
    if not choices:
        return None, any(p.kind is p.VAR_POSITIONAL for p in signature.parameters.values())
    chosen = choices[0]
    return None if chosen is rest[0] and chosen.kind != chosen.KEYWORD_ONLY else chosen.name, True


def _flattened(returned: Any) -> Floats:
    if isinstance(returned, tuple | list):
        return np.concatenate([np.empty(0), *map(_flattened, returned)])
    if returned is None or isinstance(returned, str) or np.iscomplexobj(returned):
        raise TypeError
    return np.array(returned, dtype=float).ravel()


def _own_line(error: BaseException) -> list[str]:
    """The last line that ran outside Python's libraries."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_LIBRARIES)]
    if not own:
        return []
    where = f"{os.path.basename(own[-1].filename)}, line {own[-1].lineno}"
    return [printable(f"  {where}: {shorten(own[-1].line or '', 120)}".rstrip(": "))]
