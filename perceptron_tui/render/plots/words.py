"""The picture of a run on sparse points, which no plot could show.

A text has each word tinted by its weight, and the largest weights are listed by name.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from typing import NamedTuple

import numpy as np

from perceptron_tui.analysis.report import top_weights
from perceptron_tui.core import Working
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, class_ink, padded
from perceptron_tui.render.cells.pixels import has_tones
from perceptron_tui.render.cells.theme import ZERO_TONE
from perceptron_tui.render.plotdata.reading import (
    Piece,
    Reading,
    has_words,
    pieces,
    read_step,
    read_text,
    term_noun,
)
from perceptron_tui.render.plots.charts import bar
from perceptron_tui.render.plots.images import most_relevant
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import (
    class_name,
    misled_sentence,
    named_terms,
    total_sentence,
    with_sign,
)
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Floats, Ints, count, shorten

_LEAST_TEXT, _LEAST_LIST = 8, 5  # lines
_TINTS = 3  # of each colour; text cannot be read on the brighter blues
_LONGEST_RUN = 16  # characters, after which a line may break where there is no space
_NAME_WIDTH = 16
_CELLS_A_WORD = 6  # at the least, with its weight


def draw_words(canvas: Canvas, scene: Scene) -> None:
    """Everything in one column, where other data have their points."""
    if not has_words(scene.problem):
        draw_top(canvas, scene)
        return
    height = max(canvas.height // 2, _LEAST_TEXT + 2 * has_phrases(scene))
    if canvas.height - height < _LEAST_LIST:
        draw_texts(canvas, scene)
    else:
        top, bottom = canvas.above(height)
        draw_texts(top, scene)
        draw_top(bottom, scene)


def has_phrases(scene: Scene) -> bool:
    bag = scene.problem.train.bag
    return bag is not None and bag.ngrams > 1


def draw_top(canvas: Canvas, scene: Scene) -> None:
    frame = scene.frame
    draw_top_words(canvas, scene, frame.state, frame.visit.before if frame.visit else None)


def draw_texts(canvas: Canvas, scene: Scene) -> None:
    """The visited text, and the user's sentence. With room for one, a mistake comes first."""
    if not scene.controls.sentence:
        _draw_visited(canvas, scene)
    elif canvas.height >= 2 * (_LEAST_TEXT - 1 + 2 * has_phrases(scene)):
        top, bottom = canvas.above(canvas.height // 2)
        _draw_sentence(top, scene)
        _draw_visited(bottom, scene)
    elif scene.frame.pending is not None or scene.cursor.is_after_second_beat:
        _draw_visited(canvas, scene)
    else:
        _draw_sentence(canvas, scene)


def _draw_sentence(canvas: Canvas, scene: Scene) -> None:
    reading = read_text(scene.problem, scene.controls.sentence, scene.frame.state)
    _draw_reading(canvas, "Your sentence", scene.problem, reading)


def _draw_visited(canvas: Canvas, scene: Scene) -> None:
    problem, state, step = scene.problem, scene.frame.state, scene.frame.visit
    if step is None:  # the first row stands in until one is visited
        step = Working(problem, 0, 0, state, state, updated=False, updates=0)
    reading = read_step(problem, step)
    if not step.number:
        reading = replace(reading, wanted=0)
    title = f"Row {step.row + 1:,} is {class_name(problem, int(problem.model.numbers(step.label)))}"
    if step.number:
        title += " · a mistake" if reading.wanted else " · correct"
    _draw_reading(canvas, title, problem, reading, scene.controls.swing)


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
                    _tint(canvas.part(x, y, end - x, 1), share)
                    if piece.term in misleading:
                        canvas.underline((y, slice(x, end)))
                    x = end
                for note, ink in word.notes * has_notes:
                    start = canvas.write(start, y + 1, note, ink) + 1


def _tint(cells: Canvas, share: float) -> None:
    """`share` is a weight, from -1 to 1."""
    if not share:
        return
    if has_tones(cells.theme):
        steps = min(ceil(_TINTS * abs(share)), _TINTS)
        cells.paper[:] = ZERO_TONE + (steps if share > 0 else -2 * steps)
        cells.ink[:] = Ink.STRONG.value
    else:
        cells.ink[:] = class_ink(share).value


def _draw_reading(
    canvas: Canvas, title: str, problem: Problem, reading: Reading, swing: float = 1.0
) -> None:
    against, towards = (class_name(problem, k) for k in reading.sides)
    legend = [[(f"+ {towards}", Ink.PLUS)], [(f"- {against}", Ink.MINUS)]]
    inside = padded(canvas.panel(title, legend))
    said = [Paragraph(total_sentence(problem, reading), Ink.STRONG)]
    if reading.wanted:
        most = 3 if inside.width > 60 or inside.height > 8 else 2
        said.append(Paragraph(misled_sentence(problem, reading, most), Ink.WRONG, optional=True))
    needed = sum(inside.lines_for(one.text) for one in said)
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


def draw_top_words(
    canvas: Canvas, scene: Scene, state: Floats, before: Floats | None = None, title: str = ""
) -> None:
    """An arrow marks each weight that differs from what it was `before`."""
    problem = scene.problem
    noun, dim = term_noun(problem), problem.train.dim
    legend = [caption(f"of {count(dim, noun)}")]
    if before is not None:
        legend.append(caption("↑↓ just changed"))
    now = problem.space.vectors(state)[:, :dim]
    before = now if before is None else problem.space.vectors(before)[:, :dim]
    inside = padded(canvas.panel(title or f"Which {noun}s count most?", legend))
    if inside.height < 2:
        return
    if problem.model.shape:
        _draw_classes(inside, scene, now, before)
        return
    sides = top_weights(now[0], inside.height - 1)
    largest = max(np.abs(now[0, places]).max(initial=0) for places in sides)
    half = (inside.width - 1) // 2
    for k, x, places in zip((1, 0), (0, inside.width - half), sides):
        column = inside.part(x, width=half)
        column.write(0, 0, class_name(problem, k), class_ink(k - 0.5))
        _draw_bars(column.part(y=1), scene, places, now[0], before[0], largest)


def _arrow(now: float, before: float) -> str:
    return "↑" if now > before else "↓" if now < before else ""


def _draw_bars(
    canvas: Canvas, scene: Scene, places: Ints, w: Floats, before: Floats, largest: float
) -> None:
    if not len(places):
        canvas.write(0, 0, "none yet", Ink.FAINT)
        return
    values = [with_sign(w[j]) for j in places]
    digits = max(map(canvas.measure, values))
    # The names have a fixed width, so that the bars stay still as words come and go.
    start = max(min(canvas.width - digits - 2, _NAME_WIDTH, max(canvas.width * 3 // 5, 12)), 1)
    bars = canvas.part(start + digits + 2)
    for y, (j, value) in enumerate(zip(places.tolist(), values)):
        arrow, ink = _arrow(w[j], before[j]), class_ink(w[j])
        name = scene.problem.train.columns[j]
        canvas.part(width=start).write(0, y, name, Ink.ACCENT if arrow else Ink.TEXT)
        end = canvas.write(start + 1 + digits - canvas.measure(value), y, value, ink)
        canvas.write(end, y, arrow, Ink.ACCENT)
        bars.write(0, y, bar(bars, bars.width * (abs(w[j]) / largest)), ink)


def _draw_classes(canvas: Canvas, scene: Scene, now: Floats, before: Floats) -> None:
    problem = scene.problem
    changed = np.flatnonzero((now != before).any(axis=1)).tolist()
    classes = most_relevant(len(now), canvas.height, changed)
    lines = canvas.height // len(classes)
    for i, k in enumerate(classes):
        block = canvas.part(y=i * lines, height=lines)
        x, y = block.write(0, 0, f"{class_name(problem, k)}:", scene.classes.ink(k)) + 1, 0
        places, _ = top_weights(now[k], max(lines * canvas.width // _CELLS_A_WORD, 1))
        for j in places.tolist():
            name = shorten(problem.train.columns[j], _NAME_WIDTH)
            value, arrow = f" {with_sign(now[k, j])}", _arrow(now[k, j], before[k, j])
            if x + block.measure(name + value + arrow) > block.width:
                x, y = 2, y + 1
            if y == lines:
                break
            spans = [(name, Ink.TEXT), (value, Ink.FAINT), (arrow, Ink.ACCENT)]
            x = block.write_spans(x, y, spans) + 2
