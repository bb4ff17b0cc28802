"""Points as a file that reads back as the same data: CSV, or sparse ARFF for sparse points."""

import csv
from typing import TextIO

import numpy as np

from perceptron_tui.core import is_sparse
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.data.formats import arff
from perceptron_tui.data.formats.numerals import is_word
from perceptron_tui.data.formats.table import Column, Table
from perceptron_tui.support import Floats, count, exact, listing, printable
from perceptron_tui.support.files.writing import check_name, writing
from perceptron_tui.support.limits import fits_densely
from perceptron_tui.support.text import spreadsheet_text

# A spreadsheet takes the first four for a formula, and the reader the rest for something else.
_SPECIAL_STARTS = tuple("=+-@'#%/`{")


def suffix_for(dataset: Dataset, path: str = "") -> str:
    """Sparse points are written in full only if a .csv is asked for, and can hold them."""
    is_csv = path.lower().endswith(".csv") and fits_densely(len(dataset), dataset.dim + 1)
    return ".arff" if is_sparse(dataset.points) and not is_csv else ".csv"


def write_points(dataset: Dataset, path: str, zero_one: bool = False) -> None:
    suffix = suffix_for(dataset, path)
    with writing(check_name(path, suffix)) as file:
        (_write_csv if suffix == ".csv" else _write_arff)(dataset, file, zero_one)


def _write_arff(dataset: Dataset, file: TextIO, zero_one: bool) -> None:
    assert is_sparse(dataset.points)
    names = dataset.classes if dataset.multiclass else ("0" if zero_one else "-1", "1")
    classes = list(map(arff.in_quotes, names))
    file.write(f"@relation {arff.in_quotes(dataset.name)}\n")
    file.writelines(f"@attribute {arff.in_quotes(name)} numeric\n" for name in dataset.columns)
    file.write(f"@attribute {arff.CLASS} {{{','.join(classes)}}}\n@data\n")
    for row, label in enumerate(dataset.class_numbers.tolist()):
        cells = (f"{j} {exact(value)}," for j, value in zip(*dataset.points.row(row)))
        file.write(f"{{{''.join(cells)}{dataset.dim} {classes[label]}}}\n")


def _write_csv(dataset: Dataset, file: TextIO, zero_one: bool) -> None:
    points = np.asarray(dataset.points)
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([*(_header(dataset, j, points[:, j]) for j in range(dataset.dim)), "label"])
    names = list(map(spreadsheet_text, dataset.classes))
    for point, label in zip(points, dataset.labels.clip(0) if zero_one else dataset.labels):
        writer.writerow([*map(exact, point), names[label] if dataset.multiclass else exact(label)])


def _header(dataset: Dataset, j: int, values: Floats) -> str:
    """A leading apostrophe says, as in a spreadsheet, that the name is only a name."""
    name = printable(dataset.columns[j])
    is_taken = Column(j + 1, name, values).is_id or name.casefold() == "label"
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
