"""Excel workbooks, through openpyxl."""

import io
import unicodedata
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any
from xml.etree import ElementTree

import numpy as np

from perceptron_tui.data.formats.formulas import UnsavedFormula, no_saved_value, refuse_formulas
from perceptron_tui.data.formats.grid import table_of_grid, table_of_transposed, without_titles
from perceptron_tui.data.formats.heading import filled_width
from perceptron_tui.data.formats.numerals import is_number
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.sheet_xml import SheetXml, with_merged_cells
from perceptron_tui.data.formats.table import Row, Table
from perceptron_tui.support import InputError, listing, quoted
from perceptron_tui.support.files.reading import MAX_BYTES
from perceptron_tui.support.limits import check_shape

_MOST_TOTALS = 3  # rows below a table


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_xlsx(content: bytes, name: str, options: ReadOptions) -> Table:
    with _opened(content, name, options) as (sheet, notes):
        xml = SheetXml(content, sheet)
        unsaved = [f for f in xml.unsaved_formulas if not 0 < f.line <= (options.skip_rows or 0)]
        rows = _rows_of_points(xml, sheet, name, options, notes)
        try:
            if options.transpose:
                table = table_of_transposed(name, lying := list(rows), False, [])
                unsaved = _turned(unsaved, without_titles(name, lying)[0])
            else:
                table = table_of_grid(name, rows, False, [])
        except InputError:
            if len(unsaved) > _MOST_TOTALS:  # they may be why the rest is no table
                refuse_formulas(name, unsaved)
            raise
    refuse_formulas(name, (formula for formula in unsaved if not formula.line))
    if unsaved:
        notes.append(f"No {no_saved_value(unsaved)}. Those cells are not used.")
    return replace(table, notes=(*notes, *table.notes), unsaved=_among_points(unsaved, table))


def _turned(formulas: list[UnsavedFormula], rows: list[Row]) -> list[UnsavedFormula]:
    """Their places once these rows are columns. Column 0 is none, and a row below them is last."""
    numbers = {line: number for number, (line, _) in enumerate(rows, 1)}
    last = max(numbers)
    return [
        f._replace(line=f.column, column=numbers.get(f.line, len(rows) + 1 if f.line > last else 0))
        for f in formulas
    ]


def _among_points(formulas: list[UnsavedFormula], table: Table) -> tuple[UnsavedFormula, ...]:
    """Not those in a title, or in a few rows of totals that hold no number of their own."""
    has_number = reduce(or_, (~np.isnan(column.values) for column in table.columns))
    first, last = table.lines[0], max(table.lines[has_number].tolist() or table.lines.tolist())
    are_totals = len({f.line for f in formulas if f.line > last}) <= _MOST_TOTALS
    return tuple(f for f in formulas if f.line >= first and (f.line <= last or not are_totals))


def cells_as_written(content: bytes, table: Table, column: int) -> list[str]:
    """One column of a table that was read from this workbook. Here NA is not a missing value."""
    with _opened(content, table.name, table.options) as (sheet, notes):
        rows = _rows_of_points(SheetXml(content, sheet), sheet, table.name, table.options, notes)
        if table.options.transpose:
            found = dict(enumerate(without_titles(table.name, rows)[0][column - 1][1], 1))
        else:
            found = {line: cells[column - 1] for line, cells in rows if len(cells) >= column}
    return [found.get(line, "").strip() for line in table.lines.tolist()]


@contextmanager
def open_sheet(
    content: bytes, name: str, options: ReadOptions
) -> Iterator[tuple[Iterator[Row], list[str]]]:
    """The rows that hold anything, and any note on which sheet they are from."""
    with _opened(content, name, options) as (sheet, notes):
        yield _unskipped(_rows(sheet, name, options.transpose), options), notes


def _rows_of_points(
    xml: SheetXml, sheet: Any, name: str, options: ReadOptions, notes: list[str]
) -> Iterator[Row]:
    """It adds to `notes` once the last row has been taken."""
    rows = _rows(sheet, name, options.transpose)
    if options.transpose:  # a name before a row of formulas must not pass for a title
        counts = Counter(formula.line for formula in xml.unsaved_formulas)
        rows = ((n, cells + ["NA"] * (len(cells) == 1 < counts[n])) for n, cells in rows)
    if merged := xml.merged_ranges():
        rows = with_merged_cells(rows, merged, options.transpose, notes)
    return _unskipped(rows, options)


def _unskipped(rows: Iterator[Row], options: ReadOptions) -> Iterator[Row]:
    return (row for row in rows if row[0] > (options.skip_rows or 0))


@contextmanager
def _opened(content: bytes, name: str, options: ReadOptions) -> Iterator[tuple[Any, list[str]]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_BYTES:
            raise InputError(
                f"{name} unpacks to more than the limit of {MAX_BYTES >> 20} MB. "
                "Save just the table as CSV."
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            yield _choose_sheet(content, name, options)
    except InputError:
        raise
    except Exception:  # a damaged archive can fail anywhere in zipfile, the XML parser or openpyxl
        raise InputError(
            f"{name} is not a readable .xlsx workbook or zip archive. It may be damaged or cut "
            "short. Fetch it again, or save it again as .xlsx or CSV."
        ) from None


def sheet_names(content: bytes) -> list[str]:
    """Those that are visible. There are none if this is not a readable workbook."""
    if not is_zip(content):
        return []
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open("xl/workbook.xml") as f:
            sheets = ElementTree.fromstring(f.read(2**20)).iterfind(".//{*}sheet")
    except Exception:  # a damaged archive can fail anywhere in zipfile or the XML parser
        return []
    return [s.get("name", "") for s in sheets if s.get("state", "visible") == "visible"]


def _choose_sheet(content: bytes, name: str, options: ReadOptions) -> tuple[Any, list[str]]:
    import openpyxl

    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    for sheet in sheets.values():
        sheet.reset_dimensions()  # the stated size is often wrong
    notes = []
    if found := [title for title in options.spellings(options.sheet) if title in sheets]:
        sheet = sheets[found[0]]
        if options.is_test_file:
            notes.append(f"Read the sheet {quoted(sheet.title)}.")
    elif options.sheet and not options.is_side_file:
        known = listing(map(quoted, sheets), "or")
        raise InputError(f"--sheet: {name} has no sheet {quoted(options.sheet)}. Use {known}.")
    else:
        visible = [sheet for sheet in sheets.values() if sheet.sheet_state == "visible"]
        sheet = max(visible, key=lambda sheet: _likeness_to_data(sheet, name))
        if len(sheets) > 1:
            notes.append(f"Read the sheet {quoted(sheet.title)}. For another, use --sheet.")
    return sheet, notes


def _likeness_to_data(sheet: Any, name: str) -> int:
    """3 for rows of numbers, 2 for categories, 1 for anything else, such as notes; 0 if empty."""
    rows = [[c for c in cells if c] for _, cells in islice(_rows(sheet, name, True), 60)]
    wide = [cells for cells in rows if len(cells) > 1]
    brief = [
        cells for cells in wide if sum(len(cell.split()) > 3 for cell in cells) < len(cells) - 1
    ]
    numeric = sum(any(map(is_number, cells)) for cells in brief)
    if numeric > 1 and 2 * numeric >= len(wide):
        return 3
    if len(brief) > 2 and len({cells[-1] for cells in brief}) < len(brief):
        return 2
    return min(len(rows), 1)


def _rows(sheet: Any, name: str, may_be_wide: bool) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        width = filled_width(cells)
        check_shape(name, line, 1 if may_be_wide else width)
        if width:
            yield line, cells[:width]


def _text(value: object) -> str:
    if isinstance(value, float):
        # With a fourth decimal it cannot be mistaken for a number with grouped thousands.
        text = repr(value)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return "" if value is None else unicodedata.normalize("NFC", str(value))
