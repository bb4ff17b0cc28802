"""Loads test points. If they have no labels, it says what can be done with them."""

from contextlib import suppress

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.doubt import Doubt
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.loading import match_test, table_like
from perceptron_tui.data.tables.choice import as_argument
from perceptron_tui.data.tables.layout import Layout, as_generated
from perceptron_tui.data.tables.matching import points_like
from perceptron_tui.setup.advice.sample import can_read_again, part_of_table
from perceptron_tui.setup.advice.suggestions import OptionNeeded, Suggestion
from perceptron_tui.support import InputError, count, printable


def load_test(training: Dataset, path: str, label_file: str | None) -> Dataset:
    table = None
    try:
        table = table_like(training, path, labelled=label_file is None)
        return match_test(table, training, label_file)
    except InputError as error:
        answers = []
        with suppress(InputError):
            if label_file is None and training.texts is not None and can_read_again(path):
                table = table_like(training, path)  # without labels, a text is a whole line
            if label_file is None and table is not None:
                answers = _without_labels(table, training, path)
        if not answers and isinstance(error, Doubt):
            answers = [Suggestion(*reading) for reading in error.readings.items()]
            raise OptionNeeded(error.fact, answers) from None
        if not answers:
            raise
        raise OptionNeeded(str(error), answers) from None


def _without_labels(table: Table, training: Dataset, path: str) -> list[Suggestion]:
    layout = training.layout or as_generated(training.columns)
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
    is_there = layout.width <= len(table.columns)
    return (
        table.columns[min(layout.label.number or layout.width, layout.width) - 1]
        if is_there
        else None
    )
