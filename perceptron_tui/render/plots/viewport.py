"""The mapping between a plane's coordinates and the cells that show it, with the user's zoom."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink, braille
from perceptron_tui.render.numbers import compact, nice_ticks
from perceptron_tui.support import Bools, Floats, Ints

GUTTER = 5  # columns for the labels of the vertical axis
LEAST_FACTOR, MOST_FACTOR = 1 / 8, 64
_PAN = 1 / 4  # of what is in view, so that most of it stays


class Padding(NamedTuple):
    """The room on each side of the points, as a share of their span."""

    many: float
    few: float  # their numbers need room too


SNUG, ROOM_TO_EDIT = Padding(0.08, 0.16), Padding(0.2, 0.3)


@dataclass(frozen=True)
class Window:
    """The part of the plane that must be in view."""

    low: tuple[float, float]
    high: tuple[float, float]
    equal_scale: bool = True

    @classmethod
    def around(cls, points: Floats, padding: Padding = SNUG) -> "Window":
        low, high = points.min(axis=0), points.max(axis=0)
        span = high - low
        flat = span <= 1e-12 * np.abs(high) + 1e-150
        span = np.where(flat, np.maximum(np.abs(high) * 1e-3, span.max() or 1.0), span)
        span = np.maximum(span, 1e-150)
        if (np.maximum(low, -high) < 0.35 * span).all():  # the first lines pass near the origin
            low, high = np.minimum(low, 0), np.maximum(high, 0)
        room = span * np.where(flat, 0.5, padding.many if len(points) > 12 else padding.few)
        (x0, y0), (x1, y1) = (low - room).tolist(), (high + room).tolist()
        return cls((x0, y0), (x1, y1), bool(span.max() < 3 * span.min()))


class Viewport:
    def __init__(self, window: Window, width: int, height: int) -> None:
        self.width, self.height = max(width, 1), max(height, 1)
        low, high = np.array(window.low), np.array(window.high)
        cells = np.array([self.width, self.height])
        self.cell = (high - low) / cells
        if window.equal_scale:  # a cell is twice as tall as it is wide
            self.cell = (self.cell / [1, 2]).max() * np.array([1.0, 2.0])
        self.low = (low + high - self.cell * cells) / 2
        self.high = self.low + self.cell * cells
        self.square = self.cell / [1, 2]  # the size of a square on the screen, one column wide

    def locate(self, points: Floats) -> Floats:
        """Column and row, with fractions, counted from the top left corner."""
        return (points - [self.low[0], self.high[1]]) / (self.cell * [1, -1])

    def cells(self, points: Floats) -> Ints:
        return np.floor(self.locate(points).clip(-1, 10**6)).astype(int)

    def centre_of(self, column: float, row: float) -> Floats:
        return [self.low[0], self.high[1]] + np.array([column + 0.5, -row - 0.5]) * self.cell

    def centres(self) -> Floats:
        """Of every cell, row by row."""
        rows, columns = np.indices((self.height, self.width)).reshape(2, -1)
        return self.centre_of(0, 0) + np.column_stack([columns, -rows]) * self.cell

    def across(self) -> Floats:
        """The horizontal coordinate on every braille dot, for a picture in which it is a score."""
        return np.tile(np.linspace(self.low[0], self.high[0], 2 * self.width), (4 * self.height, 1))

    def shows(self, cells: Ints) -> Bools:
        return np.asarray(((cells >= 0) & (cells < [self.width, self.height])).all(axis=-1))

    def strokes(self, starts: Floats, ends: Floats) -> Ints:
        """Braille patterns of straight lines, cut to the view."""
        size = np.array([2 * self.width, 4 * self.height])
        a, b = (self.locate(np.atleast_2d(p)) * [2, 4] for p in (starts, ends))
        with np.errstate(all="ignore"):
            enter, leave = np.sort([(0 - a) / (b - a), (size - a) / (b - a)], axis=0)
            first = np.nan_to_num(enter, nan=0).max(axis=1).clip(0, 1)[:, None]
            last = np.nan_to_num(leave, nan=1).min(axis=1).clip(0, 1)[:, None]
            a, b = a + first * (b - a), a + np.maximum(first, last) * (b - a)
        steps = int(min(np.nan_to_num(np.abs(b - a)).max(initial=0), size.max())) + 2
        along = (a + np.linspace(0, 1, steps)[:, None, None] * (b - a)).reshape(-1, 2)
        along = along[((along >= 0) & (along < size)).all(axis=1)].astype(int)
        dots = np.zeros(size[::-1], bool)
        dots[along[:, 1], along[:, 0]] = True
        return braille.patterns(dots)

    def label_axes(self, canvas: Canvas, vertical: bool = True) -> None:
        """`canvas` holds the gutter and the row of labels, as well as the view."""
        if vertical:
            for tick, text in true_ticks(self.low[1], self.high[1], (self.height + 1) * 2 // 5):
                row = int(self.cells(np.array([self.low[0], tick]))[1])
                if row < self.height and len(text) <= GUTTER:
                    canvas.write(max(GUTTER - 1 - len(text), 0), row, text, Ink.FAINT)
        free = 0
        for tick, text in true_ticks(self.low[0], self.high[0], self.width // 7):
            start = GUTTER + int(self.cells(np.array([tick, self.low[1]]))[0]) - len(text) // 2
            if free <= start <= canvas.width - len(text):
                free = canvas.write(start, self.height, text, Ink.FAINT) + 1


def true_ticks(low: float, high: float, most: int) -> list[tuple[float, str]]:
    """Only ticks whose short label is true."""
    ticks = nice_ticks(low, high, max(most, 2)) if high > low else []
    return [(t, compact(t)) for t in ticks if abs(float(f"{t:.4g}") - t) < (high - low) / 1000]


class Grid:
    """Where to evaluate a score so that it can be drawn on every braille dot of a viewport.

    Fewer nodes than dots are interpolated, which is exact for a straight boundary.
    """

    def __init__(self, viewport: Viewport, nodes: int) -> None:
        dots = 2 * viewport.width, 4 * viewport.height
        shrink = min((nodes / (dots[0] * dots[1])) ** 0.5, 1)
        self._shape = tuple(max(int(count * shrink), 2) for count in reversed(dots))
        self._spreaders = None
        if shrink < 1:
            self._spreaders = _spreader(dots[1], self._shape[0]), _spreader(dots[0], self._shape[1])
        inset = viewport.cell / [4, 8]
        low, high = viewport.low + inset, viewport.high - inset
        xs = np.linspace(low[0], high[0], self._shape[1])
        ys = np.linspace(high[1], low[1], self._shape[0])
        self.points = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)

    def spread(self, values: Floats) -> Floats:
        """The nodes' values, on every dot. A last axis of classes stays last."""
        fields = values.T.reshape(*values.shape[1:], *self._shape)
        if self._spreaders is not None:
            down, across = self._spreaders
            fields = down @ np.nan_to_num(fields, posinf=0, neginf=0) @ across.T
        return np.moveaxis(fields, 0, -1) if values.ndim > 1 else fields


def _spreader(dots: int, nodes: int) -> Floats:
    return (1 - np.abs(np.linspace(0, nodes - 1, dots)[:, None] - np.arange(nodes))).clip(0)


def zero_crossings(scores: Floats) -> Ints:
    """Braille patterns of where the scores change sign: straight or curved, with no slope."""
    return braille.edges(scores > 0, ~np.isnan(scores))


@dataclass(frozen=True)
class Zoom:
    """It is measured against the window that holds every point, so it suits any panel and units."""

    factor: float = 1
    across: float = 0  # from that window's centre to this one's, in its widths
    up: float = 0  # and in its heights

    @property
    def is_home(self) -> bool:
        return self == Zoom()

    def magnified(self, by: float) -> "Zoom":
        return replace(self, factor=min(max(self.factor * by, LEAST_FACTOR), MOST_FACTOR))

    def panned(self, across: int, up: int) -> "Zoom":
        step, reach = _PAN / self.factor, 1 / LEAST_FACTOR / 2
        moved = np.clip([self.across + across * step, self.up + up * step], -reach, reach)
        return Zoom(self.factor, *moved.tolist())

    def applied_to(self, window: Window, dim: int) -> Window:
        if self.is_home:
            return window
        low, high = np.array(window.low), np.array(window.high)
        centre = (low + high) / 2 + (high - low) * [self.across, self.up]
        half = (high - low) / 2 / self.factor
        (x0, y0), (x1, y1) = (centre - half).tolist(), (centre + half).tolist()
        if dim == 1:  # up and down mean nothing on a number line
            y0, y1 = window.low[1], window.high[1]
        return Window((x0, y0), (x1, y1), window.equal_scale)

    def note(self, points_off: int) -> str:
        if self.factor == 1:
            moved = "panned"
        elif self.factor > 1:
            moved = f"zoom ×{self.factor:g}"
        else:
            moved = f"zoom ×1/{1 / self.factor:g}"
        return f"{moved}, {points_off:,} off plot" if points_off else moved
