"""Reads a test file, or new points, with the columns and classes of the training data."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from perceptron_tui.core.points import are_equal, rows_with_gaps, side_by_side
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.filling import filled
from perceptron_tui.data.formats.folder import is_folder, read_folder
from perceptron_tui.data.formats.joining import header_as_first_row, with_labels
from perceptron_tui.data.formats.libsvm import dense_columns
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.formats.texts import WantedText
from perceptron_tui.data.tables.choice import category
from perceptron_tui.data.tables.doubts import GAP_READINGS, gives_counts
from perceptron_tui.data.tables.extraction import extract, inputs_of
from perceptron_tui.data.tables.layout import Field, Layout, as_generated
from perceptron_tui.data.tables.selection import Selection
from perceptron_tui.support import (
    Floats,
    InputError,
    count,
    printable,
    quoted,
)
from perceptron_tui.support.files.reading import display_name, read_bytes
from perceptron_tui.support.limits import check_shape

_SAME_COLUMNS = "It needs the training file's columns."
_NO_FILE = "no file"  # the origin of the label that stands in for those of new points


def layout_of(training: Dataset) -> Layout:
    return training.layout or as_generated(training.columns)


def extract_like(table: Table, training: Dataset) -> Dataset:
    layout = layout_of(training)
    table = _as_wide_as(table, layout, training.columns)
    if layout.text is None and _header_holds_values(table, layout):
        table = header_as_first_row(table)
    same = _same_columns(table, layout, training.name)
    label = same.label

    def present(names: tuple[str, ...]) -> list[str]:
        return [found for name in names if (found := category(label, name))]

    is_closed = training.multiclass or label.words is not None
    if layout.labels is not None and (len(layout.labels) == 2 or is_closed):
        known = present(layout.labels + training.classes * training.multiclass)
        if strangers := [name for name in label.categories if name not in known]:
            raise InputError(
                f"{table.name} has the label {quoted(strangers[0])}, which {training.name} "
                "lacks. Use the same labels in both files, or list every class with --classes."
            )
    negative = None if layout.negative is None else present(layout.negative)
    same = replace(same, positive=present(layout.positive), negative=negative)
    if training.multiclass:
        same = replace(same, classes=[category(label, name) or name for name in training.classes])
    dataset = extract(table, same, need_both_classes=False)
    notes = tuple(f"Test file: {note}" for note in dataset.notes[1:])
    if training.bag is not None:
        points = _words_like(training, dataset.texts or (), dataset.points, table.name)
        dataset = replace(dataset, points=points, columns=training.columns, bag=training.bag)
    if 5 * dataset.dropped_rows > len(table) > 10 and layout.missing is None:
        lost = f"{dataset.dropped_rows:,} of the {len(table):,} rows"
        raise Doubt(f"{lost} of {table.name} have a missing value.", GAP_READINGS)
    dataset = replace(dataset, points=filled(dataset.points, training), unfilled=None)
    if are_equal(dataset.points, training.points):
        notes += ("The test points are the training points themselves.",)
    return replace(dataset, notes=notes, layout=None)


def points_like(table: Table, training: Dataset) -> tuple[Table, Floats, list[str]]:
    """New points, whose labels are absent or unknown: their table, their inputs, and any notes."""
    layout = layout_of(training)
    table = _as_wide_as(table, layout, training.columns)
    if layout.text is not None and not layout.inputs:
        points = _words_like(training, table.texts, np.empty((len(table), 0)), table.name)
        return table, points, list(table.notes)
    values = {value for field in layout.inputs for value in field.categories or ()}
    names = {column.header for column in table.columns} - {field.header for field in layout.inputs}
    if names & values and not any(column.is_numeric for column in table.columns):
        table = header_as_first_row(table)
    width, labelled = len(table.columns), table
    if table.label_number is None:
        # A label that is never looked at stands in, so that they are matched as test points are.
        blank = Column(width + 1, None, np.zeros(len(table)), origin=_NO_FILE)
        if width == len(layout.inputs) < layout.width - 1:
            inputs = tuple(replace(field, number=j) for j, field in enumerate(layout.inputs, 1))
            layout = replace(layout, inputs=inputs, label=Field(width + 1, None), width=width + 1)
        elif width == layout.width:
            layout = replace(layout, label=Field(width + 1, None), width=width + 1)
        labelled = replace(table, columns=[*table.columns, blank], label_number=width + 1)
    same = _same_columns(labelled, layout, training.name)
    for column in same.features:
        if column not in same.categories and column.words is not None and column.is_word.any():
            row = int(column.is_word.argmax())
            raise InputError(
                f"{table.place(row)}, {column.title}: {quoted(column.words[row])} is not a number. "
                "Correct it, or remove the row."
            )
    points, notes = inputs_of(table, same)
    if (gaps := rows_with_gaps(points)).any() and layout.missing != "fill":
        raise InputError(
            f"{table.place(int(gaps.argmax()))}: an input is missing. Fill it in, drop the row, "
            "or add --missing fill."
        )
    if layout.text is not None:
        points = _words_like(training, table.texts, points, table.name)
    return table, filled(points, training), [*table.notes, *notes]


def _words_like(training: Dataset, texts: Sequence[str], others: Floats, name: str) -> Floats:
    """Points for new texts, by the training rows' terms. `others` are their other inputs."""
    assert training.bag is not None
    return side_by_side(training.bag.points(texts, name), others, name)


def _header_holds_values(table: Table, layout: Layout) -> bool:
    """In a few rows of categories, the first may well recur nowhere."""
    names = [column.header for column in table.columns]
    has_a_class = bool(set(names) & set(layout.labels or ())) and layout.label.header not in names
    is_all_text = not any(column.is_numeric for column in table.columns)
    return table.label_number is None and has_a_class and is_all_text


def _same_columns(table: Table, layout: Layout, training: str) -> Selection:
    label, *inputs = _counterparts(table, layout, training)
    categories = {c: f.categories for c, f in zip(inputs, layout.inputs) if f.categories}
    return Selection(label, inputs, categories, missing=layout.missing)


def _counterparts(table: Table, layout: Layout, training: str) -> list[Column]:
    """The label's column, then each input's."""
    fields = [layout.label, *layout.inputs]
    if table.sparse and layout.first_index is not None:
        shift = layout.first_index - table.first_index  # without index 0 it seems to count from 1
        return [table.columns[0], *(_by_index(field, table, shift) for field in layout.inputs)]
    others = [column for column in table.columns if column is not table.text]
    if layout.text and not layout.inputs and (len(others) == 1 or table.line_word == "file"):
        # Of several levels of folders, the classes are those that the training texts had.
        return [max(others, key=lambda c: len({*c.categories} & {*(layout.labels or ())}))]
    has_names = any(column.header for column in table.columns)
    if not layout.names_required or table.names_are_guessed:
        needed = layout.inputs if table.label_number else fields
        has_names = all(_by_name(field, table) for field in needed)
    columns = []
    for field in fields:
        column: Column | None
        if field is layout.label and table.label_number is not None:
            column = table.columns[table.label_number - 1]
        elif has_names and field.header:
            if (column := _by_name(field, table)) is None:
                missing = quoted(field.header)
                raise InputError(f"{table.name} has no column {missing}. {_SAME_COLUMNS}")
        elif len(table.columns) != layout.width:
            written = sum(not column.origin for column in table.columns)
            if table.columns[-1].origin == _NO_FILE:
                raise InputError(
                    f"{table.name} has {count(written, 'column')}, and the points of {training} "
                    f"have {count(len(layout.inputs), 'input')}. Give each new point just those."
                )
            raise InputError(
                f"{table.name} has {count(written, 'column')}, and "
                f"{training} has {layout.width} with its label. {_SAME_COLUMNS}"
            )
        elif field.number is None:
            raise InputError(
                f"This saved run does not say which columns of {training} it used. Give "
                f"{table.name} a header with their names, or open {training} itself."
            )
        elif table.label_number == layout.width and field.number > (layout.label.number or 0):
            column = table.columns[field.number - 2]  # the label's column is not before it here
        else:
            column = table.columns[field.number - 1]
        columns.append(column)
    return columns


def _by_name(field: Field, table: Table) -> Column | None:
    wanted = (field.header or "").casefold()
    found = [column for column in table.columns if (column.header or "").casefold() == wanted]
    return min(found, key=lambda column: column.number != field.number, default=None)


def _by_index(field: Field, table: Table, shift: int) -> Column:
    assert field.number is not None
    if 2 <= field.number + shift <= len(table.columns):
        return table.columns[field.number + shift - 1]
    return Column(field.number, field.header, np.zeros(len(table)))


def _as_wide_as(table: Table, layout: Layout, names: Sequence[str]) -> Table:
    """A test file in the form of the training file, which has these inputs: wide, or not."""
    if not layout.is_wide:
        if table.matrix is None:
            return table
        check_shape(table.name, len(table), layout.width - 1)
        columns = dense_columns(table.matrix[:, : layout.width].toarray().T)
        return replace(table, columns=[*table.columns, *columns], matrix=None)
    from scipy.sparse import coo_array, csr_array

    if not table.sparse:
        raise InputError(f"{table.name} is not sparse, as the training file is. Use its format.")
    matrix = table.matrix
    if matrix is None:
        matrix = np.array([c.values for c in table.columns[1:]]).reshape(-1, len(table)).T
    entries, dim = coo_array(matrix), len(names)
    places = entries.col + table.first_index - (layout.first_index or 0)
    if table.matrix_names is not None:
        own = {name: j for j, name in enumerate(names)}
        places = np.array([own.get(name, -1) for name in table.matrix_names])[entries.col]
    is_known = (places >= 0) & (places < dim)  # any other input has no weight
    known = entries.data[is_known], (entries.row[is_known], places[is_known])
    matrix = csr_array(known, (len(table), dim))
    return replace(table, columns=table.columns[:1], matrix=matrix, matrix_names=names)


def table_like(training: Dataset, path: str, labelled: bool = False) -> Table:
    if training.layout is not None and training.layout.text is not None:
        return _texts_like(training.layout, path, labelled)
    options = training.layout.options if training.layout else ReadOptions()
    return side_table(path, replace(options, is_test_file=True))


def _texts_like(layout: Layout, path: str, labelled: bool) -> Table:
    """Unless it must be `labelled`, a file may also have just a text on each line."""
    assert layout.text is not None
    options = replace(layout.options, is_side_file=True, is_test_file=True)
    if is_folder(path):
        return read_folder(path, options, labelled)
    read = partial(read_table, read_bytes(path), display_name(path), options)
    wanted = WantedText(str(layout.text.number), layout.text.header)
    if labelled or layout.inputs:
        return read(wanted)
    with suppress(InputError):
        if _has_columns(table := read(wanted), layout):
            return table
    return read(replace(wanted, is_labelled=False, is_alone=True))


def _has_columns(table: Table, layout: Layout) -> bool:
    """If not, it is only the commas or spaces of sentences that have cut it into fields."""
    if len(table.columns) == 1:
        return False
    if table.text and layout.text and table.text.header == (layout.text.header or ""):
        return True
    if len(table.columns) != layout.width:
        return False
    label = table.columns[(layout.label.number or 1) - 1]
    known = {category(label, name) for name in layout.labels or ()}
    return label is not table.text and known.issuperset(label.categories)


def side_table(path: str, options: ReadOptions, wanted: WantedText | None = None) -> Table:
    """Read as the data file was, except that it may lack the lines that were skipped there."""
    read = partial(read_table, read_bytes(path), display_name(path), wanted=wanted)
    options = replace(options, is_side_file=True)
    if options.skip_rows and wanted is None:
        with suppress(InputError):
            whole = read(replace(options, skip_rows=None))
            if not gives_counts(whole):
                return whole
    return read(options)


def with_label_file(table: Table, path: str) -> Table:
    labels = side_table(
        path, ReadOptions(table.options.encoding, skip_rows=table.options.skip_rows)
    )
    return with_labels(table, labels, f"the file {printable(labels.name)}")
