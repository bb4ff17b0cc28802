"""Workbooks (.xlsx, .xls and .ods), through python-calamine."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from itertools import islice, zip_longest
from typing import Any
from xml.etree import ElementTree

from perceptron_tui.data.formats.heading import filled_width
from perceptron_tui.data.formats.numerals import UNSAVED, is_number
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.table import Row
from perceptron_tui.support import InputError, exact, listing, quoted
from perceptron_tui.support.files.reading import check_size
from perceptron_tui.support.limits import check_cells, check_shape

Grid = list[list[str]]
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_TOTALS = 3  # rows below a table
_FILLED = re.compile(rb"""\br=["']([A-Z]+)(\d+)["'][^<>/]*>""")
_FORMULA = rb"<@c\b([^<>]*)>\s*<@f\b[^<>]*(?:/>|>[^<]*</@f>)\s*(?:<@(v|is)\b[^<>]*>([^<]*))?"
_IS_TEXT = re.compile(rb"""\bt=["']str""")
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OFFICE))


def sheet_names(content: bytes) -> list[str]:
    """Those that are visible. There are none if this is not a readable workbook."""
    if is_workbook(content):
        with suppress(InputError), _opened(content, "") as book:
            return _visible(book)
    return []


def sheet_rows(content: bytes, name: str, options: ReadOptions) -> tuple[list[Row], list[str]]:
    """The rows that hold anything, and the notes on how they were found."""
    with _opened(content, name) as book:
        titles, notes = _possible_sheets(book, name, options), []
        best = -1
        for title in titles:
            sheet, said = _read_sheet(book, content, title, name, options.transpose)
            if (likeness := _likeness_to_data(sheet)) > best:
                best, grid, notes, chosen = likeness, sheet, said, title
            if best == 3:
                break
        if len(book.sheet_names) > 1 and not (options.sheet in titles and not options.is_test_file):
            other = "" if options.sheet else " For another, use --sheet."
            notes.insert(0, f"Read the sheet {quoted(chosen)}.{other}")
    rows = [(line, cells[: filled_width(cells)]) for line, cells in enumerate(grid, 1)]
    rows = [row for row in rows[options.skip_rows :] if row[1]]
    widest = max((len(cells) for _, cells in rows), default=0)
    check_shape(name, len(rows), 1 if options.transpose else widest)
    return rows, notes


@contextmanager
def _opened(content: bytes, name: str) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook

    try:
        if content.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            check_size(sum(part.file_size for part in parts), f"{name}, once unpacked,")
        yield CalamineWorkbook.from_filelike(io.BytesIO(content))
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException:  # damage can show anywhere, even as a panic in calamine
        raise InputError(
            f"{name} is not a readable workbook or zip archive. It may be damaged, be cut short "
            "or have a password. Fetch it again, or save it again as .xlsx or CSV."
        ) from None


def _visible(book: Any) -> list[str]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    usual = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    return [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == usual]


def _possible_sheets(book: Any, name: str, options: ReadOptions) -> list[str]:
    if found := [title for title in options.spellings(options.sheet) if title in book.sheet_names]:
        return found[:1]
    if options.sheet and not options.is_side_file:
        known = listing(map(quoted, book.sheet_names), "or")
        raise InputError(f"--sheet: {name} has no sheet {quoted(options.sheet)}. Use {known}.")
    return _visible(book) or book.sheet_names


def _read_sheet(
    book: Any, content: bytes, title: str, name: str, transpose: bool
) -> tuple[Grid, list[str]]:
    archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(_ZIP) else None
    is_xlsx = archive is not None and "xl/workbook.xml" in archive.namelist()
    unsaved = _unsaved_formulas(archive, title, name) if archive and is_xlsx else []
    has_merges = is_xlsx or archive is None  # calamine cannot tell for .ods
    sheet = book.get_sheet_by_name(title, load_merged_cells=has_merges)
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    grid = [list(map(_text, row)) for row in values]
    _mark_unsaved(grid, unsaved, transpose)
    return grid, _spread_merged(grid, sheet.merged_cell_ranges if has_merges else [], transpose)


def _text(value: Any) -> str:
    if isinstance(value, float):
        # With a fourth decimal it cannot be mistaken for a number with grouped thousands.
        text = exact(value)
        return text + "0" if text[-4:-3] == "." and "e" not in text else text
    return unicodedata.normalize("NFC", str(getattr(value, "value", value)))  # an error has one


def _mark_unsaved(grid: Grid, places: list[tuple[int, int]], transpose: bool) -> None:
    """They would pass for missing values. In a title, or a few rows of totals, they do no harm."""
    for i, j in places:
        _put(grid, i, j, "")
    rows = zip_longest(*grid, fillvalue="") if transpose else grid
    numeric = [i for i, cells in enumerate(rows if places else ()) if any(map(is_number, cells))]
    lines = {place[transpose] for place in places}
    last = max(numeric, default=-1)
    are_totals = numeric and sum(line > last for line in lines) <= _MOST_TOTALS
    for i, j in places:
        is_total = are_totals and (j if transpose else i) > last
        is_title = (i, j) == (0, 0) and 0 not in numeric
        if not (is_total or is_title):
            grid[i][j] = UNSAVED + _cell_name(i, j)


def _spread_merged(grid: Grid, ranges: list[Any], transpose: bool) -> list[str]:
    """A merged cell holds for each point that it spans. It never makes a new point or input."""
    spread, not_spread = [], []
    for (top, left), (bottom, right) in sorted(ranges):
        if not (text := "".join(grid[top][left : left + 1]) if top < len(grid) else ""):
            continue
        name = f"{_cell_name(top, left)}:{_cell_name(bottom, right)}"
        is_wide = right > left and sum(map(bool, grid[top])) > 1  # or else it is a title
        below = [(i, left) for i in range(top + 1, min(bottom + 1, len(grid))) if any(grid[i])]
        beside = [(top, j) for j in range(left + 1, right + 1) if is_wide]
        for i, j in (points := beside if transpose else below):
            _put(grid, i, j, text)
        spread += [name] * bool(points)
        not_spread += [name] * (is_wide and not transpose)
    said = {
        f"Merged cells hold for each of their {'columns' if transpose else 'rows'}": spread,
        "Merged cells fill only their first column": not_spread,
    }
    return [f"{fact}: {listing(names, most=4)}." for fact, names in said.items() if names]


def _put(grid: Grid, i: int, j: int, text: str) -> None:
    grid += ([] for _ in range(i + 1 - len(grid)))
    grid[i] += [""] * (j + 1 - len(grid[i]))
    grid[i][j] = text


def _cell_name(i: int, j: int) -> str:
    first_letters = _cell_name(i, j // 26 - 1).rstrip("0123456789") if j >= 26 else ""
    return f"{first_letters}{j % 26 + 65:c}{i + 1}"


def _likeness_to_data(grid: Grid) -> int:
    """3 for rows of numbers, 2 for categories, 1 for anything else, such as notes; 0 if empty."""
    rows = [[cell for cell in cells if cell] for cells in islice(filter(any, grid), 60)]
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


def _unsaved_formulas(archive: zipfile.ZipFile, title: str, name: str) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula that was never calculated.

    python-calamine does not tell, so this looks at the XML of an .xlsx file itself.
    """
    book = archive.read("xl/workbook.xml")
    xml = archive.read(_path(archive, book, title))
    _check_size(xml, name)
    unsaved, zeros, calculated = [], [], set()
    for place, tag, value, is_text in _formulas(xml):
        if value == b"0":
            zeros.append(place)
        elif value.strip() or tag == b"is" or (tag and is_text):
            calculated.add(place[1])
        else:
            unsaved.append(place)
    # XlsxWriter saves 0 for each formula, and asks the next program to calculate them all.
    if _NEVER_CALCULATED.search(book):
        unsaved += [place for place in zeros if place[1] not in calculated]
    return unsaved


def _path(archive: zipfile.ZipFile, book: bytes, title: str) -> str:
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    sheet = next(sheet for sheet in sheets if sheet.get("name") == title)
    key = next(value for name, value in sheet.items() if name.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    return "xl/" + target.lstrip("/").removeprefix("xl/")


def _check_size(xml: bytes, name: str) -> None:
    """calamine sets memory aside for every cell up to the farthest that is filled."""
    last_rows = {found[1]: found[2] for found in _FILLED.finditer(xml)}
    places = [_place(*cell) for cell in last_rows.items()] or [(0, 0)]
    check_cells(name, max(row for row, _ in places) * max(column for _, column in places))


def _formulas(xml: bytes) -> Iterator[tuple[tuple[int, int], bytes, bytes, bool]]:
    found = re.search(rb"<(\w+:)?sheetData", xml)
    prefix = (found and found[1]) or b""  # some programs write <x:c> for <c>
    if b"<%bf" % prefix in xml:
        for attributes, tag, value in re.findall(_FORMULA.replace(b"@", prefix), xml):
            [cell] = _FILLED.findall(attributes + b">")
            yield _place(*cell), tag, value, bool(_IS_TEXT.search(attributes))


def _place(letters: bytes, line: bytes) -> tuple[int, int]:
    return int(line) - 1, reduce(lambda j, letter: 26 * j + letter - 64, letters, 0) - 1
