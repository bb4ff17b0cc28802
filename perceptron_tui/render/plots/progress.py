"""The two charts of a run's progress: accuracy, and mistakes against their bound."""

import math

from perceptron_tui.analysis.history import sample
from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Paragraph, Span, caption, key
from perceptron_tui.render.numbers import at_most, percent, stated
from perceptron_tui.render.plotdata.curves import Level, Role
from perceptron_tui.render.plotdata.progress import (
    LossHistory,
    UpdateCount,
    accuracy_curves,
    best_accuracy,
    predictor_curves,
)
from perceptron_tui.render.plots.charts import ROLE_INKS, draw_curves
from perceptron_tui.render.plots.race import pinned_keys, with_pinned
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.prose.sentences import REMEDIES

_GUTTER = 5  # so that the two charts line up
_GLYPHS = {Role.TRAINING: "─", Role.TEST: "•", Role.OTHER: "─"}


def ceiling(scene: Scene) -> Level | None:
    return None if scene.controls.hide_verdict else best_accuracy(scene.findings)


def level_key(level: Level | None) -> list[tuple[Span, ...]]:
    return [] if level is None else [key("┄", Ink.SECOND, level.name)]


def _accuracy_title(scene: Scene) -> tuple[str, str]:
    """With large data the count lags behind the run, and then it says which update it is for."""
    frame, history = scene.frame, scene.history
    if (scored := history.nearest(frame.updates)) is None:
        return "Accuracy", "counting…"
    errors = history.errors(scored) if history.is_deferred else frame.errors
    title = f"Accuracy {percent(1 - errors / len(scene.problem))}"
    if scored != frame.updates:
        return title, f"at update {scored:,}"
    return title, f"{errors:,} misclassified" if frame.has_boundary else "all scores 0"


def draw_accuracy(canvas: Canvas, scene: Scene) -> None:
    frame, timeline, tested = scene.frame, scene.timeline, scene.test_history
    title, errors = _accuracy_title(scene)
    legend = pinned_keys(scene)
    if tested and (scored := tested.nearest(frame.updates)) is not None:
        when = "" if scored == frame.updates else f" at update {scored:,}"
        legend += [key("•", Ink.ACCENT, f"test {percent(tested.at(scored))}{when}")]
    if canvas.measure(f"{title} · {errors}") + 4 <= canvas.width:
        title += f" · {errors}"
    else:
        legend.append(caption(errors))
    is_sampled = len(sample(timeline.last_update, scene.history.samples)) <= timeline.last_update
    legend += level_key(ceiling(scene))
    legend.append(caption(f"by {timeline.unit}{', sampled' if is_sampled else ''}"))

    def draw(inside: Canvas) -> None:
        curves = accuracy_curves(timeline, scene.history, tested, ceiling(scene))
        if pinned := scene.pinned:
            other = accuracy_curves(pinned.timeline, pinned.history, None, None)
            curves = with_pinned(curves, other)
        draw_curves(inside, curves, _GUTTER)

    scene.chart("accuracy", canvas.panel(title, legend), draw)


def draw_mistakes(canvas: Canvas, scene: Scene) -> None:
    if scene.problem.has(Need.LOSS):
        _draw_loss(canvas, scene)
        return
    frame, problem, timeline = scene.frame, scene.problem, scene.timeline
    hidden = scene.controls.hide_verdict or scene.controls.held_back
    count = UpdateCount(timeline, None if hidden else scene.findings)

    noun = "Mistakes" if problem.updates_are_mistakes else "Updates"
    title, legend = f"{noun} so far: {frame.updates:,}", []
    if count.hinge is not None and frame.step:
        legend = [key("┄", Ink.SECOND, f"hinge bound {at_most(count.hinge)}")]
    elif count.bound is not None:
        title += f" of at most {at_most(count.bound)}"
        legend = [key("┄", Ink.SECOND, "bound")]
    shorter = {" so far": "", "at most": "≤", f"{noun}: ": ""}
    for long, short in shorter.items():
        if canvas.measure(title) + 4 > canvas.width:
            title = title.replace(long, short)
    scale = ", log" if count.axis.log else ""
    inside = canvas.panel(title, [*legend, caption(f"by {timeline.unit}{scale}")])
    used = inside.part(height=max(inside.height - 3, 0)).write_paragraphs(_why_no_bound(scene))

    def draw(area: Canvas) -> None:
        curves = count.curves()
        if scene.pinned:
            curves = with_pinned(curves, UpdateCount(scene.pinned.timeline, None).curves())
        draw_curves(area, curves, _GUTTER)

    scene.chart(f"mistakes {count.bound} {count.hinge is None}", inside.part(y=used), draw)


def _losses(scene: Scene) -> LossHistory:
    return scene.cached("losses", None, lambda: LossHistory(scene.frame.run, scene.history.samples))


def _draw_loss(canvas: Canvas, scene: Scene) -> None:
    timeline, losses = scene.timeline, _losses(scene)
    curves, now = losses.curves(timeline), losses.at(scene.frame.updates)
    if (pinned := scene.pinned) and pinned.problem.has(Need.LOSS):
        curves = with_pinned(curves, _losses(pinned).curves(pinned.timeline))
    legend = level_key(losses.floor)
    legend.append(caption("log scale" if curves.y.log else f"by {timeline.unit}"))
    title = "Loss beyond 1e308" if math.isinf(now) else stated("Loss", now)
    if canvas.measure(title) + 26 <= canvas.width:
        title += " · mean (y - score)²"
    inside = canvas.panel(title, legend)
    scene.chart("loss", inside, lambda area: draw_curves(area, curves, _GUTTER))


def _why_no_bound(scene: Scene) -> list[Paragraph]:
    findings = scene.findings
    if scene.controls.held_back:
        return []
    if scene.controls.hide_verdict:
        reveal = ": h reveals it" if scene.controls.interactive else ""
        return [Paragraph(f"Bound hidden{reveal}", Ink.FAINT)]
    if not scene.problem.has(Need.BOUND):
        part = "rule" if scene.problem.has(Need.LINEAR) else "model"
        part = "run" if scene.problem.space.is_bias_fixed else part
        return [Paragraph(f"No bound is known for this {part}", Ink.FAINT)]
    if findings.verdict is None or findings.separable:
        return []
    if findings.separable is None:
        return [Paragraph("No bound: undecided", Ink.FAINT)]
    remedy = REMEDIES[findings.remedy].split()[0] if findings.remedy else ""
    remedy = f"a {scene.problem.notation.noun}" if findings.bias_separates else remedy
    hints = [Paragraph(f"Separable with {remedy}", Ink.FAINT, optional=True)] if remedy else []
    return [Paragraph("Not separable", Ink.FAINT), *hints]


def why_no_results(scene: Scene) -> str | None:
    most = scene.comparison.most_updates
    if scene.frame.updates > most:
        return (
            f"On these data the app compares predictors up to {most:,} updates. Step back, or "
            "use perceptron-tui run with --predictor, which has no such limit."
        )
    return "Working them out…" if scene.predictors is None else None


def draw_predictor_curves(canvas: Canvas, scene: Scene, name: str, close_up: bool = False) -> None:
    """A close-up has the training curve alone, and so the room to show it near its ceiling."""
    if (results := scene.predictors) is None or why_no_results(scene):
        draw_accuracy(canvas, scene)
        return
    curves = predictor_curves(results, name, scene.cursor.furthest, ceiling(scene), close_up)
    title = f"{name.capitalize()}: accuracy by step"
    legend = [key(_GLYPHS[one.role], ROLE_INKS[one.role], one.name) for one in curves.series]
    if close_up:
        title = f"{name.capitalize()}: {percent(results.of[name].grade.accuracy)}"
        legend = [caption("by step")]
    inside = canvas.panel(title, [*level_key(curves.level), *legend])
    scene.chart(f"predictor {name} {close_up}", inside, lambda area: draw_curves(area, curves))
