"""Two of a problem's inputs as a plane, on which any state's boundary can be drawn."""

from functools import cached_property

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, braille
from perceptron_tui.render.numbers import nice_ceiling
from perceptron_tui.render.plotdata.points import target_scores
from perceptron_tui.render.plots.classes import Classes, classes_of
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.viewport import SNUG, Grid, Padding, Window, zero_crossings
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Bools, Floats, count, shorten

Axes = tuple[int, int]

_FOOTHOLDS = (0, 0.6, -0.6, 1.2, -1.2, 1.8, -1.8)  # along the boundary, in arrow lengths
_SMALL_DATA = 5  # while a cell spans no more than this, every whole number is a stop


def _unit(vector: Floats) -> Floats:
    vector = vector / (np.abs(vector).max() or 1)
    return vector / (np.linalg.norm(vector) or 1)


def project(points: Floats, labels: Floats, classes: Classes, axes: Axes) -> Floats:
    if points.shape[1] == 1:
        return np.column_stack([points[:, 0], classes.lanes(labels)])
    return points[:, axes]


def window_around(xy: Floats, dim: int, padding: Padding = SNUG) -> Window:
    if dim > 1:
        return Window.around(xy, padding)
    across = Window.around(xy[:, [0, 0]], padding)
    return Window((across.low[0], -1), (across.high[0], 1), equal_scale=False)


def axis_name(problem: Problem, j: int) -> str:
    """The arithmetic calls it x1, x2, ..., so both names are given."""
    name, symbol = problem.train.columns[j], problem.feature_map.inputs[j]
    return shorten(name, 18) if name == symbol else f"{symbol} {shorten(name, 18)}"


class Plane(Scatter):
    """Any other inputs are held at their training means."""

    def __init__(
        self,
        problem: Problem,
        points: Floats,
        labels: Floats,
        axes: Axes,
        window: Window,
        size: tuple[int, int],
        unscaled: bool = False,
    ) -> None:
        classes = classes_of(problem.train, problem.model)
        super().__init__(project(points, labels, classes, axes), labels, classes, window, *size)
        self.problem, self.axes, self._unscaled = problem, axes, unscaled
        self.dim = points.shape[1]
        self.shown = list(axes[: self.dim])  # the inputs that are on the axes
        self._means = (problem.train.points if unscaled else problem.inputs).mean(axis=0)
        budget = 2_000_000 // len(problem.feature_map)
        if problem.model.shape:
            budget = min(budget, 40_000 // len(problem.train.classes))
        self._coarse_nodes = min(budget, 3000)
        nodes = budget if problem.has(Need.WEIGHTS) else self._coarse_nodes
        self.grid = Grid(self.viewport, 4 if problem.is_flat else nodes)
        self._scores = problem.space.scorer(self.features_at(self.grid.points))

    def inputs_at(self, xy: Floats) -> Floats:
        inputs = np.tile(self._means, (len(xy), 1))
        inputs[:, self.shown] = xy[:, : self.dim]
        return inputs

    def features_at(self, xy: Floats) -> Floats:
        inputs = self.inputs_at(xy)
        return self.problem.feature_map(self.problem.scaled(inputs) if self._unscaled else inputs)

    @cached_property
    def coarse_grid(self) -> Grid:
        """For the voted predictor, whose boundary is not straight even when its voters' are."""
        return Grid(self.viewport, self._coarse_nodes)

    @cached_property
    def coarse_features(self) -> Floats:
        return self.features_at(self.coarse_grid.points)

    def field(self, state: Floats) -> Floats:
        """The score or scores on every braille dot: NaN where a written feature is undefined."""
        with np.errstate(all="ignore"):
            return self.grid.spread(self._scores(state)).clip(-1e300, 1e300)

    @cached_property
    def target_cells(self) -> Bools:
        """Where the line that labelled generated data passes."""
        corners = Grid(self.viewport, 4)  # enough for a straight line
        scores = target_scores(self.problem, self.inputs_at(corners.points))
        return zero_crossings(corners.spread(scores)) != 0

    def snapped(self, xy: Floats) -> Floats:
        """The place in as few decimals as keep it in its cell."""
        decimals = np.ceil(-np.log10(self.viewport.cell / 2)).astype(int).tolist()
        return np.array([round(value, places) for value, places in zip(xy.tolist(), decimals)])

    def number_line(self, area: Canvas) -> None:
        if self.dim == 1:
            area.fill(self.viewport.cells(np.zeros(2))[1], "─", Ink.FRAME)

    def arrow(self, area: Canvas, w: Floats, ink: Ink = Ink.SECOND) -> None:
        """The direction of w, standing on the boundary where that is in view."""
        if not self.problem.is_flat or self._unscaled or self.problem.model.shape:
            return
        view = self.viewport
        direction = w[list(self.axes)] if self.dim > 1 else np.array([w[0], 0.0])
        if not np.abs(direction).max() > 1e-150:
            return
        square = view.square
        heading, across = _unit(direction / square), _unit(direction * square) * square
        middle = (view.low + view.high) / 2 + (0 if self.dim > 1 else np.array([0, 0.6]))
        score = self.inputs_at(middle[None])[0] @ w[: self.dim] + w[self.dim :].sum()
        reach = min(view.width, 2 * view.height) / 4.5
        along = _unit(direction * square)[::-1] * [1, -1] * square * (self.dim > 1)
        with np.errstate(all="ignore"):
            nearest = np.nan_to_num(middle - score * across / (direction @ across))
        feet = np.vstack([nearest + np.outer(_FOOTHOLDS, along) * reach, middle])
        tips = feet + heading * reach * square
        in_view = view.shows(view.cells(feet)) & view.shows(view.cells(tips))
        clear = (in_view & self.is_clear(view.cells(tips)))[:-1]
        best = int((clear if clear.any() else in_view).argmax())
        area.dots(view.strokes(feet[best], tips[best]), ink)
        x, y = view.cells(tips[best]).tolist()
        area.put(x, y, braille.arrow_head(heading[0], heading[1], area.theme.ascii), ink)
        area.put(x + (1 if heading[0] >= 0 else -1), y, "w", ink)

    @property
    def title(self) -> str:
        across, scaling = axis_name(self.problem, self.axes[0]), self.problem.scaling
        scaled = f" ({scaling.name})" if scaling and not self._unscaled else ""
        if self.dim == 1:
            return f"{across} on a number line{scaled}"
        return f"→ {across}  ↑ {axis_name(self.problem, self.axes[1])}{scaled}"

    @property
    def hidden(self) -> str:
        """What this picture does not show."""
        others = self.dim - 2
        return f"slice: {count(others, 'other input')} at the mean" if others > 0 else ""


class Lattice:
    """Along each axis, the multiples of 1, 2 or 5 times a power of ten: about one to a cell."""

    def __init__(self, plane: Plane) -> None:
        self._plane = plane
        cells = plane.viewport.cell.tolist()
        self._step = np.array([1.0 if 1 < c <= _SMALL_DATA else nice_ceiling(c) for c in cells])

    def index(self, xy: Floats) -> Floats:
        """Of the nearest stop."""
        return np.round(xy / self._step)

    def _at(self, index: Floats) -> Floats:
        # Through decimal digits, so that three tenths are 0.3 and not 0.30000000000000004.
        return np.array([float(f"{value:.15g}") for value in index * self._step]) + 0.0

    def beside(self, xy: Floats, across: int, up: int) -> Floats:
        """The next stop in a direction, even from a place between two stops."""
        direction, place = np.array([across, up]), np.round(xy / self._step, 6)
        ahead = direction * (np.floor(direction * place) + 1)
        return self._at(np.where(direction, ahead, self.index(xy)))

    def in_cell(self, xy: Floats) -> Floats:
        """The roundest place in the same cell."""
        view, stop = self._plane.viewport, self._at(self.index(xy))
        return np.where(view.cells(stop) == view.cells(xy), stop, self._plane.snapped(xy))
