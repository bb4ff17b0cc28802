"""Lines in which one field is a text. No line is a comment, and no text is a missing value."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from perceptron_tui.data.formats.lines import WHITESPACE
from perceptron_tui.data.formats.numerals import POINT, is_number, is_word
from perceptron_tui.data.formats.table import (
    LABEL_HEADERS,
    Row,
    Table,
    as_written,
    column_place,
    one_line,
    table_of_rows,
)
from perceptron_tui.support import InputError, count, listing, suggestion
from perceptron_tui.support.limits import check_shape

_MAX_TITLES = 10
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 1_000_000
_BLANK_LINE = re.compile(r"[^\S\n]*\n")
_BARE_FIELD = re.compile(r"[\w.+-]+")


@dataclass(frozen=True)
class WantedText:
    """The column of texts, as it was typed or as it stood in the training file."""

    column: str
    header: str | None = None  # in the training file
    is_labelled: bool = True
    is_alone: bool = False  # each line is one text, whatever it holds

    @property
    def is_numbered(self) -> bool:
        return bool(re.fullmatch(r"[1-9][0-9]{0,3}", self.column.strip()))

    def place(self, name: str, header: Sequence[str] | None, width: int) -> int:
        """From 0."""
        names: Sequence[str | None] = header or [None for _ in range(width)]
        is_there = self.header and self.header.casefold() in map(str.casefold, header or ())
        typed = self.header if is_there and self.header else self.column
        return column_place(name, names, typed, "--text")


@dataclass(frozen=True)
class Shape:
    separator: str
    first_row: list[str]
    width: int  # how many fields a row has, if its text holds no separator
    is_even: bool  # every row that was looked at has that many


def read_texts(text: str, name: str, wanted: WantedText, skipped: int) -> Table:
    """The first `skipped` lines are blank."""
    text, notes = text[skipped:].rstrip("\n") + "\n", []
    check_shape(name, text.count("\n") // 2, 1)
    if text.isspace():
        raise InputError(f"{name} is empty. It needs a row for each text.")
    if wanted.is_labelled and (titles := _lines_of_title(text, wanted.header or wanted.column)):
        lines = listing(range(skipped + 1, skipped + titles + 1))
        notes.append(f"Skipped line {lines}: text above the data.")
        text, skipped = text.split("\n", titles)[-1].removesuffix("```\n"), skipped + titles
    shape = find_shape(text)
    if wanted.is_alone or not (wanted.is_labelled or shape.is_even):
        shape = Shape(WHITESPACE, [text.partition("\n")[0].strip(' "')], 1, False)
        wanted = replace(wanted, column="1") if wanted.is_alone else wanted
    place, is_named = _place(name, shape, wanted)
    width = len(shape.first_row) if is_named else shape.width
    width = place + 1 if shape.separator == WHITESPACE else width
    check_shape(name, 1, width)
    rows = [(n + skipped, row) for n, row in _split_rows(text, name, shape.separator, width, place)]
    header = None
    if is_named or _has_header(rows[:1000], place):
        line, cells = rows.pop(0)
        header = [one_line(cell.strip()) for cell in cells]
        notes += [] if is_named else [f"Read line {line} as the header."]
    table = table_of_rows(name, header, rows, width, POINT, notes, {place: as_written})
    return replace(table, text_number=place + 1)


def _place(name: str, shape: Shape, wanted: WantedText) -> tuple[int, bool]:
    """The text's place among the fields, from 0, and whether the first row names it."""
    names = [one_line(cell.strip()) for cell in shape.first_row]
    has_spaces = shape.separator == WHITESPACE
    is_named = (wanted.header or "\n").casefold() in map(str.casefold, names)
    is_a_sentence = is_named and has_spaces and len(names) > int(wanted.column)
    if (is_named and not is_a_sentence) or not wanted.is_numbered:
        return wanted.place(name, names, len(names)), True
    return wanted.place(name, None, int(wanted.column) if has_spaces else shape.width), False


def _has_header(rows: list[Row], place: int) -> bool:
    """A heading is a word above a column of numbers or classes, and is not one of them."""
    first, *below = (cells for _, cells in rows)
    if not below or len(first[place].split()) > 3:
        return False
    is_header = False
    for j in set(range(len(first))) - {place}:
        top, cells = first[j].strip().casefold(), [row[j].strip().casefold() for row in below]
        if is_number(top) or (top and top in cells):
            return False
        are_classes = 1 < len(set(cells)) < len(cells)
        is_header |= is_word(top) and (
            top in LABEL_HEADERS or are_classes or all(map(is_number, cells))
        )
    return is_header


def find_shape(content: str) -> Shape:
    """Judged by the first lines. Spaces separate the fields only if nothing else does."""
    head = content[:_SAMPLE_CHARACTERS].split("\n", _SAMPLE_LINES)
    lines = [line for line in head[:-1] or head if line.strip()] or [""]
    shapes = [shape for separator in "\t,;|" if (shape := _shape(lines, separator))]
    best = min(shapes, key=lambda s: (s.separator != "\t", not s.is_even), default=None)
    if best is None or (best.separator != "\t" and _is_only_punctuation(best, lines)):
        return Shape(WHITESPACE, lines[0].split(), 1, False)
    return best


def _lines_of_title(content: str, heading: str | None) -> int:
    """How many lines stand above the header, which may hold this heading, or rows with tabs."""
    lines = content[:_SAMPLE_CHARACTERS].split("\n", _SAMPLE_LINES)[:-1]
    if heading and not heading.strip().isdecimal():
        cut = [re.split(r"[\t,;|]", line.casefold()) for line in lines[:_MAX_TITLES]]
        for i, cells in enumerate(cut):
            names = [cell.strip(' "') for cell in cells]
            if heading.strip().casefold() in names and (len(names) > 1 or i == 0):
                return i
        # If the heading is mistyped, the error should list the columns and not a title's words.
        start = next((i for i, cells in enumerate(cut) if len(cells) > 1), 0)
        is_header = start and '"' not in lines[0] and suggestion(heading.casefold(), cut[start])
        return start if is_header else 0
    if lines and lines[0].startswith("```"):  # copied from a chat or a README
        return 1
    if above := max(_lines_above_a_header(lines, separator) for separator in "\t,;|"):
        return above
    first = next((i for i, line in enumerate(lines[:_MAX_TITLES]) if "\t" in line), 0)
    rows = [line for line in lines[first:] if line.strip()]
    is_in_quotes = sum(line.count('"') for line in lines[:first]) % 2
    is_table = len(rows) > first and all("\t" in line for line in rows)
    return first if is_table and not is_in_quotes and "".join(lines[:first]).strip() else 0


def _lines_above_a_header(lines: list[str], separator: str) -> int:
    """The first full row is a header if it is short names, of which one stands above classes."""
    rows = [[cell.strip(' "').casefold() for cell in line.split(separator)] for line in lines]
    full = (i for i, cells in enumerate(rows[:_MAX_TITLES]) if len(cells) > 1 and all(cells))
    if not (start := next(full, 0)):
        return 0
    names, *below = rows[start:]
    fitting = [cells for cells in below if len(cells) >= len(names)]
    are_names = all(is_word(name) and len(name.split()) <= 3 for name in names)
    if not are_names or 2 * len(fitting) <= len(below) or "".join(lines[:start]).count('"') % 2:
        return 0
    ends = [(names[j], [cells[j] for cells in fitting]) for j in (0, -1)]
    is_new = not any(name in cells for name, cells in ends)
    classes = min(len(set(cells)) for _, cells in ends)
    return (
        start if is_new and classes < len(fitting) and classes <= max(2, len(fitting) // 4) else 0
    )


def fields_before_text(lines: list[str]) -> int:
    """Where spaces separate the fields, how many lead up to the last label. An id may be one."""
    columns = takewhile(
        lambda cells: all(map(_BARE_FIELD.fullmatch, cells)),
        zip(*(line.split(None, 4)[:4] for line in lines)),
    )
    most = max(2, len(lines) // 4)
    return max((j for j, cells in enumerate(columns, 1) if 1 < len(set(cells)) <= most), default=0)


def _is_only_punctuation(shape: Shape, lines: list[str]) -> bool:
    """As in "1 good, very good", where none of the fields that it would cut could be a label."""
    if shape.is_even and not fields_before_text(lines):
        return False
    if '"' in "".join(line.rstrip()[-1] + line[0] for line in lines[:2]):
        return False  # these fields are quoted
    rows = [line.split(shape.separator) for line in lines]
    columns = [*zip(*rows), [cells[-1] for cells in rows]]
    return all(len(set(cells)) > max(len(lines) // 2, 3) for cells in columns)


def _shape(lines: list[str], separator: str) -> Shape | None:
    rows = [line.split(separator) for line in lines]
    if separator != "\t" or min(map(len, rows)) < max(len(rows[0]), 2):
        with suppress(csv.Error):  # a very long text
            ended = (f"{line}\n" for line in lines)
            rows = list(csv.reader(ended, delimiter=separator, skipinitialspace=True))
        if len(lines) > _SAMPLE_LINES // 2:
            rows = rows[:-1] or rows  # the sample may end inside a quoted text
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if len(rows[0]) < 2 or widths.total() < 0.7 * len(rows):
        return None
    usual = min(width for width, n in widths.items() if 10 * n >= max(widths.values()))
    width = min(usual, len(rows[0]))
    return Shape(separator, rows[0], width, widths[width] == len(rows))


def _split_rows(content: str, name: str, separator: str, width: int, place: int) -> Iterator[Row]:
    """`place` is the text's, from 0. `content` ends with a line break."""
    if width == 1 and separator == WHITESPACE:
        yield from enumerate(([line] for line in content.split("\n")[:-1]), 1)
        return
    row = _row_pattern(content, separator, width, place)
    position, line = 0, 1
    while position < len(content):
        found = _BLANK_LINE.match(content, position)
        if found is None:
            if (found := row.match(content, position)) is None:
                raise InputError(
                    f"{name}, line {line}: {count(width, 'field')} were expected. Give every line "
                    "the same fields, and put a text of several lines in double quotes."
                )
            cells = found.groups("")
            pairs = zip(cells[::2], cells[1::2])
            yield line, [bare or quoted.replace('""', '"') for quoted, bare in pairs]
        line += content.count("\n", position, found.end())
        position = found.end()


def _row_pattern(content: str, separator: str, width: int, place: int) -> re.Pattern[str]:
    """Two groups for each field: what its quotes enclose, or else the field as it stands.

    The csv module would let a stray quote swallow the rows below it. Here quotes count only if
    they enclose a whole field of a whole row, and any extra separators belong to the text.
    """
    if separator == WHITESPACE:
        before = r"()(\S+)(?!\S)[^\S\n]*" * place
        return re.compile(rf"[^\S\n]*{before}()([^\n]*)\n")
    is_one_row_a_line = separator == "\t" and all(
        line.count("\t") >= width - 1 for line in content.split("\n") if line.strip()
    )
    inside = r'[^"\t\n]*' if is_one_row_a_line else r'[^"]*'
    inside, mark = rf'{inside}(?:""{inside})*', re.escape(separator)
    other = rf'(?: *"({inside})" *|(?! *"{inside}" *[{mark}\n])([^{mark}\n]*))'
    text = rf'(?: *"({inside})" *|([^{mark}\n]*|[^\n]*))'
    fields = [text if j == place else other for j in range(width)]
    return re.compile(mark.join(fields) + rf"{mark}*\n")
