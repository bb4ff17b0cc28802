"""Loads what a setup refers to: its data, its test points and its order file."""

import re
from contextlib import suppress

import numpy as np

from perceptron_tui.core import cursor
from perceptron_tui.data.builtin.catalogue import BUILTIN, Generated, Shipped, generator
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.choice import as_argument
from perceptron_tui.data.tables.layout import Layout
from perceptron_tui.data.tables.matching import (
    extract_like,
    layout_of,
    points_like,
    table_like,
    with_label_file,
)
from perceptron_tui.setup.advice.sample import can_read_again, part_of_table
from perceptron_tui.setup.advice.suggestions import OptionNeeded, Suggestion, readings_of
from perceptron_tui.setup.loading import load
from perceptron_tui.setup.options import (
    CLASS_OPTIONS,
    DATA_OPTIONS,
    OPTIONS,
    READ_OPTIONS,
    SHAPING_OPTIONS,
    TABLE_OPTIONS,
    WORD_OPTIONS,
    Setup,
)
from perceptron_tui.setup.problem import Problem, Source
from perceptron_tui.support import InputError, Ints, count, listing, printable, quoted
from perceptron_tui.support.files.reading import display_name, read_text

Cursor = cursor.Cursor[Problem]


def load_source(setup: Setup, table: Table | None = None) -> Source:
    """`table` is the setup's file, if it has been read already."""
    check_options_apply(setup)
    return with_side_files(setup, *load(setup, table))


def with_side_files(setup: Setup, dataset: Dataset, table: Table | None) -> Source:
    return Source(dataset, load_test(setup, dataset), load_order(setup.order_file), table)


def load_test(setup: Setup, training: Dataset) -> Dataset | None:
    """If the test points have no labels, the error says what can be done with them."""
    path, label_file, table = setup.test, setup.test_label_file, None
    if path is None:
        return None
    try:
        table = table_like(training, path, labelled=label_file is None)
        return extract_like(with_label_file(table, label_file) if label_file else table, training)
    except InputError as error:
        answers = []
        with suppress(InputError):
            if label_file is None and training.texts is not None and can_read_again(path):
                table = table_like(training, path)  # without labels, a text is a whole line
            if label_file is None and table is not None:
                answers = _without_labels(table, training, path)
        if not answers and isinstance(error, Doubt):
            raise OptionNeeded(error.fact, readings_of(error)) from None
        if not answers:
            raise
        raise OptionNeeded(str(error), answers) from None


def _without_labels(table: Table, training: Dataset, path: str) -> list[Suggestion]:
    layout = layout_of(training)
    label = _label_column(table, layout)
    # A column of ? or of one unknown value only holds the label's place.
    if label is not None and (
        not label.has_at_most(1) or {*label.categories} & {*(layout.labels or ())}
    ):
        return []
    part = part_of_table(table)
    points_like(part, training)  # it raises an error if these cannot be classified either
    gives = f"{count(len(table), 'point')}{'' if part is table else '; only a sample was tried'}"
    classify = Suggestion(
        f"{printable(table.name)} has no labels",
        {"test": None},
        gives=gives,
        instead=f"use run with --classify {as_argument(path)} in place of --test",
    )
    labels = Suggestion("its labels are in another file", file_option="test_label_file")
    return [classify, labels] if label is None else [classify]


def _label_column(table: Table, layout: Layout) -> Column | None:
    if table.label_number is not None:
        return table.columns[table.label_number - 1]
    named = {column.header.casefold(): column for column in table.columns if column.header}
    if named and layout.label.header and layout.names_required:
        return named.get(layout.label.header.casefold())
    if len(table.columns) < layout.width:
        return None
    return table.columns[min(layout.label.number or layout.width, layout.width) - 1]


def load_order(path: str | None) -> Ints | None:
    if path is None:
        return None
    words = re.findall(r"[^\s,;\[\]()]+", re.sub(r"#.*", "", read_text(path)))
    rows = []
    for word in words or [""]:
        try:
            row = float(word)
        except ValueError:
            row = -1.0
        if not (0 <= row < 2**31 and row.is_integer()):
            raise InputError(
                f"--order-file {path}: {quoted(word)} is not a row number. "
                "List whole numbers, separated by commas or whitespace."
            )
        rows.append(int(row))
    return np.array(rows) - (0 not in rows)


def applicable_options(data: str) -> tuple[str, ...]:
    entry = generator(data)
    if entry is not None:
        return (*entry.options, "multiclass", "one_vs_rest")
    shipped = BUILTIN.get(data)
    if isinstance(shipped, Shipped):
        return (*TABLE_OPTIONS, *CLASS_OPTIONS, *(WORD_OPTIONS if shipped.text else ()))
    return (*TABLE_OPTIONS, *CLASS_OPTIONS, *READ_OPTIONS, *WORD_OPTIONS)


def check_options_apply(setup: Setup) -> None:
    allowed = applicable_options(setup.data)
    for name in SHAPING_OPTIONS:
        if getattr(setup, name) is not OPTIONS[name].default and name not in allowed:
            users = [
                k for k, e in BUILTIN.items() if isinstance(e, Generated) and name in e.options
            ]
            kind = "text" if name in WORD_OPTIONS else "data read from a file"
            raise InputError(
                f"{OPTIONS[name].flag} does not apply to {display_name(setup.data)}. It is for "
                f"{listing(users, most=10) or kind}. Leave it out."
            )


def generator_of(problem: Problem) -> Generated | None:
    """The random generator that made the points, or None if they cannot be drawn again."""
    entry = None if problem.source.is_detached else generator(problem.setup.data)
    return entry if entry is not None and entry.random else None


def changed_settings(problem: Problem) -> list[str]:
    """The options that are not at their defaults, but for those that say what the data are."""
    of_the_data = {*DATA_OPTIONS, "notation", "image"} - {"order_file", "one_vs_rest"}
    of_the_data |= {"seed"} if generator(problem.setup.data) else set()
    return [name for name in problem.setup.texts() if name not in of_the_data]
