"""A folder of texts: a subfolder for each class, and a file for each text."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np

from perceptron_tui.data.formats.numerals import POINT
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.table import Column, Table, text_column
from perceptron_tui.support import InputError, count
from perceptron_tui.support.files.archives import is_hidden
from perceptron_tui.support.files.reading import (
    STANDARD_INPUT,
    check_size,
    encoding_of,
    read_bytes,
)
from perceptron_tui.support.limits import MAX_ROWS, check_shape

Folders = tuple[str, ...]


def is_folder(path: str) -> bool:
    return path != STANDARD_INPUT and os.path.isdir(path)


def read_folder(path: str, options: ReadOptions, labelled: bool = True) -> Table:
    """It has a column for each level of folders, and then the texts.

    Unless it must be `labelled`, the files may also lie in the folder itself.
    """
    found = list(islice(_files(path, (), set()), MAX_ROWS + 1))
    check_shape(path, len(found), 1)
    files = [(file, folders) for file, folders in found if folders] or found * (not labelled)
    if not files or (len({folders for _, folders in files}) < 2 and not options.is_test_file):
        raise InputError(
            f"{path} is a folder. Name a file in it. To be read as texts, it needs a subfolder "
            "for each class, with a file for each text."
        )
    loose = len(found) - len(files)
    notes = (f"Left out {count(loose, 'file')} outside the classes' subfolders.",) * bool(loose)
    check_size(sum(os.path.getsize(file) for file, _ in files), path)
    levels = list(zip_longest(*(folders for _, folders in files), fillvalue=""))
    columns = [_level(number, names, len(levels)) for number, names in enumerate(levels, 1)]
    texts = [_text(file, options.encoding) for file, _ in files]
    columns.append(replace(text_column(len(levels) + 1, None, texts), origin="the files"))
    return Table(
        path,
        columns,
        np.arange(len(files)) + 1,
        notes,
        label_number=1 if len(levels) == 1 else None,
        line_word="file",
        options=options,
        text_number=len(columns),
    )


def _files(path: str, folders: Folders, seen: set[str]) -> Iterator[tuple[str, Folders]]:
    """In sorted order, each with the folders that lead to it."""
    if (real := os.path.realpath(path)) in seen:  # a link may lead back up
        return
    try:
        with os.scandir(path) as found:
            entries = sorted(found, key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    for entry in entries:
        if entry.is_file() and not is_hidden([entry.name]):
            yield entry.path, folders
        elif entry.is_dir() and not entry.name.startswith((".", "__MACOSX")):
            name = unicodedata.normalize("NFC", entry.name)
            yield from _files(entry.path, (*folders, name), seen | {real})


def _text(path: str, encoding: str | None) -> str:
    """Each file has its own encoding, and stray bytes in one mail spoil only themselves."""
    content = read_bytes(path)
    text = content.decode(encoding or encoding_of(content) or "utf-8", "replace")
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n")).strip()


def _level(number: int, names: Sequence[str], levels: int) -> Column:
    """A subfolder called NA is a class like any other."""
    numbers = {name: POINT.read(name) for name in set(names)}
    values = np.array([numbers[name] for name in names], float)
    words = np.where(np.isnan(values), np.array(names, object), "")
    origin = "the subfolder" if levels == 1 else f"level {number} of the folders"
    return Column(number, None, values, words if words.any() else None, origin=origin)
