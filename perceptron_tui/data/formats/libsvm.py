"""LIBSVM: a label, then index:value for each feature that is not zero."""

import re
from array import array
from dataclasses import replace

import numpy as np

from perceptron_tui.data.formats.lines import comment_like, filled_lines
from perceptron_tui.data.formats.numerals import COMMA, POINT, is_missing
from perceptron_tui.data.formats.table import Column, Table, table_of_rows
from perceptron_tui.support import Floats, InputError, count, quoted
from perceptron_tui.support.limits import check_sparse_shape, fits_densely

_LINE = re.compile(r"^[ \t]*[^\s,;:#]+([ \t]+(qid|\d+):[^\s:;]+)+[ \t]*(#.*)?$", re.M)
_PLAIN_PAIRS = re.compile(r"(?:[0-9]{1,9}:[-+.0-9eE]+(?:[ \t]+|$))+")


def is_libsvm(text: str) -> bool:
    """By most of its first lines, so that a title such as "Exported 14:05" does not count."""
    lines = [line.strip() for line in text.split("\n")[:200]]
    lines[-1] = lines[-1] if len(text) < 20_000 else lines[-1].rpartition(" ")[0]  # it was cut
    telling = [
        line for line in lines if re.match(r"[^#%/].*[\s,;|]", line.partition("#")[0].rstrip())
    ]
    return 2 * sum(bool(_LINE.match(line)) for line in telling) > len(telling)


def read_libsvm(text: str, name: str) -> Table:
    everything = filled_lines(text, name)
    comments = comment_like(everything, text)
    kept = everything.without(comments)
    numbers, lines = kept.numbers, kept.texts
    notes = [f"Skipped {count(len(comments), 'comment line')}."] if comments else []
    check_sparse_shape(name, len(lines), 0, text.count(":") - 2 * len(everything.texts))
    labels, starts, indices, values = [], [0], array("i"), array("d")
    widest = 0
    for number, line in zip(numbers, lines):
        label, *pairs = line.partition("#")[0].split(None, 1) or ["?"]
        labels.append((number, [label]))
        rest = "".join(pairs)
        features = _plain_features(rest) or _features(rest.split(), f"{name}, line {number}")
        widest = max(widest, max(features, default=0))
        check_sparse_shape(name, len(lines), widest, len(indices) + len(features))
        indices.extend(features)
        values.extend(features.values())
        starts.append(len(indices))
    first = 0 if (np.asarray(indices) == 0).any() else 1
    places, width = np.asarray(indices) - first, widest + 1 - first
    table = table_of_rows(name, ["label"], labels, 1, POINT, notes)
    table = replace(table, sparse=True, first_index=first, label_number=1)
    if not fits_densely(len(lines), width):
        from scipy.sparse import csr_array

        parts = np.asarray(values), places, np.array(starts, np.int32)
        return replace(table, matrix=csr_array(parts, shape=(len(lines), width)))
    dense = np.zeros((width, len(lines)))
    dense[places, np.repeat(np.arange(len(lines)), np.diff(starts))] = values
    return replace(table, columns=table.columns + dense_columns(dense))


def dense_columns(by_column: Floats) -> list[Column]:
    """The columns that follow the label."""
    return [Column(j + 2, f"x{j + 1}", values) for j, values in enumerate(by_column)]


def _plain_features(pairs: str) -> dict[int, float] | None:
    """The quick way. None if there is anything unusual, or a fault."""
    if not _PLAIN_PAIRS.fullmatch(pairs):
        return None
    fields = pairs.replace(":", " ").split()
    try:
        features = dict(zip(map(int, fields[::2]), map(float, fields[1::2])))
    except ValueError:
        return None
    return features if 2 * len(features) == len(fields) else None


def _features(pairs: list[str], place: str) -> dict[int, float]:
    features: dict[int, float] = {}
    for pair in pairs:
        index, _, text = pair.partition(":")
        if index == "qid":
            continue
        value = np.nan if text and is_missing(text) else POINT.read(text)
        value = COMMA.read(text) if value is None else value
        if value is None or not index.isdecimal() or len(index) > 30:
            raise InputError(f"{place}: {quoted(pair)} is not index:value. Correct that field.")
        if int(index) in features:
            raise InputError(f"{place}: index {index} appears twice. Keep one of them.")
        features[int(index)] = value
    return features
