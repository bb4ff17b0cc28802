"""Text with one row a line, separated by commas, semicolons, tabs, bars or whitespace."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.data.doubt import free_text, several_tables
from perceptron_tui.data.formats.grid import table_of_grid
from perceptron_tui.data.formats.heading import filled_width, find_heading
from perceptron_tui.data.formats.lines import (
    WHITESPACE,
    Lines,
    comment_like,
    filled_lines,
    outside_quotes,
    split_line,
    split_lines,
    without_remarks,
)
from perceptron_tui.data.formats.numerals import (
    POINT,
    choose_numerals,
    has_an_alphabet,
    is_missing,
    is_number,
    is_word,
)
from perceptron_tui.data.formats.table import (
    CELLS_AT_ONCE,
    LABEL_HEADERS,
    Block,
    Row,
    Table,
    UnevenRow,
    block_of_rows,
    compact,
    convert_cells,
    table_of_blocks,
    table_of_rows,
    with_bit_strings,
)
from perceptron_tui.support import InputError, batches, count
from perceptron_tui.support.errors import UnclearFile
from perceptron_tui.support.limits import MAX_COLUMNS, check_shape

_SEPARATORS = ("\t", ";", "|", ",", WHITESPACE)
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 200_000
_BRACKETED_NUMBERS = re.compile(r"(?=.*[(\[]|\s*')[][()',;\s\d.eE+-]+")
_OPENS_A_QUOTE = re.compile(r'(^|\s)"[^"]+$')
_WHOLLY_QUOTED = re.compile(r'"((?:[^"]|"")*)"[\s,;]*')


def read_delimited(text: str, name: str, transpose: bool) -> Table:
    everything = _without_brackets(_unwrapped(filled_lines(text, name)))
    comments = comment_like(everything, text)
    lines = everything.without(comments)
    if not lines.texts:
        raise InputError(f"{name} is empty. It needs a row for each point: features, then a label.")
    separator = _choose_separator(_first_lines(lines))
    if comments and '"' in text and separator != WHITESPACE:
        comments = outside_quotes(everything, comments, separator)
        lines = everything.without(comments)
    if separator == WHITESPACE:
        lines = _header_joined(lines)
    if " # " in text:
        lines = without_remarks(lines, separator)
    notes = [f"Skipped {count(len(comments), 'comment line')}."] if comments else []
    if transpose:
        return table_of_grid(name, split_lines(lines, separator, name), notes, True, separator)

    sample = list(islice(split_lines(lines, separator, name), len(_first_lines(lines))))
    if not sample:
        raise InputError(f"{name} holds only separators. It needs a row for each point.")
    check_shape(name, len(lines.texts) - _SAMPLE_LINES, min(len(sample[0][1]), len(sample[-1][1])))
    heading = find_heading(sample, name, separator, is_quoted=lines.texts[0].startswith('"'))
    above = everything.numbers.index(lines.numbers[0]) - 1
    header = None
    if above >= 0 and heading.rows == 0:
        header = _commented_header(everything.texts[above], separator, heading.width)
        if header is not None:
            heading = replace(heading, header=header)
            notes = [f"Read the comment on line {everything.numbers[above]} as the header."]
            if len(comments) > 1:
                notes.append(f"Skipped {count(len(comments) - 1, 'other comment line')}.")
    notes += heading.notes
    may_have_commas = "," in text and (separator != "," or '"' in text)

    def rows(part: Lines = lines, above: int = heading.rows) -> Iterator[Row]:
        body = islice(split_lines(part, separator, name), above, None)
        return (_tabs_merged(row, heading.width) for row in body) if separator == "\t" else body

    try:
        blocks = None
        if heading.rows < len(sample):
            start = lines.numbers.index(sample[heading.rows][0])
            rows_of = partial(rows, above=0)
            blocks = _mostly_numbers(name, lines, start, separator, heading.width, rows_of)
        if blocks:
            table = table_of_blocks(name, heading.header, blocks, notes)
        else:
            numerals = POINT
            if may_have_commas:
                numerals, said = choose_numerals(rows(), name, separator == ";")
                notes += said
            table = table_of_rows(name, heading.header, rows(), heading.width, numerals, notes)
    except UnevenRow as error:
        raise _explain_uneven(name, rows(), heading.width) or error from None
    table = with_bit_strings(table, sample[heading.rows :])
    is_commented = header is not None
    return replace(table, names_are_guessed=is_commented, may_have_header=heading.may_be_header)


def _mostly_numbers(
    name: str,
    lines: Lines,
    start: int,
    separator: str,
    width: int,
    rows_of: Callable[[Lines], Iterator[Row]],
) -> list[Block] | None:
    """The quick way. A typo slows only its own block, and words only their own column.

    None if the file is short and not all numbers, or if its blocks cannot be read one by one.
    """
    length, size = len(lines.texts), CELLS_AT_ONCE // width
    blocks: list[Block] = []
    stand_alone = cache(lambda: length > size and _stand_alone(lines.texts[start:], separator))
    # A block at a time, so that the app and Ctrl+C are not kept waiting, and pixels stay small.
    for first, stop in batches(start, length, size):
        part = Lines(lines.numbers[first:stop], lines.texts[first:stop])
        if block := _quick_block(part, separator, width, list(blocks[-1].words) if blocks else []):
            blocks.append(block)
        elif not stand_alone():
            return None
        elif rows := list(rows_of(part)):
            blocks.append(block_of_rows(name, rows, width))
    return blocks


def _quick_block(lines: Lines, separator: str, width: int, with_words: list[int]) -> Block | None:
    """None unless the columns without words are clean."""
    texts = lines.texts
    if len(with_words) == width or (with_words and '"' in "".join(texts)):
        return None
    cells: dict[int, list[str]] = {j: [] for j in with_words}
    keep: dict[Any, Any] = {j: partial(_set_aside, cells[j]) for j in with_words}
    delimiter = None if separator == WHITESPACE else separator
    try:
        numbers = np.loadtxt(
            texts, delimiter=delimiter, comments=None, ndmin=2, converters=keep, encoding="utf-8"
        )
    except ValueError:
        return None
    if numbers.shape != (len(texts), width):
        return None
    words = {}
    for j in with_words:
        numbers[:, j], found = convert_cells(cells[j], POINT)
        if found:
            words[j] = found
    return Block(_as_array(lines.numbers), np.ascontiguousarray(compact(numbers).T), words)


def _set_aside(cells: list[str], cell: str) -> float:
    cells.append(cell)
    return 0.0


def _stand_alone(texts: list[str], separator: str) -> bool:
    """No quote joins two lines, and there is no comma whose meaning other lines must settle."""
    in_quotes = re.compile(rf'"[^",\n{re.escape(separator.strip(" "))}]*"')
    parts = ("\n".join(texts[first:stop]) for first, stop in batches(0, len(texts), 10_000))
    return not any(
        (separator != "," and "," in part) or '"' in in_quotes.sub("", part) for part in parts
    )


def _as_array(numbers: Sequence[int]) -> NDArray[Any]:
    in_a_row = numbers[-1] - numbers[0] == len(numbers) - 1
    return np.arange(numbers[0], numbers[-1] + 1) if in_a_row else np.array(numbers)


def _unwrapped(lines: Lines) -> Lines:
    """A spreadsheet that took each line for one cell writes it back in quotes."""
    found = [_WHOLLY_QUOTED.fullmatch(line) for line in lines.texts[1:_SAMPLE_LINES]]
    if not found or not all(f and re.search(r"[,;\t]|\d \S", f[1]) for f in found):
        return lines
    matches = ((_WHOLLY_QUOTED.fullmatch(line), line) for line in lines.texts)
    return Lines(lines.numbers, [m[1].replace('""', '"') if m else line for m, line in matches])


def _header_joined(lines: Lines) -> Lines:
    """Where spaces separate the fields, a quoted name may hold a line break too."""
    ends = [i for i, line in enumerate(lines.texts[:_SAMPLE_LINES]) if line.count('"') % 2]
    if not ends or ends[0] or len(ends) % 2 or not _OPENS_A_QUOTE.search(lines.texts[0]):
        return lines
    header, *others = spanned = lines.texts[: ends[-1] + 1]
    if any(is_number(word) for line in others for word in line.split()):
        return lines  # these are rows, and the quotes are stray
    rest = lines.without(set(range(1, len(spanned))))
    return Lines(rest.numbers, [" ".join([header, *others]), *rest.texts[1:]])


def _without_brackets(lines: Lines) -> Lines:
    """Numbers that a program printed as tuples or lists, or in single quotes."""
    sample = lines.texts[1:_SAMPLE_LINES]
    if not sample or not all(map(_BRACKETED_NUMBERS.fullmatch, sample)):
        return lines
    # An accountant writes (1.5) for -1.5. Those brackets move from line to line.
    patterns = {
        re.sub(r"[-+\d.eE]+", "0", "".join(line.split())) for line in lines.texts[:_SAMPLE_LINES]
    }
    are_single = not any(re.search(r"[(\[']", pattern.replace("(0)", "")) for pattern in patterns)
    if are_single and sum("(0)" in pattern for pattern in patterns) > 1:
        return lines
    return Lines(lines.numbers, [re.sub(r"[][()',;\s]+", " ", line) for line in lines.texts])


def _commented_header(comment: str, separator: str, width: int) -> list[str] | None:
    """numpy.savetxt writes its header as a comment. So do people write sentences."""
    names = [cell.strip() for cell in split_line(comment.lstrip("#% \t"), separator)]
    if len(names) != width or width < 2 or not all(map(is_word, names)):
        return None
    pattern = r"\S+" if f"{separator} " in comment else r"\S+( \S+){0,3}"  # as against a sentence
    pattern = r"\w{1,2}|.*[\d_].*" if separator == WHITESPACE else pattern
    are_names = all(re.fullmatch(pattern, name) for name in names)
    return names if are_names or LABEL_HEADERS & {name.lower() for name in names} else None


def _tabs_merged(row: Row, width: int) -> Row:
    """Columns that were lined up by eye have runs of tabs between them."""
    line, cells = row
    if len(cells) > width and len(filled := [cell for cell in cells if cell.strip()]) == width:
        return line, filled
    return row


def _first_lines(lines: Lines) -> list[str]:
    sizes = np.cumsum([len(line) for line in lines.texts[:_SAMPLE_LINES]])
    return lines.texts[: min(max(int((sizes < _SAMPLE_CHARACTERS).sum()), 6), _SAMPLE_LINES)]


def _choose_separator(texts: list[str]) -> str:
    """The separator that cuts the most even rows of numbers."""
    lines = Lines(range(len(texts)), [line[: 40 * MAX_COLUMNS] for line in texts])

    def merit(separator: str) -> float:
        try:
            rows = [c for _, c in split_lines(without_remarks(lines, separator), separator, "")]
        except InputError:
            rows = [line.split(separator) for line in lines.texts]
        rows = [cells for cells in rows if filled_width(cells) > 1]
        if not rows:
            return 0.0
        width, even = Counter(map(len, rows)).most_common(1)[0]
        cells = [c for row in rows if len(row) == width for c in row[:50] if not is_missing(c)]
        numeric = sum(map(is_number, cells)) / max(len(cells), 1)
        # Spaces also occur inside text, so they must do clearly better than a real separator.
        handicap = 0.9 if separator == WHITESPACE else 1.0
        return handicap * (0.01 + numeric) * (even + len(rows)) / len(texts)

    return max(_SEPARATORS, key=merit)


def _explain_uneven(name: str, rows: Iterable[Row], width: int) -> InputError | None:
    """Says what a file is when its lines differ. None if only a line or two are at fault."""
    some = list(islice(rows, 100_000))
    odd = [row for row in some if len(row[1]) != width]
    words = [word for _, cells in some[:200] for word in " ".join(cells).split()]
    if (
        sum(map(is_word, words)) > 0.6 * len(words)
        and 4 * len(odd) > len(some) > 2
        and has_an_alphabet(words)
    ):
        return free_text(name)
    if 0 < len(odd) <= 3 and odd == some[: len(odd)]:
        line, cells = odd[-1]
        return UnclearFile(
            f"{name}, line {line}: {count(len(cells), 'field')} where {width} were expected.",
            "Give every line the same fields, with NA for a missing value.",
        )
    runs = [list(run) for _, run in groupby(some, key=lambda row: len(row[1]))]
    for before, run in zip(runs, runs[1:]):  # noqa: RUF007
        is_titled = not any(map(is_number, run[0][1])) and run is not runs[-1]
        if len(before) > 1 and (len(run) > 2 or is_titled):
            return several_tables(name, run[0][0])
    return None
