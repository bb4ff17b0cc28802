"""The view along w, in which data of any dimension have a straight boundary."""

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink, key
from perceptron_tui.render.numbers import nice_ceiling
from perceptron_tui.render.plotdata.along_w import along_w
from perceptron_tui.render.plots.legend import (
    PointMarks,
    foot_keys,
    noted_panel,
    wrong_key,
    zoom_alerts,
)
from perceptron_tui.render.plots.pictures import mark_sum, ring_visited, sum_key
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Window
from perceptron_tui.support import count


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
    keys = [*foot_keys(canvas, scatter), *sum_key(scene), wrong_key(canvas, scene.classes)]
    keys.append(key("( )", Ink.ACCENT, "visited"))
    titles = ["Along w  → distance  ↑ main spread", "Along w  → distance"]
    inside = noted_panel(canvas, titles, zoom_alerts(zoom, scatter), marks.keys, keys)
    hidden = _hidden(scene) if length else "no direction to look along yet"
    inside.write(1, inside.height - 1, hidden, Ink.FAINT)
    view, area = scatter.viewport, scatter.area(inside)
    view.label_axes(inside)
    if length:
        distances = np.linspace(view.low[0], view.high[0], 2 * view.width)
        field = np.tile(distances, (4 * view.height, 1))
        scatter.shade(area, field)
        scatter.boundary(area, field, Ink.STRONG)
    scatter.points(area, frame.wrong, frame.scores)
    ring_visited(scatter, area, scene)
    mark_sum(canvas, scatter, area, scene)
    marks.draw(area)


def _hidden(scene: Scene) -> str:
    if scene.problem.kernel:
        return "hides the rest of the kernel's space"
    others = scene.problem.features.shape[1] - 2
    return f"hides {count(others, 'other direction')}" if others > 0 else "hides nothing"
