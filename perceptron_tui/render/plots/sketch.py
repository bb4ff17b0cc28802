"""The pad on which the user draws a picture, beside each class's score for it."""

import numpy as np

from perceptron_tui.core import NO_CLASS
from perceptron_tui.data.sketch import SIDE, Likeness, Sketch
from perceptron_tui.render.cells import Canvas, Ink, Paragraph
from perceptron_tui.render.numbers import rounded
from perceptron_tui.render.plots.charts import draw_signed_bar
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.support import printable, shorten


def _zoom(canvas: Canvas) -> int:
    return max(min((canvas.height - 2) // SIDE, (canvas.width // 2 - 2) // (2 * SIDE)), 1)


def square_at(canvas: Canvas, x: int, y: int) -> tuple[int, int]:
    """The row and column of the pad under this cell of the screen."""
    return (y - canvas.top - 1) // _zoom(canvas), (x - canvas.left - 1) // (2 * _zoom(canvas))


def draw_sketch(canvas: Canvas, scene: Scene, sketch: Sketch) -> list[Paragraph]:
    problem, zoom = scene.problem, _zoom(canvas)
    left, right = canvas.beside(2 * zoom * SIDE + 2)
    pad = left.panel("Draw here").part(height=zoom * SIDE)
    pad.fill(np.s_[::zoom, :: 2 * zoom], "·", Ink.FRAME)
    pad.fill(np.kron(sketch.inked, np.ones((zoom, 2 * zoom), bool))[: pad.height], "█", Ink.STRONG)
    row, column = sketch.pen
    pad.write(2 * zoom * column, zoom * row, "[]" if sketch.is_down else "()", Ink.ACCENT)
    inside = right.panel("Each class's score")
    keys = Paragraph("Drag the mouse, or use the arrows. Enter lowers or lifts the pen.", Ink.FAINT)
    if not sketch.inked.any():
        return [keys]
    point = scene.cached("likeness", None, lambda: Likeness(problem.train)).point(sketch)
    features = problem.feature_map(problem.scaled(point[None]))
    scores = problem.space.scorer(features)(scene.frame.state)
    winner, scores = int(problem.model.predict(scores)[0]), np.nan_to_num(scores[0])
    scores = scores if problem.model.shape else np.array([-scores, scores])
    shown = sorted(np.argsort(-scores, kind="stable")[: inside.height].tolist())
    half, spacing = (inside.width - 22) // 2, max(inside.height // len(shown), 1)
    for i, k in enumerate(shown):
        y, ink = min(spacing, 3) * i, Ink.STRONG if k == winner else Ink.FAINT
        inside.write(1, y, f"{shorten(problem.train.classes[k], 5):5} {rounded(scores[k]):>9}", ink)
        draw_signed_bar(inside, 18 + half, y, half * (scores[k] / (np.abs(scores).max() or 1)))
        if k == winner:
            inside.part(width=17).select(y)
    if not scene.frame.has_boundary:
        return [Paragraph("The weights are still 0, so every score is 0. Press r to train."), keys]
    read = "No class has the highest score"
    if winner != NO_CLASS:
        read = f"It reads this as {printable(problem.train.classes[winner])}"
    return [Paragraph(f"{read}. Your drawing is first centred and resized.", Ink.STRONG), keys]
