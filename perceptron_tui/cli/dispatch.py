"""Picks the command, and turns every expected failure into a message and an exit status."""

import importlib
import io
import sys
from contextlib import redirect_stderr, redirect_stdout

from perceptron_tui import __version__
from perceptron_tui.cli.commands import COMMANDS, without_collecting
from perceptron_tui.core.fast.compiled import loop_in_use
from perceptron_tui.render.cells import Theme
from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import release_all
from perceptron_tui.support.files.writing import guarded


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
