"""What the user asks of a table, and finding the columns and values that they name."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from perceptron_tui.data.doubt import several_tables
from perceptron_tui.data.formats.lines import split_line
from perceptron_tui.data.formats.numerals import POINT, resembles_number
from perceptron_tui.data.formats.table import Column, Table, column_place
from perceptron_tui.support import (
    InputError,
    exact,
    listing,
    printable,
    quoted,
    shorten,
)
from perceptron_tui.support.errors import UnclearFile
from perceptron_tui.support.shell import shell_line


@dataclass(frozen=True)
class Choice:
    """What the user asked for, as typed."""

    label: str | None = None
    columns: str | None = None
    positive: str | None = None
    negative: str | None = None
    one_hot: str | None = None
    multiclass: bool = False
    classes: str | None = None
    missing: str | None = None


class ChoiceNeeded(UnclearFile):
    """The table is sound, but its label or its classes are open. `labels` are the likely ones."""

    def __init__(self, fact: str, way_out: str, table: Table, labels: list[Column]) -> None:
        super().__init__(fact, way_out)
        self.table, self.labels = table, labels


class ClassesNeeded(ChoiceNeeded):
    """The label is known, and has more than two classes."""


def find_column(table: Table, text: str, option: str) -> Column:
    headers = [column.header for column in table.columns]
    return table.columns[column_place(table.name, headers, text, option)]


def find_columns(table: Table, text: str, option: str = "--columns") -> list[Column]:
    headers = {column.header for column in table.columns}
    columns: list[Column] = []
    for part in [text] if text in headers else text.split(","):
        span = re.fullmatch(r"\s*(\d+)\s*-\s*(\d+)\s*", part)
        if span and part not in headers:
            first, last = (find_column(table, end, option).number for end in span.groups())
            if first > last:
                raise InputError(f"{option}: {part} runs backwards. Write {last}-{first}.")
            columns += table.columns[first - 1 : last]
        else:
            columns.append(find_column(table, part, option))
    if len(set(columns)) < len(columns):
        raise InputError(f"{option} names a column twice. Name each once.")
    return columns


def category(column: Column, text: str) -> str | None:
    """The column's own spelling of a label value: +1 and 1.0 both find 1."""
    number = POINT.read(text)
    word = unicodedata.normalize("NFC", text.strip()).casefold()
    keys = (word,) if number is None else (word, exact(number))
    return next((name for name in column.categories if name.casefold() in keys), None)


def split_values(column: Column, text: str) -> list[str]:
    """They are parted by commas, as in a line of CSV. One value may hold commas without quotes."""
    if not column.is_numeric and category(column, text) is not None:
        return [text]
    return split_line(text, ",")


def joined_values(values: Iterable[str]) -> str:
    csv.writer(line := io.StringIO(), lineterminator="").writerow(values)
    return line.getvalue()


def as_argument(text: str) -> str:
    return shell_line([printable(text)])


def column_name(column: Column) -> str:
    """Its name, or its number if a terminal in ASCII could garble the name."""
    header = column.header or ""
    is_plain = header and header.isascii() and header.isprintable() and not header.isdecimal()
    return header if is_plain else str(column.number)


def column_argument(column: Column) -> str:
    return as_argument(column_name(column))


def some_values(column: Column, most: int = 10) -> str:
    return listing((printable(shorten(name, 20)) for name in column.categories), most=most)


def has_slip(label: Column) -> bool:
    """Among labels 0 and 1, a lone O is a slip and not a third class. But 3+ is a class."""
    words = [] if label.words is None else label.words[label.is_word].tolist()
    odd = {word for word in set(words) if not re.fullmatch(r"\d+\+|[<>≤≥]=? ?\d+", word)}
    return bool(odd) and (len(words) == 1 or all(map(resembles_number, odd)))


def check_numbers(table: Table, column: Column) -> None:
    """Point at the first cell that is not a finite number."""
    faults = np.flatnonzero(column.is_word | np.isinf(column.values))
    if not len(faults):
        return
    row = faults[0]
    place = f"{table.place(row)}, {column.title}"
    if column.words is None or not column.words[row]:
        raise InputError(
            f"{place}: the value is infinite. Correct it, or write NA to drop the row."
        )
    if not column.is_numeric:
        raise UnclearFile(
            f"{table.name}: {column.title} holds text, not numbers.",
            "Choose other columns with --columns.",
        )
    numeric = [other for other in table.columns if other.is_numeric]
    has_no_number = len(numeric) > 1 and all(np.isnan(other.values[row]) for other in numeric)
    cells = [other.words[row] for other in numeric if other.words is not None]
    if has_no_number and not any(map(resembles_number, cells)) and 1 < row < len(table) - 1:
        raise several_tables(table.name, table.lines[row])
    raise InputError(
        f"{place}: {quoted(column.words[row])} is not a number. Correct it, write NA to drop the "
        "row, or choose other columns with --columns."
    )
