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
from perceptron_tui.marking.checking.uses import without_drawing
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
    shape, facts = _loaded(program := requests.get())
    reply(facts)
    script = _Script(program["in_script"])
    while shape:
        reply(script.answer(shape, requests.get()))
    threading.Event().wait()


class _Script:
    """Stands in for the part of the file that is not run, where the code reads its variables."""

    def __init__(self, variables: list[str]) -> None:
        self._variables = variables
        self._read: list[str] = []

    def answer(self, code: TrainingCode, request: Message) -> Message:
        for name in filter(_names_data, self._read):
            X, y = np.array(request["X"]), np.array(request["y"])
            data = y if fits(LABELS, name) else X if "x" in name.lower() else np.c_[X, y]
            setattr(sys.modules["submission"], name, data)
        reply = code.answer(request)
        if (missing := reply.get("undefined", "")) in self._variables and missing not in self._read:
            self._read.append(missing)
            return self.answer(code, request)
        return reply | {"from_script": self._read[:1]}


def _names_data(name: str) -> bool:
    return fits(f"x|{LABELS}|{TABLE}", name)


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        for kind, most in ((resource.RLIMIT_DATA, MEMORY), (resource.RLIMIT_FSIZE, _LARGEST_FILE)):
            with suppress(ValueError, OSError):  # a lower limit may be in force already
                resource.setrlimit(kind, (most, most))


def _loaded(program: Message) -> tuple[TrainingCode | None, Message]:
    """Runs the chosen statements. One that fails is passed over, as it may not be needed."""
    file, source = program["file"], program["source"]
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    module: Any = sys.modules.setdefault("submission", ModuleType("submission"))
    statements, failed = without_drawing(ast.parse(source)).body, []
    notes = _restore_old_names(source)
    sys.path[:0] = program["folders"]
    vars(module).update(__file__=file, __package__="submission", __path__=program["folders"])
    try:
        with quietly(), time_limit(program["timeout"]):
            for place in program["statements"]:
                try:
                    code = ast.Module([statements[place]], [])
                    exec(compile(code, file, "exec", program["flags"]), vars(module))
                except (Exception, SystemExit) as error:
                    if place in program["needed"]:
                        what = complaint(error).get("raised", "MemoryError")
                        failed.append(
                            f"Line {statements[place].lineno} could not run here: {what}."
                        )
        if not callable(target := getattr(module, program["name"], None)):
            raise Unclear(" ".join(failed[:1]) or f"{program['name']} is no function or class.")
        if (method := program["method"]) and not callable(getattr(target, method, None)):
            missing = f"{program['name']} has no method called {method}"
            return None, {"unclear": missing, "advice": ["Check the name."]}
        shape = TrainingCode(target, program["is_a_guess"], method)
        common = {"not_run": failed[:1], "notes": notes}
        return shape, {"ways": [way | common for way in shape.facts()["ways"]]}
    except SeveralMethods as doubt:
        example = f"{file}:{program['name']}.{doubt.example}"
        return None, {"unclear": str(doubt), "advice": [f"Name one, as in {example}."]}
    except Unclear as doubt:
        return None, {"unclear": str(doubt)}
    except TookTooLong as error:
        return None, complaint(error)


def _restore_old_names(source: str) -> list[str]:
    """Gives a note for each one that the source uses."""
    missing = {name: value for name, value in _OLD_NAMES.items() if name not in vars(np)}
    vars(np).update(missing, __all__=[*np.__all__, *missing])
    used = (name for name in missing if re.search(rf"\b(np|numpy)\.{name}\b", source))
    return [f"Today's NumPy has no np.{name}, so check supplied it." for name in used]
