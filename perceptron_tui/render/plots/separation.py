"""The two pictures of separability: the classes' hulls, and each point's slack."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from perceptron_tui.core import Need
from perceptron_tui.render.cells import Canvas, Ink, Legend, Paper, braille, key
from perceptron_tui.render.plotdata.separation import (
    SeparationPlot,
    SlackPlot,
    edges_of,
    is_inside,
    separation_plot,
    slack_plot,
)
from perceptron_tui.render.plots.legend import (
    draw_class_keys,
    foot_keys,
    noted_panel,
    wrong_key,
    zoom_alerts,
)
from perceptron_tui.render.plots.pictures import MAX_MARKED_ROWS, open_picture
from perceptron_tui.render.plots.plane import project
from perceptron_tui.render.plots.scatter import Scatter
from perceptron_tui.render.plots.scene import Scene
from perceptron_tui.render.plots.viewport import Window, zero_crossings
from perceptron_tui.support import Floats, count
from perceptron_tui.support.work import T
from perceptron_tui.theory.slack import Slack

_MAX_SLACK_LINES = 300
_MAX_TAGS = 12
_OVERLAP = Paper.CLASS_4  # the colour of neither class
_AXES = {"score": "→ score  ↑ spread", "lead": "→ lead  ↑ row"}


class _Opened(NamedTuple):
    scatter: Scatter
    area: Canvas
    field: Callable[[Floats], Floats]  # a state's score on every braille dot
    mark_points: Callable[[], None]


def separation_of(scene: Scene) -> SeparationPlot:
    depends_on = scene.axes, id(scene.findings.verdict)
    return scene.cached(
        "separation", depends_on, lambda: separation_plot(scene.findings, _inputs(scene))
    )


def slack_of(scene: Scene, slack: Slack) -> SlackPlot:
    return scene.cached(
        "slack", (scene.axes, slack), lambda: slack_plot(scene.problem, slack, _inputs(scene))
    )


def _inputs(scene: Scene) -> Floats:
    return project(scene.problem.inputs, scene.problem.train.labels, scene.classes, scene.axes)


def draw_hulls(canvas: Canvas, scene: Scene) -> None:
    plot = separation_of(scene)
    _draw_once(canvas, scene, plot, _draw_overlap if plot.state is None else _draw_separator)


def draw_slack(canvas: Canvas, scene: Scene, plot: SlackPlot) -> None:
    _draw_once(canvas, scene, plot, _draw_slack)


def _draw_once(
    canvas: Canvas, scene: Scene, plot: T, draw: Callable[[Canvas, Scene, T], Scatter]
) -> None:
    """These pictures do not depend on the run, except for the point at which m has stopped."""

    def make() -> tuple[Canvas, Scatter]:
        blank = Canvas.blank(canvas.width, canvas.height, canvas.theme)
        return blank, draw(blank, scene, plot)

    depends_on = plot, canvas.chars.shape, canvas.theme, scene.controls.zoom
    drawn, scatter = scene.cached(draw.__name__, depends_on, make)
    canvas.paste(drawn)
    if (visit := scene.frame.visit) is not None and visit.is_pending:
        scatter.spotlight(scatter.area(canvas.inside), visit.row)


def _open(
    canvas: Canvas, scene: Scene, plot: SeparationPlot | SlackPlot, title: str, legend: Legend
) -> _Opened:
    if plot.across == "input":
        picture = open_picture(canvas, scene, title, legend, numbered=False)
        return _Opened(picture.plane, picture.area, picture.plane.field, picture.mark_points)
    zoom, axes = scene.controls.zoom, _AXES[plot.across]
    around = Window.around(np.vstack([plot.xy, [0, plot.xy[0, 1]]]))
    window = zoom.applied_to(Window(around.low, around.high, equal_scale=False), 2)
    inside = draw_class_keys(canvas.inside, scene.classes)
    labels = scene.problem.train.labels
    scatter = Scatter(plot.xy, labels, scene.classes, window, inside.width, inside.height)
    keys = [*foot_keys(canvas, scatter), *legend]
    noted_panel(canvas, [f"{title}  {axes}", axes], zoom_alerts(zoom, scatter), [], keys)
    return _Opened(scatter, scatter.open(inside), lambda _: scatter.viewport.across(), lambda: None)


def _draw_separator(canvas: Canvas, scene: Scene, plot: SeparationPlot) -> Scatter:
    verdict = scene.findings.verdict
    assert verdict is not None and plot.state is not None
    legend = [key("─", Ink.STRONG, "u")]
    if verdict.margin_is_best:
        legend.append(key("[ ]", Ink.SECOND, "nearest"))
    if plot.margin is not None:
        legend.append(key("╌", Ink.SECOND, "margin"))
    scatter, area, field_of, mark_points = _open(canvas, scene, plot, "Best separator", legend)
    field = field_of(plot.state)
    is_by_sign = field.ndim == 2
    if plot.across == "input" and not (plot.hulls and is_by_sign):
        scatter.shade(area, field)
    _draw_outlines(scatter, area, scene, plot, is_by_sign)
    if plot.margin is not None:
        _draw_margins(area, field, plot.margin, is_two_sided=plot.across != "lead")
    area.dots(zero_crossings(field) if is_by_sign else scene.classes.crossings(field), Ink.STRONG)
    scatter.points(area)
    for row in verdict.rows[:MAX_MARKED_ROWS] if verdict.margin_is_best else ():
        scatter.ring(area, row, "[]", Ink.SECOND)
    mark_points()
    return scatter


def _draw_overlap(canvas: Canvas, scene: Scene, plot: SeparationPlot) -> Scatter:
    verdict = scene.findings.verdict
    assert verdict is not None
    legend = [key("[ ]", Ink.ACCENT, "witness")]
    if plot.meeting is not None:
        legend.insert(0, key("*", Ink.STRONG, "in both"))
    title = "Hulls overlap" if plot.hulls else "Witness"
    scatter, area, _, mark_points = _open(canvas, scene, plot, title, legend)
    if (others := scene.problem.train.dim - 2) > 0:  # whole hulls, so this plane is not a slice
        note = canvas.part(2, area.height + 2, canvas.width - 3, 1)
        note.write(0, 0, f"{count(others, 'other input')} not shown".ljust(note.width), Ink.FAINT)
    _draw_outlines(scatter, area, scene, plot, is_by_sign=True)
    scatter.points(area)
    for row in verdict.rows[:MAX_MARKED_ROWS]:
        scatter.ring(area, row, "[]", Ink.ACCENT)
    if plot.meeting is not None:
        x, y = scatter.viewport.cells(plot.meeting).tolist()
        area.put(x, y, "*", Ink.STRONG)
    for row in dict.fromkeys(verdict.rows[:8]):
        scatter.tag(area, row, str(row + 1), Ink.ACCENT, spacing=2)
    mark_points()
    return scatter


def _draw_outlines(
    scatter: Scatter, area: Canvas, scene: Scene, plot: SeparationPlot, is_by_sign: bool
) -> None:
    """Two hulls are filled too, and their overlap has a shade of its own."""
    view, verdict = scatter.viewport, scene.findings.verdict
    if is_by_sign and len(plot.hulls) == 2:
        centres = view.centres()
        minus, plus = (is_inside(plot.hulls[y], centres).reshape(area.chars.shape) for y in (-1, 1))
        if not area.theme.shades:
            area.fill(minus & plus, ":", Ink.FRAME)
        else:
            if scene.problem.has(Need.TWO_CLASSES):
                area.paper[minus], area.paper[plus] = Paper.MINUS, Paper.PLUS
            area.paper[minus & plus] = _OVERLAP
    for label, corners in plot.hulls.items():
        ink = scene.classes.ink(label)
        if is_by_sign and verdict is not None and verdict.against is not None:
            ink = scene.classes.ink(verdict.against) if label > 0 else Ink.FAINT
        area.dots(view.strokes(*edges_of(corners)), ink)


def _draw_margins(area: Canvas, field: Floats, margin: float, is_two_sided: bool = True) -> None:
    for level in (margin, -margin) if is_two_sided else (margin,):
        area.dots(braille.dashed(zero_crossings(field - level)), Ink.SECOND)


def _draw_slack(canvas: Canvas, scene: Scene, plot: SlackPlot) -> Scatter:
    slack, grade = plot.slack, plot.grade
    keys = [key("─", Ink.WRONG, "slack"), key("╌", Ink.SECOND, "margin")]
    legend = [*(keys if plot.has_boundary else []), wrong_key(canvas, scene.classes)]
    scatter, area, field_of, mark_points = _open(canvas, scene, plot, "Least slack", legend)
    if plot.has_boundary:
        field, most = field_of(slack.weights), np.s_[:_MAX_SLACK_LINES]
        scatter.shade(area, field)
        _draw_margins(area, field, 1.0)
        scatter.boundary(area, field, Ink.STRONG)
        if len(plot.rows):
            lines = scatter.viewport.strokes(plot.xy[plot.rows[most]], plot.ends[most])
            area.dots(lines, Ink.WRONG)
    scatter.points(area, grade.wrong, grade.scores)
    for row in [] if plot.has_boundary else plot.rows[:_MAX_TAGS]:
        scatter.tag(area, row, f"{slack.slacks[row]:.1f}", Ink.SECOND)
    mark_points()
    return scatter
