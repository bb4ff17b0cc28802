"""Picks the command, and turns every expected failure into a message and an exit status."""

import gc
import importlib
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from perceptron_tui import __version__
from perceptron_tui.core.fast.compiled import loop_in_use
from perceptron_tui.render.cells import Theme
from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import release_all
from perceptron_tui.support.files.writing import guarded

# Each command is the module of its name.
COMMANDS = {
    "run": "train, and print a summary",
    "analyze": "prove whether the data are separable; find the margin and bound",
    "datasets": "list the built-in data",
    "generate": "write data as CSV, or as ARFF if they are sparse",
    "trials": "repeat a run many times, and report how the results vary",
    "compare": "compare several learners on the same data",
    "hoeffding": "measure how far the test error is from the training error",
    "lesson": "list the guided lessons, or open one",
    "check": "run your code, or each student's, and test it",
    "diagnose": "check the weights that your program, or each student's, printed",
    "worksheet": "write an exercise and its answers for each student",
}


@contextmanager
def without_collecting() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def dispatch(words: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    release_all()
    output, errors = guarded(sys.stdout, "standard output"), guarded(sys.stderr, None)
    with redirect_stdout(output), redirect_stderr(errors):
        try:
            try:
                return _run(words)
            finally:
                output.flush()
        except InputError as error:
            message = str(error)
        except MemoryError:
            message = "There is not enough memory for that. Use less data."
        clean = Theme.detect(errors, ascii="--ascii" in words).text
        print("perceptron-tui:", "\n".join(map(clean, message.split("\n"))), file=errors)
        return 2


def _run(words: list[str]) -> int:
    if "--version" in words:
        print(f"perceptron-tui {__version__}", flush=True)
        print(loop_in_use(), file=sys.stderr)  # scripts read the version from standard output
        return 0
    first = next((i for i, word in enumerate(words) if word not in ("--ascii", "--json")), 0)
    name = words.pop(first) if words and words[first] in COMMANDS else "simulator"
    with without_collecting():
        command = importlib.import_module(f"perceptron_tui.cli.{name}")
    return command.main(words)
