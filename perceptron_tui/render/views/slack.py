"""The least-slack linear programme, and the fewest errors."""

import numpy as np

from perceptron_tui.analysis.grading import Grade
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.legend import wrong_key
from perceptron_tui.render.plots.pictures import Picture, open_picture
from perceptron_tui.render.plots.progress import caption, draw_accuracy
from perceptron_tui.render.plots.scatter import class_ink, key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.arithmetic import boundary_name
from perceptron_tui.render.prose.numbers import number
from perceptron_tui.render.prose.sentences import fewest_errors_sentence, optima_sentence
from perceptron_tui.render.views.panels import three_panels
from perceptron_tui.render.views.predictors import draw_curves, why_no_results
from perceptron_tui.render.views.view import Placeholder, padded, verdict_is_open, verdict_paragraph
from perceptron_tui.text import count
from perceptron_tui.theory.slack import Slack

_MAX_WHISKERS = 300


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    findings, slack = scene.findings, scene.findings.slack
    left, top, bottom, right = three_panels(canvas, scene)
    legend = [
        key("─", Ink.SECOND, "slack"),
        wrong_key(left, scene.classes),
        key("╌", Ink.FRAME, "w now"),
    ]
    picture = open_picture(left, scene, "Least slack", legend, numbered=False)
    if not verdict_is_open(scene) or slack is None:
        picture.plane.points(picture.area)
        picture.mark_points()
        unsolved = "Rounding kept the two optima apart." if findings.complete else "Solving…"
        text = "It would give the verdict away." if scene.controls.hide_verdict else unsolved
        Placeholder("Least slack", findings.why_no_slack() or text).draw(right)
        return [verdict_paragraph(scene)]
    _draw_programme(picture, scene, slack)
    picture.mark_points()
    if why_no_results(scene):
        draw_accuracy(top, scene)
    else:
        draw_curves(top, scene, "pocket", close_up=True)
    _draw_table(bottom, scene, slack)
    said = f"Slack ξ is how far a row's y·score falls short of 1. {optima_sentence(slack)}"
    if np.abs(slack.weights[: len(scene.problem.feature_map)]).max() < 1e-9:
        said += " Its best weights score every point alike, so they have no line."
    else:
        errors = count(_grade(scene, slack).errors, "error")
        said += f" The bright {boundary_name(scene.problem)} is this programme's, with {errors}."
    return [Paragraph(said), Paragraph(fewest_errors_sentence(findings), Ink.SECOND)]


def _grade(scene: Scene, slack: Slack) -> Grade:
    return scene.cached("slack grade", None, lambda: scene.on_train.weights(slack.weights))


def _draw_programme(picture: Picture, scene: Scene, slack: Slack) -> None:
    plane, area, frame, grade = picture.plane, picture.area, scene.frame, _grade(scene, slack)
    scores, wrong = grade.scores, grade.wrong
    field = plane.field(slack.weights)
    plane.shade(area, field)
    plane.boundary(area, plane.field(frame.state), Ink.FRAME)
    rows = np.argsort(-slack.slacks)[: min(np.count_nonzero(slack.slacks), _MAX_WHISKERS)]
    normal = np.append(slack.weights[: plane.dim], 0)[:2]
    whiskers = plane.is_flat and plane.dim <= 2 and normal @ normal > 1e-18
    if whiskers and len(rows):
        # Each whisker ends where its point would have to be to need no slack.
        moves = np.outer(slack.slacks[rows] * plane.labels[rows], normal / (normal @ normal))
        area.dots(plane.viewport.strokes(plane.xy[rows], plane.xy[rows] + moves), Ink.SECOND)
    plane.boundary(area, field, Ink.STRONG)
    plane.points(area, wrong if scores.any() else None, scores)
    visited = None if frame.visit is None else frame.visit.row
    if visited is not None:
        is_wrong = bool(scores.any() and wrong[visited])
        plane.ring(area, visited, "()", Ink.ACCENT, is_wrong, scores[visited])
    for row in [] if whiskers else rows[:12]:
        plane.tag(area, row, f"{slack.slacks[row]:.1f}", Ink.SECOND, 2 if row == visited else 1)


def _draw_table(canvas: Canvas, scene: Scene, slack: Slack) -> None:
    needy = np.count_nonzero(slack.slacks)
    title = f"{needy:,} of {len(scene.problem):,} rows need slack"
    inside = padded(canvas.panel(title, [caption("analyze lists them all")]))
    shown = np.argsort(-slack.slacks, kind="stable")[: min(needy, max(inside.height - 1, 0))]
    rows = [[f"{i + 1:,}", number(slack.slacks[i]), number(slack.multipliers[i])] for i in shown]
    inks = [class_ink(scene.problem.train.labels[i]) for i in shown]
    inside.write_table([["row", "slack ξ", "dual a"], *rows], inks)
