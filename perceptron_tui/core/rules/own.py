"""A rule written by the user as a function that returns the new weights. No bound applies."""

import inspect
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_tui.core.rules.rule import Rule
from perceptron_tui.support import Floats, listing, printable, shorten
from perceptron_tui.support.errors import RuleProblem
from perceptron_tui.support.time_limit import TookTooLong, time_limit

ARGUMENTS = ("w", "x", "y", "rate", "step", "epoch")
SECONDS_ALLOWED, _SECONDS_AFTER_A_HANG = 5.0, 0.25


@dataclass(frozen=True)
class UserCode:
    """A user's rule. Only the command line and the Python API create one, never a lesson."""

    name: str  # the file's path, or the function's name
    update: Callable[..., Any]
    start: Callable[..., Any] | None = None
    is_from_a_file: bool = False
    hangs: list[TookTooLong] = field(default_factory=list, compare=False)

    def __str__(self) -> str:
        return self.name

    @cached_property
    def arguments(self) -> tuple[str, ...]:
        """The names in ARGUMENTS that the user's `update` function takes."""
        parameters = inspect.signature(self.update).parameters.values()
        if any(p.kind is p.VAR_KEYWORD for p in parameters):
            return ARGUMENTS
        for p in parameters:
            if p.name not in ARGUMENTS and p.default is p.empty:
                raise RuleProblem(
                    f"{place_of_fault(self.name, self.update)}: update asks for {p.name}. "
                    f"It can ask for {listing(ARGUMENTS)}, by those names."
                )
        return tuple(p.name for p in parameters if p.name in ARGUMENTS)

    @property
    def depends_on_time(self) -> bool:
        """Whether `update` takes the step or epoch, so the same w and x may give another result."""
        return "step" in self.arguments or "epoch" in self.arguments

    @contextmanager
    def running(self, calls: int | None = None) -> Iterator[None]:
        """Wrap calls to the user's code. If `calls` is given, set a time limit for that many."""
        # Once it has hung, every frame and key would otherwise wait for it again.
        seconds = _SECONDS_AFTER_A_HANG if self.hangs else SECONDS_ALLOWED + (calls or 0) / 1000
        # Send a rule file's prints to stderr, so that they do not corrupt JSON or tables.
        with (
            redirect_stdout(sys.stderr) if self.is_from_a_file else nullcontext(),
            time_limit(seconds) if calls else nullcontext(),
            np.errstate(all="ignore"),
        ):
            try:
                yield
            except TookTooLong as error:
                self.hangs.append(error)
                raise

    def first_weights(self, shape: tuple[int, ...]) -> Floats:
        try:
            with self.running(1):
                found = np.zeros(shape) if self.start is None else self.start(shape)
                return self.checked(found, shape, "start")
        except FAULTS as error:
            raise self.fault(error, "in start", self.start) from None

    def checked(self, found: Any, shape: tuple[int, ...], function: str = "update") -> Floats:
        if found is None:
            raise BadResult(f"{function} returned nothing. It must return the weights every time")
        try:
            w = np.array(found, dtype=float)
        except (TypeError, ValueError):
            raise BadResult(f"{function} must return one array of weights, bias last") from None
        if w.shape != shape:
            raise BadResult(f"{function} returned the shape {w.shape}, and w has the shape {shape}")
        if not np.abs(w).max() < 1e150:
            what = "NaN" if np.isnan(w).any() else "a weight that is infinite or over 1e150"
            raise BadResult(f"{function} returned {what}. Look for an overflow or a division by 0")
        return w

    def fault(self, error: BaseException, when: str, function: Any = None) -> RuleProblem:
        return RuleProblem(f"{place_of_fault(self.name, function or self.update, error)}, {when}: "
                          f"{described_fault(error)}.")  # fmt: skip


class BadResult(Exception):
    """The function returned, but not with usable weights."""


FAULTS = (Exception, SystemExit, TookTooLong)


def place_of_fault(name: str, function: Any, error: BaseException | None = None) -> str:
    """Name the last line that ran in the user's file, or else the function's first line."""
    code = getattr(function, "__code__", None)
    file, line = (code.co_filename, code.co_firstlineno) if code else (name, None)
    if isinstance(error, SyntaxError):
        line = error.lineno
    for frame, number in traceback.walk_tb(error and error.__traceback__):  # type: ignore[arg-type]
        if frame.f_code.co_filename == file:
            line = number
    return printable(name) + (f", line {line}" if line else "")


def described_fault(error: BaseException) -> str:
    if isinstance(error, TookTooLong):
        return "it was stopped, since it did not return. Look for a loop that never ends"
    if isinstance(error, BadResult):
        return str(error)
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    return printable(shorten(f"{type(error).__name__}: {message}".strip(" .:"), 200))


@dataclass(frozen=True, kw_only=True)
class OwnRule(Rule):
    code: UserCode
    adds_the_point = False

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"your rule {printable(os.path.basename(self.code.name))}"

    @property
    def refuses(self) -> dict[str, str]:
        refused = super().refuses
        if "rate" not in self.code.arguments:
            refused["rate"] = "does not ask for rate among its arguments"
        if self.code.depends_on_time:
            refused["order"] = "depends on the step, so no row is known to cause an update"
        return refused
