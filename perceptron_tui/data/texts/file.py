"""A table in which one column is text. No line is a comment, and no text is a missing value."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron_tui.data.formats.arff import is_arff
from perceptron_tui.data.formats.arrays import is_arrays
from perceptron_tui.data.formats.lines import WHITESPACE
from perceptron_tui.data.formats.numerals import POINT, is_number, is_word
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.reading import encoding_notes, read_table
from perceptron_tui.data.formats.sizing import unpacked
from perceptron_tui.data.formats.table import (
    LABEL_HEADERS,
    Column,
    Row,
    Table,
    one_line,
    table_of_rows,
)
from perceptron_tui.data.formats.xlsx import cells_as_written, is_zip
from perceptron_tui.data.tables.choice import find_column
from perceptron_tui.data.tables.layout import Field
from perceptron_tui.data.texts.fields import Shape, find_shape, lines_of_title, split_rows
from perceptron_tui.support import InputError, exact, listing
from perceptron_tui.support.files.reading import decode
from perceptron_tui.support.limits import check_shape

_WHOLE_LINES = Shape(WHITESPACE, [], 1, False)


def text_column(number: int, header: str | None, texts: Sequence[str]) -> Column:
    return Column(number, header, np.full(len(texts), np.nan), np.array(texts, object))


def read_texts(
    content: bytes, name: str, options: ReadOptions, wanted: str | Field, labelled: bool = True
) -> Table:
    """`wanted` is the text's column, as it was typed or as it stood in the training file."""
    content = unpacked(content, name)
    if is_arrays(content) or is_zip(content) or options.sheet or options.arrays:
        return _with_text(read_table(content, name, options), wanted, content)
    if options.transpose:
        raise InputError("--transpose does not apply to texts. Drop it.")
    text, encoding = _decoded(content, name, options)
    if is_arff(text):
        return _with_text(read_table(content, name, options), wanted, content)
    skipped = options.skip_rows or 0
    text = "".join(text.split("\n", skipped)[skipped:]).rstrip("\n") + "\n"
    check_shape(name, text.count("\n") // 2, 1)
    if text.isspace():
        raise InputError(f"{name} is empty. It needs a row for each text.")
    notes = encoding_notes(encoding, options)
    heading = wanted if isinstance(wanted, str) else wanted.header
    if labelled and (titles := lines_of_title(text, heading)):
        lines = listing(range(skipped + 1, skipped + titles + 1))
        notes.append(f"Skipped line {lines}: text above the data.")
        text, skipped = text.split("\n", titles)[-1].removesuffix("```\n"), skipped + titles
    shape = find_shape(text)
    if not labelled and not shape.is_even:
        shape = _WHOLE_LINES
    table = _table(text, name, shape, wanted, skipped)
    return replace(table, notes=(*notes, *table.notes), options=options)


def read_lines(content: bytes, name: str, options: ReadOptions, header: str | None) -> Table:
    """Each line is a text, except a first line that is this header. There are no other columns."""
    text = _decoded(unpacked(content, name), name, options)[0]
    check_shape(name, text.count("\n"), 1)
    first = int(text.partition("\n")[0].strip(' "') == header)
    texts = text.rstrip("\n").split("\n")[first:]
    if not any(texts):
        raise InputError(f"{name} is empty. It needs a row for each text.")
    column = text_column(1, header, texts)
    return Table(name, [column], np.arange(len(texts)) + first + 1, text_number=1)


def _decoded(content: bytes, name: str, options: ReadOptions) -> tuple[str, str]:
    text, encoding = decode(content, name, options.encoding)
    return unicodedata.normalize("NFC", text), encoding


def _table(text: str, name: str, shape: Shape, wanted: str | Field, skipped: int) -> Table:
    names = [one_line(cell.strip()) for cell in shape.first_row]
    place, is_named = _place(name, names, shape, wanted)
    width = place + 1 if shape.separator == WHITESPACE else len(names) if is_named else shape.width
    check_shape(name, 1, width)
    rows = [(n + skipped, row) for n, row in split_rows(text, name, shape.separator, width, place)]
    header, notes = None, []
    if is_named or _has_header(rows[:1000], place):
        line, cells = rows.pop(0)
        header = [one_line(cell.strip()) for cell in cells]
        notes = [] if is_named else [f"Read line {line} as the header."]
    texts = [cells[place] for _, cells in rows]
    for _, cells in rows:
        cells[place] = ""
    table = table_of_rows(name, header, rows, width, POINT, notes)
    table.columns[place] = text_column(place + 1, header[place] if header else None, texts)
    return replace(table, text_number=place + 1)


def _place(name: str, names: list[str], shape: Shape, wanted: str | Field) -> tuple[int, bool]:
    """The text's place among the fields, from 0, and whether the first row names it."""
    if isinstance(wanted, Field):
        folded = [cell.casefold() for cell in names]
        if wanted.header and wanted.header.casefold() in folded:
            is_a_sentence = shape.separator == WHITESPACE and len(names) > (wanted.number or 1)
            if not is_a_sentence:
                return folded.index(wanted.header.casefold()), True
        wanted = str(wanted.number)
    is_number = re.fullmatch(r"[1-9][0-9]{0,3}", wanted.strip())
    if is_number and (shape.separator == WHITESPACE or int(wanted) <= shape.width):
        return int(wanted) - 1, False
    headers = [None] * shape.width if is_number else names
    columns = [Column(j, header, np.empty(0)) for j, header in enumerate(headers, 1)]
    column = find_column(Table(name, columns, np.empty(0, int)), wanted, "--text")
    return column.number - 1, True


def _has_header(rows: list[Row], place: int) -> bool:
    """A heading is a word above a column of numbers or classes, and is not one of them."""
    first, *below = (cells for _, cells in rows)
    if not below or len(first[place].split()) > 3:
        return False
    is_header = False
    for j in set(range(len(first))) - {place}:
        top, cells = first[j].strip().casefold(), [row[j].strip().casefold() for row in below]
        if is_number(top) or (top and top in cells):
            return False
        are_classes = 1 < len(set(cells)) < len(cells)
        is_header |= is_word(top) and (
            top in LABEL_HEADERS or are_classes or all(map(is_number, cells))
        )
    return is_header


def _with_text(table: Table, wanted: str | Field, content: bytes) -> Table:
    """For formats that have cells of their own, such as a workbook."""
    typed = wanted if isinstance(wanted, str) else wanted.header or str(wanted.number)
    column = find_column(table, typed, "--text")
    if column.words is None:
        raise InputError(f"--text: {column.title} of {table.name} holds no text. Name another.")
    cells = zip(column.words, column.values)
    texts = [word or ("" if np.isnan(value) else exact(value)) for word, value in cells]
    if "" in texts and is_zip(content) and not is_arrays(content):
        written = cells_as_written(content, table, column.number)
        texts = [text or cell for text, cell in zip(texts, written)]
    table.columns[column.number - 1] = text_column(column.number, column.header, texts)
    return replace(table, text_number=column.number)
