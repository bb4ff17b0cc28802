"""The weights that someone's program printed, and how exactly it printed them."""

from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from perceptron_tui.marking.diagnose.fields import NUMBER
from perceptron_tui.marking.diagnose.vectors import (
    MARKER,
    UnclearPrintout,
    Vector,
    weight_vectors,
    wrong_size,
)
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, InputError, quoted


@dataclass(frozen=True, eq=False)
class Printout:
    rows: Floats  # with no row repeating the one before it
    noise: Floats  # how far each number may have drifted in the program's own arithmetic
    rounding: Floats  # and how much further, if printing rounded it
    lines: list[int]  # where each row was printed
    lines_read: list[int]  # with the repeats
    lacks_bias: bool = False  # its column then holds 0
    is_marked: bool = False  # with the statement that is meant to follow each update

    def part(self, start: int, stop: int) -> "Printout":
        rows = np.s_[start:stop]
        return replace(
            self,
            rows=self.rows[rows],
            noise=self.noise[rows],
            rounding=self.rounding[rows],
            lines=self.lines[rows],
        )

    @property
    def different_changes(self) -> int:
        """From one row to the next, as far as the digits show. The first few are enough."""
        changes = np.diff(self.rows[:200], axis=0)
        tolerance = 4 * (self.noise + self.rounding)[:200].max()
        return sum(
            not (np.abs(changes[:i] - change).max(axis=1) <= tolerance).any()
            for i, change in enumerate(changes)
        )


def read_printout(text: str, problem: Problem) -> Printout:
    size = len(problem.learner.start)
    vectors = weight_vectors(text, problem)
    lacks_bias = problem.bias and all(len(numbers) == size - 1 for numbers, _ in vectors)
    if lacks_bias:
        vectors = [Vector([*numbers, "0"], lines) for numbers, lines in vectors]
    for vector in vectors:
        _check(vector, size)
    digits = [list(map(Decimal, vector.numbers)) for vector in vectors]
    rows = np.array(digits, dtype=float)
    if not (np.abs(rows) < 1e120).all():
        raise InputError("It has weights beyond 1e120. Print only the start of the run.")
    largest = np.maximum.accumulate(np.abs(rows).max(axis=1))[:, None]
    is_new = np.append(True, (np.abs(np.diff(rows, axis=0)) > 1e-12 * largest[1:]).any(axis=1))
    if len(rows) > 1 and _is_summary(digits[-1], digits[-2]):
        is_new[-1] = False
    noise = rounding = np.zeros(rows.shape)
    # Whole weights on whole data are exact, however few digits they show.
    if (rows % 1).any() or (problem.features % 1).any():
        single_precision = 2e-7 * largest * np.sqrt(is_new.cumsum())[:, None]
        noise, rounding = noise + single_precision, _rounding(rows, digits)
    lines = [vector.lines[0] for vector, new in zip(vectors, is_new) if new]
    lines_read = sorted({line for vector in vectors for line in vector.lines})
    kept = rows[is_new], noise[is_new], rounding[is_new]
    return Printout(*kept, lines, lines_read, lacks_bias, is_marked=MARKER in text)


def _check(vector: Vector, size: int) -> None:
    for word in vector.numbers:
        if not NUMBER.fullmatch(word):
            raise UnclearPrintout(
                f"Line {vector.lines[0]:,} has {quoted(word)}, which is not a finite number."
            )
    if len(vector.numbers) != size:
        raise wrong_size(vector, size)


def _is_summary(last: list[Decimal], before: list[Decimal]) -> bool:
    """Whether the last row is the one before it again, in fewer decimals."""
    places, more_places = (min(int(d.as_tuple().exponent) for d in row) for row in (last, before))
    half = Decimal(5).scaleb(places - 1)
    return more_places < places < -1 and all(abs(a - b) <= half for a, b in zip(last, before))


def _rounding(rows: Floats, digits: list[list[Decimal]]) -> Floats:
    """Trailing zeros are often dropped, so a column's longest number shows its precision."""
    last = np.array([[int(number.as_tuple().exponent) for number in row] for row in digits])
    first = np.array([[number.adjusted() for number in row] for row in digits])
    figures, last_place = (first - last + 1).max(axis=0), last.min(axis=0)
    whole = ~(rows % 1).any(axis=0)  # such as a bias of 1, -2, 0: it says nothing of precision
    figures[whole], last_place[whole] = figures.max(), last_place.min()
    places = np.where(rows == 0, last_place, np.maximum(first - figures + 1, last_place))
    # numpy prints eight decimals, but changes to scientific notation row by row.
    numpy_prints = 5e-9 * (last_place < -8) * min(np.abs(rows).max(), 1)
    return np.maximum(0.5 * 10.0 ** places.clip(max=120), numpy_prints)
