"""Columns of categories, as inputs that are 0 or 1."""

import numpy as np

from perceptron_tui.data.formats.numerals import has_an_alphabet, is_number
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.choice import category
from perceptron_tui.data.tables.layout import BOOLEANS, lit
from perceptron_tui.support import Floats, InputError, listing, quoted

MAX_CATEGORIES = 100


def is_free_text(column: Column) -> bool:
    return _is_wordy(column) and has_an_alphabet(_first_words(column))


def _is_wordy(column: Column) -> bool:
    some = [] if column.is_numeric else _first_words(column)
    return len(set(some)) > 0.9 * len(some) and sum(len(c.split()) for c in some) > 3 * len(some)


def holds_several_numbers(column: Column) -> bool:
    """As when a spreadsheet has split the lines at their tabs, but not at their spaces."""
    some = _first_words(column)
    return bool(some) and all(map(is_number, " ".join(some).split()))


def _first_words(column: Column) -> list[str]:
    return [] if column.words is None else column.words[column.is_word][:200].tolist()


def is_categorical(column: Column) -> bool:
    """Text whose values recur. Names and remarks do not."""
    holds_numbers = column.is_numeric and not _is_mixed(column)
    if holds_numbers or column.is_id or not column.has_at_most(MAX_CATEGORIES):
        return False
    values, rows = len(column.categories), len(column.values)
    return 0 < values < max(rows, 4) and not _is_wordy(column)


def _is_mixed(column: Column) -> bool:
    """Such as 2, 3, 4 and 5more."""
    return column.is_word.sum() > 1 and column.has_at_most(10) and column.is_whole


def categories_of(table: Table, column: Column) -> tuple[str, ...]:
    if not column.has_at_most(MAX_CATEGORIES):
        raise InputError(
            f"{table.name}: {column.title} has {len(column.categories):,} different values, so it "
            f"is an id, free text or a measurement. Categories have a limit of {MAX_CATEGORIES}. "
            "Leave it out of --one-hot."
        )
    return BOOLEANS if column.is_boolean else tuple(column.categories)


def input_names(column: Column, categories: tuple[str, ...]) -> list[str]:
    name = column.header or f"col{column.number}"
    return [name] if categories == BOOLEANS else [f"{name}={value}" for value in lit(categories)]


def one_hot(table: Table, column: Column, categories: tuple[str, ...]) -> tuple[Floats, list[str]]:
    """The inputs, NaN where the cell is missing; and a note on any value that is not listed."""
    own = {value: category(column, value) for value in categories}
    inputs = np.column_stack([column.holds([own[value] or ""]) for value in lit(categories)])
    notes = []
    if new := [value for value in column.categories if value not in own.values()]:
        if len(categories) == 2:  # 0 would mean the first of the two
            row = int(column.holds(new).argmax())
            raise InputError(
                f"{table.place(row)}, {column.title}: the training points have only "
                f"{listing(map(quoted, categories))} there. Use one, or NA to drop the row."
            )
        values = listing(map(quoted, new), most=4)
        notes.append(f"No training point has {values} in {column.title}, so its inputs are all 0.")
    return np.where(column.is_missing[:, None], np.nan, inputs), notes
