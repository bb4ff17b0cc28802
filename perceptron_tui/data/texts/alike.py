"""Reads test texts and new texts in the way that the training texts were read."""

from contextlib import suppress
from dataclasses import replace

from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.tables.choice import category
from perceptron_tui.data.tables.layout import Layout
from perceptron_tui.data.texts.file import read_lines, read_texts
from perceptron_tui.data.texts.folder import is_folder, read_folder
from perceptron_tui.errors import InputError
from perceptron_tui.files.reading import display_name, read_bytes


def texts_like(layout: Layout, path: str, labelled: bool) -> Table:
    """Unless it must be `labelled`, a file may also have just a text on each line."""
    assert layout.text is not None
    options = replace(layout.options, is_side_file=True, is_test_file=True)
    if is_folder(path):
        return read_folder(path, options, labelled)
    content, name = read_bytes(path), display_name(path)
    if labelled or layout.inputs:
        return read_texts(content, name, options, layout.text)
    with suppress(InputError):
        table = read_texts(content, name, options, layout.text)
        if _has_columns(table, layout):
            return table
    return read_lines(content, name, options, layout.text.header)


def _has_columns(table: Table, layout: Layout) -> bool:
    """If not, it is only the commas or spaces of sentences that have cut it into fields."""
    if len(table.columns) == 1:
        return table.line_word != "line"  # a workbook
    if table.text and layout.text and table.text.header == (layout.text.header or ""):
        return True
    if len(table.columns) != layout.width:
        return False
    label = table.columns[(layout.label.number or 1) - 1]
    known = {category(label, name) for name in layout.labels or ()}
    return label is not table.text and known.issuperset(label.categories)
