"""The key to the classes, and the marks that tell points apart.

The keys of two classes go at the foot of a panel, and those of many go inside it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from rich.cells import cell_len

from perceptron_tui.render.cells import Canvas, Ink, Legend, Span, Theme, braille, key
from perceptron_tui.render.plots.classes import SHAPES, Classes, ManyClasses
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Zoom

_SHARED = "2+ points"
_DOTS = "⡪"
MAX_NUMBERED_ROWS = 12
ROW_KEY = key("numbers:", Ink.TEXT, "rows")
_LINES = [*braille.STROKES.tolist(), *range(braille.BLANK, braille.BLANK + 256), *map(ord, "─·:")]


def class_keys(canvas: Canvas, classes: Classes) -> Legend:
    return [] if isinstance(classes, ManyClasses) else _keys(classes, canvas.theme)


def foot_keys(canvas: Canvas, scatter: Scatter) -> Legend:
    if scatter.uses_dots(canvas.theme):
        return [key(_DOTS, ink, meaning) for _, ink, meaning in scatter.classes.marks(canvas.theme)]
    return class_keys(canvas, scatter.classes)


def zoom_alerts(zoom: Zoom, scatter: Scatter) -> Legend:
    return [] if zoom.is_home else [[(zoom.note(scatter.points_off), Ink.ACCENT)]]


def wrong_key(canvas: Canvas, classes: Classes) -> Sequence[Span]:
    return key(classes.wrong_shapes(canvas.theme), Ink.WRONG, "misclassified")


def noted_panel(
    canvas: Canvas, titles: Sequence[str], alerts: Legend, notes: Legend, keys: Legend
) -> Canvas:
    """A panel with notes along its top, since its foot is often full. Gives the inside.

    It takes the first title that leaves room for the `alerts`. A note with no room joins the
    `keys`, last; an alert goes before them.
    """
    notes = [*alerts, *notes]
    sizes = [sum(canvas.measure(text) for text, _ in note) + 2 for note in notes]
    needed = 3 + sum(sizes[: len(alerts)]) if alerts else 2
    fitting = (title for title in titles if canvas.measure(title) + needed <= canvas.width)
    title = next(fitting, titles[-1])
    x, placed, foot = canvas.width - 1, [], list(keys)
    for note, size in zip(notes, sizes):
        if x - size >= canvas.measure(title) + 2:
            x -= size
            placed.append((x, note))
        elif note in alerts:
            foot.insert(0, note)
        else:
            foot.append(note)
    inside = canvas.panel(title, foot)
    for x, note in placed:
        canvas.write_spans(x, 0, [(" ", Ink.TEXT), *note, (" ", Ink.TEXT)])
    return inside


def _keys(classes: Classes, theme: Theme) -> Legend:
    return [key(*mark) for mark in classes.marks(theme)]


def above_class_keys(inside: Canvas, classes: Classes) -> Canvas:
    """The room that `draw_class_keys` leaves."""
    return inside.part(height=inside.height - len(_lines_for(inside, classes)))


def draw_class_keys(inside: Canvas, classes: Classes) -> Canvas:
    lines = _lines_for(inside, classes)
    for y, line in enumerate(lines, inside.height - len(lines)):
        inside.write_spans(1, y, line)
    return above_class_keys(inside, classes)


def _lines_for(inside: Canvas, classes: Classes) -> Legend:
    if not isinstance(classes, ManyClasses):
        return []
    return _lines(classes, inside.theme, inside.width - 1, max(inside.height // 4, 1))


@lru_cache(maxsize=16)
def _lines(classes: ManyClasses, theme: Theme, width: int, most_lines: int) -> Legend:
    keys = _keys(classes, theme)
    for shown in range(len(keys), 0, -1):
        remarks = [f"+{len(keys) - shown} more"] if shown < len(keys) else []
        if len(keys) > SHAPES:
            remarks.append("(shapes repeat)")
        entries = [*keys[:shown], *([(remark, Ink.FAINT)] for remark in remarks)]
        lines = min((_wrapped(entries, theme, width, spacing) for spacing in ("  ", " ")), key=len)
        if len(lines) <= most_lines:
            break
    return lines[:most_lines]


def _wrapped(entries: Legend, theme: Theme, width: int, spacing: str) -> list[list[Span]]:
    lines: list[list[Span]] = []
    used = width
    for entry in entries:
        size = sum(cell_len(theme.text(text)) for text, _ in entry)
        if used + size > width:
            lines.append([])
            used = 0
        lines[-1] += [*entry, (spacing, Ink.FAINT)]
        used += size + len(spacing)
    return lines


@dataclass(frozen=True)
class PointMarks:
    """Underlines for the cells that points share, and row numbers when the points are few."""

    scatter: Scatter
    panel: Canvas
    underlined: bool
    numbered: bool

    @classmethod
    def on(cls, panel: Canvas, scene: Scene, scatter: Scatter, numbered: bool) -> "PointMarks":
        # Printed text may lose its underlining, and speaks of no rows.
        in_app = scene.controls.interactive
        underlined = in_app and not scatter.uses_dots(panel.theme) and bool(scatter.shared.any())
        numbered = numbered and in_app and len(scatter.xy) <= MAX_NUMBERED_ROWS
        return cls(scatter, panel, underlined, numbered)

    @property
    def keys(self) -> Legend:
        shape = self.scatter.classes.shapes(self.panel.theme)[0][0]  # `draw` underlines it
        return [key(shape, Ink.TEXT, _SHARED)] * self.underlined + [ROW_KEY] * self.numbered

    def draw(self, area: Canvas) -> None:
        """It comes after the points and their brackets."""
        if self.underlined:  # a line needs no room beside the point, however dense the data are
            area.underline(self.scatter.shared)
            for y in (0, self.panel.height - 1):
                if (x := self.panel.find(y, _SHARED)) >= 2:
                    self.panel.underline((y, x - 2))
        if self.numbered:
            _number_rows(self.scatter, area)


def _number_rows(scatter: Scatter, area: Canvas) -> None:
    """A number may cover part of a line, but never a point or a word."""
    rows_in: dict[tuple[int, int], list[int]] = defaultdict(list)
    for row in np.flatnonzero(scatter.viewport.shows(scatter.cells)).tolist():
        x, y = scatter.cells[row].tolist()
        rows_in[x, y].append(row)
    for (x, y), rows in rows_in.items():
        text = ",".join(str(row + 1) for row in rows)
        # A column is left for the brackets, so that the number stays still when they come.
        places = [(x + 2, y), (x - 1 - len(text), y), (x, y - 1), (x, y + 1)]
        others = [cell for cell in rows_in if cell != (x, y)]
        for start, line in places:
            is_ambiguous = any(_is_beside(cell, start, line, len(text)) for cell in others)
            if not is_ambiguous and area.has_room(start, line, len(text), over=_LINES):
                area.write(start, line, text, Ink.TEXT)
                break


def _is_beside(cell: tuple[int, int], start: int, line: int, length: int) -> bool:
    """Whether a number here could be taken for that cell's."""
    x, y = cell
    if y == line:
        return start - 2 <= x <= start + length + 1
    return abs(y - line) == 1 and start <= x < start + length
