"""The convergence proof, live: kηδ ≤ w·u ≤ ‖w‖ ≤ ηR√k."""

from perceptron_tui.analysis.report import proof_report
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, padded
from perceptron_tui.render.numbers import amount, at_most, equals, stated
from perceptron_tui.render.plotdata.curves import Curves, Role
from perceptron_tui.render.plotdata.progress import Measured, proof_curves
from perceptron_tui.render.plots.charts import ROLE_INKS, ROLE_MARKS, draw_curves
from perceptron_tui.render.plots.images import draw_weight_images
from perceptron_tui.render.plots.pictures import draw_run
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.words import draw_top_words
from perceptron_tui.render.views.view import (
    HELD_BACK,
    NO_PICTURE,
    Placeholder,
    enlarged,
    verdict_is_open,
    verdict_paragraph,
)

_TITLE = "Why must it stop?"
_KEY_WIDTH, _KEY_HEIGHT = 32, 13
_MEANINGS = {
    Role.UPPER_LIMIT: ("ceiling", "the most that ‖w‖ can be"),
    Role.LENGTH: ("length", "the length of w"),
    Role.ALONG: ("along", "how far w goes along u"),
    Role.LIMIT: ("floor", "the least that w·u can be"),
}


def _has_proof(scene: Scene) -> bool:
    is_shown = verdict_is_open(scene) and not scene.controls.held_back
    return is_shown and scene.findings.bound is not None


def shows_points(canvas: Canvas, scene: Scene) -> bool:
    return canvas.height >= 2 * _KEY_HEIGHT or not _has_proof(scene)


def draw(canvas: Canvas, scene: Scene) -> list[Paragraph]:
    findings, frame, bound = scene.findings, scene.frame, scene.findings.bound
    if bound is None or not _has_proof(scene):
        text = "The proof measures w against a separator u, so it needs data known to be separable."
        left, right = enlarged(canvas, scene.controls.enlarged_panel, *canvas.beside(_KEY_WIDTH))
        Placeholder(_TITLE, HELD_BACK if scene.controls.held_back else text).draw(left)
        _draw_separator(right, scene)
        return [verdict_paragraph(scene)]

    left, right = canvas.beside(canvas.width - max(_KEY_WIDTH, canvas.width * 2 // 5))
    panels = [left, *right.above(_KEY_HEIGHT)] if shows_points(canvas, scene) else [left, right]
    chart, values, *points = enlarged(canvas, scene.controls.enlarged_panel, *panels)
    known: Measured = scene.cached("proof", None, dict)
    curves = proof_curves(frame, findings, known)
    scale = caption("by update k, log scales" if curves.x.log else "by update k")
    drawn = draw_curves(chart.panel(_TITLE, [scale]), curves)
    # The outer curves share their last few cells, so the place where they truly meet is marked.
    drawn.letter(bound, curves.y.high, Ink.STRONG, "*")
    _draw_values(values, scene, curves)
    for panel in points:
        _draw_separator(panel, scene)

    return [
        Paragraph(
            "Each update adds to w·u faster than ‖w‖ can grow, yet w·u can never pass ‖w‖. "
            f"So it must stop within {at_most(bound)} updates."
        ),
        Paragraph(
            "w·u and ‖w‖ must stay between the two outer curves. Those meet at *, where "
            f"k {equals(bound)} {amount(bound)}, so the run cannot make more updates than that.",
            optional=True,
        ),
        verdict_paragraph(scene),
        Paragraph(_why(scene), Ink.FAINT, optional=True),
    ]


def _why(scene: Scene) -> str:
    why = (
        "Each update adds at least ηδ to w·u, and at most η²R² to ‖w‖². "
        "Here η is the learning rate, and δ is the margin."
    )
    if not scene.problem.is_textbook:
        why = (
            "From a start w₀, with update margin γ, the floor is w₀·u + kηδ and the ceiling "
            "√(‖w₀‖² + k(η²R² + 2ηγ))."
        )
    if scene.problem.model.shape:
        why = f"Here w is all the classes' weights end to end, and R = √2·max ‖x‖. {why}"
    return why


def _draw_values(canvas: Canvas, scene: Scene, curves: Curves) -> None:
    """The four curves at this moment, in the order in which they lie."""
    proof = proof_report(scene.frame, scene.findings)
    assert proof is not None
    inside = padded(canvas.panel(f"At k = {scene.frame.updates:,}"))
    names = {series.role: series.name for series in curves.series}
    for place, (role, (part, meaning)) in enumerate(_MEANINGS.items()):
        glyph, _ = ROLE_MARKS.get(role, ("─", None))
        inside.write(0, 2 * place, f"{glyph} {stated(names[role], proof[part])}", ROLE_INKS[role])
        inside.write(2, 2 * place + 1, meaning, Ink.FAINT)
    verdict = scene.findings.verdict
    which = "the best" if verdict is not None and verdict.margin_is_best else "a"
    said = f"u is {which} separator, of length 1."
    if proof["angle"] is not None:
        said += f" w is {proof['angle']:.0f}° from it."
    inside.part(y=2 * len(_MEANINGS) + 1).write_paragraphs([Paragraph(said)])


def _draw_separator(canvas: Canvas, scene: Scene) -> None:
    u = scene.findings.separator
    if scene.has_no_picture:
        NO_PICTURE.draw(canvas)
    elif scene.shows_words:
        draw_top_words(canvas, scene, scene.frame.state, title="The weights w")
    elif not scene.shows_images:
        draw_run(canvas, scene, "w and u", separator=True)
    elif u is not None and verdict_is_open(scene):
        draw_weight_images(canvas, scene.problem, u, "The separator u")
    else:
        draw_weight_images(canvas, scene.problem, scene.frame.state, "The weights w")
