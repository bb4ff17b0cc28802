"""Weka's ARFF, dense or sparse. liac-arff refuses its weights, dates and trailing comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from perceptron_tui.data.formats.lines import filled_lines
from perceptron_tui.data.formats.numerals import POINT, Numerals
from perceptron_tui.data.formats.table import Converter, Row, Table, table_of_rows
from perceptron_tui.support import Floats, InputError, listing, quoted
from perceptron_tui.support.limits import check_shape

_KEYWORD = re.compile(r"^[ \t]*@(relation|attribute)\s", re.I | re.M)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_WEIGHT = re.compile(r"[,\s]\s*\{[^{}\s]*\}$")
_MISSING = "\0"  # a bare ?, as against the text '?'


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool
    values: list[str]  # those that are declared, if it is nominal


def is_arff(text: str) -> bool:
    return bool(_KEYWORD.search(text[:200_000]))


def read_arff(text: str, name: str) -> Table:
    everything = filled_lines(text, name)
    stripped = zip(everything.numbers, map(_without_comment, everything.texts))
    lines = [(number, line) for number, line in stripped if line]
    keywords = (line.lower().split()[0] for _, line in lines)
    start = next((i for i, keyword in enumerate(keywords) if keyword == "@data"), None)
    attributes = [
        _attribute(found, f"{name}, line {number}")
        for number, line in lines[:start]
        if (found := _ATTRIBUTE.match(line))
    ]
    if start is None or not attributes:
        raise InputError(f"{name} looks like ARFF, but needs @attribute lines and then @data.")
    check_shape(name, len(lines) - start - 1, len(attributes))
    weighted = []

    def rows() -> Iterator[Row]:
        for number, line in lines[start + 1 :]:
            if line.endswith("}") and (weight := _WEIGHT.search(line)):
                weighted.append(number)
                line = line[: weight.start()].rstrip(", \t")
            yield number, _row(line, attributes, f"{name}, line {number}")

    converters: dict[int, Converter] = {
        j: partial(_as_declared, bool(attribute.values))
        for j, attribute in enumerate(attributes)
        if not attribute.is_numeric
    }
    header = [attribute.name for attribute in attributes]
    table = table_of_rows(name, header, rows(), len(header), POINT, (), converters)
    # A nominal of 0 and 1 is the same input whether it is taken as numbers or as categories.
    columns = [
        replace(column, is_nominal=True)
        if set(attribute.values) - {"-1", "0", "1"}
        else replace(column, is_coded=bool(attribute.values))
        for column, attribute in zip(table.columns, attributes)
    ]
    notes = ["Ignored the instance weights: each row counts once."] if weighted else []
    return replace(table, columns=columns, notes=tuple(notes))


def _without_comment(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _attribute(found: re.Match[str], place: str) -> _Attribute:
    name, kind = _unquoted(found[1]), found[2]
    if kind.startswith("{"):
        return _Attribute(name, False, _fields(kind.strip("{} \t")) or [""])
    if kind.lower().startswith("relational"):
        raise InputError(f"{place}: a relational attribute is a table in a cell. Flatten it first.")
    return _Attribute(name, not kind.lower().startswith(("string", "date")), [])


def _row(line: str, attributes: list[_Attribute], place: str) -> list[str]:
    cells = _sparse_row(line, attributes, place) if line.startswith("{") else _fields(line)
    for j, (cell, attribute) in enumerate(zip(cells, attributes)):
        if cell in (_MISSING, ""):
            cells[j] = ""
        elif attribute.values and cell not in attribute.values:
            raise InputError(
                f"{place}: {quoted(cell)} is not a declared value of {quoted(attribute.name)}. "
                f"Use {listing(map(quoted, attribute.values), 'or')}, or declare it."
            )
    return cells


def _sparse_row(line: str, attributes: list[_Attribute], place: str) -> list[str]:
    # An absent nominal value is the first one declared.
    cells = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    words = _BETWEEN_SPACES.findall(line.strip("{}"))
    for index, value in zip(words[::2], [*words[1::2], None]):
        if value is None or not index.isdecimal() or len(index) > 9 or int(index) >= len(cells):
            raise InputError(f"{place}: {quoted(index)} is not an index and a value. Correct it.")
        cells[int(index)] = _unquoted(value)
    return cells


def _fields(line: str) -> list[str]:
    has_commas = "," in re.sub(_QUOTED, "", line)
    return list(map(_unquoted, (_BETWEEN_COMMAS if has_commas else _BETWEEN_SPACES).findall(line)))


def _unquoted(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] and field[0] in "'\"":
        return re.sub(r"\\(.)", r"\1", field[1:-1])
    return _MISSING if field == "?" else field


def _as_declared(
    is_nominal: bool, cells: Sequence[str], numerals: Numerals
) -> tuple[Floats, list[str]]:
    """Text is text, even NA or 90210. Classes that are numbers still rank as numbers."""
    numbers = {cell: numerals.read(cell) if is_nominal else None for cell in set(cells)}
    words = ["" if numbers[cell] is not None else cell for cell in cells]
    return np.array([numbers[cell] for cell in cells], float), words if any(words) else []
