"""A file's cells, before anything is decided about labels or features."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from perceptron_tui.data.dataset import word_rank
from perceptron_tui.data.formats.numerals import (
    POINT,
    UNSAVED,
    Numerals,
    example_of_bits,
    is_missing,
    resembles_number,
)
from perceptron_tui.data.formats.options import ReadOptions
from perceptron_tui.data.tables.layout import BOOLEANS
from perceptron_tui.support import Bools, Floats, InputError, Ints, count, exact, printable, shorten
from perceptron_tui.support.limits import check_shape
from perceptron_tui.support.text import listing, quoted, suggestion

Row = tuple[int, list[str]]  # a line's number in the file, and its cells

Converter = Callable[[Sequence[str], Numerals], tuple[Floats, list[str]]]  # numbers, and any words
LABEL_HEADERS = {"label", "class", "y", "target"}

CELLS_AT_ONCE = 200_000
_ID_HEADER = re.compile(r"|#|id|idx|index|row|row[ ._]?names?|no\.|unnamed: ?\d+|.*[ ._]id", re.I)


@dataclass(frozen=True, eq=False)
class Column:
    number: int  # among the file's columns, from 1
    header: str | None
    stored: NDArray[Any]  # floats, or bytes if they all fit: see `compact`
    words: NDArray[Any] | None = None  # the text cells, with "" elsewhere; None if there are none
    is_marked_input: bool = False  # by an apostrophe before its name: see writing.py
    is_nominal: bool = False  # declared to be categories, although they are written as numbers
    is_coded: bool = False  # declared to be categories, whose -1, 0 and 1 serve as numbers
    origin: str | None = None  # where it came from, if it is no column of the file
    bits: str | None = None  # an example, if its numbers were written like 0110

    @property
    def values(self) -> Floats:
        """NaN where the cell is missing or is text."""
        return self.stored.astype(float, copy=False)

    @property
    def holds_bytes(self) -> bool:
        return bool(self.stored.dtype == np.uint8)

    @property
    def title(self) -> str:
        if self.origin is not None:
            return self.origin
        named = f" ({printable(shorten(self.header, 30))})" if self.header else ""
        return f"column {self.number}{named}"

    @cached_property
    def is_word(self) -> Bools:
        if self.words is None:
            return np.broadcast_to(False, len(self.stored))  # this takes no memory
        return self.words != ""

    @cached_property
    def is_missing(self) -> Bools:
        if self.holds_bytes:
            return np.broadcast_to(False, len(self.stored))
        return np.isnan(self.values) & ~self.is_word

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers, perhaps with typos among them."""
        if self.is_nominal:
            return False
        numbers = int(np.count_nonzero(~np.isnan(self.stored)))
        if self.words is None or numbers == 0:
            return numbers > 0
        words = self.words[self.is_word]
        return numbers >= len(words) or all(map(resembles_number, words))

    @cached_property
    def is_boolean(self) -> bool:
        if self.words is None or not self.has_at_most(2):
            return False
        return {name.casefold() for name in self.categories} <= set(BOOLEANS)

    @cached_property
    def is_whole(self) -> bool:
        values = self.values[~np.isnan(self.values)]
        return bool((values == values.round()).all())

    @property
    def counts_up(self) -> bool:
        return self.values[0] in (0, 1) and bool((np.diff(self.values) == 1).all())

    @cached_property
    def is_id(self) -> bool:
        if self.is_marked_input:
            return False
        if self.header is not None and _ID_HEADER.fullmatch(self.header):
            return self.is_whole or not self.header  # an index of refraction is no id
        return len(self.values) >= 20 and self.counts_up

    @cached_property
    def _categories(self) -> tuple[list[str], Ints]:
        codes = np.full(len(self.values), -1)
        is_number = ~np.isnan(self.values)
        numbers, codes[is_number] = np.unique(self.values[is_number], return_inverse=True)
        names = [exact(number) for number in numbers]
        if self.words is not None:
            words = self.words[self.is_word].tolist()
            spelling = {word.casefold(): word for word in reversed(dict.fromkeys(words))}
            ranked = sorted(spelling, key=word_rank)
            code = {word: len(names) + rank for rank, word in enumerate(ranked)}
            codes[self.is_word] = [code[word.casefold()] for word in words]
            names += [spelling[word] for word in ranked]
        return names, codes

    @property
    def categories(self) -> list[str]:
        """The distinct values, ignoring case, in rising order: of two, the last is positive."""
        return self._categories[0]

    @property
    def codes(self) -> Ints:
        """Each cell's place in `categories`, or -1 if it is missing."""
        return self._categories[1]

    def holds(self, names: Collection[str]) -> Bools:
        """Which cells are one of these categories."""
        return np.isin(self.codes, [i for i, name in enumerate(self.categories) if name in names])

    def has_at_most(self, categories: int) -> bool:
        head = self.values[: max(200, 2 * categories)]
        if len(np.unique(head[~np.isnan(head)])) > categories:  # spares sorting a long column
            return False
        return len(self.categories) <= categories


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: list[Column]
    lines: Ints  # each row's line in the file
    notes: tuple[str, ...] = ()
    sparse: bool = False  # LIBSVM: an absent column is all zeros
    first_index: int = 1  # LIBSVM: the index of the column after the label
    label_number: int | None = None  # if the format or an option has fixed the label's column
    names_are_guessed: bool = False  # the header was a comment, and may be only that
    image: tuple[int, int] | None = None  # the width and height, if each row is a picture
    line_word: str = "line"  # what `lines` counts
    options: ReadOptions = ReadOptions()  # noqa: RUF009 (it is frozen)
    second_file: tuple[int, str] | None = None  # the row at which it begins, and its name
    text_number: int | None = None  # the column whose words are to be inputs
    matrix: Any = None  # the inputs of a wide sparse file, as a csr_array; `columns` has the label
    matrix_names: Sequence[str] | None = None  # of its inputs, if the file names them
    usual_label: int | None = None  # the label's column by the format's own rule
    may_have_header: bool = False  # the first row was kept as a point, but may be a header
    has_unsaved: bool = False  # some formula has no saved value

    def unsaved_fact(self, columns: Iterable[Column]) -> str | None:
        """Names the formulas in these columns that have no saved value, if there are any."""
        words = (w for c in columns if self.has_unsaved and c.words is not None for w in c.words)
        if cells := [word.removeprefix(UNSAVED) for word in words if word.startswith(UNSAVED)]:
            return (
                f"{self.name}: no value is saved for the formula in {listing(cells, most=4)}. "
                "Open the workbook in a spreadsheet program, recalculate it and save it."
            )
        return None

    def check_formulas(self, used: Iterable[Column]) -> None:
        if fact := self.unsaved_fact(used):
            raise InputError(fact)

    def place(self, row: int) -> str:
        name = self.name
        if self.second_file is not None and row >= self.second_file[0]:
            name = self.second_file[1]
        return f"{name}, {self.line_word} {self.lines[row]}"

    @property
    def text(self) -> Column | None:
        return None if self.text_number is None else self.columns[self.text_number - 1]

    @cached_property
    def filled_columns(self) -> list[Column]:
        """Those that are neither empty nor ids."""
        return [c for c in self.columns if not (c.is_id or c.is_missing.all())] or self.columns

    @property
    def texts(self) -> list[str]:
        return [] if self.text is None or self.text.words is None else self.text.words.tolist()

    def __len__(self) -> int:
        return len(self.lines)


def _column(
    j: int, header: Sequence[str] | None, values: Floats, words: NDArray[Any] | None = None
) -> Column:
    if header and header[-1] == "label" and header[j].startswith("'"):
        return Column(j + 1, header[j][1:], values, words, is_marked_input=True)
    return Column(j + 1, one_line(header[j]) if header else None, values, words)


def one_line(name: str) -> str:
    """A spreadsheet's cell may break a long name into lines."""
    return re.sub(r" *[\r\n]\s*", " ", name)


def column_place(name: str, headers: Sequence[str | None], text: str, option: str) -> int:
    """The place, from 0, of the column that the user has named or numbered."""
    text = unicodedata.normalize("NFC", text.strip())
    if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(headers):
        return int(text) - 1
    for same in (str, str.casefold):
        found = [j for j, header in enumerate(headers) if header and same(header) == same(text)]
        if len(found) > 1:
            numbers = listing((j + 1 for j in found), "or")
            raise InputError(f"{option}: several columns are named {quoted(text)}. Use {numbers}.")
        if found:
            return found[0]
    names = list(filter(None, headers))
    known = f", or {listing(map(printable, names), 'or')}" if names else ""
    raise InputError(
        f"{option}: {name} has no column {quoted(text)}.{suggestion(text, names)} "
        f"Use a number from 1 to {len(headers)}{known}."
    )


def compact(numbers: Floats) -> NDArray[Any]:
    """As bytes, if that loses nothing. A table of pixels then takes an eighth of the memory."""
    if np.signbit(numbers).any() or not numbers.max(initial=0) <= 255:
        return numbers
    small = numbers.astype(np.uint8)
    return small if np.array_equal(small, numbers) else numbers


class Block(NamedTuple):
    """Some rows of a table. Rows are converted a block at a time, and never all held as strings."""

    lines: Ints
    numbers: NDArray[Any]  # a row for each column
    words: dict[int, list[str]]  # for each column that has any


def table_of_blocks(
    name: str, header: Sequence[str] | None, blocks: Iterable[Block], notes: Iterable[str]
) -> Table:
    kept, length = [], 0
    for block in blocks:
        kept.append(block)
        length += len(block.lines)
        check_shape(name, length, len(block.numbers))
    if not kept:
        raise InputError(f"{name} has no rows of data. Each point needs a line of its own.")
    columns = []
    for j, values in enumerate(np.hstack([block.numbers for block in kept])):
        words = None
        if any(j in block.words for block in kept):
            parts = (block.words.get(j) or [""] * len(block.lines) for block in kept)
            words = np.fromiter(chain.from_iterable(parts), object, length)
        columns.append(_column(j, header, values, words))
    return Table(name, columns, np.concatenate([block.lines for block in kept]), tuple(notes))


def table_of_numbers(name: str, numbers: Floats, notes: Iterable[str] = ()) -> Table:
    by_column = np.ascontiguousarray(numbers.T)
    columns = [Column(j, None, values) for j, values in enumerate(by_column, 1)]
    return Table(name, columns, np.arange(1, len(numbers) + 1), tuple(notes))


def table_of_rows(
    name: str,
    header: Sequence[str] | None,
    rows: Iterable[Row],
    width: int,
    numerals: Numerals,
    notes: Iterable[str] = (),
    converters: Mapping[int, Converter] | None = None,
) -> Table:
    rows = iter(rows)
    batches = iter(lambda: list(islice(rows, CELLS_AT_ONCE // width + 1)), [])
    blocks = (block_of_rows(name, batch, width, numerals, converters) for batch in batches)
    return table_of_blocks(name, header, blocks, notes)


def block_of_rows(
    name: str,
    rows: list[Row],
    width: int,
    numerals: Numerals = POINT,
    converters: Mapping[int, Converter] | None = None,
) -> Block:
    check_shape(name, len(rows), width)
    numbers, words = np.empty((width, len(rows))), {}
    for j, cells in enumerate(zip(*(_fitted(row, width, name) for row in rows))):
        numbers[j], texts = (converters or {}).get(j, convert_cells)(cells, numerals)
        if texts:
            words[j] = texts
    return Block(np.array([line for line, _ in rows]), compact(numbers), words)


class UnevenRow(InputError):
    """A reader may know a better explanation."""


def _fitted(row: Row, width: int, name: str) -> list[str]:
    line, cells = row
    if len(cells) == width:
        return cells
    if len(cells) > width and not "".join(cells[width:]).strip():
        return cells[:width]
    raise UnevenRow(
        f"{name}, line {line}: {count(len(cells), 'field')} where {width} were expected. "
        "Give every line the same fields, with NA for a missing value."
    )


def convert_cells(cells: Sequence[str], numerals: Numerals) -> tuple[Floats, list[str]]:
    if (values := numerals.read_all(cells)) is not None:
        return values, []
    meaning: dict[str, tuple[float, str]] = {}
    for cell in set(cells):
        number = numerals.read(cell)
        word = "" if number is not None or is_missing(cell) else cell.strip().replace("−", "-")
        meaning[cell] = (math.nan if number is None else number, word)
    numbers, words = zip(*map(meaning.__getitem__, cells))
    return np.array(numbers), list(words) if any(words) else []


def as_written(cells: Sequence[str], numerals: Numerals) -> tuple[Floats, list[str]]:
    """For a column of texts, in which NA and 42 are words like any other."""
    return np.full(len(cells), np.nan), list(cells)


def text_column(number: int, header: str | None, texts: Sequence[str]) -> Column:
    return Column(number, header, np.full(len(texts), np.nan), np.array(texts, object))


def with_bit_strings(table: Table, sample: Sequence[Row]) -> Table:
    """Marks the columns that were written like 0110, which the numbers no longer show."""
    for j, cells in zip(range(len(table.columns)), zip(*(cells for _, cells in sample))):
        if bits := example_of_bits(cells):
            table.columns[j] = replace(table.columns[j], bits=bits)
    return table
