"""Last, pocket, averaged and voted, side by side."""

import math
from dataclasses import replace

from perceptron_tui.analysis.history import PredictorResults
from perceptron_tui.learn.needs import Need
from perceptron_tui.options.setup import PREDICTORS
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.charts import Chart
from perceptron_tui.render.plots.images import draw_weight_images
from perceptron_tui.render.plots.legend import wrong_key
from perceptron_tui.render.plots.pictures import Picture, open_picture, picture_plane
from perceptron_tui.render.plots.plane import Plane
from perceptron_tui.render.plots.progress import (
    ACCURACY_AXIS,
    caption,
    ceiling_key,
    draw_ceiling,
)
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.timeline import count_axis
from perceptron_tui.render.prose.numbers import percent, vector
from perceptron_tui.render.views.panels import three_panels
from perceptron_tui.render.views.view import Placeholder, padded

_MEANINGS = {
    "last": "Last: the weights as they are now.",
    "pocket": "Pocket: the first weights that had the fewest training errors.",
    "averaged": "Averaged: the mean of the weights after every step, not every update.",
    "voted": "Voted: each past w has a vote for every step it lasted, so the boundary can bend.",
}


def plane_in(canvas: Canvas, scene: Scene) -> Plane:
    """The plane that `draw` shows on this canvas."""
    return picture_plane(three_panels(canvas, scene).left, scene)


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    name, results, problem = scene.controls.predictor, scene.predictors, scene.problem
    table_height = 6 if problem.test is None else 7
    left, top, bottom, right = three_panels(canvas, scene, min(table_height, canvas.height - 4))
    paragraphs = [Paragraph(_MEANINGS[name])]
    if excuse := why_no_results(scene):
        if scene.shows_images:
            left.panel(name.capitalize())
        else:
            picture = _open(left, scene, name)
            picture.plane.points(picture.area)
            picture.mark_points()
        Placeholder("Predictors", excuse).draw(right)
        return paragraphs
    assert results is not None
    state = results.of[name].grade.state
    if not scene.shows_images:
        if not _draw_regions(_open(left, scene, name), results, name):
            paragraphs.append(Paragraph("Counting the votes across the picture…", Ink.FAINT))
    elif state is None:
        Placeholder("Voted", "A vote has no one set of weights to draw.").draw(left)
    else:
        draw_weight_images(left, problem, state, f"{name.capitalize()} weights")

    _draw_table(top, results, name)
    draw_curves(bottom, scene, name)
    if state is not None and problem.has(Need.WEIGHTS):
        origin = f"from update {results.pocket_update:,}" if name == "pocket" else ""
        parts = [origin] if problem.model.shape else [vector(state, 6), origin]
        if any(parts):
            paragraphs.append(Paragraph(f"Its weights are {', '.join(filter(None, parts))}."))
    return paragraphs


def _open(canvas: Canvas, scene: Scene, name: str) -> Picture:
    legend = [wrong_key(canvas, scene.classes), key("╌", Ink.FRAME, "last")]
    return open_picture(canvas, scene, name.capitalize(), legend)


def _draw_regions(picture: Picture, results: PredictorResults, name: str) -> bool:
    """Gives False, with only the points drawn, while the votes are still being counted."""
    plane, area, grade = picture.plane, picture.area, results.of[name].grade
    field = None
    if grade.state is not None:
        field = plane.field(grade.state)
    elif results.grid_points is plane.coarse_features and results.grid_votes is not None:
        field = plane.coarse_grid.spread(results.grid_votes)
    last = results.of["last"].grade.state
    if field is not None and last is not None:
        plane.shade(area, field)
        plane.boundary(area, plane.field(last), Ink.FRAME)
        plane.boundary(area, field, Ink.STRONG)
    plane.points(area, grade.wrong if grade.scores.any() else None, grade.scores)
    picture.mark_points()
    if field is not None:
        plane.name_regions(area, field)
    return field is not None


def why_no_results(scene: Scene) -> str | None:
    most = scene.comparison.most_updates
    if scene.frame.updates > most:
        return (
            f"On these data the app compares predictors up to {most:,} updates. Step back, or "
            "use perceptron-tui run with --predictor, which has no such limit."
        )
    return "Working them out…" if scene.predictors is None else None


def _draw_table(canvas: Canvas, results: PredictorResults, chosen: str) -> None:
    inside = padded(canvas.panel(f"Accuracy at step {results.step:,}"))
    has_test = results.of["last"].test_accuracy is not None
    rows = [["", "training", "test"] if has_test else ["", "training"]]
    for name, result in results.of.items():
        rows.append([name.ljust(8), percent(result.grade.accuracy)])
        if result.test_accuracy is not None:
            rows[-1].append(percent(result.test_accuracy))
    if has_test:
        inside.write_table(rows)
    else:
        for y, (name, accuracy) in enumerate(rows[1:]):
            inside.write(0, y, f"{name}  {accuracy}")
    first_line = 1 if has_test else 0
    inside.select(first_line + PREDICTORS.index(chosen))


def draw_curves(canvas: Canvas, scene: Scene, name: str, close_up: bool = False) -> None:
    assert scene.predictors is not None
    result = scene.predictors.of[name]
    with_last = [] if close_up else [key("•", Ink.FRAME, "last")]
    is_line = name != "voted"  # a vote can bend, and so beat the best line
    ceiling = ceiling_key(scene) if is_line else []
    legend = [*ceiling, *with_last, caption("by step")]
    inside = canvas.panel(f"{name.capitalize()}: {percent(result.grade.accuracy)}", legend)
    curves = [(scene.predictors.of["last"].curve, Ink.FRAME), (result.curve, Ink.PLUS)]
    axis = ACCURACY_AXIS
    if close_up:  # leave out the start, to make room for the approach to the ceiling
        curves = [(result.curve[1:] or result.curve, Ink.PLUS)]
        lowest = min(accuracy for _, accuracy in curves[0][0])
        axis = replace(axis, low=min(math.floor(10 * lowest) / 10, 0.8))
    chart = Chart(inside, count_axis(scene.cursor.furthest), axis)
    if is_line:
        draw_ceiling(chart, scene)
    for curve, ink in curves:
        steps, accuracies = zip(*curve)
        chart.curve(steps, accuracies, ink)
    chart.mark(scene.predictors.step, result.grade.accuracy, Ink.ACCENT)
