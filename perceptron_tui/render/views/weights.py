"""The weights: as bars, as a table of classes, or as pictures."""

import numpy as np

from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, padded
from perceptron_tui.render.cells.pixels import has_tones
from perceptron_tui.render.numbers import number
from perceptron_tui.render.plots.charts import draw_signed_bar
from perceptron_tui.render.plots.images import change_marks, draw_page, mean_pages, most_relevant
from perceptron_tui.render.plots.plane import axis_name
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.words import draw_top
from perceptron_tui.render.views.main import draw_points, step_paragraphs
from perceptron_tui.render.views.view import two_panels
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import shorten

_COLUMN = 8  # holds any weight from 0.01 to 10 million, and a space
_VERB = len(" gains")
_LEAST_PICTURE = 30


def draw(canvas: Canvas, scene: Scene, turns: int = 0) -> list[Paragraph]:
    """`turns` is how many times the page of pictures has been turned."""
    if scene.shows_words:
        draw_top(canvas, scene)
        return step_paragraphs(scene)
    if scene.problem.image is not None:
        return _draw_pictures(canvas, scene, turns)
    if scene.problem.model.shape:
        return _draw_classes(canvas, scene)
    left, right = two_panels(canvas, scene, canvas.width // 2)
    draw_points(left, scene)
    problem, w = scene.problem, scene.problem.notation.weights(scene.frame.state)
    names = scene.cached("weight names", None, lambda: _names(problem))
    room = right.height - 2
    shown = np.sort(np.argsort(-np.abs(w), kind="stable")[:room])
    legend = [caption(f"the largest {room} of {len(w):,}")] if len(w) > room else []
    inside = padded(right.panel("Weights", legend))
    labels = [shorten(names[j], inside.width // 3) for j in shown]
    values = [number(w[j]) for j in shown]
    start = max(map(inside.measure, labels)) + 1
    half = max((inside.width - start - max(9, *map(len, values)) - 2) // 2, 1)
    spacing = 2 if 2 * len(shown) <= room else 1
    for i, j in enumerate(shown):
        y = i * spacing
        inside.write(0, y, labels[i])
        draw_signed_bar(inside, start + half, y, half * (w[j] / (np.abs(w).max() or 1)))
        inside.write_right(y, values[i])
    hides = "Bars hide scale: a small weight on a large feature can matter most."
    return [*step_paragraphs(scene), Paragraph(hides, Ink.FAINT, optional=True)]


def _names(problem: Problem) -> list[str]:
    inputs = [axis_name(problem, j) for j in range(problem.train.dim)]
    added = problem.feature_map.names[len(inputs) :]
    return problem.notation.arranged([*inputs, *added], problem.notation.noun)


def picture_pages(canvas: Canvas, problem: Problem) -> list[range | None]:
    """Groups of classes beside their means, and then all the weights alone."""
    return [*mean_pages(canvas, problem), None]


def _draw_pictures(canvas: Canvas, scene: Scene, turns: int) -> list[Paragraph]:
    pages = picture_pages(canvas, scene.problem)
    page = pages[turns % len(pages)]
    whom = "each class" if scene.problem.model.shape else "+1"
    draw_page(canvas, scene, f"Which pixels count for {whom}?", page)
    up, down = ("blue", "orange") if has_tones(canvas.theme) else ("solid", "dotted")
    how = f"Ink raises the score where the weights are {up}, and lowers it where they are {down}."
    if page is not None:
        how = f"Each pair shows a class's mean picture, and then its weights. {how}"
    return [Paragraph(how, Ink.SECOND, optional=True), *step_paragraphs(scene)]


def _draw_classes(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    needed = 4 + _names_width(canvas, scene) + _column(scene) * len(scene.problem.weight_names)
    if canvas.width - needed >= _LEAST_PICTURE:
        left, canvas = two_panels(canvas, scene, min(canvas.width - needed, canvas.width // 2))
        draw_points(left, scene)
    _draw_table(canvas, scene)
    return step_paragraphs(scene)


def _column(scene: Scene) -> int:
    """The least width of a column. The word "threshold" is longer than most weights."""
    problem = scene.problem
    return max(_COLUMN, len(problem.notation.noun) + 1 if problem.bias else 0)


def _names_width(canvas: Canvas, scene: Scene) -> int:
    marks = scene.classes.marks(canvas.theme)
    return 2 + max(canvas.measure(mark.meaning) for mark in marks) + _VERB


def _draw_table(canvas: Canvas, scene: Scene) -> None:
    problem, notation = scene.problem, scene.problem.notation
    weights = notation.weights(problem.space.vectors(scene.frame.state))
    changed = change_marks(scene.frame.visit)
    classes = most_relevant(len(weights), canvas.height - 3, changed)
    start = _names_width(canvas, scene)
    room = canvas.width - 4 - start
    by_size = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[: room // _column(scene)]
    widest = max((len(number(w)) for w in weights[classes][:, by_size].ravel()), default=0)
    columns = np.sort(by_size[: max(room // max(widest + 1, _column(scene)), 1)])
    legend = []
    if len(classes) < len(weights):
        legend.append(caption(f"{len(classes)} of {len(weights)} classes"))
    if len(columns) < weights.shape[1]:
        legend.append(caption(f"the largest {len(columns)} of {weights.shape[1]:,} weights"))
    inside = padded(canvas.panel("Each class's weights", legend))
    spacing = min((inside.height - 1) // max(len(classes), 1), 3)
    pitch = min(room // max(len(columns), 1), 16)
    names = notation.arranged(problem.feature_map.names, notation.noun)
    cells = [inside.part(start + i * pitch + 1, width=pitch - 1) for i in range(len(columns))]
    for cell, j in zip(cells, columns):
        cell.write_right(0, names[j], Ink.FAINT)
    marks, largest = scene.classes.marks(canvas.theme), float(np.abs(weights).max())
    for i, k in enumerate(classes):
        y = 1 + i * spacing
        x = inside.write(0, y, f"{marks[k].glyph} {marks[k].meaning}", marks[k].ink)
        if k in changed:
            inside.write(x + 1, y, *changed[k])
            inside.part(x + 1, width=_VERB - 1).select(y)
        for cell, w in zip(cells, weights[k, columns]):
            cell.write_right(y, number(w), Ink.STRONG if k in changed else Ink.TEXT)
            if spacing > 1:
                half = (cell.width - 1) // 2
                draw_signed_bar(cell, cell.width - 1 - half, y + 1, half * (w / (largest or 1)))
