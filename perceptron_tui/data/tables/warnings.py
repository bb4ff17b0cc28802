"""Notes on what another reader might have read differently, each with the option that says so."""

import re

import numpy as np

from perceptron_tui.data.formats.table import LABEL_HEADERS, Column, Table
from perceptron_tui.text import quoted

_ID_LIKE = re.compile(r"(?i:.*(\bu?id|number|\bno|\bnr|serial|code|key))|.*(ID|[a-z]Id)")


def rival_label(features: list[Column], label: Column) -> list[str]:
    is_named = (label.header or "").lower() in LABEL_HEADERS
    first, last = features[0], features[-1]

    def could_be_label(column: Column) -> bool:
        return not is_named and column.has_at_most(2) and len(column.categories) == 2

    def stands_out(column: Column) -> bool:
        """Its neighbours among the inputs do not hold the same two values."""
        others = [other for other in features[:50] if other is not column]
        twins = [c for c in others if c.has_at_most(2) and c.categories == column.categories]
        return bool(others) and not twins

    for column in features:
        name = (column.header or "").lower()
        is_headed = name in LABEL_HEADERS and (name != "y" or could_be_label(column))
        is_first = column is first and column.number == 1 and could_be_label(column)
        if is_headed or (is_first and (stands_out(column) or (not name and len(features) > 2))):
            return [
                f"Kept {column.title} as an input. If it is the label, add --label {column.number}."
            ]
    is_beside = abs(last.number - label.number) == 1 and not last.header
    if (
        is_beside
        and could_be_label(last)
        and last.categories == label.categories
        and stands_out(last)
    ):
        return [
            f"Kept {last.title} as an input. If it is a second label, {_without(features, last)}."
        ]
    return []


def displaced_label(table: Table, label: Column) -> list[str]:
    """A column headed "label" beats the last, which might have been meant."""
    last = table.columns[-1]
    if last is label or not last.has_at_most(2) or len(last.categories) < 2:
        return []
    title, number = last.title, last.number
    return [f"The last, {title}, has two values too. If it is the label, add --label {number}."]


def own_label(features: list[Column]) -> list[str]:
    """The labels came from elsewhere, yet the last input looks like them."""
    last, others = features[-1], features[:-1][:50]
    is_alone = bool(others) and last.has_at_most(2) and not any(c.has_at_most(2) for c in others)
    if not is_alone and (last.header or "").lower() not in LABEL_HEADERS - {"y"}:
        return []
    return [f"Kept {last.title} as an input. If it is a label too, {_without(features, last)}."]


def possible_ids(features: list[Column]) -> list[str]:
    suspects = [column for column in features[:50] if _might_be_id(column)]
    return [
        f"Kept {column.title}, which may be an id. If it is, {_without(features, *suspects)}."
        for column in suspects[:3]
    ]


def _might_be_id(column: Column) -> bool:
    values = column.values
    if column.is_marked_input or len(values) < 5 or not (values[:50] == values[:50].round()).all():
        return False
    if column.counts_up or (column.number == 1 and (np.diff(values) > 0).all()):
        return True
    if _ID_LIKE.fullmatch(column.header or "") or (column.number == 1 and len(values) >= 20):
        return column.is_whole and len(np.unique(values)) > 0.9 * len(values)
    are_long = values.min() >= 1e5 and values.max() < 10 * values.min() and (values % 10).any()
    return bool(are_long) and column.is_whole and len(np.unique(values)) == len(values)


def _without(features: list[Column], *left_out: Column) -> str:
    numbers = [column.number for column in features if column not in left_out]
    if not numbers:
        return "choose other inputs with --columns"
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"add --columns {','.join(spans)}"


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


def line_of_counts(table: Table) -> list[str]:
    """Some files begin with how many rows follow, on a line as wide as the rest."""
    first = [column.values[0] for column in table.columns]
    if len(table) < 5 or len(table) - 1 not in first or table.line_word != "line":
        return []
    has_decimals = any(not (c.values[1:9] == c.values[1:9].round()).all() for c in table.columns)
    counts_columns = len(first) == 1 or {len(first) - 1, len(first)} & set(first)
    if not all(value % 1 == 0 for value in first) or not (has_decimals or counts_columns):
        return []
    line = table.lines[0]
    return [f"Kept line {line} as a point. If it only gives counts, add --skip-rows {line}."]
