"""Restores a saved run's Layout. Format 1 may lack it, and then it is rebuilt from the notes."""

import re
from dataclasses import replace
from typing import Any

from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.tables.layout import Field, Layout, as_generated

_LABEL_NOTE = re.compile(r"The label is column (\d+)(?: \((.*?)\))?(?:: .* is -1)?\.", re.S)


def layout_from_json(saved: dict[str, Any]) -> Layout:
    def names(key: str) -> tuple[str, ...] | None:
        return None if saved[key] is None else tuple(map(str, saved[key]))

    def field(entry: dict[str, Any]) -> Field:
        categories = entry["categories"] and tuple(map(str, entry["categories"]))
        return Field(entry["number"], entry["header"], categories)

    return Layout(
        field(saved["label"]),
        tuple(map(field, saved["inputs"])),
        int(saved["width"]),
        names("positive") or (),
        names("negative"),
        names("labels"),
        saved["first_index"],
        names_required=bool(saved["names_required"]),
        options=ReadOptions(**saved["options"]),
        text=field(saved["text"]) if saved.get("text") else None,
        missing=saved.get("missing"),
    )


def layout_from_notes(dataset: Dataset) -> Layout:
    found = _LABEL_NOTE.fullmatch(dataset.notes[0]) if dataset.notes else None
    if found is None:  # built-in data whose labels are -1 and 1
        return as_generated(dataset.columns)
    number, header = int(found[1]), found[2]
    left_out = {
        int(column)
        for note in dataset.notes
        if note.startswith("Left out column")
        for column in re.findall(r"column (\d+)", note)
    }
    width = max(dataset.dim + 1 + len(left_out), number)
    numbers: list[int | None] = [j for j in range(1, width + 1) if j not in {number, *left_out}]
    if len(numbers) != dataset.dim:  # --columns chose among them
        numbers = [None] * dataset.dim
    inputs = [Field(j, name if header else None) for j, name in zip(numbers, dataset.columns)]
    negative, positive = (_values(name) for name in dataset.classes)
    has_others = any(note.endswith("of other classes.") for note in dataset.notes)
    layout = Layout(
        # The note shortens a long name, so in that case use only the column number.
        Field(number, None if header and header.endswith("…") else header),
        tuple(inputs),
        width,
        positive,
        None if negative == ("the rest",) else negative,
        None if negative == ("the rest",) or has_others else (*negative, *positive),
    )
    is_libsvm = (number, header) == (1, "label") and all(
        re.fullmatch(r"x\d+", name) for name in dataset.columns
    )
    if is_libsvm:
        indexed = tuple(Field(int(name[1:]) + 1, name) for name in dataset.columns)
        return replace(layout, inputs=indexed, first_index=1)
    return layout


def _values(name: str) -> tuple[str, ...]:
    """List the label values that a class name may mean: "a, b" can be one value or two."""
    return tuple(dict.fromkeys([name, *name.split(", ")]))
