"""What every package may use: array types, errors, wording and long work."""

from perceptron_tui.support.arrays import EPSILON, Bools, Floats, Ints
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
