"""The one reader of tables. It recognises a file's format by its content."""

import re
import unicodedata
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_tui.data.formats.arff import is_arff, read_arff
from perceptron_tui.data.formats.arrays import is_arrays, is_idx, read_arrays, read_idx
from perceptron_tui.data.formats.delimited import read_delimited
from perceptron_tui.data.formats.grid import table_of_grid
from perceptron_tui.data.formats.libsvm import is_libsvm, read_libsvm
from perceptron_tui.data.formats.matlab import refuse_octave_text
from perceptron_tui.data.formats.numerals import UNSAVED
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.packing import unpacked
from perceptron_tui.data.formats.table import Table, text_column
from perceptron_tui.data.formats.texts import WantedText, read_texts
from perceptron_tui.data.formats.workbook import is_workbook, sheet_rows
from perceptron_tui.support import InputError
from perceptron_tui.support.files.reading import decode
from perceptron_tui.support.text import exact

_JSON = re.compile(r'\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{])')
_USUAL = ReadOptions()


def read_table(
    content: bytes, name: str, options: ReadOptions = _USUAL, wanted: WantedText | None = None
) -> Table:
    table = _read(unpacked(content, name), name, options, wanted)
    if wanted is not None and table.text is None:
        table = _with_text(table, wanted)
    return replace(table, options=options)


def _read(content: bytes, name: str, options: ReadOptions, wanted: WantedText | None) -> Table:
    takes = partial(options.check_apply, name)
    if is_idx(content):
        takes("an IDX file", "transpose")
        return read_idx(content, name, options.transpose)
    if is_arrays(content):
        takes("a file of arrays", "arrays", "transpose")
        return read_arrays(content, name, options)
    if is_workbook(content):
        takes("a workbook", "sheet", "skip_rows", "transpose")
        rows, notes = sheet_rows(content, name, options)
        find_text = partial(wanted.place, name) if wanted else None
        table = table_of_grid(name, rows, notes, options.transpose, find_text=find_text)
        has_unsaved = any(UNSAVED in "".join(cells) for _, cells in rows)
        return replace(table, has_unsaved=has_unsaved)
    text, notes = text_of(content, name, options)
    if is_arff(text):
        takes("ARFF", "encoding")
        table = read_arff(text, name)
    elif wanted is not None:
        takes("a file of texts", "encoding", "skip_rows")
        table = read_texts(text, name, wanted, options.skip_rows or 0)
    elif _JSON.match(text[:1000]):
        raise InputError(
            f"{name} holds JSON, and is not a saved run. JSON records cannot be read as points: "
            "save them as CSV, with a column for each input and one for the label."
        )
    elif is_libsvm(text[:20_000]):
        takes("LIBSVM", "encoding", "skip_rows")
        table = read_libsvm(text, name)
    else:
        refuse_octave_text(text, name)
        takes("text", "encoding", "skip_rows", "transpose")
        table = read_delimited(text, name, options.transpose)
    return replace(table, notes=(*notes, *table.notes))


def text_of(content: bytes, name: str, options: ReadOptions) -> tuple[str, list[str]]:
    """The text, and notes. Skipped lines are made blank, so that the others keep their numbers."""
    text, encoding = decode(content, name, options.encoding)
    notes = []
    if not (options.encoding or encoding.startswith(("ascii", "utf-8"))):
        notes.append(f"Read the text as {encoding}. If names look wrong, use --encoding.")
    if lines := options.skip_rows:
        *skipped, rest = text.split("\n", lines)
        text = "\n" * lines + rest if len(skipped) == lines else ""
        notes.append(f"Read from line {lines + 1:,} on.")
    return unicodedata.normalize("NFC", text), notes


def _with_text(table: Table, wanted: WantedText) -> Table:
    """For formats whose cells have types of their own."""
    headers = [column.header or "" for column in table.columns]
    column = table.columns[wanted.place(table.name, headers, len(headers))]
    if column.words is None:
        raise InputError(f"--text: {column.title} of {table.name} holds no text. Name another.")
    cells = zip(column.words, column.values)
    texts = [word or ("" if np.isnan(value) else exact(value)) for word, value in cells]
    table.columns[column.number - 1] = text_column(column.number, column.header, texts)
    return replace(table, text_number=column.number)
