"""The short list of other readings that are worth trying. None is offered untried.

Many readings load and still mean nothing, so each needs some evidence in the file.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from perceptron_tui.data.formats.arrays import SeveralArrays
from perceptron_tui.data.formats.lines import WHITESPACE, split_line
from perceptron_tui.data.formats.table import LABEL_HEADERS, Column, Table
from perceptron_tui.data.formats.xlsx import sheet_names
from perceptron_tui.data.tables.categories import holds_several_numbers, is_free_text
from perceptron_tui.data.tables.choice import ChoiceNeeded, ClassesNeeded, column_name, find_columns
from perceptron_tui.data.tables.warnings import line_of_counts
from perceptron_tui.data.texts.advice import column_of_texts
from perceptron_tui.errors import InputError, NoLabels, UnclearFile
from perceptron_tui.files.reading import decode, display_name
from perceptron_tui.options.setup import Setup
from perceptron_tui.simulation.advice.array_choices import array_choices
from perceptron_tui.simulation.advice.sample import Sample
from perceptron_tui.simulation.advice.suggestions import EVERY_CLASS, Suggestion
from perceptron_tui.text import quoted

_FEW = 10


class Refusal(NamedTuple):
    setup: Setup
    error: InputError
    table: Table | None  # None if the file could not be read at all
    sample: Sample


def _arrays(refusal: Refusal) -> Iterator[Suggestion]:
    if isinstance(refusal.error, SeveralArrays):
        yield from array_choices(refusal.error.arrays)


def _sheets(refusal: Refusal) -> Iterator[Suggestion]:
    if len(names := sheet_names(refusal.sample.head)) > 1:
        for name in names[:_FEW]:
            yield Suggestion(f"the points are on the sheet {quoted(name)}", {"sheet": name})


def _first_lines(refusal: Refusal) -> Iterator[Suggestion]:
    """Only lines unlike the others, because skipping a faulty point would merely hide it."""
    setup, error, table, sample = refusal
    if table is None:
        lines = _odd_first_lines(decode(sample.head, setup.data, setup.encoding)[0])
    else:
        labels = error.labels if isinstance(error, ChoiceNeeded) else []
        is_odd = line_of_counts(table) or any(map(_only_the_first_is_odd, labels))
        lines = [int(table.lines[0])] if is_odd and table.line_word == "line" else []
    for line in lines:
        meaning = "line 1 is not a point" if line == 1 else f"lines 1 to {line} are not points"
        yield Suggestion(meaning, {"skip_rows": str(line)}, evidence=2)


def _odd_first_lines(text: str) -> list[int]:
    numbered = enumerate(text.split("\n", 60)[:60], 1)
    lines = {n: line for n, line in numbered if line.strip() and line[0] not in "#%"}
    if not lines:
        return []
    common = (s for s in "\t;|," if 2 * sum(s in line for line in lines.values()) > len(lines))
    separator = next(common, WHITESPACE)
    widths = {n: len(split_line(line, separator)) for n, line in lines.items()}
    [(usual, _)] = Counter(reversed(widths.values())).most_common(1)
    start = next(n for n, width in widths.items() if width == usual)
    return [n for n in widths if n < start][:3]


def _only_the_first_is_odd(label: Column) -> bool:
    sizes = Counter(label.codes.tolist())
    return sizes.pop(label.codes[0]) == 1 and len(sizes) == 2 and min(sizes.values()) > 2


def _transposed(refusal: Refusal) -> Iterator[Suggestion]:
    setup, error, table, sample = refusal
    if table is None:  # the labels do not fit the rows
        has_labels = isinstance(error, UnclearFile) and (setup.label_file or sample.arrays)
        is_likely = bool(has_labels) and not isinstance(error, SeveralArrays)
    else:
        has_classes = isinstance(error, ChoiceNeeded) and len(table) >= _FEW
        names_a_label = any((c.header or "").lower() in LABEL_HEADERS for c in table.columns[1:])
        is_likely = _is_wide(table) and not has_classes and not names_a_label
    if is_likely:
        yield Suggestion("each column is a point", {"transpose": True}, evidence=1)


def _is_wide(table: Table) -> bool:
    return len(table) < len(table.columns) - 1


def _texts(refusal: Refusal) -> Iterator[Suggestion]:
    setup, error, table, sample = refusal
    name = display_name(setup.data)
    column = column_of_texts(sample.head, name, setup.request.reading)
    if column is None and table is not None and not isinstance(error, ChoiceNeeded):
        texts = (c for c in table.columns if is_free_text(c) and not holds_several_numbers(c))
        column = next(texts, None)
    if column is not None:
        yield Suggestion(
            f"the words of {column.title} are the inputs",
            {"text": column_name(column)},
            evidence=3,
            cause=f"{name} holds free text.",
        )


def _labels(refusal: Refusal) -> Iterator[Suggestion]:
    setup, error, table, _ = refusal
    labels = error.labels[:8] if isinstance(error, ChoiceNeeded) else []
    if isinstance(error, NoLabels) and table is not None and table.columns[-1].has_at_most(1):
        labels = table.columns[-1:] if len(table) > 1 else []
    elif isinstance(error, ClassesNeeded):
        every = "one_vs_rest" if setup.rule == "delta" else "multiclass"  # as that rule needs
        yield Suggestion(EVERY_CLASS, {every: True}, evidence=1)
        first = labels[0].categories[0]
        yield Suggestion(f"you want {quoted(first)} against the rest", {"positive": first}, 1)
        return
    for column in labels:
        # In a few long rows, any column holds few values by chance.
        recurs = 1 < len(column.categories) < len(column.values)
        if recurs or table is None or not _is_wide(table):
            yield Suggestion(f"{column.title} is the label", {"label": column_name(column)}, recurs)


def _inputs(refusal: Refusal) -> Iterator[Suggestion]:
    setup, error, table, _ = refusal
    if table is None or isinstance(error, ChoiceNeeded):
        return
    named = find_columns(table, setup.columns) if setup.columns else []
    text = [column for column in named if not column.is_numeric and not column.is_boolean]
    if len(text) == 1:
        yield Suggestion(f"{text[0].title} holds categories", {"one_hot": column_name(text[0])})
    elif text or any(map(_mixes_numbers_and_words, named or table.columns)):
        yield Suggestion("the columns with text hold categories", {"one_hot": "all"})
    if len(table.columns) == 2 and isinstance(error, UnclearFile):
        for column in filter(lambda column: column.is_id and column.is_numeric, table.columns):
            yield Suggestion(f"{column.title} is an input", {"columns": str(column.number)})


def _mixes_numbers_and_words(column: Column) -> bool:
    """Such as 2, 3 and 5more. A word that occurs once is more likely a slip."""
    if column.words is None or not column.is_numeric or not column.has_at_most(_FEW):
        return False
    return column.is_whole and min(Counter(column.words[column.is_word]).values(), default=0) > 1


def _second_files(refusal: Refusal) -> Iterator[Suggestion]:
    _, error, table, _ = refusal
    if not isinstance(error, NoLabels) or table is None:
        return
    if (table.columns[-1].header or "").lower() not in LABEL_HEADERS - {"y"}:
        yield Suggestion("the labels are in another file", {}, -1, "label_file")
        yield Suggestion(
            "these are the +1 points, and the -1 points are in another file",
            {},
            -1,
            "negative_file",
        )


# Each gives the candidates of one kind. Among equally likely ones, the earlier is offered first.
KINDS = (_arrays, _texts, _first_lines, _labels, _transposed, _inputs, _sheets, _second_files)
