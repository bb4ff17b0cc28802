"""Finds where a table's data begin, below any title and header."""

import re
from collections import Counter
from dataclasses import dataclass

from perceptron_tui.data.formats.numerals import POINT, is_number, is_word
from perceptron_tui.data.formats.table import LABEL_HEADERS, Row
from perceptron_tui.support import InputError, listing

# What stands below a header without being data: a unit, or the rule of a Markdown table.
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµn]?[mgls](/\w+)?|%|°\w?|min|h|years?|:?-+:?|float|int")
_NO_NAME = re.compile(r"[-+]?\d*[.,]\d+|#[A-Z/0]+[!?]")  # a decimal, or a spreadsheet's error


@dataclass(frozen=True)
class Heading:
    rows: int  # how many rows stand above the data
    header: list[str] | None
    width: int
    notes: list[str]
    may_be_header: bool = False  # the first row of data


def filled_width(cells: list[str]) -> int:
    """How many cells there are, up to the last one that holds anything."""
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1].strip()), 0)


def find_heading(
    sample: list[Row], name: str, separator: str = "", is_quoted: bool = False
) -> Heading:
    """`is_quoted` is whether the first line begins with a quote, as R's do."""
    rows = [cells for _, cells in sample]
    if sum(any(map(is_number, cells)) for cells in rows) <= len(rows) // 10:
        return _heading_of_words(sample)
    with_numbers = [cells for cells in rows if any(map(is_number, cells))]
    widths = Counter(map(len, with_numbers))
    usual = max(widths, key=lambda width: (widths[width], width))
    body = [cells for cells in with_numbers if len(cells) == usual]
    width = max(map(filled_width, body))
    numeric = [j for j in range(width) if 2 * sum(is_number(r[j]) for r in body) >= len(body)]

    row_names = _are_row_names(
        [cells[0].strip() for cells in body], is_quoted or rows[0][-1].lower() in LABEL_HEADERS
    )
    above = 0
    header = None
    for cells in rows:
        if header is not None and _has_a_class(cells, body, numeric):
            break  # data, with text where its numbers should be
        if header is None and _is_a_point_with_a_slip(cells, body, numeric):
            break
        one_short = row_names and len(cells) == width - 1 > 1 and all(map(is_word, cells))
        numbered = header is None and (
            (above == 0 and _numbers_the_columns(cells) and _is_unlike_the_data(rows))
            or _names_only_the_label(cells, rows[above + 1 :], numeric)
        )
        if (
            (one_short and header is None)
            or numbered
            or (filled_width(cells) <= usual and _is_header(cells, numeric, width, header is None))
        ):
            names = [cell.strip() for cell in cells]
            if header is None or _is_the_better_header(names, header, numeric):
                header, header_line = names, sample[above][0]
        elif not _is_title(cells, numeric, width, first=header is None):
            break
        above += 1
    else:
        if header is None:  # nothing but text: let the reader say what is wrong with it
            above = 0

    skipped = [line for line, _ in sample[:above] if header is None or line != header_line]
    notes = [f"Skipped line {listing(skipped)}: text above the data."] if skipped else []
    has_only_titles = header is None and above > 0
    if separator == "," and has_only_titles and _holds_split_decimals(rows[above - 1], body):
        raise InputError(
            f"{name}, line {skipped[-1]}: {len(rows[above - 1])} names stand above rows of {width} "
            "fields. If the numbers have decimal commas, save the file with semicolons."
        )
    counts_columns = header is None and width > 2 and rows[0] == [str(j) for j in range(width)]
    if header is not None:
        if len(header) == width - 1:  # R leaves out the header of its row names
            header = ["", *header]
        width = max(width, min(filled_width(header), usual))
        header = (header + [""] * width)[:width]
        if any(map(is_number, header)):
            notes.append(f"Read line {header_line} as the header, although it holds numbers.")
    return Heading(above, header, width, notes, counts_columns)


def _heading_of_words(sample: list[Row]) -> Heading:
    """Among categories, the first row is a header if none of its cells recurs in its column."""
    width = Counter(filled_width(cells) for _, cells in sample).most_common(1)[0][0]
    above = next(i for i, (_, cells) in enumerate(sample) if 2 * filled_width(cells) > width)
    first, *below = (cells for _, cells in sample[above:])
    width = max(width, filled_width(first))
    below = [cells for cells in below if len(cells) >= width]
    titles = [line for line, _ in sample[:above]]
    notes = [f"Skipped line {listing(titles)}: text above the data."] if titles else []
    names = [cell.strip() for cell in first[:width]]
    recurs = any(name and name.casefold() in _column(below, j) for j, name in enumerate(names))
    novel = sum(name.casefold() not in _column(below, j) for j, name in enumerate(names))
    if recurs or len(names) < width or not below:
        return Heading(above, None, width, notes, recurs and 2 * novel > width and len(below) > 3)
    return Heading(above + 1, names, width, notes)


def _is_header(cells: list[str], numeric: list[int], width: int, first: bool) -> bool:
    if len(cells) < width:
        return False
    if not first and any(is_number(cells[j]) for j in numeric):
        return False  # a typo in the first row of data
    alone = sum(bool(cell.strip()) for cell in cells) == 1 and width > 1
    return not alone and any(is_word(cells[j]) for j in numeric)


def _is_a_point_with_a_slip(cells: list[str], body: list[list[str]], numeric: list[int]) -> bool:
    """As in #DIV/0!,2.5,1: one word among the numbers, and a label like those below."""
    if len(cells) != len(body[0]) or sum(is_word(cells[j]) for j in numeric) != 1:
        return False
    if not any(_NO_NAME.fullmatch(cells[j].strip()) for j in numeric):
        return False  # whole numbers may be names, as in id,0,1
    others = [row for row in body if row is not cells]
    ends = ((cells[j].strip().casefold(), _column(others, j)) for j in (0, len(cells) - 1))
    return any(cell and cell in below and len(set(below)) <= 3 for cell, below in ends)


def _is_the_better_header(lower: list[str], upper: list[str], numeric: list[int]) -> bool:
    """Of two rows of text, the upper may be a title, or the lower a row of units."""
    units = all(_UNIT.fullmatch(lower[j]) for j in numeric if lower[j])
    return not units and sum(map(bool, lower)) >= sum(map(bool, upper))


def _has_a_class(cells: list[str], body: list[list[str]], numeric: list[int]) -> bool:
    """Whether one of these words recurs further down its column, as a label does."""
    others = [row for row in body if row is not cells]
    return any(
        is_word(cell) and cell.strip().casefold() in _column(others, j)
        for j, cell in enumerate(cells[: len(body[0])])
        if j not in numeric
    )


def _names_only_the_label(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """As in 0,1,label or 2019,2020,result: a word that is no class, among numbers that count."""
    below = [row for row in below if len(row) == len(cells)]
    words = [cell.strip().casefold() for cell in cells if is_word(cell)]
    if len(words) != 1 or len(below) < 3 or _has_a_class(cells, below, numeric):
        return False
    named = [j for j in numeric if j < len(cells) and cells[j].strip()]
    if not named or not all(cells[j].strip().isdecimal() and len(cells[j]) < 9 for j in named):
        return False
    if [int(cells[j]) - int(cells[named[0]]) for j in named] != list(range(len(named))):
        return False

    def stands_apart(j: int) -> bool:
        column = _column(below, j)
        values = [value for cell in column if (value := POINT.read(cell)) is not None]
        return all("." in cell for cell in column) or int(cells[j]) > 10 * max([1, *values])

    return words[0] in LABEL_HEADERS or (len(named) > 1 and all(map(stands_apart, named)))


def _column(rows: list[list[str]], j: int) -> list[str]:
    return [cells[j].strip().casefold() for cells in rows]


def _is_title(cells: list[str], numeric: list[int], width: int, first: bool) -> bool:
    filled = [cell for cell in cells if cell.strip()]
    if not is_word(filled[0]):
        return False
    if any(is_number(cells[j]) for j in numeric if j < len(cells)):
        return first and len(cells) != width and 0 in numeric
    return first and (len(filled) == 1 or len(cells) != width)


def _are_row_names(cells: list[str], has_a_header: bool) -> bool:
    """R writes a name or a number before each row, and no header for it."""
    if has_a_header and all(re.fullmatch(r"\d+(\.\d)?", cell) for cell in cells):
        return len(set(cells)) == len(cells)  # after a sample they are in any order
    if all(cell.isdecimal() and len(cell) < 20 for cell in cells):
        return cells[0] == "1" and sorted(set(map(int, cells))) == list(map(int, cells))
    return all(map(is_word, cells)) and len(set(cells)) == len(cells)


def _holds_split_decimals(names: list[str], body: list[list[str]]) -> bool:
    a_title = len(names) < 3 and (len(names) < 2 or any(" " in name for name in names))
    fewer_names = len(names) < len(body[0]) and all(map(is_word, names)) and not a_title
    return fewer_names and not any("." in cell for cells in body for cell in cells)


def _numbers_the_columns(cells: list[str]) -> bool:
    """pandas writes 0,1,2 above columns that have no names, or 0,1,0 after a concat."""
    top = [cell.strip() for cell in cells[cells[0] == "" :]]
    counting = [str(j) for j in range(len(top))]
    return len(top) > 1 and (top == counting or (len(top) > 2 and top == [*counting[:-1], "0"]))


def _is_unlike_the_data(rows: list[list[str]]) -> bool:
    top, *below = (cells for cells in rows if len(cells) == len(rows[0]))
    last = {cells[-1].strip() for cells in below}
    if len(top) > 2 and len(last) == 2 and top[-1].strip() not in last:
        return True
    return len(below) >= 4 and any(all("." in cell for cell in column) for column in zip(*below))
