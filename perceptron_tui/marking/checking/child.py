"""The process in which someone's file runs. It is sent only inputs, a line of JSON at a time."""

import ast
import json
import linecache
import os
import queue
import sys
import threading
from contextlib import suppress
from types import ModuleType
from typing import Any

from perceptron_tui.marking.checking.names import Unclear
from perceptron_tui.marking.checking.shapes import (
    Message,
    TrainingCode,
    complaint,
    quietly,
)
from perceptron_tui.support.time_limit import TookTooLong, time_limit

MEMORY = 2 * 2**30
_LARGEST_FILE = 2**24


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
    shape, facts = _loaded(requests.get())
    reply(facts)
    while shape:
        reply(shape.answer(requests.get()))
    threading.Event().wait()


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
    statements, failed = ast.parse(source).body, []
    sys.path[:0] = program["folders"]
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
        shape = TrainingCode(target, program["is_a_guess"])
        return shape, {"ways": [way | {"not_run": failed[:1]} for way in shape.facts()["ways"]]}
    except Unclear as doubt:
        return None, {"unclear": str(doubt)}
    except TookTooLong as error:
        return None, complaint(error)
