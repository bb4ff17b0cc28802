"""The lift's 3-D panel: the plane as a sheet of dark glass, and the points on stems."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink, Paragraph, Theme
from perceptron_tui.render.cells.theme import GREYS
from perceptron_tui.render.plots.legend import Legend
from perceptron_tui.render.plots.pictures import ring_visited
from perceptron_tui.render.plots.scatter import Scatter, class_ink, key
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.render.plots.viewport import GUTTER, Viewport, Window
from perceptron_tui.render.views.lift_axes import axis_edges, label_axes
from perceptron_tui.render.views.lift_geometry import Box, Camera, Sheet, camera_on_the_gap
from perceptron_tui.support import Bools, Floats, shorten

_GLASS = GREYS + 1
_COLUMNS_FOR_A_STEM = 3  # any closer, and they hide more than they show
_STEMS = "A stem ends at a × on the plane. The longer it is, the larger is |score|."
_FLOOR = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)


@dataclass(frozen=True)
class Stage:
    """Draws what is in the box, and faintly whatever the sheet hides."""

    area: Canvas
    view: Viewport
    camera: Camera
    sheet: Sheet | None

    def hidden(self, places: Floats) -> Bools:
        if self.sheet is None:
            return np.zeros(len(places), bool)
        return self.sheet.hides(self.camera, places)

    def strokes(self, starts: Floats, ends: Floats, ink: Ink) -> None:
        if len(starts):
            project = self.camera.project
            self.area.dots(self.view.strokes(project(starts), project(ends)), ink)

    def outline(self, corners: Floats, ink: Ink) -> None:
        self.strokes(corners, np.roll(corners, 1, axis=0), ink)

    def line(self, start: Floats, end: Floats, ink: Ink) -> None:
        """The hidden part is dotted as well, for a terminal without colour."""
        (left, top), (right, bottom) = self.view.cells(self.camera.project(np.array([start, end])))
        cells = max(abs(right - left), abs(bottom - top), 1)
        places = np.linspace(start, end, cells + 1)
        hidden = self.hidden((places[:-1] + places[1:]) / 2)
        if left == right:  # a box-drawing line runs through the middle of a point; braille cannot
            rows = np.linspace(top, bottom, cells + 1).round().astype(int).tolist()
            for row, is_hidden in zip(rows, [*hidden, hidden[-1]]):
                self.area.put(left, row, "┊" if is_hidden else "│", Ink.FAINT if is_hidden else ink)
            return
        self.strokes(places[:-1][hidden], places[:-1][hidden], Ink.FAINT)
        self.strokes(places[:-1][~hidden], places[1:][~hidden], ink)

    def tint_sheet(self) -> None:
        if self.sheet is None:
            return
        rows, columns = np.indices(self.area.chars.shape)
        centres = self.view.centre_of(0, 0) + np.stack([columns, -rows], axis=-1) * self.view.cell
        covered = self.sheet.covers(self.camera, centres.reshape(-1, 2)).reshape(rows.shape)
        if self.area.theme.shades:
            self.area.paper[covered] = _GLASS
        else:
            self.area.fill(covered & ((2 * rows + columns) % 4 == 0), ".", Ink.FRAME)


def draw_space(canvas: Canvas, scene: Scene, rise: float) -> list[Paragraph]:
    """Gives what the caption should add."""
    problem, frame = scene.problem, scene.frame
    names = [shorten(name, 12) for name in problem.feature_map.names]
    labels, is_lifted = problem.train.labels, len(names) == 3
    box = scene.cached("box", None, lambda: Box.around(problem.features))
    # A plane through points that are still rising would put some on the wrong side.
    sheet = sheet_of(scene, box) if rise == 1 else None
    has_stems = len(problem) * _COLUMNS_FOR_A_STEM <= canvas.width and is_lifted
    title = f"Lifted  ↑ {names[2]}" if is_lifted else "Not lifted"
    legend = _legend(canvas.theme, sheet is not None, has_stems, is_lifted)
    if sheet is None and rise == 1 and frame.state[: len(names)].any():
        legend = [[("boundary out of view", Ink.FAINT)], *legend]
    area = canvas.panel(title, legend)
    if area.height < 1:
        return []

    camera = _camera(scene, box, has_stems, is_lifted)
    points = box.points if rise == 1 else box.flattened(box.points, rise)

    def place_points() -> Scatter:
        size = area.width + GUTTER, area.height + 1  # the axes are labelled inside the view
        return Scatter(camera.project(points), labels, scene.classes, _window(area, camera), *size)

    scatter = scene.cached("lift", (camera, rise, area.width, area.height), place_points)
    stage = Stage(area, scatter.viewport, camera, sheet)
    edges = axis_edges(box, camera, rise if is_lifted else 0)[: len(names)]
    stage.tint_sheet()
    if sheet is None or not is_lifted:
        stage.outline(box.flattened(_FLOOR, 0), Ink.FRAME)
    for edge in edges:
        stage.line(edge.start, edge.end, Ink.FRAME)
    if sheet is not None:
        stage.outline(sheet.corners, Ink.STRONG)
    if has_stems:
        feet = box.flattened(points, 0) if sheet is None else sheet.feet(points)
        _draw_stems(stage, points, feet, labels)
    scatter.shapes(area, frame.wrong)
    ring_visited(scatter, area, scene, shaded=False)
    _dim_points(area, scatter, stage.hidden(points))
    label_axes(area, scatter.viewport, camera, box, edges, names)
    if has_stems and sheet is not None:
        return [Paragraph(_STEMS, Ink.FAINT, optional=True)]
    return []


def sheet_of(scene: Scene, box: Box) -> Sheet | None:
    state, features = scene.frame.state, len(scene.problem.feature_map)
    sheet = Sheet.of(box, np.append(state[:features], 0.0)[:3], state[features:].sum())
    if sheet is not None and features == 2:  # only the line where it meets the floor
        return replace(sheet, sides=sheet.sides * [1, 1, 0])
    return sheet


def _legend(theme: Theme, has_sheet: bool, has_stems: bool, is_lifted: bool) -> Legend:
    feet = [key("×", Ink.TEXT, "foot")] if has_stems else []
    if not has_sheet:
        return [key("─", Ink.FRAME, "floor"), *feet]
    if not is_lifted:
        return [key("─", Ink.FRAME, "floor"), key("─", Ink.STRONG, "boundary")]
    keys = [key("─", Ink.STRONG, "plane"), *feet]
    if theme.colours:
        keys.append(key("▲●", Ink.FAINT, "behind it"))
    elif has_stems:
        keys.append(key("┊", Ink.FAINT, "behind it"))
    return keys


def _camera(scene: Scene, box: Box, has_stems: bool, is_lifted: bool) -> Camera:
    """The user's turn and tilt count from the first angle."""
    start, controls = Camera(Controls.turn, Controls.tilt), scene.controls
    labels = scene.problem.train.labels
    first = start
    if is_lifted:
        degrees = 20 if has_stems else 5  # stems show the sides, and their feet need room
        first = scene.cached(
            "first angle", degrees, lambda: camera_on_the_gap(box, labels, start, degrees)
        )
    turn, tilt = controls.turn - start.turn, controls.tilt - start.tilt
    return Camera(first.turn + turn, first.tilt + tilt)


def _window(area: Canvas, camera: Camera) -> Window:
    """It holds the box at any turn, so that turning does not zoom, and leaves room for labels."""
    tilt = np.radians(camera.tilt)
    right = 2**0.5
    top = abs(np.cos(tilt)) + right * abs(np.sin(tilt))
    column, row = 2 * right / max(area.width - 5, 1), 2 * top / max(area.height - 1, 1)
    return Window((-right - 4 * column, -top - row), (right + column, top), equal_scale=False)


def _draw_stems(stage: Stage, points: Floats, feet: Floats, labels: Floats) -> None:
    for row in np.argsort(points @ stage.camera.towards_viewer):  # the nearest last
        stage.line(points[row], feet[row], class_ink(labels[row]))
    for (x, y), label in zip(stage.view.cells(stage.camera.project(feet)).tolist(), labels):
        stage.area.write(x, y, "×", class_ink(label))


def _dim_points(area: Canvas, scatter: Scatter, hidden: Bools) -> None:
    """A cell stays bright if any of its points is in sight. So does an error, to be counted."""
    in_view = scatter.viewport.shows(scatter.cells)
    dim = np.zeros(area.chars.shape, bool)
    for rows, is_dim in ((hidden, True), (~hidden, False)):
        x, y = scatter.cells[rows & in_view].T
        dim[y, x] = is_dim
    area.ink[dim & np.isin(area.ink, [Ink.PLUS, Ink.MINUS])] = Ink.FAINT
