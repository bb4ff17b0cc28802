"""A table from rows of cells, such as a sheet's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest

from perceptron_tui.data.formats.heading import filled_width, find_heading
from perceptron_tui.data.formats.numerals import bit_strings, choose_numerals
from perceptron_tui.data.formats.table import Row, Table, table_of_rows
from perceptron_tui.support import InputError, listing
from perceptron_tui.support.limits import check_shape


def table_of_grid(name: str, rows: Iterable[Row], commas_likely: bool, notes: list[str]) -> Table:
    """Rows may stop at their last filled cell."""
    rows = iter(rows)
    sample = list(islice(rows, 60))
    if not sample:
        raise InputError(f"{name} is empty. It needs a row for each point.")
    widest = max(len(cells) for _, cells in sample)
    heading = find_heading([_padded(row, widest) for row in sample], name)
    numerals, said = choose_numerals(sample[heading.rows :], name, commas_likely)
    width, beside = heading.width, list[int]()

    def body() -> Iterator[Row]:
        for line, cells in chain(sample[heading.rows :], rows):
            if len(cells) > width and not cells[width].strip():  # a gap, and then a remark
                beside.append(line)
                cells = cells[:width]
            if filled_width(cells):
                yield _padded((line, cells), width)

    notes = [*notes, *said, *heading.notes, *bit_strings(sample[heading.rows :], name)]
    table = table_of_rows(name, heading.header, body(), width, numerals, notes)
    if beside:
        notes.append(f"Left out the cells beside the table, on line {listing(beside, most=4)}.")
    return replace(table, notes=tuple(notes))


def table_of_transposed(
    name: str, rows: Iterable[Row], commas_likely: bool, notes: list[str]
) -> Table:
    """Each column of these rows is a point."""
    kept, titles = without_titles(name, rows)
    if titles:
        notes = [*notes, f"Skipped line {listing(titles)}: a title."]
    columns = zip_longest(*(cells for _, cells in kept), fillvalue="")
    turned = ((j, list(cells)) for j, cells in enumerate(columns, 1) if "".join(cells).strip())
    return replace(table_of_grid(name, turned, commas_likely, notes), line_word="point")


def without_titles(name: str, rows: Iterable[Row]) -> tuple[list[Row], list[int]]:
    """The rows that transposing makes into columns, and the lines of the others."""
    kept: list[Row] = []
    for line, cells in rows:
        kept.append((line, cells[: filled_width(cells)]))
        check_shape(name, len(cells), len(kept))
    longest = max((len(cells) for _, cells in kept), default=0)
    titles = [line for line, cells in kept if len(cells) == 1 < longest - 1]
    return [row for row in kept if row[0] not in titles], titles


def _padded(row: Row, width: int) -> Row:
    line, cells = row
    return line, cells + [""] * (width - len(cells))
