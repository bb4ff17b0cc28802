"""What every package may use: array types, errors, wording and long work."""

import sys
from typing import Any

from numpy.typing import NDArray

from perceptron_tui.support.errors import InputError, flag
from perceptron_tui.support.text import (
    count,
    exact,
    listing,
    printable,
    quoted,
    shorten,
    suggestion,
)
from perceptron_tui.support.work import Work, batches, finish

# These are for the reader: numpy's stubs infer the wrong element type too often to enforce it.
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]

EPSILON = sys.float_info.epsilon

__all__ = [
    "EPSILON",
    "Bools",
    "Floats",
    "InputError",
    "Ints",
    "Work",
    "batches",
    "count",
    "exact",
    "finish",
    "flag",
    "listing",
    "printable",
    "quoted",
    "shorten",
    "suggestion",
]
