"""One table from two: inputs and their labels, or the points of each class."""

from dataclasses import replace

import numpy as np

from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.support import InputError, count
from perceptron_tui.support.errors import UnclearFile
from perceptron_tui.support.limits import check_shape


def with_labels(inputs: Table, labels: Table, origin: str) -> Table:
    """`labels` may be a column, with or without ids beside it, or a single row."""
    _check_unlabelled(inputs)
    labels.check_formulas(labels.columns)
    columns = [column for column in labels.columns if not column.is_missing.all()]
    if len(labels) == 1 and len(columns) > 1:
        label = _end_to_end(columns)
    elif len(found := [c for c in columns if not c.is_id and not c.counts_up] or columns[-1:]) == 1:
        [label] = found
        if len(columns) > 1 and len(labels) == len(inputs):
            label = _in_the_order_of(
                inputs, labels, next(c for c in columns if c is not label), label
            )
        if label.words is not None and label.header and len(labels) == len(inputs) - 1:
            # The first label occurs only once, and so passed for a header.
            label = header_as_first_row(replace(labels, columns=[label])).columns[0]
    else:
        raise InputError(
            f"{labels.name} has {count(len(columns), 'column')}, and a file of labels needs one: "
            "a label for each point, in the order of the points. Save it that way."
        )
    if len(label.values) != len(inputs):
        raise UnclearFile(
            f"{inputs.name} has {count(len(inputs), 'row')}, and {labels.name} has "
            f"{count(len(label.values), 'label')}.",
            "Give one label for each row.",
        )
    return _labelled(inputs, inputs.columns, label, origin)


def _in_the_order_of(inputs: Table, labels: Table, ids: Column, label: Column) -> Column:
    """Where both files have ids, they pair the rows."""
    own = next(
        (c for c in inputs.columns if c.is_id or (c.header and c.header == ids.header)), None
    )
    if own is None and ids.counts_up:
        return label
    if own is None or own.categories != ids.categories or len(ids.categories) != len(labels):
        raise InputError(
            f"{labels.name}: {ids.title} names rows that {inputs.name} does not. Give both files "
            "the same ids, or list the labels alone, in the order of the points."
        )
    order = np.argsort(ids.codes)[own.codes]
    words = None if label.words is None else label.words[order]
    return replace(label, stored=label.stored[order], words=words)


def header_as_first_row(table: Table) -> Table:
    """For a row of categories that passed for a header."""
    firsts = (
        Column(c.number, None, np.array([np.nan]), np.array([c.header], object))
        for c in table.columns
    )
    columns = [_end_to_end(list(pair)) for pair in zip(firsts, table.columns)]
    return replace(table, columns=columns, lines=np.append(table.lines[0] - 1, table.lines))


def with_negatives(positives: Table, negatives: Table, origin: str) -> Table:
    for table in (positives, negatives):
        _check_unlabelled(table)
    if positives.matrix is not None or negatives.matrix is not None:
        raise InputError(
            f"{positives.name} is sparse. Save both classes in one matrix, with labels."
        )
    names = [[column.header for column in table.columns] for table in (positives, negatives)]
    if len(names[0]) != len(names[1]) or (all(map(any, names)) and names[0] != names[1]):
        raise InputError(
            f"{positives.name} and {negatives.name} do not have the same columns. "
            "Give both classes the same inputs, in the same order."
        )
    negatives.check_formulas(negatives.columns)
    check_shape(positives.name, len(positives) + len(negatives), len(names[0]))
    columns = [_end_to_end(list(pair)) for pair in zip(positives.columns, negatives.columns)]
    label = Column(0, None, np.repeat([1.0, -1.0], [len(positives), len(negatives)]))
    both = replace(
        positives,
        lines=np.append(positives.lines, negatives.lines),
        notes=(*positives.notes, *(f"{negatives.name}: {note}" for note in negatives.notes)),
        second_file=(len(positives), negatives.name),
    )
    return _labelled(both, columns, label, origin)


def _check_unlabelled(table: Table) -> None:
    if table.label_number is not None:
        raise InputError(f"{table.name} holds its own labels. Open it without a second file.")


def _labelled(table: Table, inputs: list[Column], label: Column, origin: str) -> Table:
    number = len(inputs) + 1
    label = replace(label, number=number, header=None, origin=origin)
    return replace(table, columns=[*inputs, label], label_number=number)


def _end_to_end(columns: list[Column]) -> Column:
    words = None
    if any(column.words is not None for column in columns):
        parts = [
            np.full(len(c.values), "", object) if c.words is None else c.words for c in columns
        ]
        words = np.concatenate(parts)
    return replace(columns[0], stored=np.concatenate([c.stored for c in columns]), words=words)
