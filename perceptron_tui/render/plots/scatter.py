"""Labelled points in a viewport, with shaded regions: the layers of every picture of the data."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from perceptron_tui.render.cells import Canvas, Ink, Paper, Theme, braille
from perceptron_tui.render.plots.classes import Classes, ManyClasses
from perceptron_tui.render.plots.viewport import GUTTER, Viewport, Window
from perceptron_tui.support import Bools, Floats, Ints, shorten

_LARGE = {"▲": "◢◣", "●": "◖◗", "△": "◿◺", "○": "⊂⊃"}
_CELLS_A_LARGE_POINT = 20
_DENSE_FROM = 300  # points in view, if they are also two or more to a cell


class Scatter:
    """The points are binned to cells once, so a frame costs little however many there are."""

    dim = 2  # of the data; with one input there is no vertical axis

    def __init__(
        self, xy: Floats, labels: Floats, classes: Classes, window: Window, width: int, height: int
    ) -> None:
        self.xy, self.labels, self.classes = xy, labels, classes
        self.viewport = view = Viewport(window, width - GUTTER, height - 1)
        self.cells = view.cells(xy)
        outside = view.width * view.height
        self._bins = np.where(view.shows(self.cells), self.cells @ [1, view.width], outside)
        self._shown = np.full(outside + 1, -1)  # the row that stands for each cell
        self._shown[self._bins] = np.arange(len(xy))
        counts = np.bincount(self._bins, minlength=outside + 1)
        self.points_off = int(counts[-1])
        self.shared = (counts[:-1] > 1).reshape(view.height, view.width)  # by several points
        in_view = len(xy) - self.points_off
        self._is_dense = in_view >= max(_DENSE_FROM, 2 * int(np.count_nonzero(counts[:-1])))

    def uses_dots(self, theme: Theme) -> bool:
        """A dot has no shape, so its class can be told only by colour, and only of two."""
        is_legible = theme.colours > 0 and not theme.ascii
        return self._is_dense and is_legible and not isinstance(self.classes, ManyClasses)

    def area(self, canvas: Canvas) -> Canvas:
        return canvas.part(GUTTER, 0, self.viewport.width, self.viewport.height)

    def open(self, canvas: Canvas) -> Canvas:
        """Label the axes, and give the area between them."""
        self.viewport.label_axes(canvas, vertical=self.dim > 1)
        return self.area(canvas)

    def is_clear(self, cells: Ints) -> Bools:
        """Whether no point is drawn in or beside each cell."""
        bins = (cells @ [1, self.viewport.width])[:, None] + [-1, 0, 1]
        return np.all(self._shown.take(bins, mode="clip") < 0, axis=1)

    def shade(self, area: Canvas, scores: Floats) -> None:
        """`scores` has a value for each braille dot; with many classes, one for each class."""
        middle = _in_each_cell(scores)
        if area.theme.shades:
            area.paper[:] = self.classes.papers(middle)
        else:
            rows, columns = np.indices(area.chars.shape)
            self.classes.stipple(area, middle, (2 * rows + columns) % 4 == 0)

    def name_regions(self, area: Canvas, scores: Floats) -> None:
        """Colour alone cannot tell many regions apart. It comes last, to cover nothing."""
        classes = self.classes
        if not isinstance(classes, ManyClasses):
            return
        winners = classes.winners(_in_each_cell(scores))
        is_free = (area.chars == ord(" ")) | (area.chars == ord("."))
        for k in np.unique(winners[winners >= 0]).tolist():
            text = f" says {shorten(classes.names[k], 10)} "
            if len(places := free_places(is_free & (winners == k), area.measure(text))):
                from_the_middle = np.abs(places - places.mean(axis=0)) @ [2, 1]
                y, x = places[from_the_middle.argmin()].tolist()
                area.write(x, y, text, classes.ink(k))

    def boundary(self, area: Canvas, scores: Floats, ink: Ink) -> bool:
        """Gives whether any of it is in view."""
        patterns = self.classes.crossings(scores)
        if ink is Ink.FRAME:  # dashed, so that it is not taken for the present boundary
            patterns = braille.dashed(patterns)
        area.dots(patterns, ink)
        return bool(patterns.any())

    def lettered_boundaries(self, area: Canvas, lines: Sequence[tuple[str, Floats, Ink]]) -> None:
        """Several boundaries, each with a letter at a place of its own, since they may coincide."""
        crossings = [self.classes.crossings(scores) for _, scores, _ in lines]
        for patterns, (_, _, ink) in zip(crossings, lines):
            area.dots(patterns, ink)
        for i, (patterns, (letter, _, ink)) in enumerate(zip(crossings, lines)):
            if len(cells := np.argwhere(patterns)):
                y, x = cells[len(cells) * (2 * i + 1) // (2 * len(lines))].tolist()
                area.put(x, y, letter, ink)

    def points(
        self, area: Canvas, wrong: Bools | None = None, scores: Floats | None = None
    ) -> None:
        """Dense points are dots, eight to a cell. An error always keeps its shape."""
        if not self.uses_dots(area.theme):
            self.shapes(area, wrong, scores)
            return
        is_free = (area.chars == ord(" ")) | (area.ink == Ink.FRAME.value)  # lines stay on top
        for ink, patterns in self._dots:
            area.dots(patterns * is_free, ink)
        if wrong is not None:
            self.shapes(area, wrong, scores, only_errors=True)

    @cached_property
    def _dots(self) -> list[tuple[Ink, Ints]]:
        """Each class's braille patterns. A cell has one colour, so it shows the class with more."""
        view, in_view = self.viewport, self.viewport.shows(self.cells)
        columns, rows = (view.locate(self.xy[in_view]) * [2, 4]).astype(int).T
        is_plus = self.labels[in_view] > 0
        lead = np.bincount(self._bins[in_view], 2.0 * is_plus - 1, view.width * view.height)
        plus_leads = (lead > 0).reshape(view.height, view.width)
        layers = []
        for ink, own, leads in (Ink.PLUS, is_plus, plus_leads), (Ink.MINUS, ~is_plus, ~plus_leads):
            dots = np.zeros((4 * view.height, 2 * view.width), bool)
            dots[rows[own], columns[own]] = True
            layers.append((ink, braille.patterns(dots) * leads))
        return layers

    def shapes(
        self,
        area: Canvas,
        wrong: Bools | None = None,
        scores: Floats | None = None,
        only_errors: bool = False,
    ) -> None:
        """Where points share a cell, a wrong one is the one shown."""
        shown = np.full_like(self._shown, -1) if only_errors else self._shown.copy()
        if wrong is not None:
            errors = np.flatnonzero(wrong)
            shown[self._bins[errors]] = errors
        where = (shown[:-1] >= 0).reshape(area.chars.shape)
        rows = shown[:-1][where.ravel()]
        labels = self.labels[rows]
        is_wrong = np.zeros(len(rows), int) if wrong is None else wrong[rows].astype(int)
        shapes = np.array([list(map(ord, some)) for some in self.classes.shapes(area.theme)])
        area.chars[where] = shapes[is_wrong, self.classes.numbers(labels)]
        # If every point is wrong, as at w = 0, none needs to stand out, so they keep their colours.
        stands_out = is_wrong * (wrong is not None and not wrong.all())
        area.ink[where] = np.where(stands_out, Ink.WRONG.value, self.classes.inks(labels))
        if scores is not None and area.theme.shades:
            # By the point's own score, so that no correct point seems to be on the wrong side.
            area.paper[where] = self.classes.papers(scores[rows])

    def enlarge_shapes(self, area: Canvas) -> None:
        """With room to spare, a shape takes two cells, so that the back row can see it."""
        if area.theme.ascii or area.chars.size < max(1200, _CELLS_A_LARGE_POINT * len(self.xy)):
            return
        for y, x in np.argwhere(np.isin(area.chars[:, :-2], list(map(ord, _LARGE)))).tolist():
            shape, beside = area.chars[y, x], area.chars[y, x + 1 : x + 3]
            reach = 2 if chr(beside[0]) in ")]" else 1  # a bracket makes way
            if chr(beside[reach - 1]) in " .·" or beside[reach - 1] in range(braille.BLANK, 0x2900):
                for cells in (area.chars, area.ink, area.paper):
                    cells[y, x + 1 : x + 1 + reach] = cells[y, x : x + reach].copy()
                area.chars[y, x : x + 2] = list(map(ord, _LARGE[chr(shape)]))

    def highlight(self, area: Canvas, rows: Ints) -> None:
        cells = self.cells[rows]
        cells = cells[self.viewport.shows(cells)]
        area.paper[cells[:, 1], cells[:, 0]] = Paper.SELECTED

    def spotlight(self, area: Canvas, row: int) -> None:
        """Make one ringed point stand out from all the others."""
        if self.viewport.shows(self.cells[row]):
            x, y = self.cells[row].tolist()
            area.paper[y, max(x - 1, 0) : x + 2] = Paper.SELECTED

    def ring(
        self,
        area: Canvas,
        row: int,
        brackets: str,
        ink: Ink,
        wrong: Bools | None = None,
        scores: Floats | None = None,
    ) -> None:
        if not self.viewport.shows(self.cells[row]):
            return
        x, y = self.cells[row].tolist()
        label, is_wrong = self.labels[row], wrong is not None and bool(wrong[row])
        shape = self.classes.shapes(area.theme)[is_wrong][self.classes.numbers(label)]
        area.put(x - 1, y, brackets[0], ink)
        area.put(x, y, shape, Ink.WRONG if is_wrong else self.classes.ink(label))
        area.put(x + 1, y, brackets[1], ink)
        if scores is not None and area.theme.shades:
            area.paper[y, x] = self.classes.papers(scores[row]) or area.paper[y, x]

    def tag(self, area: Canvas, row: int, text: str, ink: Ink, spacing: int = 1) -> None:
        """Write beside a point, unless that would hide a point or ring, or run into a number."""
        if not self.viewport.shows(self.cells[row]):
            return
        x, y = self.cells[row].tolist()
        for start in (x + spacing, x - spacing - len(text) + 1):
            if 0 <= start <= area.width - len(text):
                near = area.chars[y, max(start - 2, 0) : start + len(text) + 2]
                hidden = self._shown[y * self.viewport.width + start :][: len(text)] >= 0
                hidden |= np.isin(area.chars[y, start : start + len(text)], (ord("("), ord(")")))
                if not hidden.any() and not ((near >= ord("0")) & (near <= ord("9"))).any():
                    area.write(start, y, text, ink)
                    return


def _in_each_cell(scores: Floats) -> Floats:
    """Twice the score at each cell's centre, from the two dots that lie either side of it."""
    return scores[1::4, 0::2] + scores[2::4, 1::2]


def free_places(is_free: Bools, length: int) -> Ints:
    """Each row and column from which so many free cells lie side by side."""
    if length > is_free.shape[1]:
        return np.empty((0, 2), int)
    return np.argwhere(sliding_window_view(is_free, length, axis=1).all(axis=-1))
