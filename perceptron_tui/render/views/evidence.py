"""Why the verdict is true: a separator, or a witness that none exists."""

from itertools import combinations

import numpy as np

from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.images import draw_images, draw_weight_images
from perceptron_tui.render.plots.pictures import (
    MAX_MARKED_ROWS,
    Picture,
    draw_run,
    open_picture,
)
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scatter import class_ink, key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.numbers import vector
from perceptron_tui.render.prose.sentences import TWO_MIXES, witness_rows, witness_sentence
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import (
    HELD_BACK,
    Placeholder,
    padded,
    verdict_is_open,
    verdict_paragraph,
)
from perceptron_tui.text import shorten
from perceptron_tui.theory.margin import Verdict

_MIX = "A mix is an average of rows, in which each counts by its share."
_SHARE = "u is built from those rows, and each counts in it by its share."


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    left, right = two_panels(canvas, scene)
    verdict = scene.findings.verdict
    held_back = scene.controls.held_back
    # A witness needs neither δ nor the bound.
    too_soon = held_back == "verdict" or (held_back and scene.findings.separable)
    if too_soon or not verdict_is_open(scene) or verdict is None or verdict.separable is None:
        if scene.shows_images:
            draw_images(left, scene)
        else:
            draw_run(left, scene)
        why = HELD_BACK if too_soon else "There is no verdict to give evidence for."
        Placeholder("Evidence", why).draw(right)
        return [verdict_paragraph(scene)]
    if verdict.separable:
        if scene.shows_images and verdict.separator is not None:
            draw_weight_images(left, scene.problem, verdict.separator, "The separator u")
        else:
            draw_run(left, scene, "w and u", separator=True)
        _draw_rows(right, scene, verdict, "Rows at the margin δ")
        said = _separator_sentence(scene, verdict)
        meaning = _SHARE if verdict.margin_is_best else ""
    else:
        legend = [key("[ ]", Ink.ACCENT, "witness")]
        if not verdict.rivals:
            legend.append(key("*", Ink.STRONG, "both mixes"))
        _draw_witness(open_picture(left, scene, "Witness", legend, numbered=False), scene, verdict)
        _draw_rows(right, scene, verdict, "The witness")
        said = witness_sentence(scene.findings)
        is_two_mixes = scene.problem.bias and not verdict.rivals
        meaning = "" if len(verdict.rows) < 2 else TWO_MIXES if is_two_mixes else _MIX
    glossary = [Paragraph(meaning, Ink.FAINT, optional=True)] if meaning else []
    return [verdict_paragraph(scene), Paragraph(said), *glossary]


def _separator_sentence(scene: Scene, verdict: Verdict) -> str:
    u, measure = "u", "y·score"
    if verdict.parts and verdict.against is not None:
        u = f"u, for {scene.problem.model.label_name(verdict.against)} against the rest"
    elif scene.problem.model.shape:
        measure = "lead of a row's class over a rival"
    elif verdict.heights is None and verdict.separator is not None:
        u = f"u ≈ {vector(verdict.separator)}"
    if not verdict.margin_is_best:
        return f"Checked on every row: under {u}, of length 1, each {measure} is at least δ."
    return (
        f"The margin δ is the least {measure} under the best weights of length 1, {u}. "
        "The rows in the table have exactly δ."
    )


def _draw_witness(picture: Picture, scene: Scene, verdict: Verdict) -> None:
    plane, area, problem = picture.plane, picture.area, scene.problem
    rows, mixture = np.array(verdict.rows), np.array(verdict.coefficients)
    signs = scene.findings.signs
    is_two_mixes = signs is not None  # many classes' mix is 0 only among their weights
    labels = rows if signs is None else signs[rows]
    for label in (1, -1) if is_two_mixes else ():
        pairs = np.array(list(combinations(plane.xy[rows[labels == label][:6]], 2)))
        if len(pairs):
            area.dots(plane.viewport.strokes(pairs[:, 0], pairs[:, 1]), class_ink(label))
    plane.points(area)
    for row in verdict.rows[:MAX_MARKED_ROWS]:
        plane.ring(area, row, "[]", Ink.ACCENT)
    if is_two_mixes and problem.bias and len(rows) > 2:
        meeting = 2 * mixture[labels > 0] @ plane.xy[rows[labels > 0]]
        meeting[1] *= plane.dim > 1
        x, y = plane.viewport.cells(meeting).tolist()
        area.put(x, y, "*", Ink.STRONG)
    for row in dict.fromkeys(verdict.rows[:8]):
        plane.tag(area, row, str(row + 1), Ink.ACCENT, spacing=2)
    picture.mark_points()


def _draw_rows(canvas: Canvas, scene: Scene, verdict: Verdict, title: str) -> None:
    labels, room = scene.problem.train.labels, canvas.height - 3
    more = [caption(f"and {len(verdict.rows) - room:,} more")] if len(verdict.rows) > room else []
    inside = padded(canvas.panel(title, more or [caption("shares sum to 1")]))
    rows = witness_rows(scene.findings)[: room + 1]
    most = max((inside.width - 17) // 2, 5)
    rows = [[row, *(shorten(name, most) for name in names), share] for row, *names, share in rows]
    inside.write_table(rows, [scene.classes.ink(labels[row]) for row in verdict.rows[:room]])
