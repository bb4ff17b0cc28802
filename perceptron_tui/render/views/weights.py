"""The weights: as bars, as a table of classes, or as pictures."""

import numpy as np

from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import number
from perceptron_tui.render.plots.images import draw_images
from perceptron_tui.render.plots.plane import axis_name
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scatter import class_ink
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.views import class_weights
from perceptron_tui.render.views.main import draw_points, step_paragraphs
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import padded
from perceptron_tui.text import shorten

_PIXELS = "A score adds up each pixel times the weight in its place, and any bias."


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    if scene.problem.image is not None:
        draw_images(canvas, scene)
        return [*step_paragraphs(scene), Paragraph(_PIXELS, Ink.FAINT, optional=True)]
    if scene.problem.model.shape:
        return class_weights.draw(canvas, scene)
    left, right = two_panels(canvas, scene, canvas.width // 2)
    draw_points(left, scene)
    problem, w = scene.problem, scene.frame.state
    names = [*problem.feature_map.names, "bias"]
    room = right.height - 2
    shown = np.sort(np.argsort(-np.abs(w), kind="stable")[:room])
    legend = [caption(f"the largest {room} of {len(w):,}")] if len(w) > room else []
    inside = padded(right.panel("Weights", legend))
    labels = [axis_name(problem, j) if j < problem.train.dim else names[j] for j in shown]
    labels = [shorten(label, inside.width // 3) for label in labels]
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
