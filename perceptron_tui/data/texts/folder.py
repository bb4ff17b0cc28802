"""A folder of texts: a subfolder for each class, and a file for each text."""

import os
import unicodedata
from dataclasses import replace

import numpy as np

from perceptron_tui.data.formats.numerals import POINT
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.data.texts.file import text_column
from perceptron_tui.support import InputError, count
from perceptron_tui.support.files.reading import STANDARD_INPUT, check_size, decode, read_bytes
from perceptron_tui.support.limits import check_shape


def is_folder(path: str) -> bool:
    return path != STANDARD_INPUT and os.path.isdir(path)


def read_folder(path: str, options: ReadOptions, labelled: bool = True) -> Table:
    """Unless it must be `labelled`, the files may also lie in the folder itself."""
    classes, loose = _listed(path)
    files, labels, deeper = [], [], 0
    for folder in classes:
        inner, found = _listed(folder)
        files += found
        labels += [unicodedata.normalize("NFC", os.path.basename(folder))] * len(found)
        deeper += len(inner)
        check_shape(path, len(files), 1)
    if not files and not labelled:
        files, loose = loose, []
    if not files or (len(set(labels)) < 2 and not options.is_test_file):
        raise InputError(
            f"{path} is a folder. Name a file in it. To be read as texts, it needs a subfolder "
            "for each class, with a file for each text."
        )
    notes = []
    if loose:
        notes.append(f"Left out {count(len(loose), 'file')} outside the classes' subfolders.")
    if deeper:
        notes.append(f"Left out {count(deeper, 'folder')} inside the classes' subfolders.")
    check_size(sum(map(os.path.getsize, files)), path)
    texts = text_column(1, None, [_text(file, options.encoding) for file in files])
    columns = [replace(texts, origin="the files")]
    table = Table(
        path, columns, np.arange(len(files)) + 1, tuple(notes), line_word="file", text_number=1
    )
    if labels:
        table = replace(table, columns=[*columns, _label(labels)], label_number=2)
    return replace(table, options=options)


def _listed(path: str) -> tuple[list[str], list[str]]:
    """The folders and the regular files, each sorted, without any that are hidden."""
    try:
        with os.scandir(path) as found:
            entries = sorted((e for e in found if e.name[0] != "."), key=lambda e: e.name)
        return [e.path for e in entries if e.is_dir()], [e.path for e in entries if e.is_file()]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _text(path: str, encoding: str | None) -> str:
    content = read_bytes(path)
    try:
        text = content.decode(encoding or "utf-8-sig").replace("\r\n", "\n")
    except UnicodeError:  # guessing is too slow to do for each of many thousand files
        text = decode(content, path, encoding)[0]
    return unicodedata.normalize("NFC", text).strip()


def _label(names: list[str]) -> Column:
    """A subfolder called NA is a class like any other."""
    numbers = {name: POINT.read(name) for name in set(names)}
    values = np.array([numbers[name] for name in names], float)
    words = np.where(np.isnan(values), np.array(names, object), "")
    return Column(2, None, values, words if words.any() else None, origin="the subfolder")
