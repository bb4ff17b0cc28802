"""Lines in which one field is a text. No line is a comment, and no text is a missing value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from perceptron_tui.data.formats.text_fields import Shape, find_shape, lines_of_title, split_rows
from perceptron_tui.support import InputError, listing
from perceptron_tui.support.limits import check_shape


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


def read_texts(text: str, name: str, wanted: WantedText, skipped: int) -> Table:
    """The first `skipped` lines are blank."""
    text, notes = text[skipped:].rstrip("\n") + "\n", []
    check_shape(name, text.count("\n") // 2, 1)
    if text.isspace():
        raise InputError(f"{name} is empty. It needs a row for each text.")
    if wanted.is_labelled and (titles := lines_of_title(text, wanted.header or wanted.column)):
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
    rows = [(n + skipped, row) for n, row in split_rows(text, name, shape.separator, width, place)]
    header = None
    if is_named or _has_header(rows[:1000], place):
        line, cells = rows.pop(0)
        header = [one_line(cell.strip()) for cell in cells]
        notes += [] if is_named else [f"Read line {line} as the header."]
    table = table_of_rows(name, header, rows, width, POINT, notes, {place: as_written})
    return replace(table, text_number=place + 1)


def _place(name: str, shape: Shape, wanted: WantedText) -> tuple[int, bool]:
    """The text's place among the fields, from 0, and whether the first row names it."""
    names, has_spaces = (
        [one_line(c.strip()) for c in shape.first_row],
        shape.separator == WHITESPACE,
    )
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
