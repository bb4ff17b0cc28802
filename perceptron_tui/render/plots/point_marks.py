"""The marks that tell points apart."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink, braille
from perceptron_tui.render.plots.legend import Legend, shared_key, underline_shared
from perceptron_tui.render.plots.scatter import Scatter, key
from perceptron_tui.render.plots.scene import Scene

MAX_NUMBERED_ROWS = 12
ROW_KEY = key("numbers:", Ink.TEXT, "rows")
_BACKGROUND = [ord(" "), ord(".")]
_LINES = [*braille.STROKES.tolist(), *range(braille.BLANK, braille.BLANK + 256), *map(ord, "─·:")]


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
        shared = [shared_key(self.scatter.classes, self.panel.theme)] if self.underlined else []
        return [*shared, ROW_KEY] if self.numbered else shared

    def draw(self, area: Canvas) -> None:
        """It comes after the points and their brackets."""
        if self.underlined:
            underline_shared(self.panel, self.scatter, area)
        if self.numbered:
            number_rows(self.scatter, area)


def number_rows(scatter: Scatter, area: Canvas) -> None:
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
            if _is_free(area, start, line, len(text)) and not any(
                _is_beside(cell, start, line, len(text)) for cell in others
            ):
                area.write(start, line, text, Ink.TEXT)
                break


def _is_free(area: Canvas, start: int, line: int, length: int) -> bool:
    if not (0 <= start <= area.width - length and 0 <= line < area.height):
        return False
    under = area.chars[line, start : start + length]
    around = area.chars[line, max(start - 1, 0) : start + length + 1]
    runs_into_a_word = any(chr(code).isalnum() for code in around.tolist())
    return bool(np.isin(under, _BACKGROUND + _LINES).all()) and not runs_into_a_word


def _is_beside(cell: tuple[int, int], start: int, line: int, length: int) -> bool:
    """Whether a number here could be taken for that cell's."""
    x, y = cell
    if y == line:
        return start - 2 <= x <= start + length + 1
    return abs(y - line) == 1 and start <= x < start + length
