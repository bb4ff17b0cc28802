"""Weka's ARFF, dense or sparse. liac-arff refuses its weights, dates and trailing comments."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from perceptron_tui.data.formats.lines import filled_lines
from perceptron_tui.data.formats.numerals import POINT, Numerals
from perceptron_tui.data.formats.table import LABEL_HEADERS, Converter, Row, Table, table_of_rows
from perceptron_tui.support import Floats, InputError, listing, printable, quoted
from perceptron_tui.support.limits import check_shape, check_sparse_shape, fits_densely

_KEYWORD = re.compile(r"^[ \t]*@(relation|attribute)\s", re.I | re.M)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.I)
_BETWEEN_COMMAS = re.compile(rf"(?:^|,)\s*((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|[^\s,]+")
_WEIGHT = re.compile(r"[,\s]\s*\{[^{}\s]*\}$")
CLASS = "@@class@@"  # Weka's name for the label, beside a bag of words
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_MISSING = "\0"  # a bare ?, as against the text '?'


@dataclass(frozen=True)
class _Attribute:
    name: str
    is_numeric: bool
    values: list[str]  # those that are declared, if it is nominal

    @property
    def when_absent(self) -> str:
        """What a sparse row means by leaving it out."""
        return self.values[0] if self.values else "0"

    @property
    def is_a_number(self) -> bool:
        return self.is_numeric or self.values == ["0", "1"]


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
    weighted = []

    def body() -> Iterator[tuple[int, str]]:
        for number, line in lines[start + 1 :]:
            if line.endswith("}") and (weight := _WEIGHT.search(line)):
                weighted.append(number)
                line = line[: weight.start()].rstrip(", \t")
            yield number, line

    label = _place_of_the_class(attributes)
    others = [attribute for j, attribute in enumerate(attributes) if j != label]
    is_large = not fits_densely(len(lines) - start, len(attributes))
    is_wide = is_large or attributes[label].name == CLASS
    if is_wide and lines[-1][1].startswith("{") and all(a.is_a_number for a in others):
        table = _sparse_table(name, attributes, label, body())
    else:
        check_shape(name, len(lines) - start - 1, len(attributes))
        rows = ((n, _row(line, attributes, f"{name}, line {n}")) for n, line in body())
        table = _table(name, attributes, rows)
        table = replace(table, usual_label=label + 1)
    notes = ["Ignored the instance weights: each row counts once."] if weighted else []
    return replace(table, notes=tuple(notes))


def _place_of_the_class(attributes: list[_Attribute]) -> int:
    """Weka takes the last, and its text filter moves the class to the front."""
    first, last = attributes[0], attributes[-1]
    is_named = first.name.strip("@_").lower() in ("class", "label", "target")
    ends_with_one = last.values and last.name.lower() in LABEL_HEADERS
    return 0 if is_named and first.values and not ends_with_one else len(attributes) - 1


def _table(name: str, attributes: list[_Attribute], rows: Iterable[Row]) -> Table:
    converters: dict[int, Converter] = {
        j: partial(_as_declared, bool(attribute.values))
        for j, attribute in enumerate(attributes)
        if not attribute.is_numeric
    }
    header = [attribute.name for attribute in attributes]
    table = table_of_rows(name, header, rows, len(header), POINT, (), converters)
    # A nominal of 0 and 1 is the same input whether it is taken as numbers or as categories.
    columns = [
        replace(column, is_nominal=True)
        if set(attribute.values) - {"-1", "0", "1"}
        else replace(column, is_coded=bool(attribute.values))
        for column, attribute in zip(table.columns, attributes)
    ]
    return replace(table, columns=columns)


def _sparse_table(
    name: str, attributes: list[_Attribute], label: int, lines: Iterable[tuple[int, str]]
) -> Table:
    from scipy.sparse import csr_array

    labels, starts, places, values = [], [0], array("i"), array("d")
    for number, line in lines:
        place = f"{name}, line {number}"
        cells = _cells(line, attributes, place)
        labels.append((number, [cells.pop(label, attributes[label].when_absent)]))
        numbers = [np.nan if cell == "" else POINT.read(cell) for cell in cells.values()]
        if None in numbers:
            word = list(cells.values())[numbers.index(None)]
            raise InputError(f"{place}: {quoted(word)} is not a number. Correct it.")
        places.extend(j - (j > label) for j in cells)
        values.extend(numbers)  # type: ignore[arg-type]
        starts.append(len(places))
        check_sparse_shape(name, len(labels), len(attributes), len(places))
    names = tuple(attribute.name for j, attribute in enumerate(attributes) if j != label)
    matrix = csr_array((np.asarray(values), np.asarray(places), starts), (len(labels), len(names)))
    table = _table(name, [attributes[label]], labels)
    title = f"the attribute {printable(attributes[label].name)}"
    table = replace(table, columns=[replace(table.columns[0], origin=title)], matrix=matrix)
    return replace(table, matrix_names=names, sparse=True, label_number=1)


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
    cells = _cells(line, attributes, place)
    if not line.startswith("{"):
        return list(cells.values())
    return [cells.get(j, attribute.when_absent) for j, attribute in enumerate(attributes)]


def _cells(line: str, attributes: list[_Attribute], place: str) -> dict[int, str]:
    """Those that the line gives, by their place. A missing one is empty."""
    pairs = _pairs(line, len(attributes), place) if line[0] == "{" else enumerate(_fields(line))
    cells = {j: cell.replace(_MISSING, "") for j, cell in pairs}
    for j, cell in cells.items():
        if cell and j < len(attributes) and (values := attributes[j].values) and cell not in values:
            raise InputError(
                f"{place}: {quoted(cell)} is not a declared value of {quoted(attributes[j].name)}. "
                f"Use {listing(map(quoted, values), 'or')}, or declare it."
            )
    return cells


def _pairs(line: str, width: int, place: str) -> Iterator[tuple[int, str]]:
    words = _BETWEEN_SPACES.findall(line.strip("{}"))
    for index, value in zip(words[::2], [*words[1::2], None]):
        if value is None or not index.isdecimal() or len(index) > 9 or int(index) >= width:
            raise InputError(f"{place}: {quoted(index)} is not an index and a value. Correct it.")
        yield int(index), _unquoted(value)


def in_quotes(text: str) -> str:
    escapes = {char: f"\\{letter}" for letter, char in _ESCAPES.items()}
    return "'" + re.sub(r"[\\'\n\r\t]", lambda c: escapes.get(c[0], f"\\{c[0]}"), text) + "'"


def _fields(line: str) -> list[str]:
    has_commas = "," in re.sub(_QUOTED, "", line)
    return list(map(_unquoted, (_BETWEEN_COMMAS if has_commas else _BETWEEN_SPACES).findall(line)))


def _unquoted(field: str) -> str:
    field = field.strip()
    if len(field) > 1 and field[0] == field[-1] and field[0] in "'\"":
        return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), field[1:-1])
    return _MISSING if field == "?" else field


def _as_declared(
    is_nominal: bool, cells: Sequence[str], numerals: Numerals
) -> tuple[Floats, list[str]]:
    """Text is text, even NA or 90210. Classes that are numbers still rank as numbers."""
    numbers = {cell: numerals.read(cell) if is_nominal else None for cell in set(cells)}
    words = ["" if numbers[cell] is not None else cell for cell in cells]
    return np.array([numbers[cell] for cell in cells], float), words if any(words) else []
