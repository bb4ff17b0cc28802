"""Which column is the label."""

import re

import numpy as np

from perceptron_tui.data.doubt import Doubt, free_text
from perceptron_tui.data.formats.table import LABEL_HEADERS, Column, Table
from perceptron_tui.data.tables.arrangement import blocks_of_rows
from perceptron_tui.data.tables.categories import is_free_text
from perceptron_tui.data.tables.choice import (
    Choice,
    ChoiceNeeded,
    category,
    check_numbers,
    find_column,
    has_slip,
    some_values,
    split_values,
)
from perceptron_tui.data.tables.doubts import MANY_ROWS
from perceptron_tui.support import InputError, count, listing
from perceptron_tui.support.errors import NoLabels, UnclearFile
from perceptron_tui.support.limits import MAX_CLASSES
from perceptron_tui.support.text import quoted

MAX_CLASSES_TO_LIST = 200
_MAX_CLASSES_TO_SUGGEST = 10
_MANY_PIXELS = 50


def could_be_classes(column: Column, most: int) -> bool:
    """Coordinates and ids are not classes: classes recur, and are words or whole numbers."""
    if column.is_id or not column.has_at_most(most) or len(column.categories) < 2:
        return False
    is_measured = column.is_numeric and not column.is_whole and not column.has_at_most(10)
    if len(column.categories) == 2 or (_is_named_label(column) and not is_measured):
        return True
    if is_free_text(column):
        return False
    rows_each = len(column.values) / len(column.categories)
    if column.is_numeric:
        return column.is_whole and rows_each >= 1.5
    return rows_each > 1 or len(column.values) <= _MAX_CLASSES_TO_SUGGEST


def label_candidates(table: Table) -> list[Column]:
    """Columns that look like classes, the likeliest first."""
    found = [c for c in table.columns if _is_likely(table, c, _MAX_CLASSES_TO_SUGGEST)]
    return sorted(found, key=lambda c: (c.is_numeric, c is not table.columns[-1]))


def _is_likely(table: Table, column: Column, most: int) -> bool:
    """Coordinates, scores and pixels take few values too, so numbers need more evidence."""
    if not column.is_numeric or _is_named_label(column):
        return could_be_classes(column, most)
    columns = table.filled_columns
    is_at_an_end = column in (columns[0], columns[-1])
    if (len(columns) >= _MANY_PIXELS and not is_at_an_end) or not could_be_classes(column, most):
        return False
    if len(column.categories) == 2:
        return is_at_an_end or 20 * np.bincount(column.codes + 1)[1:].min() >= len(table)
    if blocks_of_rows(table) and np.diff(column.codes)[np.diff(table.lines) == 1].any():
        return False  # it changes within a block
    beside = columns[1 if column is columns[0] else -2 % len(columns)]
    is_alike = beside.has_at_most(most) and beside.categories == column.categories
    return is_at_an_end and not (is_alike and len(table) >= MANY_ROWS)


def _level_of_folders(table: Table, asked: str | None) -> Column:
    *levels, _ = table.columns
    if asked is None:
        found = [level for level in levels if len(level.categories) > 1] or levels
        if len(found) == 1:
            return found[0]
        raise Doubt(
            f"{table.name} has folders within folders. Which of them are the classes?",
            {f"they are {some_values(c, 4)}": {"label": str(c.number)} for c in found},
        )
    if asked not in (numbers := [str(level.number) for level in levels]):
        raise InputError(f"--label is a level of the folders here. Use {listing(numbers, 'or')}.")
    return levels[int(asked) - 1]


def choose_label(table: Table, choice: Choice, features: list[Column]) -> Column:
    if table.line_word == "file":
        return _level_of_folders(table, choice.label)
    if choice.label:
        return find_column(table, choice.label, "--label")
    if table.label_number is not None:
        return table.columns[table.label_number - 1]
    if table.image is not None:
        raise NoLabels(f"{table.name} holds pictures, and no labels.", "Give their labels too.")
    columns = [c for c in table.columns if c not in features and not c.is_missing.all()]
    if not columns:
        raise InputError("--columns leaves no column for the label. Leave the label out of it.")
    table.check_formulas(c for c in table.columns if _is_named_label(c))
    if table.usual_label == 1 and table.columns[0] in columns:
        return table.columns[0]
    last = columns[-1]
    named = choice.positive or choice.negative

    def holds_named(column: Column) -> bool:
        return all(category(column, value) for value in split_values(column, named or ""))

    has_only_xs = all(re.fullmatch(r"(?i)y|x_?\d+", column.header or "") for column in columns)
    for column in [] if _is_named_label(last) else columns:
        is_headed = (column.header or "").lower() in ("label", "target", *["y"] * has_only_xs)
        if is_headed and could_be_classes(column, 2) and (not named or holds_named(column)):
            return column
    if _comes_before_pixels(columns):
        return columns[0]
    if named and holds_named(last) and not _is_constant_input(last):
        return last
    for column in columns[::-1] if choice.classes else []:
        listed = {category(column, name) for name in split_values(column, choice.classes or "")}
        if listed >= set(column.categories) and not _is_constant_input(column):
            return column
    _check_not_transposed(table)
    if choice.multiclass and (found := _many_classes(columns)):
        return found
    if last.has_at_most(2) and not _is_constant_input(last):
        usual = last.categories[0] in ("-1", "0", "1") or not last.is_numeric
        if len(last.categories) == 2 or _is_named_label(last):
            return last
        if usual and last.header is None:  # a file with one class
            return last
    few = [c for c in columns if not c.is_id and c.has_at_most(_MAX_CLASSES_TO_SUGGEST)]
    if named and len(holders := [c for c in few if c.categories[1:] and holds_named(c)]) == 1:
        return holders[0]
    candidates = [column for column in label_candidates(table) if column in columns]
    binary = [column for column in candidates if len(column.categories) == 2]
    many = [column for column in candidates if column not in binary]
    has_rivals = any(column.words is not None or _is_named_label(column) for column in many)
    has_rivals |= last in many and len(table) >= MANY_ROWS
    if choice.multiclass and len(candidates) == 1:
        return candidates[0]
    if len(binary) == 1 and not has_rivals and not choice.multiclass:
        is_a_flag = binary[0].is_numeric and binary[0] is not table.filled_columns[0]
        if not (is_a_flag and len(table) >= MANY_ROWS):
            return binary[0]
    if last.is_numeric and candidates != [last] and (last not in candidates or has_slip(last)):
        check_numbers(table, last)
    if candidates == [last] or (not candidates and _is_likely(table, last, MAX_CLASSES_TO_LIST)):
        return last
    if not candidates:
        raise _no_label(table, last)
    which = f"Which column of {table.name} is the label?"
    raise ChoiceNeeded(
        " ".join([which, *lone_label(table, candidates[0])]),
        f"Name it with --label: {listing((column.title for column in candidates), 'or')}.",
        table,
        candidates,
    )


def _is_constant_input(column: Column) -> bool:
    is_constant = len(column.stored) >= MANY_ROWS and column.has_at_most(1)
    return is_constant and not _is_named_label(column)


def _comes_before_pixels(columns: list[Column]) -> bool:
    """As in MNIST. Pixels near a blank border take few values, and would pass for classes too."""
    first, *pixels = columns
    if len(pixels) < _MANY_PIXELS or not could_be_classes(first, MAX_CLASSES):
        return False
    if any(_is_named_label(column) or not column.is_numeric for column in pixels):
        return False
    return _is_named_label(first) or _is_constant_input(pixels[-1])


def _many_classes(columns: list[Column]) -> Column | None:
    """With --multiclass: a column named as the label; else the last, if it could be classes."""
    named = [c for c in columns if _is_named_label(c) and c.header not in ("y", "Y")]
    last = columns[-1]
    is_small = len(last.values) <= _MAX_CLASSES_TO_SUGGEST and last.is_whole
    if len(named) == 1 and named[0].has_at_most(MAX_CLASSES):
        return named[0]
    has_text = any(c.words is not None and could_be_classes(c, MAX_CLASSES) for c in columns[:-1])
    if last.is_numeric and has_text:
        return None
    return last if is_small or could_be_classes(last, MAX_CLASSES) else None


def _is_named_label(column: Column) -> bool:
    return (column.header or "").lower() in LABEL_HEADERS


def _check_not_transposed(table: Table) -> None:
    """A few long rows, of which the first or last holds two classes and most others do not."""
    columns = [column for column in table.columns if not column.is_missing.all()]
    if not 2 <= len(table) < len(columns) or len(columns) < 4:
        return

    def values(row: int) -> set[object]:
        """Without the first cell, which may name the row."""
        filled = (c for c in columns[1:] if not c.is_missing[row])
        return {(c.words is not None and c.words[row]) or c.values[row] for c in filled}

    last = columns[-1]
    has_classes = set(last.categories) <= {"-1", "0", "1"} or not last.is_numeric
    has_classes |= len(table) >= 4 and last.has_at_most(2) and last.is_whole
    if (names := columns[0].words) is not None and names[-1].lower() in ("label", "class"):
        has_classes = False
    rows = sorted({0, len(table) - 1, *range(min(len(table), 9))})
    is_binary = [len(values(row)) == 2 for row in rows]
    if not has_classes and (is_binary[0] or is_binary[-1]) and sum(is_binary) == 1:
        raise UnclearFile(
            f"{table.name} seems to have a point in each column: it has {len(table)} rows of "
            f"{len(columns):,}, and one row holds just two values.",
            "If each row is a point, name the label's column with --label.",
        )


def _no_label(table: Table, last: Column) -> InputError:
    if is_free_text(last) and table.text is None:
        return free_text(table.name)
    held = "one value" if last.has_at_most(1) else count(len(last.categories), "different value")
    fact = f"No column of {table.name} holds classes: the last, {last.title}, has {held}."
    if blocks := blocks_of_rows(table):
        fact += f" {blocks}"
    elif last.is_numeric and not last.has_at_most(1):
        fact += " A continuous target needs regression, or cutting into classes first."
    return NoLabels(fact, "Give each point a class, in a column of its own.")


def lone_label(table: Table, label: Column) -> list[str]:
    """Among many rows, a class of one is likely to be a slip."""
    if len(table) < 12 or not label.has_at_most(len(table) // 4):
        return []
    counts = np.bincount(label.codes + 1)[1:]
    return [
        f"The label {quoted(label.categories[code])} occurs only once, at "
        f"{table.place(int((label.codes == code).argmax()))}."
        for code in np.flatnonzero(counts == 1)[:3]
    ]
