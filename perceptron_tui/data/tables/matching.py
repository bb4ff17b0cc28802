"""Reads a test file with the columns and classes that were chosen for the training data."""

from dataclasses import replace

import numpy as np

from perceptron_tui.core.points import are_equal, rows_with_gaps
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.filling import filled
from perceptron_tui.data.formats.joining import header_as_first_row
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.choice import category
from perceptron_tui.data.tables.doubts import GAP_READINGS
from perceptron_tui.data.tables.extraction import extract, inputs_of
from perceptron_tui.data.tables.layout import Field, Layout, as_generated
from perceptron_tui.data.tables.selection import Selection
from perceptron_tui.data.tables.wide import as_wide_as
from perceptron_tui.data.words import words_like
from perceptron_tui.support import Floats, InputError, count, quoted

_SAME_COLUMNS = "It needs the training file's columns."
_NO_FILE = "no file"  # the origin of the label that stands in for those of new points


def extract_like(table: Table, training: Dataset) -> Dataset:
    layout = training.layout or as_generated(training.columns)
    if layout.is_wide or table.matrix is not None:
        table = as_wide_as(table, layout, training.columns)
    if layout.text is None and _header_holds_values(table, layout):
        table = header_as_first_row(table)
    label, *inputs = _counterparts(table, layout, training.name)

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
    categories = {c: f.categories for c, f in zip(inputs, layout.inputs) if f.categories}
    same = Selection(
        label, inputs, present(layout.positive), negative, [], categories, missing=layout.missing
    )
    if training.multiclass:
        same = replace(same, classes=[category(label, name) or name for name in training.classes])
    dataset = extract(table, same, need_both_classes=False)
    notes = tuple(f"Test file: {note}" for note in dataset.notes[1:])
    if training.bag is not None:
        points = words_like(training, dataset.texts or (), dataset.points, table.name)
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
    layout = training.layout or as_generated(training.columns)
    if layout.is_wide or table.matrix is not None:
        table = as_wide_as(table, layout, training.columns)
    if layout.text is not None and not layout.inputs:
        points = words_like(training, table.texts, np.empty((len(table), 0)), table.name)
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
    label_column, *columns = _counterparts(labelled, layout, training.name)
    categories = {c: f.categories for c, f in zip(columns, layout.inputs) if f.categories}
    for column in columns:
        if column not in categories and column.words is not None and column.is_word.any():
            row = int(column.is_word.argmax())
            raise InputError(
                f"{table.place(row)}, {column.title}: {quoted(column.words[row])} is not a number. "
                "Correct it, or remove the row."
            )
    points, _, notes = inputs_of(table, Selection(label_column, columns, [], None, [], categories))
    if (gaps := rows_with_gaps(points)).any() and layout.missing != "fill":
        raise InputError(
            f"{table.place(int(gaps.argmax()))}: an input is missing. Fill it in, drop the row, "
            "or add --missing fill."
        )
    if layout.text is not None:
        points = words_like(training, table.texts, points, table.name)
    return table, filled(points, training), [*table.notes, *notes]


def _header_holds_values(table: Table, layout: Layout) -> bool:
    """In a few rows of categories, the first may well recur nowhere."""
    names = [column.header for column in table.columns]
    has_a_class = bool(set(names) & set(layout.labels or ())) and layout.label.header not in names
    is_all_text = not any(column.is_numeric for column in table.columns)
    return table.label_number is None and has_a_class and is_all_text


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
