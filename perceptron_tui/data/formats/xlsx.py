"""Excel workbooks, through openpyxl."""

import io
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from perceptron_tui.data.formats.grid import table_of_grid, table_of_transposed
from perceptron_tui.data.formats.heading import filled_width
from perceptron_tui.data.formats.numerals import is_number
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.sheet_xml import SheetXml, with_merged_cells
from perceptron_tui.data.formats.table import Row, Table
from perceptron_tui.data.limits import check_shape
from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import MAX_BYTES
from perceptron_tui.text import listing, quoted


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_xlsx(content: bytes, name: str, options: ReadOptions) -> Table:
    make_table = table_of_transposed if options.transpose else table_of_grid
    with _opened(content, name, options) as (sheet, notes):
        table = make_table(name, _rows_of_points(content, sheet, name, options, notes), False, [])
    return replace(table, notes=(*notes, *table.notes))


def cells_as_written(content: bytes, table: Table, column: int) -> list[str]:
    """One column of a table that was read from this workbook. Here NA is not a missing value."""
    with _opened(content, table.name, table.options) as (sheet, notes):
        rows = _rows_of_points(content, sheet, table.name, table.options, notes)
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
    content: bytes, sheet: Any, name: str, options: ReadOptions, notes: list[str]
) -> Iterator[Row]:
    """It adds to `notes` once the last row has been taken."""
    xml = SheetXml(content, sheet)
    if unsaved := xml.unsaved_formulas(options.skip_rows or 0):
        raise InputError(
            f"{name}: no value is saved for the formula in {listing(unsaved, most=4)}. Open the "
            "workbook in a spreadsheet program, recalculate it and save it."
        )
    rows = _rows(sheet, name, options.transpose)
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
