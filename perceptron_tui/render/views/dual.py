"""The run in terms of α: how many updates each row has caused."""

import numpy as np

from perceptron_tui.arrays import Ints
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.numbers import abridged, equals, factor, number, vector
from perceptron_tui.render.plots.pictures import MAX_MARKED_ROWS, draw_run
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import dual_sum, similarities
from perceptron_tui.render.views.main import step_paragraphs
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import padded, verdict_paragraph


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    frame, problem = scene.frame, scene.problem
    left, right = two_panels(canvas, scene)
    picture = draw_run(left, scene, "Dual", [key("numbers:", Ink.ACCENT, "α")], numbered=False)
    used = np.flatnonzero(frame.alpha)
    used = used[np.argsort(-frame.alpha[used], kind="stable")]
    for row in used[:MAX_MARKED_ROWS]:
        ringed = frame.visit is not None and row == frame.visit.row
        picture.plane.tag(picture.area, row, str(frame.alpha[row]), Ink.ACCENT, 2 if ringed else 1)
    _draw_table(right, scene, used)

    kernel = "(K + 1)" if problem.bias else "K"
    paragraphs = [Paragraph(f"α counts each row's updates, and score(x) = η Σ α·y·{kernel}.")]
    if problem.model.shape:
        said = "α counts each row's updates. Each class's weights are a sum of those rows."
        return [Paragraph(said), *step_paragraphs(scene), verdict_paragraph(scene)]
    if problem.learner.start.any():
        paragraphs = [Paragraph("α counts each row's updates. The start w₀ adds to their sum.")]
    elif frame.visit is not None:
        row = frame.visit.row
        score = problem.space.score(frame.state, row)
        total = dual_sum(problem, frame.alpha, row, score)
        paragraphs.append(Paragraph(f"Row {row + 1:,} now scores {total}.", Ink.STRONG))
    if problem.has(Need.WEIGHTS) and len(used):
        paragraphs.append(Paragraph(_weights_as_sum(scene, used)))
    return [*paragraphs, verdict_paragraph(scene)._replace(optional=problem.has(Need.WEIGHTS))]


def _draw_table(canvas: Canvas, scene: Scene, used: Ints) -> None:
    frame, problem, room = scene.frame, scene.problem, canvas.height - 3
    shown, labels = sorted(used[:room].tolist()), problem.train.labels
    rows = [["row", "y", "α"]]
    rows += [
        [f"{row + 1:,}", problem.model.label_name(labels[row]), f"{frame.alpha[row]:,}"]
        for row in shown
    ]
    legend = [caption(f"largest {room}")] if len(used) > room else []
    if frame.visit is not None:
        rows[0].append("K + 1" if problem.bias else "K")
        for cells, value in zip(
            rows[1:], similarities(problem, np.array(shown, int), frame.visit.row)
        ):
            cells.append(number(value))
        dot = "K = dot product" if problem.has(Need.WEIGHTS) else "K"
        legend.append(caption(f"{dot} with row {frame.visit.row + 1:,}"))
    inside = padded(canvas.panel(f"α > 0 on {len(used):,} of {len(problem):,} rows", legend))
    inside.write_table(rows, [scene.classes.ink(labels[row]) for row in shown])


def _weights_as_sum(scene: Scene, used: Ints) -> str:
    frame, problem = scene.frame, scene.problem
    rows = np.sort(used)
    rows = rows if len(rows) <= 4 else rows[[0, 1, 2, -1]]
    weights = frame.alpha[rows] * problem.train.labels[rows]
    terms = [f"{factor(a)}·{vector(problem.point(row))}" for a, row in zip(weights, rows)]
    total = " + ".join(abridged(terms, 3))
    if problem.rule.rate != 1:
        total = f"{number(problem.rule.rate)}·({total})"
    formula = "η Σ α·y·x"
    if problem.learner.start.any():
        formula, total = f"w₀ + {formula}", f"{vector(problem.learner.start)} + {total}"
    sign = equals(*frame.state[:50], *problem.features[rows, :4].ravel())
    return f"w = {formula} = {total} {sign} {vector(frame.state)}."
