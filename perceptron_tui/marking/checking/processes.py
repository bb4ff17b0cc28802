"""Runs someone's code in another process, and stops it at a limit of time, memory and output."""

import inspect
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from queue import Empty, Queue
from typing import IO, Any

from perceptron_tui.marking.checking import child, names, shapes, signatures, uses, ways, weights
from perceptron_tui.marking.checking.calling import csv_lines
from perceptron_tui.marking.checking.programs import SourceFile
from perceptron_tui.marking.checking.shapes import Message
from perceptron_tui.support import InputError, printable, shorten, time_limit
from perceptron_tui.support.shell import shell_line

_MOST_OUTPUT = 20 * 2**20
_SECONDS_TO_START = 60  # for a sandbox, and not for the code in it
_GRACE = 0.5  # seconds in which a child can say where it was stopped
# A sandbox need not have this package: the first line of input brings the modules.
_BOOTSTRAP = (
    "import json, sys, types; "
    "[exec(compile(text, '<frozen>', 'exec'), vars(sys.modules.setdefault(name, "
    "types.ModuleType(name)))) for name, text in json.loads(sys.stdin.buffer.readline())]; "
    f"sys.modules['{child.__name__}'].serve()"
)
_SENT = time_limit, names, uses, signatures, ways, weights, shapes, child
_NUMBER = r"(?<![\w.])[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


class _Process:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process, self.printed, self.errors = process, 0, b""
        self.lines: Queue[bytes] = Queue()  # an empty one ends them
        self.to_send: Queue[bytes] = Queue()
        jobs = (
            (self._read, process.stdout),
            (self._read, process.stderr),
            (self._write, process.stdin),
        )
        self.threads = [threading.Thread(target=job, args=[on], daemon=True) for job, on in jobs]
        for thread in self.threads:
            thread.start()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while line := stream.readline(2**20):
                self.printed += len(line)
                if self.printed > _MOST_OUTPUT:
                    self.kill()
                    break
                if stream is self.process.stdout:
                    self.lines.put(line)
                else:
                    self.errors = (self.errors + line)[-2000:]
        if stream is self.process.stdout:
            self.lines.put(b"")

    def _write(self, stream: IO[bytes]) -> None:
        """In a thread, because a program that does not read would make it wait for ever."""
        with suppress(OSError), stream:
            for content in iter(self.to_send.get, b""):
                stream.write(content)
                stream.flush()

    def last_error(self) -> str:
        self.threads[1].join(_GRACE)
        return shorten(self.errors.decode(errors="replace").strip().rpartition("\n")[2], 300)

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self.process.kill()
            else:
                os.killpg(self.process.pid, signal.SIGKILL)


@contextmanager
def _started(words: Sequence[str], folder: str | None) -> Iterator[_Process]:
    settings = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MPLBACKEND": "Agg"}
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    try:
        process = subprocess.Popen(
            words, cwd=folder, env=os.environ | settings, start_new_session=True, **pipes
        )
    except OSError as error:
        raise InputError(
            f"{words[0]} cannot be started: {error.strerror}. Check its name."
        ) from None
    running = _Process(process)
    try:
        yield running
    finally:
        running.to_send.put(b"")
        running.kill()
        process.wait()


class PythonFile:
    """One process serves every call, until it has to be stopped."""

    def __init__(
        self, program: SourceFile, python: Sequence[str], timeout: float, folders: list[str]
    ) -> None:
        """`python` starts Python, in any sandbox. The program may import from `folders`."""
        self._python, self._stack = python, ExitStack()
        self._program: Message = asdict(program) | {"timeout": 2 * timeout, "folders": folders}
        self._running: _Process | None = None

    def facts(self) -> Message:
        folder = self._stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        words = [*self._python, "-B", "-c", _BOOTSTRAP]
        self._running = running = self._stack.enter_context(_started(words, folder))
        modules = [(m.__name__, inspect.getsource(m)) for m in _SENT]
        if "is_ready" not in self._ask(modules, _SECONDS_TO_START):
            raise InputError(
                f"{shell_line(self._python)} did not start a Python that has numpy, and "
                f"reads its input. {printable(running.last_error())}".strip()
            )
        return self._ask(self._program, self._program["timeout"])

    def answer(self, request: Message) -> Message:
        if self._running is None and "name" not in (facts := self.facts()):
            return facts
        return self._ask(request, request.get("timeout") or self._program["timeout"])

    def _ask(self, message: Any, seconds: float) -> Message:
        assert self._running is not None
        self._running.to_send.put(json.dumps(message).encode() + b"\n")
        try:
            return dict(json.loads(self._running.lines.get(timeout=seconds + _GRACE)))
        except Empty:
            reply = {"stopped": "time"}
        except (ValueError, TypeError, RecursionError):
            reply = {"ended": "ended its process"}
        self.close()
        return reply

    def close(self) -> None:
        self._running = None
        self._stack.close()


class Command:
    """A program in any language, which is started once for each case."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = list(words)

    def facts(self) -> Message:
        call = f"{shell_line(self._words)} {{epochs}}"
        return {"name": "the program", "call": call, "takes_epochs": True, "is_a_command": True}

    def answer(self, request: Message) -> Message:
        with _started([*self._words, str(request["epochs"])], None) as running:
            if sys.platform == "linux":
                import resource

                with suppress(OSError, ValueError):
                    resource.prlimit(running.process.pid, resource.RLIMIT_DATA, (child.MEMORY,) * 2)
            running.to_send.put("".join(f"{line}\n" for line in csv_lines(request)).encode())
            running.to_send.put(b"")
            running.threads[0].join(request["timeout"])
            try:
                status = running.process.wait(0 if running.threads[0].is_alive() else _GRACE)
            except subprocess.TimeoutExpired:
                return {"stopped": "time"}
        if running.printed > _MOST_OUTPUT:
            return {"stopped": "output"}
        if status:
            return {"ended": f"exited with status {status}", "where": [running.last_error()]}
        lines = [line.decode(errors="replace").strip() for line in iter(running.lines.get, b"")]
        last = next(filter(None, reversed(lines)), "")
        numbers = re.findall(_NUMBER, re.sub(r"^\[1\] ", "", last))  # R numbers its lines
        if not numbers:
            return {"returned": repr(shorten(last, 60)) if last else "nothing"}
        return {"weights": list(map(float, numbers))}
