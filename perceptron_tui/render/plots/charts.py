"""Line charts, histograms and bars. The only module that speaks to plotext.

plotext aborts the whole process on a NaN, and takes seconds over a point far outside the view.
So it is only ever given whole dot positions inside the chart.
"""

import functools
import re
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from perceptron_tui.render.cells import Canvas, Ink, braille, class_ink
from perceptron_tui.render.plotdata.curves import DASHED_ROLES, Axis, Curves, Role
from perceptron_tui.support import Floats, Ints

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
ROLE_INKS = {
    Role.TRAINING: Ink.STRONG,
    Role.TEST: Ink.ACCENT,
    Role.OTHER: Ink.FRAME,
    Role.PINNED: Ink.TEXT,
    Role.COST: Ink.WRONG,
    Role.LIMIT: Ink.SECOND,
    Role.UPPER_LIMIT: Ink.WRONG,
    Role.LENGTH: Ink.MINUS,
    Role.ALONG: Ink.PLUS,
}
ROLE_MARKS = {
    Role.PINNED: ("P", Ink.TEXT),
    Role.TRAINING: ("◆", Ink.STRONG),
    Role.TEST: ("•", Ink.ACCENT),
    Role.LENGTH: ("•", Ink.MINUS),
    Role.ALONG: ("◆", Ink.PLUS),
}
_EIGHTHS, _EIGHTHS_LEFTWARDS = " ▏▎▍▌▋▊▉", " ▕▕▐▐▐▐█"


class Chart:
    """Labels the axes, and draws in what is left."""

    def __init__(self, canvas: Canvas, x: Axis, y: Axis, gutter: int = 0) -> None:
        """Charts with the same `gutter` line up, as long as their labels fit in it."""
        self.x, self.y = x, y
        rows = max(canvas.height - 1, 0)
        y_ticks = [(tick, y.label(tick)) for tick in y.ticks(max(min(rows // 2, 5), 2))]
        if y.name_the_top:
            top = y.label(y.high // 1)
            y_ticks.append((y.high, top if len(top) < gutter or not gutter else ""))
        gutter = max([gutter, 1, *(canvas.measure(text) + 1 for _, text in y_ticks)])
        self.area = canvas.part(gutter, 0, height=rows)
        self._gutter = canvas.part(width=gutter - 1, height=rows)
        self._labels: dict[int, str] = {}
        self._claimed: dict[int, str] = {}
        if not self.area.chars.size:
            return
        # Where two ticks fall in one row, the outer one is named.
        self._labels = {self.row(tick): text for tick, text in (*y_ticks, *y_ticks[:1])}
        if rows % 2 == 0 and rows < 6 and len(self._labels) == 3:  # no row is halfway
            del self._labels[sorted(self._labels)[1]]
        for row, text in self._labels.items():
            self._gutter.write_right(row, text, Ink.FAINT)
        free = 0
        for tick in x.ticks(max(self.area.width // 9, 1)):
            text = x.label(tick)
            start = min(gutter + self.column(tick) - len(text) // 2, canvas.width - len(text))
            if start >= free:
                free = canvas.write(start, rows, text, Ink.FAINT) + 1

    def column(self, x: float) -> int:
        return round(float(self.x.share(x)) * (2 * self.area.width - 1)) // 2

    def row(self, y: float) -> int:
        return self._dot_row(y) // 4

    def _dot_row(self, y: float) -> int:
        dots = 4 * self.area.height - 1
        return dots - round(float(self.y.share(y)) * dots)

    def claim_row(self, y: float) -> None:
        """A row spans many values. Its label must not name another than the one drawn in it."""
        row, text = self.row(y), self.y.label(y // 1 if self.y.whole and y < 1e300 else y)
        text = text if self._claimed.get(row, text) == text else ""  # two values: name neither
        self._claimed[row] = text
        if row in self._labels:
            self._gutter.fill(row, " ", Ink.FAINT)
            if self._gutter.measure(text) <= self._gutter.width:
                self._gutter.write_right(row, text, Ink.FAINT)

    def curve(self, xs: ArrayLike, ys: ArrayLike, ink: Ink, dashed: bool = False) -> None:
        points = np.column_stack([xs, ys]).astype(float)
        points = points[np.isfinite(points).all(axis=1)]
        if not len(points) or not self.area.chars.size:
            return
        across = (self.x.share(points[:, 0]) * (2 * self.area.width - 1)).round().astype(int)
        up = (self.y.share(points[:, 1]) * (4 * self.area.height - 1)).round().astype(int)
        dots = tuple(dict.fromkeys(zip(across.tolist(), up.tolist())))
        patterns = _joined(dots, self.area.width, self.area.height)
        if dashed:
            patterns = patterns * (np.arange(self.area.width) % 2)
        self.area.dots(patterns, ink)

    def level(self, y: float, ink: Ink, label: str = "") -> None:
        """A dotted line, as exact in height as a curve, so that none seems to pass its bound."""
        if self.area.chars.size:
            dot = "-" if self.area.theme.ascii else "⠁⠂⠄⡀"[self._dot_row(y) % 4]
            self.claim_row(y)
            self.area.fill(self.row(y), dot, ink)
            self.area.write(0, self.row(y), label and f"{label} ", ink)

    def upright(self, x: float, ink: Ink = Ink.FRAME) -> None:
        if self.area.chars.size:
            self.area.fill(np.s_[:, self.column(x)], "┊", ink)

    def mark(self, x: float, y: float, ink: Ink, glyph: str = "◆") -> None:
        self.claim_row(y)
        self.letter(x, y, ink, glyph)

    def letter(self, x: float, y: float, ink: Ink, glyph: str) -> None:
        """It names a curve, and so is not read against the axis."""
        self.area.put(self.column(x), self.row(y), glyph, ink)

    def bars(self, edges: Floats, heights: Floats | Ints, ink: Ink) -> None:
        """A histogram: each bar spans its two edges, and any count above 0 shows."""
        width, height = self.area.width, self.area.height
        if not width or not height:
            return
        sides = (self.x.share(edges) * width).round().astype(int)
        tops = np.ceil(self.y.share(heights) * 2 * height).astype(int)
        columns = np.zeros(width, int)
        for left, right, top in zip(sides.clip(max=width - 1), sides[1:], tops):
            bar = columns[left : max(right - (right - left > 2), left + 1)]
            np.maximum(bar, top, out=bar)
        halves = _bars(tuple(columns.tolist()), height)
        self.area.fill(halves == 1, "." if self.area.theme.ascii else "▄", ink)
        self.area.fill(halves == 2, "█", ink)


def draw_curves(canvas: Canvas, curves: Curves, gutter: int = 0) -> Chart:
    chart = Chart(canvas, curves.x, curves.y, gutter)
    if curves.level is not None:
        chart.level(curves.level.y, ROLE_INKS[Role.LIMIT])
    if curves.now is not None:
        chart.upright(curves.now)
    for series in curves.series:
        chart.curve(series.xs, series.ys, ROLE_INKS[series.role], series.role in DASHED_ROLES)
    marked: set[tuple[int, int]] = set()
    for series in curves.series:
        if series.now is not None and chart.area.chars.size:
            x, y = series.now
            glyph, ink = ROLE_MARKS.get(series.role, ("◆", Ink.ACCENT))
            column, row = chart.column(x), chart.row(y)
            chart.claim_row(y)
            if (column, row) in marked:  # neither mark may hide the other
                column += 1 if column < chart.area.width / 2 else -1
            marked.add((column, row))
            chart.area.put(column, row, glyph, ink)
    return chart


@functools.cache
def _figure() -> Any:
    import plotext

    plotext.terminal.limit(False, False)
    figure = type(plotext.figure)(plotext.terminal)
    figure.theme("colorless")
    figure.axes(False)
    return figure


def _build(signal: Callable[[Any], Any], size: tuple[int, int], dots: tuple[int, int]) -> Ints:
    """The characters of a bare plot whose coordinates are dot positions."""
    figure = _figure()
    figure.clear.data()
    figure.plot_size(*size)
    for name, cells, per_cell in zip("xy", size, dots):
        ruler = figure.ruler(name)
        ruler.lim(-0.5, cells * per_cell - 0.5)
        ruler.alignment(lim="edge")
        ruler.ticks([], [])
    figure.draw(signal(figure))
    lines = _COLOUR_CODE.sub("", figure.build().string()).split("\n")[: size[1]]
    return np.frombuffer("".join(lines).encode("utf-32-le"), "<u4").reshape(size[1], size[0])


@functools.lru_cache(maxsize=32)
def _joined(dots: tuple[tuple[int, int], ...], width: int, height: int) -> Ints:
    xs, ys = map(list, zip(*dots))
    chars = _build(
        lambda figure: figure.signal(xs, ys, marker="braille").lines().density("full"),
        (width, height),
        (2, 4),
    )
    return np.where(chars >= braille.BLANK, chars - braille.BLANK, 0)


@functools.lru_cache(maxsize=8)
def _bars(tops: tuple[int, ...], height: int) -> Ints:
    """How many halves of each cell are filled."""
    dots = [(2 * x, y) for x, top in enumerate(tops) for y in range(top)]
    if not dots:
        return np.zeros((height, len(tops)), int)
    xs, ys = map(list, zip(*dots))
    chars = _build(lambda figure: figure.signal(xs, ys, marker="hd"), (len(tops), height), (2, 2))
    return (chars != ord(" ")).astype(int) + (chars == ord("▌"))


def bar(canvas: Canvas, cells: float) -> str:
    """It grows to the right, or to the left if `cells` is negative. Any length but 0 shows.

    Its length is finer than a cell, so that unlike values look unlike.
    """
    whole, rest = divmod(max(round(8 * abs(cells)), cells != 0), 8)
    if canvas.theme.ascii:
        return "#" * whole + ("#" if rest > 5 else ":" * bool(rest))
    if cells < 0:
        return _EIGHTHS_LEFTWARDS[rest].strip() + "█" * whole
    return "█" * whole + _EIGHTHS[rest].strip()


def draw_signed_bar(canvas: Canvas, middle: int, y: int, cells: float) -> None:
    text = bar(canvas, cells)
    canvas.write(middle + (1 if cells > 0 else -len(text)), y, text, class_ink(cells))
    canvas.put(middle, y, "│", Ink.FRAME)
