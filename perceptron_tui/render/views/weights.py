"""The weights: as bars, as a table of classes, or as pictures."""

import numpy as np

from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.pixels import has_tones
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import number
from perceptron_tui.render.plots.images import draw_page, mean_pages
from perceptron_tui.render.plots.plane import axis_name
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scatter import class_ink
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.words import draw_top
from perceptron_tui.render.views import class_weights
from perceptron_tui.render.views.main import draw_points, step_paragraphs
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import padded
from perceptron_tui.simulation.problem import Problem
from perceptron_tui.text import shorten


def draw(canvas: Canvas, scene: Scene, turns: int = 0) -> list[Paragraph]:
    """`turns` is how many times the page of pictures has been turned."""
    if scene.shows_words:
        draw_top(canvas, scene)
        return step_paragraphs(scene)
    if scene.problem.image is not None:
        return _draw_pictures(canvas, scene, turns)
    if scene.problem.model.shape:
        return class_weights.draw(canvas, scene)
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
        y, length = i * spacing, int(np.ceil(half * abs(w[j]) / (np.abs(w).max() or 1)))
        inside.write(0, y, labels[i])
        inside.write(start + half + (1 if w[j] > 0 else -length), y, "█" * length, class_ink(w[j]))
        inside.put(start + half, y, "│", Ink.FRAME)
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
    colours = Paragraph(how, Ink.SECOND, optional=True)
    return [colours, *step_paragraphs(scene)]
