"""Loads a rule from a user's file. Only --rule on the command line can name one."""

import inspect
import sys
from contextlib import redirect_stdout
from types import ModuleType

from perceptron_tui.core.rules.own import (
    FAULTS,
    SECONDS_ALLOWED,
    UserCode,
    described_fault,
    place_of_fault,
)
from perceptron_tui.support import printable
from perceptron_tui.support.errors import RuleProblem
from perceptron_tui.support.files.reading import read_text
from perceptron_tui.support.time_limit import time_limit


def load_rule_file(path: str) -> UserCode:
    source, module = read_text(path), ModuleType("rule")
    module.__file__ = path
    try:
        with redirect_stdout(sys.stderr), time_limit(6 * SECONDS_ALLOWED):  # imports can be slow
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except FAULTS as error:
        raise RuleProblem(
            f"{place_of_fault(path, None, error)}: {described_fault(error)}."
        ) from None
    update, start = getattr(module, "update", None), getattr(module, "start", None)
    if not inspect.isfunction(update):
        raise RuleProblem(
            f"{printable(path)} has no function called update. Write def update(w, x, y): and "
            "have it return the new weights."
        )
    return UserCode(path, update, start if callable(start) else None, is_from_a_file=True)
