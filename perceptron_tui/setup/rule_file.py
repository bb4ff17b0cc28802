"""Loads a rule from a user's file. Only --rule on the command line can name one."""

import importlib
import inspect
import os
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

_helpers: list[str] = []  # the modules beside the last rule file. They are loaded again with it


def load_rule_file(path: str) -> UserCode:
    source, module = read_text(path), ModuleType("perceptron_tui_rule")
    module.__file__, sys.modules[module.__name__] = path, module  # a dataclass looks it up there
    _import_afresh_from(folder := os.path.dirname(os.path.abspath(path)))
    known = set(sys.modules)
    try:
        with redirect_stdout(sys.stderr), time_limit(6 * SECONDS_ALLOWED):  # imports can be slow
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except FAULTS as error:
        raise RuleProblem(
            f"{place_of_fault(path, None, error)}: {described_fault(error)}."
        ) from None
    finally:
        _helpers.extend(name for name in sys.modules.keys() - known if _lies_in(folder, name))
    update, start = getattr(module, "update", None), getattr(module, "start", None)
    if not inspect.isfunction(update):
        raise RuleProblem(
            f"{printable(path)} has no function called update. Write def update(w, x, y): and "
            "have it return the new weights."
        )
    return UserCode(path, update, start if callable(start) else None, is_from_a_file=True)


def _import_afresh_from(folder: str) -> None:
    """The folder comes last, so that a student's own csv.py cannot replace Python's."""
    while _helpers:
        sys.modules.pop(_helpers.pop(), None)
    if folder not in sys.path:
        sys.path.append(folder)
    importlib.invalidate_caches()


def _lies_in(folder: str, name: str) -> bool:
    file = getattr(sys.modules[name], "__file__", None) or ""
    return file.startswith(os.path.join(folder, name.partition(".")[0]))
