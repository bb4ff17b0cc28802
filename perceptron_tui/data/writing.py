"""Points as a CSV file that reads back as the same data."""

import csv
from typing import TextIO

from perceptron_tui.core import is_sparse
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats.numerals import is_word
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.support import count, exact, listing, printable
from perceptron_tui.support.text import spreadsheet_text

# A spreadsheet takes the first four for a formula, and the reader the rest for something else.
_SPECIAL_STARTS = tuple("=+-@'#%/`{")


def write_points(dataset: Dataset, file: TextIO, zero_one: bool = False) -> None:
    points = dataset.points.dense("A CSV file") if is_sparse(dataset.points) else dataset.points
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*(_header(dataset, j) for j in range(dataset.dim)), "label"])
    names = [spreadsheet_text(name) if is_word(name) else name for name in dataset.classes]
    for point, label in zip(points, dataset.labels.clip(0) if zero_one else dataset.labels):
        writer.writerow([*map(exact, point), names[label] if dataset.multiclass else exact(label)])


def _header(dataset: Dataset, j: int) -> str:
    """A leading apostrophe says, as in a spreadsheet, that the name is only a name."""
    name = printable(dataset.columns[j])
    is_id = not is_sparse(dataset.points) and Column(j + 1, name, dataset.points[:, j]).is_id
    is_taken = is_id or name.casefold() == "label"
    return f"'{name}" if is_taken or name.startswith(_SPECIAL_STARTS) or not is_word(name) else name


def lost_by_writing(dataset: Dataset, table: Table) -> str:
    """What the table's file holds that the dataset, once written, would not."""
    assert dataset.layout is not None
    used = {field.number for field in (dataset.layout.label, *dataset.layout.inputs)}
    losses = [column.title for column in table.columns if column.number not in used]
    losses = [listing(losses, most=4)] if losses else []
    if dataset.classes != ("-1", "1") and not dataset.multiclass:
        negative, positive = dataset.classes
        losses.append(f"the labels {negative} and {positive} (they become -1 and 1)")
    if len(table) > len(dataset):
        losses.append(f"{count(len(table) - len(dataset), 'row')} not in use")
    return "; ".join([*losses, "any title, comments and formatting"])
