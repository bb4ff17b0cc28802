"""Loads data by name or from files: the training points, the test points and a list of rows."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from perceptron_tui.data.builtin.catalogue import BUILTIN, Generated, generate
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.filling import with_gaps_filled
from perceptron_tui.data.formats.folder import is_folder, read_folder
from perceptron_tui.data.formats.joining import with_labels, with_negatives
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.formats.texts import WantedText
from perceptron_tui.data.tables.choice import Choice, category, find_column
from perceptron_tui.data.tables.doubts import gives_counts
from perceptron_tui.data.tables.extraction import extract
from perceptron_tui.data.tables.label import choose_label
from perceptron_tui.data.tables.layout import Layout
from perceptron_tui.data.tables.matching import extract_like
from perceptron_tui.data.tables.selection import select
from perceptron_tui.data.words import TextOptions, with_words
from perceptron_tui.support import InputError, Ints, flag, printable, quoted, suggestion
from perceptron_tui.support.files.reading import STANDARD_INPUT, display_name, read_bytes, read_text
from perceptron_tui.support.streams import Stream


@dataclass(frozen=True)
class Request:
    """The options that decide the points and their labels."""

    data: str
    seed: int
    n: int | None
    dim: int | None
    gap: float | None
    flip: float | None
    label_file: str | None
    negative_file: str | None
    choice: Choice
    reading: ReadOptions
    words: TextOptions


def load(request: Request, table: Table | None = None) -> tuple[Dataset, Table | None]:
    """The points, and the table that they came from. Give `table` if it has been read already."""
    entry, choice = BUILTIN.get(request.data), request.choice
    for option, value in (vars(choice) | vars(request.reading)).items():
        if value == "":  # as an unset variable in a shell script gives
            raise InputError(f"{flag(option)} is empty. Give it a value, or leave it out.")
    if isinstance(entry, Generated):
        return draw_sample(request), None
    if entry is not None:
        words = replace(request.words, text=entry.text)
        table = table or load_table(replace(request, words=words), read_bytes(entry.path))
        choice = _completed(choice, entry.choice, table)
    table = table or load_table(request, read_data(request.data))
    if table.text is None:
        _check_no_text_options(request.words)
    dataset = extract(table, select(table, choice))
    if choice.classes is not None:
        dataset = replace(dataset, fixed=(*dataset.fixed, "classes"))
    if table.text is not None:
        dataset = with_words(dataset, request.words.empty_bag())
    if dataset.unfilled is not None:
        dataset = with_gaps_filled(replace(dataset, unfilled=None))
    if entry is not None and dataset.classes == ("-1", "1"):
        dataset = replace(dataset, notes=dataset.notes[1:])  # these labels need no explaining
    if entry is not None and entry.image and not (request.choice.columns or choice.one_hot):
        dataset = replace(dataset, image=entry.image)
    return dataset, table


def _check_no_text_options(words: TextOptions) -> None:
    for name, usual in vars(TextOptions()).items():
        if getattr(words, name) != usual:
            raise InputError(f"{flag(name)} is for text. Add --text COLUMN, or leave it out.")


def read_data(data: str) -> bytes:
    """The bytes of the file that DATA names. A folder has none."""
    if is_folder(data):
        return b""
    if data != STANDARD_INPUT and not os.path.exists(data) and re.fullmatch(r"[\w-]*", data):
        raise InputError(
            f"There is no file or built-in dataset {quoted(data)}."
            f"{suggestion(data, list(BUILTIN))} perceptron-tui datasets lists the built-in ones."
        )
    return read_bytes(data)


def _data_table(request: Request, content: bytes) -> Table:
    name, reading, column = display_name(request.data), request.reading, request.words.text
    if request.data not in BUILTIN and is_folder(request.data):
        given = {**vars(reading), "encoding": None, "text": column}
        given |= {"label_file": request.label_file, "negative_file": request.negative_file}
        if option := next((option for option, value in given.items() if value), None):
            raise InputError(f"{flag(option)} does not apply to {name}, a folder. Drop it.")
        return read_folder(request.data, reading)
    return read_table(content, name, reading, _wanted(request))


def _wanted(request: Request) -> WantedText | None:
    column, is_labelled = request.words.text, not (request.label_file or request.negative_file)
    return None if column is None else WantedText(column, is_labelled=is_labelled)


def load_table(request: Request, content: bytes) -> Table:
    """The data file's cells, joined with those of any file of labels or of the other class."""
    table = _data_table(request, content)
    if request.label_file is not None:
        return _with_label_file(table, request.label_file)
    if request.negative_file is not None:
        negatives = _side_table(request.negative_file, request.reading, _wanted(request))
        origin = f"the file: {table.name} for +1, and {negatives.name} for -1"
        return with_negatives(table, negatives, origin)
    return table


def match_test(table: Table, training: Dataset, label_file: str | None) -> Dataset:
    return extract_like(_with_label_file(table, label_file) if label_file else table, training)


def table_like(training: Dataset, path: str, labelled: bool = False) -> Table:
    if training.layout is not None and training.layout.text is not None:
        return texts_like(training.layout, path, labelled)
    options = training.layout.options if training.layout else ReadOptions()
    return _side_table(path, replace(options, is_test_file=True))


def draw_sample(request: Request, stream: Stream = Stream.POINTS) -> Dataset:
    dataset = generate(
        request.data, request.seed, request.n, request.dim, request.gap, request.flip, stream
    )
    return dataset.as_multiclass() if request.choice.multiclass else dataset


def _side_table(path: str, options: ReadOptions, wanted: WantedText | None = None) -> Table:
    """Read as the data file was, except that it may lack the lines that were skipped there."""
    read = partial(read_table, read_bytes(path), display_name(path), wanted=wanted)
    options = replace(options, is_side_file=True)
    if options.skip_rows and wanted is None:
        with suppress(InputError):
            whole = read(replace(options, skip_rows=None))
            if not gives_counts(whole):
                return whole
    return read(options)


def _with_label_file(table: Table, path: str) -> Table:
    labels = _side_table(
        path, ReadOptions(table.options.encoding, skip_rows=table.options.skip_rows)
    )
    return with_labels(table, labels, f"the file {printable(labels.name)}")


def _completed(given: Choice, usual: Choice, table: Table) -> Choice:
    """The user's choice, completed by a built-in set's usual one."""
    other_label = given.label and find_column(table, given.label, "--label") != table.columns[-1]
    if given.multiclass and not given.label and usual.positive:
        given = replace(given, label=str(choose_label(table, usual, []).number))
    classes = (
        given if given.positive or given.negative or given.multiclass or other_label else usual
    )
    return replace(
        given,
        columns=given.columns or usual.columns,
        positive=classes.positive,
        negative=classes.negative,
        multiclass=classes.multiclass,
    )


def load_order(path: str) -> Ints:
    words = re.findall(r"[^\s,;\[\]()]+", re.sub(r"#.*", "", read_text(path)))
    rows = []
    for word in words or [""]:
        try:
            row = float(word)
        except ValueError:
            row = -1.0
        if not (0 <= row < 2**31 and row.is_integer()):
            raise InputError(
                f"--order-file {path}: {quoted(word)} is not a row number. "
                "List whole numbers, separated by commas or whitespace."
            )
        rows.append(int(row))
    return np.array(rows) - (0 not in rows)


def texts_like(layout: Layout, path: str, labelled: bool) -> Table:
    """Unless it must be `labelled`, a file may also have just a text on each line."""
    assert layout.text is not None
    options = replace(layout.options, is_side_file=True, is_test_file=True)
    if is_folder(path):
        return read_folder(path, options, labelled)
    read = partial(read_table, read_bytes(path), display_name(path), options)
    wanted = WantedText(str(layout.text.number), layout.text.header)
    if labelled or layout.inputs:
        return read(wanted)
    with suppress(InputError):
        if _has_columns(table := read(wanted), layout):
            return table
    return read(replace(wanted, is_labelled=False, is_alone=True))


def _has_columns(table: Table, layout: Layout) -> bool:
    """If not, it is only the commas or spaces of sentences that have cut it into fields."""
    if len(table.columns) == 1:
        return False
    if table.text and layout.text and table.text.header == (layout.text.header or ""):
        return True
    if len(table.columns) != layout.width:
        return False
    label = table.columns[(layout.label.number or 1) - 1]
    known = {category(label, name) for name in layout.labels or ()}
    return label is not table.text and known.issuperset(label.categories)
