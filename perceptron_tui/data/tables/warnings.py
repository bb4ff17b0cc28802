"""Notes on what another reader might have read differently, each with the option that says so."""

import re
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

from perceptron_tui.data.formats.table import LABEL_HEADERS, Column, Table
from perceptron_tui.data.tables.choice import Choice, find_columns
from perceptron_tui.support import count, listing, quoted

_ID_LIKE = re.compile(
    r"(?i:.*(\bu?id|number|\bno|\bnr|serial|code|key)|patient|subject|sample|case|record)"
    r"|.*(ID|[a-z]Id)"
)
_LABEL_LIKE = re.compile(r"(y|label|class|target)[ ._]?\d*|.*[ ._](label|target)", re.I)
_COLUMNS_LOOKED_AT = 50


@dataclass(frozen=True)
class ChosenColumns:
    """The label and the inputs, and the options that led to them."""

    table: Table
    choice: Choice
    label: Column
    features: list[Column]

    @property
    def label_is_guessed(self) -> bool:
        return not self.choice.label and self.table.label_number is None

    def without(self, *left_out: Column) -> str:
        """What to type to keep the label and all the other inputs."""
        numbers = [column.number for column in self.features if column not in left_out]
        if not numbers:
            return "choose other inputs with --columns"
        runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)
        spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        way = f"add --columns {','.join(spans)}"
        if self.label_is_guessed and self.label is not self.table.columns[-1]:
            way += f" --label {self.label.number}"  # or a column left out could become the label
        one_hot = self.choice.one_hot
        if one_hot and one_hot != "all" and set(find_columns(self.table, one_hot)) & set(left_out):
            titles = listing(column.title for column in left_out)
            way += f", and take {titles} out of --one-hot"
        return way


def doubtful_inputs(chosen: ChosenColumns) -> list[str]:
    """Inputs that may be an id or a label."""
    if chosen.table.sparse or chosen.table.text is not None:
        return []
    notes = _possible_ids(chosen)
    if chosen.label.origin is not None:
        return notes + _own_label(chosen)
    if chosen.label_is_guessed:
        return notes + (_rival_label(chosen) or _second_label(chosen) or _displaced_label(chosen))
    return notes + _second_label(chosen)


def _has_two_values(column: Column) -> bool:
    return column.has_at_most(2) and len(column.categories) == 2


def _stands_out(column: Column, features: list[Column]) -> bool:
    """The other inputs do not hold the same two values."""
    others = [other for other in features[:_COLUMNS_LOOKED_AT] if other is not column]
    twins = [c for c in others if c.has_at_most(2) and c.categories == column.categories]
    return bool(others) and not twins


def _rival_label(chosen: ChosenColumns) -> list[str]:
    features, is_named = chosen.features, (chosen.label.header or "").lower() in LABEL_HEADERS

    def could_be_label(column: Column) -> bool:
        return not is_named and _has_two_values(column)

    for column in features:
        name = (column.header or "").lower()
        is_headed = name in LABEL_HEADERS and (name != "y" or could_be_label(column))
        is_first = column is features[0] and column.number == 1 and could_be_label(column)
        if is_headed or (
            is_first and (_stands_out(column, features) or (not name and len(features) > 2))
        ):
            return [
                f"Kept {column.title} as an input. If it is the label, add --label {column.number}."
            ]
    return []


def _second_label(chosen: ChosenColumns) -> list[str]:
    """An input that is headed as a label, or has no heading and stands where a label would."""
    label, features = chosen.label, chosen.features

    def looks_like_one(column: Column) -> bool:
        if column.header:
            if not _LABEL_LIKE.fullmatch(column.header):
                return False
            is_a_coordinate = column.header[0] in "yY"  # as in x,y or x1,y1
            return not is_a_coordinate or (
                _has_two_values(column) and _stands_out(column, features)
            )
        is_beside = abs(column.number - label.number) == 1
        if not (is_beside or column is chosen.table.columns[-1]) or not _has_two_values(column):
            return False
        return column.categories == label.categories and _stands_out(column, features)

    suspects = [column for column in features if looks_like_one(column)]
    return [
        f"Kept {column.title} as an input. If it is a second label, {chosen.without(*suspects)}."
        for column in suspects[:3]
    ]


def _displaced_label(chosen: ChosenColumns) -> list[str]:
    """A column headed "label" beats the last, which might have been meant."""
    last = chosen.table.columns[-1]
    is_left_out = bool(chosen.choice.columns) and last not in chosen.features
    if last is chosen.label or is_left_out or not _has_two_values(last):
        return []
    title, number = last.title, last.number
    return [f"The last, {title}, has two values too. If it is the label, add --label {number}."]


def _own_label(chosen: ChosenColumns) -> list[str]:
    """The labels came from elsewhere, yet the last input looks like them."""
    last, others = chosen.features[-1], chosen.features[:-1][:_COLUMNS_LOOKED_AT]
    is_alone = bool(others) and last.has_at_most(2) and not any(c.has_at_most(2) for c in others)
    is_alone &= last is chosen.table.columns[-2] or not chosen.choice.columns
    if not is_alone and (last.header or "").lower() not in LABEL_HEADERS - {"y"}:
        return []
    return [f"Kept {last.title} as an input. If it is a label too, {chosen.without(last)}."]


def _possible_ids(chosen: ChosenColumns) -> list[str]:
    # A column that is surely an id is an input only because the user asked for it.
    suspects = [c for c in chosen.features[:_COLUMNS_LOOKED_AT] if _might_be_id(c) and not c.is_id]
    return [
        f"Kept {column.title}, which may be an id. If it is, {chosen.without(*suspects)}."
        for column in suspects[:3]
    ]


def _might_be_id(column: Column) -> bool:
    values = column.values
    if column.is_marked_input or len(values) < 5 or not (values[:50] == values[:50].round()).all():
        return False

    def all_differ(share: float = 1.0) -> bool:
        return column.is_whole and len(np.unique(values)) >= share * len(values)

    if column.counts_up or _ID_LIKE.fullmatch(column.header or ""):
        return all_differ(0.9)
    least, most = values.min(), values.max()
    if column.header:  # areas and prices all differ too, but they spread more widely than ids
        is_a_run = column.number == 1 and most - least < len(values)
        return bool(is_a_run or (least >= 1e6 and most < 1.5 * least)) and all_differ()
    if column.number == 1:
        # Row numbers lie close together, also after shuffling, and other ids are long.
        is_like_ids = most - least < 4 * len(values) or np.median(values) >= 1e5
        if (np.diff(values) > 0).all() or (len(values) >= 20 and is_like_ids):
            return all_differ(0.9)
    return bool(least >= 1e5 and most < 10 * least and (values % 10).any()) and all_differ()


def costly_inputs(chosen: ChosenColumns) -> str:
    """Names the few inputs whose gaps cost a third of the rows or more, and the way round."""
    rows = len(chosen.table)
    gaps = {c: int(np.count_nonzero(c.is_missing)) for c in chosen.features if not c.holds_bytes}
    if 3 * sum(gaps.values()) < rows:
        return ""
    worst_first = sorted(filter(gaps.get, gaps), key=lambda column: -gaps[column])

    def complete_rows(columns: list[Column]) -> int:
        has_gap = reduce(or_, (column.is_missing for column in columns), chosen.label.is_missing)
        return rows - int(np.count_nonzero(has_gap))

    now = complete_rows(worst_first)
    kept = [complete_rows(worst_first[n:]) for n in range(1, min(len(worst_first), 5) + 1)]
    if 3 * (kept[-1] - now) < rows:
        return ""
    # The fewest columns that bring back nearly as many rows as the worst five would.
    n = next(n for n, k in enumerate(kept, 1) if k > now and 3 * (kept[-1] - k) < rows)
    blamed = worst_first[:n]
    shares = listing(f"{column.title} in {count(gaps[column], 'row')}" for column in blamed)
    fact = f"A value is missing from {shares}."
    if n == len(chosen.features):
        return fact
    return f"{fact} To have {count(kept[n - 1], 'complete row')}, {chosen.without(*blamed)}."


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
