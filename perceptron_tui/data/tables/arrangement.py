"""Refuses tables that are not one header above a list of points, and says what they are."""

import numpy as np

from perceptron_tui.arrays import Bools
from perceptron_tui.data.formats.numerals import resembles_number
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.errors import InputError
from perceptron_tui.text import listing, quoted

_MAX_BLOCKS = 10


def check_not_side_by_side(table: Table) -> None:
    """As under x,y,x,y: read as one table, each row would join several points into one."""
    columns = [column for column in table.columns if column.header and not column.is_marked_input]
    names = [(column.header or "").casefold() for column in columns]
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
    if len(columns) < 2 or any(column.header or column.words is None for column in columns):
        return
    # Only numbers, and words that recur, can show that a cell does not belong among them.
    telling = [c for c in columns if c.is_numeric or c.has_at_most(len(table) // 2 + 1)]
    if len(telling) < 2 or (len(table) < 12 and not any(c.is_numeric for c in telling)):
        return
    rows = np.flatnonzero(np.logical_and.reduce([_is_a_lone_word(c) for c in telling]))
    if len(rows) != 1:
        return
    cells = [column.words[rows[0]] for column in columns if column.words is not None]
    if not any(map(resembles_number, cells)):
        names = listing(map(quoted, cells), most=4)
        raise InputError(
            f"{table.place(rows[0])}: {names} look like the columns' names, as "
            "when a header was sorted with the rows. Move that line to the top, or remove it."
        )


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
