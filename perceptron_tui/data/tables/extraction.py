"""Takes the selected rows and columns out of a table, as a Dataset."""

import math
from functools import reduce
from itertools import compress
from operator import or_

import numpy as np

from perceptron_tui.core import numbered_columns, sparse_points
from perceptron_tui.core.points import rows_with_gaps
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.tables.categories import input_names, one_hot
from perceptron_tui.data.tables.choice import check_numbers
from perceptron_tui.data.tables.layout import Field, Layout
from perceptron_tui.data.tables.selection import Selection
from perceptron_tui.support import (
    Bools,
    Floats,
    InputError,
    batches,
    count,
    listing,
    printable,
    shorten,
)
from perceptron_tui.support.limits import check_shape

_MAX_LABELS_KEPT = 1000
_CELLS_AT_ONCE = 2**20
_MNIST = 28, 28


def extract(table: Table, selection: Selection, need_both_classes: bool = True) -> Dataset:
    label = selection.label
    table.check_formulas([label])
    blocks, names, unseen = _input_blocks(table, selection)
    wide = None if table.matrix is None else _wide_points(table)
    has_gap = _rows_with_gaps(blocks) if wide is None else rows_with_gaps(wide)
    labels, classes, other = _labels(selection)
    is_filled = selection.missing == "fill"
    dropped = ~other & (label.is_missing | (has_gap & (not is_filled)))
    kept = ~(other | dropped)

    if selection.classes is not None:
        meaning = f", with {len(classes)} classes"
    else:
        minus, plus = (printable(shorten(name, 24)) for name in classes)
        meaning = "" if classes == ("-1", "1") else f": {plus} is +1, {minus} is -1"
    notes = [f"The label is {label.title}{meaning}."]
    notes += [*table.notes, *selection.notes, *unseen]
    if other.any():
        notes.append(f"Left out {count(int(other.sum()), 'row')} of other classes.")
    if dropped.any():
        lines = listing(table.lines[dropped].tolist(), most=4)
        noun = f"{table.line_word}s" if dropped.sum() > 1 else table.line_word
        where = f"on {noun} {lines}"
        if table.second_file is not None:
            where = f"the first at {table.place(int(dropped.argmax()))}"
        notes.append(f"Dropped {count(int(dropped.sum()), 'row')} with a missing value, {where}.")
        if (label.is_missing & ~has_gap).any():
            notes[-1] += " Rows that lack only a label can be given to run --classify."
    if gaps := int((has_gap & kept).sum()):
        notes.append(f"Filled in the missing values of {count(gaps, 'row')}.")
    if need_both_classes and len(label.categories) < len(selection.classes or ()):
        need_both_classes = False
    if need_both_classes and len(label.categories) == 1:
        need_both_classes = False
        notes.append(f"Every label is {label.categories[0]}, so there is one class only.")
    if len(np.unique(labels[kept])) < (2 if need_both_classes else 1):
        raise InputError(
            f"{table.name} has {'one class' if kept.any() else 'no rows'} left after dropping "
            f"rows with missing values or other labels. Add rows, or try --missing fill."
        )
    points = _side_by_side(blocks, kept) if wide is None else wide[kept]
    return Dataset(
        table.name,
        points,
        labels[kept],
        tuple(names) if wide is None else table.matrix_names or numbered_columns(wide.shape[1]),
        classes,
        tuple(notes),
        int(dropped.sum()),
        layout=_layout(table, selection),
        multiclass=selection.classes is not None,
        texts=list(compress(table.texts, kept)) if table.text else None,
        image=_image(table, selection),
        fixed=("inputs",) if table.matrix_names else (),
        unfilled=points if gaps else None,
    )


def _labels(selection: Selection) -> tuple[Floats, tuple[str, ...], Bools]:
    """Each row's label, the classes' names, and which rows belong to none of them."""
    label = selection.label
    other = np.zeros(len(label.values), bool)
    if selection.classes is not None:
        numbers = np.array([selection.classes.index(name) for name in label.categories] + [0])
        return numbers[label.codes].astype(np.intp), tuple(selection.classes), other
    positive = label.holds(selection.positive)
    if selection.negative is not None:
        other = ~(positive | label.holds(selection.negative) | label.is_missing)
    rest = [name for name in label.categories if name not in selection.positive]
    negative_names = selection.negative or (rest if len(rest) == 1 else ["the rest"])
    classes = (", ".join(negative_names), ", ".join(selection.positive))
    return np.where(positive, 1.0, -1.0), classes, other


def inputs_of(table: Table, selection: Selection) -> tuple[Floats, list[str]]:
    """The points, and any notes."""
    if table.matrix is not None:
        return _wide_points(table), []
    blocks, _, notes = _input_blocks(table, selection)
    return _side_by_side(blocks, np.ones(len(table), bool)), notes


def _input_blocks(table: Table, selection: Selection) -> tuple[list[Floats], list[str], list[str]]:
    """Each block has a row for each input that one column gives."""
    table.check_formulas([*selection.features, *filter(None, [table.text])])
    known = selection.categories
    sizes = (len(input_names(c, known[c])) if c in known else 1 for c in selection.features)
    check_shape(table.name, len(table), sum(sizes))
    blocks, names, notes = [], list[str](), []
    for column in selection.features:
        if column in known:
            block, said = one_hot(table, column, known[column])
            names += input_names(column, known[column])
            notes += said
        else:
            check_numbers(table, column)
            block = column.stored
            names.append(column.header or f"x{len(names) + 1}")
        blocks.append(np.atleast_2d(block.T))
    return blocks or [np.empty((0, len(table)))], names, notes


def _wide_points(table: Table) -> Floats:
    assert table.matrix is not None
    if (faults := np.flatnonzero(np.isinf(table.matrix.data))).size:
        row = int(np.searchsorted(table.matrix.indptr, faults[0], "right")) - 1
        raise InputError(
            f"{table.place(row)}: a value is infinite. Correct it, or write NA to drop the row."
        )
    return sparse_points(table.matrix, table.name)


def _rows_with_gaps(blocks: list[Floats]) -> Bools:
    return reduce(or_, (np.isnan(block).any(axis=0) for block in blocks))


def _side_by_side(blocks: list[Floats], kept: Bools) -> Floats:
    """The points are filled in a few rows at a time, so that they are never held twice."""
    points = np.empty((int(kept.sum()), sum(map(len, blocks))))
    filled = 0
    for first, stop in batches(0, len(kept), _CELLS_AT_ONCE // max(points.shape[1], 1)):
        rows = np.vstack([block[:, first:stop] for block in blocks]).T[kept[first:stop]]
        points[filled : filled + len(rows)] = rows
        filled += len(rows)
    return points


def _image(table: Table, selection: Selection) -> tuple[int, int] | None:
    """The size of the pictures, if the inputs are all of their pixels in order."""
    pixels = [column for column in table.columns if column is not selection.label]
    if selection.features != pixels or selection.categories:
        return None
    if table.image is not None:
        return table.image if len(pixels) == math.prod(table.image) else None
    is_like_mnist = len(pixels) == math.prod(_MNIST) and all(c.holds_bytes for c in pixels)
    return _MNIST if is_like_mnist else None


def _layout(table: Table, selection: Selection) -> Layout:
    label = selection.label
    named = [*selection.positive, *(selection.negative or ())]
    is_few = label.has_at_most(_MAX_LABELS_KEPT)
    text, is_folder = table.text, table.line_word == "file"  # which stands for texts, then labels
    return Layout(
        Field(2 if is_folder else label.number, label.header),
        tuple(Field(c.number, c.header, selection.categories.get(c)) for c in selection.features),
        2 if is_folder else len(table.columns),
        tuple(selection.positive),
        None if selection.negative is None else tuple(selection.negative),
        tuple(dict.fromkeys([*label.categories, *named])) if is_few else None,
        table.first_index if table.sparse else None,
        names_required=not table.names_are_guessed,
        options=table.options,
        text=Field(1 if is_folder else text.number, text.header) if text else None,
        missing=selection.missing,
    )
