"""Each command is the module of its name."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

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
