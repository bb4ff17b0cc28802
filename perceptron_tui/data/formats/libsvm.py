"""LIBSVM: a label, then index:value for each feature that is not zero."""

import re
from array import array
from dataclasses import replace

import numpy as np

from perceptron_tui.data.formats.lines import comment_like, filled_lines
from perceptron_tui.data.formats.numerals import COMMA, POINT, is_missing
from perceptron_tui.data.formats.table import Column, Table, table_of_rows
from perceptron_tui.data.limits import check_shape
from perceptron_tui.errors import InputError
from perceptron_tui.text import count, quoted

_LINE = re.compile(r"^[ \t]*[^\s,;:#]+([ \t]+(qid|\d+):[^\s:;]+)+[ \t]*(#.*)?$", re.M)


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
    labels, rows, indices, values = [], array("q"), array("q"), array("d")
    widest = 0
    for row, (number, line) in enumerate(zip(numbers, lines)):
        label, *pairs = line.partition("#")[0].split() or ["?"]
        labels.append((number, [label]))
        features = _features(pairs, f"{name}, line {number}")
        widest = max([widest, *features])
        check_shape(name, len(lines), widest)
        rows.extend([row] * len(features))
        indices.extend(features)
        values.extend(features.values())
    dense = np.zeros((widest + 1, len(lines)))
    dense[indices, rows] = values
    first = 0 if 0 in indices else 1
    table = table_of_rows(name, ["label"], labels, 1, POINT, notes)
    columns = [Column(j + 2, f"x{j + 1}", column) for j, column in enumerate(dense[first:])]
    return replace(
        table, columns=table.columns + columns, sparse=True, first_index=first, label_number=1
    )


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
