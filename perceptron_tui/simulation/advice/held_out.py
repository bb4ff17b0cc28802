"""Loads test points. If they have no labels, it says what can be done with them."""

from contextlib import suppress

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.loading import match_test, table_like
from perceptron_tui.data.tables.choice import as_argument
from perceptron_tui.data.tables.layout import as_generated
from perceptron_tui.data.tables.matching import points_like
from perceptron_tui.errors import InputError
from perceptron_tui.simulation.advice.sample import can_read_again, part_of_table
from perceptron_tui.simulation.advice.suggestions import OptionNeeded, Suggestion
from perceptron_tui.text import count, printable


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
        if not answers:
            raise
        raise OptionNeeded(str(error), answers) from None


def _without_labels(table: Table, training: Dataset, path: str) -> list[Suggestion]:
    layout = training.layout or as_generated(training.columns)
    lacks_a_column = len(table.columns) < layout.width and table.label_number is None
    if not lacks_a_column and not any(column.is_missing.all() for column in table.columns):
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
    return [classify, labels] if lacks_a_column else [classify]
