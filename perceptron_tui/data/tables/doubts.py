"""Asks when another reading of a table is as likely, and would give another result."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_tui.data.doubt import Doubt, Options
from perceptron_tui.data.formats.table import LABEL_HEADERS, Column, Table
from perceptron_tui.data.tables.categories import is_categorical, is_free_text
from perceptron_tui.data.tables.choice import Choice
from perceptron_tui.support import Ints, count, listing, shorten

MANY_ROWS = 20  # fewer may have been typed by hand, and show any pattern by chance
_ID_LIKE = re.compile(
    r"(?i:.*(\bu?id|number|\bno|\bnr|serial|code|key)|patient|subject|sample|case|record)"
    r"|.*(ID|[a-z]Id)"
)
_LABEL_LIKE = re.compile(r"(y|label|class|target)[ ._]?\d*|.*[ ._](label|target)", re.I)
_COLUMNS_LOOKED_AT = 50
GAP_READINGS: dict[str, Options] = {
    "the gaps are to be filled in": {"missing": "fill"},
    "those rows are to be dropped": {"missing": "drop"},
}


@dataclass(frozen=True)
class Chosen:
    """A table's label and inputs, and the options that led to them."""

    table: Table
    choice: Choice
    label: Column
    inputs: list[Column]
    asked: list[Column]  # those that --one-hot names

    def doubts(self) -> Iterator[Doubt]:
        """--label settles the label, and --columns the inputs."""
        yield from self._unsaved_formulas()
        if self._is_a_truth_table():
            return
        if not self.choice.label and self.table.label_number is None:
            yield from self._rival_label()
        if not (self.choice.columns or self.table.sparse or self.table.text):
            yield from self._bit_strings()
            yield from self._giveaways()
            yield from self._text_left_out()
        if not self.choice.missing:
            yield from self._costly_gaps()

    def reminders(self) -> list[str]:
        """A few rows always open by the convention, but may have been typed label first."""
        first, last = self.table.columns[0], self.table.columns[-1]
        is_unnamed = not (first.header or self.choice.label or self.choice.columns)
        is_usual = self.label is last and first in self.inputs
        if not (is_unnamed and is_usual and len(self.table) < MANY_ROWS):
            return []
        is_alike = _has_two_values(first) and first.categories == last.categories
        is_in_doubt = is_alike and not self._is_a_truth_table()
        return ["If the label is column 1, add --label 1."] if is_in_doubt else []

    def _without(self, *left_out: Column) -> Options:
        """The options that keep the label and all the other inputs."""
        numbers = [column.number for column in self.inputs if column not in left_out]
        runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)
        spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs if len(run))
        options = {"columns": ",".join(spans)}
        is_fixed = self.choice.label or self.label.origin or self.label is self.table.columns[-1]
        return options if is_fixed else options | {"label": str(self.label.number)}

    def _unsaved_formulas(self) -> Iterator[Doubt]:
        """A column of them might have been an input, or the label."""
        self.table.check_formulas(self.inputs)
        is_named = self.choice.label or _is_headed_as_label(self.label)
        later = [] if is_named else self.table.columns[self.label.number :]
        unused = later if self.choice.columns or self.table.text else self.table.columns
        if fact := self.table.unsaved_fact(unused):
            options = self._without() if self.inputs else {"label": str(self.label.number)}
            yield Doubt(fact, {"those cells are not needed": options})

    def _is_a_truth_table(self) -> bool:
        if len(self.table) != 2 ** len(self.inputs) or not all(map(_has_two_values, self.inputs)):
            return False
        return len(set(zip(*(column.codes for column in self.inputs)))) == len(self.table)

    def _rival_label(self) -> Iterator[Doubt]:
        label, first = self.label, self.table.columns[0]
        if _is_headed_as_label(label) or (label.header or "").lower() == "y":
            return
        rivals = [column for column in self.inputs if _is_headed_as_label(column)]
        if self.table.text is not None:
            others = (c for c in self.table.columns if c not in (label, self.table.text))
            rivals += filter(_has_two_values, others if len(self.table) > 3 else ())
        elif len(self.table) >= MANY_ROWS and first is not label and _has_two_values(first):
            ends = self._stands_out(first), self._stands_out(label)
            has_no_names = _stem(first) == _stem(label)
            is_last = label is self.table.columns[-1] and not first.is_id
            is_last &= label.words is None or first.words is not None  # words beat a flag
            if is_last and (ends == (True, False) or (has_no_names and ends != (False, True))):
                rivals.append(first)
        if rivals and not self.choice.columns:
            columns = list(dict.fromkeys([label, *rivals]))
            yield Doubt(
                f"The label of {self.table.name} could be {_titles(columns, 'or')}.",
                {f"{c.title} is the label": {"label": str(c.number)} for c in columns},
            )

    def _stands_out(self, column: Column) -> bool:
        """No other input holds the same two values."""
        ends = (self.table.columns[0], self.label) if column is self.label else (column,)
        others = [other for other in self.inputs[:_COLUMNS_LOOKED_AT] if other not in ends]
        return not any(c.has_at_most(2) and c.categories == column.categories for c in others)

    def _bit_strings(self) -> Iterator[Doubt]:
        if columns := [column for column in self.inputs if column.bits]:
            example = shorten(columns[0].bits or "", 20)
            yield Doubt(
                f"{self.table.name} has strings of bits, such as {example}, in {_titles(columns)}. "
                "If each bit is an input, separate the digits as the columns are separated.",
                {"each string is one number": self._without()},
            )

    def _giveaways(self) -> Iterator[Doubt]:
        """Inputs that would tell the class, so that any data would seem separable."""
        unasked = (column for column in self.inputs if column not in self.asked)
        suspects = {column: why for column in unasked if (why := self._suspicion(column))}
        if not suspects:
            return
        facts = listing((f"{column.title} {why}" for column, why in suspects.items()), most=4)
        readings = {f"you can do without {_titles(list(suspects))}": self._without(*suspects)}
        readings = readings if len(suspects) < len(self.inputs) else {}
        yield Doubt(
            f"In {self.table.name}, {facts}. Such an input can give the class away.",
            readings | {"every input is meant": self._without()},
        )

    def _suspicion(self, column: Column) -> str | None:
        if column.is_marked_input or re.fullmatch(r"[xX]_?\d*", column.header or ""):
            return None
        if self._repeats_the_label(column):
            return "has one value for each class"
        if self._is_a_second_label(column):
            return "looks like a second label"
        is_early = column.number <= _COLUMNS_LOOKED_AT
        return "looks like an id or a row number" if is_early and _might_be_id(column) else None

    @cached_property
    def _first_of_each_class(self) -> Ints:
        codes, rows = np.unique(self.label.codes, return_index=True)
        return rows[codes >= 0]

    def _repeats_the_label(self, column: Column) -> bool:
        rows, codes = self._first_of_each_class, self.label.codes
        if len(rows) < 2 or len(self.table) < (8 if self.label.origin else MANY_ROWS):
            return False
        values = column.stored if column.words is None else column.codes
        if len(set(values[rows].tolist())) < len(rows) or len(rows) > len(codes) // 2:
            return False
        return all(  # a look at the first rows is enough for most columns
            ((values[:n] == values[rows][codes[:n]]) | (codes[:n] < 0)).all() for n in (200, None)
        )

    def _is_a_second_label(self, column: Column) -> bool:
        """It is headed as a label, or has no heading and stands where a label would."""
        label, is_small = self.label, len(self.table) < MANY_ROWS
        if column.header and not _LABEL_LIKE.fullmatch(column.header):
            return False
        if column.header and column.header[0] not in "yY":  # as against x,y or x1,y1
            return True
        is_beside = abs(column.number - label.number) == 1 or column is self.table.columns[-1]
        if not (column.header or is_beside) or not _has_two_values(column):
            return False
        others = [other for other in self.inputs[:_COLUMNS_LOOKED_AT] if other is not column]
        if len(others) < 1 + is_small or (is_small and all(other.is_whole for other in others)):
            return False
        is_like = column.header or label.origin or column.categories == label.categories
        return bool(is_like) and self._stands_out(column)

    def _text_left_out(self) -> Iterator[Doubt]:
        used = {self.label, *self.inputs}
        text = [c for c in self.table.columns if c not in used and not c.is_id]
        text = [column for column in text if not column.is_missing.all()]
        if self.choice.one_hot or len(text) <= len(self.inputs):
            return
        readings: dict[str, Options] = {}
        if any(map(is_categorical, text)):
            readings["the columns with text hold categories"] = {"one_hot": "all"}
        for column in filter(is_free_text, text):
            readings[f"the words of {column.title} are the inputs"] = {"text": str(column.number)}
        if readings:
            yield Doubt(
                f"Most columns of {self.table.name} are not numbers: {_titles(text)}.",
                readings | {"only the numbers are inputs": self._without()},
            )

    def _costly_gaps(self) -> Iterator[Doubt]:
        table, has_label = self.table, ~self.label.is_missing
        gaps = {c: c.is_missing & has_label for c in self.inputs if not c.holds_bytes}
        gaps = {column: rows for column, rows in gaps.items() if rows.any()}
        lost = int(np.count_nonzero(np.logical_or.reduce([*gaps.values()])))
        if 5 * lost <= len(table) or lost < 3:
            return
        worst = max(gaps, key=lambda column: int(gaps[column].sum()))
        readings = dict(GAP_READINGS)
        blamed = [column for column in gaps if 5 * gaps[column].sum() > len(table)]
        if 0 < len(blamed) < len(self.inputs) and self.choice.one_hot in (None, "all"):
            readings[f"you can do without {_titles(blamed)}"] = self._without(*blamed)
        yield Doubt(
            f"{lost:,} of the {count(len(table), 'row')} of {table.name} have a missing value, "
            f"most often in {worst.title}.",
            readings,
        )


def first_line_doubt(table: Table) -> Doubt | None:
    """--skip-rows settles it, even with 0."""
    what = "a header" if table.may_have_header else "a line of counts" * gives_counts(table)
    if not what or table.line_word != "line" or table.options.skip_rows is not None:
        return None
    line = table.lines[0]
    return Doubt(
        f"Line {line} of {table.name} could be a point or {what}.",
        {"it is a point": {"skip_rows": "0"}, f"it is {what}": {"skip_rows": str(line)}},
    )


def gives_counts(table: Table) -> bool:
    """Some files begin with how many rows follow, on a line as wide as the rest."""
    first = [float(column.stored[0]) for column in table.columns]
    if len(table) < 5 or len(table) - 1 not in first or table.line_word != "line":
        return False
    below = (float(value) for column in table.columns for value in column.stored[1:9])
    has_decimals = not all(value.is_integer() for value in below)
    counts_columns = len(first) == 1 or bool({len(first) - 1, len(first)} & set(first))
    return all(value % 1 == 0 for value in first) and (has_decimals or counts_columns)


def _might_be_id(column: Column) -> bool:
    head, is_named = column.stored[:50], _ID_LIKE.fullmatch(column.header or "")
    if len(head) < (5 if is_named else MANY_ROWS) or not (head == head.round()).all():
        return False
    values = column.values

    def all_differ(share: float = 1.0) -> bool:
        return column.is_whole and len(np.unique(values)) >= share * len(values)

    if is_named:
        return all_differ(0.9)
    least, most = values.min(), values.max()
    if column.number == 1 and (np.diff(values) > 0).all() and most - least < 2 * len(values):
        return True
    if column.header:  # areas and prices all differ too, but they spread more widely than ids
        is_a_run = column.number == 1 and most - least < len(values)
        return bool(is_a_run or (least >= 1e6 and most < 1.5 * least)) and all_differ()
    # Row numbers lie close together, also after shuffling, and other ids are long.
    if column.number == 1 and (most - least < 4 * len(values) or np.median(values) >= 1e5):
        return all_differ(0.9)
    return bool(least >= 1e5 and most < 10 * least and (values % 10).any()) and all_differ()


def _has_two_values(column: Column) -> bool:
    return column.has_at_most(2) and len(column.categories) == 2


def _is_headed_as_label(column: Column) -> bool:
    return (column.header or "").lower() in LABEL_HEADERS - {"y"}


def _stem(column: Column) -> str:
    """V1 and V12 say as little about their columns as no names do."""
    return (column.header or "").rstrip("0123456789")


def _titles(columns: list[Column], last: str = "and") -> str:
    return listing((column.title for column in columns), last, most=4)
