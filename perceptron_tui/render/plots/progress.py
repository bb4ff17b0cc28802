"""The two charts of a run's progress: accuracy, and mistakes against their bound."""

import math

from perceptron_tui.analysis.history import sample
from perceptron_tui.analysis.loss import least_loss, loss
from perceptron_tui.learn.needs import Need
from perceptron_tui.render.cells.canvas import Canvas, Paragraph, Span
from perceptron_tui.render.cells.theme import Ink
from perceptron_tui.render.plots.charts import Axis, Chart
from perceptron_tui.render.plots.scatter import key
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.timeline import Timeline
from perceptron_tui.render.prose.numbers import at_most, nice_ceiling, number, percent, stated
from perceptron_tui.render.prose.sentences import REMEDIES

ACCURACY_AXIS = Axis(0, 1, label=percent)
_GUTTER = 5  # so that the two charts line up


def caption(text: str) -> tuple[Span, ...]:
    return ((text, Ink.FAINT),)


def _ceiling(scene: Scene) -> float | None:
    """The best accuracy of any line, if it is below 100% and may be shown."""
    fewest = scene.findings.fewest_errors
    return 1 - fewest / len(scene.problem) if fewest and not scene.controls.hide_verdict else None


def draw_ceiling(chart: Chart, scene: Scene) -> None:
    if (best := _ceiling(scene)) is not None:
        chart.level(best, Ink.SECOND)


def ceiling_key(scene: Scene) -> list[tuple[Span, ...]]:
    best = _ceiling(scene)
    return [] if best is None else [key("┄", Ink.SECOND, f"best {percent(best)}")]


def draw_accuracy(canvas: Canvas, scene: Scene) -> None:
    frame, furthest = scene.frame, scene.furthest_update
    accuracy = 1 - frame.errors / len(scene.problem)
    title = f"Accuracy {percent(accuracy)}"
    errors = f"{frame.errors:,} misclassified" if frame.has_boundary else "all scores 0"
    updates = sample(furthest, scene.history.samples)
    timeline, stride = Timeline(scene), updates[1] if len(updates) > 2 else 1
    legend = [caption(f"by {timeline.unit}" if stride == 1 else f"by {timeline.unit}, sampled")]
    legend += ceiling_key(scene)
    curves = [(scene.history, Ink.PLUS, Ink.ACCENT, "◆")]
    if scene.test_history is not None:
        legend.insert(
            0, key("•", Ink.MINUS, f"test {percent(scene.test_history.at(frame.updates))}")
        )
        curves.insert(0, (scene.test_history, Ink.MINUS, Ink.MINUS, "•"))

    def draw(inside: Canvas) -> None:
        chart = Chart(inside, timeline.axis, ACCURACY_AXIS, _GUTTER)
        draw_ceiling(chart, scene)
        if timeline.now < timeline.end:
            chart.upright(timeline.now)
        for history, ink, mark_ink, mark in curves:
            chart.curve(*timeline.series(updates, list(map(history.at, updates))), ink)
            chart.mark(timeline.now, history.at(frame.updates), mark_ink, mark)

    if canvas.measure(f"{title} · {errors}") + 4 <= canvas.width:
        title += f" · {errors}"
    else:
        legend.insert(len(curves) - 1, caption(errors))
    scene.chart("accuracy", canvas.panel(title, legend), draw)


def draw_mistakes(canvas: Canvas, scene: Scene) -> None:
    if scene.problem.has(Need.LOSS):
        _draw_loss(canvas, scene)
        return
    frame, findings, problem = scene.frame, scene.findings, scene.problem
    run, furthest = scene.cursor.run, scene.cursor.furthest
    hidden = scene.controls.hide_verdict or scene.controls.held_back
    bound = None if hidden else findings.bound
    hinge = None if hidden or findings.separable else findings.hinge_bound(run, frame.step)

    noun = "Mistakes" if problem.has(Need.PROOF) and not problem.rule.update_margin else "Updates"
    title, legend, top = f"{noun} so far: {frame.updates:,}", [], max(scene.furthest_update, 5.0)
    if hinge is not None and frame.step:
        title = f"{noun}: {frame.updates:,} ≤ hinge bound {at_most(hinge)}"
        legend = [key("┄", Ink.SECOND, "hinge")]
        top = max(top, findings.hinge_bound(run, furthest) or 0)
    elif bound is not None:
        title += f" of at most {at_most(bound)}"
        legend = [key("┄", Ink.SECOND, "bound")]
    shorter = {" so far": "", "at most": "≤", " bound": "", " hinge": "", f"{noun}: ": ""}
    for long, short in shorter.items():
        if canvas.measure(title) + 4 > canvas.width:
            title = title.replace(long, short)
    # A bound thousands of times the count would flatten the count on a plain scale.
    if bound is None:
        y = Axis(0, nice_ceiling(top), log=top > max(20 * scene.furthest_update, 60), whole=True)
    else:
        y = Axis(0, max(bound, 1), log=bound > 60, whole=True, name_the_top=True)
    timeline, scale = Timeline(scene), ", log" if y.log else ""
    inside = canvas.panel(title, [*legend, caption(f"by {timeline.unit}{scale}")])
    used = inside.part(height=max(inside.height - 3, 0)).write_paragraphs(
        _why_no_bound(scene, hinge is not None)
    )

    def draw(area: Canvas) -> None:
        chart = Chart(area, timeline.axis, y, _GUTTER)
        if bound is not None:
            chart.level(bound, Ink.SECOND)
        if hinge is not None:
            steps = sample(furthest, 16 if y.log else 6)
            bounds = [findings.hinge_bound(run, step) or 0 for step in steps]
            chart.curve(list(map(timeline.at, steps)), bounds, Ink.SECOND)
        if timeline.now < timeline.end:
            chart.upright(timeline.now)
        updates = sample(scene.furthest_update, 64)
        chart.curve(*timeline.series(updates, list(map(float, updates))), Ink.WRONG)
        chart.mark(timeline.now, frame.updates, Ink.ACCENT)

    scene.chart(f"mistakes {bound} {hinge is None}", inside.part(y=used), draw)


def _draw_loss(canvas: Canvas, scene: Scene) -> None:
    """The delta rule has no mistakes to bound. It descends this, and least squares is the floor."""
    problem, log, now = scene.problem, scene.cursor.run.log, scene.frame.updates
    known: dict[int, float] = scene.cached("losses", None, dict)
    floor = scene.cached("least loss", None, lambda: least_loss(problem))

    def at(update: int) -> float:
        if update not in known:
            found = loss(problem, problem.space.scores(log.state(update)))
            known[update] = math.inf if found is None else found
        return known[update]

    updates = sample(scene.furthest_update, scene.history.samples)
    timeline = Timeline(scene)
    top = min(max(*map(at, updates), at(now), 1), 1e300)
    y = Axis(0, nice_ceiling(top), log=top > 100)
    legend = [key("┄", Ink.SECOND, f"least {number(floor)}")]
    legend.append(caption("log scale" if y.log else f"by {timeline.unit}"))
    title = "Loss beyond 1e308" if math.isinf(at(now)) else stated("Loss", at(now))
    if canvas.measure(title) + 26 <= canvas.width:
        title += " · mean (y - score)²"

    def draw(inside: Canvas) -> None:
        chart = Chart(inside, timeline.axis, y, _GUTTER)
        chart.level(floor, Ink.SECOND)
        if timeline.now < timeline.end:
            chart.upright(timeline.now)
        chart.curve(*timeline.series(updates, [min(at(k), top) for k in updates]), Ink.WRONG)
        chart.mark(timeline.now, min(at(now), top), Ink.ACCENT)

    scene.chart("loss", canvas.panel(title, legend), draw)


def _why_no_bound(scene: Scene, has_hinge: bool) -> list[Paragraph]:
    findings, interactive = scene.findings, scene.controls.interactive
    if scene.controls.held_back:
        return []
    if scene.controls.hide_verdict:
        return [
            Paragraph("Bound hidden: h reveals it" if interactive else "Bound hidden", Ink.FAINT)
        ]
    if not scene.problem.has(Need.PERCEPTRON):
        return [Paragraph("No bound is known for this rule", Ink.FAINT)]
    if findings.verdict is None or findings.separable:
        return []
    if findings.separable is None:
        return [Paragraph("No bound: undecided", Ink.FAINT)]
    lacking = "fixed bound" if has_hinge else "bound"
    remarks = [Paragraph(f"Not separable: no {lacking}", Ink.FAINT)]
    if findings.bias_separates:
        remarks.append(Paragraph("Separable with a bias", Ink.FAINT, True))
    elif findings.remedy:
        remarks.append(
            Paragraph(f"Separable with {REMEDIES[findings.remedy].split()[0]}", Ink.FAINT, True)
        )
    return remarks
