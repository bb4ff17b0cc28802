"""The short list of other readings that are worth trying. None is offered untried.

Many readings load and still mean nothing, so each needs some evidence in the file.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.data.formats.arrays import Arrays, SeveralArrays, is_one_hot, is_vector
from perceptron_tui.data.formats.lines import WHITESPACE, split_line
from perceptron_tui.data.formats.numerals import has_an_alphabet
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.table import LABEL_HEADERS, Column, Table
from perceptron_tui.data.formats.texts import WantedText, fields_before_text, find_shape, read_texts
from perceptron_tui.data.formats.workbook import sheet_names
from perceptron_tui.data.tables.categories import holds_several_numbers, is_free_text
from perceptron_tui.data.tables.choice import ChoiceNeeded, ClassesNeeded, column_name, find_columns
from perceptron_tui.data.tables.doubts import gives_counts
from perceptron_tui.setup.advice.sample import Sample
from perceptron_tui.setup.advice.suggestions import EVERY_CLASS, Suggestion
from perceptron_tui.setup.loading import read_options
from perceptron_tui.setup.options import Setup
from perceptron_tui.support import InputError, printable, quoted
from perceptron_tui.support.errors import NoLabels, UnclearFile
from perceptron_tui.support.files.reading import decode, display_name
from perceptron_tui.support.limits import MAX_CLASSES

_FEW = 10
_SAMPLE_LINES = 200
_WORD = re.compile(r"[^\W\d_]{2,}")
_OTHER_FORMAT = re.compile(r"\s*[\[{<]")  # JSON or a web page
_MOST_ARRAYS = 30
_POSITIVE, _NEGATIVE = re.compile("(?i)pos|plus"), re.compile("(?i)neg|minus")
_PART = re.compile("train|test|val(?!ue)")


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
        is_odd = gives_counts(table) or any(map(_only_the_first_is_odd, labels))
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
    odd = [n for n, width in widths.items() if width != usual]
    return odd[-1:] if odd == list(widths)[: len(odd)] and len(odd) <= 3 else []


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
    return 1 < len(table) < len(table.columns) - 1


def _texts(refusal: Refusal) -> Iterator[Suggestion]:
    setup, error, table, sample = refusal
    name = display_name(setup.data)
    column = column_of_texts(sample.head, name, read_options(setup))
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


def column_of_texts(content: bytes, name: str, options: ReadOptions) -> Column | None:
    """The column that holds most of the first lines, if that is sentences."""
    try:
        text = decode(content, name, options.encoding)[0]
    except InputError:
        return None
    lines = text.split("\n", (options.skip_rows or 0) + _SAMPLE_LINES)[options.skip_rows or 0 :]
    sample = "\n".join(lines[:_SAMPLE_LINES])
    if _OTHER_FORMAT.match(sample) or len(_WORD.findall(sample)) < 6:
        return None
    shape = find_shape(sample + "\n")
    numbers = range(1, min(shape.width, 30) + 1)
    if shape.separator == WHITESPACE:
        first = fields_before_text([line for line in sample.split("\n") if line.strip()]) + 1
        numbers = range(first, first + 1)
    found = []
    for number in numbers:
        with suppress(InputError):
            table = read_texts(sample, name, WantedText(str(number)), 0)
            if table.text and _are_sentences(table.texts, len(sample)):
                found.append((sum(map(len, table.texts)), table.text))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _are_sentences(texts: list[str], characters: int) -> bool:
    pieces = [piece for text in texts for piece in text.split()]
    words = sum(bool(_WORD.search(piece)) for piece in pieces)
    is_most = 2 * sum(map(len, texts)) > characters
    are_different = len(texts) > 1 and 2 * len(set(texts)) > len(texts)
    return (
        is_most
        and are_different
        and has_an_alphabet(texts)
        and words >= max(0.6 * len(pieces), 2.5 * len(texts))
    )


def array_choices(arrays: Arrays) -> Iterator[Suggestion]:
    names = sorted(arrays, key=lambda name: -arrays[name].size)[:_MOST_ARRAYS]
    labels = {name: lengths for name in names if (lengths := _label_counts(arrays[name]))}
    unused = [name for name in names if not is_vector(arrays[name])]
    for a, b in permutations(names, 2):
        shape = arrays[a].shape
        fits = [axis for axis in (0, -1) if shape[axis] in labels.get(b, ())]
        if fits and (a not in labels or arrays[a].size > arrays[b].size):
            unused = [name for name in unused if name not in (a, b)]
            [own, other] = (_PART.findall(name.lower()) for name in (a, b))
            if own and other and own != other:
                continue  # the labels of the test points do not belong to the training points
            evidence = 2 * (not is_vector(arrays[a])) + (own == other) + (own in ([], ["train"]))
            yield _pair(a, b, "the inputs", "the labels", fits[0], evidence)
    for a, b in permutations(unused, 2):
        if _NEGATIVE.search(a) or _POSITIVE.search(b):
            continue  # this would swap the classes
        named = bool(_POSITIVE.search(a)) + bool(_NEGATIVE.search(b))
        for axis in (0, 1):
            first, second = (arrays[name].T if axis else arrays[name] for name in (a, b))
            is_tall = len(first) + len(second) > first[0].size
            if first.shape[1:] == second.shape[1:] and (not axis or (is_tall and first.ndim == 2)):
                yield _pair(a, b, "the +1 points", "the -1 points", axis, named + is_tall)
                if is_tall:
                    break
    for name in unused:
        yield Suggestion(f"{printable(name)} is the whole table", {"arrays": name})


def _label_counts(array: NDArray[Any]) -> list[int]:
    """How many points an array could label. Empty if it does not look like labels."""
    if is_vector(array):
        return [array.size] * (1 < len(np.unique(array)) <= min(0.7 * array.size, MAX_CLASSES))
    return [len(way) for way in (array, array.T) if is_one_hot(way[:1000]) and is_one_hot(way)]


def _pair(a: str, b: str, first: str, second: str, axis: int, evidence: int) -> Suggestion:
    """`axis` is the one along which the points lie."""
    meaning = f"{printable(a)} holds {first} and {printable(b)} {second}"
    if axis == 0:
        return Suggestion(meaning, {"arrays": f"{a},{b}"}, evidence)
    options: dict[str, str | bool] = {"arrays": f"{a},{b}", "transpose": True}
    return Suggestion(f"{meaning}, with a point in each column", options, evidence)
