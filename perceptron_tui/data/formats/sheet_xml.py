"""One look at a sheet of an .xlsx file, for what python-calamine does not tell."""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from xml.etree import ElementTree

from perceptron_tui.support.limits import check_cells

_FILLED = re.compile(rb"""\br=["']([A-Z]+)(\d+)["'][^<>/]*>""")
_FORMULA = rb"<@c\b([^<>]*)>\s*<@f\b[^<>]*(?:/>|>[^<]*</@f>)\s*(?:<@(v|is)\b[^<>]*>([^<]*))?"
_IS_TEXT = re.compile(rb"""\bt=["']str""")
_NEVER_CALCULATED = re.compile(rb"""fullCalcOnLoad=["'](1|true)""")


def unsaved_formulas(archive: zipfile.ZipFile, title: str, name: str) -> list[tuple[int, int]]:
    """The row and column, from 0, of each formula that no program has calculated."""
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
