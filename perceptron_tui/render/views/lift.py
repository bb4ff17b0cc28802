"""Three features in 3-D, with the separating plane, beside its image in the original plane.

The plane is drawn as a sheet of dark glass, and the points stand on stems.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Legend, Paragraph, Theme, class_ink, key
from perceptron_tui.render.cells.theme import GREYS
from perceptron_tui.render.numbers import equals, factor
from perceptron_tui.render.plots.pictures import draw_along_w, draw_run, ring_visited
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.scene import Controls, Scene
from perceptron_tui.render.plots.viewport import GUTTER, Viewport, Window, true_ticks
from perceptron_tui.render.views.lift_geometry import (
    BASE,
    Box,
    Camera,
    Edge,
    Sheet,
    axis_edges,
    camera_on_the_gap,
)
from perceptron_tui.render.views.view import two_panels, verdict_paragraph
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import Bools, Floats, Ints, shorten

_GLASS = GREYS + 1
_COLUMNS_FOR_A_STEM = 3  # any closer, and they hide more than they show
_STEMS = "A stem ends at a × on the plane. The longer it is, the larger is |score|."
_UPRIGHT = 2  # the axis of the third feature


def height_name(problem: Problem) -> str | None:
    """The feature that lifts the points, if they are drawn lifted."""
    if not problem.has(Need.ONE_VECTOR) or len(problem.feature_map) != 3:
        return None
    return problem.feature_map.names[2]


def draw(canvas: Canvas, scene: Scene, rise: float = 1.0) -> list[Paragraph]:
    """`rise` is the share of its height that each point has reached."""
    left, right = two_panels(canvas, scene, canvas.width // 2)
    draw_run(right, scene, "Original")
    problem = scene.problem
    features = len(problem.feature_map)
    notes = []
    if not problem.has(Need.WEIGHTS) or features not in (2, 3):
        draw_along_w(left, scene)
        said = "A 3-D picture needs three features. Seen along w, the boundary is always a line."
    else:
        notes = draw_space(left, scene, rise)
        said = "Two features leave the points flat on the floor. Press f to lift each by x1·x2."
        if features == 3:
            said = _equation(scene)
    return [Paragraph(said), *notes, verdict_paragraph(scene)]


def _equation(scene: Scene) -> str:
    problem, w = scene.problem, scene.frame.state
    names = [shorten(name, 14) for name in problem.feature_map.names]
    height = f"Each point's height is its {names[2]}."
    if not w[:3].any():
        return f"{height} There is no plane while its weights are 0."
    factors = [f"({name})" if set(name) & set("+-−") else name for name in names]
    notation = problem.notation
    constant = "" if notation.constant == 1 else f"·{factor(notation.constant)}"
    inputs = notation.arranged([f"·{name}" for name in factors], constant)
    terms = [factor(wj) + name for wj, name in zip(notation.weights(w), inputs)]
    image = "a slice" if problem.train.dim > 2 else "the points whose lift lies on it"
    plane = f"{' + '.join(terms)} {equals(*w)} 0"
    return f"{height} On the left is the flat plane {plane}; on the right, {image}."


@dataclass(frozen=True)
class Stage:
    """Draws what is in the box, and faintly whatever the sheet hides."""

    area: Canvas
    view: Viewport
    camera: Camera
    sheet: Sheet | None

    def cells(self, places: Floats) -> Ints:
        return self.view.cells(self.camera.project(places))

    def extent(self, edge: Edge) -> Floats:
        """In columns and rows."""
        return np.abs(self.camera.project(edge.end - edge.start)) / self.view.cell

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
        (left, top), (right, bottom) = self.cells(np.array([start, end]))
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
        covered = self.sheet.covers(self.camera, self.view.centres()).reshape(rows.shape)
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
        stage.outline(box.flattened(BASE, 0), Ink.FRAME)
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
    _label_axes(stage, box, edges, names)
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
    for (x, y), label in zip(stage.cells(feet).tolist(), labels):
        stage.area.write(x, y, "×", class_ink(label))


def _dim_points(area: Canvas, scatter: Scatter, hidden: Bools) -> None:
    """A cell stays bright if any of its points is in sight. So does an error, to be counted."""
    in_view = scatter.viewport.shows(scatter.cells)
    dim = np.zeros(area.chars.shape, bool)
    for rows, is_dim in ((hidden, True), (~hidden, False)):
        x, y = scatter.cells[rows & in_view].T
        dim[y, x] = is_dim
    area.ink[dim & np.isin(area.ink, [Ink.PLUS, Ink.MINUS])] = Ink.FAINT


def _label_axes(stage: Stage, box: Box, edges: Sequence[Edge], names: Sequence[str]) -> None:
    """It comes last, and covers no point. The names go first, since room is short."""
    area = stage.area
    for edge, name in zip(edges, names):
        size = area.measure(name)
        if edge.axis == _UPRIGHT:
            x, y = stage.cells(edge.end).tolist()
            places = [(max(x - size // 2, 0), y - 1), (x + 2, y), (0, 0)]
        else:
            x, y = _outside(stage, edge, 0.5, size)
            x = max(min(x, area.width - size), 0)
            places = [(x, y + 1), (x, y), (x, y - 1), (x, area.height - 1)]
        for x, y in places:
            if area.has_room(x, y, size):
                area.write(x, y, name, Ink.TEXT)
                break
    for edge in reversed(edges):
        columns, rows = stage.extent(edge)
        most = int(max(columns / 6, rows / 2.5))
        for share, text in _ticks(box, edge.axis, min(most, 5 if edge.axis == _UPRIGHT else 3)):
            x, y = _outside(stage, edge, share, len(text))
            if area.has_room(x, y, len(text)):
                area.write(x, y, text, Ink.FAINT)


def _outside(stage: Stage, edge: Edge, share: float, size: int) -> tuple[int, int]:
    """Where a text of that size begins, to be beside the edge and away from the box."""
    x, y = stage.cells(edge.at(share)).tolist()
    across, up = stage.extent(edge)
    if edge.axis == _UPRIGHT:
        return x - size - 1, y
    if across > 6 * up:
        return x - size // 2, y + 1
    is_on_the_left = stage.camera.project(edge.at(0.5))[0] < 0
    return (x - size if is_on_the_left else x + 1), y + 1


def _ticks(box: Box, axis: int, most: int) -> list[tuple[float, str]]:
    """How far along the edge each is, and its label, if that is short and true."""
    low, span = box.centre[axis] - box.half[axis], 2 * box.half[axis]
    ticks = true_ticks(low, low + span, max(most, 3)) if most else []
    return [((tick - low) / span, text) for tick, text in ticks if len(text) < GUTTER]
