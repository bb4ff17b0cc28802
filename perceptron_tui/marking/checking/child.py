"""The process in which someone's file runs. It is sent only inputs, a line of JSON at a time."""

import ast
import json
import linecache
import os
import queue
import re
import sys
import threading
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from perceptron_tui.marking.checking.names import LABELS, TABLE, SeveralMethods, Unclear, fits
from perceptron_tui.marking.checking.shapes import (
    Message,
    TrainingCode,
    complaint,
    quietly,
)
from perceptron_tui.marking.checking.uses import (
    GUARD,
    ONE_NUMBER,
    guarded,
    with_old_numbers,
    without_drawing,
)
from perceptron_tui.support.time_limit import TookTooLong, time_limit

MEMORY = 2 * 2**30
_LARGEST_FILE = 2**24
# Textbooks still use these names, which NumPy has dropped.
_OLD_NAMES = {
    "float": float, "int": int, "float_": np.float64, "mat": np.asmatrix, "alltrue": np.all,
    "Inf": np.inf, "infty": np.inf, "NaN": np.nan, "in1d": np.isin,
}  # fmt: skip


def serve() -> None:
    requests: queue.Queue[Message] = queue.Queue()
    lines, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "w", encoding="ascii")

    def listen() -> None:
        for line in lines:
            requests.put(json.loads(line))
        os._exit(0)  # nobody is waiting any more, and a container could outlive its client

    def reply(message: Message) -> None:
        print(json.dumps(message), file=replies, flush=True)

    _limit_resources()
    sys.stdin = open(os.devnull, encoding="ascii")  # noqa: SIM115
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    reply({"is_ready": True})
    threading.Thread(target=listen, daemon=True).start()
    script = _Script(requests.get())
    reply(script.load())
    while True:
        reply(script.answer(requests.get()))


class _Script:
    """Runs what is needed of the file, and stands in for the rest where the code relies on that."""

    def __init__(self, program: Message) -> None:
        self._program = program
        self._module: Any = sys.modules.setdefault("submission", ModuleType("submission"))
        self._common: Message = {"file": program["file"]}
        self._read: list[str] = []  # the script's variables that the code uses
        self._passed_over: list[Message] | None = None  # errors, if that is allowed

    def load(self) -> Message:
        name, method = self._program["name"], self._program["method"]
        try:
            with quietly(), time_limit(self._program["timeout"]):
                failed = self._run_the_statements()[:1]
            if not callable(target := getattr(self._module, name, None)):
                raise Unclear(" ".join(failed) or f"{name} is no function or class.")
            if method and not callable(getattr(target, method, None)):
                missing = f"{name} has no method called {method}"
                return {"unclear": missing, "advice": ["Check the name."]}
            self._code = TrainingCode(target, self._program["is_a_guess"], method)
        except SeveralMethods as doubt:
            example = f"{self._program['file']}:{name}.{doubt.example}"
            return {"unclear": str(doubt), "advice": [f"Name one, as in {example}."]}
        except Unclear as doubt:
            return {"unclear": str(doubt)}
        except TookTooLong as error:
            return complaint(error)
        self._common["not_run"] = failed
        return self._code.facts() | self._common

    def _run_the_statements(self) -> list[str]:
        """One that fails is passed over, as it may not be needed. Says which needed ones did."""
        program, names = self._program, vars(self._module)
        file, source = program["file"], program["source"]
        linecache.cache[file] = len(source), None, source.splitlines(True), file
        statements, failed = guarded(with_old_numbers(without_drawing(ast.parse(source)))).body, []
        self._common["notes"] = _restore_old_names(source)
        sys.path[:0] = program["folders"]
        names.update(__file__=file, __package__="submission", __path__=program["folders"])
        names |= {GUARD: self._passes_over, ONE_NUMBER: _one_number}
        for place in program["statements"]:
            try:
                code = ast.Module([statements[place]], [])
                exec(compile(code, file, "exec", program["flags"]), names)
            except (Exception, SystemExit) as error:
                if place in program["needed"]:
                    what = complaint(error).get("raised", "MemoryError")
                    failed.append(f"Line {statements[place].lineno} could not run here: {what}.")
        return failed

    def _passes_over(self) -> bool:
        """The first error must not be a wrong name or type, which would fail on any data."""
        error = sys.exc_info()[1]
        is_misspelt = isinstance(error, NameError) and error.name not in self._program["bound"]
        is_a_fault = is_misspelt or isinstance(error, TypeError | AttributeError)
        is_a_fault &= not self._passed_over  # it may follow from the first
        if error is None or is_a_fault or self._passed_over is None:
            return False
        self._passed_over = self._passed_over or [complaint(error)]
        return True

    def answer(self, request: Message) -> Message:
        if "X" not in request:
            return self._code.answer(request) | self._common
        for name in filter(_names_data, self._read):
            X, y = np.array(request["X"]), np.array(request["y"])
            data = y if fits(LABELS, name) else X if "x" in name.lower() else np.c_[X, y]
            setattr(self._module, name, data)
        self._passed_over = [] if request["passes_over_errors"] else None
        reply = self._code.answer(request)
        missing = reply.get("undefined", "")
        if missing in self._program["in_script"] and missing not in self._read:
            self._read.append(missing)
            return self.answer(request)
        if self._passed_over is not None:
            return reply | {"passed_over": next(iter(self._passed_over), None)}
        return reply | {"from_script": self._read[:1]}


def _names_data(name: str) -> bool:
    return fits(f"x|{LABELS}|{TABLE}", name)


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, MEMORY), (resource.RLIMIT_FSIZE, _LARGEST_FILE)):
            with suppress(ValueError, OSError):  # a lower limit may be in force already
                resource.setrlimit(kind, (most, most))


def _restore_old_names(source: str) -> list[str]:
    """Gives a note for each one that the source uses."""
    missing = {name: value for name, value in _OLD_NAMES.items() if name not in vars(np)}
    vars(np).update(missing, __all__=[*np.__all__, *missing])
    used = (name for name in missing if re.search(rf"\b(np|numpy)\.{name}\b", source))
    return [f"Today's NumPy has no np.{name}, so check supplied it." for name in used]


def _one_number(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
