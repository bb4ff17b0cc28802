"""Changing points by hand, with undo: one at a time, or as a small table to type in."""

import re
from collections import deque
from dataclasses import replace

import numpy as np

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.numerals import is_number, resembles_number
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.choice import Choice, some_values
from perceptron_tui.data.tables.extraction import extract
from perceptron_tui.data.tables.selection import select
from perceptron_tui.support import Floats, InputError, exact, quoted

MAX_EDITED_CELLS = 100_000
UNDO_DEPTH = 200
MAX_TYPED_CELLS = 20_000
_NAME = "The table"


class Editor:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = self.original = dataset
        self._saved = dataset
        self.may_be_lost = False  # the user has just said so, and need not be asked again
        self._earlier: deque[Dataset] = deque(maxlen=UNDO_DEPTH)

    @property
    def unsaved(self) -> bool:
        return self.dataset is not self._saved

    def mark_saved(self) -> None:
        self._saved = self.dataset

    def add(self, point: Floats, label: float) -> None:
        self._change(np.vstack([self.dataset.points, point]), np.append(self.dataset.labels, label))

    def move(self, row: int, point: Floats, same_drag: bool) -> None:
        """One undo takes back a whole drag."""
        points = self.dataset.points.copy()
        points[row] = point
        self._change(points, self.dataset.labels)
        if same_drag and len(self._earlier) > 1:
            self._earlier.pop()

    def flip(self, row: int) -> None:
        labels = self.dataset.labels.copy()
        labels[row] *= -1
        self._change(self.dataset.points, labels)

    def delete(self, row: int) -> None:
        if len(self.dataset) == 1:
            raise InputError("That is the last point. Add another before deleting it.")
        self._change(np.delete(self.dataset.points, row, 0), np.delete(self.dataset.labels, row))

    def use(self, dataset: Dataset) -> None:
        """Make these the points, as one edit."""
        if dataset.points.size > MAX_EDITED_CELLS:
            raise InputError(f"The editor has a limit of {MAX_EDITED_CELLS:,} cells. Use a sample.")
        self._earlier.append(self.dataset)
        self.dataset = dataset

    @property
    def previous(self) -> Dataset:
        if not self._earlier:
            raise InputError("There is nothing to undo.")
        return self._earlier[-1]

    def undo(self) -> None:
        self.dataset = self.previous
        self._earlier.pop()

    def _change(self, points: Floats, labels: Floats) -> None:
        self.use(edited(self.dataset, points, labels))


def edited(dataset: Dataset, points: Floats, labels: Floats) -> Dataset:
    name = dataset.name.removesuffix(" (edited)") + " (edited)"
    return replace(dataset, name=name, points=points, labels=labels, target=None, unfilled=None)


def as_text(dataset: Dataset) -> str:
    if dataset.points.size > MAX_TYPED_CELLS:
        raise InputError(
            f"The table has a limit of {MAX_TYPED_CELLS:,} cells. Press w to save the points, "
            "and edit that file."
        )
    rows = [[*map(exact, x), f"{y:+.0f}"] for x, y in zip(dataset.points, dataset.labels)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "".join("  ".join(map(str.rjust, row, widths)) + "\n" for row in rows)


def read_points(text: str, before: Dataset) -> Dataset:
    """Stricter than with a file: no typed line or column is ever left out."""
    lines = [_spaced(line) for line in text.splitlines()]
    try:
        table = read_table("\n".join(lines).encode(errors="replace"), _NAME)
    except InputError as error:
        raise InputError(str(error).replace(", with NA for a missing value", "")) from None
    _check_complete(table, lines)
    *inputs, label = table.columns
    if not inputs:
        raise InputError("Each line needs a point and then its label, like 2 -3 +1.")
    for column in inputs:
        _check_numbers(table, column)
    if not label.has_at_most(2):
        raise InputError(
            f"A line ends with its label, and these lines have more than two kinds: "
            f"{some_values(label)}. Use +1 and -1."
        )
    choice = Choice(str(label.number), f"1-{len(inputs)}")
    typed = extract(table, select(table, choice))
    if not _is_a_revision(typed, before) or any(column.header for column in inputs):
        return replace(typed, name="typed points", layout=None)
    if typed.classes != ("-1", "1"):
        before = replace(before, classes=typed.classes, notes=typed.notes, layout=None)
    return edited(before, typed.points, typed.labels)


def _spaced(line: str) -> str:
    """(1, 2), +1 is respelled as 1 2 +1, so that it can stand among the other lines."""
    has_words = re.search(r"[A-DF-Za-df-z]", line)
    may_be_decimal = re.search(r",\S", line) and not re.search(r"[(\[]", line)
    if has_words or may_be_decimal:
        return line
    return " ".join(re.sub(r"[][(),]", " ", line).split())


def _check_complete(table: Table, lines: list[str]) -> None:
    read = set(table.lines.tolist())
    for number, line in enumerate(lines, 1):
        words = re.split(r"[\s,;|]+", line.partition("#")[0])
        if number not in read and any(is_number(w) or resembles_number(w) for w in words):
            raise InputError(
                f"{_NAME}, line {number}: this is not like the other lines. Give each the same "
                "number of coordinates, and then a label."
            )
    missing = np.any([column.is_missing for column in table.columns], axis=0)
    if missing.any():
        raise InputError(f"{table.place(int(missing.argmax()))}: a value is missing. Fill it in.")


def _check_numbers(table: Table, column: Column) -> None:
    if (faults := ~np.isfinite(column.values)).any():
        row = int(faults.argmax())
        word = "" if column.words is None else column.words[row]
        cell = quoted(word) if word else "infinity"
        raise InputError(f"{table.place(row)}: {cell} is not a number. Write them like -2 or 0.5.")


def _is_a_revision(typed: Dataset, before: Dataset) -> bool:
    """Whether most of the points were there before, so that the data's names still hold."""
    known = set(map(tuple, before.points.tolist()))
    return 2 * sum(tuple(point) in known for point in typed.points.tolist()) > len(typed)
