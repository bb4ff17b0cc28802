"""Merged cells, and formulas without a value. openpyxl's fast mode shows both as empty cells."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from perceptron_tui.data.formats.formulas import UnsavedFormula
from perceptron_tui.data.formats.table import Row
from perceptron_tui.support import listing
from perceptron_tui.support.files.reading import MAX_BYTES

_PLACE = re.compile(rb"""\br=["']([A-Z]+)(\d{1,9})""")
_IS_TEXT = re.compile(rb"""\bt=["']str""")
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


class MergedRange(NamedTuple):
    name: str  # such as C2:C4
    left: int  # all four count from 1
    top: int
    right: int
    bottom: int


class SheetXml:
    """A sheet's XML. It is searched, because parsing it again would double the time to load."""

    def __init__(self, workbook: bytes, sheet: Any) -> None:
        with sheet._get_source() as file:  # noqa: SLF001 (there is no public way to it)
            self._xml: bytes = file.read(MAX_BYTES)
        self._workbook = workbook
        prefix = re.search(rb"<(\w+:)?sheetData", self._xml)
        self._prefix = (prefix and prefix[1]) or b""  # some programs write <x:c> for <c>

    def merged_ranges(self) -> list[MergedRange]:
        from openpyxl.utils import range_boundaries

        tag = rb"""<%bmergeCell\s[^<>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""" % self._prefix
        names = map(bytes.decode, re.findall(tag, self._xml))
        return [MergedRange(name, *range_boundaries(name)) for name in names]

    @cached_property
    def unsaved_formulas(self) -> list[UnsavedFormula]:
        """Those that a script wrote and no program has calculated. Line 0 is an unknown place."""
        from openpyxl.utils import column_index_from_string

        if b"<%bf" % self._prefix not in self._xml:
            return []
        cell_with_formula = (
            rb"<@c\b([^<>]*)>\s*<@f\b[^<>]*(?:/>|>[^<]*</@f>)\s*(?:<@(v|is)\b[^<>]*>([^<]*))?"
        ).replace(b"@", self._prefix)
        unsaved, zeros, calculated = [], [], set()
        for found in re.finditer(cell_with_formula, self._xml):
            attributes, tag, value = found.groups()
            place = _PLACE.search(attributes)
            formula = UnsavedFormula("a cell", 0, 0)
            if place:
                letters, line = place[1].decode(), int(place[2])
                formula = UnsavedFormula(
                    f"{letters}{line}", line, column_index_from_string(letters)
                )
            if value == b"0":
                zeros.append(formula)
            elif (value and value.strip()) or tag == b"is" or (tag and _IS_TEXT.search(attributes)):
                calculated.add(formula.column)
            else:
                unsaved.append(formula)
        # XlsxWriter saves 0 for each formula, and asks the next program to calculate them all.
        if zeros and self._asks_to_be_calculated():
            unsaved += [formula for formula in zeros if formula.column not in calculated]
        return list(dict.fromkeys(unsaved))

    def _asks_to_be_calculated(self) -> bool:
        with zipfile.ZipFile(io.BytesIO(self._workbook)) as archive:
            parts = (part for part in archive.namelist() if part.endswith("workbook.xml"))
            return any(_NEVER_CALCULATED.search(archive.read(part)) for part in parts)


def with_merged_cells(
    rows: Iterable[Row], ranges: list[MergedRange], transpose: bool, notes: list[str]
) -> Iterator[Row]:
    """A merged cell holds for each point that it spans. It never makes a new point or input."""
    starting: dict[int, list[MergedRange]] = {}
    for merged in ranges:
        starting.setdefault(merged.top, []).append(merged)
    from_above: dict[MergedRange, str] = {}
    spread: dict[str, None] = {}
    not_spread = []
    for line, cells in rows:
        is_title = sum(map(bool, cells)) == 1
        from_above = {merged: text for merged, text in from_above.items() if line <= merged.bottom}
        for merged, text in from_above.items():
            _fill(cells, merged.left, merged.left, text)
            spread[merged.name] = None
        for merged in starting.get(line, []):
            if merged.left > len(cells) or not (text := cells[merged.left - 1]):
                continue
            is_wide = merged.right > merged.left and not is_title
            if not transpose:
                from_above[merged] = text
                not_spread += [merged.name] * is_wide
            elif is_wide:
                _fill(cells, merged.left, merged.right, text)
                spread[merged.name] = None
        yield line, cells
    if spread:
        each = "columns" if transpose else "rows"
        notes.append(f"Merged cells hold for each of their {each}: {listing(spread, most=4)}.")
    if not_spread:
        notes.append(f"Merged cells fill only their first column: {listing(not_spread, most=4)}.")


def _fill(cells: list[str], first: int, last: int, text: str) -> None:
    cells += [""] * (last - len(cells))
    cells[first - 1 : last] = [text] * (last - first + 1)
