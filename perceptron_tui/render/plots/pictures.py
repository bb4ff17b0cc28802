"""The panel of points, shared by most views: in the plane of two inputs, or seen along w."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from perceptron_tui.core import Need, is_sparse
from perceptron_tui.data.dataset import Dataset
from perceptron_tui.render.cells import Canvas, Ink, Legend, key
from perceptron_tui.render.numbers import nice_ceiling
from perceptron_tui.render.plotdata.points import along_w
from perceptron_tui.render.plots.classes import TwoSigns, classes_of
from perceptron_tui.render.plots.images import draw_samples
from perceptron_tui.render.plots.legend import (
    PointMarks,
    above_class_keys,
    class_keys,
    draw_class_keys,
    foot_keys,
    noted_panel,
    wrong_key,
    zoom_alerts,
)
from perceptron_tui.render.plots.plane import Plane, project, window_around
from perceptron_tui.render.plots.race import draw_pinned_boundary, pinned_keys
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Window
from perceptron_tui.render.prose.arithmetic import boundary_name
from perceptron_tui.support import Bools, Floats, count

MAX_MARKED_ROWS = 60
_IN_SUM = "in sum"
_SEPARATOR_KEY = key("─", Ink.SECOND, "u") + key(" [ ]", Ink.SECOND, "nearest")


@dataclass(frozen=True)
class Picture:
    plane: Plane
    area: Canvas
    marks: PointMarks

    def mark_points(self) -> None:
        self.marks.draw(self.area)


def picture_plane(canvas: Canvas, scene: Scene, test: bool = False) -> Plane:
    """The plane that `open_picture` shows on this canvas."""
    inside = above_class_keys(canvas.inside, scene.classes)
    is_slice = scene.problem.train.dim > 2  # and then a line says what it hides
    return scene.plane(inside.part(height=inside.height - is_slice), test)


def open_picture(
    canvas: Canvas,
    scene: Scene,
    title: str,
    legend: Legend = (),
    test: bool = False,
    notes: Legend = (),
    numbered: bool = True,  # False if the view writes numbers of its own
) -> Picture:
    """A framed plane with its axes, and nothing on it yet. `notes` go beside the title."""
    plane = picture_plane(canvas, scene, test)
    keys = [*foot_keys(canvas, plane), *legend]
    marks = PointMarks.on(canvas, scene, plane, numbered and not test)
    titles = [f"{title}  {plane.title}", plane.title]
    alerts = zoom_alerts(scene.controls.zoom, plane)
    inside = noted_panel(canvas, titles, alerts, [*notes, *marks.keys], keys)
    inside = draw_class_keys(inside, scene.classes)
    if plane.hidden:
        x = inside.write(1, inside.height - 1, plane.hidden, Ink.FAINT)
        if scene.controls.interactive and x + 8 <= inside.width:
            inside.write_spans(x + 2, inside.height - 1, key("x", Ink.ACCENT, "axes"))
    area = plane.open(inside)
    plane.number_line(area)
    return Picture(plane, area, marks)


def draw_run(
    canvas: Canvas,
    scene: Scene,
    title: str = "Points",
    separator: bool = False,
    numbered: bool = True,
) -> Picture:
    """The current weights: regions, boundary, the one before, w, errors and the visited point."""
    frame, problem, verdict = scene.frame, scene.problem, scene.findings.verdict
    is_wanted = (separator or scene.controls.show_separator) and not scene.controls.hide_verdict
    show_separator = is_wanted and bool(scene.findings.separable)
    keys = [*[_SEPARATOR_KEY] * show_separator, *_sum_key(scene)]
    is_blank = scene.is_first_sight and not frame.has_boundary  # nothing has been got wrong yet
    keys += [wrong_key(canvas, scene.classes)] * (not is_blank and frame.errors > 0)
    keys += [key("( )", Ink.ACCENT, "visited")] * (frame.visit is not None)
    if problem.test is not None:
        glyphs = dict.fromkeys(mark[0] for mark in scene.classes.test_marks(problem.test.labels))
        keys.append(key("".join(glyphs), Ink.FAINT, "test"))
    shows_previous = frame.updates > 0 and not (scene.shows_result or frame.pending or scene.pinned)
    # The target would give a hidden verdict away.
    shows_target = problem.train.target is not None and not scene.controls.hide_verdict
    dot = ":" if canvas.theme.ascii else "·"
    notes = pinned_keys(scene) + [key(dot * 2, Ink.ACCENT, "target")] * shows_target
    notes += [key("╌", Ink.FRAME, "before")] if shows_previous else []
    picture = open_picture(canvas, scene, title, keys, notes=notes, numbered=numbered)
    plane, area = picture.plane, picture.area
    in_view = False
    state, scores, wrong = _drawn_weights(scene)
    if frame.has_boundary:
        field = plane.field(state)
        plane.shade(area, field)
        plane.number_line(area)
    if shows_previous and frame.previous_state is not None:
        plane.boundary(area, plane.field(frame.previous_state), Ink.FRAME)
    if shows_target:  # one dot to a cell, so that it is told from the boundaries without colour
        area.fill(plane.target_cells, dot, Ink.ACCENT)
    if show_separator and (u := scene.findings.separator) is not None:
        plane.boundary(area, scene.cached("separator", plane, lambda: plane.field(u)), Ink.SECOND)
    if frame.has_boundary:
        plane.arrow(area, state, Ink.STRONG if show_separator else Ink.SECOND)
        in_view = plane.boundary(area, field, Ink.STRONG)
    if scene.pinned is not None:
        draw_pinned_boundary(plane, area, scene.pinned)
    if problem.test is not None:
        _mark_test_points(picture, scene, canvas)
    plane.points(area, None if is_blank else wrong, scores)
    if show_separator and verdict is not None and verdict.margin_is_best:
        for row in verdict.rows[:MAX_MARKED_ROWS]:
            plane.ring(area, row, "[]", Ink.SECOND, frame.wrong, frame.scores)
    ring_visited(plane, area, scene)
    _mark_sum(canvas, plane, area, scene)
    if not in_view:
        explain_missing_boundary(picture, frame.has_boundary, frame.wrong & (not is_blank))
    picture.mark_points()
    if scene.controls.interactive and isinstance(scene.classes, TwoSigns):
        plane.enlarge_shapes(area)
    if frame.has_boundary:
        plane.name_regions(area, field)
    return picture


def _drawn_weights(scene: Scene) -> tuple[Floats, Floats, Bools]:
    """The weights, their scores and their errors. During a swing they are part of the way there."""
    frame, problem, share = scene.frame, scene.problem, scene.controls.swing
    if share == 1 or frame.previous_state is None:
        return frame.state, frame.scores, frame.wrong
    state = (1 - share) * frame.previous_state + share * frame.state
    scores = problem.space.scores(state)
    return state, scores, problem.model.wrong(scores, problem.train.labels)


def _sum_key(scene: Scene) -> Legend:
    return [] if scene.problem.has(Need.ONLINE) else [[(_IN_SUM, Ink.TEXT)]]


def _mark_sum(panel: Canvas, scatter: Scatter, area: Canvas, scene: Scene) -> None:
    """In batch, highlight the rows that are in the sum, and `_sum_key` to match."""
    if _sum_key(scene):
        scatter.highlight(area, scene.frame.summed_rows)
        if (x := panel.find(panel.height - 1, _IN_SUM)) >= 0:
            panel.part(x, width=len(_IN_SUM)).select(panel.height - 1)


def explain_missing_boundary(picture: Picture, exists: bool, wrong: Bools) -> None:
    """In a corner that holds no point, if there is one."""
    name, why = boundary_name(picture.plane.problem), picture.plane.problem.space.when_blank
    texts = [f"no {name}: {why}"]
    if exists:
        texts = [f"w's {name} is out of view", f"{name} out of view"]
    elif wrong.all():
        texts.insert(0, f"{texts[0]}, so all are misclassified")
    area = picture.area
    texts = [text for text in texts if area.measure(text) <= area.width] or texts[-1:]
    for text, y in product(texts, (0, area.height - 1)):
        length = area.measure(text)
        for x in (max(area.width - length - 1, 0), 1):
            cells = np.column_stack([np.arange(x, x + length), np.full(length, y)])
            if picture.plane.is_clear(cells).all():
                area.write(x, y, text, Ink.FAINT)
                return


def ring_visited(scatter: Scatter, area: Canvas, scene: Scene, shaded: bool = True) -> None:
    frame = scene.frame
    if (visit := frame.visit) is not None:
        scores = frame.scores if shaded else None
        scatter.ring(area, visit.row, "()", Ink.ACCENT, frame.wrong, scores)
        if visit.is_pending:
            scatter.spotlight(area, visit.row)


def _mark_test_points(picture: Picture, scene: Scene, canvas: Canvas) -> None:
    view = picture.plane.viewport
    test = scene.plane(canvas.part(1, 1, canvas.width - 2, view.height + 1), test=True)
    in_view = view.shows(test.cells)
    for glyph, ink, chosen in scene.classes.test_marks(test.labels):
        columns, rows = test.cells[chosen & in_view].T
        picture.area.fill((rows, columns), glyph, ink)


def _draw_first_texts(canvas: Canvas, dataset: Dataset) -> None:
    classes = classes_of(dataset)
    title = f"{count(len(dataset), 'row')}, {count(dataset.dim, 'input')}"
    inside = canvas.panel(title, class_keys(canvas, classes))
    for y, text in enumerate((dataset.texts or ())[: inside.height]):
        label = dataset.labels[y]
        shape = classes.shapes(canvas.theme)[0][int(classes.numbers(label))]
        words = " ".join(text[: 2 * inside.width].split())
        inside.write_spans(1, y, [(shape, classes.ink(label)), (f" {words}", Ink.TEXT)])


def draw_preview(canvas: Canvas, dataset: Dataset) -> None:
    """A dataset on its own, by its first two inputs."""
    if dataset.image is not None:
        draw_samples(canvas, dataset)
        return
    if dataset.texts is not None or is_sparse(dataset.points):
        _draw_first_texts(canvas, dataset)
        return
    title = f"{count(len(dataset), 'point')}, {count(dataset.dim, 'input')}"
    if dataset.dim > 2:
        title += ", the first two shown"
    classes = classes_of(dataset)
    inside = draw_class_keys(canvas.panel(title, class_keys(canvas, classes)), classes)
    if inside.height > 2 and inside.width > 8:
        xy = project(dataset.points, dataset.labels, classes, (0, 1))
        window = window_around(xy, dataset.dim)
        scatter = Scatter(xy, dataset.labels, classes, window, inside.width, inside.height)
        scatter.viewport.label_axes(inside, vertical=dataset.dim > 1)
        scatter.shapes(scatter.area(inside))


def draw_along_w(canvas: Canvas, scene: Scene) -> None:
    """Signed distance against the main remaining direction: here the boundary is exactly a line."""
    frame, problem = scene.frame, scene.problem
    features, length = problem.features, problem.space.slope(frame.state)
    zoom, size = scene.controls.zoom, (canvas.width - 2, canvas.height - 3)

    def make() -> Scatter:
        mean = scene.cached("mean", None, lambda: features.mean(axis=0))
        xy = along_w(problem, frame.state, features, frame.scores, mean)
        reach = [nice_ceiling(max(float(np.abs(v).max()) * 1.05, 1e-9)) for v in xy.T]
        window = Window((-reach[0], -reach[1]), (reach[0], reach[1]), equal_scale=False)
        return Scatter(xy, problem.train.labels, scene.classes, zoom.applied_to(window, 2), *size)

    scatter = scene.cached("along w", (frame.updates, size, zoom), make)
    marks = PointMarks.on(canvas, scene, scatter, numbered=True)
    keys = [*foot_keys(canvas, scatter), *_sum_key(scene), wrong_key(canvas, scene.classes)]
    keys.append(key("( )", Ink.ACCENT, "visited"))
    titles = ["Along w  → distance  ↑ main spread", "Along w  → distance"]
    inside = noted_panel(canvas, titles, zoom_alerts(zoom, scatter), marks.keys, keys)
    hidden = _hidden_along_w(scene) if length else "no direction to look along yet"
    inside.write(1, inside.height - 1, hidden, Ink.FAINT)
    area = scatter.open(inside)
    if length:
        field = scatter.viewport.across()
        scatter.shade(area, field)
        scatter.boundary(area, field, Ink.STRONG)
    scatter.points(area, frame.wrong, frame.scores)
    ring_visited(scatter, area, scene)
    _mark_sum(canvas, scatter, area, scene)
    marks.draw(area)


def _hidden_along_w(scene: Scene) -> str:
    if scene.problem.kernel:
        return "hides the rest of the kernel's space"
    others = scene.problem.features.shape[1] - 2
    return f"hides {count(others, 'other direction')}" if others > 0 else "hides nothing"
