"""Which columns are the inputs, and which of those are categories."""

from dataclasses import dataclass

from perceptron_tui.data.doubt import free_text
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.tables.categories import (
    categories_of,
    holds_several_numbers,
    is_categorical,
    is_free_text,
)
from perceptron_tui.data.tables.choice import column_argument
from perceptron_tui.support import InputError, listing
from perceptron_tui.support.errors import UnclearFile


@dataclass(frozen=True)
class Inputs:
    columns: list[Column]
    categories: dict[Column, tuple[str, ...]]
    notes: list[str]


def choose_inputs(
    table: Table, label: Column, wanted: list[Column] | None, asked: list[Column], all_text: bool
) -> Inputs:
    """`wanted` are the columns that the user named as inputs, and `asked` as categories."""
    others = [column for column in table.columns if column is not label]
    pool = wanted or [c for c in others if table.sparse or not c.is_id]
    numbers = [c for c in pool if c.is_numeric or c.is_boolean]
    if all_text:
        numbers = [c for c in numbers if c.is_boolean or not is_categorical(c)]
    notes = []
    has_measurements = any(c.is_numeric and not c.is_coded for c in numbers)
    if all_text or not (has_measurements or asked):
        text = [c for c in pool if c not in numbers and (wanted or is_categorical(c))]
        asked = [*asked, *text]
        if text and not all_text:
            notes.append("No input is a number, so each text column is taken as categories.")
    if wanted is None:
        chosen = {*numbers, *asked}
        columns = [column for column in others if column in chosen]
        notes += _left_out(table, [column for column in others if column not in chosen], asked)
    else:
        columns = list(dict.fromkeys([*wanted, *asked]))
    if not columns:
        table.check_formulas(others)
        raise _no_inputs(table, others)
    encoded = [column for column in columns if column in asked or column.is_boolean]
    return Inputs(columns, {column: categories_of(table, column) for column in encoded}, notes)


def inputs_beside_text(
    table: Table, label: Column, wanted: list[Column] | None, asked: list[Column], all_text: bool
) -> Inputs:
    """Beside the words, a column is an input only if the user names it."""
    named = [column for column in [*(wanted or []), *asked] if column is not table.text]
    if not named and all_text:
        raise InputError("With --text, only named columns are inputs. Name them with --columns.")
    return choose_inputs(table, label, named, asked, all_text) if named else Inputs([], {}, [])


def _left_out(table: Table, columns: list[Column], asked: list[Column]) -> list[str]:
    notes, text = [], []
    for column in columns:
        if column.is_missing.all():
            if column.header:
                notes.append(f"Left out {column.title}: it is empty.")
        elif table.unsaved_fact([column]):
            continue  # the user is asked about it
        elif column.is_id:
            notes.append(f"Left out {column.title}: it names or numbers the rows.")
        else:
            text.append(column)
    if text:
        kind = "categories" if any(column.is_nominal for column in text) else "text"
        note = f"Left out {listing(column.title for column in text)}: {kind}, not numbers."
        if usable := [column for column in text if is_categorical(column)]:
            which = column_argument(usable[0]) if len(usable) == 1 and not asked else "all"
            note += f" To use categories, add --one-hot {which}."
        elif sentences := next(filter(is_free_text, text), None):
            note += f" To use the words, add --text {column_argument(sentences)}."
        notes.append(note)
    return notes


def _no_inputs(table: Table, others: list[Column]) -> InputError:
    if joined := next(filter(holds_several_numbers, others), None):
        return InputError(
            f"{table.name}: each cell of {joined.title} holds several numbers. "
            "Give each number a column of its own."
        )
    if any(map(is_free_text, others)):
        return free_text(table.name)
    if ids := [column for column in others if column.is_id and column.is_numeric]:
        return UnclearFile(
            f"{table.name}: {ids[0].title} looks like an id, and no other input is left.",
            "Name the inputs with --columns.",
        )
    return InputError(
        f"{table.name} has no column of numbers or categories beside the label: its text is "
        "names, ids or free text, with too many different values. Add a column of inputs."
    )
