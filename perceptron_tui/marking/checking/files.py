"""Checks files of code, each in a process of its own."""

import os
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

from perceptron_tui.analysis.report import Report
from perceptron_tui.marking.checking.exercise import Requirements
from perceptron_tui.marking.checking.processes import PythonFile
from perceptron_tui.marking.checking.programs import (
    SUFFIXES,
    NothingTrains,
    NotPython,
    SeveralTrain,
    read_program,
)
from perceptron_tui.marking.checking.report import CheckResult, result
from perceptron_tui.marking.diagnose.handed_in import HandedIn
from perceptron_tui.support import InputError, Work, printable

_MOST_AT_ONCE = 4  # processes, each with its own limit of memory


@dataclass(frozen=True)
class CheckedCode:
    path: str
    found: CheckResult
    is_aside: bool = False

    @property
    def verdict(self) -> str:
        return self.found.verdict

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(self.found.causes)

    @property
    def reason(self) -> str:
        if self.verdict in ("match", "convention", "bug"):
            return ", ".join(self.causes)
        return self.found.reason

    def report(self) -> Report:
        found = self.found
        return {
            "passed": found.passed,
            "verdict": found.verdict,
            "causes": found.causes,
            "report": str(found),
        }


@dataclass(frozen=True)
class Checker:
    exercise: Requirements
    name: str | None = None  # of what trains, if the marker gives it
    python: Sequence[str] = (sys.executable,)  # with any sandbox before it

    def check(self, file: HandedIn, folders: Sequence[str] = ()) -> CheckedCode:
        """It may import from `folders`. Nothing in it raises, but a sandbox that fails does."""
        path, name = file.path, printable(os.path.basename(file.path))
        if not path.lower().endswith(SUFFIXES):
            why = f"{name} is not a .py file or a notebook. For another language, use --command."
            return CheckedCode(path, result("unreadable", why), True)
        try:
            program = read_program(name, file.decoded(), self.name)
        except NotPython as error:
            return CheckedCode(path, result("error", str(error)))
        except SeveralTrain as error:
            return CheckedCode(path, result("unchecked", str(error)))
        except InputError as error:
            is_aside = isinstance(error, NothingTrains)
            return CheckedCode(path, result("unreadable", str(error)), is_aside)
        with closing(
            PythonFile(program, self.python, self.exercise.timeout, list(folders))
        ) as code:
            try:
                return CheckedCode(path, self.exercise.check(code))
            except InputError:
                raise
            except (TypeError, ValueError, LookupError, AttributeError):
                # The code wrote into the pipe that carries its replies.
                return CheckedCode(path, result("unchecked", "its replies could not be read."))

    def check_all(self, files: Sequence[HandedIn]) -> Work[dict[HandedIn, CheckedCode]]:
        pool, found = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_AT_ONCE)), {}
        try:
            for file, checked in zip(files, pool.map(self.check, files)):
                found[file] = checked
                yield len(found) / len(files)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return found
