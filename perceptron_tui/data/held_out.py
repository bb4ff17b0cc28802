"""Sets rows aside, so that training is as if they had never been in the file."""

from dataclasses import replace
from itertools import compress

import numpy as np

from perceptron_tui.core import is_sparse, sparse_points
from perceptron_tui.core.points import side_by_side
from perceptron_tui.data.dataset import Dataset, with_some_input
from perceptron_tui.data.filling import filled, with_gaps_filled
from perceptron_tui.data.tables.layout import BOOLEANS, Field, lit
from perceptron_tui.support import (
    Bools,
    Floats,
    InputError,
    Ints,
    count,
    listing,
    printable,
    quoted,
)


def set_aside(dataset: Dataset, is_test: Bools) -> tuple[Dataset, Dataset]:
    """The training rows and the test rows. The test rows' notes say what is new in them."""
    if dataset.unfilled is not None:
        train, test = set_aside(replace(dataset, points=dataset.unfilled, unfilled=None), is_test)
        return with_gaps_filled(train), replace(test, points=filled(test.points, train))
    train, test = dataset.subset(~is_test), replace(dataset.subset(is_test), notes=())
    if dataset.multiclass and "classes" not in dataset.fixed:
        train, test = _with_training_classes(train, test)
    if dataset.layout and dataset.layout.has_categories and "inputs" not in dataset.fixed:
        train, test = _with_training_categories(train, test)
    if dataset.bag is not None:
        return _with_training_terms(train, test)
    if dataset.layout and dataset.layout.first_index is not None and "inputs" not in dataset.fixed:
        return _with_training_indices(train, test)
    return train, test


def _with_training_classes(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    """A class that only test rows have comes last in their list, and is never predicted."""
    seen = np.unique(train.labels)
    if len(seen) < 2:
        raise InputError(
            f"The training rows have only the class {quoted(train.classes[seen[0]])}. "
            "Use a smaller --test-fraction, or another --seed."
        )
    order = np.append(seen, np.setdiff1d(test.labels, seen))
    names, numbers = tuple(train.classes[k] for k in order), np.zeros(len(train.classes), np.intp)
    numbers[order] = range(len(order))
    test = replace(test, labels=numbers[test.labels], classes=names)
    if unseen := names[len(seen) :]:
        points = count(int((test.labels >= len(seen)).sum()), "test point")
        note = f"No training row has the class {listing(map(quoted, unseen), 'or', 4)}"
        test = replace(test, notes=(f"{note}, so {points} cannot be right.",))
    return replace(train, labels=numbers[train.labels], classes=names[: len(seen)]), test


def _with_training_categories(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    assert train.layout is not None
    first = words = len(train.bag.terms) if train.bag else 0
    if words + sum(field.width for field in train.layout.inputs) != train.dim:
        return train, test  # the editor has replaced the points
    values = np.vstack([_columns(part.points, slice(words, None)) for part in (train, test)])
    fields, blocks, names, notes = [], [], list(train.columns[:words]), list(test.notes)
    for field in train.layout.inputs:
        block = values[:, first - words : first - words + field.width]
        own, first = train.columns[first : first + field.width], first + field.width
        if field.categories not in (None, BOOLEANS) and np.isin(np.nan_to_num(block), (0, 1)).all():
            field, block, own = _narrowed(field, block, own[0], len(train), notes)
        fields.append(field)
        blocks.append(block)
        names += own
    layout = replace(train.layout, inputs=tuple(fields))

    def with_inputs(part: Dataset, points: Floats) -> Dataset:
        if is_sparse(part.points):
            text = sparse_points(part.points.matrix[:, :words], part.name)
            points = side_by_side(text, points, part.name)
        else:  # numpy's sums depend on the layout in memory, in their last digit
            points = np.ascontiguousarray(points)
        return replace(part, points=points, columns=tuple(names), layout=layout)

    ours, theirs = np.split(np.hstack(blocks), [len(train)])
    return with_inputs(train, ours), with_inputs(replace(test, notes=tuple(notes)), theirs)


def _narrowed(
    field: Field, block: Floats, name: str, rows: int, notes: list[str]
) -> tuple[Field, Floats, list[str]]:
    """The inputs of one column of categories, if its first `rows` were all that it had."""
    assert field.categories is not None
    column = name.removesuffix(f"={lit(field.categories)[0]}")
    holds = dict(zip(field.categories, np.hstack([1 - block, block]).T[-len(field.categories) :]))
    seen = tuple(value for value, cells in holds.items() if (cells[:rows] == 1).any())
    if unseen := [quoted(value) for value in holds if value not in seen]:
        notes.append(
            f"No training row has {listing(unseen, 'or', 4)} in {printable(column)}, so its "
            "inputs are 0."
        )
    inputs = np.reshape([holds[value] for value in lit(seen)], (-1, len(block))).T
    return replace(field, categories=seen), inputs, [f"{column}={value}" for value in lit(seen)]


def _with_training_terms(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    assert train.bag is not None and is_sparse(train.points)
    bag, terms = train.bag, train.bag.terms
    is_kept = np.bincount(train.points.matrix.indices, minlength=train.dim) >= bag.min_docs
    is_kept[len(terms) :] = True
    bag = replace(bag, terms=tuple(compress(terms, is_kept.tolist())))
    kept, columns = np.flatnonzero(is_kept), tuple(compress(train.columns, is_kept.tolist()))
    train, test = (replace(_only(part, kept), columns=columns, bag=bag) for part in (train, test))
    return with_some_input(train), test


def _with_training_indices(train: Dataset, test: Dataset) -> tuple[Dataset, Dataset]:
    """A LIBSVM file is as wide as its largest index."""
    points, layout = train.points, train.layout
    assert layout is not None
    used = points.matrix.indices if is_sparse(points) else np.flatnonzero(points.any(axis=0))
    if (dim := int(used.max(initial=0)) + 1) == train.dim:
        return train, test
    alike = {"columns": train.columns[:dim], "layout": replace(layout, inputs=layout.inputs[:dim])}
    train, test = (replace(_only(part, np.arange(dim)), **alike) for part in (train, test))  # type: ignore[arg-type]
    return train, test


def _only(dataset: Dataset, columns: Ints) -> Dataset:
    if is_sparse(dataset.points):
        return replace(dataset, points=sparse_points(dataset.points.matrix[:, columns], "The data"))
    return replace(dataset, points=np.ascontiguousarray(dataset.points[:, columns]))


def _columns(points: Floats, which: slice) -> Floats:
    return points.matrix[:, which].toarray() if is_sparse(points) else points[:, which]
