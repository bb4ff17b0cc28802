"""Points as a small table to type in: a line for each, with its label last."""

import re
from dataclasses import replace

import numpy as np

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.editor import edited
from perceptron_tui.data.formats.numerals import is_number, resembles_number
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.choice import Choice, some_values
from perceptron_tui.data.tables.extraction import extract
from perceptron_tui.data.tables.selection import select
from perceptron_tui.support import InputError, exact, quoted

MAX_TYPED_CELLS = 20_000
_NAME = "The table"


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
