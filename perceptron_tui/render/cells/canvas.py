"""A grid of terminal cells that the views draw on."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len, chop_cells, split_graphemes
from rich.segment import Segment

from perceptron_tui.render.cells import braille
from perceptron_tui.render.cells.theme import (
    GLYPHS,
    INK_NUMBERS,
    UNDERLINED,
    Ink,
    Paper,
    Theme,
    cell_style,
)
from perceptron_tui.support import Ints

Span = tuple[str, Ink]
Legend = Sequence[Sequence[Span]]
COVERED = 0  # the second cell of a wide character
# A cell holds one code, so a letter with combining marks gets a code from a private plane.
_SPELLINGS = {COVERED: ""}


class Paragraph(NamedTuple):
    text: str
    ink: Ink = Ink.TEXT
    optional: bool = False  # the first to go when room is short


def key(glyph: str, ink: Ink, meaning: str) -> tuple[Span, ...]:
    """One entry of a legend."""
    return (glyph, ink), (f" {meaning}", Ink.FAINT)


def caption(text: str) -> tuple[Span, ...]:
    """An entry of a legend that has no glyph."""
    return ((text, Ink.FAINT),)


@dataclass(frozen=True, eq=False)
class Canvas:
    """A part of a canvas shares its cells, so drawing on a panel draws on the screen."""

    theme: Theme
    chars: NDArray[np.uint32]
    ink: NDArray[np.uint8]
    paper: NDArray[np.uint8]
    left: int = 0  # where this part lies on the screen, for the mouse
    top: int = 0

    @classmethod
    def blank(cls, width: int, height: int, theme: Theme) -> "Canvas":
        ink = np.zeros((height, width), np.uint8)
        return cls(theme, np.full((height, width), ord(" "), np.uint32), ink, ink.copy())

    @property
    def width(self) -> int:
        return self.chars.shape[1]

    @property
    def height(self) -> int:
        return self.chars.shape[0]

    def part(self, x: int = 0, y: int = 0, width: int = 10**6, height: int = 10**6) -> "Canvas":
        area = slice(y, y + max(height, 0)), slice(x, x + max(width, 0))
        cells = self.chars[area], self.ink[area], self.paper[area]
        return Canvas(self.theme, *cells, self.left + x, self.top + y)

    @property
    def inside(self) -> "Canvas":
        """What a frame leaves."""
        return self.part(1, 1, self.width - 2, self.height - 2)

    def beside(self, width: int) -> tuple["Canvas", "Canvas"]:
        return self.part(width=width), self.part(x=width)

    def above(self, height: int) -> tuple["Canvas", "Canvas"]:
        return self.part(height=height), self.part(y=height)

    def code(self, glyph: str) -> int:
        return ord(GLYPHS.get(glyph, glyph) if self.theme.ascii else glyph)

    def fill(self, where: Any, glyph: str, ink: Ink) -> None:
        self.chars[where] = self.code(glyph)
        self.ink[where] = ink.value

    def put(self, x: int, y: int, glyph: str, ink: Ink) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self.fill((y, x), glyph, ink)

    def dots(self, patterns: Ints, ink: Ink) -> None:
        """Draw the cells whose braille pattern is not empty."""
        where = patterns != 0
        drawn = patterns[where].astype(np.uint32)
        self.chars[where] = braille.STROKES[drawn] if self.theme.ascii else braille.BLANK + drawn
        self.ink[where] = ink.value

    def measure(self, text: str) -> int:
        return len(_cells(text, self.theme.ascii))

    def lines_for(self, text: str) -> int:
        return len(wrap(self.theme.text(text), self.width))

    def has_room(self, x: int, y: int, length: int, over: Sequence[int] = ()) -> bool:
        """Whether a label would touch no word, and cover only blanks, dots or these characters."""
        if not (0 <= x <= self.width - length and 0 <= y < self.height):
            return False
        around = self.chars[y, max(x - 1, 0) : x + length + 1].tolist()
        is_clear = np.isin(self.chars[y, x : x + length], [ord(" "), ord("."), *over]).all()
        return bool(is_clear) and not any(chr(code).isalnum() for code in around)

    def write(self, x: int, y: int, text: str, ink: Ink = Ink.TEXT) -> int:
        """Write one line, cut short at the edge. Gives the column after it."""
        if not (0 <= y < self.height and 0 <= x < self.width):
            return x
        codes: Any = _cells(text, self.theme.ascii)
        if len(codes) > self.width - x:
            codes = codes[: self.width - x].tolist()
            if codes[-1] == COVERED:
                codes[-2] = ord(" ")
            while len(codes) > 1 and chr(codes[-2]) in "0123456789.,":
                codes.pop()  # half a number would be a wrong number
            codes[-1] = ord("~" if self.theme.ascii else "…")
        self.chars[y, x : x + len(codes)] = codes
        self.ink[y, x : x + len(codes)] = int(ink)
        return x + len(codes)

    def write_right(self, y: int, text: str, ink: Ink = Ink.TEXT) -> int:
        """Gives the column where the text begins."""
        x = max(self.width - self.measure(text), 0)
        self.write(x, y, text, ink)
        return x

    def write_spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, ink in spans:
            x = self.write(x, y, text, ink)
        return x

    def write_paragraphs(self, paragraphs: Sequence[Paragraph]) -> int:
        """Wrap them to fit. Gives the number of lines used."""
        wrapped = [(wrap(self.theme.text(p.text), self.width), p) for p in paragraphs]
        for item in reversed(list(wrapped)):
            if item[1].optional and sum(len(lines) for lines, _ in wrapped) > self.height:
                wrapped.remove(item)
        rows = [(line, paragraph.ink) for lines, paragraph in wrapped for line in lines]
        for y, (line, ink) in enumerate(rows[: self.height]):
            cut = y == self.height - 1 and len(rows) > self.height
            self.write(0, y, f"{line} …" if cut else line, ink)
        return min(len(rows), self.height)

    def write_table(self, rows: Sequence[Sequence[str]], inks: Sequence[Ink] = ()) -> None:
        """Right-aligned columns under a faint header. `inks` are for the rows below it."""
        rows = rows[: self.height]
        widths = [max(map(self.measure, column)) for column in zip(*rows)]
        spacing = "  " if sum(widths) + 2 * (len(widths) - 1) <= self.width else " "
        ends = accumulate(w + len(spacing) for w in widths)
        # A column that does not fit is left out whole, since part of a number is another number.
        widths = widths[: sum(end <= self.width + len(spacing) for end in ends) or 1]
        for y, row in enumerate(rows):
            cells = (" " * (w - self.measure(cell)) + cell for cell, w in zip(row, widths))
            ink = Ink.FAINT if y == 0 else inks[y - 1] if inks else Ink.TEXT
            self.write(0, y, spacing.join(cells), ink)

    def panel(self, title: str, legend: Legend = ()) -> "Canvas":
        """Draw a frame, with as many legend entries as fit along its foot. Gives the inside."""
        if self.height < 2 or self.width < 4:
            return self.part(height=0)
        self.fill(np.s_[:: self.height - 1, :], "─", Ink.FRAME)
        self.fill(np.s_[:, :: self.width - 1], "│", Ink.FRAME)
        self.chars[[0, 0, -1, -1], [0, -1, 0, -1]] = list(map(self.code, "┌┐└┘"))
        edge = self.part(1, 0, self.width - 2)
        title = f" {title} " if edge.measure(title) + 2 <= edge.width else title
        edge.write(0, 0, title, Ink.STRONG)
        x = 0
        for entry in legend:
            if x + 2 + sum(edge.measure(text) for text, _ in entry) <= edge.width:
                x = edge.write_spans(x, self.height - 1, [(" ", Ink.TEXT), *entry, (" ", Ink.TEXT)])
        return self.inside

    def paste(self, other: "Canvas") -> None:
        self.chars[:], self.ink[:], self.paper[:] = other.chars, other.ink, other.paper

    def select(self, y: int) -> None:
        self.paper[y : y + 1] = Paper.SELECTED

    def find(self, y: int, text: str) -> int:
        """The column where it stands on that line, or -1."""
        line = self.part(y=y, height=1)
        return line.text_of(np.arange(line.chars.size)).find(text)

    def underline(self, where: Any) -> None:
        self.ink[where] = self.ink[where] % UNDERLINED + UNDERLINED

    def style_numbers(self) -> Ints:
        """A blank's ink cannot be seen, so it is left out of what counts as a change."""
        visible = (self.chars != ord(" ")) | (self.paper == Paper.SELECTED.value)
        return self.ink * visible + INK_NUMBERS * self.paper.astype(np.uint16)

    def flowing_style_numbers(self, cells: Ints) -> Ints:
        """For cells in the order of writing: a blank borrows the ink before it, to save a code."""
        ink, paper = self.ink.take(cells), self.paper.take(cells)
        inked = (self.chars.take(cells) != ord(" ")) | (paper == Paper.SELECTED.value)
        borrowed = ink[np.maximum.accumulate(inked * np.arange(len(cells)))]
        borrowed[~inked] %= UNDERLINED  # a blank would show the line
        return borrowed + INK_NUMBERS * paper.astype(np.uint16)

    def text_of(self, cells: Ints) -> str:
        return self.chars.take(cells).astype("<u4").tobytes().decode("utf-32-le")

    def segments(self, y: int) -> list[Segment]:
        row, cells = self.part(y=y, height=1), np.arange(self.width)
        numbers, text = row.flowing_style_numbers(cells), row.text_of(cells)
        cuts = [0, *(np.flatnonzero(numbers[1:] != numbers[:-1]) + 1).tolist(), self.width]
        return [
            Segment(spelled(text[a:b]), cell_style(self.theme, number))
            for a, b, number in zip(cuts, cuts[1:], numbers[cuts[:-1]].tolist())
        ]

    def __rich_console__(self, *_: object) -> Iterable[Segment]:
        for y in range(self.height):
            yield from self.segments(y)
            yield Segment.line()


def padded(inside: Canvas) -> Canvas:
    return inside.part(1, 0, inside.width - 2)


@lru_cache(maxsize=2048)  # most of the text on one frame is on the next one too
def _cells(text: str, ascii: bool) -> NDArray[np.uint32]:
    text = Theme(ascii=ascii).text(text)
    if text.isascii():
        return np.array(list(text.encode()), np.uint32)
    codes: list[int] = []
    text = unicodedata.normalize("NFC", text)
    for start, stop, width in split_graphemes(text)[0]:
        code = ord(text[start]) if stop == start + 1 else _code_for(text[start:stop])
        codes += [code, COVERED][:width]
    return np.array(codes, np.uint32)


@cache
def _code_for(letter: str) -> int:
    code = min(0xF0000 + len(_SPELLINGS), 0x10FFFF)
    _SPELLINGS[code] = letter
    return code


def spelled(codes: str) -> str:
    """What to send to the terminal for these cells."""
    return codes.translate(_SPELLINGS) if len(_SPELLINGS) > 1 else codes.replace(chr(COVERED), "")


def wrap(text: str, width: int) -> list[str]:
    if cell_len(text) <= width or width < 2:
        return [text]
    lines, used = [""], 0
    for piece in _unbroken_pieces(text, width):
        size = cell_len(piece)
        if used and used + 1 + size > width:
            lines.append(piece)
            used = size
        else:
            space = " " if used else ""
            lines[-1] += space + piece
            used += len(space) + size
    return lines


def _unbroken_pieces(text: str, width: int) -> Iterator[str]:
    """Words, but "b = 1" as one, if it fits."""
    for phrase in re.findall(r"(?:^| )([^ ]*(?: [=≈≤≥] [^ ]+)?)", text):
        for word in phrase.split(" ") if cell_len(phrase) > width else [phrase]:
            yield from chop_cells(word, width) if cell_len(word) > width else [word]
