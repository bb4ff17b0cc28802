"""The convergence proof, live: kηδ ≤ w·u ≤ ‖w‖ ≤ ηR√k."""

import numpy as np

from perceptron_tui.analysis.report import proof_limits, proof_report
from perceptron_tui.render.cells.canvas import Canvas, Paragraph
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.charts import Axis, Chart
from perceptron_tui.render.plots.images import draw_weight_images
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.progress import caption
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.numbers import amount, equals
from perceptron_tui.render.prose.sentences import proof_sentence
from perceptron_tui.render.views.panels import two_panels
from perceptron_tui.render.views.view import (
    HELD_BACK,
    Placeholder,
    verdict_is_open,
    verdict_paragraph,
)
from perceptron_tui.simulation.frame import Frame

_PLAIN_SCALE_UP_TO = 40
_SYMBOLS = "k counts updates, η is the learning rate, δ the margin, ‖w‖ the length of w."


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    left, right = two_panels(canvas, scene, canvas.width * 11 // 20)
    _draw_separator(right, scene)
    findings, frame, bound = scene.findings, scene.frame, scene.findings.bound
    if scene.controls.held_back:
        Placeholder("The proof", HELD_BACK).draw(left)
        return [verdict_paragraph(scene)]
    if not verdict_is_open(scene) or bound is None:
        text = "The proof measures w against a separator u, so it needs data known to be separable."
        Placeholder("The proof", text).draw(left)
        return [verdict_paragraph(scene)]
    textbook = scene.problem.is_textbook
    floor_name, ceiling_name = ("kηδ", "ηR√k") if textbook else ("floor", "ceiling")
    _draw_chart(left, scene, bound, floor_name, ceiling_name)

    proof = proof_report(frame, findings)
    assert proof is not None
    why = "Each update adds at least ηδ to w·u, and at most η²R² to ‖w‖²."
    if not textbook:
        why = (
            "From a start w₀, with update margin γ, the floor is w₀·u + kηδ and the ceiling "
            "√(‖w₀‖² + k(η²R² + 2ηγ))."
        )
    if scene.problem.model.shape:
        why = f"Here w is all the classes' weights end to end, and R = √2·max ‖x‖. {why}"
    meeting = f"k {equals(bound)} {amount(bound)}"
    return [
        Paragraph(proof_sentence(proof, frame.updates), Ink.STRONG),
        Paragraph(f"{why} The outer curves meet at {meeting}, so no run gets past it."),
        Paragraph(_SYMBOLS, Ink.FAINT, optional=True),
        verdict_paragraph(scene)._replace(optional=True),
    ]


def _draw_separator(canvas: Canvas, scene: Scene) -> None:
    u = scene.findings.separator
    if not scene.shows_images:
        draw_run(canvas, scene, "w and u", separator=True)
    elif u is not None and verdict_is_open(scene):
        draw_weight_images(canvas, scene.problem, u, "The separator u")
    else:
        draw_weight_images(canvas, scene.problem, scene.frame.state, "The weights w")


def _draw_chart(canvas: Canvas, scene: Scene, bound: float, floor: str, ceiling: str) -> None:
    findings, run, updates = scene.findings, scene.cursor.run, scene.frame.updates
    log, end = bound > _PLAIN_SCALE_UP_TO, max(bound, 1)
    ks = np.geomspace(1, end, 40) if log else np.linspace(0, end, 40)
    floors, ceilings = np.array([proof_limits(findings, k) for k in ks]).T
    top = ceilings[-1]
    bottom = max(floors[0], top / end, top * 1e-200) if log else min(floors[0], 0)
    scale = caption("by update k, log scales" if log else "by update k")
    inside = canvas.panel(f"{floor} ≤ w·u ≤ ‖w‖ ≤ {ceiling}", [scale])
    chart = Chart(inside, Axis(float(log), end, log, whole=True), Axis(bottom, top, log))
    chart.curve(ks, ceilings, Ink.WRONG)
    chart.curve(ks, floors, Ink.FAINT)

    known = scene.cached("proof", None, dict)
    # The same marks whatever the moment, so each is worked out once.
    marks = np.unique(np.geomspace(1, end, 80).round())
    taken = [int(k) for k in marks if k < updates] + [updates]
    if not log:
        taken.insert(0, 0)
    for k in taken:
        if k not in known:
            frame = Frame(run, run.log.step_of(k))
            known[k] = findings.along_separator(frame.state), frame.length
    along, length = np.array([known[k] for k in taken]).T
    chart.curve(taken, along, Ink.PLUS)
    chart.curve(taken, length, Ink.MINUS, dashed=True)  # the two often run through the same cells
    if updates or not log:
        chart.mark(updates, length[-1], Ink.MINUS, "•")
        chart.mark(updates, along[-1], Ink.PLUS)
        if chart.row(length[-1]) == chart.row(along[-1]):
            beside = chart.column(updates) + (1 if updates < end / 2 else -1)
            chart.area.put(beside, chart.row(length[-1]), "•", Ink.MINUS)
    area = chart.area
    area.write_right(area.height - 3, "• ‖w‖", Ink.MINUS)
    area.write_right(area.height - 2, "◆ w·u", Ink.PLUS)
    area.write_right(area.height - 1, f"below: {floor}", Ink.FAINT)
    area.write(0, 0, f"above: {ceiling}", Ink.WRONG)
