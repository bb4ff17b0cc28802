"""Can any line separate these points? The classes' hulls, and if not, the least slack."""

from perceptron_tui.render.cells import Canvas, Ink, Paragraph, caption, padded
from perceptron_tui.render.numbers import number, vector
from perceptron_tui.render.plotdata.separation import SeparationPlot, SlackPlot
from perceptron_tui.render.plots.progress import draw_predictor_curves
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.separation import draw_hulls, draw_slack, separation_of, slack_of
from perceptron_tui.render.prose.arithmetic import boundary_name
from perceptron_tui.render.prose.sentences import (
    TWO_MIXES,
    fewest_errors_sentence,
    optima_sentence,
    witness_rows,
    witness_sentence,
)
from perceptron_tui.render.views.main import draw_points
from perceptron_tui.render.views.view import (
    HELD_BACK,
    Placeholder,
    columns,
    enlarged,
    two_panels,
    verdict_is_open,
    verdict_paragraph,
)
from perceptron_tui.setup.problem import Problem
from perceptron_tui.support import count, shorten
from perceptron_tui.theory.margin import Verdict

_MIX = "A mix is an average of rows, in which each counts by its share."
_SHARE = "u is built from those rows, and each counts in it by its share."
_TALL = 26  # lines; from here on, both pictures fit above their numbers
_DETAILS = 10  # lines
_HULL = "A hull is the smallest convex shape around a class."


def shows_slack(scene: Scene) -> bool:
    findings = scene.findings
    return verdict_is_open(scene) and findings.separable is False and findings.slack is not None


def shows_pocket(canvas: Canvas, scene: Scene, slack_first: bool) -> bool:
    return shows_slack(scene) and (slack_first or canvas.height >= _TALL)


def draw(canvas: Canvas, scene: Scene, slack_first: bool = False) -> list[Paragraph]:
    findings, verdict, held_back = scene.findings, scene.findings.verdict, scene.controls.held_back
    # A witness needs neither δ nor the bound.
    too_soon = held_back == "verdict" or (held_back and findings.separable)
    if too_soon or not verdict_is_open(scene) or verdict is None or verdict.separable is None:
        left, right = two_panels(canvas, scene)
        draw_points(left, scene)
        why = "The answer is hidden." if scene.controls.hide_verdict else "There is no answer yet."
        Placeholder(question(scene.problem), HELD_BACK if too_soon else why).draw(right)
        return [verdict_paragraph(scene)]
    slack = findings.slack if shows_slack(scene) else None
    if slack is None:
        left, right = two_panels(canvas, scene)
        draw_hulls(left, scene)
        _draw_answer(right, scene, verdict)
        said = _verdict_paragraphs(scene, verdict)
        return [*said, Paragraph(_why_no_slack(scene), Ink.FAINT)] if slack_first else said
    plot = slack_of(scene, slack)
    _draw_with_slack(canvas, scene, verdict, plot, slack_first)
    explained = slack_sentence(scene.problem, plot)
    if slack_first:
        line, points = boundary_name(scene.problem), count(plot.grade.errors, "point")
        wrong = f"The weights that fall least short misclassify {points}."
        return [
            Paragraph(f"No {line} gets every point right. {wrong}", optional=True),
            Paragraph(explained),
            Paragraph(optima_sentence(slack), optional=True),
            Paragraph(fewest_errors_sentence(findings), Ink.SECOND, optional=True),
        ]
    said = _verdict_paragraphs(scene, verdict)
    return [*said[:2], Paragraph(explained, optional=True)] if plot.has_boundary else said


def _draw_with_slack(
    canvas: Canvas, scene: Scene, verdict: Verdict, plot: SlackPlot, slack_first: bool
) -> None:
    chosen, half = scene.controls.enlarged_panel, canvas.width // 2
    if canvas.height >= _TALL:
        top, bottom = canvas.above(canvas.height - _DETAILS)
        first, rest = bottom.beside(half)
        panels = enlarged(canvas, chosen, *top.beside(half), first, *rest.beside(rest.width // 2))
        draw_hulls(panels[0], scene)
        draw_slack(panels[1], scene, plot)
        _draw_answer(panels[2], scene, verdict)
        draw_predictor_curves(panels[3], scene, "pocket", close_up=True)
        _draw_slack_rows(panels[4], scene, plot)
    elif slack_first:
        left, right = columns(canvas)
        left, top, bottom = enlarged(canvas, chosen, left, *right.above(right.height - 6))
        draw_slack(left, scene, plot)
        draw_predictor_curves(top, scene, "pocket", close_up=True)
        _draw_slack_rows(bottom, scene, plot)
    elif plot.has_boundary:
        left, right = two_panels(canvas, scene, half)
        draw_hulls(left, scene)
        draw_slack(right, scene, plot)
    else:
        left, right = two_panels(canvas, scene)
        draw_hulls(left, scene)
        _draw_answer(right, scene, verdict)


def _verdict_paragraphs(scene: Scene, verdict: Verdict) -> list[Paragraph]:
    if verdict.separable:
        said = [verdict_paragraph(scene), Paragraph(separator_sentence(scene.problem, verdict))]
        if verdict.margin_is_best:
            said.append(Paragraph(_SHARE, Ink.FAINT, optional=True))
        return said
    said = [verdict_paragraph(scene), Paragraph(witness_sentence(scene.findings))]
    if len(verdict.rows) > 1:
        is_two_mixes = scene.problem.bias and not verdict.rivals
        said.append(Paragraph(TWO_MIXES if is_two_mixes else _MIX, Ink.FAINT, optional=True))
    return said


def _why_no_slack(scene: Scene) -> str:
    findings = scene.findings
    if why := findings.why_no_slack():
        return why
    if findings.separable:
        return "The data are separable, so no row needs slack."
    if findings.complete:
        return "Rounding errors prevent a reliable answer for the least slack."
    return "Working out the least slack…"


def _draw_answer(canvas: Canvas, scene: Scene, verdict: Verdict) -> None:
    """The answer in words, and under it as many of the rows that prove it as fit."""
    problem = scene.problem
    inside = padded(canvas.panel(question(problem)))
    answer = answer_sentence(problem, verdict, separation_of(scene))
    used = inside.write_paragraphs([Paragraph(answer)])
    inside = inside.part(y=used + (inside.height - used > len(verdict.rows) + 2))
    room = inside.height - 2
    if room < 1:
        return
    title = "Rows at the margin δ" if verdict.separable else "Witness rows"
    if len(verdict.rows) > room:
        kind = "nearest" if verdict.separable else "witness"
        title = f"{room} of {len(verdict.rows):,} {kind} rows"
    inside.write(0, 0, title, Ink.STRONG)
    rows = scene.cached("witness rows", id(verdict), lambda: witness_rows(scene.findings))
    most = max((inside.width - 17) // 2, 5)
    rows = [
        [row, *(shorten(name, most) for name in names), share]
        for row, *names, share in rows[: room + 1]
    ]
    inks = [scene.classes.ink(problem.train.labels[row]) for row in verdict.rows[:room]]
    inside.part(y=1).write_table(rows, inks)


def _draw_slack_rows(canvas: Canvas, scene: Scene, plot: SlackPlot) -> None:
    slack, needy = plot.slack, plot.rows
    title = f"{len(needy):,} of {len(scene.problem):,} rows need slack"
    inside = padded(canvas.panel(title, [caption("analyze lists them all")]))
    shown = needy[: max(inside.height - 1, 0)]
    rows = [[f"{i + 1:,}", number(slack.slacks[i]), number(slack.multipliers[i])] for i in shown]
    inks = [scene.classes.ink(scene.problem.train.labels[i]) for i in shown]
    inside.write_table([["row", "slack ξ", "dual a"], *rows], inks)


def question(problem: Problem) -> str:
    return f"Can {'a line' if boundary_name(problem) == 'line' else 'weights'} separate them?"


def answer_sentence(problem: Problem, verdict: Verdict, plot: SeparationPlot) -> str:
    hulls = "the hulls"
    if verdict.against is not None and (plot.across == "score" or not verdict.separable):
        hulls += f" of {problem.model.label_name(verdict.against)} and the rest"
    if not verdict.separable:
        if not plot.hulls:
            return "No. The witness rows alone cannot all be classified correctly."
        if problem.is_flat and problem.train.dim <= 2:
            return f"No: {hulls} meet at *. {_HULL}"
        return f"No: {hulls} meet at *, even in the full space of features."
    if plot.across == "lead":
        return "Yes. Under the weights u, each row's own class leads every other by δ or more."
    if plot.across == "score":
        return f"Yes. With each point placed by its score under u, {hulls} do not overlap."
    if plot.hulls:
        return f"Yes: {hulls} do not overlap. {_HULL}"
    cause = "added features let" if problem.setup.kernel == "none" else "kernel lets"
    if problem.setup.kernel == "linear":
        return "Yes. The separator u classifies every point correctly."
    return f"Yes. The {cause} the boundary bend around the classes."


def separator_sentence(problem: Problem, verdict: Verdict) -> str:
    u, measure = "u", "y·score"
    if verdict.parts and verdict.against is not None:
        u = f"u, for {problem.model.label_name(verdict.against)} against the rest"
    elif problem.model.shape:
        measure = "lead of a row's class over a rival"
    elif verdict.heights is None and verdict.separator is not None:
        u = f"u ≈ {vector(problem.notation.weights(verdict.separator))}"
    if not verdict.margin_is_best:
        return f"Checked on every row: under {u}, of length 1, each {measure} is at least δ."
    return (
        f"The margin δ is the least {measure} under the best weights of length 1, {u}. "
        "The rows in square brackets have exactly δ."
    )


def slack_sentence(problem: Problem, plot: SlackPlot) -> str:
    if not plot.has_boundary:
        return (
            "Slack ξ is how far a row's y·score falls short of 1. The weights with the least "
            f"slack score every point alike, so they have no {boundary_name(problem)}."
        )
    points = count(plot.grade.errors, "point")
    return (
        "Slack ξ is how far a point falls short of its margin, where y·score = 1. The "
        f"{boundary_name(problem)} with the least slack misclassifies {points}."
    )
