"""A table from rows of cells, such as a sheet's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from perceptron_tui.data.formats.heading import filled_width, find_heading
from perceptron_tui.data.formats.numerals import choose_numerals
from perceptron_tui.data.formats.table import (
    Row,
    Table,
    as_written,
    table_of_rows,
    with_bit_strings,
)
from perceptron_tui.support import InputError, listing
from perceptron_tui.support.limits import check_shape


def table_of_grid(
    name: str,
    rows: Iterable[Row],
    notes: list[str],
    transpose: bool,
    separator: str = "",
    find_text: Callable[[Sequence[str] | None, int], int] | None = None,
) -> Table:
    """Rows may stop at their last filled cell. `find_text` takes the header and the width."""
    rows = _transposed(name, rows, notes) if transpose else iter(rows)
    sample = list(islice(rows, 60))
    if not sample:
        raise InputError(f"{name} is empty. It needs a row for each point.")
    widest = max(len(cells) for _, cells in sample)
    heading = find_heading([_padded(row, widest) for row in sample], name)
    numerals, said = choose_numerals(sample[heading.rows :], name, separator == ";")
    width, beside = heading.width, list[int]()

    def body() -> Iterator[Row]:
        for line, cells in chain(sample[heading.rows :], rows):
            if len(cells) > width and not cells[width].strip():  # a gap, and then a remark
                beside.append(line)
                cells = cells[:width]
            if filled_width(cells):
                yield _padded((line, cells), width)

    notes = [*notes, *said, *heading.notes]
    text = find_text and find_text(heading.header, width)
    converters = None if text is None else {text: as_written}
    table = table_of_rows(name, heading.header, body(), width, numerals, notes, converters)
    if beside:
        notes.append(f"Left out the cells beside the table, on line {listing(beside, most=4)}.")
    return replace(
        with_bit_strings(table, sample[heading.rows :]),
        notes=tuple(notes),
        line_word="point" if transpose else "line",
        text_number=None if text is None else text + 1,
        may_have_header=heading.may_be_header,
    )


def _transposed(name: str, rows: Iterable[Row], notes: list[str]) -> Iterator[Row]:
    """Each column becomes a row. Titles are left out, with a note."""
    kept: dict[int, list[str]] = {}
    for line, cells in rows:
        kept[line] = cells[: filled_width(cells)]
        check_shape(name, len(cells), len(kept))
    longest = max(map(len, kept.values()), default=0)
    if titles := [line for line, cells in kept.items() if len(cells) == 1 < longest - 1]:
        notes.append(f"Skipped line {listing(titles)}: a title.")
    columns = zip_longest(*(kept[line] for line in kept if line not in titles), fillvalue="")
    return ((j, list(cells)) for j, cells in enumerate(columns, 1) if "".join(cells).strip())


def _padded(row: Row, width: int) -> Row:
    line, cells = row
    return line, cells + [""] * (width - len(cells))
