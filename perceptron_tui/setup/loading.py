"""Loads the points that a setup names: generated, shipped, or read from files."""

import os
import re
import unicodedata
from dataclasses import replace

from perceptron_tui.core.points import side_by_side
from perceptron_tui.data.bag import Bag
from perceptron_tui.data.builtin.catalogue import BUILTIN, Generated, generate
from perceptron_tui.data.dataset import Dataset, with_some_input
from perceptron_tui.data.filling import with_gaps_filled
from perceptron_tui.data.formats.folder import is_folder, read_folder
from perceptron_tui.data.formats.joining import with_negatives
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.reading import read_table
from perceptron_tui.data.formats.table import Table
from perceptron_tui.data.formats.texts import WantedText
from perceptron_tui.data.tables.choice import Choice, find_column
from perceptron_tui.data.tables.extraction import extract
from perceptron_tui.data.tables.label import choose_label
from perceptron_tui.data.tables.matching import side_table, with_label_file
from perceptron_tui.data.tables.selection import select
from perceptron_tui.setup.options import OPTIONS, TABLE_OPTIONS, TEXT_OPTIONS, Setup
from perceptron_tui.support import InputError, flag, quoted, suggestion
from perceptron_tui.support.files.reading import STANDARD_INPUT, display_name, read_bytes, read_text
from perceptron_tui.support.streams import Stream


def load(setup: Setup, table: Table | None = None) -> tuple[Dataset, Table | None]:
    """The points, and the table that they came from. Give `table` if it has been read already."""
    entry, choice = BUILTIN.get(setup.data), _choice(setup)
    for option, value in (vars(choice) | vars(read_options(setup))).items():
        if value == "":  # as an unset variable in a shell script gives
            raise InputError(f"{flag(option)} is empty. Give it a value, or leave it out.")
    if isinstance(entry, Generated):
        return draw_sample(setup), None
    if entry is not None:
        table = table or load_table(replace(setup, text=entry.text), read_bytes(entry.path))
        choice = _completed(choice, entry.choice, table)
    table = table or load_table(setup, read_data(setup.data))
    for option in TEXT_OPTIONS if table.text is None else ():
        if getattr(setup, option) != OPTIONS[option].default:
            raise InputError(f"{flag(option)} is for text. Add --text COLUMN, or leave it out.")
    dataset = extract(table, select(table, choice))
    if choice.classes is not None:
        dataset = replace(dataset, fixed=(*dataset.fixed, "classes"))
    if table.text is not None:
        dataset = _with_words(dataset, setup)
    if dataset.unfilled is not None:
        dataset = with_gaps_filled(replace(dataset, unfilled=None))
    if entry is not None and dataset.classes == ("-1", "1"):
        dataset = replace(dataset, notes=dataset.notes[1:])  # these labels need no explaining
    if entry is not None and entry.image and not (setup.columns or choice.one_hot):
        dataset = replace(dataset, image=entry.image)
    return dataset, table


def _choice(setup: Setup) -> Choice:
    typed = {option: getattr(setup, option) for option in TABLE_OPTIONS}
    return Choice(**typed, multiclass=setup.has_many_classes, classes=setup.classes)


def read_options(setup: Setup) -> ReadOptions:
    return ReadOptions(setup.encoding, setup.sheet, setup.arrays, setup.skip_rows, setup.transpose)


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


def _with_words(dataset: Dataset, setup: Setup) -> Dataset:
    """The words of the texts become the first inputs."""
    bag = Bag(setup.tokens, setup.word_counts, min_docs=setup.min_docs or 1)
    listed = unicodedata.normalize("NFC", read_text(setup.stop_words)) if setup.stop_words else ""
    # They are split as the texts are, so that "don't" drops what it would be read as.
    bag = replace(bag, ngrams=setup.ngrams or 1, stop_words=frozenset(bag.terms_of(listed)))
    bag, words = bag.learn(dataset.texts or (), dataset.name)
    points = side_by_side(words, dataset.points, dataset.name)
    columns = (*bag.terms, *dataset.columns)
    return with_some_input(replace(dataset, points=points, columns=columns, bag=bag))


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


def load_table(setup: Setup, content: bytes) -> Table:
    """The data file's cells, joined with those of any file of labels or of the other class."""
    name, reading = display_name(setup.data), read_options(setup)
    is_labelled = not (setup.label_file or setup.negative_file)
    wanted = None if setup.text is None else WantedText(setup.text, is_labelled=is_labelled)
    if setup.data in BUILTIN or not is_folder(setup.data):
        table = read_table(content, name, reading, wanted)
    else:
        _check_folder_options(setup)
        table = read_folder(setup.data, reading)
    if setup.label_file is not None:
        return with_label_file(table, setup.label_file)
    if setup.negative_file is not None:
        negatives = side_table(setup.negative_file, reading, wanted)
        origin = f"the file: {table.name} for +1, and {negatives.name} for -1"
        return with_negatives(table, negatives, origin)
    return table


def _check_folder_options(setup: Setup) -> None:
    of_a_table = ("sheet", "arrays", "skip_rows", "transpose", "text")
    for option in (*of_a_table, "label_file", "negative_file"):
        if getattr(setup, option):
            raise InputError(f"{flag(option)} does not apply to {setup.data}, a folder. Drop it.")


def draw_sample(setup: Setup, stream: Stream = Stream.POINTS, n: int | None = None) -> Dataset:
    """From the setup's generator, and of the setup's size unless `n` is given."""
    n = n or setup.n
    dataset = generate(setup.data, setup.seed, n, setup.dim, setup.gap, setup.flip, stream)
    return dataset.as_multiclass() if setup.has_many_classes else dataset
