"""A text with each word tinted by its weight, and the weight written under it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.cells.canvas import wrap
from perceptron_tui.render.cells.pixels import has_tones
from perceptron_tui.render.cells.theme import ZERO_TONE
from perceptron_tui.render.plotdata.reading import Piece, Reading, pieces
from perceptron_tui.render.plots.scatter import class_ink
from perceptron_tui.render.prose.words import (
    class_name,
    misled_sentence,
    named_terms,
    total_sentence,
    with_sign,
)
from perceptron_tui.setup.problem import Problem

_TINTS = 3  # of each colour; text cannot be read on the brighter blues
_LONGEST_RUN = 16  # characters, after which a line may break where there is no space


class _Word(NamedTuple):
    """Pieces with no space between them, such as those of "don't!"."""

    pieces: list[Piece]
    notes: list[tuple[str, Ink]]  # the weights, which go under it


_Line = list[tuple[int, _Word]]  # each word with its column


@dataclass(frozen=True)
class _Writer:
    canvas: Canvas
    problem: Problem
    reading: Reading
    swing: float  # how far the tints have come from the weights before the update

    def words(self) -> Iterator[_Word]:
        bag, noted = self.problem.train.bag, set[int]()
        assert bag is not None
        word = _Word([], [])
        for piece in pieces(self.reading, bag):
            is_long = sum(len(one.text) for one in word.pieces) > _LONGEST_RUN
            if word.pieces and (piece.follows_a_space or is_long):
                yield word
                word = _Word([], [])
            word.pieces.append(piece)
            # Without counts, a word that comes twice is scored once.
            if piece.term is not None and (bag.counts or piece.term not in noted):
                noted.add(piece.term)
                word.notes.append(self._note(piece.term))
        if word.pieces:
            yield word

    def phrases(self) -> Iterator[_Word]:
        """The runs of words that have a weight, the strongest first."""
        reading = self.reading
        for k in reading.by_size.tolist():
            if " " in reading.names[k] and (reading.before[k] or reading.after[k]):
                text = reading.names[k] + (f" ×{reading.x[k]:g}" if reading.x[k] != 1 else "")
                yield _Word([Piece(f"[{text}]", k, True)], [self._note(k)])

    def _note(self, k: int) -> tuple[str, Ink]:
        before, after = self.reading.before[k], self.reading.after[k]
        change = "" if before == after else f"{with_sign(before)}→"
        return change + with_sign(after), class_ink(after) if after else Ink.FAINT

    def lines(self, words: Iterable[_Word], has_notes: bool) -> Iterator[_Line]:
        measure, x = self.canvas.measure, 0
        line: _Line = []
        for word in words:
            width = sum(measure(self._written(piece, has_notes)) for piece in word.pieces)
            if has_notes:
                width = max(width, sum(measure(note) + 1 for note, _ in word.notes) - 1)
            if line and x + width > self.canvas.width:
                yield line
                line, x = [], 0
            line.append((x, word))
            x += width + 1
        if line:
            yield line

    def _written(self, piece: Piece, has_notes: bool) -> str:
        """With no colour and no room for the weights, a word carries its weight's sign."""
        if has_notes or self.canvas.theme.colours or piece.term is None:
            return piece.text
        return piece.text + ("", "(+)", "(-)")[int(np.sign(self.reading.after[piece.term]))]

    def write(self, lines: list[_Line], has_notes: bool) -> None:
        canvas, reading = self.canvas, self.reading
        weights = (1 - self.swing) * reading.before + self.swing * reading.after
        largest = max(np.abs(reading.before).max(initial=0), np.abs(reading.after).max(initial=0))
        shares, misleading = weights / (largest or 1), set(reading.misleading.tolist())
        for y, line in zip(range(0, canvas.height, 1 + has_notes), lines):
            for start, word in line:
                x = start
                for piece in word.pieces:
                    share = 0.0 if piece.term is None else float(shares[piece.term])
                    ink = Ink.FAINT if piece.term is None else Ink.TEXT
                    end = canvas.write(x, y, self._written(piece, has_notes), ink)
                    tint(canvas.part(x, y, end - x, 1), share)
                    if piece.term in misleading:
                        canvas.underline((y, slice(x, end)))
                    x = end
                for note, ink in word.notes * has_notes:
                    start = canvas.write(start, y + 1, note, ink) + 1


def tint(cells: Canvas, share: float) -> None:
    """`share` is a weight, from -1 to 1."""
    if not share:
        return
    if has_tones(cells.theme):
        steps = min(ceil(_TINTS * abs(share)), _TINTS)
        cells.paper[:] = ZERO_TONE + (steps if share > 0 else -2 * steps)
        cells.ink[:] = Ink.STRONG.value
    else:
        cells.ink[:] = class_ink(share).value


def draw_reading(
    canvas: Canvas, title: str, problem: Problem, reading: Reading, swing: float = 1.0
) -> None:
    against, towards = (class_name(problem, k) for k in reading.sides)
    legend = [[(f"+ {towards}", Ink.PLUS)], [(f"- {against}", Ink.MINUS)]]
    inside = canvas.panel(title, legend)
    inside = inside.part(1, 0, inside.width - 2)
    said = [Paragraph(total_sentence(problem, reading), Ink.STRONG)]
    if reading.wanted:
        most = 3 if inside.width > 60 or inside.height > 8 else 2
        said.append(Paragraph(misled_sentence(problem, reading, most), Ink.WRONG, optional=True))
    needed = sum(len(wrap(canvas.theme.text(one.text), inside.width)) for one in said)
    room = max(inside.height - needed, min(inside.height, 2))
    used = _draw_text(_Writer(inside.part(height=room), problem, reading, swing))
    inside.part(y=used + (used < room)).write_paragraphs(said)


def _draw_text(writer: _Writer) -> int:
    """With the weights under the words, if there is room. Gives the number of lines used."""
    canvas, reading = writer.canvas, writer.reading
    lines = list(islice(writer.lines(writer.words(), True), canvas.height // 2 + 1))
    if not lines:
        canvas.write(0, 0, "The text is empty.", Ink.FAINT)
        return 1
    if 2 * len(lines) <= canvas.height:
        spare = canvas.height // 2 - len(lines)
        phrases = list(islice(writer.lines(writer.phrases(), True), spare + 1))
        lines += phrases[:spare]
        writer.write(lines, True)
        if len(phrases) > spare:
            canvas.write_right(2 * len(lines) - 1, "…", Ink.FAINT)
        return 2 * len(lines)
    # A long text loses its numbers, and perhaps its end, so its strongest terms are listed.
    room = max(canvas.height - 1, 1)
    lines = list(islice(writer.lines(writer.words(), False), room + 1))
    writer.write(lines[:room], False)
    strongest = reading.by_size[: np.count_nonzero(reading.products)].tolist()
    cut = "… " if len(lines) > room else ""
    for most in range(6, 0, -1):
        listed = f"{cut}Strongest: {named_terms(reading, strongest, most)}" if strongest else cut
        if canvas.measure(listed) <= canvas.width:
            break
    canvas.write(0, min(len(lines), room), listed, Ink.FAINT)
    return min(len(lines), room) + 1
