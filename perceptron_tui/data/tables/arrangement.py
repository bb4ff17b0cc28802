"""Refuses tables that are not one header above a list of points, and says what they are."""

import re

import numpy as np

from perceptron_tui.data.formats.numerals import resembles_number
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.support import Bools, InputError, exact, listing, quoted

_MAX_BLOCKS = 10


def check_not_side_by_side(table: Table) -> None:
    """As under x,y,x,y: read as one table, each row would join several points into one."""
    columns = [column for column in table.columns if column.header and not column.is_marked_input]
    names = [(column.header or "").casefold() for column in columns]
    # pandas tells a second x from the first by writing x.1.
    names = [stem if (stem := re.sub(r"\.\d$", "", name)) in names else name for name in names]
    if len(names) > 4 and names.count(names[0]) == 1 and (columns[0].is_id or columns[0].counts_up):
        columns, names = columns[1:], names[1:]
    width = len(set(names))
    if 1 < width < len(names) and names == names[:width] * (len(names) // width):
        raise InputError(
            f"{table.name}: the header repeats itself from {columns[width].title} on, so several "
            "tables or classes seem to stand side by side. Put them below one another, with a "
            "column for the label. If each row is one point, give each column its own name."
        )


def check_header_is_on_top(table: Table) -> None:
    """Sorting a file's lines moves its header in among the points, most often to the end."""
    columns = [c for c in table.columns if c.origin is None and c is not table.text]
    if len(columns) < 2 or any(column.header for column in columns):
        return
    row = _row_that_names_the_label(columns)
    if row is None and (row := _row_of_lone_words(columns, len(table))) is None:
        return
    names = listing(
        (quoted(_cell(column, row)) for column in columns if not column.is_missing[row]), most=4
    )
    raise InputError(
        f"{table.place(row)}: {names} look like the columns' names, as "
        "when a header was sorted with the rows. Move that line to the top, or remove it."
    )


def _cell(column: Column, row: int) -> str:
    return (column.words is not None and column.words[row]) or exact(column.values[row])


def _row_that_names_the_label(columns: list[Column]) -> int | None:
    """As in 0,1,label, where pandas has numbered the other columns."""
    last = columns[-1]
    if last.words is None or not last.has_at_most(len(last.values) // 2 + 1):
        return None
    names = [name for name in last.categories if name.casefold() in ("label", "class")]
    rows = np.flatnonzero(last.holds(names))
    return int(rows[0]) if len(rows) == 1 else None


def _row_of_lone_words(columns: list[Column], length: int) -> int | None:
    if columns[0].words is None and columns[0].is_missing.sum() == 1:  # pandas' index has no name
        columns = columns[1:]
    if any(column.words is None for column in columns):
        return None
    # Only numbers, and words that recur, can show that a cell does not belong among them.
    telling = [c for c in columns if c.is_numeric or c.has_at_most(length // 2 + 1)]
    if len(telling) < 2 or (length < 12 and not any(c.is_numeric for c in telling)):
        return None
    rows = np.flatnonzero(np.logical_and.reduce([_is_a_lone_word(c) for c in telling]))
    if len(rows) != 1:
        return None
    cells = [column.words[rows[0]] for column in columns if column.words is not None]
    return None if any(map(resembles_number, cells)) else int(rows[0])


def _is_a_lone_word(column: Column) -> Bools:
    if column.is_numeric:
        return column.is_word & (column.is_word.sum() == 1)
    return column.is_word & (np.bincount(column.codes + 1)[column.codes + 1] == 1)


def blocks_of_rows(table: Table) -> str:
    """For a table that has no label: where its lines suggest classes, what to do about them."""
    starts = np.flatnonzero(np.diff(table.lines) > 1) + 1
    sizes = np.diff([0, *starts[:_MAX_BLOCKS], len(table)])
    if not 0 < len(starts) < _MAX_BLOCKS or sizes.min() < 2 or table.line_word != "line":
        return ""
    return (
        f"Blank lines or comments part its rows into {len(sizes)} blocks, and the second begins "
        f"at line {table.lines[starts[0]]}. If each block is a class, end each line with a label."
    )
